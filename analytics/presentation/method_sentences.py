"""What a result says of its question's own method: whether it fits, and what could be wrong."""

from analytics.presentation.result_sentences import pick_interval
from analytics.presentation.wording import format_percent, format_range, is_vague
from analytics.results.overall import QuestionResult
from analytics.stats.evidence import counts_as_evidence
from analytics.stats.rates import clip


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
