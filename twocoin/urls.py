from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("s/", include("surveys.respond.urls")),
    path("admin/", admin.site.urls),
]
