"""The two example surveys. Simulated responses take the same path as real ones."""

import random
from typing import Any
from uuid import uuid4

from django.contrib.auth.models import User

from analytics.survey_worker import update_survey
from surveys.authoring.editing import create_survey
from surveys.authoring.lifecycle import close_survey, open_survey
from surveys.authoring.scales import USUAL_SCALES
from surveys.ballot_box.casting import cast_ballots
from surveys.ballot_box.submissions import Submission
from surveys.definition.mechanisms import Design
from surveys.models import Survey

RESPONSES = 1200
AGREEMENT = list(USUAL_SCALES["Agreement"])
# Each background question's text, and its choices with their weights.
BACKGROUND = {
    "team": ("Your team", {"Web": 30, "Data": 24, "Ops": 20, "Mobile": 18, "Security": 8}),
    "tenure": ("Your time here", {"Under 1 year": 25, "1 to 4 years": 45, "5 years or more": 30}),
}
# Each question's text, the true share that says yes or agrees, and the groups that differ from it.
PRIVATE = {
    "skipped_tests": ("Have you ever skipped the tests to meet a deadline?", 0.25, {"Web": 0.6}),
    "unread": ("Have you approved a change without reading it?", 0.6, {}),
    "shared_password": ("Have you shared a work password this year?", 0.08, {}),
}
DIRECT = {
    "time": ("I have the time to do my work well", 0.65, {"Web": 0.4}),
    "rest": ("I am left in peace outside working hours", 0.75, {"Ops": 0.4}),
    "help": ("I know whom to ask when I am stuck", 0.85, {"Under 1 year": 0.6}),
    "reviews": ("Reviews of my work teach me something", 0.7, {}),
}


def add_open_example(owner: User) -> Survey:
    return _open_example(
        owner,
        title="Tabs over spaces?",
        introduction="An example survey, to see how the coins work.",
        questions=[{"key": "tabs", "text": "Do you prefer tabs over spaces?"}],
    )


def add_closed_example(owner: User) -> Survey:
    survey = _open_example(
        owner,
        title="Team habits (simulated responses)",
        introduction="An example survey. Its responses were simulated; nobody gave them.",
        questions=_list_questions(),
    )
    design, chance = survey.get_design(), random.Random()
    answers = (_simulate_answers(design, chance) for _ in range(RESPONSES))
    cast_ballots(survey.slug, [Submission(uuid4(), {"answers": each}) for each in answers])
    close_survey(survey, owner)
    update_survey(survey)
    return survey


def _list_questions() -> list[dict[str, Any]]:
    scale = {"kind": "direct", "type": "scale", "choices": AGREEMENT}
    sections: dict[str, list[dict[str, Any]]] = {
        "In confidence": [{"key": key, "text": text} for key, (text, *_) in PRIVATE.items()],
        "Your work": [{"key": key, "text": text, **scale} for key, (text, *_) in DIRECT.items()],
        "About you": [
            {"key": key, "text": text, "kind": "background", "choices": list(weights)}
            for key, (text, weights) in BACKGROUND.items()
        ],
    }
    for heading, questions in sections.items():
        questions[0]["section"] = heading
    return [question for questions in sections.values() for question in questions]


def _simulate_answers(design: Design, chance: random.Random) -> dict[str, int]:
    answers, groups = {}, []
    for key, (_, weights) in BACKGROUND.items():
        (answers[key],) = chance.choices(range(len(weights)), list(weights.values()))
        groups.append(list(weights)[answers[key]])
    for key, (_, usual, unusual) in (PRIVATE | DIRECT).items():
        yes = chance.random() < next((unusual[each] for each in groups if each in unusual), usual)
        if key in PRIVATE:
            answers[key] = int(chance.random() < design.forced_yes + design.truthful * yes)
        else:
            answers[key] = chance.choice((3, 3, 4) if yes else (0, 1, 1, 2, 2, 2))
    return answers


def _open_example(owner: User, **definition: Any) -> Survey:
    survey = create_survey(owner, {**definition, "example": True})
    open_survey(survey, owner)
    return survey
