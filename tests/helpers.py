import secrets
from dataclasses import replace

import numpy as np
from rest_framework.test import APIClient

from analytics.analyses.worker import list_surveys_without_headlines, run_analysis, store_headlines
from analytics.holdouts.worker import run_check
from analytics.jobs import list_due_jobs
from analytics.models import Analysis, Check, GroupEstimates
from analytics.results.worker import run_group_estimates
from analytics.survey_worker import update_survey
from surveys.accounts.credentials import create_token
from surveys.authoring.lifecycle import close_survey
from surveys.ballot_box.casting import cast_ballots
from surveys.ballot_box.patterns import Patterns
from surveys.ballot_box.submissions import Submission
from surveys.definition.ballot_layout import BallotLayout
from surveys.models.tally import Tally

PASSWORD = "correct horse battery"
QUESTIONS = [
    {"key": "tabs", "text": "Do you prefer tabs over spaces?"},
    {"key": "copied", "text": "Have you copied code that you did not read?", "required": False},
    {"key": "team", "text": "Your team", "kind": "background", "choices": ["Web", "Data", "Ops"]},
]
AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
# One question of each kind and type.
QUESTIONNAIRE = [
    {"key": "proud", "text": "I am proud of my work", "kind": "direct", "type": "scale"}
    | {"choices": AGREEMENT, "section": "Your work"},
    {"key": "remote", "text": "Do you work from home?", "kind": "direct"},
    {"key": "editor", "text": "Your editor", "kind": "direct", "choices": ["Vim", "Emacs", "Code"]},
    {"key": "age", "text": "Your age", "kind": "direct", "type": "number", "min": 16, "max": 99},
    {"key": "perks", "text": "Which do you use?", "kind": "direct", "type": "multiple"}
    | {"choices": ["Gym", "Bike", "Lunch"]},
    {"key": "tabs", "text": "Do you prefer tabs over spaces?", "section": "In confidence"},
    {"key": "sick", "text": "How often did you call in sick while well?", "type": "scale"}
    | {"choices": ["Never", "Once", "More often"], "help": "In the past twelve months"},
    {"key": "leave", "text": "Why would you leave?", "required": False}
    | {"choices": ["Pay", "Manager", "Hours", "Boredom"]},
    {**QUESTIONS[2], "section": "About you"},
]
# Three levels. Legal has no teams, and only the Data team has desks.
NESTED = [
    {"key": "dept", "text": "Your department", "kind": "background"}
    | {"choices": ["Tech", "Sales", "Legal"]},
    {"key": "team", "text": "Your team", "kind": "background", "within": "dept"}
    | {"choices": ["Web", "Field", "Data"], "parents": ["Tech", "Sales", "Tech"]},
    {"key": "desk", "text": "Your desk", "kind": "background", "within": "team"}
    | {"choices": ["Models", "Reports"], "parents": ["Data", "Data"]},
]


def payload(answers, **fields):
    return {"id": secrets.token_hex(16), "answers": answers, **fields}


def cast(survey, answers, times=1, **fields):
    for _ in range(times):
        cast_ballots(survey.slug, [Submission.from_fields(payload(answers, **fields))])


def finish(survey):
    """Close, and do the worker's part. The scrub needs `django_db(transaction=True)`."""
    close_survey(survey, survey.owner)
    update_survey(survey)
    survey.refresh_from_db()
    assert survey.final


def api_for(user, read_only=False):
    return APIClient(headers={"Authorization": f"Bearer {create_token(user, 'test', read_only)}"})


def fill(survey, responses):
    """Close with these responses, given as (answers, times), without casting each one."""
    layout = BallotLayout(replace(question, required=False) for question in survey.get_questions())
    codes = [list(layout.encode(answers)) for answers, _ in responses]
    counts = np.array([times for _, times in responses])
    patterns = Patterns.from_rows(np.array(codes, np.uint8)[counts > 0], counts[counts > 0])
    Tally.objects.filter(survey=survey).update(patterns=patterns.to_bytes(), counted=patterns.total)
    finish(survey)
    return survey


def run_jobs(draw_noise=None):
    """Do the worker's part of every waiting analysis, check and report."""
    while due := list_due_jobs(Analysis.objects.all()):
        for analysis_id in due:
            run_analysis(analysis_id)
    for survey_id in list_surveys_without_headlines():
        store_headlines(survey_id)
    while due := list_due_jobs(Check.objects.all()):
        for check_id in due:
            run_check(check_id, draw_noise)
    for job_id in list_due_jobs(GroupEstimates.objects.all()):
        run_group_estimates(job_id)
