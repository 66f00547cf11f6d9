"""A worker's side of an experiment: it compares the arms whenever their results have moved.

It reads only the arms' stored results. So the comparison shows nothing that an arm's own page
withholds, and it outlasts the responses.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

from django.db.models import Count, F, Q, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.http import Http404

from analytics.experiments.comparison import ArmDifference, ArmShare, ComparedShare, list_entries
from analytics.models import StoredComparison
from analytics.results.overall import QuestionResult, Results, read_results
from analytics.stats.comparisons.groups import (
    compare_samples,
    find_anytime_difference,
    subtract_shares,
)
from analytics.stats.evidence import adjust_p_values
from analytics.stats.likelihood import judge_counts
from analytics.stats.lists.rows import spread_counts
from analytics.stats.rates import clip
from analytics.stats.sample import ReportSample
from analytics.stats.shares.counts import Counted
from analytics.stats.yes_count import YesCount
from surveys.definition import mechanisms
from surveys.definition.outcomes import Outcome, needs_yes
from surveys.definition.questions import Question
from surveys.experiments.arms import Arms
from surveys.experiments.shared_questions import match_questions
from surveys.locks import survey_transaction
from surveys.models import Arm, Experiment, State

# This level is strict, since these warnings cast doubt on the comparison.
IMBALANCE_LEVEL = 0.01


def list_due_experiments() -> list[int]:
    behind = Q(comparison=None) | ~Q(comparison__progress=F("progress"))
    return list(_measure_progress().filter(behind).values_list("pk", flat=True))


def _measure_progress() -> QuerySet[Any]:
    """Give each opened experiment a `progress` that grows whenever an arm's results move."""
    closed = Count("arms", filter=Q(arms__survey__result__closing=True))
    drafts = Arm.objects.filter(survey__status=State.DRAFT).values("experiment")
    return Experiment.objects.exclude(pk__in=drafts).annotate(
        progress=Coalesce(Sum("arms__survey__result__counted"), 0) + closed,
        unfinished=Count("arms") - closed,
    )


def compare_arms(experiment_id: int) -> None:
    """Store the comparison. This is safe to repeat, to run twice at once and to kill."""
    moment = _measure_progress().filter(pk=experiment_id).values_list("progress", "unfinished")
    arms = Arms(Arm.objects.filter(experiment=experiment_id).select_related("survey"))
    if not (before := moment.first()):
        return
    progress, closing = before[0], not before[1]
    try:
        results = {arm.letter: read_results(arm.survey) for arm in arms}
    except Http404:  # An arm has just been deleted.
        return
    figures = {
        "questions": list(map(asdict, _compare(arms, results, closing))),
        "uneven": closing and _is_uneven(arms, results),
        "progress": progress,
        "closing": closing,
    }
    with survey_transaction(*(arm.pk for arm in arms)):
        # A slow worker must not bring back what closing, or deleting an arm, has erased.
        now, stored = moment.first(), StoredComparison.objects.filter(experiment=experiment_id)
        same_arms = Arm.objects.filter(experiment=experiment_id).count() == len(arms)
        if now and now[1] == before[1] and same_arms and not stored.filter(progress__gt=progress):
            stored.update_or_create(experiment_id=experiment_id, defaults=figures)


def _compare(arms: Arms, results: Mapping[str, Results], final: bool) -> list[ComparedShare]:
    by_key = {letter: {q.key: q for q in each.questions} for letter, each in results.items()}
    compared = []
    for shared in match_questions(arms)[0]:
        answered = {letter: by_key[letter][shared.key] for letter in shared.asked}
        skips_differ = final and _do_skips_differ(answered, results)
        for entry in list_entries([shared]):
            sides = [_Side(arm, q, answered[arm], entry.yes) for arm, q in shared.asked.items()]
            pairs = combinations([side for side in sides if side.share.n], 2)
            entry.shares = [side.share for side in sides]
            entry.differences = [_subtract(*pair, final) for pair in pairs]
            if skips_differ:
                entry.warnings.append("skips_differ")
            compared.append(entry)
    if final:
        _adjust(compared)
    return compared


@dataclass(frozen=True)
class _Side:
    """One arm's part in the comparison of the share who gave one of the `yes` answers."""

    letter: str
    question: Question
    result: QuestionResult
    yes: Sequence[str]

    @property
    def choice(self) -> str:
        """The choice that is compared, if the question has a share for each of its choices."""
        return self.yes[0] if needs_yes(self.question) else ""

    @cached_property
    def share(self) -> ArmShare:
        result = self.result
        choice = next((each for each in result.choices or () if each.label == self.choice), None)
        figures = choice or result
        if not result.n or figures.unbiased_estimate is None:
            return ArmShare(self.letter, result.kind)
        return ArmShare(
            arm=self.letter,
            kind=result.kind,
            n=result.n,
            yes=choice.count if choice else result.yes,
            estimate=figures.estimate if result.noise else clip(figures.unbiased_estimate),
            standard_error=figures.standard_error,
            interval=figures.interval,
            anytime_interval=figures.anytime_interval,
            warnings=list(result.warnings),
            noise=result.noise,
        )

    @cached_property
    def sample(self) -> ReportSample:
        if halves := self.result.counts_by_half:
            return spread_counts(*halves)
        design = Outcome.choose(self.question, self.yes).design
        return Counted(self.result.count_yes(self.choice), design)

    def find_anytime_interval(self, confidence: float) -> Sequence[float]:
        return self.sample.estimate(confidence).anytime_interval or (0, 1)


def _subtract(base: _Side, side: _Side, final: bool) -> ArmDifference:
    """Subtract the earlier arm from the later one, but a direct arm from any other kind."""
    if side.question.direct and not base.question.direct:
        base, side = side, base
    if isinstance(side.sample, Counted) and isinstance(base.sample, Counted):
        (gap,) = compare_samples({"base": base.sample, "side": side.sample}).differences
    else:  # A list has no count of yeses to test, so the test is read from the interval.
        gap = subtract_shares(side.share, base.share)
    watched = None
    if not final:
        watched = find_anytime_difference(side.find_anytime_interval, base.find_anytime_interval)
    p_value = gap.test.p_value if final else None
    return ArmDifference(
        side.letter, base.letter, gap.estimate, gap.standard_error, gap.interval, watched, p_value
    )


def _do_skips_differ(
    answered: Mapping[str, QuestionResult], results: Mapping[str, Results]
) -> bool:
    """Test whether the arms' rates of skipping differ.

    A direct question is always optional, so its arm can lose those with something to admit.
    """
    counts = {}
    for letter, result in answered.items():
        # A noisy `n` adds up the noise of all its counts.
        variance = max(len(result.choices or result.ranges or ()), 2) * result.noise**2
        if result.n:
            asked = result.asked or results[letter].counted
            counts[letter] = Counted(
                YesCount(result.n, asked, variance, variance), mechanisms.DIRECT
            )
    test = compare_samples(counts).test
    return test is not None and test.p_value < IMBALANCE_LEVEL


def _adjust(compared: Sequence[ComparedShare]) -> None:
    """Adjust in two families, so that many direct questions do not blunt private ones' tests."""
    for randomized in (True, False):
        family = [gap for q in compared if q.randomized == randomized for gap in q.differences]
        adjusted = adjust_p_values([gap.p_value for gap in family])
        for gap, p_value in zip(family, adjusted, strict=True):
            gap.adjusted_p_value = p_value


def _is_uneven(arms: Sequence[Arm], results: Mapping[str, Results]) -> bool:
    received = [results[arm.letter].received for arm in arms]
    return judge_counts(received, [arm.chance for arm in arms]).p_value < IMBALANCE_LEVEL
