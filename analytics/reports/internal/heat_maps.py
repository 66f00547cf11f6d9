"""Tables with a row for each group, teams under their department, and a column for each topic."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from analytics.reports.internal.figures import Reading, Shift, TopicFigure
from analytics.reports.internal.source import (
    GroupKey,
    ReportGroup,
    ReportSource,
    format_size,
    name_table,
)
from analytics.reports.internal.topics import Topic
from analytics.results.groups import GroupTable
from surveys.definition.outcomes import name_yes

MAX_COLUMNS = 8  # So that a table fits a sheet of paper.


@dataclass(frozen=True)
class HeatColumn:
    title: str
    answers: str
    cover: str


@dataclass(frozen=True)
class Tile:
    """A cell of a heat map. It shows a `change` only if the change is clear."""

    reading: Reading
    change: Shift | None


@dataclass(frozen=True)
class HeatRow:
    """A group's row. `depth` counts the groups around it, and `page` is the path to its page."""

    label: str
    size: str
    depth: int
    page: str
    tiles: Sequence[Tile]


@dataclass(frozen=True)
class HeatMap:
    """A table of groups. Its first row has everyone's figures, to compare the others with."""

    title: str
    columns: Sequence[HeatColumn]
    rows: Sequence[HeatRow]
    notes: Sequence[str] = ()


def draw_tables(source: ReportSource, topics: Sequence[Topic]) -> list[HeatMap]:
    """Draw each background question that lies within no other, with those that lie within it."""
    maps = []
    for outer in (table for table in source.groups.tables if not table.within):
        family = {outer.by: outer}
        for table in source.groups.tables:
            if table.within in family:
                family[table.by] = table
        # Only the outer table shows its other group. An inner table's mixes all the outer groups.
        groups = [
            group
            for group in source.all_groups
            if group.table.by in family
            and (group.has_page or (group.result.shown and group.table is outer))
        ]
        notes = [note for table in family.values() for note in _explain_gaps(source, table)]
        maps += _draw(source, name_table(outer), topics, groups, notes)
    return maps


def draw_within(source: ReportSource, topics: Sequence[Topic], outer: ReportGroup) -> list[HeatMap]:
    """Draw a group with the groups that lie within it, if any of those has a page."""
    family = {outer.key: outer}
    for group in source.all_groups:
        if group.parent_key in family:
            family[group.key] = group
    groups = [group for group in family.values() if group.has_page]
    title = f"Within {outer.result.label}"
    return _draw(source, title, topics, groups, []) if len(groups) > 1 else []


def _explain_gaps(source: ReportSource, table: GroupTable) -> list[str]:
    if not table.split:
        name, fewest = name_table(table), source.groups.fewest
        return [f"{name}: no group can be shown, as each has fewer than {fewest} people."]
    # A choice that nobody gave is listed too, or the note would tell that somebody gave one.
    question, notes = next(each for each in source.questions if each.key == table.by), []
    shown = {group.label for group in table.groups if group.shown and not group.other}
    if rare := [choice for choice in question.choices if choice not in shown]:
        notes.append(f"Too few people for a row of their own: {name_yes(rare)}.")
    incomplete = (group.label for group in table.groups if group.incomplete)
    return notes + [f"Some people of “{label}” are counted as not stated." for label in incomplete]


def _draw(
    source: ReportSource,
    title: str,
    topics: Sequence[Topic],
    groups: Sequence[ReportGroup],
    notes: Sequence[str],
) -> list[HeatMap]:
    """Draw one heat map or, if the topics are too many for one, several of even width."""
    if not any(group.has_page for group in groups):
        return [HeatMap(title, [], [], notes)]
    nested, parts, maps = _nest(groups), max(ceil(len(topics) / MAX_COLUMNS), 1), []
    for part in range(parts):
        first, end = (ceil(len(topics) * edge / parts) for edge in (part, part + 1))
        shown = topics[first:end]
        rows = [_draw_row(source, shown, *each) for each in ((None, 0), *nested)]
        columns = [HeatColumn(each.title, each.caption, each.protection) for each in shown]
        name = f"{title} ({part + 1} of {parts})" if parts > 1 else title
        maps.append(HeatMap(name, columns, rows, [] if part else notes))
    return maps


def _nest(groups: Sequence[ReportGroup]) -> list[tuple[ReportGroup, int]]:
    """Put each group under its outer one, with its depth. If that has no row, it comes last."""
    inner: dict[GroupKey | None, list[ReportGroup]] = {}
    named = {group.key for group in groups if group.has_page}
    for group in groups:
        inner.setdefault(group.parent_key if group.parent_key in named else None, []).append(group)

    def descend(key: GroupKey | None, depth: int) -> Iterator[tuple[ReportGroup, int]]:
        for group in inner.get(key, ()):
            yield group, depth
            if group.has_page:
                yield from descend(group.key, depth + 1)

    return list(descend(None, 0))


def _draw_row(
    source: ReportSource, topics: Sequence[Topic], group: ReportGroup | None, depth: int
) -> HeatRow:
    tiles = []
    for figure in (TopicFigure(source, topic, group) for topic in topics):
        shift = figure.read_shift()
        tiles.append(Tile(figure.read(), shift if shift and shift.verdict else None))
    label, n = (group.result.label, group.result.n) if group else ("Everyone", source.everyone.n)
    page = f"{group.table.by}/{group.place}/" if group and group.has_page else ""
    return HeatRow(label, format_size(n, source.banded), depth, page, tiles)
