from django.urls import path

from analytics.api import exports, planning, results

urlpatterns = [
    path("planner/", planning.PlannerView.as_view()),
    path("surveys/<slug:slug>/checklist/", planning.ChecklistView.as_view()),
    path("surveys/<slug:slug>/methods.md", planning.MethodsView.as_view()),
    path("surveys/<slug:slug>/results/", results.ResultsView.as_view()),
    path("surveys/<slug:slug>/rows.csv", exports.RowsCsvView.as_view()),
    path("surveys/<slug:slug>/rows.json", exports.RowsJsonView.as_view()),
]
