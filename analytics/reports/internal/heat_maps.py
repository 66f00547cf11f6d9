"""Tables with a row for each group, teams under their department, and a column for each topic."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from analytics.reports.internal.cover import format_size, name_table
from analytics.reports.internal.readings import Reading, Shift, read_figure, read_shift
from analytics.reports.internal.source import ReportGroup, ReportSource
from analytics.reports.internal.topics import Topic, explain_figure, has_figure, name_protection
from analytics.results.groups.figures import GroupTable
from surveys.definition.outcomes import name_yes

MAX_COLUMNS = 8  # So that a table fits a sheet of paper.
MAX_TILES = 4000  # Nobody reads more on one page, and it would load slowly.


@dataclass(frozen=True)
class HeatColumn:
    title: str
    answers: str
    cover: str


@dataclass(frozen=True)
class Tile:
    """It has a `change` only if that is clear."""

    reading: Reading
    change: Shift | None


@dataclass(frozen=True)
class HeatRow:
    """`depth` counts the groups around it. `page` is the path of its own page, if it has one."""

    label: str
    size: str
    depth: int
    page: str
    tiles: Sequence[Tile]


@dataclass(frozen=True)
class HeatMap:
    """The first row is the one that the others are read against."""

    title: str
    columns: Sequence[HeatColumn]
    rows: Sequence[HeatRow]
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class HeatMapper:
    source: ReportSource
    banded: bool

    def list_given(self, topics: Sequence[Topic]) -> list[Topic]:
        """Those that some group has figures for."""
        groups = [group.result for group in self.source.all_groups]
        return [topic for topic in topics if any(has_figure(topic, group) for group in groups)]

    def fit(self, topics: Sequence[Topic]) -> Sequence[Topic]:
        return topics[: MAX_TILES // max(len(self.source.all_groups), 1)]

    def draw_tables(self, topics: Sequence[Topic]) -> list[HeatMap]:
        """One for each background question that lies within no other."""
        maps = []
        for table in self.source.groups.tables:
            if not table.within:
                family = self._list_family(table)
                groups = self._nest([g for g in self.source.all_groups if g.table.by in family])
                notes = [note for each in family.values() for note in self._explain(each)]
                maps += self._draw(name_table(table), topics, groups, notes)
        return maps

    def draw_within(self, outer: ReportGroup, topics: Sequence[Topic]) -> list[HeatMap]:
        if not (inner := [group for group in self.source.list_within(outer) if group.has_page]):
            return []
        title = f"Within {outer.result.label}"
        return self._draw(title, topics, self._nest([outer, *inner]), [])

    def _list_family(self, outer: GroupTable) -> dict[str, GroupTable]:
        family = {outer.by: outer}
        for table in self.source.groups.tables:
            if table.within in family:
                family[table.by] = table
        return family

    def _nest(self, groups: Sequence[ReportGroup]) -> list[tuple[ReportGroup, int]]:
        """Each with its depth. A group whose outer one has no row comes last, on its own."""
        inner: dict[tuple[str, str] | None, list[ReportGroup]] = {}
        outermost = groups[0].table.by if groups else ""
        named = {group.key for group in groups if group.has_page}
        for group in groups:
            # The other group of an inner table has people from every outer group.
            if group.has_page or (group.result.shown and group.table.by == outermost):
                parent = group.parent_key if group.parent_key in named else None
                inner.setdefault(parent, []).append(group)

        def descend(key: tuple[str, str] | None, depth: int) -> list[tuple[ReportGroup, int]]:
            rows = []
            for group in inner.get(key, ()):
                rows.append((group, depth))
                if group.has_page:
                    rows += descend(group.key, depth + 1)
            return rows

        return descend(None, 0)

    def _explain(self, table: GroupTable) -> list[str]:
        name, notes = name_table(table), []
        if not table.split:
            fewest = self.source.groups.fewest
            return [f"{name}: no group can be shown, as each has fewer than {fewest} people."]
        # A choice that nobody gave is listed too, or the note would tell that somebody gave one.
        question = next(each for each in self.source.questions if each.key == table.by)
        shown = {group.label for group in table.groups if group.shown and not group.other}
        if rare := [choice for choice in question.choices if choice not in shown]:
            notes.append(f"Too few people for a row of their own: {name_yes(rare)}.")
        for group in table.groups:
            if group.incomplete:
                notes.append(f"Some people of “{group.label}” are counted as not stated.")
        return notes

    def _draw(
        self,
        title: str,
        topics: Sequence[Topic],
        groups: Sequence[tuple[ReportGroup, int]],
        notes: Sequence[str],
    ) -> list[HeatMap]:
        if not any(group.has_page for group, _ in groups):
            return [HeatMap(title, [], [], notes)]
        parts, maps = max(ceil(len(topics) / MAX_COLUMNS), 1), []
        for part in range(parts):
            first, end = (ceil(len(topics) * edge / parts) for edge in (part, part + 1))
            shown = topics[first:end]
            rows = [self._draw_row(shown, *each) for each in ((None, 0), *groups)]
            columns = [
                HeatColumn(each.title, explain_figure(each), name_protection(each))
                for each in shown
            ]
            name = f"{title} ({part + 1} of {parts})" if parts > 1 else title
            maps.append(HeatMap(name, columns, rows, [] if part else notes))
        return maps

    def _draw_row(self, topics: Sequence[Topic], group: ReportGroup | None, depth: int) -> HeatRow:
        tiles = []
        for topic in topics:
            shift = read_shift(self.source, topic, group)
            clear = shift if shift and shift.verdict else None
            tiles.append(Tile(read_figure(self.source, topic, group), clear))
        if group is None:
            return HeatRow(
                "Everyone", format_size(self.source.everyone.n, self.banded), 0, "", tiles
            )
        page = f"{group.table.by}/{group.place}/" if group.has_page else ""
        return HeatRow(
            group.result.label, format_size(group.result.n, self.banded), depth, page, tiles
        )
