from django.urls import path

from analytics.api import analyses, exports, holdouts, planning, publication, results

urlpatterns = [
    path("planner/", planning.PlannerView.as_view()),
    path("surveys/<slug:slug>/checklist/", planning.ChecklistView.as_view()),
    path("surveys/<slug:slug>/methods.md", planning.MethodsView.as_view()),
    path("surveys/<slug:slug>/results/", results.ResultsView.as_view()),
    path("surveys/<slug:slug>/results.csv", exports.ResultsCsv.as_view()),
    path("surveys/<slug:slug>/results.xlsx", exports.ResultsXlsx.as_view()),
    path("surveys/<slug:slug>/results.svg", exports.ResultsSvg.as_view()),
    path("surveys/<slug:slug>/results/<slug:key>.svg", exports.QuestionSvg.as_view()),
    path("surveys/<slug:slug>/rows.csv", exports.RowsCsv.as_view()),
    path("surveys/<slug:slug>/rows.json", exports.RowsJson.as_view()),
    path("surveys/<slug:slug>/rows.xlsx", exports.RowsXlsx.as_view()),
    path("surveys/<slug:slug>/replication.zip", exports.Replication.as_view()),
    path(
        "surveys/<slug:slug>/analyses/<int:number>/tables/<int:table>.csv",
        exports.AnalysisCsv.as_view(),
    ),
    path("surveys/<slug:slug>/analyses/<int:number>/tables.xlsx", exports.AnalysisXlsx.as_view()),
    path("surveys/<slug:slug>/analyses/<int:number>/chart.svg", exports.AnalysisSvg.as_view()),
    path("surveys/<slug:slug>/analyses/", analyses.AnalysisList.as_view()),
    path("surveys/<slug:slug>/analyses/<int:number>/", analyses.AnalysisDetail.as_view()),
    path("surveys/<slug:slug>/publication/", publication.PublicationView.as_view()),
    path("surveys/<slug:slug>/holdout/", holdouts.HoldoutView.as_view()),
    path("surveys/<slug:slug>/holdout/end/", holdouts.EndHoldout.as_view()),
    path("surveys/<slug:slug>/checks/", holdouts.CheckList.as_view()),
    path("surveys/<slug:slug>/checks/<int:number>/", holdouts.CheckDetail.as_view()),
]
