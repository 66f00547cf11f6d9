"""How many people report no to everything, and the true shares among the others.

After Cruyff, van den Hout, van der Heijden and Böckenholt (2007). The true answers follow a
log-linear model with a term for each question and each pair. Without some such assumption, these
people cannot be told from those who have nothing to admit. The replication scripts repeat this.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from analytics.stats.likelihood import solve_if_concave
from analytics.stats.rates import Floats, Interval, clip
from analytics.stats.traits.patterns import list_patterns, mix_patterns
from surveys.definition.mechanisms import Design

# The best fit often gives some true pattern no chance at all. A ridge keeps its terms finite.
RIDGE = 1e-4
MAX_STEPS = 1000
# One figure, and the value that it is aimed at. Figure 0 is the share who always say no. Those that
# follow are shares among the others: of each trait, of each number of traits, and of at least two.
Aim = tuple[int, float]
_NO_AIM = (-1, 0.0)


class NotConverged(ArithmeticError):
    pass


@dataclass(frozen=True)
class Point:
    """`goal` is what is maximized: the log-likelihood, `height`, less the ridge and any spring."""

    terms: Floats
    figures: Floats
    height: float
    goal: float
    slope: Floats
    information: Floats


class AlwaysNoModel:
    def __init__(self, counts: Floats, designs: Sequence[Design]) -> None:
        self.counts, self.mixing = counts, mix_patterns(designs)
        self.traits = list_patterns(len(designs))
        pairs = combinations_with_replacement(self.traits.T, 2)
        self.features = np.column_stack([a * b for a, b in pairs])
        number = self.traits.sum(axis=1, keepdims=True)
        # For each figure after the first, the true patterns that it counts.
        self.sets = np.hstack([self.traits, number == np.arange(len(designs) + 1), number >= 2]).T

    def climb(self, terms: Floats, aim: Aim = _NO_AIM) -> Point:
        """Take damped Newton steps (Levenberg–Marquardt), since the likelihood is not concave."""
        point, damping, unit = self.evaluate(terms, aim), 1.0, np.eye(len(terms))
        for _ in range(MAX_STEPS):
            if (step := solve_if_concave(point.information + damping * unit, point.slope)) is None:
                damping *= 8
                continue
            if (gain := float(point.slope @ step) / 2) < 1e-9:
                return point
            reached = self.evaluate(point.terms + step, aim)
            if reached.goal > point.goal + gain / 4:
                point, damping = reached, damping / 5
            else:
                damping *= 8
        raise NotConverged

    def find_interval(self, best: Point, figure: int, z: float) -> Interval:
        """Find the values of a figure whose profile likelihood is within z²/2 of the top."""
        return self._find_end(best, figure, z, 0.0), self._find_end(best, figure, z, 1.0)

    def _find_end(self, best: Point, figure: int, z: float, limit: float) -> float:
        """Aim the figure ever further towards `limit`, until the fit has fallen far enough.

        These are secant steps on the root of the deviance, which is nearly straight, within a
        bracket. A share falls short of its aim, so the aim may lie beyond the limit.
        """
        inside, outside = float(best.figures[figure]), 3 * limit - 1 if figure else limit
        point = start = best
        last, last_root, aim = inside, 0.0, inside + (outside - inside) / 50
        while abs(aim - last) > 1e-6:
            point = self.climb(start.terms, (figure, aim))
            if (root := math.sqrt(2 * max(best.height - point.height, 0))) >= z:
                outside = aim
            elif abs(point.figures[figure] - limit) < 1e-4:
                return limit
            else:
                inside, start = aim, point
            rise, last, last_root = (root - last_root) / (aim - last), aim, root
            aim = aim + (z - root) / rise if rise else outside
            if not min(inside, outside) < aim < max(inside, outside):
                aim = (inside + outside) / 2
        return limit if abs(point.figures[figure] - limit) < 1e-4 else float(point.figures[figure])

    def evaluate(self, terms: Floats, aim: Aim) -> Point:
        """Compute what is maximized. Figure 0 is fixed at its aim, and others are pulled to theirs.

        However stiff the spring, the top is the best fit for the value that the figure has there.
        """
        (figure, value), counts, n = aim, self.counts, float(self.counts.sum())
        logs = self.features @ terms
        shares = np.exp(logs - logs.max())
        shares /= shares.sum()
        centred, rates = self.features - shares @ self.features, self.mixing @ shares
        # Unless it is held, the share who always say no is whatever explains the spare noes.
        spare = 1 - (1 - counts[0] / n) / max(1 - rates[0], 1e-100)
        always_no = value if figure == 0 else clip(spare)
        chances = np.maximum((1 - always_no) * rates, 1e-100)
        chances[0] += always_no
        ratios = counts * (1 - always_no) / chances
        weights = ratios * (1 - always_no) / chances
        if figure != 0 and always_no:
            weights[0] = -(n - counts[0]) / (1 - rates[0]) ** 2
        chosen, stiffness = self.sets[max(figure - 1, 0)], 10 * n if figure > 0 else 0
        gap, moved = float(chosen @ shares - value), centred * shares[:, None]
        pulls = ratios @ self.mixing - stiffness * gap * chosen
        # There is a row for each pattern of reports, and one for the spring.
        moves, weights = np.vstack([self.mixing, chosen]) @ moved, np.append(weights, stiffness)
        bend = (moved.T * (pulls - shares @ pulls)) @ centred
        height = float(counts @ np.log(chances))
        return Point(
            terms=terms,
            figures=np.append(always_no, self.sets @ shares),
            height=height,
            goal=height - (RIDGE * float(terms @ terms) + stiffness * gap**2) / 2,
            slope=pulls @ moved - RIDGE * terms,
            information=(moves.T * weights) @ moves - bend + RIDGE * np.eye(len(terms)),
        )
