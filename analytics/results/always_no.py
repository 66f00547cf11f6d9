"""What a private yes/no result would be if some people always said no.

A request works this out from the stored counts alone, so it shows nothing that the results do not.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.http import Http404

from analytics.results.overall import QuestionResult, read_results
from analytics.stats.results import IntervalEstimate
from surveys.definition.mechanisms import Design
from surveys.errors import Refused
from surveys.models import Survey

ASSUMED = (0.05, 0.1, 0.2)


@dataclass(frozen=True)
class AlwaysNoEstimate(IntervalEstimate):
    """The estimate if a share `always_no` always said no. `warnings` says if that is unlikely."""

    always_no: float
    warnings: Sequence[str]


@dataclass(frozen=True)
class AlwaysNoCase:
    """If a share `tipping_point` always said no, the estimate would reach the limit.

    That is about `tipping_people` of those who answered. Both are None if no number would.
    """

    estimates: list[AlwaysNoEstimate]
    tipping_point: float | None
    tipping_people: int | None


@dataclass(frozen=True)
class AlwaysNo(IntervalEstimate):
    """The conclusion is that the true share is below `limit`.

    `lying` counts among those who have the trait, and `ignoring_coins` among everyone. Until the
    results are `final`, every interval is an anytime one.
    """

    key: str
    final: bool
    n: int
    warnings: Sequence[str]
    limit: float
    lying: AlwaysNoCase
    ignoring_coins: AlwaysNoCase


def read_always_no(survey: Survey, key: str, limit: float | None = None) -> AlwaysNo:
    """Work out the cases for one question. The default `limit` is the top of its interval."""
    results = read_results(survey)
    result = next((result for result in results.questions if result.key == key), None)
    if result is None or not survey.get_question(key).is_private_yes_no:
        raise Http404("This survey has no private yes/no question with that key.")
    if not (design := survey.get_question(key).design).has_safe_no:
        raise Http404(f"With {design.noun} nobody answers no, so nobody can always say it.")
    if not result.n:
        raise Refused("no_result", "This question has no result that may be shown.")
    return _suppose(result, design, results.final, limit)


def _suppose(result: QuestionResult, design: Design, final: bool, limit: float | None) -> AlwaysNo:
    # A web process loads SciPy only once it is needed.
    from analytics.stats.shares import disobedience
    from analytics.stats.shares.counts import estimate_exact_total

    yes, n, estimate = result.yes or 0, result.n or 0, result.estimate or 0.0
    interval = (result.interval if final else result.anytime_interval) or []
    limit = interval[1] if limit is None else limit

    def work_out(
        allow: Callable[[Design, float], Design], needed: float | None, among: float
    ) -> AlwaysNoCase:
        estimates = []
        for assumed in ASSUMED:
            share = estimate_exact_total(yes, n, allow(design, assumed))
            ends = (share.interval if final else share.anytime_interval) or ()
            estimates.append(AlwaysNoEstimate(share.estimate or 0.0, ends, assumed, share.warnings))
        if needed is None or limit == 1:  # No share passes 100%.
            return AlwaysNoCase(estimates, None, None)
        return AlwaysNoCase(estimates, needed, max(round(needed * among), int(needed > 0)))

    liars = disobedience.find_liars_needed(yes / n, design, limit)
    ignorers = disobedience.find_ignorers_needed(yes / n, design, limit)
    return AlwaysNo(
        key=result.key,
        final=final,
        n=n,
        estimate=estimate,
        interval=interval,
        warnings=result.warnings,
        limit=limit,
        lying=work_out(disobedience.allow_for_lying, liars, n * limit),
        ignoring_coins=work_out(disobedience.allow_for_ignoring, ignorers, n),
    )
