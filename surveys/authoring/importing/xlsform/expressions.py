"""Parses the small part of XPath that can be a condition, a range or a cascade."""

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from surveys.authoring.importing.xlsform.rows import NoMatch

_LONGEST, _DEEPEST = 10_000, 30
_GRAMMAR = r"""
    ?start: either
    ?either: both (_OR both)*
    ?both: term (_AND term)*
    ?term: "(" either ")"
        | "not" "(" either ")" -> negation
        | "true" "(" ")" -> true
        | "false" "(" ")" -> false
        | "selected" "(" ANSWER "," (TEXT | NUMBER) ")" -> selected
        | "count-selected" "(" ANSWER ")" SIGN NUMBER -> counted
        | _operand SIGN _operand -> comparison
    _operand: ANSWER | SELF | COLUMN | TEXT | NUMBER
    _OR: /or\b/
    _AND: /and\b/
    SIGN: /[!<>]?=|[<>]/
    ANSWER: /\$\{[^}\s]+\}/
    SELF: "."
    COLUMN: /[^\W\d][\w.-]*/
    TEXT: /'[^']*'|"[^"]*"/
    NUMBER.2: /-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)/
    %ignore /\s+/
"""
_SIGNS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_RANKS = ("COLUMN", "SELF", "ANSWER", "TEXT", "NUMBER")
BEYOND = "Twocoin can only compare earlier answers with fixed values"


@dataclass(frozen=True)
class Operand:
    """A side of a comparison. `kind` is from the grammar, and `text` has no quotes or braces."""

    kind: str
    text: str

    @property
    def fixed(self) -> bool:
        return self.kind in ("TEXT", "NUMBER")


@dataclass(frozen=True)
class Comparison:
    """A fixed value always stands on the right. `function` is `selected`, `counted` or empty."""

    left: Operand
    sign: str
    right: Operand
    function: str = ""

    def holds_for(self, stored: str) -> bool:
        """Compare as XPath does: as texts for = and != with a text, and otherwise as numbers."""
        if self.function == "selected":
            return bool(stored) and stored == self.right.text.strip()
        if self.right.kind == "TEXT" and self.sign in ("=", "!="):
            return _SIGNS[self.sign](stored, self.right.text)
        return _SIGNS[self.sign](read_number(stored), read_number(self.right.text))


@dataclass(frozen=True)
class Junction:
    """An `and` if `both` is set, or else an `or`. Without parts, they are true and false."""

    both: bool
    parts: tuple["Expression", ...] = ()


@dataclass(frozen=True)
class Negation:
    part: "Expression"


Expression = Comparison | Junction | Negation


def parse_expression(text: str) -> Expression:
    from lark import LarkError  # Web processes load it only when a form arrives.

    if len(text) > _LONGEST:
        raise NoMatch(f"it is longer than {_LONGEST:,} characters")
    try:
        return _build(_make_parser().parse(text), 0)
    except LarkError:
        raise NoMatch(BEYOND) from None


def list_conjuncts(expression: Expression) -> Iterator[Expression]:
    if isinstance(expression, Junction) and expression.both:
        for part in expression.parts:
            yield from list_conjuncts(part)
    else:
        yield expression


def read_number(text: str) -> float:
    """Read a number as XPath does. Any other text, or a missing answer, becomes NaN."""
    return float(text if re.fullmatch(r"\s*-?([0-9]+\.?[0-9]*|\.[0-9]+)\s*", text) else "nan")


@cache
def _make_parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr")


def _build(tree: Any, depth: int) -> Expression:
    if depth > _DEEPEST:
        raise NoMatch("its brackets are nested too deeply")
    match tree.data, tree.children:
        case ("both" | "either" | "true" | "false") as name, parts:
            built = tuple(_build(part, depth + 1) for part in parts)
            return Junction(name in ("both", "true"), built)
        case "negation", [part]:
            return Negation(_build(part, depth + 1))
        case "selected", [answer, value]:
            return Comparison(_read_operand(answer), "=", _read_operand(value), "selected")
    left, sign, right = tree.children
    if _RANKS.index(left.type) > _RANKS.index(right.type):
        left, sign, right = right, _MIRRORED.get(sign, sign), left
    function = "counted" if tree.data == "counted" else ""
    return Comparison(_read_operand(left), str(sign), _read_operand(right), function)


def _read_operand(token: Any) -> Operand:
    inner = {"ANSWER": slice(2, -1), "TEXT": slice(1, -1)}.get(token.type, slice(None))
    return Operand(token.type, str(token)[inner])
