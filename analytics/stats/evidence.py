"""When a test counts as evidence. Web processes read this, so it needs no SciPy."""

from collections.abc import Sequence

# The level of the intervals in a survey's results, and in those of `twocoin analyze`.
CONFIDENCE = 0.95
FALSE_DISCOVERY_RATE = 0.05


def counts_as_evidence(adjusted_p_value: float | None) -> bool:
    return adjusted_p_value is not None and adjusted_p_value < FALSE_DISCOVERY_RATE


def adjust_p_values(p_values: Sequence[float | None]) -> tuple[float | None, ...]:
    """Adjust by Benjamini and Hochberg's method. A None stays None and is not counted.

    `scipy.stats` gives the same values, but its import would double the time of `twocoin analyze`.
    """
    ranked = sorted((p, place) for place, p in enumerate(p_values) if p is not None)
    if not all(0 <= p_value <= 1 for p_value, _ in ranked):  # A NaN would upset the order.
        raise ValueError("A p-value must be a number from 0 to 1.")
    adjusted, lowest = list(p_values), 1.0
    for rank, (p_value, place) in reversed(list(enumerate(ranked, start=1))):
        adjusted[place] = lowest = min(lowest, p_value * (len(ranked) / rank))
    return tuple(adjusted)


def adjust_in_parts(parts: Sequence[Sequence[float]]) -> list[list[float]]:
    """Adjust one family of tests, whose parts share its false discovery rate equally.

    That way a few scores are not buried by hundreds of single questions, and add no false findings.
    """
    shares = sum(map(bool, parts))
    return [[min(1, shares * (p or 0)) for p in adjust_p_values(part)] for part in parts]
