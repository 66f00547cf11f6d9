"""The kinds of analysis as they are for a list, whose answers are counts in two halves.

Each asks what its namesake asks and gives a result of the same shape, by the list's own statistics.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from analytics.analyses.computation import Computation, Stored
from analytics.analyses.kinds.base import Words
from analytics.analyses.kinds.breakdown import BreakdownKind
from analytics.analyses.kinds.share import ShareKind
from analytics.analyses.kinds.waves import WavesKind
from analytics.analyses.kinds.weights import WeightsKind
from analytics.disclosure.entry import Disclosure
from analytics.holdouts.findings import Finding
from analytics.presentation.summaries.lists import (
    WELCH,
    summarize_list_breakdown,
    summarize_list_share,
    tabulate_list_shares,
)
from analytics.presentation.summaries.parts import Json, Summary
from surveys.definition.analyses.spec import Spec
from surveys.definition.outcomes import Outcome
from surveys.models import Survey

if TYPE_CHECKING:
    from analytics.stats.lists.rows import ListRows


class ListShareKind(ShareKind):
    def compute(self, work: Computation) -> Stored:
        from analytics.stats.lists.shares import estimate_list_share

        return asdict(estimate_list_share(_read_overall(work.disclosure, work.outcome)))

    def summarize(self, survey: Survey, spec: Spec, result: Json, words: Words) -> Summary:
        return summarize_list_share(result)


class ListBreakdownKind(BreakdownKind):
    def compute(self, work: Computation) -> Stored:
        from analytics.stats.lists.shares import compare_list_groups

        groups, not_shown = _read_groups(work)
        return self.compare(work, groups, compare_list_groups) | {"not_shown": not_shown}

    def list_findings(self, spec: Spec, result: Json) -> list[Finding]:
        """A holdout's checks are calibrated for reports of yes and no."""
        return []

    def summarize(self, survey: Survey, spec: Spec, result: Json, words: Words) -> Summary:
        summary = summarize_list_breakdown(result, words[spec.question])
        return self.name_absent(survey, spec, result, summary)


class ListWavesKind(WavesKind):
    def compare(self, work: Computation, outcomes: Mapping[Survey, Outcome]) -> Stored:
        from analytics.stats.lists.shares import compare_list_waves

        waves = {
            str(wave.pk): _read_overall(Disclosure.to_explore(wave), own)
            for wave, own in outcomes.items()
        }
        return asdict(compare_list_waves(waves))

    def summarize(self, survey: Survey, spec: Spec, result: Json, words: Words) -> Summary:
        summary = super().summarize(survey, spec, result, words)
        shares = tabulate_list_shares("Waves", result["waves"], "Wave")
        return replace(summary, tables=[shares, *summary.tables[1:]], test=WELCH)


class ListWeightsKind(WeightsKind):
    def compute(self, work: Computation) -> Stored:
        from analytics.stats.lists.rows import join_rows
        from analytics.stats.lists.shares import estimate_without_test
        from analytics.stats.lists.weights import estimate_weighted_list

        groups, not_shown = _read_groups(work)
        choices, nobody = (
            work.survey.get_question(work.spec.by[0]).choices,
            _read_rows(work.outcome, None),
        )
        strata = {choice: groups.get((choice,), nobody) for choice in choices}
        unweighted = estimate_without_test(join_rows(list(strata.values())))
        result = asdict(estimate_weighted_list(strata, work.spec.population))
        return result | {"not_shown": not_shown, "unweighted": asdict(unweighted)}


def _read_rows(outcome: Outcome, counts: Sequence[float | None] | None) -> "ListRows":
    from analytics.results.question_estimates import read_list_counts

    return read_list_counts(outcome.question, counts)


def _read_overall(disclosure: Disclosure, outcome: Outcome) -> "ListRows":
    cell = disclosure.read_overall(outcome.question)
    return _read_rows(outcome, cell.counts if cell else None)


def _read_groups(work: Computation) -> tuple[dict[tuple[str, ...], "ListRows"], int]:
    """Each group's answers, and how many more are in no group. Lists always have their rows."""
    answers = work.disclosure.select_answers(work.outcome, work.spec.by, "breakdown of a list")
    work.note_lost(work.disclosure.list_lost(work.spec.by))
    counts = answers.count_codes(work.outcome.question.answer_type.counted)
    groups = {key: _read_rows(work.outcome, each) for key, each in counts.items()}
    return groups, answers.not_shown
