"""A report as people read it: a sentence and a chart for each share and each table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from analytics.disclosure.public_tables import Row, find_published_outcome
from analytics.presentation.cards import Card, explain_too_few, make_card
from analytics.presentation.charts import SHARES, Axis, Bar, draw_intervals
from analytics.presentation.wording import format_percent, format_range, is_vague
from analytics.reports.public.content import PublicReport, PublishedTable
from analytics.reports.public.margins import is_count_vague
from analytics.stats.laplace_noise import estimate_noisy_share, find_reach
from surveys.definition.mechanisms import Design
from surveys.definition.outcomes import name_yes
from surveys.definition.questions import Question
from surveys.models import Survey

_PREPARING = "This table is being prepared, and will appear here in a moment."
_TOO_SMALL = "No group is large enough to show."


@dataclass(frozen=True)
class ShownRow:
    """A group's row. Its `size` and `estimate` are empty if noise makes them not worth giving."""

    label: str
    size: str
    estimate: str
    interval: str
    bar: Bar


@dataclass(frozen=True)
class TableSection:
    """A published table. `shown` has its rows with figures, and `hidden` the others' labels."""

    table: PublishedTable
    sentence: str
    chart: str = ""
    shown: Sequence[ShownRow] = ()
    hidden: Sequence[str] = ()

    @property
    def lacks_guesses(self) -> bool:
        return any(row.bar.estimate is None for row in self.shown)


def make_share_sections(
    report: PublicReport, questions: Sequence[Question]
) -> list[tuple[Card, list[TableSection]]]:
    """Pair each private question's result with its breakdowns."""
    live, gap = report.results == Survey.Results.LIVE, explain_too_few(report.min_group)
    cards = (make_card(share, gap, final=True, live=live) for share in report.questions)
    return [(card, make_table_sections(report, questions, card.result.key)) for card in cards]


def make_table_sections(
    report: PublicReport, questions: Sequence[Question], key: str | None = None
) -> list[TableSection]:
    """Lay out the breakdowns of one private question or, without a key, the counts of people."""
    return [_make_section(table, questions) for table in report.tables if table.question == key]


def _make_section(table: PublishedTable, questions: Sequence[Question]) -> TableSection:
    if table.rows is None:
        return TableSection(table, _PREPARING)
    show, reach = _show_share if table.question else _show_size, find_reach(table.scale)
    shown = [show(row, row.interval, reach) for row in table.rows if row.interval]
    hidden = [_label(row) for row in table.rows if not row.interval]
    if not shown:
        return TableSection(table, _TOO_SMALL)
    bars = [row.bar for row in shown]
    if table.question:
        design = find_published_outcome(questions, table.question).design
        sentence, axis = compare_rows(table.rows, table.scale, design, table.yes), SHARES
    else:
        sentence, axis = _name_largest(shown), _make_axis(max(bar.interval[1] for bar in bars))
    return TableSection(table, sentence, draw_intervals(bars, sentence, axis), shown, hidden)


def _label(row: Row) -> str:
    label = ", ".join("(no answer)" if choice is None else choice for choice in row.choices)
    # Unless it is isolated, a right-to-left label pulls the figures beside it out of order.
    return label if label.isascii() else f"\u2068{label}\u2069"


def _show_share(row: Row, interval: Sequence[float], reach: int) -> ShownRow:
    label, n, ends = _label(row), row.n or 0, format_range(interval)
    # The size is the sum of two noisy counts, so it has √2 times their noise.
    size = "" if is_count_vague(n, math.sqrt(2) * reach) else f"{n:,}"
    # An interval that is cut off at 0% or 100% looks narrower than it is, so the standard error is
    # checked too. An estimate at either end says only that the noise took it past that end.
    margin = 2 * (row.standard_error or 0)
    unsure = is_vague(interval) or is_vague((-margin, margin)) or row.estimate in (0, 1)
    estimate = None if unsure else row.estimate
    guess = "" if estimate is None else format_percent(estimate, 0)
    return ShownRow(label, size, guess, ends, Bar(estimate, interval, f"{label}: {ends}"))


def _show_size(row: Row, interval: Sequence[float], reach: int) -> ShownRow:
    label, n, ends = _label(row), row.n or 0, f"{interval[0]:,} to {interval[1]:,}"
    size = "" if is_count_vague(n, reach) else f"{n:,}"
    return ShownRow(label, size, "", ends, Bar(n if size else None, interval, f"{label}: {ends}"))


def compare_rows(
    rows: Sequence[Row], scale: float, design: Design, chosen: Sequence[str] = ()
) -> str:
    """Name the two groups whose ranges lie furthest apart, if chance would not explain it."""
    groups = [(row, row.interval) for row in rows if row.interval and None not in row.choices]
    if len(groups) < 2:
        return "Too few groups are large enough to compare."
    high, high_range = max(groups, key=lambda group: group[1][0])
    low, low_range = min(groups, key=lambda group: group[1][1])
    if high_range[0] <= low_range[1]:
        return "The named groups' ranges all overlap, so this table shows no clear difference."

    def widen(row: Row) -> Sequence[float]:
        """Widen a range, since among many groups two 95% ranges will lie apart by luck."""
        n, confidence = row.n or 0, 1 - 0.05 / (len(groups) - 1)
        yes = design.orient_count(row.yes or 0, n)
        return estimate_noisy_share(yes, n - yes, scale, design, confidence).interval or (0, 1)

    if widen(high)[0] <= widen(low)[1]:
        return (
            f"This table shows no clear difference. Among {len(groups):,} groups, ranges can lie "
            "this far apart by chance."
        )
    act = f"choose {name_yes(chosen)}" if chosen else "say yes"
    return (
        f"The share who would truthfully {act} looks higher for “{_label(high)}” "
        f"({format_range(high_range)}) than for “{_label(low)}” ({format_range(low_range)})."
    )


def _name_largest(shown: Sequence[ShownRow]) -> str:
    largest, *others = sorted(shown, key=lambda row: -row.bar.interval[1])
    if others and largest.bar.interval[0] <= others[0].bar.interval[1]:
        return "The ranges overlap, so this table does not show which group is the largest."
    return f"The highest count is for “{largest.label}”, with {largest.interval} people."


def _make_axis(highest: float) -> Axis:
    """Make an axis of four round steps from 0."""
    power = 10 ** max(0, math.floor(math.log10(highest / 4)))
    step = power * math.ceil(highest / 4 / power)
    return Axis(0, 4 * step, [f"{step * tick:,}" for tick in range(5)])
