"""Reads and writes a condition as people type it, as in: dept = Sales | Support; age >= 18."""

import json
import re
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError

from surveys.authoring.importing.methods import read_json_cell
from surveys.authoring.schema import ConditionField
from surveys.common.quoting import quote
from surveys.definition.conditions import Clause, Condition

# This word starts a section without a condition, after one with a condition and the same heading.
NO_CONDITION = "always"
# Longer conditions can be written as JSON.
_LONGEST = 20_000
_SIGN = "[=!<>]=|[=<>≥≤≠]"
_CLAUSE = re.compile(rf"([^=<>≥≤≠]+?)({_SIGN})(.*)")
# "Research and Development" is one answer, so "and" separates only in front of a key and a sign.
_BETWEEN_CLAUSES = re.compile(rf"[;\n]| (?:and|&) (?=\w{{1,32}} ?(?:{_SIGN}))", re.IGNORECASE)
# For each sign, the end of the range that it sets and how far that lies from its number.
_ENDS = {">=": ("min", 0), "≥": ("min", 0), ">": ("min", 1)}
_ENDS |= {"<=": ("max", 0), "≤": ("max", 0), "<": ("max", -1)}


def read_condition(cell: str, place: str) -> dict[str, Any]:
    """Read a condition with its names as typed. `link_questions` later turns them into keys."""
    if cell.startswith("{"):
        return dict(read_json_cell(cell, ConditionField(), place))
    try:
        return {} if cell.casefold() == NO_CONDITION else _read_clauses(cell)
    except ValueError as error:
        raise ValidationError(f"{place}, {error}") from None


def _read_clauses(cell: str) -> dict[str, Any]:
    if len(cell) > _LONGEST:
        raise ValueError(f"the condition is longer than {_LONGEST:,} characters.")
    condition: dict[str, Any] = {}
    for clause in filter(None, (" ".join(each.split()) for each in _BETWEEN_CLAUSES.split(cell))):
        if not (found := _CLAUSE.match(clause)):
            raise ValueError(
                f"{quote(clause)} is no condition. Name an earlier question and its answers, as in "
                "“dept = Sales | Support” or “age >= 18”, and put a semicolon between conditions."
            )
        name, sign, answers = (part.strip() for part in found.groups())
        if sign in ("!=", "≠"):
            raise ValueError(f"list the answers that do show it, in place of {quote(clause)}.")
        earlier = condition.get(name, {})
        if earlier and not (sign in _ENDS and isinstance(earlier, dict)):
            raise ValueError(f"{quote(name)} is named twice. Put | between its answers.")
        if sign not in _ENDS:
            condition[name] = [each.strip() for each in answers.split("|") if each.strip()]
            continue
        end, step = _ENDS[sign]
        if end in earlier or not re.fullmatch("[-−]?[0-9]{1,15}", answers):
            raise ValueError(f"{quote(clause)} must give a whole number, and each end only once.")
        condition[name] = earlier | {end: int(answers.replace("−", "-")) + step}
    return condition


def write_condition(condition: Condition) -> str:
    """Write a condition as people type it, or as JSON if its labels would then be misread."""
    typed = "; ".join(map(_write_clause, condition.clauses))
    with suppress(ValueError):
        if _read_clauses(typed) == condition.to_json():
            return typed
    return json.dumps(condition.to_json(), ensure_ascii=False)


def _write_clause(clause: Clause) -> str:
    if not clause.is_range:
        return f"{clause.key} = {' | '.join(clause.answers)}"
    ends = {">=": clause.min, "<=": clause.max}
    return "; ".join(f"{clause.key} {sign} {end}" for sign, end in ends.items() if end is not None)
