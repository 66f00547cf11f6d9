"""The type in which people tick all the choices that apply."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from django.utils.translation import gettext as _

from surveys.common.quoting import quote
from surveys.definition.answer_types.base import AnswerType
from surveys.definition.answer_types.cells import BadCell, CellReader, Wording, list_yes_and_no
from surveys.definition.answer_types.codes import NOT_APPLICABLE, NOT_APPLICABLE_CODE

_NONE_INPUT = "none"  # The value of "None of these" in a form, as in questions.js.
_NONE_CODE = -2  # What its label is read as in a cell.
_MARKS = [("x", 1), ("\N{CHECK MARK}", 1)]
# What may stand between several ticks in one cell, in the order in which they are tried.
_SEPARATORS = "|;\n,"
_MOST_PARTS = 500


@dataclass(frozen=True)
class TickAll(AnswerType):
    """Ticks are submitted as a list of indices, and stored as a 0 or 1 for each choice.

    An empty list is an answer too: it means "None of these".
    """

    name = shape = "multiple"
    title = "Tick all that apply"
    widget = "respond/widgets/ticks.html"
    control = "checkbox"
    exclusive = False
    binary = True
    values = (0, 1)
    choices: tuple[str, ...]

    @property
    def labels(self) -> Sequence[str]:
        return self.choices

    def describe_answers(self) -> str:
        return f"Any of: {super().describe_answers()}"

    @property
    def width(self) -> int:
        return len(self.choices)

    def name_columns(self, key: str) -> dict[str, str | None]:
        return {f"{key}_{number}": choice for number, choice in enumerate(self.choices, 1)}

    def list_inputs(self, required: bool, padded: bool) -> list[tuple[str, str]]:
        return [*super().list_inputs(True, False), (_NONE_INPUT, _("None of these"))]

    def read_form(self, entered: Sequence[str]) -> object:
        return [] if list(entered) == [_NONE_INPUT] else [self.read_input(text) for text in entered]

    def make_cell_reader(self, wordings: Sequence[Wording]) -> CellReader:
        return TickReader(self.cell_labels, wordings)

    def explain_cells(self, about_skips: str) -> list[str]:
        how = "1 if ticked, else 0. All of this question’s columns are empty if it was skipped."
        return [how, "1", "0"]

    @property
    def longest_answer(self) -> object:
        return list(range(self.width))

    def encode(self, answer: object) -> bytes:
        allowed = f"a list of different whole numbers from 0 to {self.width - 1}"
        if type(answer) is not list:
            raise ValueError(allowed)
        codes = bytearray(self.width)
        for tick in answer:
            if type(tick) is not int or not 0 <= tick < self.width or codes[tick]:
                raise ValueError(allowed)
            codes[tick] = 1
        return bytes(codes)


class TickReader(CellReader):
    """Reads a list of labels in one cell, or a yes or no in a column for each choice."""

    def __init__(self, own: Mapping[str, int], wordings: Sequence[Wording]) -> None:
        others = [pair for wording in wordings for pair in wording.list_choices()]
        super().__init__(own, others + [(w.none_of_these, _NONE_CODE) for w in wordings], wordings)
        self._marks = CellReader({"1": 1, "0": 0}, list_yes_and_no(wordings) + _MARKS, wordings)
        self._most_parts = {
            separator: 1 + max((label.count(separator) for label in self._exact), default=0)
            for separator in _SEPARATORS
        }

    def read_answer(self, cells: Sequence[str]) -> object:
        if len(cells) > 1:
            return self._read_columns(cells)
        if self.is_skip(cells[0]):
            return None
        codes = self._read_list(cells[0])
        if codes == {_NONE_CODE}:
            return []
        if codes == {NOT_APPLICABLE_CODE}:
            return NOT_APPLICABLE
        if not codes or min(codes) < 0 or NOT_APPLICABLE_CODE in codes:
            raise BadCell(f"{quote(cells[0])} is not a list of choices.")
        return sorted(codes)

    def _read_columns(self, cells: Sequence[str]) -> object:
        ticks = {}
        for offset, cell in enumerate(cells):
            try:
                if not self._marks.is_skip(cell):
                    ticks[offset] = self._marks.read(cell)
            except BadCell as fault:
                raise BadCell(str(fault), offset) from None
        chosen = [offset for offset, mark in ticks.items() if mark == 1]
        if NOT_APPLICABLE_CODE not in ticks.values():
            return chosen if ticks else None
        if chosen:
            raise BadCell("a tick cannot go with the “not applicable” answer.", chosen[0])
        return NOT_APPLICABLE

    def _read_list(self, cell: str) -> frozenset[int]:
        """Read a list of labels, any of which may hold a separator, as "Fruit, fresh" does."""
        separators = [separator for separator in _SEPARATORS if separator in cell]
        if not separators or self.find(cell) is not None:
            return frozenset([self.read(cell)])
        unknown = []
        for separator in separators:
            parts = [part for part in cell.split(separator, _MOST_PARTS) if part.strip()]
            readings = self._join_parts(parts, separator)
            if len(readings[-1]) > 1:
                raise BadCell(
                    f"{quote(cell)} can be split into choices in two ways. Put | between the "
                    "choices, or give each choice a column."
                )
            if readings[-1]:
                return readings[-1].pop()
            unknown.append(parts[max(end for end, found in enumerate(readings) if found)])
        raise self._refuse(unknown[0].strip())

    def _join_parts(self, parts: list[str], separator: str) -> list[set[frozenset[int]]]:
        """For each n, find up to two ways to read the first n parts as labels."""
        readings: list[set[frozenset[int]]] = [{frozenset()}]
        for end in range(1, len(parts) + 1):
            found: set[frozenset[int]] = set()
            for start in range(max(0, end - self._most_parts[separator]), end):
                label = separator.join(parts[start:end]).strip()
                if readings[start] and (code := self.find(label)) is not None:
                    found |= {codes | {code} for codes in readings[start]}
            readings.append(set(islice(found, 2)))
        return readings
