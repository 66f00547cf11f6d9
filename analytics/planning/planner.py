"""What each design costs in precision, beside a direct question."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.core.exceptions import ValidationError

from analytics.presentation.wording import format_points
from analytics.stats.planning import (
    WIDEST_MARGIN,
    Asking,
    find_group_size,
    find_margin,
    find_power,
    find_sample_size,
    find_widest_share,
)
from surveys.definition.mechanisms import DIRECT, NAMED, Design
from surveys.models import Survey

SMALLEST_STEP = 0.001
# Past this margin, an interval covers close to half of the scale.
LARGE_MARGIN = 0.2
# Forecasts assume this many respondents until an owner has given a number.
USUAL_AUDIENCE = 400
# Below this, even a check on half of the people has a range of over ±20 points with two coins.
ENOUGH_FOR_HOLDOUT = 2000


@dataclass(frozen=True)
class Assumptions:
    """Give `respondents` or `margin`. `other_share` adds a comparison of two groups.

    With more than two `choices`, the shares are those of one choice.
    """

    share: float
    respondents: int | None = None
    margin: float | None = None
    other_share: float | None = None
    group_size: int | None = None
    choices: int = 2

    @property
    def designs(self) -> dict[str, Design]:
        return {name: design.spread_over(self.choices, 1) for name, design in NAMED.items()}


@dataclass(frozen=True)
class Forecast:
    """`power` is for two groups of `group_size`, and 80% power takes `group_size_needed`."""

    design: str
    label: str
    epsilon: float | None
    respondents: int
    margin: float
    margin_with_holdout: float
    group_size: int | None
    power: float | None
    group_size_needed: int | None

    @property
    def says_nothing(self) -> bool:
        return self.margin >= WIDEST_MARGIN


def forecast_designs(
    assumptions: Assumptions, designs: Mapping[str, Asking] | None = None
) -> list[Forecast]:
    """Forecast these designs, or by default each throw and a direct question."""
    if (assumptions.respondents is None) == (assumptions.margin is None):
        raise ValidationError("Give either the number of respondents or the margin that you want.")
    if (assumptions.margin or 0) >= WIDEST_MARGIN:
        raise ValidationError("Ask for a margin below 50 points: ±50 covers every share.")
    other = assumptions.other_share
    if other is None and assumptions.group_size is not None:
        raise ValidationError("To compare two groups, give the second group's share too.")
    if other is not None and round(abs(other - assumptions.share), 9) < SMALLEST_STEP:
        raise ValidationError("The two groups' shares must differ by at least 0.1 points.")
    return [
        forecast_design(assumptions, design, name, NAMED.get(name, design).noun)
        for name, design in (designs or assumptions.designs).items()
    ]


def forecast_design(assumptions: Assumptions, design: Asking, name: str, label: str) -> Forecast:
    share, other = assumptions.share, assumptions.other_share
    n = assumptions.respondents or find_sample_size(share, assumptions.margin or 0, design)
    size = power = needed = None
    if other is not None:
        size = assumptions.group_size or max(1, n // 2)
        power = find_power(share, other, size, design)
        needed = find_group_size(share, other, design)
    epsilon = design.epsilon if isinstance(design, Design) and design != DIRECT else None
    whole, half = (find_margin(share, people, design) for people in (n, max(1, n // 2)))
    return Forecast(name, label, epsilon, n, whole, half, size, power, needed)


def could_hold_out(survey: Survey, respondents: int | None) -> bool:
    """Tell whether a holdout is worth mentioning, as it is if the survey already has one."""
    large = respondents is None or respondents >= ENOUGH_FOR_HOLDOUT
    return survey.holdout or (large and survey.policy.keeps_rows)


def advise_on_holdout(respondents: int | None, design: Asking, share: float | None = None) -> str:
    """Say how much precision it costs to explore only half of the responses."""
    if respondents is None:
        return (
            "Exploring half of the responses makes every margin 41% wider. With fewer than "
            f"{ENOUGH_FOR_HOLDOUT:,} responses, do without a holdout."
        )
    share = find_widest_share(design) if share is None else share
    whole, half = (find_margin(share, n, design) for n in (respondents, max(1, respondents // 2)))
    cost = (
        f"Exploring half of {respondents:,} responses widens a margin of {format_points(whole)} "
        f"to {format_points(half)}, and a group's in proportion."
    )
    if half >= WIDEST_MARGIN:
        cost = "Half of so few responses would say nothing."
    if respondents >= ENOUGH_FOR_HOLDOUT:
        return cost
    return (
        f"{cost} This survey is too small for a holdout: below {ENOUGH_FOR_HOLDOUT:,} responses, "
        "checks are too rough to help. Plan your analyses instead."
    )
