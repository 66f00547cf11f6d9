"""The starting points' questions. They were written for Twocoin, and are no validated scale.

They have no keys, since an owner who rewrites one would leave its key behind in the exports.
"""

from typing import Any

from surveys.authoring.scales import USUAL_SCALES
from surveys.definition.answer_types import Scale
from surveys.definition.questions import BACKGROUND, DIRECT

Item = dict[str, Any]


def _agreement(text: str) -> Item:
    choices = list(USUAL_SCALES["Agreement"])
    return {"text": text, "kind": DIRECT, "type": Scale.name, "choices": choices}


def _background(text: str, *choices: str) -> Item:
    return {"text": text, "kind": BACKGROUND, "choices": list(choices)}


def _private(*texts: str) -> list[Item]:
    return [{"text": text} for text in texts]


def _unwelcome(*texts: str) -> list[Item]:
    return [item | {"good": "no"} for item in _private(*texts)]


def _score(name: str, *items: Item) -> list[Item]:
    return [item | {"score": name} for item in items]


def _section(heading: str, first: Item, *rest: Item) -> list[Item]:
    return [first | {"section": heading}, *rest]


STAFF = [
    *_section(
        "Your work",
        *_score(
            "Workload",
            _agreement("I can finish my work within my normal hours"),
            _agreement("I have to cut corners to keep up with my work") | {"reverse": True},
            _agreement("I can take a day off without paying for it afterwards"),
        ),
    ),
    *_section(
        "Your team",
        *_score(
            "Teamwork",
            _agreement("People in my team help each other when work piles up"),
            _agreement("My manager's feedback helps me to improve")
            | {"not_applicable": "I have no manager"},
            _agreement("Work is shared out fairly in my team"),
        ),
    ),
    *_section(
        "The organization",
        *_score(
            "Leadership",
            _agreement("Senior leaders explain the reasons for their decisions"),
            _agreement("When staff point out a problem, something is done about it"),
        ),
    ),
    *_section(
        "In confidence",
        *_score(
            "Bullying",
            *_unwelcome(
                "In the past 12 months, has anyone at work sworn or yelled at you?",
                "In the past 12 months, has anyone at work made you look small in front of others?",
                "In the past 12 months, has anyone at work shut you out on purpose?",
                "In the past 12 months, has anyone at work used threats to get their way with you?",
            ),
        ),
    ),
    *_section(
        "About you",
        _background("Your department", "Engineering", "Sales", "Support", "Operations", "Finance"),
        _background(
            "Your time here", "Under 1 year", "1 to 2 years", "3 to 5 years", "6 years or more"
        ),
        _background("Your main site", "Head office", "Branch office", "Remote"),
        _background("Your role", "I manage people", "I do not manage people"),
    ),
]
STUDY = [
    *_private(
        "In the past 12 months, have you left income off a tax return on purpose?",
        "In the past 12 months, have you taken something from a shop without paying, on purpose?",
        "In the past 12 months, have you ridden a bus or train knowing that you had not paid?",
    ),
    _background("Your age", "18 to 29", "30 to 44", "45 to 59", "60 or older"),
    _background("Your gender", "Woman", "Man", "Another gender"),
]
LECTURE = _private(
    "Have you ever cheated in an exam?",
    "Did you skip the reading for today?",
    "Have you ever made up an excuse to get a deadline extended?",
)
