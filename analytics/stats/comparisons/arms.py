"""An experiment's arms: a difference that may be watched, and whether the draw held."""

from collections.abc import Callable, Sequence

from scipy.special import xlogy

from analytics.stats.likelihood import judge_gain
from analytics.stats.rates import Interval
from analytics.stats.results import LikelihoodRatio

# From a level of confidence to an arm's anytime interval at that level.
Watch = Callable[[float], Sequence[float]]


def find_anytime_difference(arm: Watch, reference: Watch, confidence: float = 0.95) -> Interval:
    """It holds at every look, since each arm's confidence sequence takes half of the risk."""
    (low, high), (base_low, base_high) = (each((1 + confidence) / 2) for each in (arm, reference))
    return low - base_high, high - base_low


def judge_balance(received: Sequence[int], chances: Sequence[float]) -> LikelihoodRatio:
    """Test whether the arms got their responses in proportion to their chances."""
    total = sum(received) or 1
    pairs = zip(received, chances, strict=True)
    gain = sum(xlogy(count, count / (total * chance)) for count, chance in pairs)
    return judge_gain(float(gain), len(received) - 1)
