"""Every method beside a direct question: its precision, its cover, and what is known against it.

The studies behind these sentences are listed in docs/guides/study.md.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.core.exceptions import ValidationError

from analytics.planning.planner import Assumptions, Forecast, forecast_design
from analytics.planning.question_designs import state_odds
from analytics.presentation.wording import format_percent
from analytics.stats.planning import Asking, PlannedList, find_break_even
from analytics.stats.rates import to_rate
from surveys.definition.mechanisms import (
    DIRECT,
    ITEM_LIST,
    TWO_COIN,
    Design,
    DesignError,
    MethodSettings,
    Throw,
    make_method,
)
from surveys.definition.questions import Question

LONGEST_CHANCE = 30
# The share of people who are supposed to ignore the instructions.
_STRAYING = 0.1
_ON_TRUST = "It needs trust in the page's script, or a real throw."
_IF_UNKNOWN = "It holds only if nobody knows the person's unrelated"


@dataclass(frozen=True)
class MethodChances:
    """What the methods are tried with. A chance is a decimal or a fraction, as in a question."""

    forced_yes: str = "1/6"
    forced_no: str = "1/12"
    crosswise_p: str = "1/4"
    unrelated_p: str = "2/3"
    unrelated_share: str = "1/2"
    items: int = 3

    @classmethod
    def of(cls, questions: Sequence[Question]) -> "MethodChances":
        """Take each method's chances from the first question that uses it."""
        given: dict[str, Any] = {}
        for question in reversed(questions):
            if method := question.method:
                given |= {f"{method.name}_{name}": str(v) for name, v in method.to_json().items()}
            elif question.is_list:
                given["items"] = len(question.items)
        return cls(**{name: given.get(name, usual) for name, usual in asdict(cls()).items()})


@dataclass(frozen=True)
class MethodForecast(Forecast):
    """`break_even` is how far lying must pull a direct question's share down, at the same size,
    for this method to land nearer the truth on average."""

    break_even: float
    cover: str
    against: str


@dataclass(frozen=True)
class Candidate:
    name: str
    label: str
    design: Asking
    cover: str
    against: str


def forecast_methods(
    assumptions: Assumptions, chances: MethodChances, coins: Throw = TWO_COIN
) -> list[MethodForecast]:
    """Only coins can carry more than two choices, so then there is nothing to compare."""

    def forecast(each: Candidate) -> MethodForecast:
        plain = forecast_design(assumptions, each.design, each.name, each.label)
        break_even = find_break_even(assumptions.share, plain.respondents, each.design)
        return MethodForecast(
            **asdict(plain), break_even=break_even, cover=each.cover, against=each.against
        )

    candidates = list_candidates(assumptions.share, chances, coins)
    return [forecast(each) for each in candidates if assumptions.choices == 2]


def list_candidates(share: float, chances: MethodChances, coins: Throw) -> list[Candidate]:
    lying = "People may lie. If 1 in 10 of those who should say yes do not, "
    return [
        Candidate("direct", DIRECT.noun, DIRECT, "None.", lying + _misread(share, 0.9 * share)),
        *_list_thrown(chances, coins),
        *_list_crosswise(share, chances),
        _make_unrelated(share, chances),
        _make_list(chances.items),
    ]


def _list_thrown(chances: MethodChances, coins: Throw) -> Iterator[Candidate]:
    against = (
        "People can fear that a forced yes will be read as a confession. Some studies of forced "
        "answers found lower shares than a direct question did."
    )
    yield Candidate(coins.name, coins.noun, coins, f"{state_odds(coins)} {_ON_TRUST}", against)
    wheel = _make(MethodSettings("forced", yes=chances.forced_yes, no=chances.forced_no))
    against = "The same as for coins. Chances that no coin or die can make rule out paper."
    yield Candidate(wheel.name, wheel.noun, wheel, f"{state_odds(wheel)} {_ON_TRUST}", against)


def _list_crosswise(share: float, chances: MethodChances) -> Iterator[Candidate]:
    design = _make(MethodSettings("crosswise", p=chances.crosswise_p, unrelated="?"))
    cover = f"{state_odds(design)} {_IF_UNKNOWN} answer."
    against = (
        "People who answer at random pull the result towards 50%, which gives false positives. "
        f"If 1 in 10 do, {_misread(share, share + _STRAYING * (0.5 - share))}"
    )
    yield Candidate(design.name, design.noun, design, cover, against)
    against = (
        "The same as for crosswise. Its two halves test whether people favour one of the two "
        "answers, but that test cannot detect random answers."
    )
    yield Candidate("extended-crosswise", "extended crosswise", design, cover, against)


def _make_unrelated(share: float, chances: MethodChances) -> Candidate:
    p, known = chances.unrelated_p, chances.unrelated_share
    design = _make(MethodSettings("unrelated", p=p, share=known, rule="?", unrelated="?"))
    read = ((1 - _STRAYING) * to_rate(share, design) - design.forced_yes) / design.truthful
    against = (
        "A no always looks safe, so some say no whichever question they get, and nothing shows "
        f"it. If 1 in 10 do, {_misread(share, read)}"
    )
    cover = f"{state_odds(design)} {_IF_UNKNOWN} answers."
    return Candidate(design.name, design.noun, design, cover, against)


def _make_list(items: int) -> Candidate:
    design = PlannedList(items)
    cover = (
        "No bound. “All” or “none” gives the answer away, for about 1 in "
        f"{1 / design.uncovered:.0f} of those who see the statement."
    )
    against = (
        "It needs a large sample, and a survey that gives every row. People may avoid “all” and "
        "“none”, or count the other statements differently beside the sensitive one."
    )
    return Candidate(ITEM_LIST.name, ITEM_LIST.noun, design, cover, against)


def _make(settings: MethodSettings) -> Design:
    try:
        return make_method(settings)
    except DesignError as error:
        raise ValidationError(f"{settings.name.capitalize()} method: {error.cause}") from None


def _misread(share: float, read: float) -> str:
    return f"a true {100 * share:g}% reads as {format_percent(max(read, 0), 1)}."
