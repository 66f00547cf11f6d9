"""Pages about one survey, in the namespace `survey`. Each takes its primary key."""

from django.urls import path

from analytics.admin import results

urlpatterns = [
    path("results/", results.results_page, name="results"),
]
