"""The figures and sentences that explain a list experiment's share."""

from collections.abc import Sequence
from dataclasses import dataclass

from analytics.presentation.summaries.parts import Column, SummaryTable
from analytics.presentation.wording import format_p_value, state_evidence
from analytics.stats.evidence import counts_as_evidence
from analytics.stats.results import DesignEffectTest, NoCover

METHOD = (
    "A random half had the sensitive statement in their list. The share is how much higher their "
    "mean count is than that of the other half."
)
HALVES = Column("Short list", "{:,}".format), Column("Long list", "{:,}".format)


@dataclass(frozen=True)
class ListFigures:
    """What lies behind the share of a list that has an estimate."""

    counts_by_half: Sequence[Sequence[int]]
    uncovered: NoCover
    test: DesignEffectTest | None

    @property
    def short_mean(self) -> float:
        return _find_mean(self.counts_by_half[0])

    @property
    def long_mean(self) -> float:
        return _find_mean(self.counts_by_half[1])

    @property
    def counts(self) -> list[tuple[int, int | None, int]]:
        """List each count from 0, with how many gave it to the short list and to the long one."""
        short, long = self.counts_by_half
        return list(zip(range(len(long)), [*short, None], long, strict=True))

    def tabulate(self) -> SummaryTable:
        columns = [Column("How many apply"), *HALVES]
        return SummaryTable("Answers", columns, self.counts, technical=True)

    @property
    def no_cover(self) -> str:
        said, people = self.uncovered, sum(self.counts_by_half[1])
        return (
            f"Of the {people:,} with the long list, {said.all:,} answered “all” and "
            f"{said.none:,} “none”. Such an answer gives the true one away, so it has no cover."
        )

    @property
    def design_effect(self) -> str:
        if not (test := self.test):
            return (
                "The test for a design effect needs 20 answers to each list, and at most 7 items."
            )
        claim = "the sensitive statement changed how people counted the others"
        return (
            f"{state_evidence(counts_as_evidence(test.p_value), claim)} (test for a design "
            f"effect: p {format_p_value(test.p_value)}; {test.method})."
        )


def _find_mean(people: Sequence[int]) -> float:
    return sum(count * each for count, each in enumerate(people)) / sum(people)
