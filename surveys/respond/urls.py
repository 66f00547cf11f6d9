from django.urls import path

from surveys.respond.submit import submit

app_name = "respond"
urlpatterns = [
    path("<slug:slug>/submit", submit, name="submit"),
]
