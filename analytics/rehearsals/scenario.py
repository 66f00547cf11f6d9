"""What an owner expects of a survey, and what a rehearsal assumes besides."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError

from surveys.definition.nesting import find_nestings
from surveys.definition.outcomes import Outcome, needs_yes
from surveys.definition.questions import Question
from surveys.models import Survey

DEFAULT_SHARE = 0.2
MAX_RESPONSES = 100_000
MAX_HEADCOUNT = 10_000_000
# Each simulated survey draws its own rate for each optional question.
SKIP_RATES = 0.01, 0.05
# A rehearsal's figures depend on no other field of the survey.
REHEARSED_FIELDS = ("questions", "design", "min_group", "release", "holdout")

Headcounts = Mapping[str, Mapping[str, int]]


@dataclass(frozen=True)
class Scenario:
    """`groups` has the people asked, by background question and choice. They may not all answer."""

    responses: int
    share: float = DEFAULT_SHARE
    groups: Headcounts = field(default_factory=dict)

    def list_asked(self, by: Question, questions: Sequence[Question]) -> list[int] | None:
        """List each choice's headcount. A department without one adds up those of its teams."""
        if by.key in self.groups:
            return [self.groups[by.key][choice] for choice in by.choices]
        for inner in questions:
            if inner.within == by.key and (asked := self.list_asked(inner, questions)):
                totals = _add_up_by_parent(inner, asked)
                return [totals[choice] for choice in by.choices]
        return None

    def list_sizes(self, by: Question, questions: Sequence[Question]) -> list[float]:
        """List the responses to expect with each choice.

        Without headcounts, the choices are equally large, and so are a department's teams.
        """
        if by.weights:
            return [self.responses * each / sum(by.weights) for each in by.weights]
        people = self.list_asked(by, questions) or [1] * len(by.choices)
        if not (nesting := find_nestings(questions).get(by.key)):
            return [self.responses * each / sum(people) for each in people]
        outer, totals = self.list_sizes(nesting.outer, questions), _add_up_by_parent(by, people)
        return [
            outer[code] * each / (totals[label] or 1)
            for each, code, label in zip(people, nesting.parents, by.parents, strict=True)
        ]


def _add_up_by_parent(inner: Question, people: Sequence[int]) -> Counter[str]:
    totals = Counter[str]()
    for parent, count in zip(inner.parents, people, strict=True):
        totals[parent] += count
    return totals


def check_headcounts(survey: Survey, responses: int, groups: Headcounts) -> Headcounts:
    """Check the headcounts, and return them with 0 for each choice that was left out."""
    questions = {question.key: question for question in survey.get_questions().background}
    known = f"The keys are {', '.join(questions)}." if questions else "This survey has none."
    faults = {}
    for key, counts in groups.items():
        if key not in questions:
            faults["groups"] = f"No background question has the key {key[:40]!r}. {known}"
        elif fault := find_fault(questions[key], counts, responses):
            faults[f"groups.{key}"] = fault
    if faults:
        raise ValidationError(faults)
    return {
        key: {choice: counts.get(choice, 0) for choice in questions[key].choices}
        for key, counts in groups.items()
    }


def find_fault(by: Question, counts: Mapping[str, int], responses: int) -> str:
    """Say what is wrong with one question's headcounts, if anything."""
    key, choices = by.key, by.choices
    for choice, count in counts.items():
        if choice not in choices:
            return f"The question {key!r} has no choice {choice[:40]!r}."
        if not 0 <= count <= MAX_HEADCOUNT:
            rule = "cannot be negative" if count < 0 else f"can be at most {MAX_HEADCOUNT:,}"
            return f"The headcount of “{choice}” {rule}."
    # Teams need not hold everyone, since a department may have none.
    if (total := sum(counts.values())) < (1 if by.within else responses):
        missing = " A choice without one counts as nobody." if len(counts) < len(choices) else ""
        return (
            f"These headcounts add up to {total:,}, too few people to give {responses:,} "
            f"responses. Count everyone whom you will ask, or expect fewer responses.{missing}"
        )
    return ""


def change_draft(draft: Survey, **changes: object) -> Survey:
    """Make a changed copy of the draft, which is never saved."""
    return Survey(**{name: getattr(draft, name) for name in REHEARSED_FIELDS} | changes)


def list_examples(draft: Survey) -> list[Question]:
    """Choose a private question and a direct one, if the draft has them, to forecast margins for.

    A question that everyone is asked is preferred, and then a yes/no question with coins, which is
    the easiest to speak of. A list stands in if no question is private. Numbers have no share.
    """
    questions = [q for q in draft.get_questions().outcomes if q.answer_type.has_shares]
    questions.sort(
        key=lambda q: (q.is_list, bool(q.condition), q.answer_type.takes_yes, bool(q.method))
    )
    firsts = (next((q for q in questions if q.direct == kind), None) for kind in (False, True))
    return [question for question in firsts if question]


def list_special_questions(draft: Survey) -> list[Question]:
    """List the questions whose method, list or condition gives them a margin of their own."""
    return [
        q
        for q in draft.get_questions().outcomes
        if (q.has_own_method or q.condition) and q.answer_type.has_shares
    ]


def choose_outcome(question: Question) -> Outcome:
    """Choose what counts as yes: a yes, the favourable answers, or else the first choice."""
    return Outcome.choose(question, question.choices[:1] if needs_yes(question) else ())


def assume_share(question: Question, draft: Survey, scenario: Scenario) -> float:
    """Assume the owner's share, but 50% for a direct question in a survey with private ones."""
    beside = question.direct and any(each.hides_answer for each in draft.get_questions())
    return 0.5 if beside else scenario.share
