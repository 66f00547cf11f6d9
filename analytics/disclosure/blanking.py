"""Blanking: the rule that hides rare backgrounds in rows.

A combination is the set of people with the same background answers. Once each has `min_group`
people, every group that rows can name, and every difference between such groups, is made of whole
combinations. Private and direct answers take no part in forming combinations.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from surveys.ballot_box.patterns import Patterns, as_keys
from surveys.definition.answer_types import SKIP
from surveys.definition.ballot_layout import BallotLayout
from surveys.definition.questions import Question

Codes = NDArray[np.uint8]
Numbers = NDArray[np.int64]


def hide_small_groups(
    patterns: Patterns, questions: Sequence[Question], min_group: int
) -> Patterns:
    """Blank what fewer than `min_group` people share. A blanked answer looks like a skipped one."""
    if patterns.total < min_group:
        return Patterns.from_ballots([], patterns.codes.shape[1])
    codes = blank_codes(patterns, questions, min_group)
    # Sorting again matters: a row's old place would tell what was blanked.
    return patterns if codes is patterns.codes else _sort_in_place(codes, patterns.counts)


def blank_codes(patterns: Patterns, questions: Sequence[Question], min_group: int) -> Codes:
    """Blank without sorting again. If nothing is blanked, return `patterns.codes` itself."""
    layout = BallotLayout(questions)
    grouping = np.isin(np.arange(layout.width), layout.grouping_columns)
    # A column that is answered in `min_group` patterns has enough people, and needs no exact count.
    distinct = (patterns.codes != SKIP).sum(axis=0, dtype=np.int32)
    sparse = [
        column
        for column in np.flatnonzero(~grouping & (distinct < min_group)).tolist()
        if patterns.count_answered(column) < min_group
    ]
    background = _blank_rare_combinations(patterns.codes[:, grouping], patterns.counts, min_group)
    if not sparse and np.array_equal(background, patterns.codes[:, grouping]):
        return patterns.codes
    codes = patterns.codes.copy()
    codes[:, sparse], codes[:, grouping] = SKIP, background
    return codes


def list_blanked_questions(
    patterns: Patterns, questions: Sequence[Question], min_group: int
) -> list[str]:
    """List the keys of the background questions that have any answer blanked."""
    given = patterns.codes[:, BallotLayout(questions).grouping_columns]
    touched = (_blank_rare_combinations(given, patterns.counts, min_group) != given).any(axis=0)
    keys = [question.key for question in questions if question.forms_groups]
    return [key for key, blanked in zip(keys, touched, strict=True) if blanked]


def _sort_in_place(codes: Codes, counts: Numbers) -> Patterns:
    """Do what `Patterns.from_rows` does, with no copies, and faster for nearly sorted rows."""
    keys = as_keys(codes)
    counts = counts[keys.argsort(kind="stable")]
    keys.sort(kind="stable")
    firsts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
    return Patterns(codes[firsts], np.add.reduceat(counts, firsts))


def _blank_rare_combinations(background: Codes, counts: Numbers, min_group: int) -> Codes:
    """Blank from the last question backwards. The rows must hold `min_group` people in all."""
    if not background.size or min_group == 1:
        return background
    kept = _count_kept_answers(background, counts, min_group)
    return np.where(np.arange(background.shape[1]) < kept[:, None], background, np.uint8(SKIP))


def number_combinations(background: Codes) -> Numbers:
    """Give each row the rank, from 0, of its combination."""
    if not background.size:
        return np.zeros(len(background), np.int64)
    order, shared = _sort(background)
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.cumsum(shared < background.shape[1]) - 1
    return ranks


def _sort(background: Codes) -> tuple[NDArray[np.intp], NDArray[np.int8]]:
    """Return the rows' sorted order, and how many first answers each shares with the one before."""
    columns = np.ascontiguousarray(background.T)
    order = np.lexsort(columns[::-1])
    shared, alike = np.zeros(len(order), np.int8), np.ones(len(order) - 1, bool)
    for column in columns:
        answers = column[order]
        alike &= answers[1:] == answers[:-1]
        shared[1:] += alike
    shared[0] = -1
    return order, shared


def _count_kept_answers(background: Codes, counts: Numbers, min_group: int) -> NDArray[np.int8]:
    """Count how many of its first background answers each row keeps."""
    order, shared = _sort(background)
    given, people = background[order] != SKIP, counts[order].astype(float)
    kept, sizes = np.zeros(len(order), np.int8), np.zeros(len(order))
    for depth in range(background.shape[1], 0, -1):
        # Rows that agree on their first `depth` answers are neighbours. Those that keep no later
        # answer, because they gave none or were too few, are one combination.
        neighbours = np.cumsum(shared < depth) - 1
        joined = kept == 0
        size = np.bincount(neighbours, people * joined)[neighbours]
        settled = joined & given[:, depth - 1] & (size >= min_group)
        kept[settled], sizes[settled] = depth, size[settled]
    if 0 < people[kept == 0].sum() < min_group:
        # Subtraction from the total would find these few. Any other combination is cover enough.
        smallest = np.where(kept > 0, sizes, np.inf).argmin()
        neighbours = np.cumsum(shared < kept[smallest])
        kept[(neighbours == neighbours[smallest]) & (kept == kept[smallest])] = 0
    unsorted = np.empty_like(kept)
    unsorted[order] = kept
    return unsorted
