"""The type in which people type a whole number."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

from surveys.common.direction import is_page_rtl
from surveys.common.quoting import quote
from surveys.common.spreadsheets.writing import unescape_formula
from surveys.definition.answer_types.base import AnswerType, check_range
from surveys.definition.answer_types.cells import BadCell, CellReader, Wording, fold_label

MAX_NUMBER = 1_000_000_000
_MAX_RANGES = 12
_RANGE_WIDTHS = (1, 2, 5, 10, 20, 25)


@dataclass(frozen=True)
class WholeNumber(AnswerType):
    """A number is submitted as itself, and stored as its distance from `min`."""

    name = shape = "number"
    title = "Whole number"
    widget = "respond/widgets/number.html"
    control = "text"
    has_shares = False
    has_mean = True
    most_values = 250
    min: int
    max: int

    @classmethod
    def find_faults(cls, settings: Mapping[str, Any]) -> Iterable[str]:
        lowest, highest = settings["min"], settings["max"]
        if lowest is None or highest is None:
            yield "a number needs its lowest and highest value (min and max)."
        elif max(abs(lowest), abs(highest)) > MAX_NUMBER:
            yield f"min and max must lie between −{MAX_NUMBER:,} and {MAX_NUMBER:,}."
        elif lowest >= highest:
            yield f"its highest value, {highest}, must be above its lowest, {lowest}."
        elif highest - lowest >= cls.most_values:
            yield (
                f"a number takes at most {cls.most_values} values, and {lowest} to {highest} "
                f"holds {highest - lowest + 1:,}."
            )

    @property
    def values(self) -> Sequence[int]:
        return range(self.min, self.max + 1)

    @property
    def noun(self) -> str:
        return f"number from {self.min} to {self.max}"

    def describe_answers(self) -> str:
        return f"A whole {self.noun}"

    @property
    def bounds(self) -> list[str]:
        """The ends as a page shows them. The mark keeps a minus on the left in Arabic text."""
        mark = "\N{LEFT-TO-RIGHT MARK}" if is_page_rtl() else ""
        return [f"{mark}{self.min}", f"{mark}{self.max}"]

    @property
    def ranges(self) -> dict[str, range]:
        """Round ranges, such as 20 to 29, with their codes. They never depend on the answers."""
        lowest, highest = self.min, self.max
        width = next(w for w in _RANGE_WIDTHS if highest // w - lowest // w < _MAX_RANGES)
        ranges = {}
        for start in range(lowest // width * width, highest + 1, width):
            first, last = max(start, lowest), min(start + width - 1, highest)
            label = str(first) if first == last else f"{first} to {last}"
            ranges[label] = range(first - lowest, last - lowest + 1)
        return ranges

    def find_codes(self, lowest: int | None, highest: int | None) -> set[int]:
        first = self.min if lowest is None else lowest
        last = self.max if highest is None else highest
        return {code for code, number in enumerate(self.values) if first <= number <= last}

    def find_bounds(self, codes: Set[int]) -> list[str]:
        if 2 < len(codes) == max(codes) - min(codes) + 1:
            return WholeNumber(self.decode(min(codes)), self.decode(max(codes))).bounds
        return []

    def name_answers(self, labels: Sequence[str]) -> list[str]:
        """Name each run of numbers by its ends."""
        numbers = {value for value in self.values if str(value) in labels}
        firsts, lasts = (sorted(n for n in numbers if n + step not in numbers) for step in (-1, 1))
        runs = [f"{a}" if a == b else f"{a} to {b}" for a, b in zip(firsts, lasts, strict=True)]
        return runs or super().name_answers(labels)

    def list_options(self) -> list[tuple[int, str]]:
        return [(number, str(number)) for number in self.values]

    def read_input(self, text: str) -> int | str:
        """Accept the digits of any script."""
        plain = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")
        return int(plain) if re.fullmatch(r"[-+]?\d{1,20}", plain) else text

    @property
    def cell_labels(self) -> dict[str, int]:
        return {}

    def make_cell_reader(self, wordings: Sequence[Wording]) -> CellReader:
        return NumberReader(self.values, wordings)

    def explain_cells(self, about_skips: str) -> list[str]:
        return [f"A whole number, {self.min} to {self.max}. {about_skips}"]

    @property
    def longest_answer(self) -> object:
        return max(self.min, self.max, key=lambda number: len(str(number)))

    def encode(self, answer: object) -> bytes:
        return bytes([check_range(answer, self.min, self.max) - self.min])

    def decode(self, code: int) -> int:
        return self.min + code


class NumberReader(CellReader):
    def __init__(self, allowed: Sequence[int], wordings: Sequence[Wording]) -> None:
        super().__init__({}, [], wordings)
        self._allowed = allowed

    def read(self, cell: str) -> int:
        text = fold_label(unescape_formula(cell))
        if re.fullmatch("-?[0-9]{1,18}", text) and int(text) in self._allowed:
            return int(text)
        lowest, highest = self._allowed[0], self._allowed[-1]
        raise BadCell(f"{quote(cell)} is not a whole number from {lowest} to {highest}.")
