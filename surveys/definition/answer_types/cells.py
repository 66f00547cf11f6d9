"""Reads a typed cell as one of a question's labels, in any of the survey's languages."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from surveys.common.quoting import quote, quote_all
from surveys.common.spreadsheets.writing import escape_formula
from surveys.definition.answer_types.codes import NOT_APPLICABLE, NOT_APPLICABLE_CODE

_SKIPPED = -1  # A label that is no choice has a negative code.
_MISSING_IN_R = "NA"
# A label has at most 200 characters, and normalising a long text can take very long.
_LONGEST = 500
# Undoes a spreadsheet's autocorrection, and removes the marks that right-to-left typing leaves.
_LOOKALIKES = str.maketrans(
    "\u2018\u2019\u201c\u201d\u2010\u2013\u2014\u2212",
    "''\"\"----",
    "\u200e\u200f\u061c\u2066\u2067\u2069",
)


@dataclass(frozen=True)
class Wording:
    """What a question's answers are called in one of its survey's languages.

    In a list of these, the survey's own language comes first.
    """

    language: str
    yes: str
    no: str
    skip: str
    none_of_these: str
    choices: Sequence[str]
    not_applicable: str = ""
    words: Sequence[tuple[str, int]] = ()

    def list_choices(self) -> list[tuple[str, int]]:
        return [(label, code) for code, label in enumerate(self.choices)]


class BadCell(ValueError):
    """A cell that is no answer. `offset` is its column, counted from the question's first."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.offset = offset


class CellReader:
    def __init__(
        self, own: Mapping[str, int], others: Iterable[tuple[str, int]], wordings: Sequence[Wording]
    ) -> None:
        """`own` has the labels in the survey's own language, which win where spelled exactly."""
        if extras := [wording.not_applicable for wording in wordings if wording.not_applicable]:
            own = {**own, extras[0]: NOT_APPLICABLE_CODE}
            others = [
                *others,
                *((label, NOT_APPLICABLE_CODE) for label in [*extras, NOT_APPLICABLE]),
            ]
        self._names = list(own)
        self._own = dict(zip(list_label_cells(self._names), own.values(), strict=True)) | dict(own)
        # The labels read so far that a translation uses for another choice.
        self.doubtful: set[str] = set()
        self._exact: dict[str, set[int]] = defaultdict(set)
        self._folded: dict[str, set[int]] = defaultdict(set)
        skips = [(wording.skip, _SKIPPED) for wording in wordings]
        for label, code in [*self._own.items(), *others, *skips]:
            self._exact[label].add(code)
            self._folded[fold_label(label)].add(code)

    def read_answer(self, cells: Sequence[str]) -> object:
        """Turn a row's cells for the question into a submitted answer, or None for a skip."""
        if self.is_skip(cells[0]):
            return None
        return NOT_APPLICABLE if self.is_not_applicable(cells[0]) else self.read(cells[0])

    def is_not_applicable(self, cell: str) -> bool:
        return self.find(cell) == NOT_APPLICABLE_CODE

    def is_skip(self, cell: str) -> bool:
        code = self.find(cell) if cell else _SKIPPED
        return code == _SKIPPED or (code is None and cell == _MISSING_IN_R)

    def find(self, cell: str) -> int | None:
        if cell in self._own:
            if sum(code >= 0 for code in self._exact[cell]) > 1:
                self.doubtful.add(cell)
            return self._own[cell]
        codes = self._exact.get(cell) or self._folded.get(fold_label(cell)) or set()
        # A choice that is itself called "Skip" wins over the skip.
        codes = {code for code in codes if code >= 0} or codes
        if len(codes) > 1:
            meant = [label for label in self._names if self._own[label] in codes]
            raise BadCell(f"{quote(cell)} could be {_list(meant)}. Type one of these exactly.")
        return min(codes, default=None)

    def read(self, cell: str) -> int:
        if (code := self.find(cell)) is None:
            raise self._refuse(cell)
        return code

    def _refuse(self, cell: str) -> BadCell:
        return BadCell(f"{quote(cell)} is not an answer. Type {_list(self._names)}.")


def list_yes_and_no(wordings: Sequence[Wording]) -> list[tuple[str, int]]:
    pairs = [("yes", "no"), ("1", "0"), ("true", "false"), *((w.yes, w.no) for w in wordings)]
    # Initials count only in English, since in another language a yes may begin with an n.
    if all(wording.language == "en" for wording in wordings):
        pairs.append(("y", "n"))
    return [pair for yes, no in pairs for pair in ((yes, 1), (no, 0))]


def list_label_cells(labels: Sequence[str]) -> list[str]:
    """Escape labels so that none becomes a formula, or equals another label or its cell."""
    cells: list[str] = []
    for label in labels:
        cell = escape_formula(label)
        while cell != label and (cell in labels or cell in cells):
            cell = f"'{cell}"
        cells.append(cell)
    return cells


def fold_label(text: str) -> str:
    """Give all spellings of a label one form, so that 7, 7.0 and ٧ are the same label."""
    if len(text) > _LONGEST:
        return text
    plain = " ".join(unicodedata.normalize("NFKC", text).translate(_LOOKALIKES).casefold().split())
    number = re.fullmatch(r"([-+]?\d{1,18})(?:[.,]0{1,2})?", plain)
    return str(int(number[1])) if number else plain


def _list(labels: Sequence[str]) -> str:
    return " or ".join(map(quote, labels)) if len(labels) == 2 else f"one of {quote_all(labels)}"
