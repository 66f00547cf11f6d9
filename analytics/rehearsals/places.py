"""The margins and gaps that one group of a rehearsed draft, or everyone, can expect."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from analytics.disclosure.counting import NoisePlan
from analytics.rehearsals import precision
from analytics.rehearsals.figures import GroupOutlook, Precision, TableOutlook
from analytics.rehearsals.group_sizes import GroupSizes, simulate_group_sizes
from analytics.rehearsals.scenario import SKIP_RATES, Scenario, assume_share, choose_outcome
from analytics.results.scores import list_scores
from analytics.stats.rates import to_rate
from analytics.stats.shares.scores import ScoreCounts
from analytics.stats.yes_count import YesCount
from surveys.definition.mechanisms import ItemList
from surveys.definition.outcomes import needs_yes
from surveys.definition.questions import Question
from surveys.models import Survey


@dataclass(frozen=True)
class Place:
    """The people who gave the answer `label` to the question `by`, or everyone."""

    draft: Survey
    scenario: Scenario
    sizes: GroupSizes
    by: Question | None = None
    label: str = ""

    @classmethod
    def simulate(cls, draft: Survey, scenario: Scenario, runs: int) -> "Place":
        """Simulate the sizes of the draft's groups, and return everyone."""
        return cls(draft, scenario, simulate_group_sizes(draft, scenario, runs))

    def select(self, table: TableOutlook, group: GroupOutlook) -> "Place":
        return replace(self, by=self.draft.get_question(table.by), label=group.label)

    def measure(self, question: Question, share: float | None = None) -> Precision | None:
        """Forecast a question's figure here, or return None if too few would answer to show it."""
        if not (counts := self._expect_counts(question)):
            return None
        share = assume_share(question, self.draft, self.scenario) if share is None else share
        own, rest = counts[0], counts[1] if len(counts) > 1 else None
        tests = self.count_tests(self.draft.get_questions(), question.kind)
        if isinstance(listed := question.mechanism, ItemList):
            low, high = precision.expect_list_interval(share, own.n, listed)
            gap = precision.find_list_gap(share, own.n, rest.n, listed, tests) if rest else None
            return Precision((high - low) / 2, [low, high], gap)
        design, exact = choose_outcome(question).design, own._replace(yes_variance=0, no_variance=0)
        low, high = precision.expect_interval(share, own, design)
        exact_low, exact_high = precision.expect_interval(share, exact, design)
        gap = precision.find_visible_gap(share, own, rest, design, tests) if rest else None
        margin = (high - low) / 2
        return Precision(margin, [low, high], gap, max(margin - (exact_high - exact_low) / 2, 0))

    def measure_score(self, questions: Sequence[Question]) -> Precision | None:
        """Forecast a score at its worst, when each person answers all of its questions alike."""
        share = assume_share(questions[0], self.draft, self.scenario)
        if not (counts := self.expect_score(questions, share)):
            return None
        (_, (low, high)), gap = counts[0].estimate(), None
        if len(counts) > 1:
            tests = self.count_tests(self.draft.get_questions(), questions[0].kind, of_scores=True)
            gap = precision.find_score_gap(share, counts[0], counts[1], tests)
        return Precision((high - low) / 2, [low, high], gap)

    def expect_score(self, questions: Sequence[Question], share: float) -> list[ScoreCounts]:
        """Forecast a score's counts for these people, and then for any people elsewhere."""
        designs = [choose_outcome(question).design for question in questions]
        pairs = [
            [c._replace(yes=c.n * to_rate(share, design)) for c in self._expect_counts(question)]
            for question, design in zip(questions, designs, strict=True)
        ]
        return [ScoreCounts(counts, designs) for counts in zip(*pairs, strict=False)]

    def _expect_counts(self, question: Question) -> list[YesCount]:
        """Expect the answers and their noise here, and then those of any people elsewhere.

        Their `yes` is left at 0. The list is empty if too few would be asked to show a figure.
        """
        draft, by, sizes = self.draft, self.by, self.sizes
        members = sizes.groups[by.key, self.label].n if by else self.scenario.responses
        if (people := members * sizes.reach.find_share(question, by, self.label)) < draft.min_group:
            return []
        plan = NoisePlan(draft.policy, draft.get_questions().background, sizes.blanked)
        # With a holdout, everyone's totals add up two draws of noise.
        variance = plan.find_sigma(question, by) ** 2 * (2 if draft.holdout else 1)
        # Each stored count has its own noise, so it matters how many make up the yeses and noes.
        yeses = noes = 1
        in_two = by and draft.policy.splits_in_two(question)
        if len(question.choices) > 2 and question.answer_type.width == 1 and not in_two:
            yeses = len(choose_outcome(question).yes)
            noes = len(question.choices) - yeses
        answering = 1 if question.required else 1 - fmean(SKIP_RATES)

        def expect(people: float, groups: float) -> YesCount:
            n, noise = max(round(people * answering), 1), groups * variance
            return YesCount(0, n, yeses * noise, noes * noise, max(round(people), n))

        others = self.scenario.responses * sizes.reach.find_share(question) - people
        if not by or others < 1:
            return [expect(people, 1)]
        shown = sum(sizes.groups[by.key, choice].shown for choice in by.choices)
        return [expect(people, 1), expect(others, max(shown - 1, 1))]

    def count_tests(self, questions: Sequence[Question], kind: str, of_scores: bool = False) -> int:
        """Find the factor by which `results/standouts.py` multiplies a lone finding's p-value."""
        own = [question for question in questions if question.kind == kind]
        scores = len(list_scores(own))
        shares = scores if of_scores else sum(len(q.choices) if needs_yes(q) else 1 for q in own)
        groups = sum(group.shown for group in self.sizes.groups.values())
        return max(1, round(shares * groups)) * (2 if scores else 1)
