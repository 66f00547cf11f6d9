"""Split a survey's responses for a holdout. Only background answers bear on who goes where."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from analytics.disclosure.blanking import Numbers, blank_codes, number_combinations
from surveys.ballot_box.patterns import Patterns, as_keys
from surveys.definition.ballot_layout import BallotLayout
from surveys.definition.questions import Question


def split_patterns(
    shown: Patterns, questions: Sequence[Question], min_group: int, chance: Generator
) -> tuple[Patterns, Patterns]:
    """Halve each combination of background answers in blanked rows, at random.

    A combination that is too small to leave `min_group` on both sides goes whole to one side. So
    neither a half's rows, nor everyone's minus a half's, have a small group.
    """
    background = shown.codes[:, BallotLayout(questions).grouping_columns]
    rows = chance.permutation(np.repeat(np.arange(len(shown.counts)), shown.counts))
    combinations = number_combinations(background)[rows]
    order = np.argsort(combinations, kind="stable")
    rows, combinations = rows[order], combinations[order]
    sizes = np.bincount(combinations)
    alternating = np.arange(len(rows)) * (sizes >= 2 * min_group)[combinations]
    turns = chance.permutation(len(sizes)) + chance.integers(2)
    return _divide(shown, rows[(alternating + turns[combinations]) % 2 == 0])


def restore_backgrounds(
    responses: Patterns,
    first: Patterns,
    questions: Sequence[Question],
    min_group: int,
    chance: Generator,
) -> tuple[Patterns, Patterns]:
    """Find the two halves as they were before blanking, from the `first` half's blanked rows.

    Among people whose blanked rows are equal, chance decides who is in the first half.
    """
    rows = chance.permutation(np.repeat(np.arange(len(responses.counts)), responses.counts))
    keys = as_keys(blank_codes(responses, questions, min_group))[rows]
    order = np.argsort(keys, kind="stable")
    starts = np.searchsorted(keys[order], as_keys(first.codes))
    offsets = np.arange(first.total) - np.repeat(first.counts.cumsum() - first.counts, first.counts)
    return _divide(responses, rows[order][np.repeat(starts, first.counts) + offsets])


def _divide(patterns: Patterns, rows: Numbers) -> tuple[Patterns, Patterns]:
    """Split the patterns in two. `rows` names the pattern of each person in the first half."""
    taken = np.bincount(rows, None, len(patterns.counts))
    first, second = (
        Patterns(patterns.codes[counts > 0], counts[counts > 0])
        for counts in (taken, patterns.counts - taken)
    )
    return first, second
