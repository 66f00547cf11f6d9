"""Analyses a file of answers. Each part uses every row that has the values it needs."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations, islice, zip_longest
from pathlib import Path
from typing import TypeVar

import numpy as np

from analytics.data_files.cells import Cells
from analytics.data_files.counts import read_headcount, refuse_totals, warn_of_counts
from analytics.data_files.covariates import CategoryColumn, NumberColumn, read_categories
from analytics.data_files.files import read_columns
from analytics.data_files.model_fits import SQUARED, FileModel, correct_answers, read_model
from analytics.data_files.questions import FileQuestion, read_question
from analytics.data_files.results import ColumnAnalysis, FileAnalysis
from analytics.stats.comparisons.groups import compare_samples
from analytics.stats.evidence import adjust_p_values
from analytics.stats.results import (
    Association,
    Breakdown,
    Correction,
    Difference,
    Effect,
    Pair,
    Regression,
)
from analytics.stats.shares.choices import ChoiceRows
from analytics.stats.shares.rows import RandomizedRows
from analytics.stats.traits.associations import estimate_row_association
from surveys.common.quoting import quote, quote_all
from surveys.definition.mechanisms import ListDesign, Mechanism

Tested = TypeVar("Tested", bound=Association | Breakdown | Correction | Difference | Effect)


def analyze_file(
    path: str | os.PathLike[str],
    answers: str | Sequence[str],
    design: Mechanism | Sequence[Mechanism],
    *,
    by: str | None = None,
    regress: str | Sequence[str] = (),
    numeric: str | Sequence[str] = (),
    outcome: str | None = None,
    always_no: bool = False,
    yes: str | Sequence[str] = (),
    missing: str | Sequence[str] = (),
    encoding: str | None = None,
    where: Mapping[str, str | Sequence[str]] | None = None,
    count: str | None = None,
    weight: str | None = None,
    unweighted: bool = False,
    keep: str | Sequence[str] = (),
    sheet: str | None = None,
) -> FileAnalysis:
    """Analyse the randomized `answers` columns of a CSV, XLSX, SPSS or Stata file.

    `design` is that of all the answers, or a list with one for each. Raises OSError if the file
    cannot be opened, and ValueError, with a message that names the cause, if it cannot be used.
    """
    answers, regress, numeric, yes, keep = map(_to_list, (answers, regress, numeric, yes, keep))
    if not answers:
        raise ValueError("Name at least one column of answers.")
    designs = list(design) if isinstance(design, Sequence) else [design] * len(answers)
    if len(designs) != len(answers):
        raise ValueError("Give one design, or one for each column of answers.")
    grouping, outcomes, sizes = (
        [name for name in names if name is not None] for names in ([by], [outcome], [count, weight])
    )
    plain = [name for name in regress if not name.endswith(SQUARED)]
    squared = [name.removesuffix(SQUARED) for name in regress if name.endswith(SQUARED)]
    chances = [name for own in designs for name in own.columns.values()]
    halves = [own.treated for own in designs if isinstance(own, ListDesign)]
    filters = {name: _to_list(values) for name, values in (where or {}).items()}
    file = read_columns(
        Path(path),
        [*answers, *grouping, *plain, *squared, *outcomes, *halves],
        [*sizes, *chances],
        filters,
        _to_list(missing),
        encoding,
        with_labels=count is not None,
        sheet=sheet,
    )
    cells = file.columns
    if not (unweighted or weight):
        file.refuse_own_weight(count)
    # A column may have two roles, as in --by age --regress age, but not two in one of these lists.
    for others in (grouping, plain + outcomes, squared + outcomes, sizes, *([c] for c in chances)):
        _refuse_repeats([cells[name] for name in (*answers, *others)])
    explaining = dict.fromkeys(grouping + plain + squared)
    for half in halves:
        _refuse_repeats([cells[name] for name in (half, *explaining)])

    rows = len(cells[answers[0]].rows)
    headcount = read_headcount(rows, *(None if n is None else cells[n] for n in (count, weight)))
    questions = [
        read_question(cells[name], own, yes, file, headcount)
        for name, own in zip(answers, designs, strict=True)
    ]
    for question in questions if count else ():
        labels = [column for name, column in cells.items() if name not in (*sizes, *chances)]
        refuse_totals(labels, question.cells, question.used, headcount.people, keep)
    groups = None if by is None else read_categories(cells[by], keep)
    model = read_model(cells, regress, numeric, outcome, yes, keep)
    breakdowns = _compare_all(questions, groups) if groups else []
    fits = _fit_all(questions, model) if regress or outcomes else []
    correction = _adjust([correct_answers(questions)])[0] if always_no else None
    lone = [q.cells.name for q in questions if not isinstance(q.rows, RandomizedRows)]

    in_use = [column.name for name, column in cells.items() if name != weight]
    cautions = (
        *(warn_of_counts(file.header, file.top, in_use) if count is None else ()),
        *file.warnings,
        *headcount.cautions,
        *dict.fromkeys(caution for question in questions for caution in question.cautions),
        *(c.caution for c in model.columns if isinstance(c, NumberColumn) and c.caution),
    )
    notes = [
        *headcount.notes,
        *(headcount.state_effective_size(q.cells.name, q.used) for q in questions),
        *(q.note for q in questions),
        *(c.note for c in model.columns),
        model.outcome.note if model.outcome else None,
    ]
    if len(questions) > 1 and lone:
        notes.append(
            f"An association needs a yes and a no from one sample, so {quote_all(lone)} is in none."
        )
    return FileAnalysis(
        design=designs[0] if all(own == designs[0] for own in designs) else None,
        rows=rows,
        people=headcount.total,
        by=groups.name if groups else None,
        questions=tuple(_gather(groups, *own) for own in zip_longest(questions, breakdowns, fits)),
        pairs=_associate_all([q for q in questions if q.cells.name not in lone]),
        notes=(*cautions, *file.notes, *filter(None, notes)),
        cautions=cautions,
        outcome=None if outcome is None else cells[outcome].name,
        correction=correction,
    )


def _to_list(names: str | Sequence[str]) -> list[str]:
    return list(map(str, names)) if np.ndim(names) else [str(names)]


def _refuse_repeats(columns: Sequence[Cells]) -> None:
    names = [column.name for column in columns]
    for name in names:
        if names.count(name) > 1:
            raise ValueError(
                f"Column {quote(name)} is asked for twice. Name each column once: as an answer, "
                "as what may explain one, or as a count, weight or chance."
            )


def _adjust(family: Sequence[Tested]) -> list[Tested]:
    """Adjust the p-values of these results together. A file's tests of one kind form a family."""
    adjusted = adjust_p_values([each.test.p_value if each.test else None for each in family])
    return [
        replace(each, test=replace(each.test, adjusted_p_value=p_value)) if each.test else each
        for each, p_value in zip(family, adjusted, strict=True)
    ]


def _compare_all(questions: Sequence[FileQuestion], groups: CategoryColumn) -> list[Breakdown]:
    found = _adjust([_compare(question, groups) for question in questions])
    gaps = iter(_adjust([difference for each in found for difference in each.differences]))
    return [replace(each, differences=tuple(islice(gaps, len(each.differences)))) for each in found]


def _compare(question: FileQuestion, groups: CategoryColumn) -> Breakdown:
    if question.choices and not question.rows:
        return compare_samples(_split_choices(question, groups))
    return compare_samples({label: question.select(rows) for label, rows in groups.split()})


def _split_choices(question: FileQuestion, groups: CategoryColumn | None) -> dict[str, ChoiceRows]:
    if question.choices is None or groups is None:
        return {}
    return {label: question.choices.select(rows[question.used]) for label, rows in groups.split()}


def _fit_all(questions: Sequence[FileQuestion], model: FileModel) -> list[Regression]:
    fits = [model.fit(question) for question in questions]
    effects = iter(_adjust([effect for fit in fits for effect in fit.effects]))
    return [replace(fit, effects=tuple(islice(effects, len(fit.effects)))) for fit in fits]


def _associate_all(questions: Sequence[FileQuestion]) -> tuple[Pair, ...]:
    pairs = list(combinations(questions, 2))
    rows = ((a.select_yes_no(b.used), b.select_yes_no(a.used)) for a, b in pairs)
    found = _adjust([estimate_row_association(*each) for each in rows])
    return tuple(
        Pair(a.cells.name, b.cells.name, each) for (a, b), each in zip(pairs, found, strict=True)
    )


def _gather(
    groups: CategoryColumn | None,
    question: FileQuestion,
    breakdown: Breakdown | None,
    fit: Regression | None,
) -> ColumnAnalysis:
    share, arms = question.share, groups is not None and _has_arms(question, groups)
    if share and arms:  # Arms are expected to differ, so that is no fault in the design.
        share = replace(share, warnings=tuple(w for w in share.warnings if w != "halves_disagree"))
    by_group = _split_choices(question, groups).values()
    return ColumnAnalysis(
        key=question.cells.name,
        text=question.cells.title or question.cells.name,
        design=question.design,
        epsilon=question.epsilon,
        share=share,
        breakdown=breakdown,
        regression=fit,
        choices=question.choices.estimate_choices() if question.choices else None,
        choices_by_group=tuple(members.estimate_choices() for members in by_group),
        compares_arms=arms,
    )


def _has_arms(question: FileQuestion, groups: CategoryColumn) -> bool:
    """Say whether each group had one design, and not all the same one, as in an experiment."""
    if not isinstance(question.rows, RandomizedRows) or question.rows.common_design:
        return False
    arms = [question.select_yes_no(rows) for _, rows in groups.split()]
    designs = {arm.common_design for arm in arms if arm.n}
    return len(designs) > 1 and None not in designs
