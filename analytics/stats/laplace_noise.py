"""Estimates for public tables. Their counts have discrete Laplace noise, ∝ exp(−|k| / scale)."""

import math

from analytics.stats.evidence import CONFIDENCE
from analytics.stats.rates import (
    clip,
    clip_rate,
    find_critical_value,
    find_edge,
    to_rate,
    to_share,
    to_share_interval,
)
from analytics.stats.results import Estimate
from surveys.definition.mechanisms import Design


def find_reach(scale: float) -> int:
    """Find the least size within which the noise stays 95% of the time."""
    # The noise exceeds k in size with probability 2 q^(k + 1) / (1 + q), where q = exp(−1 / scale).
    return math.ceil(-scale * math.log((1 - CONFIDENCE) * (1 + math.exp(-1 / scale)) / 2)) - 1


def find_count_interval(count: int, scale: float) -> tuple[int, int]:
    """Find the exact interval of the true count behind one noised count."""
    estimate, half_width = max(0, int(count)), find_reach(scale)
    return max(0, estimate - half_width), estimate + half_width


def estimate_noisy_share(
    yes: int, no: int, scale: float, design: Design, confidence: float = CONFIDENCE
) -> Estimate:
    """Estimate a group's true share from its counts of yes and no reports, each noised on its own.

    At the true rate r, (1 − r) yes − r no has mean 0 and a known spread, part sampling and part
    noise. The interval holds every rate that leaves it within that spread (Fieller's method).
    """
    n = int(yes + no)
    if n <= 0:
        return Estimate()
    fitted = clip_rate(yes / n, design)

    def accepts(rate: float) -> bool:
        return n * abs(fitted - rate) <= _find_spread(rate, n, scale, confidence)

    rates = (
        find_edge(accepts, fitted, design.forced_yes),
        find_edge(accepts, fitted, 1 - design.forced_no),
    )
    return Estimate(
        estimate=clip(to_share(yes / n, design)),
        standard_error=math.hypot(*_find_deviations(fitted, n, scale)) / (n * design.truthful),
        interval=to_share_interval(rates, design),
    )


def find_noisy_margin(share: float, n: float, scale: float, design: Design) -> float:
    """Find half the 95% interval to expect for a group of `n`, before it is cut at 0 or 1."""
    return _find_spread(to_rate(share, design), n, scale, CONFIDENCE) / (n * design.truthful)


def _find_deviations(rate: float, n: float, scale: float) -> tuple[float, float]:
    return math.sqrt(n * rate * (1 - rate)), math.sqrt(2) * scale * math.hypot(rate, 1 - rate)


def _find_spread(rate: float, n: float, scale: float, confidence: float) -> float:
    z, (sampling, noise) = find_critical_value(confidence), _find_deviations(rate, n, scale)
    # Laplace tails are heavier than normal ones, so the noise gets its own critical value.
    noise_z = max(z, -math.log(1 - confidence) / math.sqrt(2))
    return 0.5 + math.hypot(z * sampling, noise_z * noise)
