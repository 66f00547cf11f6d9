"""Prints a file's analysis in a terminal, with the same summaries that the admin's pages show."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace

from wcwidth import wcswidth

from analytics.data_files.results import ColumnAnalysis, FileAnalysis
from analytics.presentation.summaries.always_no import summarize_correction
from analytics.presentation.summaries.associations import summarize_associations
from analytics.presentation.summaries.outcome_words import OutcomeWords
from analytics.presentation.summaries.parts import Summary, SummaryTable
from analytics.presentation.summaries.regression import (
    format_coefficient,
    format_ratio,
    summarize_regression,
)
from analytics.presentation.summaries.shares import (
    summarize_breakdown,
    summarize_choices,
    summarize_group_choices,
    summarize_share,
)
from analytics.presentation.wording import format_number
from analytics.stats.evidence import CONFIDENCE
from analytics.stats.results import ListShare, Share
from surveys.common.quoting import make_inert
from surveys.definition.mechanisms import DIRECT

_WIDTH = 88
_LONGEST_CELL = 50
_TO_ASCII = str.maketrans("≈−–“”", '~--""')


def write_printout(analysis: FileAnalysis) -> str:
    design = f"Design: {analysis.design.state(analysis.epsilon)}" if analysis.design else ""
    blocks = [
        _write_paragraph(design, f"Rows read: {analysis.rows:,}."),
        "\n".join(map(_write_paragraph, analysis.notes)),
    ]
    for question in analysis.questions:
        blocks += _write_question(question, analysis)
    if analysis.pairs:
        paired = {key for pair in analysis.pairs for key in (pair.a, pair.b)}
        words = {q.key: _find_words(q) for q in analysis.questions if q.key in paired}
        blocks.append(_write_heading("Associations", "="))
        blocks += _write_summary(summarize_associations(analysis.pairs, words))
    if found := analysis.correction:
        summary = summarize_correction(found, [q.key for q in analysis.questions])
        blocks.append(_write_heading("People who always say no", "="))
        used = f"This rests on the {found.n:,} who gave all of these answers."
        blocks += _write_summary(summary, *summary.details, used)
    if found or analysis.pairs or any(q.breakdown or q.regression for q in analysis.questions):
        blocks.append(
            _write_paragraph(
                "Adjusted p allows for all the tests of its kind above (Benjamini-Hochberg).",
                f'"Evidence" means that it is below {1 - CONFIDENCE:.2f}.',
            )
        )
    return "\n\n".join(filter(None, blocks)).translate(_TO_ASCII)


def _write_question(question: ColumnAnalysis, analysis: FileAnalysis) -> Iterator[str]:
    def write(summary: Summary, used: int) -> Iterator[str]:
        units = "Rows" if analysis.people == analysis.rows else "People"
        lost = analysis.people - used
        left_out = f"{units} left out for missing values: {lost:,} of {analysis.people:,}."
        return _write_summary(summary, left_out if lost else "")

    words = _find_words(question)
    yield _write_heading(question.key, "=")
    yield _write_paragraph(question.text if question.text != question.key else "")
    if analysis.design is None:
        yield _write_paragraph("Design:", question.design.state(question.epsilon))
    if choices := question.choices:
        yield from write(summarize_choices(choices), choices.n)
    if (share := question.share) and not question.compares_arms:
        yield from write(_summarize_share(share, question), share.n)
    if breakdown := question.breakdown:
        yield _write_heading(f"{question.key} by {analysis.by}", "-")
        if question.share:
            summary = summarize_breakdown(breakdown, words)
        else:
            summary = summarize_group_choices(breakdown, question.choices_by_group)
        yield from write(summary, sum(group.n for group in breakdown.groups))
    if fit := question.regression:
        subject = question.key
        if analysis.outcome is not None:
            subject = f"{analysis.outcome} on the true answer to {question.key}"
            words = OutcomeWords(analysis.outcome, coins=False)
        yield _write_heading(f"Logistic regression of {subject}", "-")
        names = {effect.name: effect.name for effect in fit.effects}
        yield from write(summarize_regression(fit, words, names), fit.n)
        if fit.log_likelihood is not None:
            yield f"Answers used: {fit.n:,}. Log-likelihood: {fit.log_likelihood:.4f}."


def _find_words(question: ColumnAnalysis) -> OutcomeWords:
    answer_type = "count" if isinstance(question.share, ListShare) else "yes_no"
    return OutcomeWords(question.text, question.design != DIRECT, answer_type)


def _summarize_share(share: Share, question: ColumnAnalysis) -> Summary:
    """Put the share's details into its sentence, with the standard error if no table has it."""
    words = _find_words(question)
    if not (words.of_list or question.design.forces_answers):
        words = replace(words, chosen="yes to the sensitive question")
    summary = summarize_share(share, words)
    sentences = [summary.sentence, *summary.details]
    if share.standard_error is not None and not words.of_list:
        sentences.insert(1, f"The standard error is {share.standard_error:.1%}.")
    return replace(summary, sentence=" ".join(sentences))


def _write_summary(summary: Summary, *more: str) -> Iterator[str]:
    """Write a summary without its charts, or the details that mostly explain them."""
    yield _write_paragraph(summary.sentence, *more)
    yield from (_write_table(table) for table in summary.tables if table.rows)
    for warning in summary.warnings:
        yield _write_paragraph(f"Warning: {warning}".replace("Warning: For ", "Warning for ", 1))


def _write_heading(text: str, underline: str) -> str:
    heading = make_inert(text)
    return f"{heading}\n{underline * min(wcswidth(heading), _WIDTH)}"


def _write_paragraph(*sentences: str) -> str:
    text = make_inert(" ".join(filter(None, sentences)))
    return textwrap.fill(text, _WIDTH, break_on_hyphens=False, break_long_words=False)


def _write_table(table: SummaryTable) -> str:
    # A file's covariates can have any unit, so two decimals could round a coefficient to 0.
    columns = [
        replace(column, show="{:z#.4g}".format)
        if column.show in (format_number, format_ratio, format_coefficient)
        else column
        for column in table.columns
    ]
    rows = [[(c, c.name) for c in columns], *replace(table, columns=columns).format_rows()]
    texts = [[make_inert(text) for _, text in row] for row in rows]
    widths = [min(max(map(wcswidth, column)), _LONGEST_CELL) for column in zip(*texts, strict=True)]
    lines = [make_inert(table.title)] if table.title else []
    for row in texts:
        line = ""
        for column, text, width in zip(columns, row, widths, strict=True):
            gap = " " * (width - wcswidth(text))
            line += f"  {gap}{text}" if column.holds_figures else f"  {text}{gap}"
        lines.append(line.rstrip())
    return "\n".join(lines)
