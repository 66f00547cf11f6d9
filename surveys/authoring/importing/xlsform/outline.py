"""What a form could ask, before its owner has decided anything about that."""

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


@dataclass(frozen=True)
class Decisions:
    """All are by key. A question takes its usual kind only if it has none of its own."""

    kinds: Mapping[str, str]
    usual_kinds: Mapping[str, str]
    ranges: Mapping[str, Bounds]


@dataclass(frozen=True)
class AskableRow:
    """A row that Twocoin could ask. An integer has `bounds` in place of `answers`."""

    row: XlsRow
    key: str
    answers: OfferedAnswers | None
    bounds: Bounds | None
    # The kind that it has if nobody names one.
    default_kind: str

    @property
    def needs_range(self) -> bool:
        return bool(self.bounds and self.bounds.fault)

    def find_own_kind(self, decisions: Decisions) -> str:
        return decisions.kinds.get(self.key) or self.row.kind

    def find_kind(self, decisions: Decisions) -> str:
        """Return the row's kind, or an empty text if nobody has chosen one."""
        usual = decisions.usual_kinds.get(self.key) or self.default_kind
        return self.find_own_kind(decisions) or usual

    def find_answers(self, given: Bounds | None = None) -> OfferedAnswers:
        return self.answers or (given or self.bounds or Bounds()).list_answers()

    def list_kinds(self) -> list[str]:
        return list(KINDS) if self.needs_range else self.find_answers().list_kinds()


class Outline:
    def __init__(self, file: FormFile, draft: Survey | None = None) -> None:
        from surveys.authoring.importing.xlsform.parsing import parse_form  # It loads pyxform.

        self.form, self.draft = parse_form(file), draft
        self.use_languages({})

    def use_languages(self, tags: Mapping[str, str]) -> None:
        """`tags` are the owner's, by the form's names for its languages."""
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
                PRIVATE if is_plain else "",
            )

    def list_undecided(self, decisions: Decisions) -> list[AskableRow]:
        """An integer without a range is left out, and so needs no kind."""
        return [
            each
            for each in self.candidates.values()
            if not each.find_kind(decisions)
            and (each.key in decisions.ranges or not each.needs_range)
        ]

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
    """No two keys are the same, and none is the name of a tick's column in exported rows."""
    stem = re.sub("^(?![a-z])", "q", spell_key(name))
    ticks = len(answers.options) if answers and answers.type == TickAll.name else 0
    for count in itertools.count(1):
        ending = f"_v{count}" * (count > 1)
        key = stem[: _LONGEST_KEY - len(ending)] + ending
        names = {key, *(f"{key}_{number}" for number in range(1, ticks + 1))}
        if not names & taken:
            break
    taken |= names
    return key


@dataclass(eq=False)
class AskedRow:
    """`labels`, and the `parents` of a cascade, are in the order of the answers' options."""

    row: XlsRow
    key: str
    kind: str
    type: str
    answers: OfferedAnswers
    labels: list[Wording] = field(default_factory=list)
    within: "AskedRow | None" = None
    parents: list[int] = field(default_factory=list)
    # Its `section`, `text` and `help`.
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
        """These answers, as a condition names them."""
        if self.type == YesNo.name:
            return ["yes" if place == self.answers.yes else "no" for place in sorted(places)]
        labels = [self.labels[place][OWN] for place in sorted(places)]
        if self.type != WholeNumber.name or max(places) - min(places) >= len(places):
            return labels
        low, high = {"min": int(labels[0])}, {"max": int(labels[-1])}
        if max(places) == len(self.labels) - 1:
            return low
        return high if min(places) == 0 else low | high
