"""A reversed scale that is listed best first has the figures of one that is listed best last."""

import pytest

from analytics.experiments.building import WantedArm, create_experiment
from surveys.authoring.lifecycle import open_survey
from tests.helpers import AGREEMENT, QUESTIONS, fill, run_jobs
from tests.reports.public.helpers import add_nothing, publish

pytestmark = pytest.mark.django_db(transaction=True)

PLAIN = {"key": "safe", "text": "I feel safe", "type": "scale", "choices": AGREEMENT}
REVERSED = PLAIN | {"choices": AGREEMENT[::-1], "reverse": True}
# For each team, how many sent each point, from the worst to the best.
PEOPLE = [[20, 25, 30, 45, 80], [70, 50, 30, 26, 24]]


def answer(survey):
    labels = survey.get_question("safe").choices
    responses = [
        ({"safe": labels.index(label), "team": team}, times)
        for team, counts in enumerate(PEOPLE)
        for label, times in zip(AGREEMENT, counts, strict=True)
    ]
    return fill(survey, responses)


@pytest.mark.parametrize("release", ["rows", "tables"])
def test_in_a_breakdown(api, make_survey, release):
    survey = answer(make_survey(questions=[REVERSED, QUESTIONS[2]], release=release))
    address = f"/api/v1/surveys/{survey.slug}/analyses/"
    spec = {"kind": "breakdown", "question": "safe", "by": ["team"]}
    made = api.post(address, spec, format="json").json()
    run_jobs()
    groups = api.get(f"{address}{made['id']}/").json()["result"]["groups"]
    assert [group["yes"] for group in groups] == [125, 50]


def test_in_the_public_report(api, client, make_survey, monkeypatch):
    monkeypatch.setattr("analytics.reports.public.publishing.WAIT_SECONDS", 0)  # No worker runs.
    survey = answer(make_survey(questions=[REVERSED, QUESTIONS[2]]))
    publication = publish(api, survey, add_nothing, tables=[{"question": "safe", "by": ["team"]}])
    report = client.get(publication["json_url"]).json()

    (overall,), (table,) = report["questions"], report["tables"]
    assert (overall["yes"], overall["reverse"]) == (175, True)
    # Chance sends one of the two favourable choices 1 time in 5, and leaves half the answers true.
    assert [row["estimate"] for row in table["rows"][:2]] == pytest.approx([0.85, 0.1])
    assert "choose “Strongly agree” or “Agree”" in client.get(publication["url"]).text


def test_in_an_experiment_on_the_order_of_the_choices(api, make_draft, owner):
    arms = [make_draft(questions=[scale, QUESTIONS[2]]) for scale in (PLAIN, REVERSED)]
    experiment = create_experiment(owner, list(map(WantedArm, arms)))
    open_survey(arms[0], owner)
    for arm in arms:
        arm.refresh_from_db()
        answer(arm)
    (safe,) = api.get(f"/api/v1/experiments/{experiment.slug}/results/").json()["questions"]
    assert [share["yes"] for share in safe["shares"]] == [175, 175]
    assert safe["differences"][0]["estimate"] == 0
