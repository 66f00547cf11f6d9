"""How a form arranges its fields: in sections, in blocks of one method, and in grids."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

from surveys.respond.form import Form, FormField


@dataclass(frozen=True)
class FormBlock:
    """Consecutive questions of one kind and method. They share a frame, a label and a rule.

    A block `teaches` its method if a respondent may not have met that method before.
    """

    kind: str
    runs: list[list[FormField]]  # A run is one question, or several on one scale that form a grid.
    teaches: bool

    @property
    def first(self) -> FormField:
        return self.runs[0][0]

    @property
    def guide(self) -> str:
        return self.first.question.mechanism.guide

    @property
    def fields(self) -> list[FormField]:
        return [field for run in self.runs for field in run]


@dataclass(frozen=True)
class FormSection:
    heading: str
    blocks: list[FormBlock]

    @property
    def fields(self) -> list[FormField]:
        return [field for block in self.blocks for field in block.fields]


def arrange_sections(form: Form) -> list[FormSection]:
    """Arrange the fields that can be asked, and leave out any section that has none of them."""
    sections: list[list[FormField]] = []
    for field in form.fields:
        if field.question.section or not sections:
            sections.append([])
        sections[-1].append(field)
    taught: set[str] = set()
    arranged = [
        FormSection(each[0].question.section, list(_arrange_blocks(asked, taught)))
        for each in sections
        if (asked := [field for field in each if field.is_asked])
    ]
    # The invitation's field needs a first section that no draw can take away.
    if not arranged or (len(arranged) > 1 and all(field.needs for field in arranged[0].fields)):
        arranged.insert(0, FormSection("", []))
    return arranged


def _arrange_blocks(fields: Sequence[FormField], taught: set[str]) -> Iterator[FormBlock]:
    """Group fields into blocks, and add to `taught` the methods that no condition can hide."""
    for _, block in groupby(fields, _identify_rule):
        runs = [list(run) for _, run in groupby(block, _identify_columns)]
        first = runs[0][0].question
        yield FormBlock(first.kind, runs, first.mechanism.guide not in taught)
        if not all(field.needs for field in chain(*runs)):
            taught.add(first.mechanism.guide)


def _identify_rule(field: FormField) -> Hashable:
    """Return a key that a block's fields share. Wheels with other chances need another picture."""
    mechanism = field.question.mechanism
    return mechanism if mechanism.thrown else (mechanism.kind, mechanism.guide)


def _identify_columns(field: FormField) -> Hashable:
    """Return a key that a grid's fields share. Only optional ones have a column for Skip."""
    question = field.question
    if question.answer_type.fits_grid and not question.pictures:
        return question.choices, question.not_applicable, question.required
    return question.key
