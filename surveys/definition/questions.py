"""What a question is. Its kind says how it is protected, and its type what shape an answer has."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from surveys.definition.answer_types import (
    ALL_TYPES,
    NOT_APPLICABLE,
    NOT_APPLICABLE_CODE,
    SKIP,
    AnswerType,
    ItemCount,
    OneChoice,
    WholeNumber,
    WordedReports,
    YesNo,
)
from surveys.definition.conditions import ALWAYS, Condition
from surveys.definition.mechanisms import TWO_COIN, Design, ItemList, Mechanism, Throw, plain
from surveys.definition.mechanisms.own_method import MethodSettings
from surveys.definition.mechanisms.registry import make_method, read_settings
from surveys.definition.pictures import Picture

PRIVATE = Throw.kind
BACKGROUND = plain.Background.kind
DIRECT = plain.Direct.kind
LIST = ItemList.kind
RANDOM = plain.Drawn.kind
_BY_KIND: dict[str, type[Mechanism]] = {
    each.kind: each for each in (Throw, plain.Background, plain.Direct, ItemList, plain.Drawn)
}
KINDS = tuple(_BY_KIND)
_PLAIN = {BACKGROUND: plain.BACKGROUND, DIRECT: plain.DIRECT, RANDOM: plain.DRAWN}

MAX_QUESTIONS = 200
MAX_BACKGROUND = 12
MAX_CHOICES = plain.Direct.most_choices
MAX_PRIVATE_CHOICES = Throw.most_choices
MAX_NUMBERS = WholeNumber.most_values
MAX_TEXT = 1000
MAX_SECTION = 200
MAX_CHOICE_TEXT = 200
MAX_WEIGHT = 1000
KEY_PATTERN = "[a-z][a-z0-9_]{0,31}"


def find_kind(kind: str) -> type[Mechanism]:
    """Find a class that has the facts of this kind of question.

    A question with faults has no mechanism, and its page must still be shown. So an unknown kind
    counts as private here, and `question_rules.py` refuses it.
    """
    return _BY_KIND.get(kind, Throw)


@dataclass(frozen=True)
class Question:
    """`section` is a heading that starts a new section at this question.

    With `reverse`, a scale's first choices are the favourable ones. `good` is the welcome answer to
    a yes/no question, if either is. `not_applicable` is the label of an answer that is no point on
    the scale. `score` names the score that the question belongs to. A background question can lie
    `within` an earlier one, and `parents` then has that one's answer for each of its own choices.

    A list's `text` is its sensitive statement, and `items` are the others. `weights` make a random
    question's choices unequally likely. `section_if` is the condition of a section that it starts.
    """

    key: str
    text: str
    kind: str = PRIVATE
    required: bool = True
    choices: tuple[str, ...] = ()
    type: str = ""
    top: int | None = None
    min: int | None = None
    max: int | None = None
    help: str = ""
    section: str = ""
    reverse: bool = False
    good: str = ""
    not_applicable: str = ""
    score: str = ""
    within: str = ""
    parents: tuple[str, ...] = ()
    method: MethodSettings | None = None
    items: tuple[str, ...] = ()
    weights: tuple[float, ...] = ()
    show_if: Condition = ALWAYS
    section_if: Condition = ALWAYS
    pictures: tuple[Picture, ...] = ()
    # `condition` joins its own condition with its section's, and `asked_if` says that in words.
    # `Questionnaire.from_json` fills in both.
    condition: Condition = field(default=ALWAYS, compare=False)
    asked_if: str = field(default="", compare=False)
    # The survey's choice of coins, which is stored with the survey.
    coins: Design = field(default=TWO_COIN, compare=False)

    def __post_init__(self) -> None:
        if not self.type:
            usual = ItemCount if self.is_list else OneChoice if self.choices else YesNo
            object.__setattr__(self, "type", usual.name)
        if self.top is None and "top" in ALL_TYPES.get(self.type, YesNo).list_settings():
            object.__setattr__(self, "top", 1 if len(self.choices) < 4 else 2)

    @property
    def private(self) -> bool:
        return self.kind == PRIVATE

    @property
    def direct(self) -> bool:
        return self.kind == DIRECT

    @property
    def background(self) -> bool:
        return self.kind == BACKGROUND

    @property
    def is_list(self) -> bool:
        return self.kind == LIST

    @property
    def is_random(self) -> bool:
        return self.kind == RANDOM

    @property
    def uses_coins(self) -> bool:
        """Whether it is private, and leaves its protection to the survey's coins."""
        return self.private and not self.method

    @property
    def has_own_method(self) -> bool:
        """Whether it hides its answer without the survey's coins: by a method, or in a list."""
        return self.hides_answer and not self.uses_coins

    @property
    def is_private_yes_no(self) -> bool:
        return self.private and isinstance(self.answer_type, YesNo)

    @property
    def forms_groups(self) -> bool:
        """Whether results are split by its answers, as for a background or random question."""
        return find_kind(self.kind).forms_groups

    @property
    def is_public(self) -> bool:
        """Whether public reports may show it. They promise an ε, which a list lacks."""
        return self.private and not self.asked_if

    @property
    def hides_answer(self) -> bool:
        """Whether it is a private question or a list, whose true answer is never sent."""
        return find_kind(self.kind).hides_answer

    @property
    def cover_texts(self) -> tuple[str, ...]:
        """The harmless questions or statements behind which its answer hides."""
        return tuple(self.method.texts.values()) if self.method else self.items

    @property
    def prompt(self) -> str:
        return unicodedata.normalize("NFC", f"{self.text}\n{self.help}".strip())

    @property
    def wording(self) -> str:
        """What is asked, and how. If this changes, it may have become another question."""
        method = [f"Method: {self.method.name}"] if self.method else []
        return unicodedata.normalize("NFC", "\n".join([self.prompt, *method, *self.cover_texts]))

    @property
    def direction(self) -> int:
        """1 if a higher share is better, −1 if it is worse, and 0 if nobody has said which."""
        return 1 if self.answer_type.favourable else {"yes": 1, "no": -1}.get(self.good, 0)

    @cached_property
    def mechanism(self) -> Design | ItemList:
        if self.private:
            return make_method(self.method) if self.method else self.coins
        return ItemList(len(self.items)) if self.is_list else _PLAIN[self.kind]

    @property
    def has_halves(self) -> bool:
        return self.mechanism.has_halves

    @property
    def width(self) -> int:
        """How many columns it takes in a ballot: the answer's, and one more if it has halves."""
        return self.answer_type.width + self.has_halves

    @property
    def widget(self) -> str:
        return self.mechanism.widget or self.answer_type.widget

    @property
    def design(self) -> Design:
        """How chance treats any one answer. It gives the question's odds and its ε."""
        return self.find_design(1)

    @property
    def epsilon(self) -> float | None:
        """Only a private question has an ε. Any other answer can reveal everything."""
        return self.design.epsilon if self.private else None

    @property
    def draw_weights(self) -> tuple[float, ...]:
        """The weight of each of a random question's choices. By default they are equal."""
        return self.weights or (1,) * len(self.choices)

    @property
    def draw_chances(self) -> dict[str, float]:
        weights = self.draw_weights
        return {c: weight / sum(weights) for c, weight in zip(self.choices, weights, strict=True)}

    def find_design(self, size: int) -> Design:
        """Find the design of the yes/no question "did they give one of these `size` answers?"."""
        if isinstance(self.mechanism, ItemList):  # Chance never changes a list's count.
            return plain.DIRECT
        return self.mechanism.spread_over(len(self.answer_type.values), size)

    @property
    def column_names(self) -> list[str]:
        """The names of its columns in exported rows."""
        names = list(self.answer_type.name_columns(self.key))
        return [*names, self.half_name] if self.has_halves else names

    @property
    def half_name(self) -> str:
        return f"{self.key}_half"

    @cached_property
    def answer_type(self) -> AnswerType:
        return ALL_TYPES.get(self.type, YesNo).from_settings(vars(self))

    @property
    def report_type(self) -> AnswerType:
        """What people mark on a form. A crosswise question asks for no yes or no."""
        answers = self.mechanism.answers
        return WordedReports(answers) if answers else self.answer_type

    def encode(self, answer: object) -> bytes:
        """Turn a submitted answer, or None, into codes. A `ValueError` never quotes the answer."""
        if answer is None:
            return bytes([SKIP]) * self.width
        if self.not_applicable and answer == NOT_APPLICABLE:
            return bytes([NOT_APPLICABLE_CODE]) * self.answer_type.width
        if not self.has_halves:
            first, *rest = self.answer_type.encode(answer)
            return bytes([self.mechanism.orient(first), *rest])
        match answer:
            case [0 | 1 as half, value] if type(half) is int:
                try:
                    (code,) = self.answer_type.for_half(half).encode(value)
                except ValueError as allowed:
                    raise ValueError(f"[half, answer], and in its half {allowed}") from None
                return bytes([self.mechanism.orient(code, half), half])
        raise ValueError("[half, answer], where the half is 0 or 1")

    @classmethod
    def from_json(cls, item: Mapping[str, Any], coins: Design = TWO_COIN) -> "Question":
        """Fill in the defaults, except for the key, which depends on the other questions."""
        kind = item.get("kind", PRIVATE)
        return cls(
            key=item.get("key", ""),
            text=_tidy(item.get("text", "")),
            kind=kind,
            required=kind == RANDOM or item.get("required", find_kind(kind).hides_answer),
            choices=tuple(_tidy(choice) for choice in item.get("choices", ())),
            type=item.get("type", ""),
            top=item.get("top"),
            min=item.get("min"),
            max=item.get("max"),
            help=_tidy(item.get("help", "")),
            section=_tidy(item.get("section", "")),
            reverse=bool(item.get("reverse")),
            good=item.get("good") or "",
            not_applicable=_tidy(item.get("not_applicable", "")),
            score=_tidy(item.get("score", "")),
            within=item.get("within", ""),
            parents=tuple(_tidy(parent) for parent in item.get("parents", ())),
            method=read_settings(item["method"]) if item.get("method") else None,
            items=tuple(_tidy(each) for each in item.get("items", ())),
            weights=tuple(item.get("weights", ())),
            show_if=Condition.from_json(item.get("show_if")),
            section_if=Condition.from_json(item.get("section_if")),
            pictures=tuple(map(Picture.from_json, item.get("pictures", ()))),
            coins=coins,
        )

    def to_json(self) -> dict[str, Any]:
        """Write the fields that every question has, and any other that is not at its default."""
        item = {name: getattr(self, name) for name in ("key", "text", "kind", "required", "type")}
        return item | {
            each.name: _write(value)
            for each in fields(self)
            if each.compare and (value := getattr(self, each.name)) != each.default
        }


def _write(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_write(each) for each in value]
    return value.to_json() if hasattr(value, "to_json") else value


def _tidy(text: str) -> str:
    return " ".join(text.split())
