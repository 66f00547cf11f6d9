"""What a summary is made of. Tables hold plain values, so that an export keeps every digit."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

from analytics.presentation.charts import SHARES, Axis, Bar, draw_intervals, explain_missing_dots
from analytics.presentation.wording import (
    ESTIMATED_SHARE,
    PLAIN_PERCENT,
    POINTS,
    Unit,
    format_number,
    format_p_value,
)
from analytics.stats.evidence import counts_as_evidence
from analytics.stats.messages import WARNINGS, WITHOUT_COINS
from analytics.stats.results import Difference, FamilyTest
from surveys.common.quoting import quote_all

NOTHING = "–"


class Estimated(Protocol):
    """Any result that has an estimate with an interval, or None for both."""

    @property
    def estimate(self) -> float | None: ...

    @property
    def interval(self) -> Sequence[float] | None: ...


class Guess(NamedTuple):
    """An estimate, with the interval that says how finely it may be written."""

    estimate: float | None
    interval: Sequence[float] | None


@dataclass(frozen=True)
class Column:
    """`show` writes a cell's figure. If it is a `Unit`, each cell holds a `Guess` or an interval.

    A column of words has no `show`. A column that is not `on_page` is only in downloads.
    """

    name: str
    show: Callable[[Any], str] | Unit | None = None
    interval: bool = False
    on_page: bool = True

    @property
    def holds_figures(self) -> bool:
        return self.show is not None

    def format(self, value: Any) -> str:
        if _unwrap(value) is None:
            return NOTHING
        if self.show is None:
            return str(value)
        if not isinstance(self.show, Unit):
            return " to ".join(map(self.show, value if self.interval else [value]))
        return self.show.format_interval(value) if self.interval else self.show.format_guess(*value)


def _unwrap(value: Any) -> Any:
    return value.estimate if isinstance(value, Guess) else value


def pair_columns(name: str, show: Callable[[Any], str] | Unit) -> tuple[Column, Column]:
    return Column(name, show), Column("95% interval", show, interval=True)


def list_estimate(part: Estimated | None) -> list[Any]:
    """Give the two cells that `pair_columns` with a unit needs."""
    return [Guess(part.estimate, part.interval), part.interval] if part else [None, None]


ANSWERS = Column("Answers", "{:,}".format)
TEST = (Column("p", format_p_value), Column("Adjusted p", format_p_value), Column("Evidence"))
FULL_TEST = (Column("Chi-squared", format_number), Column("Degrees of freedom", str), *TEST)


def list_share_columns(coins: bool = True) -> tuple[Column, ...]:
    if coins:
        return pair_columns("Estimated share", ESTIMATED_SHARE)
    return pair_columns("Share", PLAIN_PERCENT)


@dataclass(frozen=True)
class SummaryTable:
    """A `technical` table stays folded on the page."""

    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]
    technical: bool = False

    def keep_off_page(self, *names: str) -> "SummaryTable":
        columns = [replace(c, on_page=False) if c.name in names else c for c in self.columns]
        return replace(self, columns=columns)

    def format_rows(self) -> Iterator[list[tuple[Column, str]]]:
        for row in self.rows:
            cells = zip(self.columns, row, strict=True)
            yield [(column, column.format(value)) for column, value in cells if column.on_page]

    def flatten(self) -> Iterator[list[str | float | None]]:
        """Yield the header and the rows for a spreadsheet, with shares as fractions."""
        header: list[str | float | None] = []
        name = ""
        for column in self.columns:
            if column.interval:
                header += [f"{name}, 95% {end}" for end in ("low", "high")]
            else:
                header.append(name := column.name.removesuffix(", points"))
        yield header
        for row in self.rows:
            yield [
                cell
                for column, value in zip(self.columns, row, strict=True)
                for cell in ((value or (None, None)) if column.interval else [_unwrap(value)])
            ]


@dataclass(frozen=True)
class Chart:
    title: str
    bars: Sequence[Bar]
    axis: Axis = SHARES

    def draw(self) -> str:
        return draw_intervals(self.bars, self.title, self.axis)

    @property
    def note(self) -> str:
        return explain_missing_dots(self.bars, self.axis)


@dataclass(frozen=True)
class Summary:
    """`lost` says whom an analysis of rows had to leave out, and `test` names its kind of test."""

    sentence: str
    details: Sequence[str] = ()
    warnings: Sequence[str] = ()
    charts: Sequence[Chart] = ()
    tables: Sequence[SummaryTable] = ()
    coins: bool = True
    pooled: bool = False
    lost: str = ""
    test: str = "likelihood-ratio test"


def is_evidence(test: FamilyTest | None) -> bool:
    return test is not None and counts_as_evidence(test.adjusted_p_value)


def list_test(test: FamilyTest | None) -> list[Any]:
    if test is None:
        return [None] * len(TEST)
    return [test.p_value, test.adjusted_p_value, "Yes" if is_evidence(test) else "Not clear"]


def list_full_test(test: FamilyTest | None) -> list[Any]:
    figures = [test.statistic, test.degrees_of_freedom] if test else [None, None]
    return [*figures, *list_test(test)]


def tabulate_test(test: FamilyTest | None, title: str = "Test across the groups") -> SummaryTable:
    return SummaryTable(title, FULL_TEST, [list_full_test(test)] if test else [], technical=True)


def tabulate_differences(title: str, noun: str, differences: Iterable[Difference]) -> SummaryTable:
    gap = pair_columns("Difference, points", POINTS)
    rows = [[d.label, d.reference, *list_estimate(d), *list_test(d.test)] for d in differences]
    return SummaryTable(title, [Column(noun), Column("Compared with"), *gap, *TEST], rows)


def list_bars(shares: Iterable[tuple[str, Estimated | None]]) -> list[Bar]:
    """Make a bar of each labelled share that has an estimate."""
    return [
        Bar(share.estimate, share.interval, label)
        for label, share in shares
        if share and share.estimate is not None and share.interval
    ]


def list_warnings(
    codes: Iterable[str],
    parts: Iterable[tuple[str, Iterable[str]]] = (),
    join: Callable[[list[str]], str] = quote_all,
    *,
    coins: bool = True,
) -> list[str]:
    """Word a result's own warnings, and those of its named `parts`, each warning once."""
    about: dict[str, list[str]] = {code: [] for code in codes}
    for name, own in parts:
        for code in own:
            about.setdefault(code, []).append(name)
    texts = WARNINGS if coins else WARNINGS | WITHOUT_COINS
    return [f"For {join(names)}: {texts[c]}" if names else texts[c] for c, names in about.items()]
