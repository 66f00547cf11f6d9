"""Pages about one survey, in the namespace `survey`. Each takes its primary key."""

from django.urls import path

from analytics.admin import analyses, holdouts, methods_sheet, opening, planner, results
from analytics.admin.rehearsal import rehearsal_page
from analytics.exports import admin as exports
from analytics.reports.internal import admin as report
from analytics.reports.links import admin as share
from analytics.reports.public import admin as publication
from analytics.retention import admin as retention

urlpatterns = [
    path("planner/", planner.survey_planner_page, name="planner"),
    path("planner/rehearsal/", rehearsal_page, name="rehearsal"),
    path("retention/", retention.retention_page, name="retention"),
    path("open/", opening.open_page, name="open"),
    path("methods/", methods_sheet.methods_page, name="methods"),
    path("methods/impact/", methods_sheet.impact_assessment_page, name="impact_assessment"),
    path("projector/", results.projector_page, name="projector"),
    path("results/", results.results_page, name="results"),
    path("results/<slug:key>/always-no/", results.always_no_page, name="always_no"),
    path("groups/", report.report_page, name="groups"),
    path("groups/<slug:by>/<int:place>/", report.group_page, name="group"),
    path("share/", share.share_page, name="share"),
    path("share/end/", share.end, name="end_links"),
    path("share/links.csv", share.download_sheet, {"suffix": "csv"}, name="links_csv"),
    path("share/links.xlsx", share.download_sheet, {"suffix": "xlsx"}, name="links_xlsx"),
    path("publish/", publication.publish_page, name="publish"),
    path("publish/withdraw/", publication.withdraw_page, name="withdraw"),
    path("export/", exports.export_page, name="export"),
    *exports.DOWNLOAD_ROUTES,
    path("analyses/", analyses.analyses_page, name="analyses"),
    path("analyses/new/<slug:kind>/", analyses.new_analysis_page, name="new_analysis"),
    path("analyses/<int:number>/", analyses.analysis_page, name="analysis"),
    path("analyses/<int:number>/retry/", analyses.retry, name="retry_analysis"),
    path("analyses/<int:number>/delete/", analyses.delete, name="delete_analysis"),
    path("analyses/<int:number>/check/", holdouts.check, name="check"),
    path("analyses/holdout/", analyses.choose_holdout, name="choose_holdout"),
    path("analyses/holdout/end/", holdouts.end_page, name="end_holdout"),
    path("analyses/plan/<int:number>/<int:total>/remove/", analyses.remove, name="remove_planned"),
    path("registration.json", analyses.download_registration, name="registration"),
]
