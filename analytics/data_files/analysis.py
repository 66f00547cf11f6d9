"""From a file to its analysis. Each part uses every row that has the values it needs."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations, zip_longest
from pathlib import Path

import numpy as np

from analytics.data_files.adjusting import (
    adjust_associations,
    adjust_breakdowns,
    adjust_regressions,
    adjust_tests,
)
from analytics.data_files.cells import Cells
from analytics.data_files.counts import read_headcount, refuse_totals, warn_of_counts
from analytics.data_files.covariates import (
    CategoryColumn,
    NumberColumn,
    read_categories,
)
from analytics.data_files.files import read_columns
from analytics.data_files.model_fits import SQUARED, correct_answers, read_model
from analytics.data_files.questions import FileQuestion, read_question
from analytics.data_files.results import ColumnAnalysis, FileAnalysis
from analytics.stats.comparisons.groups import compare_groups
from analytics.stats.evidence import CONFIDENCE
from analytics.stats.results import (
    Association,
    Breakdown,
    Pair,
    Regression,
)
from analytics.stats.shares.choices import ChoiceRows
from analytics.stats.traits.associations import estimate_row_association
from surveys.common.spreadsheets import quote, quote_all
from surveys.definition.mechanisms import ListDesign, Mechanism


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
    for others in (grouping, plain + outcomes, squared + outcomes, *([name] for name in chances)):
        _refuse_repeats([cells[name] for name in (*answers, *others)])
    _refuse_repeats([cells[name] for name in (*answers, *sizes)])
    for half in halves:
        _refuse_repeats(
            [cells[name] for name in (half, *dict.fromkeys(grouping + plain + squared))]
        )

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
    breakdowns = adjust_breakdowns([_compare(q, groups) for q in questions] if groups else [])
    fits = adjust_regressions([model.fit(q) for q in questions if regress or outcomes])
    correction = correct_answers(questions, designs) if always_no else None
    pairs = list(combinations([q for q in questions if q.rows is not None], 2))
    associations = adjust_associations([_associate(a, b) for a, b in pairs])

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
    if len(questions) > 1 and (lone := [q.cells.name for q in questions if q.rows is None]):
        notes.append(
            f"An association needs a yes and a no from one sample, so {quote_all(lone)} is in none."
        )
    return FileAnalysis(
        design=designs[0] if all(own == designs[0] for own in designs) else None,
        rows=rows,
        people=headcount.total,
        by=groups.name if groups else None,
        questions=tuple(
            _gather(question, own, groups, breakdown, fit)
            for question, own, breakdown, fit in zip_longest(questions, designs, breakdowns, fits)
        ),
        pairs=tuple(
            Pair(a.cells.name, b.cells.name, association)
            for (a, b), association in zip(pairs, associations, strict=True)
        ),
        notes=(*cautions, *file.notes, *filter(None, notes)),
        cautions=cautions,
        outcome=None if outcome is None else cells[outcome].name,
        correction=correction and replace(correction, test=next(adjust_tests([correction.test]))),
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


def _gather(
    question: FileQuestion,
    design: Mechanism,
    groups: CategoryColumn | None,
    breakdown: Breakdown | None,
    fit: Regression | None,
) -> ColumnAnalysis:
    share, arms = question.share, _has_arms(question, groups)
    if share and arms:  # Arms are expected to differ, so that is no fault in the design.
        share = replace(share, warnings=tuple(w for w in share.warnings if w != "halves_disagree"))
    by_group = _split_choices(question, groups).values()
    return ColumnAnalysis(
        key=question.cells.name,
        text=question.cells.title or question.cells.name,
        design=design,
        epsilon=question.epsilon,
        share=share,
        breakdown=breakdown,
        regression=fit,
        choices=question.choices.estimate_choices() if question.choices else None,
        choices_by_group=tuple(members.estimate_choices() for members in by_group),
        compares_arms=arms,
    )


def _has_arms(question: FileQuestion, groups: CategoryColumn | None) -> bool:
    """Whether each group had one design, and not all the same one, as in an experiment."""
    if groups is None or question.rows is None or question.rows.common_design:
        return False
    arms = [question.select(groups.codes == code) for code in range(len(groups.labels))]
    designs = {arm.common_design for arm in arms if arm.n}
    return len(designs) > 1 and None not in designs


def _split_choices(question: FileQuestion, groups: CategoryColumn | None) -> dict[str, ChoiceRows]:
    if question.choices is None or groups is None:
        return {}
    codes = groups.codes[question.used]
    return {name: question.choices.select(codes == code) for code, name in enumerate(groups.labels)}


def _compare(question: FileQuestion, groups: CategoryColumn) -> Breakdown:
    if question.choices and not question.rows:
        return compare_groups(_split_choices(question, groups))
    if listed := question.listed:
        codes = groups.codes[question.used]
        lists = {label: listed.select(codes == code) for code, label in enumerate(groups.labels)}
        return compare_groups(lists, CONFIDENCE)
    members = {
        label: question.select(groups.codes == code) for code, label in enumerate(groups.labels)
    }
    return compare_groups(members, CONFIDENCE)


def _associate(a: FileQuestion, b: FileQuestion) -> Association:
    return estimate_row_association(a.select(b.used), b.select(a.used), CONFIDENCE)
