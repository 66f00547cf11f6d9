"""Forecast every figure of a rehearsal: for everyone, for each group and for each score."""

import math
from collections.abc import Sequence
from dataclasses import replace

from analytics.rehearsals.figures import (
    Chances,
    GroupOutlook,
    Outlook,
    Precision,
    ProblemOutlook,
    QuestionOutlook,
    ScoreOutlook,
    TableOutlook,
)
from analytics.rehearsals.places import Place
from analytics.rehearsals.precision import find_score_power
from analytics.rehearsals.scenario import list_examples, list_special_questions
from analytics.results.scores import list_scores
from surveys.definition.outcomes import needs_yes
from surveys.definition.questions import Question

# The share with a problem in one group, and elsewhere.
PROBLEM, USUAL = 0.3, 0.08
# The size of the score that is tried for a draft that has no private one.
_SEVERAL = 4


def forecast_outlook(everyone: Place) -> Outlook:
    questions, sizes = everyone.draft.get_questions(), everyone.sizes
    examples = list_examples(everyone.draft)

    def measure(place: Place) -> tuple[Precision | None, Precision | None]:
        """Measure the private example and the direct one."""
        found = {question.direct: place.measure(question) for question in examples}
        return found.get(False), found.get(True)

    def forecast_table(by: Question) -> TableOutlook:
        groups, asked = [], sizes.reach.find_share(by)
        for label, n in zip(by.choices, everyone.scenario.list_sizes(by, questions), strict=True):
            size = sizes.groups[by.key, label]
            kinds = measure(replace(everyone, by=by, label=label))
            groups.append(GroupOutlook(label, asked * n, size.shown, size.n or None, *kinds))
        return TableOutlook(by.key, by.text, sizes.hidden[by.key], groups)

    tables = [
        forecast_table(by) for by in sorted(questions.grouping, key=lambda q: not q.background)
    ]
    outlook = Outlook(sizes.runs, *measure(everyone), tables)
    middle, scores = outlook.find_middle_group(), []
    for name, own in list_scores(questions).items():
        group = everyone.select(*middle).measure_score(own) if middle else None
        scores.append(ScoreOutlook(name, own[0].kind, len(own), everyone.measure_score(own), group))
    # The first background question is usually the department.
    department = (tables and outlook.find_middle_group(tables[0].by)) or middle
    problem = _forecast_problem(everyone.select(*department)) if department else None
    return replace(outlook, scores=scores, problem=problem)


def forecast_questions(everyone: Place, outlook: Outlook) -> list[QuestionOutlook]:
    middle = outlook.find_middle_group()
    return [
        QuestionOutlook(
            question.key,
            question.text,
            question.mechanism.noun,
            everyone.sizes.reach.expect_people(question, everyone.scenario.responses),
            everyone.measure(question),
            everyone.select(*middle).measure(question) if middle else None,
        )
        for question in list_special_questions(everyone.draft)
    ]


def _forecast_problem(place: Place) -> ProblemOutlook | None:
    """Set one private question against the largest private score, or several copies of itself."""
    questions = place.draft.get_questions()
    private = [question for question in questions.private if not needs_yes(question)]
    if not (private and place.by):
        return None
    several = max(list_scores(private).values(), key=len, default=[])
    name = several[0].score if len(several) > 1 else None
    one = replace((several or private)[0], score="")
    others = [q for q in questions if q.key not in {each.key for each in (one, *several)}]
    if not name:
        several = [replace(one, score="The problem")] * _SEVERAL
    if len(place.expect_score(several, USUAL)) < 2:
        return None

    def measure(asked: Sequence[Question]) -> Chances:
        own, rest = place.expect_score(asked, USUAL)
        tests = place.count_tests([*others, *asked], one.kind, of_scores=len(asked) > 1)
        return Chances(
            questions=len(asked),
            epsilon=math.fsum(question.design.epsilon for question in asked),
            unadjusted=find_score_power(own, rest, USUAL, PROBLEM, 1),
            marked=find_score_power(own, rest, USUAL, PROBLEM, tests),
        )

    return ProblemOutlook(
        place.by.key, place.label, PROBLEM, USUAL, name, measure([one]), measure(several)
    )
