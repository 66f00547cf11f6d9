"""The projector's slides: the link, then each private question and list, hidden and revealed."""

from collections.abc import Sequence
from dataclasses import dataclass

from analytics.presentation.cards import Card, explain_wait, make_cards
from analytics.presentation.charts import Bar
from analytics.results.overall import Results
from analytics.stats.results import ChoiceResult
from surveys.models import Survey


@dataclass(frozen=True)
class Figures:
    forced: float
    forced_no: float
    truthful: float
    reported: float
    bar: Bar


@dataclass(frozen=True)
class Slide:
    number: int
    last: int
    card: Card | None = None
    revealed: bool = False
    figures: Figures | None = None
    wait: str = ""
    choices: Sequence[tuple[ChoiceResult, Bar]] = ()

    @property
    def questions(self) -> int:
        return self.last // 2

    @property
    def question(self) -> int:
        return (self.number + 1) // 2


def make_slide(survey: Survey, results: Results, number: int) -> Slide:
    cards = [card for card in make_cards(survey, results) if card.result.mechanism.hides_answer]
    last = 2 * len(cards)
    number = min(max(number, 0), last)
    if number == 0:
        return Slide(number, last)
    card = cards[(number - 1) // 2]
    if number % 2:
        return Slide(number, last, card)
    result, bar = card.result, card.bar
    if not card.bars:
        counted = result.asked_if or (results.counted and survey.results == Survey.Results.LIVE)
        wait = card.sentence if counted else explain_wait(survey, results) or card.sentence
        return Slide(number, last, card, True, wait=wait)
    if card.rows or not bar or result.yes is None:
        choices = list(zip(result.choices or (), card.rows, strict=True))
        return Slide(number, last, card, True, choices=choices)
    design = survey.get_question(result.key).design
    figures = Figures(
        design.forced_yes, design.forced_no, design.truthful, result.telling / (result.n or 1), bar
    )
    return Slide(number, last, card, True, figures)
