"""A survey's overall results as a table, a workbook and a chart."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from django.http import Http404

from analytics.exports.drawing import Panel, draw_figure
from analytics.exports.scores import CHANGE_NOTE, SCORE_NOTE, tabulate_scores
from analytics.planning.question_designs import (
    has_private_choices,
    list_private_designs,
)
from analytics.presentation.cards import Card, explain_wait, make_cards, warn_of_repeats
from analytics.presentation.charts import explain_missing_dots
from analytics.results.overall import QuestionResult, Results
from analytics.results.owners import BackgroundResult, read_background
from analytics.stats.results import ChoiceResult
from surveys.common.lists import join_words
from surveys.common.spreadsheets.writing import Cell, Rows, write_xlsx
from surveys.definition.answer_types import ItemCount, YesNo
from surveys.definition.mechanisms import OwnMethod
from surveys.definition.questions import DIRECT, LIST, PRIVATE
from surveys.models import Survey

_ESTIMATES = ("unbiased_estimate", "estimate", "standard_error", "interval", "anytime_interval")
_FIELDS = ("key", "text", "n", "yes", *_ESTIMATES)
_TYPE_FIELDS = (
    *("kind", "type", "epsilon", "top", "mean", "mean_interval", "median", "noise"),
    *("reverse", "not_applicable", "asked_if", "asked"),
)
_QUESTION_FIELDS = ("key", "text", "kind", "type", "n")
_CHOICE_FIELDS = ("label", "count", *_ESTIMATES)
_MEANINGS = {
    "n": "How many people answered. Figures are empty where too few did.",
    "yes": "How many of those answers arrived as yes, after any randomizing.",
    "unbiased_estimate": "The share of true yeses, as a fraction. By chance it can leave 0 to 1.",
    "estimate": "The same, held between 0 and 1. This is the figure to report.",
    "interval": "The 95% interval. Use it if you looked once, after closing.",
    "anytime_interval": "A 95% interval that holds however often you looked.",
    "kind": "Private answers were randomized. Direct ones were sent as chosen.",
    "epsilon": "A private question's own ε. A direct question has none.",
    "top": "How many of a scale's last choices count as yes in its line of the results.",
    "reverse": "1 if a scale's first choices count as yes instead. Its mean stays as answered.",
    "not_applicable": "How many gave that answer. They are not in n, or in any share or mean.",
    "asked_if": "The condition for being shown the question. The others are not in n.",
    "asked": "How many met that condition, in a survey that gives every row.",
    "mean": "Of a number or a scale. Numbered choices count as their numbers, others from 1.",
    "count": "How many answers arrived as this choice, after any randomizing.",
    "noise": "The standard deviation of the random noise in each count, or 0 if they are exact.",
}


class _Extra(NamedTuple):
    """A column for surveys with a method or a list. It holds a `field` of a result's `part`."""

    part: str
    field: str
    meaning: str


_OF_METHODS = {
    "method": _Extra(
        "method",
        "name",
        "A question's own method. For crosswise, yes counts “the same”, and “different” for those "
        "who had the opposite question.",
    ),
    "fit_statistic": _Extra(
        "fit", "statistic", "G², which tests whether the two halves of an extended crosswise agree."
    ),
    "fit_p_value": _Extra("fit", "p_value", "Below 0.05, that is evidence that they do not."),
}
_OF_LISTS = {
    "no_cover_all": _Extra(
        "no_cover", "all", "How many said that all of the long list applies, which shows a yes."
    ),
    "no_cover_none": _Extra("no_cover", "none", "How many said that none does, which shows a no."),
    "design_effect_statistic": _Extra(
        "design_effect",
        "statistic",
        "Blair and Imai's test of a list, with Bonferroni's correction and no moment selection.",
    ),
    "design_effect_p_value": _Extra(
        "design_effect",
        "p_value",
        "Below 0.05, that is evidence that the sensitive statement changed the other answers.",
    ),
}


def tabulate_results(results: Results) -> Iterator[list[Cell]]:
    """Give a line for each question. The columns have the names of the API's fields."""
    extras = _list_extras(results)
    yield [*_name_columns(_FIELDS), "warnings", *_name_columns(_TYPE_FIELDS), *extras]
    for result in results.questions:
        warnings = " ".join(result.warnings) or None
        own = [getattr(getattr(result, each.part), each.field, None) for each in extras.values()]
        yield [*_list_cells(result, _FIELDS), warnings, *_list_cells(result, _TYPE_FIELDS), *own]


def _list_extras(results: Results) -> dict[str, _Extra]:
    has_methods = any(result.method for result in results.questions)
    has_lists = any(result.kind == LIST for result in results.questions)
    return (_OF_METHODS if has_methods else {}) | (_OF_LISTS if has_lists else {})


def _tabulate_lists(lists: Sequence[QuestionResult]) -> Iterator[list[Cell]]:
    yield ["key", "text", "half", "answer", "count"]
    for result in lists:
        for half, counts in enumerate(result.counts_by_half or ()):
            for answer, count in enumerate(counts):
                yield [result.key, result.text, half, answer, count]


def tabulate_choices(results: Results) -> Iterator[list[Cell]]:
    """A line for each choice, and for each range of a number."""
    yield [*_QUESTION_FIELDS, *_name_columns(_CHOICE_FIELDS)]
    for result in results.questions:
        for choice in result.choices or result.ranges or ():
            yield [*_list_cells(result, _QUESTION_FIELDS), *_list_cells(choice, _CHOICE_FIELDS)]


def has_choices(results: Results) -> bool:
    return any(result.shape not in (YesNo.shape, ItemCount.shape) for result in results.questions)


def _name_columns(fields: Sequence[str]) -> Iterator[str]:
    for name in fields:
        yield from (f"{name}_low", f"{name}_high") if name.endswith("interval") else (name,)


def _list_cells(result: QuestionResult | ChoiceResult, fields: Sequence[str]) -> Iterator[Cell]:
    for name in fields:
        value = getattr(result, name)
        if name.endswith("interval"):
            yield from value or (None, None)
        else:
            yield int(value) if isinstance(value, bool) else value


def _tabulate_background(background: Sequence[BackgroundResult]) -> Iterator[list[Cell]]:
    yield ["key", "text", "sample", "n", "not_shown", "label", "count", "not_asked"]
    for result in background:
        about: list[Cell] = [result.key, result.text, result.sample, result.n, result.not_shown]
        yield from (
            [*about, choice.label, choice.count, result.not_asked] for choice in result.choices
        )


def write_workbook(survey: Survey, results: Results) -> bytes:
    sheets: dict[str, Rows] = {"Results": tabulate_results(results)}
    meanings = _MEANINGS | {name: each.meaning for name, each in _list_extras(results).items()}
    if lists := [result for result in results.questions if result.counts_by_half]:
        sheets["Lists"] = _tabulate_lists(lists)
        meanings["Lists"] = (
            "How many gave each answer to a list. Half 1 had the sensitive statement in theirs, "
            "and the share is their mean answer less that of half 0."
        )
    if has_choices(results):
        sheets["Choices"] = tabulate_choices(results)
    if results.scores:
        sheets["Scores"] = tabulate_scores(results.scores)
        meanings["Scores"] = f"{SCORE_NOTE} {CHANGE_NOTE}"
    if background := read_background(survey):
        sheets["Background"] = _tabulate_background(background)
        meanings["not_shown"] = (
            "How many skipped a background question, or chose an answer that too few did. Such an "
            "answer has a count of 0."
        )
    about: list[Sequence[Cell]] = [
        *describe_survey(survey),
        ["Results", "Final" if results.final else "Not final"],
        ["Responses received", results.received],
        ["Responses counted", results.counted],
        *([["Caution", repeats]] if (repeats := warn_of_repeats(results)) else []),
        [],
        *(
            [card.result.key, line]
            for card in make_cards(survey, results)
            for line in (card.sentence, *card.warnings, *card.notes)
        ),
        [],
        *([name, meaning] for name, meaning in meanings.items()),
    ]
    return write_xlsx({**sheets, "About": about})


def describe_survey(survey: Survey) -> list[list[Cell]]:
    """How every workbook says where its figures come from."""
    shared = list_private_designs(survey)
    rows: list[list[Cell]] = [["Design", survey.design]] if shared else []
    for each in shared:
        design = each.design
        of = f" ({each.choices} choices)" if has_private_choices(survey) else ""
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
        noise = ". Their totals have random noise added" * survey.promises_noise
        rows.append(["Direct questions", f"These answers were sent as chosen{noise}"])
    return [["Survey", survey.title], *rows, ["Smallest group", survey.min_group]]


def draw_results(survey: Survey, results: Results, key: str | None = None) -> bytes:
    """Every private and direct question, or the one with this key."""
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
    notes = [
        legend,
        explain_missing_dots([bar for card in cards for bar in card.bars]),
        f"{'' if results.final else 'Not final.'} {explain_wait(survey, results)}",
        warn_of_repeats(results),
    ]
    return draw_figure(survey.title, [_make_panel(card) for card in cards], notes)


def _make_panel(card: Card) -> Panel:
    result, notes = card.result, [*card.warnings, *card.notes]
    if not card.bars:
        return Panel(result.text, [card.sentence])
    if result.kind == LIST:
        notes.append("Asked in a list: people said only how many statements apply.")
    if result.kind == DIRECT:
        notes.append(f"Asked directly.{' Its counts are noisy.' * bool(result.noise)}")
    if card.rows:
        return Panel(result.text, [card.sentence], card.rows, notes=[card.basis, *notes])
    return Panel(result.text, [f"{card.sentence} Answers: {result.n:,}."], card.bars, notes=notes)
