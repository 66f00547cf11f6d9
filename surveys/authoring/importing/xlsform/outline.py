"""The rows of a form that Twocoin could ask, with what the owner decides about each."""

import itertools
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError

from surveys.authoring.importing.xlsform.answers import (
    KINDS,
    Bounds,
    OfferedAnswers,
    read_answers,
    read_bounds,
)
from surveys.authoring.importing.xlsform.file import FormFile
from surveys.authoring.importing.xlsform.languages import OWN, Languages, Wording
from surveys.authoring.importing.xlsform.rows import GROUP, NOTE, REPEAT, NoMatch, XlsRow, cite
from surveys.common.lists import join_words
from surveys.definition.answer_types import TickAll, WholeNumber, YesNo
from surveys.definition.questions import MAX_QUESTIONS, PRIVATE
from surveys.models import Survey

OMIT = "omit"
FORM_KINDS = (*KINDS, OMIT)
_LONGEST_KEY = 32


@dataclass
class AskableRow:
    """A row that Twocoin could ask. An integer has `bounds` in place of `answers`."""

    row: XlsRow
    key: str
    answers: OfferedAnswers | None
    bounds: Bounds | None
    # The kind that was named for this one question, and the kind that it takes without that.
    own_kind: str
    usual_kind: str
    given_range: Bounds | None = None

    @property
    def kind(self) -> str:
        """The row's kind, which is empty until somebody has chosen one."""
        return self.own_kind or self.usual_kind

    @property
    def needs_range(self) -> bool:
        return bool(self.bounds and self.bounds.fault)

    @property
    def undecided(self) -> bool:
        """An integer without a range is left out, and so needs no kind."""
        return not self.kind and bool(self.given_range or not self.needs_range)

    def decide(self, own_kind: str, usual_kind: str, ends: Mapping[str, Any] | None) -> None:
        """Take the owner's choices. An empty one leaves what the form says."""
        self.own_kind, self.usual_kind = own_kind or self.own_kind, usual_kind or self.usual_kind
        self.given_range = None if ends is None else Bounds(**ends)

    def find_answers(self) -> OfferedAnswers:
        return self.answers or (self.given_range or self.bounds or Bounds()).list_answers()

    def list_kinds(self) -> list[str]:
        return list(KINDS) if self.needs_range else self.find_answers().list_kinds()


class Outline:
    def __init__(self, file: FormFile, draft: Survey | None = None) -> None:
        from surveys.authoring.importing.xlsform.parsing import parse_form  # It loads pyxform.

        self.form, self.draft = parse_form(file), draft
        self.use_languages({})

    def use_languages(self, tags: Mapping[str, str]) -> None:
        """Read the rows with the owner's tags, which are keyed by the form's language names."""
        self.languages = Languages(self.form, tags, self.draft.language if self.draft else "")
        self.candidates: dict[XlsRow, AskableRow] = {}
        self.left_out: dict[XlsRow, NoMatch] = {}
        rows = self.form.rows
        written = "".join(row.relevant + row.choice_filter for row in rows)
        deciding = set(re.findall(r"\$\{([^}$]+)\}", written))
        taken: set[str] = set()
        for row in (row for row in rows if row.type not in (GROUP, REPEAT, NOTE)):
            try:
                answers = read_answers(row, self.languages)
            except NoMatch as cause:
                self.left_out[row] = cause
                continue
            if row.kind == OMIT:
                self.left_out[row] = NoMatch("you chose to omit it")
                continue
            self._check(row)
            # Coins are a safe default, unless they would cost a condition.
            is_plain = answers and answers.type == YesNo.name and row.name not in deciding
            self.candidates[row] = AskableRow(
                row,
                _take_key(row.name, answers, taken),
                answers,
                None if answers else read_bounds(row),
                own_kind=row.kind,
                usual_kind=PRIVATE if is_plain else "",
            )

    @property
    def undecided(self) -> list[AskableRow]:
        return [each for each in self.candidates.values() if each.undecided]

    def _check(self, row: XlsRow) -> None:
        if row.kind not in ("", *KINDS):
            kinds = join_words(FORM_KINDS, "or")
            raise ValidationError(f"{row.place}: the kind must be {kinds}, not {cite(row.kind)}.")
        if len(self.candidates) == MAX_QUESTIONS:
            raise ValidationError(
                f"{row.place}: a survey holds at most {MAX_QUESTIONS} questions. Delete some rows, "
                f"or write “{OMIT}” beside them in a column named “kind”."
            )


def spell_key(name: str) -> str:
    return re.sub("[^a-z0-9]", "_", name.lower())


def _take_key(name: str, answers: OfferedAnswers | None, taken: set[str]) -> str:
    """Make a key that is not yet taken, by another key or by a tick's column in an export."""
    stem = re.sub("^(?![a-z])", "q", spell_key(name))
    ticks = len(answers.options) if answers and answers.type == TickAll.name else 0
    for count in itertools.count(1):
        ending = f"_v{count}" if count > 1 else ""
        key = stem[: _LONGEST_KEY - len(ending)] + ending
        names = {key, *(f"{key}_{number}" for number in range(1, ticks + 1))}
        if not names & taken:
            break
    taken |= names
    return key


@dataclass(eq=False)
class AskedRow:
    """A row that becomes a question. `labels` and `parents` have an entry for each option."""

    row: XlsRow
    key: str
    kind: str
    type: str
    answers: OfferedAnswers
    labels: list[Wording] = field(default_factory=list)
    within: "AskedRow | None" = None
    parents: list[int] = field(default_factory=list)
    # The question's `section`, `text` and `help`, by those names.
    texts: dict[str, Wording] = field(default_factory=dict)

    @property
    def has_choices(self) -> bool:
        return self.type not in (YesNo.name, WholeNumber.name)

    def describe_answers(self) -> dict[str, Any]:
        if self.type == WholeNumber.name:
            return {"min": int(self.labels[0][OWN]), "max": int(self.labels[-1][OWN])}
        fields = {"choices": [label[OWN] for label in self.labels]} if self.has_choices else {}
        if not self.within:
            return fields
        parents = [self.within.labels[place][OWN] for place in self.parents]
        return fields | {"within": self.within.key, "parents": parents}

    def name_answers(self, places: frozenset[int]) -> list[str] | dict[str, int]:
        """Name the answers in these places as a condition does."""
        if self.type == YesNo.name:
            return ["yes" if place == self.answers.yes else "no" for place in sorted(places)]
        labels = [self.labels[place][OWN] for place in sorted(places)]
        if self.type != WholeNumber.name or max(places) - min(places) >= len(places):
            return labels
        low, high = {"min": int(labels[0])}, {"max": int(labels[-1])}
        if max(places) == len(self.labels) - 1:
            return low
        return high if min(places) == 0 else low | high
