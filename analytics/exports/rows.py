"""One randomized row per response, sorted by content and written a block at a time."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from analytics.disclosure.counting import count_asked
from analytics.disclosure.entry import Disclosure, find_open_sample
from analytics.disclosure.rows import BlankedRows
from analytics.exports.columns import (
    ColumnHeading,
    MarkColumn,
    RowColumn,
    list_columns,
    spell_for_csv,
)
from analytics.exports.results import describe_survey
from analytics.jobs import retry_if_failed
from analytics.models import Sample
from analytics.results.groups import count_rows, request_groups
from analytics.results.overall import DesignResult, describe_design
from surveys.ballot_box.patterns import Patterns
from surveys.common.spreadsheets.writing import Cell, write_xlsx
from surveys.definition.answer_types import NOT_APPLICABLE, SKIP
from surveys.definition.ballot_layout import BallotLayout
from surveys.definition.mechanisms import format_fraction
from surveys.errors import Refused
from surveys.models import Survey

_RANDOMIZED = (
    "These rows are randomized and must not be averaged as they are. Chance replaced some of the "
    "private answers, so {} may not be that person's true answer, and a plain mean, table "
    "or regression is biased."
)
_COVERED = (
    "These rows are randomized and must not be averaged as they are. A private answer's 1 or 0 "
    "may not be that person's true answer, so a plain mean, table or regression is biased."
)
_CROSSWISE = "For a crosswise question, 1 means “the same” and 0 means “different”."
_LIST = (
    "A list's column says how many statements apply, and the next column is 1 for those who had "
    "the sensitive one among them. Its share is the difference between the two halves' means."
)
_OWN_CHANCES = "A private question with more than two choices has forced probabilities of its own."
_WITH_DIRECT = (
    "Direct answers were not randomized: they stand as people gave them, and need no correction."
)
_NOT_APPLICABLE = f"Treat the value {NOT_APPLICABLE} as missing in every share and mean."
_NOT_ASKED = (
    "A question with a condition also has a column KEY.asked. Its empty cell is a skip where that "
    "is 1, and was not asked where that is 0."
)
_WITHOUT_DIRECT = "Direct answers are left out. They leave only as totals, in the results."
MAX_WORKBOOK_CELLS = 200_000
_BLOCK_BYTES = 2**20


@dataclass(frozen=True)
class RowsHeading:
    """`not_shown` counts, for each background question, the rows where it is skipped or blanked.

    `left_out` holds the keys of the direct questions that have no column.
    """

    survey: str
    notice: str
    design: DesignResult
    sample: str
    count: int
    not_shown: dict[str, int]
    left_out: list[str]
    columns: list[ColumnHeading]


@dataclass(frozen=True)
class RowsOutline:
    heading: RowsHeading
    columns: Sequence[RowColumn]

    @property
    def fit_workbook(self) -> bool:
        return self.heading.count * len(self.columns) <= MAX_WORKBOOK_CELLS

    @property
    def randomized(self) -> bool:
        return any(column.question.private for column in self.columns)

    @property
    def has_direct(self) -> bool:
        return any(column.question.direct for column in self.columns)

    def list_gaps(self) -> list[tuple[str, int]]:
        """The text of each background question with answers not shown, and how many."""
        counts = self.heading.not_shown
        return [(c.text, counts[c.name]) for c in self.columns if counts.get(c.name)]

    @property
    def file_stem(self) -> str:
        """A CSV has no other place for the notice."""
        parts = {
            "exploration-half": self.heading.sample == "exploration",
            "with-direct-answers": self.has_direct,
            "without-direct-answers": bool(self.heading.left_out),
            "randomized-do-not-average": self.randomized,
        }
        return "-".join(["rows", *(part for part, applies in parts.items() if applies)])


@dataclass(frozen=True)
class Rows(RowsOutline):
    shown: Patterns


def read_rows(survey: Survey) -> Rows:
    survey.check_unexpired("rows")
    disclosure = Disclosure.to_explore(survey)
    outline = _make_outline(survey, disclosure.sample, **count_rows(disclosure.rows))
    shown = _mark_asked(_restore_reports(disclosure.rows), disclosure.rows.layout)
    return Rows(outline.heading, outline.columns, shown)


def _mark_asked(rows: Patterns, layout: BallotLayout) -> Patterns:
    """The marks follow from the answers in the same row, so they show nothing more."""
    marks = [count_asked(rows, layout, key) > 0 for key in layout.gates]
    return Patterns(np.column_stack([rows.codes, *marks]), rows.counts) if marks else rows


def _restore_reports(rows: BlankedRows) -> Patterns:
    """Turn the stored codes back into the reports that people sent."""
    layout, patterns = rows.layout, rows.patterns
    turned = [q for q in layout.questions if q.mechanism.asks_sameness]
    if not turned:
        return patterns
    codes = patterns.codes.copy()
    for question in turned:
        column = codes[:, layout.get_column(question.key)]
        answered = column != SKIP
        halves = codes[answered, layout.get_half_column(question.key)] if question.has_halves else 0
        column[answered] ^= halves ^ np.uint8(question.design.orient(0))
    return Patterns.from_rows(codes, patterns.counts)


def outline_rows(survey: Survey) -> RowsOutline | None:
    """Describe the rows without reading them. Return None until a worker has counted them."""
    if not survey.policy.list_row_questions(survey.get_questions()):
        return _make_outline(survey, find_open_sample(survey), 0, {})
    if (job := request_groups(survey)).row_counts:
        return _make_outline(survey, Sample(job.key), **job.row_counts)
    retry_if_failed(job)
    return None


def _make_outline(
    survey: Survey, sample: Sample, count: int, not_shown: dict[str, int]
) -> RowsOutline:
    columns = list_columns(survey.policy.list_row_questions(survey.get_questions()))
    kept = {column.question.key for column in columns}
    left_out = [question.key for question in survey.get_questions() if question.key not in kept]
    heading = RowsHeading(
        survey=survey.slug,
        notice=_write_notice(columns, left_out),
        design=describe_design(survey),
        sample=sample.value,
        count=count,
        not_shown=not_shown,
        left_out=left_out,
        columns=[column.describe() for column in columns],
    )
    return RowsOutline(heading, columns)


def _write_notice(columns: Sequence[RowColumn], left_out: Sequence[str]) -> str:
    private = [column.question for column in columns if column.question.private]
    sent = "what a row says" if any(question.choices for question in private) else "a 1 or a 0"
    covered = any(question.rests_on_a_secret for question in private)
    sentences = {
        _COVERED if covered else _RANDOMIZED.format(sent): bool(private),
        _CROSSWISE: any(question.mechanism.asks_sameness for question in private),
        _LIST: any(column.question.is_list for column in columns),
        _OWN_CHANCES: any(len(question.choices) > 2 for question in private),
        _WITH_DIRECT: any(column.question.direct for column in columns),
        _NOT_APPLICABLE: any(column.question.not_applicable for column in columns),
        _NOT_ASKED: any(column.question.condition for column in columns),
        _WITHOUT_DIRECT: bool(left_out),
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def stream_csv(rows: Rows) -> Iterator[bytes]:
    columns = [[_quote(value) for value in spell_for_csv(c.values)] for c in rows.columns]
    # Excel garbles UTF-8 without a byte-order mark. Plain ASCII needs none, and gets none.
    plain = all(text.isascii() for column in columns for text in column)
    header = ",".join(column.name for column in rows.columns)
    yield f"{header}\r\n".encode("ascii" if plain else "utf-8-sig")
    # Readers pass over an empty line, which would lose a row.
    skip = '""' if len(columns) == 1 else ""
    ends = [","] * (len(columns) - 1) + ["\r\n"]
    cells = [
        [text + end for text in (*column, skip)] for column, end in zip(columns, ends, strict=True)
    ]
    yield from _join_cells(rows, cells)


def stream_json(rows: Rows) -> Iterator[bytes]:
    yield json.dumps(asdict(rows.heading)).removesuffix("}").encode() + b', "rows": ['
    last = len(rows.columns) - 1
    cells = [
        [
            ("" if place else ",\n{")
            + f'"{column.name}":{json.dumps(value, ensure_ascii=False)}'
            + ("}" if place == last else ",")
            for value in (*column.values, None)
        ]
        for place, column in enumerate(rows.columns)
    ]
    blocks = _join_cells(rows, cells)
    yield next(blocks, b"").removeprefix(b",")
    yield from blocks
    yield b"\n]}\n"


def write_rows_workbook(survey: Survey, rows: Rows) -> bytes:
    """For Excel, which turns a CSV's label 1-5 into a date and 007 into 7."""
    if not rows.fit_workbook:
        raise Refused(
            "too_many_rows",
            f"An Excel file of rows holds at most {MAX_WORKBOOK_CELLS:,} cells. Take the CSV.",
        )
    left_out = rows.heading.left_out
    about: list[Sequence[Cell]] = [
        *([sentence] for sentence in rows.heading.notice.replace(". ", ".\n").splitlines()),
        [],
        *describe_survey(survey),
        ["Rows", "Everyone" if rows.heading.sample == "everyone" else "The exploration half"],
        *((f"Not shown: {text}", count) for text, count in rows.list_gaps()),
        [],
        *(_explain_column(column) for column in rows.columns),
        *([q.key, q.text, "Left out"] for q in survey.get_questions() if q.key in left_out),
    ]
    values = [dict(zip(column.codes, column.values, strict=True)) for column in rows.columns]
    table: list[list[Cell]] = [[column.name for column in rows.columns]]
    for codes, count in zip(rows.shown.codes.tolist(), rows.shown.counts.tolist(), strict=True):
        pairs = zip(values, codes, strict=True)
        table += [[column.get(code) for column, code in pairs]] * count
    # `twocoin analyze` finds the direct columns by these sheets, so that it gives them no coins.
    name = "Randomized rows" if rows.randomized else "Rows"
    name = "Rows with direct answers" if rows.has_direct else name
    return write_xlsx({"Read this first": about, name: table})


def _explain_column(column: RowColumn) -> list[Cell]:
    question = column.question
    if isinstance(column, MarkColumn):
        return [column.name, column.text, *(f"{n}: {t}" for n, t in enumerate(column.meanings))]
    if question.method:
        return [column.name, column.text, f"Private: {question.design.full_noun}"]
    if question.is_list:
        return [column.name, column.text, "List: how many apply, with these", *question.items]
    if question.direct:
        extra = [f"{NOT_APPLICABLE}: {label}"] if (label := question.not_applicable) else []
        return [column.name, column.text, "Direct: sent as chosen", *extra]
    if question.private and question.choices:
        chance = format_fraction(question.design.forced_yes)
        return [column.name, column.text, f"Private: each choice is forced with chance {chance}"]
    return [column.name, column.text]


def _quote(value: int | str) -> str:
    """Quoting whatever is not a plain word also suits readers that guess the separator."""
    if isinstance(value, int) or value.isalnum():
        return str(value)
    return '"' + value.replace('"', '""') + '"'


def _join_cells(rows: Rows, cells: Sequence[Sequence[str]]) -> Iterator[bytes]:
    """`cells` holds each column's text for each of its codes, and last for a skip.

    NumPy pads the texts of a column with zero bytes, which no label holds. So a block of rows is a
    table of fixed width less its zeros, and no Python runs for any one row.
    """
    shown, tables = rows.shown, []
    for column, texts in zip(rows.columns, cells, strict=True):
        by_code = dict(zip([*column.codes, SKIP], texts, strict=True))
        tables.append(np.array([by_code.get(code, "").encode() for code in range(SKIP + 1)]))
    layout = np.dtype([(str(place), table.dtype) for place, table in enumerate(tables)])
    step, ends, total = _BLOCK_BYTES // layout.itemsize, np.cumsum(shown.counts), shown.total
    for start in range(0, total, step):
        places = np.searchsorted(ends, np.arange(start, min(start + step, total)), side="right")
        block = np.empty(len(places), layout)
        for place, (table, codes) in enumerate(zip(tables, shown.codes[places].T, strict=True)):
            block[str(place)] = table[codes]
        yield block.tobytes().translate(None, b"\0")
