"""The checklist's sentences about what answers will be taken to mean."""

import math
from collections.abc import Sequence
from itertools import groupby

from analytics.results.scores import list_scores
from surveys.authoring.waves import mean_the_same, pair_questions
from surveys.common.lists import join_first, join_words
from surveys.definition.questions import Question
from surveys.models import Survey


def state_favourable(questions: Sequence[Question]) -> list[str]:
    """One sentence for all the scales whose favourable choices are the same."""
    alike: dict[tuple[str, ...], list[int]] = {}
    for number, question in enumerate(questions, 1):
        if favourable := question.answer_type.favourable:
            alike.setdefault(favourable, []).append(number)
    return [
        f"{join_words([f'“{label}”' for label in favourable], 'or')} counts as favourable in "
        f"{name_questions(numbers)}, {'such as ' * (len(numbers) > 1)}"
        f"“{questions[numbers[0] - 1].text}”."
        for favourable, numbers in alike.items()
    ]


def state_scores(questions: Sequence[Question]) -> list[str]:
    """A private score's questions touch one secret, so their odds multiply."""
    scores = list_scores(questions)
    counted = [f"“{name}” ({len(members)})" for name, members in scores.items()]
    listed = [f"Each score is the mean of its questions: {join_words(counted)}."] if scores else []
    return listed + [
        f"The {len(members)} private questions of “{name}” find a problem more often than one "
        "would. In return, one person's answers to them can together shift the odds by up to "
        f"{math.prod(question.design.odds_ratio for question in members):,.0f} to 1."
        for name, members in scores.items()
        if members[0].private and len(members) > 1
    ]


def warn_of_changed_meanings(survey: Survey) -> str:
    if not (earlier := survey.previous_wave):
        return ""
    pairs = pair_questions(survey, earlier)
    changed = [f"“{ours.text}”" for ours, theirs in pairs if not mean_the_same(ours, theirs)]
    if not changed:
        return ""
    return (
        f"{join_first(changed, 3)} will not be compared with wave {earlier.wave}, because the "
        "favourable end, the welcome answer or the offer of “not applicable” has changed."
    )


def name_questions(numbers: list[int]) -> str:
    """As in “questions 1, 3 to 8 and 10”."""
    parts = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return f"question{'s' * (len(numbers) > 1)} {join_words(parts)}"
