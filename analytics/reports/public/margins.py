"""The margins that a public table would have, and whether noise would drown it.

They come from the background counts and overall results that the owner already sees. From exact
counts, a margin would give away the size of a hidden group.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low

from analytics.disclosure.public_tables import UNIT, TableSpec, find_published_outcome, find_scale
from analytics.presentation.wording import is_vague
from analytics.results.overall import read_results
from analytics.results.owners import read_background
from analytics.stats.laplace_noise import find_noisy_margin, find_reach
from surveys.models import Survey

# Advice names an ε that is a multiple of this.
_STEP = 0.05
# With more of a question's answers hidden than this, its groups' sizes are largely a guess.
_ROUGH = 0.1
_FEWER = "Leave it out, or choose a question with fewer and larger groups."


@dataclass(frozen=True)
class TableMargin:
    """A table's margin in words. If noise would make the table useless, `drowned` says why."""

    margin: str
    drowned: str = ""


class TableForecast:
    """Forecasts how precise a final survey's published tables would be."""

    def __init__(self, survey: Survey) -> None:
        results, background = read_results(survey), read_background(survey)
        self.survey, self.total = survey, results.counted
        self.overall = {result.key: result for result in results.questions}
        # Those who are not shown could be in any group, so each gets an equal part of them.
        self.fractions = {
            result.key: [
                (choice.count + result.not_shown / len(result.choices))
                / (result.n + result.not_shown)
                for choice in result.choices
            ]
            for result in background
        }
        self.rough = {r.key for r in background if r.not_shown > _ROUGH * (r.n + r.not_shown)}

    def find_margin(self, spec: TableSpec, epsilon: float) -> TableMargin:
        sizes = self._expect_sizes(spec)
        if len(sizes) < (2 if spec.question else 1):
            groups = "Fewer than two groups" if spec.question else "No groups"
            return TableMargin("No margin", f"{groups} look large enough to show.")
        scale = find_scale(max(round(epsilon * UNIT), 1))
        if spec.question:
            return self._judge_shares(spec, spec.question, sizes, scale)
        reach, middle = find_reach(scale), median_low(sizes)
        margin = f"±{reach:,} {'person' if reach == 1 else 'people'} in each count"
        if is_count_vague(middle, reach):
            return TableMargin(margin, f"Noise would drown a typical group of about {middle:,.0f}.")
        return TableMargin(margin)

    def advise(self, spec: TableSpec, left: float) -> str:
        """Say what would help a drowned table, with this much ε left to spend."""
        steps = range(1, math.floor(round(left / _STEP, 6)) + 1)
        if not steps or self.find_margin(spec, steps[-1] * _STEP).drowned:
            return f"All the privacy that is left to spend would not be enough. {_FEWER}"
        least = next(s * _STEP for s in steps if not self.find_margin(spec, s * _STEP).drowned)
        return f"Less noise would help: spend ε = {least:.2f} or more, under “Change the margins”."

    def _expect_sizes(self, spec: TableSpec) -> list[float]:
        """List the sizes of the groups that would be large enough to show, largest first."""
        people = (self.overall[spec.question].n or 0) if spec.question else self.total
        groups = itertools.product(*(self.fractions.get(key, ()) for key in spec.by))
        sizes = (round(people * math.prod(fractions), 6) for fractions in groups)
        return sorted((size for size in sizes if size >= self.survey.min_group), reverse=True)

    def _judge_shares(
        self, spec: TableSpec, key: str, sizes: Sequence[float], scale: float
    ) -> TableMargin:
        """Judge a breakdown. Two groups, and half the people, need a range that is not vague."""
        design = find_published_outcome(self.survey.get_questions(), key).design
        share = self.overall[key].estimate or 0
        held = itertools.accumulate(sizes)
        middle = next(
            size for size, so_far in zip(sizes, held, strict=True) if 2 * so_far >= sum(sizes)
        )
        typical = min(middle, sizes[1])
        least, usual, most = (
            find_noisy_margin(share, size, scale, design) for size in (sizes[0], typical, sizes[-1])
        )
        margin = f"{_format_margin(least)} points"
        if _format_margin(least) != _format_margin(most):
            margin += f" for the largest group, {_format_margin(most)} for the smallest"
        if self.rough.intersection(spec.by):
            margin += " (roughly, since many of these background answers are hidden)"
        if not is_vague((-usual, usual)):
            return TableMargin(margin)
        return TableMargin(
            margin,
            f"Noise would drown it: a group of about {typical:,.0f} would get "
            f"{_format_margin(usual)} points, which spans most of the scale.",
        )


def is_count_vague(count: float, reach: float) -> bool:
    """Say whether a noisy count's interval is wider than the count itself."""
    return 2 * reach > count


def _format_margin(margin: float) -> str:
    return "over ±50" if margin > 0.5 else f"±{math.ceil(100 * margin)}"
