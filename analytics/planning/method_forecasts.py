"""Every method beside a direct question: its precision, its cover, and what is known against it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.core.exceptions import ValidationError

from analytics.planning.planner import Assumptions, Forecast, forecast_design
from analytics.presentation.wording import format_percent
from analytics.stats.planning import Asking, find_break_even
from surveys.definition.mechanisms import (
    DIRECT,
    METHOD_FORMS,
    OWN_METHODS,
    TWO_COIN,
    DesignError,
    ItemList,
    Throw,
)
from surveys.definition.mechanisms.registry import read_settings
from surveys.definition.questions import Question

LONGEST_CHANCE = 30
# The share of people who are supposed to ignore the instructions.
_STRAYING = 0.1
# The planner's field for each chance of each method, such as `crosswise_p`.
CHANCE_FIELDS = {
    f"{name}_{chance.name}": chance
    for name, method in OWN_METHODS.items()
    for chance in method.takes_chances
}
# What the methods are tried with, unless the owner gives other chances or another list's length.
USUAL_CHANCES = {name: chance.usual for name, chance in CHANCE_FIELDS.items()} | {"items": 3}


@dataclass(frozen=True)
class MethodForecast(Forecast):
    """`break_even` is how far lying must pull a direct question's share down, at the same size,
    for this method to land nearer the truth on average."""

    break_even: float
    cover: str
    against: str


def find_chances(questions: Sequence[Question]) -> dict[str, Any]:
    """Take each method's chances from the first question that uses it."""
    found: dict[str, Any] = dict(USUAL_CHANCES)
    for question in reversed(questions):
        if method := question.method:
            found |= {f"{method.name}_{name}": str(each) for name, each in method.chances.items()}
        elif question.is_list:
            found["items"] = len(question.items)
    return found


def forecast_methods(
    assumptions: Assumptions, chances: Mapping[str, Any], coins: Throw = TWO_COIN
) -> list[MethodForecast]:
    """Forecast each method. Only coins can carry more than two choices, so then there is none."""
    designs = {DIRECT.name: DIRECT, coins.name: coins, **make_methods(chances)}
    if assumptions.choices > 2:
        return []
    return [_forecast(assumptions, name, design) for name, design in designs.items()]


def make_methods(chances: Mapping[str, Any]) -> dict[str, Asking]:
    """Make each form of each method, and a list, from the planner's fields."""
    made: dict[str, Asking] = {}
    for form, method in METHOD_FORMS.items():
        given = {each.name: chances[f"{method.name}_{each.name}"] for each in method.takes_chances}
        texts = {text.name: "?" for text in method.takes_texts}
        try:
            made[form] = method.from_settings(read_settings({"name": method.name} | given | texts))
        except DesignError as error:
            raise ValidationError(f"{method.name.capitalize()} method: {error.cause}") from None
    return made | {ItemList.name: ItemList(chances["items"])}


def _forecast(assumptions: Assumptions, name: str, design: Asking) -> MethodForecast:
    label = design.noun if name == design.name else name.replace("-", " ")  # An extended form.
    plain, share = forecast_design(assumptions, design, name, label), assumptions.share
    read = format_percent(max(design.misread(share, _STRAYING), 0), 1)
    return MethodForecast(
        **asdict(plain),
        break_even=find_break_even(share, plain.respondents, design),
        cover=f"{design.state_cover()} {design.proviso}".strip(),
        against=design.drawback.format(misreading=f"a true {100 * share:g}% reads as {read}"),
    )
