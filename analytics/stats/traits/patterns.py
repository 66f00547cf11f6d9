"""Whole patterns of reports to several yes/no questions, each with a design of its own.

Pattern i has a yes to question j if bit j of i is set, so pattern 0 is no to everything.
Web processes read this, so it needs no SciPy.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from analytics.stats.rates import Floats
from surveys.definition.mechanisms import Design

# With more questions, chance drowns how the traits go together.
MAX_TRAITS = 6
# With fewer questions, the patterns cannot tell who always says no.
FEWEST_TO_CORRECT = 3


def list_patterns(questions: int) -> Floats:
    """Make a row for each pattern, with a 0 or a 1 for each question."""
    return (np.arange(2**questions)[:, None] >> np.arange(questions) & 1).astype(float)


def count_patterns(reports: Sequence[ArrayLike], people: ArrayLike) -> Floats:
    """Count the people with each pattern, from a column of 0s and 1s for each question."""
    patterns = sum(np.asarray(column, np.intp) << place for place, column in enumerate(reports))
    return np.asarray(np.bincount(patterns, np.asarray(people), 2 ** len(reports)), float)


def mix_patterns(designs: Sequence[Design]) -> Floats:
    """Put in row r and column t the chance that a person with the true pattern t reports r."""
    mixing = np.ones((1, 1))
    for design in designs:
        yes = np.array([design.forced_yes, 1 - design.forced_no])
        mixing = np.block([[chance * mixing for chance in row] for row in (1 - yes, yes)])
    return mixing
