"""Pages about one survey, in the namespace `survey`. Each takes its primary key."""

from django.urls import path

from analytics.admin import methods, opening, planner, projector, results

urlpatterns = [
    path("planner/", planner.survey_planner_page, name="planner"),
    path("open/", opening.open_page, name="open"),
    path("methods/", methods.methods_page, name="methods"),
    path("projector/", projector.projector_page, name="projector"),
    path("results/", results.results_page, name="results"),
]
