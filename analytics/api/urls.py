from django.urls import path

from analytics.api import results

urlpatterns = [
    path("surveys/<slug:slug>/results/", results.ResultsView.as_view()),
]
