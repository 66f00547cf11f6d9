"""A survey's results as people read them: a sentence and a chart each, or why there is none."""

from collections.abc import Sequence
from dataclasses import dataclass

from analytics.presentation.charts import Bar, draw_intervals, explain_missing_dots
from analytics.presentation.noise_sentences import FROM_RANGES, state_added_margin, state_noise
from analytics.presentation.result_sentences import (
    list_method_notes,
    pick_interval,
    state_basis,
    state_result,
)
from analytics.presentation.summaries.lists import ListFigures
from analytics.presentation.wording import format_guess, format_percent, format_range, is_vague
from analytics.results.overall import QuestionResult, Results
from analytics.stats.messages import WARNINGS
from analytics.stats.results import ChoiceResult
from surveys.ballot_box.live_counts import find_threshold
from surveys.definition.mechanisms import DIRECT
from surveys.models import State, Survey

_REPEATS = "Anyone with the link could answer more than once, so the responses may include repeats."


@dataclass(frozen=True)
class Card:
    """One question's result, for the admin, the projector, exports and the public report.

    `bar` is the share of yeses, or of a scale's favourable choices. `rows` has a bar for each
    choice, or each range of a number. With neither, the sentence says why there is no result.
    `basis` gives the counts behind the estimate, and `legend` says which intervals the bars show.
    `notes` say what else a reader should know of the question's method.
    """

    result: QuestionResult
    sentence: str
    bar: Bar | None = None
    warnings: Sequence[str] = ()
    basis: str = ""
    legend: str = ""
    rows: Sequence[Bar] = ()
    notes: Sequence[str] = ()

    @property
    def bars(self) -> Sequence[Bar]:
        """The bars of its chart. There are none if it has no result."""
        return self.rows or ([self.bar] if self.bar else [])

    @property
    def list_figures(self) -> ListFigures | None:
        result = self.result
        if not (self.bar and result.counts_by_half and result.no_cover):
            return None
        return ListFigures(result.counts_by_half, result.no_cover, result.design_effect)

    def draw(self) -> str:
        description = " ".join([self.sentence, *(f"{row.label}." for row in self.rows)])
        return draw_intervals(self.bars, description) if self.bars else ""

    def explain_limit(self) -> str:
        """Say why the estimate is 0% or 100%, where the arithmetic gave less or more."""
        unbiased, estimate = self.result.unbiased_estimate, self.result.estimate
        if unbiased is None or estimate is None or unbiased == estimate:
            return ""
        arithmetic = format_guess(unbiased, self.bar.interval if self.bar else (), 1)
        limit = format_percent(estimate, 0)
        return (
            f"The arithmetic gives {arithmetic}. No share can be "
            f"{'below' if unbiased < estimate else 'above'} {limit}, so the best estimate is "
            f"{limit}."
        )


def make_cards(survey: Survey, results: Results) -> list[Card]:
    live = survey.results == Survey.Results.LIVE
    return [
        make_card(result, _explain_gap(survey, results, result), final=results.final, live=live)
        for result in results.questions
    ]


def make_card(result: QuestionResult, gap: str, *, final: bool, live: bool) -> Card:
    """Make a result's card. If the result may not be shown, the card has the sentence `gap`."""
    if not result.n:
        return Card(result, gap)
    if "half_missing" in result.warnings:
        return Card(result, WARNINGS["half_missing"])
    if not result.mechanism.hides_answer:  # Nobody saw its result before closing.
        final, live = True, False
    rough = result.mechanism.hides_answer or result.noise > 0
    rows = [_make_row(choice, final, rough) for choice in result.choices or result.ranges or ()]
    watched = result.anytime_interval if final and live and not rows else None
    bar = None
    if result.estimate is not None:
        bar = Bar(result.estimate, pick_interval(result, final), outer=watched)
    no_dot = explain_missing_dots(rows or ([bar] if bar else []))
    return Card(
        result,
        state_result(result, final),
        bar,
        [WARNINGS[code] for code in result.warnings],
        f"{state_basis(result, final)} {_state_cost_of_noise(result)}".strip(),
        f"{_write_legend(result, bool(rows), final, watched)} {no_dot}".strip(),
        rows,
        list_method_notes(result, final),
    )


def _make_row(choice: ChoiceResult, final: bool, rough: bool) -> Bar:
    # The shares are made to add up, so counts that do not fit the coins can push one outside.
    low, high = interval = pick_interval(choice, final)
    share = min(max(choice.estimate or 0, low), high)
    figure = format_range(interval) if rough and is_vague(interval) else format_percent(share, 0)
    return Bar(share, interval, f"{choice.label} · {figure}")


def _state_cost_of_noise(result: QuestionResult) -> str:
    """Say what the noise costs in precision. Overall, only a direct question has any noise."""
    if result.noise and result.ranges:
        return FROM_RANGES
    if not (result.noise and result.n) or result.estimate is None:
        return ""
    noise = result.count_yes().find_noise(result.estimate) ** 0.5
    return state_added_margin(result.estimate, result.n, DIRECT, noise)


def _write_legend(
    result: QuestionResult, several: bool, final: bool, watched: Sequence[float] | None
) -> str:
    if noise := result.noise:
        return f"{'Each' if several else 'The'} bar is the 95% interval. {state_noise(noise)}"
    if not final:
        which = "Each" if several else "This"
        return (
            f"{which} 95% interval holds however often you look. The one at closing will be "
            "narrower."
        )
    exact = "exact " if result.mechanism.has_exact_interval else ""
    legend = f"{'Each' if several else 'The'} bar is the {exact}95% interval."
    if watched:
        legend += (
            f" The thin line ({format_range(watched)}) holds even if the results decided when the "
            "survey closed."
        )
    return legend


def explain_too_few(min_group: int, noise: float = 0) -> str:
    if noise:
        return "Not shown: so few people answered this question that the noise drowns them."
    if min_group == 1:
        return "Nobody answered this question."
    return f"Not shown: fewer than {min_group} people answered this question."


def warn_of_repeats(results: Results) -> str:
    return _REPEATS if results.repeats_possible and results.counted else ""


def _explain_gap(survey: Survey, results: Results, result: QuestionResult) -> str:
    if results.final:
        return explain_too_few(survey.min_group, result.noise)
    if not result.mechanism.hides_answer:
        return "Asked directly, so its result comes only after closing."
    if result.asked_if:
        return "Not everyone is asked this, so its result comes only after closing."
    if results.counted and survey.results == Survey.Results.LIVE:
        return "No result yet: too few people have answered this question rather than skipped it."
    return "No result yet."


def explain_wait(survey: Survey, results: Results) -> str:
    """Say why the page shows less than an owner might expect, and when that will change."""
    group, received = survey.min_group, results.received
    if results.final:
        if received >= group:
            return ""
        return f"The survey closed with fewer than {group} responses, so nothing can be shown."
    if results.state == State.CLOSED:
        if results.worker_behind:
            return "The survey has closed, but its final results are delayed."
        return "Counting the last responses. The final results will appear here in a moment."
    if not survey.shows_live_results or not survey.get_questions().live:
        return f"Results appear when you close the survey, if it has at least {group} responses."
    if results.state == State.DRAFT:
        return f"Results appear once the survey is open and has {_count(find_threshold(0, group))}."
    return _explain_next_count(results.counted, received, group)


def _explain_next_count(counted: int, received: int, group: int) -> str:
    due = counted + find_threshold(counted, group)
    if received >= due:
        return f"{_count(received)} so far. The newest are waiting to be counted."
    if not counted and group == 1:
        return "Results appear with the first response."
    if not counted:
        return (
            f"{_count(received)} so far. Results appear after {due}, or at closing if there are "
            f"at least {group}. So that no one person's answer shows, responses are counted at "
            f"least {group} at a time while {group} others wait."
        )
    if received == counted:
        return ""
    why = " The rest wait, so that no one person's answer shows." if group > 1 else ""
    return (
        f"These results rest on {counted:,} of {_count(received)}.{why} "
        f"The next update comes at {due:,}."
    )


def _count(responses: int) -> str:
    return f"{responses:,} response{'' if responses == 1 else 's'}"
