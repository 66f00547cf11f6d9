"""Each design as a respondent meets it: what is thrown, the rule, and the cover that it gives."""

import math
from dataclasses import dataclass
from itertools import product
from typing import Literal

from django.utils.formats import number_format
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from surveys.designs import DIE, THREE_COIN, TWO_COIN, format_epsilon
from surveys.models import Survey

TAILS, HEADS = 1, 2  # As in randomizer.js.
PRIOR_ODDS = 10 / 90

_EFFECTS = {
    "truth": _("Your own answer is sent"),
    "yes": _("“Yes” is sent"),
    "no": _("“No” is sent"),
}
_INSTRUCTIONS = {
    "truth": _("Enter your true answer"),
    "yes": _("Enter “Yes”"),
    "no": _("Enter “No”"),
}


@dataclass(frozen=True)
class Rule:
    when: StrOrPromise
    sends: Literal["truth", "yes", "no"]
    throws: list[tuple[int, ...]]

    @property
    def effect(self) -> StrOrPromise:
        return _EFFECTS[self.sends]

    @property
    def instruction(self) -> StrOrPromise:
        return _INSTRUCTIONS[self.sends]


@dataclass(frozen=True)
class Method:
    summary: StrOrPromise
    own_link: StrOrPromise
    own_step: StrOrPromise
    rules: list[Rule]


_OWN_COINS = _("Use your own coins instead, with no script")
_MIXED = [coins for coins in product((TAILS, HEADS), repeat=3) if len(set(coins)) > 1]

METHODS = {
    TWO_COIN.name: Method(
        _(
            "Your browser secretly flips two coins for each private question, and they may "
            "replace your answer before it leaves your device."
        ),
        _OWN_COINS,
        _("For each private question, flip a coin twice where nobody can see. Always flip twice."),
        [
            Rule(_("Tails first"), "truth", [(TAILS, TAILS), (TAILS, HEADS)]),
            Rule(_("Heads, then heads"), "yes", [(HEADS, HEADS)]),
            Rule(_("Heads, then tails"), "no", [(HEADS, TAILS)]),
        ],
    ),
    DIE.name: Method(
        _(
            "Your browser secretly rolls a die for each private question, and it may replace your "
            "answer before it leaves your device."
        ),
        _("Use your own die instead, with no script"),
        _("For each private question, roll a six-sided die once where nobody can see."),
        [
            Rule(_("Two, three, four or five"), "truth", [(2,), (3,), (4,), (5,)]),
            Rule(_("Six"), "yes", [(6,)]),
            Rule(_("One"), "no", [(1,)]),
        ],
    ),
    THREE_COIN.name: Method(
        _(
            "Your browser secretly flips three coins for each private question, and they may "
            "replace your answer before it leaves your device."
        ),
        _OWN_COINS,
        _(
            "For each private question, flip a coin three times where nobody can see. Always flip "
            "three times."
        ),
        [
            Rule(_("A mix of heads and tails"), "truth", _MIXED),
            Rule(_("Three heads"), "yes", [(HEADS,) * 3]),
            Rule(_("Three tails"), "no", [(TAILS,) * 3]),
        ],
    ),
}


@dataclass(frozen=True)
class Cover:
    """Rounded up, so that the page claims no more privacy than there is."""

    ratio: int
    after_yes: int
    questions: int
    epsilon: str
    epsilon_total: str


def measure_cover(survey: Survey) -> Cover:
    design = survey.get_design()
    odds = PRIOR_ODDS * design.odds_ratio
    return Cover(
        ratio=math.ceil(design.odds_ratio),
        after_yes=math.ceil(round(100 * odds / (1 + odds), 9)),
        questions=len(survey.get_private_questions()),
        epsilon=number_format(format_epsilon(design.epsilon)),
        epsilon_total=number_format(format_epsilon(survey.epsilon_total)),
    )
