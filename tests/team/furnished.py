"""A survey that has used every feature."""

from analytics.analyses.requests import request_analysis
from analytics.analyses.worker import run_analysis
from analytics.disclosure.public_tables import draw_tables
from analytics.holdouts.checks import request_check
from analytics.holdouts.findings import Finding
from analytics.holdouts.worker import run_check
from analytics.reports.public.publishing import publish_report
from tests.analytics.studies import BY_TEAM
from tests.helpers import cast, finish


def make_finished_survey(make_survey, **fields):
    """Return it with an analysis and a check. The scrub needs `django_db(transaction=True)`."""
    survey = make_survey(holdout=True, plan=[{**BY_TEAM, "hypothesis": "They differ."}], **fields)
    for number in range(6):
        cast(survey, {"tabs": number % 2, "copied": number // 3, "team": number % 3}, times=20)
    finish(survey)
    analysis = request_analysis(survey, survey.owner, {**BY_TEAM, "question": "copied"})
    run_analysis(analysis.pk)
    check = request_check(survey, survey.owner, Finding("copied", {"team": "Web"}))
    run_check(check.pk)
    publish_report(survey, survey.owner)
    draw_tables(survey.pk)
    return survey, analysis, check
