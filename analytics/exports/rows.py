"""One randomized row per response, sorted by content and written a block at a time."""

import json
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from analytics.disclosure.counting import count_asked
from analytics.disclosure.entry import Disclosure, find_open_sample
from analytics.disclosure.rows import BlankedRows
from analytics.exports.columns import ColumnHeading, list_columns, spell_for_csv
from analytics.exports.results import describe_survey
from analytics.jobs import retry_if_failed
from analytics.models import Sample
from analytics.results.groups import count_rows, request_groups
from analytics.results.overall import DesignResult, describe_design
from surveys.ballot_box.patterns import Patterns
from surveys.common.spreadsheets.writing import Cell, write_xlsx
from surveys.definition.answer_types import NOT_APPLICABLE, SKIP
from surveys.definition.ballot_layout import BallotLayout
from surveys.definition.questionnaire import Questionnaire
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


class RowsOutline:
    """All that can be said of a survey's rows without reading them."""

    def __init__(self, survey: Survey, sample: Sample, count: int, not_shown: dict[str, int]):
        self.survey = survey
        self.questions = Questionnaire(survey.policy.list_row_questions(survey.get_questions()))
        self.left_out = [q for q in survey.get_questions() if q.key not in self.questions.by_key]
        self.columns = list_columns(self.questions)
        self.heading = RowsHeading(
            survey=survey.slug,
            notice=self._write_notice(),
            design=describe_design(survey),
            sample=sample.value,
            count=count,
            not_shown=not_shown,
            left_out=[question.key for question in self.left_out],
            columns=[column.describe() for column in self.columns],
        )

    @property
    def fit_workbook(self) -> bool:
        return self.heading.count * len(self.columns) <= MAX_WORKBOOK_CELLS

    @property
    def has_crosswise(self) -> bool:
        return any(question.mechanism.asks_sameness for question in self.questions)

    @property
    def has_conditions(self) -> bool:
        return any(question.condition for question in self.questions)

    @property
    def file_stem(self) -> str:
        """The file's name carries the gist of the notice, since a CSV has no other place for it."""
        parts = {
            "exploration-half": self.heading.sample == Sample.EXPLORATION,
            "with-direct-answers": self.questions.direct,
            "without-direct-answers": self.left_out,
            "randomized-do-not-average": self.questions.private,
        }
        return "-".join(["rows", *(part for part, applies in parts.items() if applies)])

    def list_gaps(self) -> list[tuple[str, int]]:
        """List the text of each background question with answers not shown, and their number."""
        counts = self.heading.not_shown
        return [(c.text, counts[c.name]) for c in self.columns if counts.get(c.name)]

    def list_commands(self) -> list[tuple[str, str]]:
        """List each column's text, with the command that estimates its shares from the CSV."""
        start = ["twocoin", "analyze", f"{self.survey.slug}-{self.file_stem}.csv"]
        return [
            (c.text, shlex.join(start + flags)) for c in self.columns if (flags := c.list_flags())
        ]

    def _write_notice(self) -> str:
        questions, private = self.questions, self.questions.private
        sent = "what a row says" if any(question.choices for question in private) else "a 1 or a 0"
        sentences = {
            _COVERED if questions.rests_on_secrets else _RANDOMIZED.format(sent): private,
            _CROSSWISE: self.has_crosswise,
            _LIST: questions.lists,
            _OWN_CHANCES: any(len(question.choices) > 2 for question in private),
            _WITH_DIRECT: questions.direct,
            _NOT_APPLICABLE: any(question.not_applicable for question in questions),
            _NOT_ASKED: self.has_conditions,
            _WITHOUT_DIRECT: self.left_out,
        }
        return " ".join(sentence for sentence, applies in sentences.items() if applies)


class ExportedRows(RowsOutline):
    """The rows that owners may see, with a code for each of the `columns`."""

    def __init__(self, survey: Survey) -> None:
        survey.check_unexpired("rows")
        disclosure = Disclosure.to_explore(survey)
        super().__init__(survey, disclosure.sample, **count_rows(disclosure.rows))
        self.shown = _mark_asked(_restore_reports(disclosure.rows), disclosure.rows.layout)


def _mark_asked(rows: Patterns, layout: BallotLayout) -> Patterns:
    """Add columns that say who was asked. They follow from the row, so they reveal nothing new."""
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
        return RowsOutline(survey, find_open_sample(survey), 0, {})
    if (job := request_groups(survey)).row_counts:
        return RowsOutline(survey, Sample(job.key), **job.row_counts)
    retry_if_failed(job)
    return None


def stream_csv(rows: ExportedRows) -> Iterator[bytes]:
    columns = [list(map(_quote, spell_for_csv([*c.by_code.values()]))) for c in rows.columns]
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


def stream_json(rows: ExportedRows) -> Iterator[bytes]:
    yield json.dumps(asdict(rows.heading)).removesuffix("}").encode() + b', "rows": ['
    last = len(rows.columns) - 1
    cells = [
        [
            ("" if place else ",\n{")
            + f'"{column.name}":{json.dumps(value, ensure_ascii=False)}'
            + ("}" if place == last else ",")
            for value in (*column.by_code.values(), None)
        ]
        for place, column in enumerate(rows.columns)
    ]
    blocks = _join_cells(rows, cells)
    yield next(blocks, b"").removeprefix(b",")
    yield from blocks
    yield b"\n]}\n"


def write_rows_workbook(rows: ExportedRows) -> bytes:
    """Write the rows for Excel, which turns a CSV's label 1-5 into a date and 007 into 7."""
    if not rows.fit_workbook:
        raise Refused(
            "too_many_rows",
            f"An Excel file of rows holds at most {MAX_WORKBOOK_CELLS:,} cells. Take the CSV.",
        )
    about: list[Sequence[Cell]] = [
        *([sentence] for sentence in rows.heading.notice.replace(". ", ".\n").splitlines()),
        [],
        *describe_survey(rows.survey),
        ["Rows", "Everyone" if rows.heading.sample == Sample.EVERYONE else "The exploration half"],
        *((f"Not shown: {text}", count) for text, count in rows.list_gaps()),
        [],
        *([column.name, column.text, *column.explain()] for column in rows.columns),
        *([question.key, question.text, "Left out"] for question in rows.left_out),
    ]
    values = [column.by_code for column in rows.columns]
    table: list[list[Cell]] = [[column.name for column in rows.columns]]
    for codes, count in zip(rows.shown.codes.tolist(), rows.shown.counts.tolist(), strict=True):
        table += [[column.get(code) for column, code in zip(values, codes, strict=True)]] * count
    # `twocoin analyze` finds the direct columns by these sheets, so that it gives them no coins.
    name = "Randomized rows" if rows.questions.private else "Rows"
    name = "Rows with direct answers" if rows.questions.direct else name
    return write_xlsx({"Read this first": about, name: table})


def _quote(value: int | str) -> str:
    """Quote whatever is not a plain word, which also suits readers that guess the separator."""
    if isinstance(value, int) or value.isalnum():
        return str(value)
    return '"' + value.replace('"', '""') + '"'


def _join_cells(rows: ExportedRows, cells: Sequence[Sequence[str]]) -> Iterator[bytes]:
    """Write the rows in blocks. `cells` has each column's text for each code, and then for a skip.

    NumPy pads the texts of a column with zero bytes, which no label holds. So a block is laid out
    as a table of fixed width and then stripped of its zeros, and no Python runs for any one row.
    """
    shown, tables = rows.shown, []
    for column, texts in zip(rows.columns, cells, strict=True):
        text_of = dict(zip([*column.by_code, SKIP], texts, strict=True))
        tables.append(np.array([text_of.get(code, "").encode() for code in range(SKIP + 1)]))
    layout = np.dtype([(str(place), table.dtype) for place, table in enumerate(tables)])
    step, ends, total = _BLOCK_BYTES // layout.itemsize, np.cumsum(shown.counts), shown.total
    for start in range(0, total, step):
        places = np.searchsorted(ends, np.arange(start, min(start + step, total)), side="right")
        block = np.empty(len(places), layout)
        for place, (table, codes) in enumerate(zip(tables, shown.codes[places].T, strict=True)):
            block[str(place)] = table[codes]
        yield block.tobytes().translate(None, b"\0")
