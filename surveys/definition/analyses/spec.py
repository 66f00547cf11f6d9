"""A spec says what an analysis is to compute. A plan lists specs before any answer exists."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, ClassVar, Self

from django.core.exceptions import ValidationError

from surveys.common.lists import join_words
from surveys.definition.outcomes import Outcome, name_yes
from surveys.definition.questions import BACKGROUND, DIRECT, PRIVATE, RANDOM, Question

if TYPE_CHECKING:
    from rest_framework.fields import Field

MAX_PLANNED = 50
MAX_HYPOTHESIS = 2000
# A title quotes this many questions, and gives the numbers of more.
MAX_NAMED = 4
SQUARED = "^2"
# Public reports and registrations know these two kinds by name.
SHARE, BREAKDOWN = "share", "breakdown"
# `surveys` may not import the kinds, so `analytics` enters them here when Django starts.
KINDS: dict[str, type["Spec"]] = {}


@dataclass(frozen=True)
class Spec:
    """Each kind of analysis is a subclass, in `analytics.analyses.kinds`.

    This class has the fields that several kinds share, and the rules that look at no answer, so
    that a draft's plan can be checked. `question` and `questions` are keys of questions with
    results, and `by` those of grouping ones. `yes` holds the choices of `question` that count as
    yes, and `yes_for` those of each of `questions`.
    """

    question: str = ""
    questions: Sequence[str] = ()
    by: Sequence[str] = ()
    reference: Mapping[str, str] = field(default_factory=dict)
    yes: Sequence[str] = ()
    yes_for: Mapping[str, Sequence[str]] = field(default_factory=dict)

    kind: ClassVar[str]
    # The fields that this kind must be given, and those that it may be given.
    needs: ClassVar[tuple[str, ...]] = ("question",)
    allows: ClassVar[tuple[str, ...]] = ("yes",)
    # How the API checks each field that this kind adds to the dataclass.
    api_fields: ClassVar[Mapping[str, "Field[Any, Any, Any, Any]"]] = {}
    most_by: ClassVar[int] = 0
    # If the kind always needs rows, this is what a refusal calls it.
    needs_rows: ClassVar[str] = ""
    # Whether the kind reads the totals of each group.
    by_group: ClassVar[bool] = False

    @staticmethod
    def from_json(item: Mapping[str, Any]) -> "Spec":
        """Read a spec, and check all that does not depend on the survey's questions."""
        if not (kind := KINDS.get(item.get("kind", ""))):
            raise ValidationError(f"The kind must be one of {', '.join(KINDS)}.")
        given = {name for name, value in item.items() if value} - {"kind", "hypothesis"}
        if extra := sorted(given.difference(kind.needs, kind.allows, kind.api_fields)):
            misplaced = extra[0] == "yes" and "yes_for" in kind.allows
            hint = " Give it for each question in 'yes_for'." if misplaced else ""
            raise ValidationError(f"The kind {kind.kind!r} takes no {extra[0]!r}.{hint}")
        if missing := sorted(set(kind.needs) - given):
            raise ValidationError(f"The kind {kind.kind!r} needs {missing[0]!r}.")
        spec = kind(**{name: item[name] for name in given})
        spec._check_lists()
        spec.check()
        return spec

    def to_json(self) -> dict[str, Any]:
        """Write the fields in the kind's own order, on which a registration's digest depends."""
        values, names = asdict(self), (*self.needs, *self.allows, *self.api_fields)
        return {"kind": self.kind} | {name: values[name] for name in names if values[name]}

    def _check_lists(self) -> None:
        keys = [*self.by, *self.questions]
        if repeated := [key for key in keys if keys.count(key) > 1]:
            raise ValidationError(f"The question {repeated[0]!r} is named twice.")
        if len(self.by) > self.most_by:
            raise ValidationError(f"The kind {self.kind!r} takes at most {self.most_by} in 'by'.")
        if stray := [key for key in self.reference if key not in self.by]:
            raise ValidationError(
                f"The group to compare with is a choice of {stray[0]!r}, which this analysis does "
                "not use."
            )

    def check(self) -> None:
        """Apply the kind's own rules that do not depend on the survey's questions."""

    def resolve(self, questions: Sequence[Question]) -> Self:
        """Check the spec against a survey's questions, and give equal analyses one spelling."""
        outcome = self.find_outcome(questions)
        by = find_questions(questions, self.by, BACKGROUND)
        check_choices(questions, self.reference.items())
        return replace(self, by=[question.key for question in by], yes=list(outcome.yes))

    def describe(self, questions: Sequence[Question]) -> str:
        """Write a title that no other spec has."""
        raise NotImplementedError

    def find_outcome(self, questions: Sequence[Question], key: str = "") -> Outcome:
        """Read the question as a yes/no question. If there are several, `key` says which."""
        if lists := [q for q in questions if q.is_list and q.key == (self.question or key)]:
            return Outcome.choose(lists[0], self.yes)
        if self.question:
            return choose_outcome(questions, self.question, self.yes)
        return choose_outcome(questions, key, self.yes_for.get(key, ()), "yes_for")

    def find_outcomes(self, questions: Sequence[Question]) -> dict[str, Outcome]:
        return {key: self.find_outcome(questions, key) for key in self.questions or [self.question]}

    def list_used(self, questions: Sequence[Question]) -> list[Question]:
        """List every question whose answers it reads."""
        return list_used(questions, [self.question, *self.questions, *self.by])

    def name_need_for_rows(self, questions: Sequence[Question]) -> str:
        """Name the part of the analysis that the stored totals cannot give, if there is one."""
        if self.needs_rows:
            return self.needs_rows
        if len(self.by) > 1:
            return "breakdown by two questions"
        ticked = any(q.key == self.question and not q.answer_type.exclusive for q in questions)
        return "count of several ticks together" if ticked and len(set(self.yes)) > 1 else ""

    def name_subject(self, questions: Sequence[Question]) -> str:
        return name_outcome(questions, self.question, self.yes)

    def name_by(self, questions: Sequence[Question]) -> str:
        by = join_words([self.name_one_by(questions, name) for name in self.by])
        references = [self.reference[key] for key in self.by if key in self.reference]
        return f"{by}, compared with {join_words(references)}" if references else by

    def name_one_by(self, questions: Sequence[Question], name: str) -> str:
        return name_outcome(questions, name, ())

    def name_questions(self, questions: Sequence[Question]) -> str:
        if not (keys := self.questions):
            return "all private questions"
        named = [name_outcome(questions, key, self.yes_for.get(key, ())) for key in keys]
        if len(keys) <= MAX_NAMED:
            return join_words(named)
        numbers = ", ".join(str(number) for number, q in enumerate(questions, 1) if q.key in keys)
        return f"{named[0]}, {named[1]} and {len(keys) - 2} more (questions {numbers})"


def choose_outcome(
    questions: Sequence[Question], key: str, yes: Sequence[str], field_name: str = "yes"
) -> Outcome:
    (question,) = find_questions(questions, [key], PRIVATE, DIRECT)
    return Outcome.choose(question, yes, field_name)


def find_questions(
    questions: Sequence[Question], keys: Sequence[str], *allowed: str
) -> list[Question]:
    """Return the questions with these keys, in the survey's order, if their kinds are allowed.

    A random question can go wherever a background one can.
    """
    kinds = {question.key: question.kind for question in questions}
    for key in keys:
        if key not in kinds:
            raise ValidationError(f"The survey has no question {key!r}.{_suggest(key, kinds)}")
        if (BACKGROUND if kinds[key] == RANDOM else kinds[key]) not in allowed:
            kind = " or ".join(allowed)
            raise ValidationError(f"{key!r} is a {kinds[key]} question, and must be a {kind} one.")
    return [question for question in questions if question.key in keys]


def find_sources(questions: Sequence[Question], name: str) -> tuple[str, list[Question]]:
    """Strip any square from a name in `by`, and find its question, or else its score's."""
    for plain in (name, name.removesuffix(SQUARED)):
        keyed = [question for question in questions if question.key == plain]
        if found := keyed or [q for q in questions if q.score and q.score == plain]:
            return plain, found
    return name.removesuffix(SQUARED), []


def list_used(questions: Sequence[Question], names: Sequence[str]) -> list[Question]:
    """List the questions behind these names, in the survey's order."""
    keys = {question.key for name in names for question in find_sources(questions, name)[1]}
    return [question for question in questions if question.key in keys]


def check_choices(
    questions: Sequence[Question],
    chosen: Iterable[tuple[str, str]],
    kinds: Sequence[str] = (BACKGROUND,),
) -> None:
    for key, choice in chosen:
        (question,) = find_questions(questions, [key], *kinds)
        if choice not in (levels := question.answer_type.levels):
            raise ValidationError(
                f"The question {key!r} has no choice {choice!r}.{_suggest(choice, levels)}"
            )


def _suggest(name: str, names: Iterable[str]) -> str:
    return "".join(f" Did you mean {near!r}?" for near in get_close_matches(name, names, 1))


def clean_plan(
    plan: Sequence[Mapping[str, Any]],
    questions: Sequence[Question] | None = None,
    check: Callable[[Spec, Sequence[Question]], None] = lambda spec, questions: None,
) -> list[dict[str, Any]]:
    """Return the plan as it is stored, or raise every fault, each with its number.

    A draft's questions and policy may still change, so only opening passes them and a `check`.
    """
    if len(plan) > MAX_PLANNED:
        raise ValidationError(f"A plan holds at most {MAX_PLANNED} analyses, not {len(plan)}.")
    specs: list[Spec] = []
    faults = []
    for number, item in enumerate(plan, 1):
        try:
            spec = Spec.from_json(item)
            if questions is not None:
                spec = spec.resolve(questions)
                check(spec, questions)
            if spec in specs:
                raise ValidationError("It repeats an earlier one. Give that both hypotheses.")
            specs.append(spec)
        except ValidationError as error:
            faults.append(f"Planned analysis {number}: {error.message}")
    if faults:
        raise ValidationError(faults)
    return [
        {**spec.to_json(), "hypothesis": item.get("hypothesis", "")}
        for spec, item in zip(specs, plan, strict=True)
    ]


def name_outcome(questions: Sequence[Question], key: str, yes: Sequence[str]) -> str:
    """Quote a question and the answers that count as yes, or give its key if a draft lost it."""
    question = next((question for question in questions if question.key == key), None)
    text = f"“{question.text}”" if question else key
    return f"{text} ({name_yes(yes, question)})" if yes else text
