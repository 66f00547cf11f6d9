"""Which groups a draft would show, how large and how noisy, over many simulated surveys."""

from dataclasses import dataclass
from statistics import fmean

import numpy as np

from analytics.disclosure.blanking import list_blanked_questions
from analytics.rehearsals.people import Reach, simulate_responses
from analytics.rehearsals.scenario import Scenario
from surveys.models import Survey

# Whether blanking touches a question varies little, so a few surveys settle it.
_BLANKING_RUNS = 9


@dataclass(frozen=True)
class GroupSize:
    """`shown` is the share of surveys that show the group, and `n` is its mean size in those."""

    shown: float
    n: float


@dataclass(frozen=True)
class GroupSizes:
    """`hidden` is the share of responses whose answer to a background question has no group.

    `blanked` has the background questions that blanking touches in most of the surveys.
    """

    runs: int
    hidden: dict[str, float]
    blanked: list[str]
    groups: dict[tuple[str, str], GroupSize]
    reach: Reach


def simulate_group_sizes(draft: Survey, scenario: Scenario, runs: int) -> GroupSizes:
    """Simulate only the questions that form groups, and those that their conditions read."""
    reach = Reach(draft, scenario)
    if not (background := draft.get_questions().grouping):
        return GroupSizes(1, {}, [], {}, reach)
    layout, blanked, counted = reach.layout, [], []
    for run in range(runs):
        responses = simulate_responses(draft, scenario, run, layout)
        counted.append([responses.count_answers(layout, by).chosen for by in background])
        if run < _BLANKING_RUNS and responses.total >= draft.min_group:
            blanked.append(list_blanked_questions(responses, layout.questions, draft.min_group))
    hidden, groups = {}, {}
    for by, table in zip(background, zip(*counted, strict=True), strict=True):
        sizes = np.array(table)
        shown = sizes >= draft.min_group
        hidden[by.key] = float(sizes[~shown].sum() / runs / scenario.responses)
        for label, own, enough in zip(by.choices, sizes.T, shown.T, strict=True):
            n = float(own[enough].mean()) if enough.any() else 0
            groups[by.key, label] = GroupSize(float(enough.mean()), n)
    usually = [q.key for q in background if blanked and fmean(q.key in b for b in blanked) > 0.5]
    return GroupSizes(runs, hidden, usually, groups, reach)
