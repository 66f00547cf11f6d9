"""Coins and a die. A throw's rules give its two rates, its pictures and what the script does."""

import json
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod
from typing import ClassVar, Literal, Self

from surveys.definition.mechanisms.base import format_fraction
from surveys.definition.mechanisms.base import gettext_noop as _
from surveys.definition.mechanisms.forced import Design

TAILS, HEADS = 1, 2

BY_CHANCE = _("Chance may replace your answer, so nobody can know if your true one was sent.")
ON_TRUST = "It needs trust in the page's script, or a real throw."
EFFECTS = {
    "truth": _("Your own answer is sent"),
    "yes": _("“Yes” is sent"),
    "no": _("“No” is sent"),
    "random": _("A random choice is sent"),
}
_INSTRUCTIONS = {
    "truth": _("Enter your true answer"),
    "yes": _("Enter “Yes”"),
    "no": _("Enter “No”"),
    "random": _(
        "Roll a die, and enter the choice marked with that face. If there is none, roll again."
    ),
}


@dataclass(frozen=True)
class Rule:
    when: str
    sends: Literal["truth", "yes", "no", "random"]
    throws: list[tuple[int, ...]]

    @property
    def effect(self) -> str:
        return EFFECTS[self.sends]

    @property
    def instruction(self) -> str:
        return _INSTRUCTIONS[self.sends]


class Throw(Design):
    """Forced response that the browser carries out, and that real coins or a die can copy."""

    types = ("yes_no", "choice", "scale")
    most_choices = 6  # So that a real die can pick a choice.
    # How many sides each thing that is thrown has.
    sides: ClassVar[tuple[int, ...]]
    # The throws that send the true answer, those that force a yes, and those that force a no.
    rules: ClassVar[tuple[Rule, Rule, Rule]]
    # Owners read these in English.
    trade_off: ClassVar[str]
    proviso = ON_TRUST
    drawback = (
        "People can fear that a forced yes will be read as a confession. Some studies of forced "
        "answers found lower shares than a direct question did."
    )
    # Respondents read these, translated.
    heading: ClassVar[str]
    summary: ClassVar[str]
    own_step: ClassVar[str]
    when_replaced: ClassVar[str]
    badge = _("Private: protected by the coins")
    guide, thrown, protection = "coins", True, BY_CHANCE
    own_link: ClassVar[str] = _("Use your own coins instead, with no script")

    @classmethod
    def named(cls, name: str) -> Self:
        yes, no = (len(rule.throws) / prod(cls.sides) for rule in cls.rules[1:])
        return cls(yes, no, name)

    @property
    def choice_rules(self) -> list[Rule]:
        """The rules for a question with choices, where any forcing throw picks one at random."""
        own, yes, no = self.rules
        return [own, Rule(self.when_replaced, "random", yes.throws + no.throws)]

    @property
    def outcomes(self) -> int:
        return prod(self.sides)

    @property
    def times(self) -> dict[str, int]:
        """How many of the outcomes send the truth, a yes and a no."""
        return {rule.sends: len(rule.throws) for rule in self.rules}

    @property
    def replaced(self) -> Fraction:
        return 1 - Fraction(self.times["truth"], self.outcomes)

    @property
    def chances_in_words(self) -> str:
        """What becomes of an answer. Consent texts quote this, and are checked against it."""
        yes, no = (_say(Fraction(self.times[sent], self.outcomes)) for sent in ("yes", "no"))
        return f"{yes} it becomes “yes” and {no} “no”"

    @property
    def replacement_in_words(self) -> str:
        """What becomes of an answer to a question with any number of choices."""
        return f"{_say(self.replaced)} it becomes one of the question's answers, picked at random"

    @property
    def for_script(self) -> str:
        """What randomizer.js needs to make this throw, as JSON."""
        forced = {rule.sends: rule.throws for rule in self.rules[1:]}
        return json.dumps({"sides": self.sides, **forced}, separators=(",", ":"))

    def explain_column(self, choices: int) -> str:
        if not choices:
            return ""
        chance = format_fraction(self.spread_over(choices, 1).forced_yes)
        return f"Private: each choice is forced with chance {chance}"


def _say(chance: Fraction) -> str:
    return (
        f"{chance.numerator} {'time' if chance.numerator == 1 else 'times'} in {chance.denominator}"
    )


class TwoCoins(Throw):
    sides = (2, 2)
    rules = (
        Rule(_("Tails first"), "truth", [(TAILS, TAILS), (TAILS, HEADS)]),
        Rule(_("Heads, then heads"), "yes", [(HEADS, HEADS)]),
        Rule(_("Heads, then tails"), "no", [(HEADS, TAILS)]),
    )
    when_replaced = _("Heads first")
    noun = "two coins"
    trade_off = "the most cover"
    heading = _("Two coins protect your answer")
    summary = _("Before a private answer leaves your device, two secret coin flips may replace it.")
    own_step = _("For each private question, flip a coin twice where nobody can see.")


class Die(Throw):
    sides = (6,)
    rules = (
        Rule(_("Two to five"), "truth", [(2,), (3,), (4,), (5,)]),
        Rule(_("Six"), "yes", [(6,)]),
        Rule(_("One"), "no", [(1,)]),
    )
    when_replaced = _("Six or one")
    noun = "a die"
    trade_off = "less cover, sharper results"
    heading = _("A die protects your answer")
    summary = _(
        "Before a private answer leaves your device, a secret roll of a die may replace it."
    )
    own_step = _("For each private question, roll a six-sided die once where nobody can see.")
    badge = _("Private: protected by the die")
    own_link = _("Use your own die instead, with no script")


class ThreeCoins(Throw):
    sides = (2, 2, 2)
    rules = (
        Rule(_("Any mix"), "truth", [*product((TAILS, HEADS), repeat=3)][1:-1]),
        Rule(_("Three heads"), "yes", [(HEADS, HEADS, HEADS)]),
        Rule(_("Three tails"), "no", [(TAILS, TAILS, TAILS)]),
    )
    when_replaced = _("Three alike")
    noun = "three coins"
    trade_off = "the least cover, the sharpest results"
    heading = _("Three coins protect your answer")
    summary = _(
        "Before a private answer leaves your device, three secret coin flips may replace it."
    )
    own_step = _("For each private question, flip a coin three times where nobody can see.")


TWO_COIN = TwoCoins.named("two-coin")
DIE = Die.named("die")
THREE_COIN = ThreeCoins.named("three-coin")
