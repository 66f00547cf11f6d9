from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView

handler404 = "twocoin.errors.not_found"
handler500 = "twocoin.errors.server_error"

urlpatterns = [
    path("s/", include("surveys.respond.urls")),
    path("", RedirectView.as_view(pattern_name="admin:surveys_survey_changelist")),
    path("api/v1/", include("surveys.api.urls")),
    path("api/v1/", include("analytics.api.urls")),
    path("api/v1/schema/", SpectacularAPIView.as_view(authentication_classes=[])),
    path("admin/", admin.site.urls),
]
