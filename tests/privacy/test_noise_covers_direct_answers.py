"""Promise 2, in three steps that prove it and one simulation that tries it.

The mechanism allows 3 right guesses in 4. One answer moves its input no further than it assumes.
And nothing that owners can fetch depends on direct answers, except through its output.
"""

import random
from contextlib import suppress
from functools import reduce

import numpy as np
import pytest
from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from analytics.analyses.requests import list_analyses, request_analysis
from analytics.disclosure.counting import count_totals
from analytics.disclosure.noise import SEPARATION, find_sigma, make_measurement
from analytics.holdouts.checks import end_holdout, request_check
from analytics.holdouts.findings import Finding
from analytics.models.holdout import Holdout
from docs.examples.outputs import seed_gaussian_noise
from surveys.ballot_box.patterns import Patterns
from surveys.definition.answer_types import SKIP
from surveys.definition.questions import MAX_BACKGROUND
from surveys.errors import Refused
from surveys.models import Survey
from surveys.models.tally import Tally
from tests.analytics.studies import BY_LEVEL, BY_TEAM, LEVEL
from tests.helpers import QUESTIONNAIRE, fill, finish, run_jobs
from tests.privacy.outputs import fetch_everything
from tests.privacy.replaying import ReplayedNoise, close_again

FOLLOW_UP = {"key": "mentor", "kind": "direct", "text": "Do you have a mentor?"}
QUESTIONS = [*QUESTIONNAIRE, LEVEL, FOLLOW_UP | {"show_if": {"level": ["New"]}}]
SETTINGS = [{"release": "tables"}, {"release": "rows"}, {"release": "rows", "holdout": True}]


def find_best_guess(tables, sigma):
    """Exactly. One answer moves 2T counts by 1, and the sum of their noise is all that tells."""
    steps = np.arange(-60, 61)
    one = np.exp(-(steps**2) / (2 * sigma**2))
    chances = reduce(np.convolve, [one / one.sum()] * (2 * tables))
    gap = np.zeros(2 * tables)
    return np.maximum(np.append(chances, gap), np.append(gap, chances)).sum() / 2


@pytest.mark.parametrize("tables", range(1, MAX_BACKGROUND + 2))
def test_the_best_guess_against_the_mechanism_is_right_at_most_3_times_in_4(tables):
    assert 0.73 < find_best_guess(tables, find_sigma(tables)) <= 0.75
    assert find_best_guess(tables, find_sigma(tables) / 2) > 0.88


@pytest.mark.slow
def test_opendp_draws_that_noise_and_states_its_rho():
    measurement = make_measurement(sigma := find_sigma(5))
    assert (sigma, measurement.map(10**0.5)) == pytest.approx((2.34, 0.91), abs=0.005)
    drawn = np.array(measurement([7] * 20_000)) - 7
    # OpenDP cannot be seeded. Each bound is over seven standard errors wide.
    assert (drawn.mean(), drawn.std()) == pytest.approx((0, sigma), abs=0.12)
    assert (drawn == 0).mean() == pytest.approx(0.3989 / sigma, abs=0.02)


def invent_rows(survey, people, chance):
    """Any answer may be skipped, but for a private one."""
    layout = survey.get_layout()
    rows = np.empty((people, layout.width), np.uint8)
    for question in layout.questions:
        span = layout.get_span(question.key)
        rows[:, span] = chance.integers(len(question.answer_type.values), size=rows[:, span].shape)
        rows[chance.random(people) < 0.1 * (not question.required), span] = SKIP
    return route(rows, layout)


def route(rows, layout):
    """Only new staff are asked the follow-up."""
    if "mentor" in layout.gates:
        rows[rows[:, layout.get_column("level")] != 0, layout.get_column("mentor")] = SKIP
    return rows


def count(rows):
    return Patterns.from_rows(rows, np.ones(len(rows), np.int64))


@given(st.integers(0, 10**6), st.sampled_from(SETTINGS), st.sampled_from([1, 2, 5]))
@settings(max_examples=60)
def test_one_answer_moves_the_counts_no_further_than_the_noise_assumes(seed, fields, min_group):
    survey, chance = (
        Survey(questions=QUESTIONS, min_group=min_group, **fields),
        np.random.default_rng(seed),
    )
    survey.min_group += survey.release == "rows"
    layout, rows = survey.get_layout(), invent_rows(survey, 40, chance)
    question = chance.choice([each for each in layout.questions if each.direct])
    span, changed = layout.get_span(question.key), rows.copy()
    if question.type == "multiple":  # Each tick counts as one answer.
        rows[0, span] = changed[0, span] = 0
        changed[0, span.start] = 1
    else:
        changed[0, span] = chance.choice([SKIP, *range(len(question.answer_type.values))])

    def list_inputs(rows):
        inputs = []

        def record(counts, sigma):
            inputs.extend(np.divide(counts, sigma))
            return counts

        halves = (count(rows[:20]), count(rows[20:])) if survey.holdout else ()
        count_totals(layout.questions, survey.policy, count(rows), record, halves)
        return np.array(inputs)

    assert len(before := list_inputs(rows)) > 50
    assert np.linalg.norm(list_inputs(route(changed, layout)) - before) <= SEPARATION + 1e-9


WISHES = [
    *({**BY_TEAM, "question": key} for key in ("tabs", "remote", "proud", "mentor")),
    {**BY_TEAM, "question": "editor", "yes": ["Vim", "Code"]},
    *({**BY_TEAM, "question": "perks", "yes": yes} for yes in (["Gym"], ["Gym", "Bike"])),
    {**BY_TEAM, "question": "proud", "yes": ["Strongly agree"]},
    {**BY_TEAM, "question": "remote", "by": ["team", "level"]},
    {**BY_TEAM, "question": "remote", "kind": "regression"},
    {**BY_TEAM, "kind": "regression", "by": ["proud"]},
    {
        **BY_LEVEL,
        "question": "remote",
        "kind": "weights",
        "population": {"New": 0.5, "Senior": 0.5},
    },
    {"kind": "share", "question": "age", "yes": [str(age) for age in range(16, 40)]},
    {"kind": "share", "question": "age", "yes": ["30"]},
    {"kind": "associations", "questions": ["proud", "tabs"]},
    {"kind": "associations"},
]


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
@pytest.mark.any_database
@pytest.mark.parametrize("fields", SETTINGS, ids=str)
def test_no_output_depends_on_direct_answers_except_through_the_noise(
    make_survey, owner, owner_client, api, monkeypatch, fields
):
    """The second time, nobody answers one question, and all the others are answered afresh."""
    chance, noise = np.random.default_rng(0), ReplayedNoise(monkeypatch)
    survey = make_survey(questions=QUESTIONS, plan=[{**BY_LEVEL, "question": "proud"}], **fields)
    layout, rows = survey.get_layout(), invent_rows(survey, 150, chance)
    # Private answers go with the background, so that it is all one who falls into which half.
    rows[:, layout.private_columns] = rows[:, layout.grouping_columns[:1]] % 2
    rows[rows[:, layout.grouping_columns[1]] == SKIP] = rows[0]
    other = rows.copy()
    other[:, layout.direct_columns] = invent_rows(survey, 150, chance)[:, layout.direct_columns]
    route(other, layout)[:, layout.get_column("remote")] = SKIP
    monkeypatch.setattr(
        "analytics.disclosure.closing.default_rng", lambda: np.random.default_rng(1)
    )
    Tally.objects.filter(survey=survey).update(patterns=count(rows).to_bytes(), counted=len(rows))
    finish(survey)
    for wish in WISHES:
        with suppress(ValidationError, Refused):
            request_analysis(survey, owner, wish)
        with suppress(ValidationError, Refused, KeyError):
            finding = Finding(wish["question"], {"team": "Web"}, yes=wish.get("yes", ()))
            request_check(survey, owner, finding)

    outputs = []
    for responses in (rows, other):
        close_again(survey, count(responses), noise)
        outputs.append(fetch_everything(owner_client, api, survey))
        stored = Holdout.objects.filter(survey=survey).values_list("exploration", "held").first()
        outputs[-1]["stored"] = [*map(bytes, [Tally.objects.get().patterns, *(stored or ())])]

    assert [address for address in outputs[0] if outputs[0][address] != outputs[1][address]] == []
    by_group = [each.spec for each in list_analyses(survey) if each.result.get("groups")]
    asked = {"tabs", "remote", "proud", "editor", "perks", "mentor"}
    assert {spec["question"] for spec in by_group} == asked


PLACES = {"kind": "background", "text": "Where?", "choices": ["Alone", "Agreeing", "Skipping"]}
TARGETS = [
    *({"key": f"q{n}", "kind": "direct", "text": f"Do you {n}?"} for n in range(60)),
    *(
        {"key": f"t{n}", "kind": "direct", "text": f"Which {n}?", "type": "multiple"}
        | {"choices": list("ABCD")}
        for n in range(10)
    ),
]


def guess_by_padding(make_survey, api, owner, fields, chance):
    """Whether each guess is right, for an owner who pads a group and knows all other answers."""
    survey = make_survey(questions=[{**PLACES, "key": key} for key in "ab"] + TARGETS, **fields)

    def answer(group, answers):
        ticks = [[n for n in range(4) if answers[60 + 4 * q + n]] for q in range(10)]
        given = [*answers[:60], *ticks]
        return {"a": group, "b": group} | {q["key"]: a for q, a in zip(TARGETS, given, strict=True)}

    secrets = [chance.randrange(2) for _ in range(100)]
    yes, no = [1] * 100, [0] * 100
    # Of the owner's four, one skips everything. Yeses lead noes by 1 among them.
    padding = [(answer(0, yes), 2), (answer(0, no), 1), ({"a": 0, "b": 0}, 1)]
    fill(survey, [(answer(0, secrets), 1), *padding, (answer(1, yes), 20), ({"a": 2, "b": 2}, 20)])

    def read_leans():
        """For each group of each table, how far its yeses lead its noes, less what is known."""
        run_jobs()
        tables = api.get(f"/api/v1/surveys/{survey.slug}/groups/").json()["tables"]
        known = {"Alone": lambda size: size // 5, "Agreeing": int, "Skipping": lambda size: 0}
        leans = np.zeros((2, 3, 100))
        for place, table in enumerate(tables):
            for group in table["groups"]:
                shares = [
                    (2 * (share["unbiased_estimate"] or 0) - 1) * (question["n"] or 0)
                    for question in group["questions"]
                    for share in question["choices"] or [question]
                ]
                code = PLACES["choices"].index(group["label"])
                leans[place, code] = np.subtract(shares, known[group["label"]](group["n"]))
        return leans

    leans = read_leans()
    if survey.holdout and not leans[:, 0].any():  # The padded group is in the half that is held.
        end_holdout(survey, owner)
        leans = read_leans() - leans
    evidence = leans[:, 0].sum(axis=0) + leans.sum(axis=1).mean(axis=0)
    guesses = [each > 0 if abs(each) > 1e-6 else chance.randrange(2) for each in evidence]
    return np.equal(guesses, secrets)


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
@pytest.mark.any_database
@pytest.mark.parametrize("fields", SETTINGS, ids=str)
@pytest.mark.parametrize(("strength", "holds"), [(1, True), (0.5, False), (0, False)])
def test_an_owner_who_pads_a_group_guesses_at_most_3_in_4_unless_the_noise_is_weakened(
    make_survey, api, owner, monkeypatch, fields, strength, holds
):
    draw, chance = seed_gaussian_noise(np.random.default_rng(0)), random.Random(0)
    monkeypatch.setattr(
        "analytics.disclosure.noise.add_noise",
        lambda counts, sigma: draw(counts, strength * sigma) if strength else counts,
    )
    monkeypatch.setattr(
        "analytics.disclosure.closing.default_rng", lambda: np.random.default_rng(1)
    )
    surveys = 10 if holds else 3
    right = np.mean(
        [guess_by_padding(make_survey, api, owner, fields, chance) for _ in range(surveys)]
    )
    print(f"{fields}, noise × {strength}: {right:.1%} of {100 * surveys} guesses")
    # Two standard errors above 3 in 4. The lower bound shows that the attack works.
    assert (right < 0.75 + 2 * (3 / 16 / (100 * surveys)) ** 0.5) == holds
    assert right > 0.65
