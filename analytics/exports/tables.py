"""The tables of results. Each column is declared once, for the CSV files and the workbooks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from analytics.results.groups import GroupResults, Standout
from analytics.results.overall import Results
from analytics.results.owners import BackgroundResult
from analytics.results.scores import ScoreResult
from surveys.common.spreadsheets.writing import Cell
from surveys.definition.questions import LIST

SCORE_NOTE = (
    "A score is the mean of its questions' shares. Its `direction` is 1 if higher is better, −1 if "
    "it is worse, and 0 if nobody has said which."
)
CHANGE_NOTE = (
    "`change` is since the last wave, with its 95% interval. `change_clear` is 1 if it is more "
    "than chance explains, after allowing for the number of changes."
)


class Field:
    """A column, which holds the figure of its own name or the one at a `path` like "fit.p_value".

    An interval takes two columns, whose names end in `_low` and `_high`.
    """

    def __init__(self, name: str, meaning: str = "", path: str = "") -> None:
        self.name, self.meaning = name, meaning
        self.figure, _, self.part = (path or name).partition(".")
        self.is_interval = (path or name).endswith("interval")
        self.headings = [f"{name}_low", f"{name}_high"] if self.is_interval else [name]

    def read(self, line: Mapping[str, Any]) -> Sequence[Cell]:
        value = line[self.figure]
        if self.part and value is not None:
            value = getattr(value, self.part)
        if self.is_interval:
            return value or [None, None]
        if isinstance(value, list | tuple):
            return [" ".join(value) or None]
        return [int(value) if isinstance(value, bool) else value]


@dataclass(frozen=True)
class ResultTable:
    """Iterating gives the headings and then each line's cells. `note` explains the whole table."""

    fields: Sequence[Field]
    lines: Iterable[Mapping[str, Any]]
    note: str = ""

    def __iter__(self) -> Iterator[list[Cell]]:
        yield [heading for field in self.fields for heading in field.headings]
        for line in self.lines:
            yield [cell for field in self.fields for cell in field.read(line)]


def list_fields(*names: str) -> list[Field]:
    return [Field(name) for name in names]


_ESTIMATES = [
    Field(
        "unbiased_estimate",
        "The share of true yeses, as a fraction. By chance it can leave 0 to 1.",
    ),
    Field("estimate", "The same, held between 0 and 1. This is the figure to report."),
    Field("standard_error"),
    Field("interval", "The 95% interval. Use it if you looked once, after closing."),
    Field("anytime_interval", "A 95% interval that holds however often you looked."),
]
_RESULTS = [
    *list_fields("key", "text"),
    Field("n", "How many people answered. Figures are empty where too few did."),
    Field("yes", "How many of those answers arrived as yes, after any randomizing."),
    *_ESTIMATES,
    Field("warnings"),
    Field("kind", "Private answers were randomized. Direct ones were sent as chosen."),
    Field("type"),
    Field("epsilon", "A private question's own ε. A direct question has none."),
    Field("top", "How many of a scale's last choices count as yes in its line of the results."),
    Field(
        "mean", "Of a number or a scale. Numbered choices count as their numbers, others from 1."
    ),
    *list_fields("mean_interval", "median"),
    Field(
        "noise", "The standard deviation of the random noise in each count, or 0 if they are exact."
    ),
    Field(
        "reverse", "1 if a scale's first choices count as yes instead. Its mean stays as answered."
    ),
    Field(
        "not_applicable", "How many gave that answer. They are not in n, or in any share or mean."
    ),
    Field("asked_if", "The condition for being shown the question. The others are not in n."),
    Field("asked", "How many met that condition, in a survey that gives every row."),
]
_METHODS = [
    Field(
        "method",
        "A question's own method. For crosswise, yes counts “the same”, and “different” for those "
        "who had the opposite question.",
        "method.name",
    ),
    Field(
        "fit_statistic",
        "G², which tests whether the two halves of an extended crosswise agree.",
        "fit.statistic",
    ),
    Field("fit_p_value", "Below 0.05, that is evidence that they do not.", "fit.p_value"),
]
_LISTS = [
    Field(
        "no_cover_all",
        "How many said that all of the long list applies, which shows a yes.",
        "no_cover.all",
    ),
    Field("no_cover_none", "How many said that none does, which shows a no.", "no_cover.none"),
    Field(
        "design_effect_statistic",
        "Blair and Imai's test of a list, with Bonferroni's correction and no moment selection.",
        "design_effect.statistic",
    ),
    Field(
        "design_effect_p_value",
        "Below 0.05, that is evidence that the sensitive statement changed the other answers.",
        "design_effect.p_value",
    ),
]
CHANGE = [
    Field("change", path="change.estimate"),
    Field("change", path="change.interval"),
    Field("change_clear", path="change.clear"),
]


def tabulate_results(results: Results) -> ResultTable:
    """Give a line for each question. The columns have the names of the API's fields."""
    methods = _METHODS if any(result.method for result in results.questions) else []
    lists = _LISTS if any(result.kind == LIST for result in results.questions) else []
    return ResultTable([*_RESULTS, *methods, *lists], map(vars, results.questions))


def has_choices(results: Results) -> bool:
    return any(result.answer_type.takes_yes for result in results.questions)


def tabulate_choices(results: Results) -> ResultTable:
    """Give a line for each choice, and for each range of a number."""
    fields = list_fields("key", "text", "kind", "type", "n", "label")
    count = Field("count", "How many answers arrived as this choice, after any randomizing.")
    lines = (
        vars(q) | vars(each) for q in results.questions for each in q.choices or q.ranges or ()
    )
    return ResultTable([*fields, count, *_ESTIMATES], lines)


def tabulate_lists(results: Results) -> ResultTable:
    lines = (
        {**vars(result), "half": half, "answer": answer, "count": count}
        for result in results.questions
        for half, counts in enumerate(result.counts_by_half or ())
        for answer, count in enumerate(counts)
    )
    note = (
        "How many gave each answer to a list. Half 1 had the sensitive statement in theirs, and "
        "the share is their mean answer less that of half 0."
    )
    return ResultTable(list_fields("key", "text", "half", "answer", "count"), lines, note)


def tabulate_background(background: Sequence[BackgroundResult]) -> ResultTable:
    fields = [
        *list_fields("key", "text", "sample", "n"),
        Field(
            "not_shown",
            "How many skipped a background question, or chose an answer that too few did. Such an "
            "answer has a count of 0.",
        ),
        *list_fields("label", "count", "not_asked"),
    ]
    return ResultTable(fields, (vars(q) | vars(each) for q in background for each in q.choices))


def tabulate_scores(
    scores: Sequence[ScoreResult], groups: GroupResults | None = None
) -> ResultTable:
    """Give everyone's scores, which have no `by` and no `group`, and then each group's."""
    lines = [{**vars(score), "by": None, "group": None, "stands_out": None} for score in scores]
    standouts = {(s.by, s.group, s.score): s for s in groups.standouts} if groups else {}
    for table in groups.tables if groups else ():
        for group in table.groups:
            for score in group.scores:
                gap = None if group.other else standouts.get((table.by, group.label, score.name))
                place = {"by": table.by, "group": group.label, "stands_out": name_standout(gap)}
                lines.append(vars(score) | place)
    names = "by", "group", "name", "questions", "kind", "direction", "estimate", "interval"
    fields = [*list_fields(*names), *CHANGE, Field("stands_out")]
    return ResultTable(fields, lines, f"{SCORE_NOTE} {CHANGE_NOTE}")


def name_standout(standout: Standout | None) -> str | None:
    if standout is None:
        return None
    return "higher" if standout.higher else "lower"
