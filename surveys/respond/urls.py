from django.urls import path

from surveys.respond.assets import serve_asset
from surveys.respond.experiment_link import draw_arm, show_survey_or_experiment
from surveys.respond.field_page import report_state, serve_manifest, serve_worker, show_field_page
from surveys.respond.lookup import serve_cached, serve_picture
from surveys.respond.own_coins import answer_with_own_coins, thank
from surveys.respond.pages import render_check, render_notice
from surveys.respond.submit import reveal_completion, submit

app_name = "respond"
urlpatterns = [
    path("<slug:slug>/submit", submit, name="submit"),
    path("<slug:slug>/", show_survey_or_experiment, name="survey"),
    path("_/<version>/<name>", serve_asset, name="asset"),
    path("<slug:slug>/completion", reveal_completion, name="completion"),
    path("<slug:slug>/check/", serve_cached, {"render": render_check}, name="check"),
    path("<slug:slug>/privacy/", serve_cached, {"render": render_notice}, name="notice"),
    path("<slug:slug>/pictures/<name>", serve_picture, name="picture"),
    path("<slug:slug>/draw/", draw_arm, name="draw"),
    path("<slug:slug>/field/", show_field_page, name="field"),
    path("<slug:slug>/field/manifest.json", serve_manifest, name="field_manifest"),
    # A service worker governs only its own folder, so this one cannot reach the ordinary page.
    path("<slug:slug>/field/worker-<identity>.js", serve_worker, name="field_worker"),
    path("<slug:slug>/field/state-<identity>", report_state, name="field_state"),
    path("<slug:slug>/own-coins/", answer_with_own_coins, name="own_coins"),
    path("<slug:slug>/own-coins/done/<proof>/", thank, name="thanks"),
]
