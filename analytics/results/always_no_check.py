"""The check for people who always say no, which a worker runs by itself on a final survey's rows.

It reads the sample that owners may explore, and is stored with that sample's results by group.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import msgspec
import numpy as np

from analytics.disclosure.entry import Disclosure, find_open_sample
from analytics.models import GroupEstimates, JobState
from analytics.stats.evidence import counts_as_evidence
from analytics.stats.results import TraitShare
from analytics.stats.traits.patterns import FEWEST_TO_CORRECT, MAX_TRAITS
from surveys.definition.questions import Question
from surveys.models import Survey


@dataclass(frozen=True)
class CheckedShare:
    key: str
    corrected: TraitShare | None = None


@dataclass(frozen=True)
class AlwaysNoCheck:
    """The check of the `n` people in the `sample` who answered all of its `questions`.

    The p-value allows for the number of such checks. Only `evidence` leads to figures, and if there
    are none even then, `warnings` says why.
    """

    sample: str
    n: int
    adjusted_p_value: float
    evidence: bool
    questions: list[CheckedShare]
    always_no: TraitShare | None = None
    warnings: list[str] = field(default_factory=list)


def list_checked_sets(survey: Survey) -> list[list[Question]]:
    """Split the questions that allow the check, in their order, into the fewest sets that fit.

    A conditional question is left out, since it would narrow its set to those who were asked.
    """
    questions = [
        question
        for question in survey.policy.list_row_questions(survey.get_questions())
        if question.is_private_yes_no and question.mechanism.has_safe_no and not question.asked_if
    ]
    if len(questions) < FEWEST_TO_CORRECT:
        return []
    sets = np.array_split(np.arange(len(questions)), math.ceil(len(questions) / MAX_TRAITS))
    return [[questions[place] for place in places] for places in sets]


def run_checks(disclosure: Disclosure) -> list[AlwaysNoCheck]:
    sets = list_checked_sets(disclosure.survey)
    checks = (_check(disclosure, questions, len(sets)) for questions in sets)
    return [check for check in checks if check]


def _check(
    disclosure: Disclosure, questions: Sequence[Question], sets: int
) -> AlwaysNoCheck | None:
    # Web processes read this module, and load no SciPy.
    from analytics.stats.traits.always_no import correct_shares, judge_spare_noes

    keys, designs = [q.key for q in questions], [q.design for q in questions]
    patterns = disclosure.count_patterns(keys)
    if not (patterns and (test := judge_spare_noes(patterns.people, designs))):
        return None
    sample, n = disclosure.sample.value, int(patterns.people.sum())
    p_value = min(test.p_value * sets, 1)
    if not counts_as_evidence(p_value):
        return AlwaysNoCheck(sample, n, p_value, False, list(map(CheckedShare, keys)))
    found = correct_shares(patterns.people, designs)
    shares = list(map(CheckedShare, keys, (each.corrected for each in found.questions)))
    return AlwaysNoCheck(sample, n, p_value, True, shares, found.always_no, [*found.warnings])


def read_checks(survey: Survey) -> list[AlwaysNoCheck] | None:
    """Read the stored checks. Return None while a worker has yet to run them."""
    if not (survey.final and list_checked_sets(survey)):
        return []
    jobs = GroupEstimates.objects.filter(survey=survey, key=find_open_sample(survey))
    state, stored = jobs.values_list("state", "always_no").first() or (None, None)
    if stored is None:
        return None if state == JobState.PENDING else []
    return msgspec.convert(stored, list[AlwaysNoCheck])
