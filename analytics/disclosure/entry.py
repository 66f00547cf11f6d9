"""The one entry to a survey's answers: its live counts, and its final totals and rows.

Callers say what they want to know. Whether it comes from the stored totals or from blanked rows is
decided here, and so is whether the survey's state, its policy and its holdout allow it at all.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from analytics.disclosure.blanking import hide_small_groups
from analytics.disclosure.closing import store_totals
from analytics.disclosure.rows import Answers, BlankedRows, ReportPatterns
from analytics.disclosure.totals import Cell, Totals
from analytics.models import Analysis, Sample, StoredTables
from analytics.models.holdout import Holdout
from analytics.stats.results import Table
from analytics.stats.yes_count import YesCount
from surveys.ballot_box.live_counts import Release
from surveys.ballot_box.patterns import Patterns
from surveys.definition.analyses.spec import list_used
from surveys.definition.ballot_layout import BallotLayout
from surveys.definition.outcomes import Outcome
from surveys.definition.policies import EveryRow
from surveys.definition.questions import Question
from surveys.errors import Refused
from surveys.models import Survey
from surveys.models.survey import refuse_deleted_responses
from surveys.models.tally import Tally


def check_final(survey: Survey) -> None:
    if not survey.final:
        raise Refused(
            "not_final", "This needs the final results, which come a moment after closing."
        )


def has_totals(survey: Survey) -> bool:
    return StoredTables.objects.filter(survey=survey).exists()


def is_holding_out(survey: Survey) -> bool:
    """Say whether half of the responses are, or at closing will be, kept from exploration."""
    ended = Holdout.objects.filter(survey=survey, ended_at__isnull=False)
    return survey.holdout and not ended.exists()


def find_open_sample(survey: Survey) -> Sample:
    """Say whether an owner may explore everyone, or only the half that is not held out."""
    return Sample.EXPLORATION if is_holding_out(survey) else Sample.EVERYONE


@dataclass(frozen=True)
class LostPeople:
    """An analysis of rows has `lost` some of a group's `n` people, to blanking or to a skip."""

    by: str
    group: str
    n: int
    lost: int


@dataclass(frozen=True)
class GroupCounts:
    """Each group's count, under its choices. `not_shown` more people are in none of these groups.

    `other` is the count of a table's Other, if that is large enough to be shown. It has the skips
    and the `merged` choices.
    """

    groups: dict[tuple[str, ...], YesCount]
    not_shown: int
    other: YesCount | None = None
    merged: Sequence[str] = ()
    lost: Sequence[LostPeople] = ()


class Disclosure:
    """One sample of one survey. Get it from `to_explore` or `for_analysis`."""

    def __init__(self, survey: Survey, half: str = "") -> None:
        """`half` names a field of the survey's holdout. Without it, the sample is everyone."""
        self.survey, self.policy, self._half = survey, survey.policy, half
        self.sample = Sample.EXPLORATION if half else Sample.EVERYONE

    @classmethod
    def to_explore(cls, survey: Survey) -> Self:
        return cls(survey, "exploration" if is_holding_out(survey) else "")

    @classmethod
    def for_analysis(cls, analysis: Analysis) -> Self:
        """While a holdout lasts, only a planned analysis gets everyone."""
        if analysis.planned:
            return cls(analysis.survey)
        if (disclosure := cls.to_explore(analysis.survey)).sample == analysis.sample:
            return disclosure
        if disclosure.sample == Sample.EXPLORATION:
            raise Refused(
                "holdout_lasts", "Only a planned analysis uses everyone while a holdout lasts."
            )
        raise _holdout_ended()

    @classmethod
    def before_deleting(cls, survey: Survey, totals: Totals, rows: Patterns) -> Self:
        """Let a registered plan that needs exact answers read them, once, at closing."""
        disclosure = cls(survey)
        disclosure.policy, disclosure.totals = EveryRow(survey.min_group), totals
        disclosure.rows = BlankedRows(survey.get_layout(), rows, survey.min_group)
        return disclosure

    @cached_property
    def totals(self) -> Totals:
        """The stored totals. A stored survey can be final and lack them, and gets its draw here."""
        check_final(self.survey)
        if not has_totals(self.survey):
            store_totals(self.survey)
        if not self._half:
            return Totals.from_json(StoredTables.objects.get(survey=self.survey).counts)
        return Totals.from_json(self._read_half(f"{self._half}_totals"))

    @cached_property
    def rows(self) -> BlankedRows:
        """The rows, with rare backgrounds blanked and only the columns that the policy allows."""
        self.policy.check_keeps_rows("rows")
        check_final(self.survey)
        return self._rows

    def find_rows(self, questions: Sequence[Question]) -> BlankedRows | None:
        """Return `rows`, or None if they lack one of these questions or have been deleted.

        This needs only the stored totals, so that closing can use it before the survey is final.
        """
        whole = Tally.objects.filter(survey=self.survey, patterns_deleted=False)
        closed = whole.filter(survey__in=StoredTables.objects.values("survey"))
        allowed = len(self.policy.list_row_questions(questions)) == len(questions)
        return self._rows if allowed and closed.exists() else None

    @cached_property
    def _rows(self) -> BlankedRows:
        survey, questions = self.survey, self.survey.get_questions()
        if self._half:
            data = self._read_half(self._half)
        else:
            stored = Tally.objects.values_list("patterns", "patterns_deleted")
            data, deleted = stored.get(survey=survey)
            if deleted:
                raise refuse_deleted_responses("new figure that needs them")
        if not (kept := self.policy.list_row_questions(questions)):
            raise Refused(
                "no_rows",
                "This survey has no rows. All its questions are direct, and it keeps only noisy "
                "totals of those. Take the results.",
            )
        patterns, layout = Patterns.from_bytes(data), survey.get_layout()
        if kept != questions:
            columns = sorted([*layout.private_columns, *layout.grouping_columns])
            patterns = Patterns.from_rows(patterns.codes[:, columns], patterns.counts)
        shown = hide_small_groups(patterns, kept, survey.min_group)
        return BlankedRows(BallotLayout(kept), shown, survey.min_group)

    def _read_half(self, name: str) -> Any:
        lasting = Holdout.objects.filter(survey=self.survey, ended_at=None)
        if (stored := lasting.values_list(name, flat=True).first()) is None:
            raise _holdout_ended()
        return stored

    @property
    def _everyone(self) -> Self:
        """The disclosure for everyone, from which overall counts come even during a holdout."""
        return type(self)(self.survey) if self._half else self

    def find_noise(self, question: Question, by: Sequence[str] = ()) -> float:
        """Find the σ of a question's counts, overall or in a table. Counts from rows have none."""
        if not by:
            return (self.read_overall(question) or Cell(0, ())).noise
        groups = self.totals.tables[by[0]] if len(by) == 1 else []
        return max(
            (g.cells[question.key].noise for g in groups if question.key in g.cells), default=0
        )

    def read_overall(self, question: Question) -> Cell | None:
        """Read a question's overall counts. Return None if too few answered it."""
        return self._everyone.totals.overall.get(question.key)

    def count_overall(self, outcome: Outcome) -> YesCount:
        self.policy.check_overall(outcome)
        if not outcome.combines_ticks:
            return self._everyone.totals.count_yes(outcome)
        answers = self._everyone.rows.select_answers(outcome, ())
        return YesCount(int(answers.counts @ answers.reports), int(answers.counts.sum()))

    def count_groups(self, outcome: Outcome, by: Sequence[str]) -> GroupCounts:
        """Count each group's yeses: from a table for one question, and otherwise from the rows."""
        if len(by) > 1 or outcome.combines_ticks:
            answers = self.select_answers(outcome, by, "breakdown of this kind")
            return GroupCounts(answers.count_groups(), answers.not_shown, lost=self.list_lost(by))
        self.policy.check_by_group(outcome)
        table = self.totals.tables[by[0]]
        counts = {group.label: group.count_yes(outcome) for group in table if not group.other}
        other = next((group for group in table if group.other), None)
        rest = other.count_yes(outcome) if other else None
        # For a conditional question, nothing says how many of the people in Other were asked.
        hidden = other.n if other and not outcome.question.asked_if else 0
        return GroupCounts(
            groups={(label,): count for label, count in counts.items() if count},
            not_shown=rest.to_whole()[1] if rest else hidden,
            other=rest,
            merged=other.choices if other else (),
        )

    def select_answers(self, outcome: Outcome, by: Sequence[str], wanted: str) -> Answers:
        """Read an outcome from the rows. `wanted` names the analysis, in case it is refused."""
        for question in (outcome.question, *list_used(self.survey.get_questions(), by)):
            self.policy.check_in_rows(question, wanted)
        return self.rows.select_answers(outcome, by)

    def list_lost(self, by: Sequence[str]) -> list[LostPeople]:
        """List the groups that have lost people in an analysis of rows by these questions."""
        return [
            LostPeople(question.key, group.label, group.n, lost)
            for question in list_used(self.rows.layout.questions, by)
            if question.forms_groups
            for left in [self.rows.count_people(question, by)]
            for group in self.totals.tables[question.key]
            if not group.other and (lost := group.n - left[question.choices.index(group.label)]) > 0
        ]

    def count_pairs(self, outcomes: Sequence[Outcome]) -> dict[tuple[str, str], Table | None]:
        for outcome in outcomes:
            self.policy.check_in_rows(outcome.question, "associations")
        return self.rows.count_pairs(outcomes)

    def count_patterns(self, keys: Sequence[str]) -> ReportPatterns | None:
        return self.rows.count_patterns(keys)


def _holdout_ended() -> Refused:
    return Refused("holdout_ended", "The holdout ended first. Ask again, to use everyone.")


def read_live_counts(survey: Survey) -> tuple[int, dict[str, Cell]]:
    """Read the number of responses so far, and the counts that may be shown before closing."""
    counted, releases = Tally.objects.values_list("counted", "releases").get(survey=survey)
    questions = survey.get_questions().live if survey.results == Survey.Results.LIVE else ()
    shown = {q.key: Release.from_json(releases.get(q.key, {})).shown for q in questions}
    return counted, {key: Cell(*counts) for key, counts in shown.items() if counts.n}
