"""The types in which people pick one of a few labels: yes or no, one choice, and a scale."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from django.utils import translation
from django.utils.translation import gettext as _

from surveys.common.lists import join_words
from surveys.definition.answer_types.base import AnswerType
from surveys.definition.answer_types.cells import CellReader, Wording, list_yes_and_no

_NUMBER = re.compile(r"[-+]?\d{1,9}\b(?![.,]\d)")
_LETTERS_ACROSS_A_PHONE = 42
_MAX_WORDED_COLUMNS = 7
_MAX_NUMBERED_COLUMNS = 11


@dataclass(frozen=True)
class YesNo(AnswerType):
    name = shape = "yes_no"
    title = "Yes or no"
    noun = "yes/no"
    values = (0, 1)
    labels = ()
    levels = ("No", "Yes")
    binary = True
    takes_yes = False
    takes_good = takes_score = True

    def list_options(self) -> list[tuple[int, str]]:
        return [(1, _("Yes")), (0, _("No"))]

    @property
    def cell_labels(self) -> dict[str, int]:
        return {"yes": 1, "no": 0}

    def make_cell_reader(self, wordings: Sequence[Wording]) -> CellReader:
        return CellReader(self.cell_labels, list_yes_and_no(wordings), wordings)


@dataclass(frozen=True)
class OneChoice(AnswerType):
    name = shape = "choice"
    title = "One choice"
    choices: tuple[str, ...]

    @property
    def values(self) -> Sequence[str]:
        return self.choices

    @property
    def levels(self) -> Sequence[str]:
        return self.choices

    @property
    def noun(self) -> str:
        return f"choice among {len(self.choices)}"


@dataclass(frozen=True)
class Scale(OneChoice):
    """Ordered choices, of which the last `top` count as favourable."""

    name = shape = "scale"
    title = "Scale"
    takes_score = has_mean = True
    top: int
    reverse: bool

    @classmethod
    def find_faults(cls, settings: Mapping[str, Any]) -> Iterable[str]:
        points, top = len(settings["choices"]), settings["top"]
        if points > 1 and not 1 <= top < points:
            yield (
                f"of a scale's {points} choices, 1 to {points - 1} can count as favourable (top), "
                f"not {top}."
            )

    @property
    def favourable(self) -> tuple[str, ...]:
        return self.choices[: self.top] if self.reverse else self.choices[-self.top :]

    @property
    def noun(self) -> str:
        return f"scale of {len(self.choices)} points"

    def describe_answers(self) -> str:
        yes = join_words(self.name_answers(self.favourable), "or")
        return f"Scale: {super().describe_answers()}. Counted as yes: {yes}"

    @property
    def points(self) -> tuple[int, ...]:
        return find_points(self.choices)

    @property
    def arrangement(self) -> str:
        """The CSS classes that set the choices side by side, if they fit a phone that way."""
        longest = max(map(len, self.choices))
        if len(self.choices) > 5:
            return "points" if longest <= 3 else ""
        room = _LETTERS_ACROSS_A_PHONE // len(self.choices)
        words = [word for choice in self.choices for word in choice.split()]
        fits = max(map(len, words)) <= room and longest <= 3 * room + 2
        return f"brief of-{len(self.choices)}" if fits else ""

    @property
    def fits_grid(self) -> bool:
        most = _MAX_NUMBERED_COLUMNS if self.arrangement == "points" else _MAX_WORDED_COLUMNS
        return len(self.choices) <= most


def find_points(labels: Sequence[str]) -> tuple[int, ...]:
    """Say what each of a scale's choices counts as in its mean.

    Labels that are whole numbers count as themselves. So do labels such as "0 Never" and "1 Once",
    if their numbers go up or down by one. Any other scale is counted from 1.
    """
    found = [_NUMBER.match(label.replace("\N{MINUS SIGN}", "-")) for label in labels]
    numbers = [int(match[0]) for match in found if match]
    bare = all(match and match.end() == len(match.string) for match in found)
    steps = {after - before for before, after in pairwise(numbers)}
    if len(set(numbers)) == len(labels) and (bare or steps in ({1}, {-1})):
        return tuple(numbers)
    return tuple(range(1, len(labels) + 1))


@dataclass(frozen=True)
class WordedReports(YesNo):
    """What people mark in place of yes or no, such as "the same" in a crosswise question."""

    # Each report with its word and its label, as in `Mechanism.answers`.
    answers: tuple[tuple[int, str, str], ...]

    def list_options(self) -> list[tuple[int, str]]:
        return [(report, translation.gettext(label)) for report, _word, label in self.answers]

    def list_words(self) -> list[tuple[str, int]]:
        words = [(translation.gettext(word), report) for report, word, _label in self.answers]
        return words + [(label, report) for report, label in self.list_options()]

    @property
    def cell_labels(self) -> dict[str, int]:
        return {word.lower(): report for report, word, _label in self.answers}

    def explain_cells(self, about_skips: str) -> list[str]:
        hint = "Go by the words, since forms differ in the order of the two."
        return [f"As marked. {hint} {about_skips}", *self.cell_labels]

    def make_cell_reader(self, wordings: Sequence[Wording]) -> CellReader:
        """Make a reader that refuses a typed yes or no, which may answer either question."""
        words = [word for wording in wordings for word in wording.words]
        return CellReader(self.cell_labels, [("1", 1), ("0", 0), *words], wordings)
