"""A long survey's results at a glance: a verdict, and one line for each score and question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from analytics.presentation.cards import Card
from analytics.presentation.charts import Bar, draw_bare_bar
from analytics.presentation.result_sentences import find_words
from analytics.presentation.wording import format_percent, format_range, is_vague
from analytics.results.scores import ScoreResult
from surveys.definition.questions import PRIVATE

# For each direction: its CSS class, and the verdict's labels for its highest and lowest share.
_TONES = {1: "tc-better", -1: "tc-worse", 0: "tc-neutral"}
_EXTREMES = {
    1: ("Most favourable", "Least favourable"),
    -1: ("Highest, where lower is better", ""),
    0: ("Most often yes", "Least often yes"),
}


@dataclass(frozen=True)
class Line:
    """A `figure` is read with its `caption`, as in “62%” and “said yes”.

    Without a single share to show, it has neither figure nor bar, and its caption is a sentence.
    """

    name: str
    direction: int
    caption: str
    figure: str = ""
    bar: Bar | None = None

    @property
    def tone(self) -> str:
        return _TONES[self.direction]

    def draw(self) -> str:
        return draw_bare_bar(self.bar) if self.bar else ""


def outline_question(card: Card, direction: int) -> Line:
    result, bar = card.result, card.bar
    if bar is None:
        return Line(result.text, direction, card.sentence)
    if (words := find_words(result)).coins:
        figure, caption = format_range(bar.interval), f"would truthfully {words.do}"
    else:
        figure, caption = format_percent(bar.estimate or 0, 0), words.did
    return Line(result.text, direction, caption, figure, Bar(bar.estimate, bar.interval))


def outline_score(score: ScoreResult, scales: bool) -> Line:
    """Make a score's line. `scales` says whether its questions are scales or yes/no questions."""
    if score.estimate is None or score.interval is None:
        return Line(score.name, score.direction, "Not shown: one of its questions has no result.")
    rough = score.kind == PRIVATE or is_vague(score.interval)
    figure = format_range(score.interval) if rough else format_percent(score.estimate, 0)
    answer = "favourable" if scales else "yes"
    count = len(score.questions)
    caption = f"{answer}, on average over {count} questions" if count > 1 else answer
    return Line(score.name, score.direction, caption, figure, Bar(score.estimate, score.interval))


def write_verdict(scores: Sequence[Line], questions: Sequence[Line]) -> list[tuple[str, Line]]:
    """List the extremes, each with a label. Where there are scores, they speak for the questions.

    Shares are ranked only against others of the same direction.
    """
    return [
        extreme
        for direction in _EXTREMES
        for extreme in _find_extremes(_rank(scores, direction) or _rank(questions, direction))
    ]


def _rank(lines: Sequence[Line], direction: int) -> list[tuple[Line, Bar]]:
    shown = [(line, line.bar) for line in lines if line.bar and line.direction == direction]
    return sorted(shown, key=lambda pair: -(pair[1].estimate or 0))


def _find_extremes(ranked: Sequence[tuple[Line, Bar]]) -> Iterator[tuple[str, Line]]:
    """Yield nothing if the ends' intervals overlap, since chance may have decided the order."""
    if not ranked:
        return
    (highest, top), (lowest, bottom) = ranked[0], ranked[-1]
    if len(ranked) == 1 and highest.direction < 0:
        yield "Where lower is better", highest
    elif top.interval[0] > bottom.interval[1]:
        labelled = zip(_EXTREMES[highest.direction], (highest, lowest), strict=True)
        yield from ((label, line) for label, line in labelled if label)
