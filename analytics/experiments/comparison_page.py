"""The Experiment tab: the arms, and how they compare, in sentences, charts and a table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.utils.text import capfirst

from analytics.experiments.comparison import (
    ArmShare,
    ComparedShare,
    ExperimentResults,
    read_comparison,
)
from analytics.experiments.copies import can_copy
from analytics.presentation.charts import Bar, draw_intervals
from analytics.presentation.wording import (
    ESTIMATED_SHARE,
    POINTS,
    format_p_value,
    format_range,
    state_evidence,
)
from analytics.stats.evidence import counts_as_evidence
from analytics.stats.messages import WARNINGS
from surveys.admin.pages import get_user, render_page, survey_page
from surveys.common.downloads import send_file
from surveys.common.spreadsheets.writing import Cell, write_csv
from surveys.definition.outcomes import name_yes
from surveys.definition.questions import LIST
from surveys.errors import Refused
from surveys.experiments.arms import list_arms
from surveys.experiments.checks import list_differences, warn_of_false_cover
from surveys.experiments.shared_questions import name_arms
from surveys.models import Role, State, Survey

EXPERIMENT_WARNINGS = {
    "wording_differs": "The arms word this question differently, which can move answers by itself.",
    "conditions_differ": (
        "The arms show this question under different conditions, so they did not ask the same kind "
        "of people."
    ),
    "skips_differ": (
        "More people skipped this in one arm than chance explains. Those who skip may have the "
        "most to admit, so a gap can come from who answered."
    ),
    "responses_before_draw": (
        "Some responses came before the arms were joined. Chance did not assign those people, so "
        "the arms may differ in who answered."
    ),
    "arm_deleted": "An arm was deleted after opening. Say so when you report this experiment.",
    "uneven_arms": (
        "The arms' numbers of responses are further from their weights than chance explains. More "
        "people may have given up in one arm, or an arm's own link may have been passed on. The "
        "arms may then differ in who answered."
    ),
    "responses_imported": (
        "Some responses were imported from paper or devices. The link did not draw their arms, so "
        "the comparison is fair only if you assigned those people at random."
    ),
}


@dataclass(frozen=True)
class ComparisonCard:
    """One compared share in words. `names` gives each arm's letter its name in a sentence."""

    compared: ComparedShare
    names: Mapping[str, str]
    final: bool

    def name_yes(self) -> str:
        return name_yes(self.compared.yes)

    def list_warnings(self) -> list[str]:
        shares = self.compared.shares
        of_arms = [f"Arm {each.arm}: {WARNINGS[code]}" for each in shares for code in each.warnings]
        return [EXPERIMENT_WARNINGS[code] for code in self.compared.warnings] + of_arms

    def draw_chart(self) -> str:
        bars = [self._draw_bar(share) for share in self.compared.shares if share.n]
        return draw_intervals(bars, " ".join(f"{bar.label}." for bar in bars)) if bars else ""

    def _draw_bar(self, share: ArmShare) -> Bar:
        interval = (share.interval if self.final else share.anytime_interval) or [0, 1]
        guess = ESTIMATED_SHARE.format_guess(share.estimate or 0, interval)
        name, answers = capfirst(self.names[share.arm]), f"{share.n:,} answer{pluralize(share.n)}"
        label = f"{name}: {guess} ({format_range(interval)}), from {answers}"
        return Bar(share.estimate, interval, label)

    def explain_gaps(self) -> str:
        """Say which arms have no figure, and why."""
        return " ".join(self._explain_gap(share) for share in self.compared.shares if not share.n)

    def _explain_gap(self, share: ArmShare) -> str:
        if self.final:
            return f"Arm {share.arm} has too few answers to show."
        if not share.hides_answer:
            return f"Arm {share.arm} asks this directly, so its share comes only after closing."
        return f"Arm {share.arm} shows no results yet."

    def state_finding(self) -> str:
        if not (self.final and self.compared.differences):
            return ""
        clear = [
            (each.arm, each.reference) if each.estimate > 0 else (each.reference, each.arm)
            for each in self.compared.differences
            if counts_as_evidence(each.adjusted_p_value)
        ]
        if not clear:
            return state_evidence(False, "the share differs between the arms.")
        higher: dict[tuple[str, ...], list[str]] = {}
        for high in sorted({high for high, _ in clear}):
            lows = sorted(low for other, low in clear if other == high)
            higher.setdefault(tuple(lows), []).append(high)
        # With more than two arms, naming their designs would bury the finding. The chart has them.
        name = name_arms if len(self.names) > 2 else lambda letters: self.names[letters[0]]
        claims = [f"in {name(highs)} than in {name(lows)}" for lows, highs in higher.items()]
        return state_evidence(True, f"the share is higher {', and '.join(claims)}.")

    def list_differences(self) -> Iterator[tuple[str, str, str, str]]:
        """Yield each pair with its gap, interval and p-value. Those with a direct arm are first."""
        direct = {share.arm for share in self.compared.shares if not share.hides_answer}
        differences = self.compared.differences
        for each in sorted(
            differences, key=lambda d: (d.reference not in direct, d.reference, d.arm)
        ):
            interval, p_value = each.anytime_interval or each.interval, each.adjusted_p_value
            yield (
                f"{each.arm} − {each.reference}",
                POINTS.format_guess(each.estimate, interval),
                POINTS.format_interval(interval),
                "" if p_value is None else format_p_value(p_value),
            )


def _make_cards(results: ExperimentResults) -> list[ComparisonCard]:
    """Make the cards. Until the arms are final, a question that no arm shows yet has none."""
    names = {arm.arm: f"arm {arm.arm} ({arm.asks_with})" for arm in results.arms}
    return [
        ComparisonCard(each, names, results.final)
        for each in results.questions
        if results.final or any(share.n for share in each.shares)
    ]


@survey_page()
def experiment_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    user, arms = get_user(request), list_arms(survey)
    if not arms or not arms.grant(user, Role.VIEWER):
        return render_page(request, survey, "admin/experiment/outside.html", "Experiment")
    results = read_comparison(arms.experiment)
    drafts = [arm.survey for arm in arms if arm.survey.state == State.DRAFT]
    return render_page(
        request,
        survey,
        "admin/experiment/comparison.html",
        "Experiment",
        results=results,
        arms=list(zip(arms, results.arms, strict=False)),
        cards=_make_cards(results),
        warnings=[EXPERIMENT_WARNINGS[code] for code in results.warnings],
        drift=list_differences(arms),
        false_cover=list(filter(None, map(warn_of_false_cover, drafts))),
        original_arm=next(filter(can_copy, drafts), survey),
        has_lists=any(share.kind == LIST for each in results.questions for share in each.shares),
        edits_all=arms.grant(user, Role.EDITOR),
        can_end=arms.can_end,
    )


@survey_page()
def download_comparison(request: HttpRequest, survey: Survey) -> HttpResponse:
    arms = list_arms(survey)
    if not arms or not arms.grant(get_user(request), Role.VIEWER):
        raise Refused("no_result", "This survey has no comparison that you may see.")
    if not (results := read_comparison(arms.experiment)).final:
        raise Refused("not_final", "The comparison can be downloaded once every arm is final.")
    table = write_csv(_tabulate(results))
    return send_file(table, f"{results.experiment}-comparison.csv")


_OF_AN_ARM = ("", "_asks_with", "_n", "_estimate", "_interval_low", "_interval_high")
_HEADER = (
    *("key", "text", "counted_as_yes"),
    *(side + name for side in ("arm", "reference") for name in _OF_AN_ARM),
    *("difference", "standard_error", "interval_low", "interval_high"),
    *("p_value", "adjusted_p_value", "warnings"),
)


def _tabulate(results: ExperimentResults) -> Iterator[list[Cell]]:
    """Yield a header, and then a line for each question and pair of arms."""
    asks_with = {arm.arm: arm.asks_with for arm in results.arms}

    def describe(share: ArmShare) -> list[Cell]:
        low, high = share.interval or (None, None)
        return [share.arm, asks_with[share.arm], share.n, share.estimate, low, high]

    yield [*_HEADER]
    for question in results.questions:
        shares = {share.arm: share for share in question.shares}
        for each in question.differences:
            arm, reference = shares[each.arm], shares[each.reference]
            warnings = [*results.warnings, *question.warnings, *arm.warnings, *reference.warnings]
            yield [
                *(question.key, question.text, " | ".join(question.yes)),
                *describe(arm),
                *describe(reference),
                *(each.estimate, each.standard_error, *each.interval),
                *(each.p_value, each.adjusted_p_value, " ".join(dict.fromkeys(warnings))),
            ]
