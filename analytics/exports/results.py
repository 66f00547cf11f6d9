"""A survey's overall results as a workbook and as a chart."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from django.http import Http404

from analytics.exports import tables
from analytics.exports.drawing import Drawing
from analytics.planning.survey_design import SurveyDesign
from analytics.presentation.cards import Card, explain_wait, make_cards, warn_of_repeats
from analytics.presentation.charts import explain_missing_dots
from analytics.results.overall import Results
from analytics.results.owners import read_background
from surveys.common.lists import join_words
from surveys.common.spreadsheets.writing import Cell, write_xlsx
from surveys.definition.mechanisms import OwnMethod
from surveys.definition.questions import PRIVATE
from surveys.models import Survey


def write_workbook(survey: Survey, results: Results) -> bytes:
    sheets = {"Results": tables.tabulate_results(results)}
    if any(result.counts_by_half for result in results.questions):
        sheets["Lists"] = tables.tabulate_lists(results)
    if tables.has_choices(results):
        sheets["Choices"] = tables.tabulate_choices(results)
    if results.scores:
        sheets["Scores"] = tables.tabulate_scores(results.scores)
    if background := read_background(survey):
        sheets["Background"] = tables.tabulate_background(background)
    return write_xlsx({**sheets, "About": _explain_sheets(survey, results, sheets)})


def _explain_sheets(
    survey: Survey, results: Results, sheets: Mapping[str, tables.ResultTable]
) -> Iterator[Sequence[Cell]]:
    yield from describe_survey(survey)
    yield ["Results", "Final" if results.final else "Not final"]
    yield ["Responses received", results.received]
    yield ["Responses counted", results.counted]
    if repeats := warn_of_repeats(results):
        yield ["Caution", repeats]
    yield []
    for card in make_cards(survey, results):
        yield from (
            [card.result.key, line] for line in (card.sentence, *card.warnings, *card.notes)
        )
    yield []
    meanings = {f.name: f.meaning for table in sheets.values() for f in table.fields if f.meaning}
    yield from ([name, meaning] for name, meaning in meanings.items())
    yield from ([name, table.note] for name, table in sheets.items() if table.note)


def describe_survey(survey: Survey) -> list[list[Cell]]:
    """Say where the figures come from, as every workbook does."""
    whole = SurveyDesign(survey)
    rows: list[list[Cell]] = [["Design", survey.design]] if whole.coin_designs else []
    for each in whole.coin_designs:
        design = each.design
        of = f" ({each.choices} choices)" if whole.has_private_choices else ""
        if each.choices == 2:
            rows.append([f"Chance of a forced yes{of}", design.forced_yes])
            rows.append([f"Chance of a forced no{of}", design.forced_no])
        else:
            rows.append([f"Chance that a given choice is forced{of}", design.forced_yes])
        rows.append([f"ε per question{of}", design.epsilon])
    for question in survey.get_questions().private:
        if isinstance(method := question.mechanism, OwnMethod):
            rows.append([f"Method of {question.key}", method.describe_procedure()])
            rows.append([f"ε of {question.key}", method.epsilon])
    if survey.get_questions().direct:
        noise = ". Their totals have random noise added" if survey.promises_noise else ""
        rows.append(["Direct questions", f"These answers were sent as chosen{noise}"])
    return [["Survey", survey.title], *rows, ["Smallest group", survey.min_group]]


def draw_results(survey: Survey, results: Results, key: str | None = None) -> bytes:
    """Draw every question that has results, or only the one with this key."""
    if key is not None:
        results = replace(results, questions=[q for q in results.questions if q.key == key])
        if not results.questions:
            raise Http404("This survey has no such private or direct question.")
    cards = make_cards(survey, results)
    interval = "95% interval" if results.final else "95% interval, valid at any time"
    legend = f"Dot: best estimate. Bar: {interval}."
    if any(card.bar and card.bar.outer for card in cards):
        legend += " Thin line: 95% interval for a survey that was closed by watching its results."
    kinds = {result.kind for result in results.questions}
    shown = {result.key for result in results.questions}
    if nouns := [q.mechanism.noun for q in survey.get_questions().private if q.key in shown]:
        answers = "Answers" if kinds == {PRIVATE} else "Private answers"
        legend += f" {answers} were randomized with {join_words([*dict.fromkeys(nouns)], 'or')}."
    drawing = Drawing(survey.title)
    for card in cards:
        _add_card(drawing, card)
    return drawing.finish(
        legend,
        explain_missing_dots([bar for card in cards for bar in card.bars]),
        f"{'' if results.final else 'Not final.'} {explain_wait(survey, results)}",
        warn_of_repeats(results),
    )


def _add_card(drawing: Drawing, card: Card) -> None:
    result, sentence, notes = card.result, card.sentence, [*card.warnings, *card.notes]
    if card.rows:
        notes.insert(0, card.basis)
    elif card.bar:
        sentence += f" Answers: {result.n:,}."
    if note := result.mechanism.chart_note:
        notes.append(f"{note} Its counts are noisy." if result.noise else note)
    drawing.add_panel(result.text, [sentence], card.bars, notes=notes if card.bars else ())
