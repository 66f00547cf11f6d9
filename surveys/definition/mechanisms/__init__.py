"""A mechanism is what happens to an answer between the respondent's mind and the data.

Every question has one. A survey's coins are in `throws.py`, and a question's own method is an
`OwnMethod`, listed in `registry.py`. `FieldDesign`, `ChoiceDesign` and `ListDesign` describe the
columns of data files.
"""

from surveys.definition.mechanisms.base import (
    DesignError,
    Mechanism,
    format_epsilon,
    format_fraction,
)
from surveys.definition.mechanisms.field import FieldDesign
from surveys.definition.mechanisms.forced import ChoiceDesign, Design
from surveys.definition.mechanisms.item_list import ItemList, ListDesign
from surveys.definition.mechanisms.own_method import OwnMethod
from surveys.definition.mechanisms.plain import DIRECT
from surveys.definition.mechanisms.registry import DESIGNS, METHOD_FORMS, NAMED, OWN_METHODS
from surveys.definition.mechanisms.throws import DIE, THREE_COIN, TWO_COIN, Throw
from surveys.definition.mechanisms.wheel import Wheel

__all__ = [
    "DESIGNS",
    "DIE",
    "DIRECT",
    "METHOD_FORMS",
    "NAMED",
    "OWN_METHODS",
    "THREE_COIN",
    "TWO_COIN",
    "ChoiceDesign",
    "Design",
    "DesignError",
    "FieldDesign",
    "ItemList",
    "ListDesign",
    "Mechanism",
    "OwnMethod",
    "Throw",
    "Wheel",
    "format_epsilon",
    "format_fraction",
]
