from django.urls import path

from analytics.api import analyses, holdouts, planning, rehearsals, results
from analytics.exports import api as exports
from analytics.reports.links import api as report_links
from analytics.reports.public import api as publication
from analytics.retention import api as retention

urlpatterns = [
    path("planner/", planning.PlannerView.as_view()),
    path("surveys/<slug:slug>/checklist/", planning.ChecklistView.as_view()),
    path("surveys/<slug:slug>/rehearsal/", rehearsals.RehearsalView.as_view()),
    path("surveys/<slug:slug>/rehearsal/<int:number>/", rehearsals.RehearsalDetail.as_view()),
    path("surveys/<slug:slug>/methods.md", planning.MethodsView.as_view()),
    path("surveys/<slug:slug>/impact-assessment.md", planning.ImpactAssessmentView.as_view()),
    path("surveys/<slug:slug>/results/", results.ResultsView.as_view()),
    path("surveys/<slug:slug>/results/<slug:key>/always-no/", results.AlwaysNoView.as_view()),
    path("surveys/<slug:slug>/groups/", results.GroupsView.as_view()),
    path("surveys/<slug:slug>/retention/", retention.ShortenRetention.as_view()),
    *exports.ROUTES,
    path("surveys/<slug:slug>/analyses/", analyses.AnalysisList.as_view()),
    path("surveys/<slug:slug>/analyses/<int:number>/", analyses.AnalysisDetail.as_view()),
    path("surveys/<slug:slug>/publication/", publication.PublicationView.as_view()),
    path("surveys/<slug:slug>/report-links/", report_links.ReportLinkList.as_view()),
    path("surveys/<slug:slug>/report-links/<int:number>/", report_links.ReportLinkDetail.as_view()),
    path("surveys/<slug:slug>/holdout/", holdouts.HoldoutView.as_view()),
    path("surveys/<slug:slug>/holdout/end/", holdouts.EndHoldout.as_view()),
    path("surveys/<slug:slug>/checks/", holdouts.CheckList.as_view()),
    path("surveys/<slug:slug>/checks/<int:number>/", holdouts.CheckDetail.as_view()),
]
