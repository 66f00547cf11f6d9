"""A best guess for each of several groups, which borrows from the others.

The log odds of the groups' true shares are normal around μ with spread τ. μ is N(0, 2²), and τ is
half-normal with scale 1. Each guess is a posterior mean, by quadrature on a grid of log odds.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from analytics.stats.likelihood import log_likelihood
from analytics.stats.rates import clip_rate
from analytics.stats.yes_count import YesCount
from surveys.definition.mechanisms import Design

# Averaging over a normal is a convolution, which wraps around. So the grid reaches far past any μ.
_POINTS, _STEP = 1024, 0.04
_LOG_ODDS = (np.arange(_POINTS) - _POINTS // 2) * _STEP
_CENTRES = slice(_POINTS // 2 - 240, _POINTS // 2 + 241)
# τ = 4u², so that small spreads, which many people can tell apart, get more of the nodes.
_NODES = (np.arange(24) + 0.5) / 24
_SPREADS = 4 * _NODES**2
_ROUNDING = 1e-15
# A breakdown by two questions can have 2,500 groups, which at once would take a gigabyte.
_BATCH = 64


def pool_counts(counts: Sequence[YesCount], design: Design) -> list[float | None]:
    """Guess each answered group's share. A noisy count weighs as an equally precise exact one."""
    answered = [count for count in counts if count.answered]
    if not answered:
        return [None] * len(counts)
    everyone = YesCount.add_up(answered)
    rate = clip_rate(everyone.yes / everyone.n, design)
    pooled = iter(pool_shares([count.to_effective(rate) for count in answered], design))
    return [next(pooled) if count.answered else None for count in counts]


def pool_shares(counts: Sequence[tuple[float, float]], design: Design) -> list[float]:
    """Guess the shares of groups, given as (yes, n) under a design with coins."""
    shares, starts = expit(_LOG_ODDS), range(0, len(counts), _BATCH)

    @lru_cache(maxsize=1)
    def weigh(start: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Compute a batch's likelihoods, and its evidence by group, τ and μ."""
        yes, n = np.transpose(counts[start : start + _BATCH])[:, :, None]
        logs = log_likelihood(yes, n, design.forced_yes + design.truthful * shares)
        likelihoods = np.exp(logs - logs.max(axis=1, keepdims=True))
        return likelihoods, np.maximum(_average(likelihoods), _ROUNDING)

    prior = (np.log(_NODES) - _SPREADS**2 / 2)[:, None] - _LOG_ODDS[_CENTRES] ** 2 / 8
    posterior = prior + sum(np.log(weigh(start)[1]).sum(axis=0) for start in starts)
    weights, pooled = np.exp(posterior - posterior.max()), []
    for likelihoods, evidence in map(weigh, starts):
        means = np.clip(_average(likelihoods * shares) / evidence, 0, 1)
        pooled += [float(mean) for mean in (means * weights).sum(axis=(1, 2)) / weights.sum()]
    return pooled


def _average(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Average each row over N(μ, τ²)."""
    return np.fft.irfft(np.fft.rfft(values)[:, None] * _transform_normals())[..., _CENTRES]


@cache
def _transform_normals() -> NDArray[np.complex128]:
    densities = np.exp(-((np.fft.ifftshift(_LOG_ODDS) / _SPREADS[:, None]) ** 2) / 2)
    return np.fft.rfft(densities / densities.sum(axis=1, keepdims=True))
