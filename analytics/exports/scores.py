"""The scores as a table: everyone's, and then each group's."""

from collections.abc import Iterator, Sequence

from analytics.results.groups import GroupResults, Standout
from analytics.results.scores import Change, ScoreResult
from surveys.common.spreadsheets.writing import Cell

CHANGE_COLUMNS = ("change", "change_low", "change_high", "change_clear")
SCORE_NOTE = (
    "A score is the mean of its questions' shares. Its `direction` is 1 if higher is better, −1 if "
    "it is worse, and 0 if nobody has said which."
)
CHANGE_NOTE = (
    "`change` is since the last wave, with its 95% interval. `change_clear` is 1 if it is more "
    "than chance explains, after allowing for the number of changes."
)


def tabulate_scores(
    scores: Sequence[ScoreResult], groups: GroupResults | None = None
) -> Iterator[list[Cell]]:
    """Everyone's lines have no `by` and no `group`."""
    yield [
        *("by", "group", "name", "questions", "kind", "direction"),
        *("estimate", "interval_low", "interval_high", *CHANGE_COLUMNS, "stands_out"),
    ]
    yield from ([None, None, *_list_cells(score), None] for score in scores)
    if groups is None:
        return
    marks = {(s.by, s.group, s.score): name_standout(s) for s in groups.standouts}
    for table in groups.tables:
        for group in table.groups:
            for score in group.scores:
                mark = None if group.other else marks.get((table.by, group.label, score.name))
                yield [table.by, group.label, *_list_cells(score), mark]


def name_standout(standout: Standout | None) -> str | None:
    if standout is None:
        return None
    return "higher" if standout.higher else "lower"


def list_change_cells(change: Change | None) -> list[Cell]:
    if change is None:
        return [None] * len(CHANGE_COLUMNS)
    return [change.estimate, *change.interval, int(change.clear)]


def _list_cells(score: ScoreResult) -> list[Cell]:
    return [
        *(score.name, " ".join(score.questions), score.kind, score.direction, score.estimate),
        *(score.interval or (None, None)),
        *list_change_cells(score.change),
    ]
