"""Retake the picture of a breakdown: pytest docs/screenshots_analyses.py"""

from pathlib import Path

from django.urls import reverse

from analytics.analyses import request_analysis
from tests.analytics.studies import BY_TEAM, RESPONSES, STUDY
from tests.browser.owning import log_in
from tests.helpers import fill, run_jobs

pytest_plugins = ["tests.conftest"]


def test_take_picture(page, live_server, owner, make_survey):
    survey = fill(make_survey(questions=STUDY), RESPONSES)
    analysis = request_analysis(survey, owner, BY_TEAM)
    run_jobs()
    log_in(page, live_server.url, "owner")
    page.set_viewport_size({"width": 860, "height": 1100})
    page.goto(live_server.url + reverse("survey:analysis", args=[survey.pk, analysis.pk]))
    page.locator(".tc-card").first.screenshot(path=Path(__file__).parent / "images/breakdown.png")
