from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularJSONAPIView

from analytics.admin import urls as analytics_admin
from analytics.admin.planner import planner_page
from analytics.experiments import urls as experiments
from analytics.experiments.planner_page import experiment_planner_page
from surveys.accounts import urls as accounts
from surveys.admin import urls as surveys_admin
from surveys.translator import urls as translator
from twocoin.http import monitoring

home = RedirectView.as_view(pattern_name="admin:surveys_survey_changelist")
survey_pages = surveys_admin.urlpatterns + analytics_admin.urlpatterns + experiments.survey_pages
survey_pages += translator.survey_pages + accounts.survey_pages

handler400 = "twocoin.http.errors.bad_request"
handler403 = "twocoin.http.errors.forbidden"
handler404 = "twocoin.http.errors.not_found"
handler500 = "twocoin.http.errors.server_error"

urlpatterns = [
    path("s/", include("surveys.respond.urls")),
    path("r/", include("analytics.reports.urls")),
    path("healthz", monitoring.check_database, name="healthz"),
    path("healthz/worker", monitoring.check_worker, name="healthz_worker"),
    path("metrics", monitoring.serve_metrics, name="metrics"),
    path("", home),
    path("api/v1/", include("surveys.api.urls")),
    path("api/v1/", include("analytics.api.urls")),
    path("api/v1/", include(experiments.api_routes + translator.api_routes + accounts.api_routes)),
    path("api/v1/schema/", SpectacularJSONAPIView.as_view(authentication_classes=[])),
    path("admin/", admin.site.admin_view(home)),
    path("admin/planner/", planner_page, name="planner"),
    path("admin/planner/experiment/", experiment_planner_page, name="experiment_planner"),
    path("admin/surveys/survey/<int:pk>/", include((survey_pages, "survey"))),
    path("admin/", include(accounts)),
    path("admin/", admin.site.urls),
]
