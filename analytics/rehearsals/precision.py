"""What the intervals, and the test for standing out, would make of a group of some size."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from statistics import NormalDist, fmean

import numpy as np

from analytics.rehearsals.group_sizes import GroupSizes
from analytics.rehearsals.scenario import SKIP_RATES, Scenario, choose_yes
from analytics.results.scores import list_scores
from analytics.stats.comparisons.against_the_rest import compare_with_rest, find_noise_of_gap
from analytics.stats.evidence import FALSE_DISCOVERY_RATE, counts_as_evidence
from analytics.stats.likelihood import chance_of_at_most
from analytics.stats.planning import find_error
from analytics.stats.rates import Interval, clip, find_critical_value, mirror, to_rate
from analytics.stats.shares.intervals import find_exact_interval
from analytics.stats.shares.noisy_totals import find_noisy_interval
from analytics.stats.yes_count import YesCount
from surveys.definition.mechanisms import Design, ItemList
from surveys.definition.outcomes import needs_yes
from surveys.definition.questions import Question
from surveys.models import Survey

POWER = 0.8
_DRAWS = 300


def expect_counts(
    draft: Survey,
    scenario: Scenario,
    sizes: GroupSizes,
    question: Question,
    by: Question | None,
    label: str,
) -> list[YesCount]:
    """But for their yeses: a group's count or everyone's, then that of any people outside it.

    There are none if the group would be too small to show.
    """
    members = sizes.groups[by.key, label].n if by else scenario.responses
    if (people := members * sizes.reach.find_share(question, by, label)) < draft.min_group:
        return []
    yes, sigma = choose_yes(question), sizes.find_sigma(draft, question, by)
    answering = 1 if question.required else 1 - fmean(SKIP_RATES)
    # Which counts make up its yeses and its noes, as the stored totals have them.
    counts = len(question.choices) if yes and question.answer_type.width == 1 else 2
    counts = 2 if by and draft.policy.splits_in_two(question) else counts
    sides = (1, 1) if counts == 2 else (len(yes), counts - len(yes))

    def expect(people: float, groups: float) -> YesCount:
        n, variance = max(round(people * answering), 1), groups * sigma**2
        return YesCount(0, n, sides[0] * variance, sides[1] * variance, max(round(people), n))

    others = scenario.responses * sizes.reach.find_share(question) - people
    if not by or others < 1:
        return [expect(people, 1)]
    shown = sum(sizes.groups[by.key, choice].shown for choice in by.choices)
    return [expect(people, 1), expect(others, max(shown - 1, 1))]


def count_tests(
    questions: Sequence[Question], kind: str, sizes: GroupSizes, of_scores: bool = False
) -> int:
    """By what `groups.standouts` multiplies the p-value of a lone finding of this kind."""
    own = [question for question in questions if question.kind == kind]
    scores = len(list_scores(own))
    shares = scores if of_scores else sum(len(q.choices) if needs_yes(q) else 1 for q in own)
    groups = sum(group.shown for group in sizes.groups.values())
    return max(1, round(shares * groups)) * (2 if scores else 1)


@lru_cache(1000)
def expect_interval(share: float, group: YesCount, design: Design) -> Interval:
    """The mean of each end. Near 0% or 100% it is far narrower than the usual formula says."""
    n, rate = int(group.n), to_rate(share, design)
    if group.noisy:
        random = np.random.default_rng(0)
        said = random.binomial(n, rate, _DRAWS)
        yes = random.normal(said, math.sqrt(group.yes_variance))
        no = random.normal(n - said, math.sqrt(group.no_variance))
        drawn = (group._replace(yes=a, n=a + b) for a, b in zip(yes, no, strict=True))
        intervals = [find_noisy_interval(count, design) for count in drawn if count.answered]
    else:
        counts = _list_likely_counts(n, rate, 9)
        exact = {yes: find_exact_interval(yes, n, design) for yes in set(counts)}
        intervals = [exact[yes] for yes in counts]
    return fmean(low for low, _ in intervals), fmean(high for _, high in intervals)


@lru_cache(1000)
def find_visible_gap(
    share: float, group: YesCount, rest: YesCount, design: Design, tests: int
) -> float | None:
    """The least gap to the `rest`, in whole points, at which a group stands out with `POWER`.

    It is upwards, or downwards from a share above 50%. None means that no gap is enough. Alone
    among `tests` tests, a finding has its p-value multiplied by their number in the adjustment.
    """
    if share > 0.5:
        group, rest = (
            each._replace(yes_variance=each.no_variance, no_variance=each.yes_variance)
            for each in (group, rest)
        )
        return find_visible_gap(1 - share, group, rest, mirror(design), tests)
    n, usual = int(group.n), to_rate(share, design)
    noise = find_noise_of_gap(group, rest, usual) * (1 + n / rest.n) ** 2

    def find_least_yes(rest_yes: int) -> int:
        def stands_out(yes: int) -> bool:
            p_value = compare_with_rest(group._replace(yes=yes), rest._replace(yes=rest_yes))
            return yes * rest.n > rest_yes * n and counts_as_evidence(tests * p_value)

        return bisect_left(range(n + 1), True, key=stands_out)

    needed = [find_least_yes(yes) for yes in _list_likely_counts(int(rest.n), usual, 5)]

    def find_chance(yes: int, rate: float) -> float:
        """That the group's count reaches `yes`."""
        if yes > n:
            return 0
        if not noise:
            return float(1 - chance_of_at_most(yes - 1, n, rate))
        return 1 - NormalDist(n * rate, math.sqrt(n * rate * (1 - rate) + noise)).cdf(yes - 0.5)

    def find_power(gap: float) -> float:
        return fmean(find_chance(yes, min(1, to_rate(share + gap, design))) for yes in needed)

    gaps = [points / 100 for points in range(1, int(round(100 * (1 - share), 6)) + 1)]
    place = bisect_left(gaps, POWER, key=find_power)
    return gaps[place] if place < len(gaps) else None


def expect_list_interval(share: float, n: float, design: ItemList) -> Interval:
    """The mean of each end. The interval is centred on the estimate once that is clipped."""
    spread = NormalDist(share, find_error(share, n, design))
    margin = find_critical_value(0.95) * spread.stdev
    estimates = [clip(spread.inv_cdf((each + 0.5) / _DRAWS)) for each in range(_DRAWS)]
    return fmean(clip(e - margin) for e in estimates), fmean(clip(e + margin) for e in estimates)


def find_list_gap(
    share: float, n: float, rest: float, design: ItemList, tests: int
) -> float | None:
    """As `find_visible_gap`, by the normal approximation."""
    error = math.hypot(find_error(share, n, design), find_error(share, rest, design))
    errors = NormalDist().inv_cdf(1 - FALSE_DISCOVERY_RATE / tests / 2) + NormalDist().inv_cdf(
        POWER
    )
    gap = math.ceil(100 * errors * error) / 100
    return gap if gap <= max(share, 1 - share) else None


def _list_likely_counts(n: int, rate: float, slices: int) -> list[int]:
    """The middle count of each of so many equally likely slices of a binomial distribution."""

    def find_chance(yes: int) -> float:
        return float(chance_of_at_most(yes, n, rate))

    return [bisect_left(range(n), (each + 0.5) / slices, key=find_chance) for each in range(slices)]
