"""What one question's overall result says, in sentences that suit its kind and its type."""

from collections.abc import Sequence

from django.template.defaultfilters import pluralize

from analytics.presentation.summaries.outcome_words import OutcomeWords
from analytics.presentation.wording import (
    describe_share,
    format_ends,
    format_number,
    format_percent,
    format_range,
    is_vague,
)
from analytics.results.overall import QuestionResult
from analytics.stats.evidence import counts_as_evidence
from analytics.stats.rates import clip
from analytics.stats.results import Estimate
from surveys.definition.answer_types import find_points
from surveys.definition.outcomes import name_favourable

# Beside an interval wider than this, a sentence's estimate has no decimal.
_WIDE = 1 / 3


def state_result(result: QuestionResult, final: bool) -> str:
    """State the finding of a result that has figures."""
    if result.ranges:
        return f"The mean is {_format(result.mean)}, and the median {_format(result.median)}."
    if result.estimate is None:
        return _state_leader(result, final)
    if (words := find_words(result)).coins:
        return describe_share(pick_interval(result, final), words.do)
    return f"{format_percent(result.estimate or 0, 0)} {words.did}."


def state_basis(result: QuestionResult, final: bool) -> str:
    """State the counts behind the finding."""
    about = "about " if result.noise else ""
    answers = f"{about}{result.n:,} answer{pluralize(result.n)}"
    if result.ranges:
        low, high = map(_format, result.mean_interval or ())
        return f"From {answers}. The 95% interval of the mean is {low} to {high}."
    if result.counts_by_half:
        short, long = map(sum, result.counts_by_half)
        counts = f"{answers}: {short:,} to the short list and {long:,} to the long one."
        return _state_best_estimate(result, final, counts)
    if not result.answer_type.exclusive:
        return f"From {answers}. People could tick several choices, or none."
    mechanism = result.mechanism
    if result.estimate is None:
        return f"From {answers}{', with chance taken out' if mechanism.hides_answer else ''}."
    if mechanism.hides_answer:
        report = find_words(result).chosen or mechanism.report_names[1]
        counts = f"{answers}, of which {result.yes:,} arrived as {report}{mechanism.arrival}."
        basis = _state_best_estimate(result, final, counts)
    else:
        low, high = format_ends(pick_interval(result, final))
        yes = f"{about.capitalize()}{result.yes:,}"
        basis = f"{yes} of {answers}, with a 95% interval of {low} to {high}."
    return f"{basis} {state_scale_mean(result, final)}".strip()


def _state_best_estimate(result: QuestionResult, final: bool, counts: str) -> str:
    start, end = interval = pick_interval(result, final)
    if is_vague(interval):
        return f"From {counts} That is too few for a best estimate."
    guess = format_percent(result.estimate or 0, 0 if end - start > _WIDE else 1)
    return f"Best estimate {guess}, from {counts}"


def state_scale_mean(result: QuestionResult, final: bool) -> str:
    """State a scale's mean. Its interval is for one look, so that waits for the final results."""
    if result.mean is None or not (result.mean_interval and result.choices):
        return ""
    labels = [choice.label for choice in result.choices]
    points = find_points(labels)
    if result.mechanism.hides_answer and is_vague(result.mean_interval, max(points) - min(points)):
        return ""
    mean, low, high = (f"{x:z.2f}" for x in (result.mean, *result.mean_interval))
    interval = f" ({low} to {high})" if final else ""
    return (
        f"The mean is {mean}{interval}, counting “{labels[0]}” as {points[0]} and "
        f"“{labels[-1]}” as {points[-1]}."
    )


def find_words(result: QuestionResult) -> OutcomeWords:
    """Find the words for the share of a yes/no question, a scale or a list."""
    chosen = name_favourable([choice.label for choice in result.favourable], lead="from ")
    return OutcomeWords(result.text, result.mechanism.hides_answer, result.shape, chosen)


def pick_interval(share: Estimate, final: bool) -> Sequence[float]:
    """Until results are final, pick the interval that holds however often it is looked at."""
    return (share.interval if final else share.anytime_interval) or ()


def _state_leader(result: QuestionResult, final: bool) -> str:
    first, *others = sorted(result.choices or (), key=lambda choice: -(choice.count or 0))
    if result.mechanism.hides_answer:
        interval = pick_interval(first, final)
        if interval[0] <= pick_interval(others[0], final)[1]:
            return "No choice is clearly the most common."
        share = describe_share(interval, "choose it")
        return f"“{first.label}” is the most common. {share}"
    verb = "chosen" if result.answer_type.exclusive else "ticked"
    if not first.count:
        return f"Nothing was {verb}."
    share = format_percent(first.estimate or 0, 0)
    if tied := sum(other.count == first.count for other in others):
        rest = f"“{others[0].label}”" if tied == 1 else f"{tied} others"
        return f"“{first.label}” and {rest} were {verb} most, by {share} each."
    return f"“{first.label}” was {verb} most, by {share}."


def _format(number: float | None) -> str:
    number = number or 0
    return format_number(number).removesuffix(".00") if abs(number) < 1e5 else f"{number:,.1f}"


def list_method_notes(result: QuestionResult, final: bool) -> list[str]:
    return list(filter(None, [_state_fit(result), _state_if_random(result, final)]))


def _state_fit(result: QuestionResult) -> str:
    if not (fit := result.fit):
        return ""
    found = "evidence" if counts_as_evidence(fit.p_value) else "no clear evidence"
    p_value = "p < 0.001" if fit.p_value < 0.001 else f"p = {fit.p_value:.3f}"
    return (
        f"A random half had the opposite unrelated question. There is {found} that the halves "
        f"disagree (G² = {fit.statistic:.2f}, {p_value})."
    )


def _state_if_random(result: QuestionResult, final: bool) -> str:
    if not (result.if_random and (method := result.method)):
        return ""
    pull = clip((0.5 - method.forced_yes) / (1 - method.forced_yes - method.forced_no))
    # If one guess were rounded more coarsely than the others, they could seem out of order.
    vague = any(is_vague(pick_interval(each, final)) for each in result.if_random)
    first, *others = (
        (
            f"{each.random:.0%}",
            ends if vague else f"{format_percent(each.estimate or 0, 0)} ({ends})",
        )
        for each in result.if_random
        for ends in [format_range(pick_interval(each, final))]
    )
    return (
        f"People who answer at random pull this estimate towards {format_percent(pull, 0)}, and no "
        f"test can find them. If {first[0]} did, the share would be {first[1]}; "
        + "; ".join(f"if {people} did, {share}" for people, share in others)
        + "."
    )
