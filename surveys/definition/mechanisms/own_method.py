"""A private yes/no question can have a method of its own, in place of its survey's coins.

A method is a subclass of `OwnMethod`. The editor, the API, the import of sheets, the planner and
`twocoin analyze` learn all that they know of it from that class.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Self

from surveys.common.lists import join_words
from surveys.definition.mechanisms.base import DesignError, format_fraction
from surveys.definition.mechanisms.forced import Design

# A chance stays as the owner gave it: a number, or a fraction in a string.
GivenChance = str | float
_FRACTION = re.compile(r"[0-9]{1,9}(/0{0,8}[1-9][0-9]{0,8})?|[0-9]?\.[0-9]{1,20}")
# This turns 0.16666666666666666 back into 1/6, and leaves six decimals as they are.
_LARGEST_DENOMINATOR = 1_000_000


@dataclass(frozen=True)
class RateModel:
    """How a method's chances give its two false rates, in a survey or in a data file.

    `false_rates` takes the `chances`, and then any `optional` ones, as fractions or as arrays. A
    model without it has a second unknown, and needs two samples.
    """

    # A sentence for analysts that says what a report means.
    meaning: str
    # What `p` is, for the help of `twocoin analyze`.
    about_p: str = ""
    # These are named as the fields of `FieldDesign` are.
    chances: tuple[str, ...] = ("p",)
    optional: tuple[str, ...] = ()
    false_rates: Callable[..., tuple[Any, Any]] | None = None
    # The refusal for chances with which a report does not depend on the true answer.
    useless: str = ""
    forces_answers: bool = False
    has_safe_no: bool = False


@dataclass(frozen=True)
class TextSetting:
    """A text that respondents read. `label` is for the editor, and `about` for translators."""

    name: str
    label: str
    about: str


@dataclass(frozen=True)
class ChanceSetting:
    """`label` is for the editor, and `about` for the API. The planner starts from `usual`."""

    name: str
    label: str
    about: str
    planner_label: str
    usual: str
    placeholder: str = ""


RULE = TextSetting(
    "rule",
    label="The question whose yes leads to yours",
    about="the question that decides which one is answered",
)
UNRELATED = TextSetting("unrelated", "The unrelated question", "the unrelated question")
# The extended form of a method asks a random half this, in place of the unrelated question.
OPPOSITE = TextSetting("opposite", "Its opposite", "the opposite of the unrelated question")


@dataclass(frozen=True)
class MethodSettings:
    """A question's `method` as its owner gave it, which may make no mechanism."""

    name: str
    chances: Mapping[str, GivenChance]
    texts: Mapping[str, str]

    def __hash__(self) -> int:
        return hash(frozenset(self.to_json().items()))

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, **self.chances, **self.texts}

    def read_chance(self, name: str) -> Fraction:
        """Read a chance exactly. Refuse 0 and 1, with which some report would be certainly true."""
        given = self.chances[name]
        text = "".join(given.split()) if isinstance(given, str) else f"{given:.12f}"
        if not _FRACTION.fullmatch(text) or Fraction(text) > 1:
            raise DesignError(
                f"the chance {name!r} must lie between 0 and 1, as 0.25 or 1/4 does, and "
                f"{str(given)[:40]!r} does not."
            )
        chance = Fraction(text).limit_denominator(_LARGEST_DENOMINATOR)
        if chance in (0, 1):
            raise DesignError(
                f"with {name!r} at {chance}, an answer could be read from what is sent, or would "
                "tell nothing. Choose a chance between 0 and 1."
            )
        return chance

    def spell_chance(self, name: str) -> str:
        """Write a fraction as a fraction, and a decimal as a decimal."""
        chance = self.read_chance(name)
        return str(chance) if "/" in str(self.chances[name]) else f"{float(chance):g}"


@dataclass(frozen=True)
class Birthday:
    """What a stock question asks about: the day of the month on which a `person` was born.

    Births are spread more evenly over those days than over the seasons.
    """

    person: str
    fallback = "If you do not know it, use the birthday of someone you have not used before."

    def __str__(self) -> str:
        return f"your {self.person}’s birthday"

    @staticmethod
    def find_chance_by(day: int) -> float:
        return 12 * day / 365.25


@dataclass(frozen=True, eq=False, kw_only=True)
class OwnMethod(Design):
    """`forced_yes` and `forced_no` are the false rates of the stored codes. See `orient`."""

    settings: MethodSettings

    model: ClassVar[RateModel]
    takes_texts: ClassVar[tuple[TextSetting, ...]] = ()
    # One for each of the model's chances, in the same order.
    takes_chances: ClassVar[tuple[ChanceSetting, ...]]
    # Its entry in the editor's menu, and the editor's explanation of it.
    title: ClassVar[str]
    explanation: ClassVar[str]
    # What else a sheet of questions may call it, beside its name.
    other_names: ClassVar[tuple[str, ...]] = ()
    # How people answered, for readers of the results. Its fields name the settings.
    procedure: ClassVar[str]
    arrival = ""
    rests_on_a_secret = True

    @classmethod
    def from_settings(cls, settings: MethodSettings) -> Self:
        """Raise `DesignError` with the cause if the settings make no such mechanism."""
        given, needed = settings.to_json().keys() - {"name"}, cls.list_settings()
        if missing := [name for name in needed if name not in given]:
            raise DesignError(f"the method {settings.name} needs {_quote(missing)}.")
        if extra := sorted(given.difference(needed)):
            raise DesignError(f"the method {settings.name} takes no {_quote(extra)}.")
        false_yes, false_no = cls.find_rates(settings)
        if false_yes + false_no == 1:
            raise DesignError(cls.model.useless[0].lower() + cls.model.useless[1:])
        if false_yes + false_no > 1:
            false_yes, false_no = 1 - false_yes, 1 - false_no
        return cls(float(false_yes), float(false_no), settings.name, settings=settings)

    @classmethod
    def list_settings(cls) -> list[str]:
        return [text.name for text in cls.takes_texts] + [each.name for each in cls.takes_chances]

    @classmethod
    def is_extended(cls) -> bool:
        return OPPOSITE in cls.takes_texts

    @classmethod
    def name_exactly(cls) -> str:
        """Give its noun, and tell an extended form from the plain one."""
        return cls.noun.replace("the", "the extended", 1) if cls.is_extended() else cls.noun

    @classmethod
    def find_rates(cls, settings: MethodSettings) -> tuple[Fraction, Fraction]:
        """Find the chance that a true no is reported as 1, and a true yes as 0, in half 0."""
        assert cls.model.false_rates, "A question has one sample."
        chances = [settings.read_chance(each.name) for each in cls.takes_chances]
        return cls.model.false_rates(*chances)

    @classmethod
    def write_stock(cls, birthday: Birthday) -> dict[str, GivenChance]:
        """Write all of its settings for a stock question, if it has an `unrelated` question."""
        return {}

    @property
    def forces_answers(self) -> bool:
        return self.model.forces_answers

    @property
    def has_safe_no(self) -> bool:
        return self.model.has_safe_no

    @property
    def has_halves(self) -> bool:
        return self.is_extended()

    @cached_property
    def is_mirrored(self) -> bool:
        """Whether more true yeses give fewer reports of 1."""
        return sum(self.find_rates(self.settings)) > 1

    def orient(self, code: int, half: int = 0) -> int:
        return code ^ half ^ self.is_mirrored

    @property
    def full_noun(self) -> str:
        """Its noun with its chances, as in "the crosswise method with p = 1/4"."""
        chances = [f"{name} = {self.settings.spell_chance(name)}" for name in self.settings.chances]
        return f"{self.name_exactly()} with {join_words(chances)}"

    @property
    def half_meanings(self) -> list[str]:
        return [f"Saw “{self.settings.texts[text.name]}”" for text in (UNRELATED, OPPOSITE)]

    def list_flags(self, half_column: str) -> list[str]:
        flags = []
        for flag, chance in zip(self.model.chances, self.takes_chances, strict=True):
            flags += [f"--{flag.replace('_', '-')}", str(self.settings.read_chance(chance.name))]
        return [*flags, "--opposite", half_column] if self.has_halves else flags

    def explain_column(self, choices: int) -> str:
        return f"Private: {self.full_noun}"

    def describe_for_registration(self, choices: int) -> dict[str, Any]:
        described: dict[str, Any] = {"method": self.name}
        if self.has_halves:
            described["chance_of_each_half"] = 0.5
        described.update(false_yes=self.forced_yes, false_no=self.forced_no, epsilon=self.epsilon)
        if self.rests_on_a_secret:
            described["epsilon_holds_if"] = "Nobody knows the person's unrelated answers."
        return described

    def describe_procedure(self) -> str:
        settings = self.settings
        chances = {name: format_fraction(settings.read_chance(name)) for name in settings.chances}
        return self.procedure.format(**chances, **settings.texts)


def _quote(names: Iterable[str]) -> str:
    return join_words([repr(name) for name in names])
