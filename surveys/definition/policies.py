"""What a survey's owners can see. Each rule about that is stated here, and only here.

A survey stores its policy as `release` and `min_group`. `analytics.disclosure` carries it out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from django.core.exceptions import ValidationError

from surveys.definition.analyses.spec import Spec
from surveys.definition.gates import list_conditions
from surveys.definition.outcomes import Outcome, name_yes
from surveys.definition.questions import BACKGROUND, DIRECT, PRIVATE, Question
from surveys.definition.questions import KINDS as QUESTION_KINDS
from surveys.errors import Refused

# With more private yes/no questions, a step of the live results often fits only one set of rows.
MAX_UNLINKABLE_QUESTIONS = 6
_FOR_EXACT = "Only a survey that gives every row has that."


@dataclass(frozen=True)
class Policy:
    """`min_group` is the fewest people who are ever shown as a group."""

    min_group: int

    name: ClassVar[str]
    label: ClassVar[str]
    # Its label with the API's setting that chooses it, for a message that recommends it.
    how_to_choose: ClassVar[str]
    # Whether owners get a row for each response, and whatever needs rows.
    keeps_rows: ClassVar[bool]
    # Whether closing trades the direct answers for noisy totals.
    adds_noise: ClassVar[bool]
    # Whether people without an account may be shown the totals by group, at a link.
    allows_links: ClassVar[bool] = False
    # The kinds of question that may be asked. A list has no ε, and a random answer would split
    # every group.
    kinds: ClassVar[tuple[str, ...]] = (PRIVATE, BACKGROUND, DIRECT)
    # That a question was shown reveals the answers that it depends on. So only these kinds may
    # be conditional, and only on answers of the `source_kinds`.
    conditional_kinds: ClassVar[tuple[str, ...]] = (DIRECT,)
    source_kinds: ClassVar[tuple[str, ...]] = (BACKGROUND,)

    @property
    def blanks_rows(self) -> bool:
        return self.keeps_rows and self.min_group > 1

    @property
    def template(self) -> str:
        """The template of the sentence that tells respondents of this policy."""
        return f"respond/policies/{self.name}.html"

    def list_faults(self, questions: Sequence[Question]) -> list[str]:
        """List what it does not allow in these questions, and the policies that would."""
        causes = dict(self.find_causes(questions))
        need_rows = dict(TotalsOnly(1).find_causes(questions)) if causes else {}
        return [
            f"Question {number}: with “{self.label}”, {cause} {_name_remedy(number in need_rows)}"
            for number, cause in causes.items()
        ]

    def find_causes(self, questions: Sequence[Question]) -> Iterator[tuple[int, str]]:
        """Yield the number of each question that is not allowed, with the cause."""
        conditions, kinds = list_conditions(questions), {q.key: q.kind for q in questions}
        for number, question in enumerate(questions, 1):
            sources = sorted(conditions[question.key].keys) if question.key in conditions else []
            if cause := self._find_cause(question, sources, kinds):
                yield number, cause

    def _find_cause(self, question: Question, sources: list[str], kinds: dict[str, str]) -> str:
        key, kind = question.key, question.kind
        if kind not in self.kinds:
            return f"a survey can have no {kind} question, and {key!r} is one."
        if sources and kind not in self.conditional_kinds:
            return (
                f"a {kind} question such as {key!r} can have no condition, nor lie in a section "
                "with one, because who was asked would give earlier answers away."
            )
        if refused := [each for each in sources if kinds[each] not in self.source_kinds]:
            return (
                f"{key!r} cannot depend on the {kinds[refused[0]]} answer {refused[0]!r}, because "
                "who was asked would give that answer away."
            )
        if question.private and len(sources) > 1 and self.adds_noise:
            return (
                f"the private question {key!r} can depend on only one answer, because the exact "
                "number who were asked would count those who gave them all."
            )
        return ""

    def covers(self, question: Question) -> bool:
        """Tell whether the question's answers leave only as noisy totals."""
        return self.adds_noise and question.direct

    def list_row_questions(self, questions: Sequence[Question]) -> tuple[Question, ...]:
        return tuple(q for q in questions if self.keeps_rows and not self.covers(q))

    def splits_in_two(self, question: Question) -> bool:
        """Tell whether a scale's table has only the favourable answers and the rest.

        Fewer counts mean less noise. But if rows allow any other split, the table must allow it
        too, or that split would describe only those whom blanking has left.
        """
        return bool(question.answer_type.favourable) and not self.list_row_questions([question])

    def has_tables_for(self, question: Question) -> bool:
        return not (self.covers(question) and question.answer_type.ranges)

    def can_link_steps_to_rows(self, questions: Sequence[Question]) -> bool:
        """Tell whether live results would show when a row with unhidden answers arrived.

        A step shows k − 1 free counts of a question with k choices, as k − 1 yes/no ones would.
        """
        counts = sum(len(q.answer_type.values) - 1 for q in questions if q.private)
        named = any(not question.private for question in self.list_row_questions(questions))
        return named and counts > MAX_UNLINKABLE_QUESTIONS

    def allows_live_results(self, questions: Sequence[Question]) -> bool:
        return self.keeps_rows and not self.can_link_steps_to_rows(questions)

    def check_keeps_rows(self, wanted: str) -> None:
        """Refuse what is `wanted` if the survey keeps no rows."""
        if not self.keeps_rows:
            raise Refused(
                "tables_only", f"This survey promised group totals only, so it gives no {wanted}."
            )

    def check_in_rows(self, question: Question, wanted: str) -> None:
        self.check_keeps_rows(wanted)
        if self.covers(question):
            raise ValidationError(
                f"{question.key!r} is a direct question, so this survey keeps only noisy totals of "
                f"it, which give no {wanted}. {_FOR_EXACT}"
            )

    def check_overall(self, outcome: Outcome) -> None:
        """Refuse a set of answers whose count the totals cannot give."""
        question, answer_type = outcome.question, outcome.question.answer_type
        if outcome.combines_ticks:
            self.check_in_rows(question, "count of several ticks together")
        if self.covers(question):
            chosen = set(outcome.indices)
            for label, codes in answer_type.ranges.items():
                if 0 < len(chosen.intersection(codes)) < len(codes):
                    raise ValidationError(
                        f"This survey keeps only noisy totals of {question.key!r}, in ranges. "
                        f"Let all of {label} count as yes, or none of it."
                    )

    def check_by_group(self, outcome: Outcome) -> None:
        """Refuse a set of answers whose count a table by group cannot give."""
        question = outcome.question
        reason = f"This survey keeps only totals of {question.key!r}, so"
        if not self.has_tables_for(question):
            raise ValidationError(f"{reason} its numbers are given only overall, not by group.")
        self.check_overall(outcome)
        if self.splits_in_two(question) and outcome != (favourable := Outcome.choose(question)):
            raise ValidationError(
                f"{reason} only its favourable answers can count as yes by group: "
                f"{name_yes(favourable.yes)}."
            )

    def check_analysis(self, spec: Spec, questions: Sequence[Question]) -> None:
        """Refuse a resolved `spec` that is not allowed. It reads no answer, so suits a draft."""
        if wanted := spec.name_need_for_rows(questions):
            for question in spec.list_used(questions):
                self.check_in_rows(question, wanted)
        elif spec.by_group:
            self.check_by_group(spec.find_outcome(questions))
        else:
            self.check_overall(spec.find_outcome(questions))

    def allows_analysis(self, spec: Spec, questions: Sequence[Question]) -> bool:
        try:
            self.check_analysis(spec, questions)
        except (Refused, ValidationError):
            return False
        return True


class TotalsOnly(Policy):
    """Closing deletes every response. Only a private question's overall count stays exact."""

    name, label = "tables", "Group totals only"
    how_to_choose = f"“{label}” (release: tables)"
    keeps_rows, adds_noise = False, True
    allows_links = True
    conditional_kinds = (DIRECT, PRIVATE)


class CoarsenedRows(Policy):
    """Closing deletes the direct answers. In rows, rare backgrounds are blanked."""

    name, label = "rows", "Totals and coarsened rows"
    keeps_rows, adds_noise = True, True


class EveryRow(Policy):
    """Nothing is noisy, blanked or deleted. Only the coins protect anyone."""

    name, label = "every_row", "Every row"
    how_to_choose = f"“{label}” (min_group 1)"
    keeps_rows, adds_noise = True, False
    kinds = conditional_kinds = source_kinds = QUESTION_KINDS

    def allows_live_results(self, questions: Sequence[Question]) -> bool:
        """Always allow them, since this policy promises no group to hide in."""
        return True


def _name_remedy(needs_every_row: bool) -> str:
    if needs_every_row:
        return f"To allow it, let owners see {EveryRow.how_to_choose}."
    return f"To allow it, let owners see {TotalsOnly.how_to_choose} or {EveryRow.how_to_choose}."


def find_policy(release: str, min_group: int) -> Policy:
    if release == TotalsOnly.name:
        return TotalsOnly(min_group)
    return CoarsenedRows(min_group) if min_group > 1 else EveryRow(min_group)
