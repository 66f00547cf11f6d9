"""What every answer type can do. The defaults suit a type in which people pick one option."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from surveys.definition.answer_types.cells import CellReader, Wording


@dataclass(frozen=True)
class AnswerType(ABC):
    """An answer is stored as one-byte codes, counted from 0. Most types need only one code.

    A type's dataclass fields are the settings that it takes from its question, such as `choices`.
    """

    name: ClassVar[str]
    title: ClassVar[str]  # Its name in the editor.
    # The name of the type whose results it has. A new type inherits this from the one it extends.
    shape: ClassVar[str]
    widget: ClassVar[str] = "respond/widgets/radios.html"
    # The HTML input in its widget. The page's script and the paper form know radio, checkbox
    # and text.
    control: ClassVar[str] = "radio"
    exclusive: ClassVar[bool] = True  # Whether giving one answer rules out the others.
    # Whether each of its columns is a yes or a no. Its totals then hold only the yeses.
    binary: ClassVar[bool] = False
    takes_yes: ClassVar[bool] = True  # Whether an analysis can choose which answers count as yes.
    takes_good: ClassVar[bool] = False  # Whether its question can name the welcome answer.
    takes_score: ClassVar[bool] = False  # Whether its question can be part of a score.
    # Whether its results are shares. If not, they are a mean, with the counts in its `ranges`.
    has_shares: ClassVar[bool] = True
    has_mean: ClassVar[bool] = False  # Whether its results give the mean of its `points`.

    @classmethod
    def list_settings(cls) -> list[str]:
        return [field.name for field in fields(cls)]

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        return cls(
            *(0 if settings[name] is None else settings[name] for name in cls.list_settings())
        )

    @classmethod
    def find_faults(cls, settings: Mapping[str, Any]) -> Iterable[str]:
        return ()

    def for_half(self, half: int) -> "AnswerType":
        """Narrow the type to the answers that one random half can give."""
        return self

    @property
    @abstractmethod
    def values(self) -> Sequence[int | str]:
        """What stands for each code in data, such as exported rows."""

    @property
    def labels(self) -> Sequence[str]:
        """The answers from which an analysis chooses those that count as yes."""
        return [str(value) for value in self.values]

    def find_codes(self, lowest: int | None, highest: int | None) -> set[int] | None:
        """Find the codes in a condition's range. Return None if this type has no such ranges."""
        return None

    def find_bounds(self, codes: Set[int]) -> list[str]:
        """Give the two ends of these answers, if a page can show them as a range."""
        return []

    def name_answers(self, labels: Sequence[str]) -> list[str]:
        """Name some of the `labels` for a sentence."""
        return [f"“{label}”" for label in labels]

    @property
    def levels(self) -> Sequence[str]:
        """The category that each code stands for as a predictor. A number has none."""
        return ()

    @property
    def favourable(self) -> tuple[str, ...]:
        """The labels that count as yes if an analysis names none."""
        return ()

    @property
    def points(self) -> Sequence[int]:
        """What each code counts as in a mean, or as a numeric predictor."""
        return [int(value) for value in self.values]

    @property
    def ranges(self) -> Mapping[str, range]:
        """The codes that noisy totals count together, by label. Most types count each apart."""
        return {}

    @property
    def noun(self) -> str:
        """What the planner calls a question of this type."""
        return self.title.lower()

    def describe_answers(self) -> str:
        """Say what people can answer, for the methods sheet."""
        return "; ".join(self.labels) or self.title

    @property
    def fits_grid(self) -> bool:
        """Whether a form may show several questions with these choices as the rows of a grid."""
        return False

    @property
    def width(self) -> int:
        """How many codes, and so how many columns, an answer takes."""
        return 1

    def name_columns(self, key: str) -> dict[str, str | None]:
        """Map each column's name to the choice that it stands for, if it stands for just one."""
        return {key: None}

    def list_options(self) -> list[tuple[int, str]]:
        """List each answer with its label in the active language, in the order of the form."""
        return list(enumerate(self.labels))

    def list_inputs(self, required: bool, padded: bool) -> list[tuple[str, str]]:
        """List each input's value and label. Padded values all have the same length."""
        options = self.list_options()
        digits = len(str(len(options) - 1)) if padded else 1
        inputs = [(f"{answer:0{digits}}", label) for answer, label in options]
        return inputs if required else [*inputs, ("", _("Skip"))]

    def read_form(self, entered: Sequence[str]) -> object:
        """Turn a form's values into a submitted answer. `encode` refuses what cannot be read."""
        given = [self.read_input(text) for text in entered]
        return given[0] if len(given) == 1 else given

    def read_input(self, text: str) -> int | str:
        return int(text) if re.fullmatch("[0-9]{1,3}", text) else text

    @property
    def cell_labels(self) -> dict[str, int]:
        """The labels that a file of responses holds, each with the answer that it stands for."""
        return {label: answer for answer, label in self.list_options()}

    def list_words(self) -> list[tuple[str, int]]:
        """List any names for its answers, in the active language, that a `Wording` lacks."""
        return []

    def make_cell_reader(self, wordings: Sequence[Wording]) -> CellReader:
        translated = [pair for wording in wordings for pair in wording.list_choices()]
        return CellReader(self.cell_labels, translated, wordings)

    def explain_cells(self, about_skips: str) -> list[str]:
        """Tell a typist how to fill a column, and then list the answers to pick from."""
        return [f"As marked, in any language of the survey. {about_skips}", *self.cell_labels]

    @property
    def longest_answer(self) -> object:
        """The submitted answer that takes the most characters."""
        return len(self.values) - 1

    def encode(self, answer: object) -> bytes:
        """Turn a submitted answer into codes. A `ValueError` never quotes the answer."""
        return bytes([check_range(answer, 0, len(self.values) - 1)])

    def decode(self, code: int) -> int:
        """Turn a code back into the submitted answer, or the tick, that it stands for."""
        return code

    @property
    def counted(self) -> int:
        """How many different codes `read_columns` gives."""
        return len(self.values)

    def read_columns(self, columns: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Pick the codes that are counted from its question's columns in some ballots."""
        return columns[:, : self.width]

    def count(self, codes: NDArray[np.uint8], people: NDArray[np.int64]) -> tuple[int, ...]:
        """Count how many gave each answer, where `people[i]` people gave row i of `codes`."""
        if self.binary:
            return tuple(int(people @ (column == 1)) for column in codes[:, : self.width].T)
        counts = np.bincount(codes[:, 0], people, self.counted)[: self.counted]
        return tuple(int(count) for count in counts)


def check_range(answer: object, first: int, last: int) -> int:
    if type(answer) is not int or not first <= answer <= last:  # `isinstance` would pass True.
        allowed = "0 or 1" if (first, last) == (0, 1) else f"from {first} to {last}"
        raise ValueError(f"a whole number, {allowed}")
    return answer
