"""The likelihood of hidden shares, of which only a known mixture is counted.

`mixing[k, j]` is the chance that someone in hidden class j is counted in cell k. The shares are 0
or more and add up to 1, and the best ones often lie on that boundary, where EM crawls. So this is
the barrier method. Its objectives are self-concordant: a damped Newton step never leaves the
allowed region, and needs no line search. The replication scripts repeat it without libraries.
"""

import math
from collections.abc import Callable

import numpy as np

from analytics.stats.rates import Floats

# From the shares to an objective's slope, and its curvature with the sign turned.
Derivatives = Callable[[Floats], tuple[Floats, Floats]]
# The barrier keeps a share just above 0. Below this, it is 0.
NEGLIGIBLE = 1e-7
_MOST_STEPS = 500


class Mixture:
    """`shares` is the maximum-likelihood estimate, and `rates` what it expects in each cell."""

    def __init__(self, counts: Floats, mixing: Floats) -> None:
        self.counts, self.mixing = counts, mixing
        shares = np.full(mixing.shape[1], 1 / mixing.shape[1])
        for power in range(-math.ceil(math.log10(counts.sum())), 13):
            shares = _climb(shares, self._weigh_likelihood(10.0**power))
            if power == 2:
                self._inside = shares  # Within 0.01 per class of the best log-likelihood.
        shares = np.where(shares < NEGLIGIBLE, 0, shares)
        self.shares: Floats = shares / shares.sum()
        self.rates: Floats = mixing @ self.shares

    def find_highest(self, chosen: Floats, drop: float) -> float:
        """The most that the `chosen` shares can add up to, within `drop` of the best fit."""
        shares = self._inside
        for power in range(10):
            shares = _climb(shares, self._weigh_sum(10.0**power * chosen, drop))
        highest = float(chosen @ shares)
        return 1.0 if highest > 1 - NEGLIGIBLE else highest

    def _differentiate(self, shares: Floats) -> tuple[Floats, Floats]:
        # Subtracting 1 changes nothing while the shares add up to 1, and keeps more precision.
        relative = self.mixing / (self.mixing @ shares)[:, None] - 1
        return self.counts @ relative, (relative.T * self.counts) @ relative

    def _weigh_likelihood(self, weight: float) -> Derivatives:
        def differentiate(shares: Floats) -> tuple[Floats, Floats]:
            slope, curvature = self._differentiate(shares)
            return weight * slope, weight * curvature

        return differentiate

    def _weigh_sum(self, weights: Floats, drop: float) -> Derivatives:
        """The objective gains a second barrier at the point where the fit has fallen by `drop`."""

        def differentiate(shares: Floats) -> tuple[Floats, Floats]:
            slack = drop + self.counts @ np.log(self.mixing @ shares / self.rates)
            slope, curvature = (part / slack for part in self._differentiate(shares))
            return weights + slope, curvature + np.outer(slope, slope)

        return differentiate


def _climb(shares: Floats, differentiate: Derivatives) -> Floats:
    """Maximize an objective plus the shares' logarithms. A step is in proportion to each share."""
    size = len(shares)
    system = np.zeros((size + 1, size + 1))
    for _ in range(_MOST_STEPS):
        slope, curvature = differentiate(shares)
        slope = slope * shares + 1
        system[:size, :size] = curvature * np.outer(shares, shares) + np.eye(size)
        system[size, :size] = system[:size, size] = shares
        step = np.linalg.solve(system, np.append(slope, 0))[:size]
        decrement = math.sqrt(abs(step @ system[:size, :size] @ step))
        shares = shares * (1 + step / (1 + decrement))
        shares /= shares.sum()
        if decrement < 0.1:
            return shares
    raise ArithmeticError("The shares did not converge.")
