from analytics.disclosure.public_tables import add_noise, draw_tables

TEAMS = {"by": ["team"]}
TABS_BY_TEAM = {"question": "tabs", "by": ["team"]}
COPIED_BY_TEAM = {"question": "copied", "by": ["team"]}
# Web has 200 people, Data 100 and Ops 3; 20 skipped the team.
RESPONSES = [
    ({"tabs": 1, "copied": 1, "team": 0}, 130),
    ({"tabs": 0, "team": 0}, 70),
    ({"tabs": 1, "copied": 0, "team": 1}, 30),
    ({"tabs": 0, "copied": 0, "team": 1}, 70),
    ({"tabs": 1, "copied": 1, "team": 2}, 3),
    ({"tabs": 0}, 20),
]


def add_nothing(counts, scale):
    return counts


def route(survey):
    return f"/api/v1/surveys/{survey.slug}/publication/"


def publish(api, survey, mechanism=add_noise, **fields):
    """Publish, do the worker's part, and return the publication."""
    response = api.post(route(survey), fields)
    assert response.status_code in (200, 201), response.content
    draw_tables(survey.pk, mechanism)
    return api.get(route(survey)).json()


def read_ledger(api, survey):
    return api.get(route(survey)).json()["ledger"]
