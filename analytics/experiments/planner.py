"""An experiment's sample size and best split."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError

from analytics.planning.method_forecasts import USUAL_CHANCES, make_methods
from analytics.stats.planning import POWER, ArmSplit, Asking, AssumedArm
from surveys.definition.mechanisms import NAMED, Design
from surveys.models.experiment import MAX_ARMS, MIN_ARMS

# What an arm can be planned with before it exists. A method has the planner's usual chances.
USUAL_DESIGNS: dict[str, Asking] = NAMED | {
    name: design for name, design in make_methods(USUAL_CHANCES).items() if name == design.name
}


@dataclass(frozen=True)
class SplitForecast:
    """What one way of splitting the people would give.

    `respondents` is the total that reaches the wanted power, and `arm_sizes` are its parts. `power`
    and the `margin` of the difference are for the audience if one was given, and otherwise for
    `respondents`.
    """

    weights: list[int]
    respondents: int
    arm_sizes: list[int]
    power: float
    margin: float


@dataclass(frozen=True)
class ExperimentForecast:
    """`given` is the forecast for the weights that the user named, if they named any."""

    best: SplitForecast
    even: SplitForecast
    given: SplitForecast | None


def forecast_experiment(
    designs: Sequence[Asking],
    shares: Sequence[float],
    *,
    weights: Sequence[int] = (),
    respondents: int | None = None,
    power: float = POWER,
    choices: int = 2,
) -> ExperimentForecast:
    if not MIN_ARMS <= len(designs) <= MAX_ARMS:
        raise ValidationError(f"An experiment has two to eight arms, not {len(designs)}.")
    if len(shares) != len(designs) or len(weights) not in (0, len(designs)):
        raise ValidationError("Give each arm a design and a share, and all or none a weight.")
    if power < 0.5:
        raise ValidationError("The power must be at least 50%.")
    if choices > 2 and any(each.most_choices == 2 for each in designs):
        raise ValidationError("Only coins and direct questions can have more than two choices.")
    rounded = [round(share, 3) for share in shares]
    if len(set(rounded)) == 1:
        raise ValidationError(
            "The shares must differ by at least 0.1 points: no sample tells equal shares apart."
        )
    arms = [
        AssumedArm(design.spread_over(choices, 1) if isinstance(design, Design) else design, share)
        for design, share in zip(designs, rounded, strict=True)
    ]

    def forecast(split: ArmSplit) -> SplitForecast:
        needed = split.find_total(power)
        sizes = [math.ceil(needed * part / sum(split.weights)) for part in split.weights]
        audience = respondents or sum(sizes)
        return SplitForecast(
            weights=list(split.weights),
            respondents=sum(sizes),
            arm_sizes=sizes,
            power=split.find_power(audience),
            margin=split.find_margin(audience),
        )

    return ExperimentForecast(
        best=forecast(ArmSplit.find_best(arms, power)),
        even=forecast(ArmSplit(arms, [1] * len(arms))),
        given=forecast(ArmSplit(arms, weights)) if weights else None,
    )
