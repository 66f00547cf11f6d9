"""The Experiment tab: the arms, and how they compare, in sentences, charts and a table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse

from analytics.experiments.building import can_end
from analytics.experiments.comparison import (
    ArmDifference,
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
from surveys.definition.questions import DIRECT, LIST
from surveys.errors import Refused
from surveys.experiments.arms import has_role_in_all, list_arms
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
class DifferenceRow:
    pair: str
    estimate: str
    interval: str
    p_value: str


@dataclass(frozen=True)
class ComparisonCard:
    """`waiting` says which arms have no figure, and why."""

    text: str
    counted_as_yes: str
    finding: str
    chart: str | None
    waiting: list[str]
    differences: list[DifferenceRow]
    warnings: list[str]


def make_comparison_cards(results: ExperimentResults) -> list[ComparisonCard]:
    """Until the arms are final, a question of which no arm shows anything has no card."""
    names = {arm.arm: f"arm {arm.arm} ({arm.asks_with})" for arm in results.arms}
    return [
        _make_card(each, names, results.final)
        for each in results.questions
        if results.final or any(share.n for share in each.shares)
    ]


def _make_card(compared: ComparedShare, names: Mapping[str, str], final: bool) -> ComparisonCard:
    bars = [_draw(share, names[share.arm], final) for share in compared.shares if share.n]
    description = " ".join(f"{bar.label}." for bar in bars)
    direct = {share.arm for share in compared.shares if share.kind == DIRECT}

    def order(difference: ArmDifference) -> tuple[bool, str, str]:
        """The differences from a direct question come first."""
        return difference.reference not in direct, difference.reference, difference.arm

    return ComparisonCard(
        text=compared.text,
        counted_as_yes=name_yes(compared.yes),
        finding=_state_finding(compared, names) if final else "",
        chart=draw_intervals(bars, description) if bars else None,
        waiting=[_explain_gap(share, final) for share in compared.shares if not share.n],
        differences=[
            _tabulate(difference) for difference in sorted(compared.differences, key=order)
        ],
        warnings=[EXPERIMENT_WARNINGS[code] for code in compared.warnings]
        + [f"Arm {s.arm}: {WARNINGS[code]}" for s in compared.shares for code in s.warnings],
    )


def _draw(share: ArmShare, name: str, final: bool) -> Bar:
    interval = (share.interval if final else share.anytime_interval) or [0, 1]
    guess = ESTIMATED_SHARE.format_guess(share.estimate or 0, interval)
    answers = f"{share.n:,} answer{'s' * (share.n != 1)}"
    label = f"A{name[1:]}: {guess} ({format_range(interval)}), from {answers}"
    return Bar(share.estimate, interval, label)


def _explain_gap(share: ArmShare, final: bool) -> str:
    if final:
        return f"Arm {share.arm} has too few answers to show."
    if share.kind == DIRECT:
        return f"Arm {share.arm} asks this directly, so its share comes only after closing."
    return f"Arm {share.arm} shows no results yet."


def _state_finding(compared: ComparedShare, names: Mapping[str, str]) -> str:
    if not compared.differences:
        return ""
    clear = [
        (each.arm, each.reference) if each.estimate > 0 else (each.reference, each.arm)
        for each in compared.differences
        if counts_as_evidence(each.adjusted_p_value)
    ]
    if not clear:
        return state_evidence(False, "the share differs between the arms.")
    higher: dict[tuple[str, ...], list[str]] = {}
    for high in sorted({high for high, _ in clear}):
        lows = sorted(low for other, low in clear if other == high)
        higher.setdefault(tuple(lows), []).append(high)
    # With more than two arms, naming their designs would bury the finding. The chart names them.
    name = name_arms if len(names) > 2 else lambda letters: names[letters[0]]
    claims = [f"in {name(highs)} than in {name(lows)}" for lows, highs in higher.items()]
    return state_evidence(True, f"the share is higher {', and '.join(claims)}.")


def _tabulate(difference: ArmDifference) -> DifferenceRow:
    interval, p_value = (
        difference.anytime_interval or difference.interval,
        difference.adjusted_p_value,
    )
    return DifferenceRow(
        pair=f"{difference.arm} − {difference.reference}",
        estimate=POINTS.format_guess(difference.estimate, interval),
        interval=POINTS.format_interval(interval),
        p_value="" if p_value is None else format_p_value(p_value),
    )


@survey_page()
def experiment_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    user, arms = get_user(request), list_arms(survey)
    if not arms or not has_role_in_all(user, arms, Role.VIEWER):
        return render_page(request, survey, "admin/experiment/outside.html", "Experiment")
    results = read_comparison(arms[0].experiment)
    drafts = [arm.survey for arm in arms if arm.survey.state == State.DRAFT]
    return render_page(
        request,
        survey,
        "admin/experiment/comparison.html",
        "Experiment",
        results=results,
        arms=list(zip(arms, results.arms, strict=False)),
        cards=make_comparison_cards(results),
        warnings=[EXPERIMENT_WARNINGS[code] for code in results.warnings],
        drift=list_differences(arms),
        false_cover=list(filter(None, map(warn_of_false_cover, drafts))),
        original_arm=next(filter(can_copy, drafts), survey),
        has_lists=any(share.kind == LIST for each in results.questions for share in each.shares),
        edits_all=has_role_in_all(user, arms, Role.EDITOR),
        can_end=can_end(arms),
    )


@survey_page()
def download_comparison(request: HttpRequest, survey: Survey) -> HttpResponse:
    arms = list_arms(survey)
    if not arms or not has_role_in_all(get_user(request), arms, Role.VIEWER):
        raise Refused("no_result", "This survey has no comparison that you may see.")
    if not (results := read_comparison(arms[0].experiment)).final:
        raise Refused("not_final", "The comparison can be downloaded once every arm is final.")
    table = write_csv(tabulate_comparison(results))
    return send_file(table, f"{results.experiment}-comparison.csv")


_OF_AN_ARM = ("", "_asks_with", "_n", "_estimate", "_interval_low", "_interval_high")
_HEADER = (
    *("key", "text", "counted_as_yes"),
    *(side + name for side in ("arm", "reference") for name in _OF_AN_ARM),
    *("difference", "standard_error", "interval_low", "interval_high"),
    *("p_value", "adjusted_p_value", "warnings"),
)


def tabulate_comparison(results: ExperimentResults) -> Iterator[list[Cell]]:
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
