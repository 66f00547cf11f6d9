"""A survey with known counts, and ways to analyse it through the API."""

from itertools import product

from tests.helpers import QUESTIONS, run_jobs

LEVEL = {"key": "level", "text": "Your level", "kind": "background", "choices": ["New", "Senior"]}
STUDY = [*QUESTIONS, LEVEL]
BY_TEAM = {"kind": "breakdown", "question": "tabs", "by": ["team"]}
BY_LEVEL = {**BY_TEAM, "by": ["level"]}
# For each team and level, how many sent no and yes to "tabs": true shares of 70%, 30% and 10%.
REPORTS = [(80, 120), (120, 80), (140, 60)]
RESPONSES = [
    ({"tabs": tabs, "copied": copied, "team": team, "level": level}, round(share * sent[tabs]))
    for team, sent in enumerate(REPORTS)
    for level, tabs in product((0, 1), repeat=2)
    for copied, share in ((tabs, 0.6), (1 - tabs, 0.4))
]


def ask(api, survey, item, route="analyses", draw_noise=None):
    """Post, let the worker run, and return what polling then gives."""
    accepted = api.post(f"/api/v1/surveys/{survey.slug}/{route}/", item)
    assert accepted.status_code == 202, accepted.json()
    run_jobs(draw_noise)
    return api.get(accepted["Location"]).json()


def refuse(api, survey, item, route="analyses"):
    response = api.post(f"/api/v1/surveys/{survey.slug}/{route}/", item)
    assert 400 <= response.status_code < 500, response.json()
    return response.json()


def list_all(api, survey, route="analyses"):
    return api.get(f"/api/v1/surveys/{survey.slug}/{route}/").json()["results"]
