"""From responses to their totals: count, add noise, and make the tables agree.

The guarantee rests on two things here. Which counts exist depends only on the questions and on
background answers, which also decide who is asked. And an exact count of a direct answer goes
nowhere but into `add_noise`.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analytics.disclosure.blanking import Codes, Numbers, list_blanked_questions
from analytics.disclosure.noise import AddNoise, find_sigma
from analytics.disclosure.totals import Cell, GroupTotals, Totals
from surveys.ballot_box.patterns import Patterns
from surveys.definition.answer_types import (
    NOT_APPLICABLE_CODE,
    SKIP,
    is_counted,
)
from surveys.definition.ballot_layout import BallotLayout
from surveys.definition.outcomes import Outcome
from surveys.definition.policies import Policy
from surveys.definition.questions import Question

# Counts, with an axis for the groups, for a question's columns, and for the answers in a column.
Counts = NDArray[np.float64]


@dataclass(frozen=True)
class Grouping:
    """One background question's groups: the codes that enough people gave, then Other."""

    by: Question
    named: list[int]

    @classmethod
    def form(cls, by: Question, column: Codes, people: Numbers, min_group: int) -> "Grouping":
        sizes = np.bincount(column, people, len(by.choices))[: len(by.choices)]
        return cls(by, np.flatnonzero(sizes >= min_group).tolist())

    def place(self, column: Codes) -> Numbers:
        """Return the number of each row's group."""
        places = np.full(SKIP + 1, len(self.named))
        places[self.named] = range(len(self.named))
        return places[column]

    def list_choices(self) -> list[list[str]]:
        rest = [choice for code, choice in enumerate(self.by.choices) if code not in self.named]
        return [*([self.by.choices[code]] for code in self.named), rest]


@dataclass(frozen=True)
class NoisePlan:
    """Which counts get noise, and how much. It depends on no private or direct answer.

    `blanked` has the background questions that blanking has touched in rows. A private question's
    other tables can be counted from those rows, so noise would hide nothing there.
    """

    policy: Policy
    background: Sequence[Question]
    blanked: Collection[str]
    # Whether the survey's exact overall results were shown before its totals were stored.
    exact_overall: bool = False

    def is_noisy(self, question: Question, by: Question | None) -> bool:
        """Say whether a question's counts get noise in the table `by`, or overall for None."""
        if by is None:
            return self.policy.covers(question) and not self.exact_overall
        return self.policy.covers(question) or not self.policy.keeps_rows or by.key in self.blanked

    def list_tables(self, question: Question) -> list[Question | None]:
        return [None, *(self.background if self.policy.has_tables_for(question) else ())]

    def list_sigmas(self, question: Question) -> list[float]:
        """Give the noise in each of `list_tables`. The more tables get noise, the larger it is."""
        noisy = [self.is_noisy(question, by) for by in self.list_tables(question)]
        sigma = find_sigma(sum(noisy))
        return [sigma if each else 0.0 for each in noisy]

    def find_sigma(self, question: Question, by: Question | None) -> float:
        return max(self.list_sigmas(question)) if self.is_noisy(question, by) else 0.0


def count_totals(
    questions: Sequence[Question],
    policy: Policy,
    responses: Patterns,
    add_noise: AddNoise,
    halves: Sequence[Patterns] = (),
    exact_overall: bool = False,
) -> list[Totals]:
    """Count everyone's totals, and then those of each of a holdout's `halves`.

    Each half has a draw of its own, and everyone's totals are their sum. A third draw would tell
    more about each answer.
    """
    layout, background = BallotLayout(questions), [q for q in questions if q.forms_groups]
    if responses.total < policy.min_group:
        return [Totals(0, {}, {by.key: [] for by in background})] * (1 + len(halves))
    blanked = list_blanked_questions(responses, questions, policy.min_group)
    plan = NoisePlan(policy, background, blanked, exact_overall)
    groupings = [
        Grouping.form(by, responses.codes[:, column], responses.counts, policy.min_group)
        for by, column in zip(background, layout.grouping_columns, strict=True)
    ]
    shown = [
        question
        for question in questions
        if policy.covers(question)
        or (
            not question.forms_groups
            and _is_answered(responses, layout, question, policy.min_group)
        )
    ]
    parts = [_Sample.draw(layout, part, groupings, shown, plan, add_noise) for part in halves]
    if halves:
        everyone = _Sample.add_up(parts)
    else:
        everyone = _Sample.draw(layout, responses, groupings, shown, plan, add_noise)
    return [each.describe(groupings, plan) for each in (everyone, *parts)]


def _is_answered(
    responses: Patterns, layout: BallotLayout, question: Question, min_group: int
) -> bool:
    """Tell whether enough people answered the question for its exact counts to be shown."""
    return responses.count_answered(layout.get_column(question.key)) >= min_group


@dataclass(frozen=True)
class _Sample:
    """For each table, the overall one first: its groups' sizes, and each question's counts.

    `not_applicable` has one more overall count for each question that offers that answer. `asked`
    has, for each conditional question, the sizes that count only those who were shown it.
    """

    sizes: list[Numbers]
    counts: dict[Question, list[Counts]]
    not_applicable: dict[Question, int]
    asked: dict[Question, list[Numbers]]
    draws: int = 1

    @classmethod
    def draw(
        cls,
        layout: BallotLayout,
        responses: Patterns,
        groupings: Sequence[Grouping],
        questions: Sequence[Question],
        plan: NoisePlan,
        add_noise: AddNoise,
    ) -> "_Sample":
        people, columns = responses.counts, responses.codes[:, layout.grouping_columns].T
        places = [np.zeros_like(people), *map(Grouping.place, groupings, columns)]
        lengths = [1, *(len(grouping.named) + 1 for grouping in groupings)]

        def measure(counted: Numbers) -> list[Numbers]:
            pairs = zip(places, lengths, strict=True)
            return [np.bincount(own, counted, length).astype(np.int64) for own, length in pairs]

        everyone = measure(people)
        asked = {
            gate.question: measure(count_asked(responses, layout, key))
            for key, gate in layout.gates.items()
        }
        counts, not_applicable = {}, {}
        for question in questions:
            codes = np.ascontiguousarray(layout.read_codes(responses.codes, question))
            tables, sigmas, sizes = [], plan.list_sigmas(question), asked.get(question, everyone)
            for place, (sigma, own, size) in enumerate(zip(sigmas, places, sizes, strict=False)):
                bins = _list_bins(question, plan.policy, by_group=place > 0, noisy=sigma > 0)
                table = _cross(own, len(size), codes, bins, people)
                if sigma and size.any():  # Where nobody was asked, the counts are known to be 0.
                    noisy = add_noise(table[size > 0].astype(int).ravel().tolist(), sigma)
                    table[size > 0] = np.reshape(noisy, table[size > 0].shape)
                tables.append(table)
            sides = _list_bins(question, plan.policy, by_group=True, noisy=False)
            counts[question] = _make_agree(tables, sizes, sigmas, sides, responses.total)
            if question.not_applicable:
                given = [int(people @ (codes[:, 0] == NOT_APPLICABLE_CODE))]
                (not_applicable[question],) = add_noise(given, sigmas[0]) if sigmas[0] else given
        return cls(everyone, counts, not_applicable, asked)

    @classmethod
    def add_up(cls, halves: Sequence["_Sample"]) -> "_Sample":
        first, second = halves
        counts = {
            question: list(map(np.add, tables, second.counts[question]))
            for question, tables in first.counts.items()
        }
        not_applicable = {q: n + second.not_applicable[q] for q, n in first.not_applicable.items()}
        asked = {q: list(map(np.add, own, second.asked[q])) for q, own in first.asked.items()}
        sizes = list(map(np.add, first.sizes, second.sizes))
        return cls(sizes, counts, not_applicable, asked, draws=2)

    def describe(self, groupings: Sequence[Grouping], plan: NoisePlan) -> Totals:
        """Turn the arrays into totals. A group in which too few were asked has no counts."""
        cells: list[list[dict[str, Cell]]] = [[{} for _ in size] for size in self.sizes]
        for question, tables in self.counts.items():
            sigmas = [each * math.sqrt(self.draws) for each in plan.list_sigmas(question)]
            for place, (sigma, table) in enumerate(zip(sigmas, tables, strict=True)):
                two_sided = place > 0 and plan.policy.splits_in_two(question)
                apart = None if place > 0 else self.not_applicable.get(question)
                sizes = self.asked.get(question, self.sizes)[place]
                for group, cell in enumerate(_make_cells(question, table, sigma, two_sided)):
                    enough = sizes[group] >= plan.policy.min_group
                    if enough and (sigma or cell.n or apart):
                        own = cell if apart is None else cell._replace(not_applicable=apart)
                        cells[place][group][question.key] = own
        groups = {
            grouping.by.key: [
                GroupTotals(choices, group == len(grouping.named), int(size[group]), own[group])
                for group, choices in enumerate(grouping.list_choices())
                if size[group]
            ]
            for grouping, size, own in zip(groupings, self.sizes[1:], cells[1:], strict=True)
        }
        n, overall = int(self.sizes[0][0]), cells[0][0]
        # Under other policies, these numbers would count those who share several backgrounds.
        asked = (
            {} if plan.policy.adds_noise else {q.key: int(s[0][0]) for q, s in self.asked.items()}
        )
        overall = {key: cell._replace(asked=asked.get(key)) for key, cell in overall.items()}
        return Totals(n, overall, groups, {by: n - asked[by] for by in groups if by in asked})


def _list_bins(question: Question, policy: Policy, by_group: bool, noisy: bool) -> Numbers:
    """For each code of an answer, give the number of the count that it goes into."""
    answer_type = question.answer_type
    codes = np.arange(answer_type.counted)
    if by_group and policy.splits_in_two(question):
        return np.isin(codes, Outcome.choose(question).indices).astype(np.int64)
    if noisy and answer_type.ranges:
        lengths = list(map(len, answer_type.ranges.values()))
        return np.repeat(np.arange(len(lengths)), lengths)
    return codes


def _cross(places: Numbers, groups: int, codes: Codes, bins: Numbers, people: Numbers) -> Counts:
    """Count each group's answers. A skip and "not applicable" are in no count."""
    answered, width = is_counted(codes[:, 0]), int(bins.max()) + 1
    starts, weights = places[answered] * width, people[answered]
    columns = [
        np.bincount(starts + bins[own], weights, groups * width) for own in codes[answered].T
    ]
    return np.stack([column.reshape(groups, width) for column in columns], axis=1).astype(float)


def _make_agree(
    tables: Sequence[Counts],
    sizes: Sequence[Numbers],
    sigmas: Sequence[float],
    sides: Numbers,
    people: int,
) -> list[Counts]:
    """Make every table add up to one total, moving the noisy counts as little as possible.

    This is least squares on noisy counts, so it costs no privacy. It can only shrink the noise, and
    intervals stay on the safe side by taking every count to have its full σ.
    """
    overall, *by_group = tables
    if by_group and sizes[0][0]:
        # `sides` says which of the groups' counts each of the overall counts is a part of.
        parts = np.bincount(sides)
        own = overall[0] @ np.eye(len(parts))[sides]
        filled = [size > 0 for size in sizes[1:]]
        total = own
        if sigmas[0]:  # Each table gives the total, with the more noise the more counts it adds.
            weights = [1 / parts, *(np.full(len(parts), 1 / each.sum()) for each in filled)]
            sums = np.array([own, *(table.sum(axis=0) for table in by_group)])
            total = (sums * np.array(weights)[:, None]).sum(axis=0) / np.sum(weights, axis=0)
        overall = overall + ((total - own) / parts)[:, sides]
        by_group = [
            table + each[:, None, None] * (total - table.sum(axis=0)) / each.sum()
            for table, each in zip(by_group, filled, strict=False)
        ]
    # If everyone answered, a group's n is its size, which is known anyway. A conditional question
    # keeps a noisy n, since the exact one would count the people who share two backgrounds.
    all_answered = not sigmas[0] and overall[0, 0].sum() == people
    agreed = []
    for table, size in zip((overall, *by_group), sizes, strict=False):
        # All of a question's ticks have the same number of answers.
        answers = table.sum(axis=2, keepdims=True)
        n = size[:, None, None] if all_answered else answers.mean(axis=1, keepdims=True)
        agreed.append(table + (n - answers) / table.shape[2])
    return agreed


def _make_cells(question: Question, table: Counts, sigma: float, two_sided: bool) -> list[Cell]:
    only_yes = two_sided or question.answer_type.binary
    n, counts = table[:, 0].sum(axis=1), table[:, :, 1] if only_yes else table[:, 0]
    n, counts = (each.round(3) if sigma else each.round().astype(int) for each in (n, counts))
    return [Cell(*cell, sigma) for cell in zip(n.tolist(), counts.tolist(), strict=True)]


def count_asked(responses: Patterns, layout: BallotLayout, key: str) -> Numbers:
    """Count each pattern's people if they were shown the question, and give 0 if not."""
    return np.where(layout.find_shown(layout.gates.get(key), responses.codes), responses.counts, 0)
