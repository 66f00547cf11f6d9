"""The shapes that an answer can take.

A new type is a module here and an entry in `_ALL`, with a template if no existing widget suits it.
It extends the type whose shape of results it shares, since `analytics` has one estimator for each
shape. A direct question can have any type. Other mechanisms list the types that they allow.
"""

from surveys.definition.answer_types.base import AnswerType
from surveys.definition.answer_types.choices import (
    OneChoice,
    Scale,
    WordedReports,
    YesNo,
    find_points,
)
from surveys.definition.answer_types.codes import (
    NOT_APPLICABLE,
    NOT_APPLICABLE_CODE,
    SKIP,
    is_counted,
)
from surveys.definition.answer_types.item_count import ItemCount
from surveys.definition.answer_types.numbers import WholeNumber
from surveys.definition.answer_types.ticks import TickAll

_ALL: list[type[AnswerType]] = [YesNo, OneChoice, Scale, WholeNumber, TickAll]
# The types that an owner chooses from. A list has a type of its own.
TYPES = {each.name: each for each in _ALL}
ALL_TYPES = TYPES | {ItemCount.name: ItemCount}

__all__ = [
    "ALL_TYPES",
    "NOT_APPLICABLE",
    "NOT_APPLICABLE_CODE",
    "SKIP",
    "AnswerType",
    "ItemCount",
    "OneChoice",
    "Scale",
    "TickAll",
    "WholeNumber",
    "WordedReports",
    "YesNo",
    "find_points",
    "is_counted",
]
