"""Reads a row's `relevant` as a condition, and its `choice_filter` as lying within a question.

Either is taken only if Twocoin would then ask exactly the people whom the form would. To find out,
each comparison is tried on every answer that its question can have, and on a missing one.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce

from surveys.authoring.importing.xlsform.expressions import (
    BEYOND,
    Comparison,
    Expression,
    Junction,
    Negation,
    Operand,
    list_conjuncts,
    parse_expression,
)
from surveys.authoring.importing.xlsform.outline import AskedRow
from surveys.authoring.importing.xlsform.rows import Changes, NoMatch, Option, XlsRow, cite
from surveys.common.lists import join_first
from surveys.definition.answer_types import TickAll
from surveys.definition.questions import BACKGROUND, PRIVATE

# A rule has, for each question, the places of the answers of which one must be given. The empty
# rule always holds, and None stands for a rule that never does.
Rule = dict[AskedRow, frozenset[int]]
_MISSING = -1
_ONE_TICK = "Twocoin can only ask whether any one of some choices was ticked"
_NO_CASCADE = "Twocoin can only offer the choices that lie under one earlier answer"


class Routing:
    """A form's conditions. Read its rows in order, and put each question into `asked`."""

    def __init__(self, changes: Changes) -> None:
        self.changes = changes
        self.asked: dict[str, AskedRow] = {}
        # Each row has either its rule or the reason why its condition is left out.
        self._rules: dict[XlsRow, Rule | None] = {}
        self._causes: dict[XlsRow, NoMatch] = {}

    def find(self, name: str) -> AskedRow:
        if name not in self.asked:
            raise NoMatch(f"{cite(name)} is not among the questions that are asked before it")
        if self.asked[name].kind == PRIVATE:
            raise NoMatch(
                f"{cite(name)} is private, and what is shown next would give its answer away. "
                "Only a direct or background question, without coins, can decide what is shown"
            )
        return self.asked[name]

    def read(self, row: XlsRow) -> None:
        try:
            rule = self._evaluate(parse_expression(row.relevant or "true()"), negated=False)
            self._rules[row] = rule and self._exclude_missing(rule, row)
        except NoMatch as cause:
            self._causes[row] = cause

    def check_shown(self, row: XlsRow) -> None:
        for each in (*row.groups, row):
            if self._rules.get(each, {}) is None:
                condition = f"the condition in row {each.number}, {cite(each.relevant)},"
                if each is row:
                    condition = f"its condition {cite(row.relevant)}"
                raise NoMatch(f"no answer meets {condition} so nobody sees it")

    def combine(self, rows: Iterable[XlsRow]) -> tuple[Rule, bool]:
        """Join these rows' rules, and say whether all were kept. List any that was left out."""
        combined: Rule = {}
        whole = True
        for row in rows:
            try:
                if row in self._causes:
                    raise self._causes[row]
                if (both := _intersect(combined, self._rules[row])) is None:
                    raise NoMatch("it contradicts the condition of its group")
                combined = both
            except NoMatch as cause:
                self.changes.lose_condition(row, "condition", row.relevant, cause)
                whole = False
        return combined, whole

    def _evaluate(self, expression: Expression, negated: bool) -> Rule | None:
        match expression:
            case Negation(part):
                return self._evaluate(part, not negated)
            case Junction(both, parts):
                rules = [self._evaluate(part, negated) for part in parts]
                always: Rule | None = {}
                if both != negated:
                    return reduce(_intersect, rules, always)
                return reduce(_unite, rules, None)
        if expression.left.kind != "ANSWER" or not expression.right.fixed:
            raise NoMatch(BEYOND)
        source = self.find(expression.left.text)
        if source.type == TickAll.name:
            return _tidy({source: _find_ticks(expression, source, negated)})
        stored = {_MISSING: ""} | {n: each.name for n, each in enumerate(source.answers.options)}
        if expression.function == "counted":
            stored = {place: str(int(place != _MISSING)) for place in stored}
        holding = [n for n, value in stored.items() if expression.holds_for(value) != negated]
        return _tidy({source: frozenset(holding)})

    def _exclude_missing(self, rule: Rule, row: XlsRow) -> Rule | None:
        """Refuse a rule that a missing answer can meet, since in Twocoin it meets no condition."""
        certain = [{source: places for source, places in rule.items() if _MISSING not in places}]
        certain += [self._rules.get(group) or {} for group in row.groups]
        for source in sorted(rule, key=lambda source: source.row.number):
            if _MISSING in rule[source] and not self._is_answered(source.row, row, certain):
                raise NoMatch(
                    f"it also holds when {cite(source.row.name)} has no answer, and Twocoin's "
                    f"conditions never do. To keep it, add “and ${{{source.row.name}}} != ''”"
                )
            certain.append({source: rule[source] - {_MISSING}})
        return _tidy({source: places - {_MISSING} for source, places in rule.items()})

    def _is_answered(self, source: XlsRow, row: XlsRow, certain: Sequence[Rule]) -> bool:
        """Say whether everyone who gets as far as `row` must have answered `source`."""
        for each in (*source.groups, source):
            if each in row.groups:
                continue
            if (needs := self._rules.get(each)) is None:
                return False
            for asked, places in needs.items():
                if not any(asked in rule and rule[asked] <= places for rule in certain):
                    return False
        return source.required


def _find_ticks(comparison: Comparison, source: AskedRow, negated: bool) -> frozenset[int]:
    names = [option.name for option in source.answers.options]
    if comparison.function == "selected" and not negated:
        return frozenset(n for n, name in enumerate(names) if comparison.holds_for(name))
    if comparison.function == "counted":
        none, *some = (comparison.holds_for(str(n)) != negated for n in range(len(names) + 1))
        if all(some) and not none:
            return frozenset(range(len(names)))
    not_empty = "=" if negated else "!="
    if not (comparison.function or comparison.right.text) and comparison.sign == not_empty:
        return frozenset(range(len(names)))
    raise NoMatch(_ONE_TICK)


def _intersect(one: Rule | None, other: Rule | None) -> Rule | None:
    if one is None or other is None:
        return None
    shared = {source: one[source] & other[source] for source in one.keys() & other.keys()}
    for source, places in shared.items():
        if source.type == TickAll.name and places not in (one[source], other[source]):
            raise NoMatch(_ONE_TICK)
    return _tidy(one | other | shared)


def _unite(one: Rule | None, other: Rule | None) -> Rule | None:
    if one is None or other is None:
        return other if one is None else one
    if not (one and other):
        return {}
    differing = [source for source in one | other if one.get(source) != other.get(source)]
    if len(differing) > 1 or one.keys() != other.keys():
        raise NoMatch("Twocoin can join conditions on different questions only by “and”")
    return _tidy({source: one[source] | other[source] for source in one})


def _tidy(rule: Rule) -> Rule | None:
    """Drop each question for which every answer will do, a missing one included."""
    if not all(rule.values()):
        return None
    return {source: places for source, places in rule.items() if len(places) <= len(source.labels)}


def nest(inner: AskedRow, routing: Routing) -> None:
    """Put a question within the last one that its filter names.

    A filter may name every level above, as in `region = ${region} and town = ${town}`.
    """
    columns: dict[AskedRow, str] = {}
    for part in list_conjuncts(parse_expression(inner.row.choice_filter)):
        match part:
            case Comparison(Operand("COLUMN", column), "=", Operand("ANSWER", name), "") if (
                columns.setdefault(routing.find(name), column) == column
            ):
                pass
            case _:
                raise NoMatch(_NO_CASCADE)
    if not columns:
        raise NoMatch(_NO_CASCADE)
    outer = max(columns, key=lambda asked: asked.row.number)
    if any(asked.kind != BACKGROUND for asked in (inner, *columns)):
        names = join_first([cite(asked.row.name) for asked in columns])
        raise NoMatch(f"a cascade needs background questions. Give that kind to it and to {names}")
    paths = [_trace(outer, place) for place in range(len(outer.labels))]
    if not columns.keys() <= paths[0].keys():
        raise NoMatch(_NO_CASCADE)
    offered: list[Option] = []
    parents, unreachable = [], []
    for option in inner.answers.options:
        wanted = {asked: option.columns.get(column) for asked, column in columns.items()}
        under = [place for place, path in enumerate(paths) if wanted.items() <= path.items()]
        offered += [option] * len(under)
        parents += under
        if not under:
            unreachable.append(cite(option.name))
    if len(offered) < 2:
        raise NoMatch(
            f"fewer than two of its choices lie under an answer to {cite(outer.row.name)}"
        )
    answers = replace(inner.answers, options=offered)
    answers.find_type(BACKGROUND)
    inner.answers, inner.within, inner.parents = answers, outer, parents
    if unreachable:
        routing.changes.add(
            inner.row,
            f"These choices are left out, because they lie under no answer to "
            f"{cite(outer.row.name)}: {join_first(unreachable, 12)}.",
        )


def _trace(asked: AskedRow, place: int) -> dict[AskedRow, str]:
    """Return the name of this answer, and of each answer that it lies under."""
    above = _trace(asked.within, asked.parents[place]) if asked.within else {}
    return above | {asked: asked.answers.options[place].name}
