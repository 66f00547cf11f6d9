"""A worker's side of an experiment: it compares the arms whenever their results have moved.

It reads only the arms' stored results. So the comparison shows nothing that an arm's own page
withholds, and it outlasts the responses.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from itertools import combinations
from typing import Any

from django.db.models import Count, F, Q, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.http import Http404

from analytics.experiments.comparison import ArmDifference, ArmShare, ComparedShare, list_entries
from analytics.models import StoredComparison
from analytics.results.overall import QuestionResult, Results, read_results
from analytics.stats.comparisons.arms import find_anytime_difference, judge_balance
from analytics.stats.comparisons.groups import compare_groups, subtract_shares
from analytics.stats.evidence import adjust_p_values
from analytics.stats.lists.rows import spread_counts
from analytics.stats.rates import clip
from analytics.stats.results import ChoiceResult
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


def _compare(
    arms: Sequence[Arm], results: Mapping[str, Results], final: bool
) -> list[ComparedShare]:
    by_key = {
        letter: {question.key: question for question in each.questions}
        for letter, each in results.items()
    }
    compared = []
    for shared in match_questions(arms)[0]:
        answered = {letter: by_key[letter][shared.key] for letter in shared.asked}
        skips = ["skips_differ"] if final and _do_skips_differ(answered, results) else []
        for entry in list_entries([shared]):
            sides = [
                _Side(letter, question, answered[letter], entry.yes)
                for letter, question in shared.asked.items()
            ]
            pairs = combinations([side for side in sides if side.share.n], 2)
            compared.append(
                replace(
                    entry,
                    shares=[side.share for side in sides],
                    differences=[_subtract(*_orient(*pair), final) for pair in pairs],
                    warnings=entry.warnings + skips,
                )
            )
    return _adjust(compared) if final else compared


class _Side:
    """One arm's part in one comparison. A list has no count of yeses, so it is not `counted`."""

    def __init__(
        self, letter: str, question: Question, result: QuestionResult, yes: Sequence[str]
    ) -> None:
        choice = yes[0] if needs_yes(question) else ""
        self.question, self.result = question, result
        self.share, self.counted = _read_share(letter, result, choice), None
        if not question.is_list:
            self.counted = Counted(result.count_yes(choice), Outcome.choose(question, yes).design)

    def find_anytime_interval(self, confidence: float) -> Sequence[float]:
        if self.counted:
            return self.counted.estimate(confidence).anytime_interval or (0, 1)
        short, long = self.result.counts_by_half or [[], []]
        return spread_counts(short, long).estimate(confidence).anytime_interval or (0, 1)


def _read_share(letter: str, result: QuestionResult, choice: str) -> ArmShare:
    figures: QuestionResult | ChoiceResult = result
    yes = result.yes
    if choice:
        figures = next(each for each in result.choices or () if each.label == choice)
        yes = figures.count
    if not result.n or figures.unbiased_estimate is None:
        return ArmShare(letter, result.kind)
    return ArmShare(
        arm=letter,
        kind=result.kind,
        n=result.n,
        yes=yes,
        estimate=figures.estimate if result.noise else clip(figures.unbiased_estimate),
        standard_error=figures.standard_error,
        interval=figures.interval,
        anytime_interval=figures.anytime_interval,
        warnings=list(result.warnings),
        noise=result.noise,
    )


def _orient(earlier: _Side, later: _Side) -> tuple[_Side, _Side]:
    """Subtract a direct arm from any other kind, and otherwise the earlier from the later."""
    swap = later.question.direct and not earlier.question.direct
    return (earlier, later) if swap else (later, earlier)


def _subtract(side: _Side, base: _Side, final: bool) -> ArmDifference:
    a, b = side.share, base.share
    if side.counted and base.counted:
        (found,) = compare_groups({"base": base.counted, "side": side.counted}).differences
    else:
        found = subtract_shares(a, b)
    watched = None
    if not final:
        watched = find_anytime_difference(side.find_anytime_interval, base.find_anytime_interval)
    p_value = found.test.p_value if final else None
    return ArmDifference(
        a.arm, b.arm, found.estimate, found.standard_error, found.interval, watched, p_value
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
    test = compare_groups(counts).test
    return test is not None and test.p_value < IMBALANCE_LEVEL


def _adjust(compared: Sequence[ComparedShare]) -> list[ComparedShare]:
    """Adjust in two families, so that many direct questions do not blunt private ones' tests."""
    adjusted = {}
    for randomized in (True, False):
        family = [each for each in compared if each.randomized == randomized]
        p_values = [difference.p_value for each in family for difference in each.differences]
        adjusted[randomized] = iter(adjust_p_values(p_values))
    return [
        replace(
            each,
            differences=[
                replace(difference, adjusted_p_value=next(adjusted[each.randomized]))
                for difference in each.differences
            ],
        )
        for each in compared
    ]


def _is_uneven(arms: Sequence[Arm], results: Mapping[str, Results]) -> bool:
    received = [results[arm.letter].received for arm in arms]
    return judge_balance(received, [arm.chance for arm in arms]).p_value < IMBALANCE_LEVEL
