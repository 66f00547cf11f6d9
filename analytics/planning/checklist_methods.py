"""What the checklist says of questions with a method of their own, of lists and of conditions."""

from collections.abc import Iterator

from analytics.planning.meanings import name_questions
from analytics.planning.planner import LARGE_MARGIN, USUAL_AUDIENCE
from analytics.planning.question_margins import list_question_margins
from analytics.presentation.wording import format_points
from analytics.stats.planning import (
    Asking,
    find_sample_size,
    find_widest_margin,
    find_widest_share,
)
from surveys.definition.questions import Question
from surveys.models import Survey

_GOOD_MARGIN = 0.05


def check_methods(survey: Survey, audience: int | None) -> Iterator[tuple[str, bool]]:
    """Yield the checklist's text and whether it warns. Questions that are alike share a line."""
    if not (own := survey.get_questions().with_methods):
        return
    numbers = {question.key: number for number, question in enumerate(survey.get_questions(), 1)}
    alike: dict[Asking, list[Question]] = {}
    for question in own:
        alike.setdefault(question.mechanism, []).append(question)
    n, lines = audience or USUAL_AUDIENCE, []
    for design, questions in alike.items():
        needed = find_sample_size(find_widest_share(design), _GOOD_MARGIN, design)
        lines.append(
            f"With {questions[0].mechanism.noun} in "
            f"{name_questions([numbers[each.key] for each in questions])}, expect a margin of up "
            f"to {format_points(find_widest_margin(n, design))} from {n:,} answers, and ±5 from "
            f"{needed:,}. {design.state_cover()}"
        )
    if survey.get_questions().rests_on_covers:
        lines.append(
            "Check that you could not know or guess anyone's answer to an unrelated question or a "
            "list's other statements, and that no two of them rest on the same person or fact."
        )
    wide = any(find_widest_margin(n, design) > LARGE_MARGIN for design in alike)
    yield "\n".join(lines), bool(audience) and wide


def check_conditions(survey: Survey, audience: int | None) -> Iterator[tuple[str, bool]]:
    """Yield the text for the question that a condition leaves with the widest margin."""
    questions, n = survey.get_questions(), audience or USUAL_AUDIENCE
    if not (numbers := [number for number, each in enumerate(questions, 1) if each.condition]):
        return
    text, warns = f"Only some people are shown {name_questions(numbers)}.", False
    if pairs := [pair for pair in list_question_margins(survey, n) if pair[0].condition]:
        question, margins = max(pairs, key=lambda pair: (pair[1].share, pair[1].asked == 0))
        asked = n if margins.asked is None else margins.asked
        hidden = asked < survey.min_group
        outcome = f"for a margin of up to {format_points(margins.share)}"
        text += (
            f" Of {n:,} people, about {asked:,} would be asked “{question.text}”, "
            f"{'which is too few for any result' if hidden else outcome}. That is a guess, which "
            "takes the groups to be equal."
        )
        warns = bool(audience) and (hidden or margins.share > LARGE_MARGIN)
        if any(each.hides_answer for each, _ in pairs):
            text += (
                " A private question or a list with a condition stays out of live results and "
                "public reports."
            )
    yield text, warns
