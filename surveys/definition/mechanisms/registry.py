"""The designs that a survey can choose, and the methods that a question can choose."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from surveys.common.lists import join_words
from surveys.definition.mechanisms.base import DesignError
from surveys.definition.mechanisms.crosswise import Crosswise, ExtendedCrosswise
from surveys.definition.mechanisms.forced import Design
from surveys.definition.mechanisms.own_method import (
    OPPOSITE,
    RULE,
    UNRELATED,
    MethodSettings,
    OwnMethod,
)
from surveys.definition.mechanisms.plain import DIRECT
from surveys.definition.mechanisms.throws import DIE, THREE_COIN, TWO_COIN, Throw
from surveys.definition.mechanisms.unrelated import Unrelated
from surveys.definition.mechanisms.wheel import Wheel

# Menus and the consent paragraph keep this order. Add to the end, since consent texts quote it.
_METHODS: tuple[type[OwnMethod], ...] = (Wheel, Crosswise, ExtendedCrosswise, Unrelated)

DESIGNS: dict[str, Throw] = {design.name: design for design in (TWO_COIN, DIE, THREE_COIN)}
# The mechanisms that a name alone describes, as for an experiment's arm or a data file's column.
NAMED: dict[str, Design] = {**DESIGNS, DIRECT.name: DIRECT}


def name_form(name: str, extended: bool) -> str:
    """Make a key of `METHOD_FORMS`. A question stores an extended form under the plain name."""
    return f"extended-{name}" if extended else name


METHOD_FORMS = {name_form(each.name, each.is_extended()): each for each in _METHODS}
OWN_METHODS = {each.name: each for each in _METHODS if not each.is_extended()}
# The settings that any method takes. Stored questions list them in this order.
CHANCES = tuple(dict.fromkeys(chance.name for each in _METHODS for chance in each.takes_chances))
TEXTS = {
    text.name: text
    for texts in ((RULE, UNRELATED, OPPOSITE), *(each.takes_texts for each in _METHODS))
    for text in texts
}


def read_settings(item: Mapping[str, Any]) -> MethodSettings:
    chances = {name: item[name] for name in CHANCES if item.get(name, "") != ""}
    texts = {name: text for name in TEXTS if (text := " ".join(item.get(name, "").split()))}
    return MethodSettings(item.get("name", ""), chances, texts)


def find_form(settings: MethodSettings) -> str:
    """Find the key in `METHOD_FORMS` that these settings ask for."""
    form = name_form(settings.name, OPPOSITE.name in settings.texts)
    return form if form in METHOD_FORMS else settings.name


@lru_cache(maxsize=1024)
def make_method(settings: MethodSettings) -> OwnMethod:
    if settings.name not in OWN_METHODS:
        names = join_words(list(OWN_METHODS), "or")
        raise DesignError(f"the method must be {names}, not {settings.name[:40]!r}.")
    return METHOD_FORMS[find_form(settings)].from_settings(settings)
