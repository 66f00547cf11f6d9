"""The rate of yes reports, and the true share of which it is a linear rescaling."""

from statistics import NormalDist

from surveys.definition.mechanisms import Design

Interval = tuple[float, float]


def clip(value: float, low: float = 0.0, high: float = 1.0) -> float:
    return float(min(max(low, value), high))


def to_rate(share: float, design: Design) -> float:
    return design.forced_yes + design.truthful * share


def to_share(rate: float, design: Design) -> float:
    """Undo the coins. The result leaves [0, 1] for a rate that the design cannot expect."""
    return float((rate - design.forced_yes) / design.truthful)


def to_share_interval(rates: Interval, design: Design) -> Interval:
    # Rounding turns an end of the range into exactly 0 or 1.
    return clip(round(to_share(rates[0], design), 14)), clip(round(to_share(rates[1], design), 14))


def clip_rate(rate: float, design: Design) -> float:
    return clip(rate, design.forced_yes, 1 - design.forced_no)


def mirror(design: Design) -> Design:
    """The same design, with yes and no swapped."""
    return Design(design.forced_no, design.forced_yes)


def check_counts(yes: int, n: int) -> None:
    if not 0 <= yes <= n:
        raise ValueError(f"The number of yes reports must be between 0 and n = {n}, not {yes}.")


def check_confidence(confidence: float) -> None:
    if not 0.5 <= confidence < 1:
        raise ValueError(f"The confidence must be at least 0.5 and below 1, not {confidence:g}.")


def add_caution(confidence: float) -> float:
    """The level to ask for where the usual one is known to miss too often."""
    return 1 - (1 - confidence) / 4


def find_critical_value(confidence: float) -> float:
    """How many standard errors a two-sided normal interval reaches: 1.96 for 95%."""
    check_confidence(confidence)
    return NormalDist().inv_cdf((1 + confidence) / 2)
