"""Figures as words, for people who know no statistics."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace


def format_percent(share: float, decimals: int = 1) -> str:
    return f"{share:z.{decimals}%}".replace("-", "−")


def format_ends(interval: Sequence[float]) -> tuple[str, str]:
    """Use whole percentages, unless the interval is so narrow that they would blur it."""
    low, high = interval
    decimals = 0 if high - low >= 0.05 else 1 if high - low >= 0.005 else 2
    return format_percent(low, decimals), format_percent(high, decimals)


def format_range(interval: Sequence[float]) -> str:
    return " to ".join(format_ends(interval))


def describe_share(interval: Sequence[float], act: str = "say yes") -> str:
    low, high = format_ends(interval)
    if (low, high) == ("0%", "100%"):
        return "Too few answers to tell: the true share could be anywhere from 0% to 100%."
    if interval[0] == 0:
        return f"At most {high} would truthfully {act}."
    if interval[1] == 1:
        return f"At least {low} would truthfully {act}."
    return f"Between {low} and {high} would truthfully {act}."


def format_points(margin: float) -> str:
    return f"±{100 * margin:.{1 if margin >= 0.001 else 3}f} points"


def format_chance(chance: float) -> str:
    """Write a chance as a percentage, but never as 100%, which would promise certainty."""
    return "over 99%" if chance > 0.99 else format_percent(chance, 0)


def format_difference(difference: float, decimals: int = 1) -> str:
    return f"{100 * difference:+z.{decimals}f}".replace("-", "−")


def format_number(value: float, decimals: int = 2) -> str:
    return f"{value:{f'z,.{decimals}f' if abs(value) < 1e5 else '.1e'}}".replace("-", "−")


def format_p_value(p_value: float) -> str:
    return "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def state_evidence(found: bool, claim: str) -> str:
    return f"There is {'' if found else 'no clear '}evidence that {claim}"


NO_DOT = "A bar that covers most of the scale has no dot."


def is_vague(interval: Sequence[float], scale: float = 1) -> bool:
    """Say whether an interval is so wide that a dot or a decimal beside it would mislead."""
    return interval[1] - interval[0] > scale / 2


@dataclass(frozen=True)
class Unit:
    """Writes an estimate and its interval no finer than that interval warrants.

    Where the interval is vague, both lose a decimal, and the estimate is rounded to a `step`.
    """

    write: Callable[[float, int], str]
    decimals: int
    step: float = 0
    scale: float = 1

    def format_guess(self, value: float, interval: Sequence[float] | None) -> str:
        if interval and not is_vague(interval, self.scale):
            return self.write(value, self.decimals)
        coarse = max(self.decimals - 1, 0)
        if not self.step:
            return self.write(value, coarse)
        rounded = round(value / self.step) * self.step
        if interval and interval[0] <= value <= interval[1]:
            # Rounding must not carry it out of its own interval.
            rounded += self.step * ((rounded < interval[0] - 1e-9) - (rounded > interval[1] + 1e-9))
        return f"≈{self.write(rounded, coarse)}"

    def format_interval(self, interval: Sequence[float]) -> str:
        decimals = max(self.decimals - is_vague(interval, self.scale), 0)
        return " to ".join(self.write(end, decimals) for end in interval)


ESTIMATED_SHARE = Unit(format_percent, 1, step=0.05)
# For what is no guess: a share of answers that had no coins, or a standard error.
PLAIN_PERCENT = Unit(format_percent, 1)
POINTS = Unit(format_difference, 1, step=0.05)
CORRELATION = Unit(format_number, 2, step=0.1, scale=2)


def format_guess(share: float, interval: Sequence[float], decimals: int = 0) -> str:
    """Write a best guess no finer than its interval warrants."""
    return replace(ESTIMATED_SHARE, decimals=decimals).format_guess(share, interval)
