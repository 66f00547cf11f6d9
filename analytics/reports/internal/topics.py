"""What the report follows from group to group: scores, and the shares of single questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from analytics.results.scores import list_scores
from surveys.definition.outcomes import name_favourable, name_yes, needs_yes
from surveys.definition.questions import Question

FAVOURABLE = "% favourable"


class TopicKey(NamedTuple):
    """A question's key, with a choice's label if it has a topic for each. Or a score's name."""

    question: str | None = None
    choice: str | None = None
    score: str | None = None


@dataclass(frozen=True, eq=False)
class Topic:
    """A score, a question's yeses or favourable answers, one of its choices, or a number's mean."""

    key: TopicKey
    title: str
    section: str
    # A score has its first question here. Its others share that one's kind, type and direction.
    question: Question
    # The position of the question or score among the results, and of the choice in its question.
    place: int
    code: int | None
    # The condition for being asked each of its questions that has one.
    conditions: set[str]
    # What its figure is a share of. Without that, "Workload 19%" would read as a light workload.
    name: str
    # Parts of sentences: "<subject> rose by 5 points", and "<opening>62% <predicate>".
    subject: str
    predicate: str
    opening: str = ""

    @property
    def is_score(self) -> bool:
        return self.key.score is not None

    @property
    def is_part_of_score(self) -> bool:
        return not self.is_score and bool(self.question.score)

    @property
    def is_mean(self) -> bool:
        return not self.question.answer_type.has_shares

    @property
    def private(self) -> bool:
        return self.question.hides_answer

    @property
    def direction(self) -> int:
        return self.question.direction

    @property
    def mention(self) -> str:
        return self.title if self.is_score else f"“{self.title}”"

    @property
    def caption(self) -> str:
        """The topic's caption. It says where less is better, or a ▼ would read as a fall."""
        return f"{self.name}, lower is better" if self.direction < 0 else self.name

    @property
    def protection(self) -> str:
        """What hid the true answers. It is empty if they were asked directly."""
        if self.question.uses_coins:
            return "coins"
        return self.question.kind if self.private else ""


def list_question_topics(questions: Sequence[Question]) -> list[Topic]:
    """List a topic for each question with results or, if its choices are unordered, each choice."""
    topics, section, place = [], "", 0
    for question in questions:
        section = question.section or section
        if not question.forms_groups:
            codes = range(len(question.choices)) if needs_yes(question) else ()
            topics += [_follow_question(question, section, place, code) for code in codes or [None]]
            place += 1
    return topics


def _follow_question(question: Question, section: str, place: int, code: int | None) -> Topic:
    choice = None if code is None else question.choices[code]
    answers = name_yes([choice]) if choice else name_favourable(question.answer_type.favourable)
    text, name = f"“{question.text}”", choice or answers or "Yes"
    subject = f"The share of {answers or 'yes'} for {text}"
    if question.is_list:
        name, subject = "Applies", f"The share to whom {text} applies"
        predicate = f"would truthfully say that {text} applies"
    elif question.hides_answer:
        act = f"choose {answers} for" if answers else "say yes to"
        predicate = f"would truthfully {act} {text}"
    else:
        predicate = f"chose {answers} for {text}" if answers else f"said yes to {text}"
    return Topic(
        key=TopicKey(question.key, choice),
        title=question.text,
        section=section,
        question=question,
        place=place,
        code=code,
        conditions={question.asked_if} - {""},
        name=name if question.answer_type.has_shares else "Mean",
        subject=subject,
        predicate=predicate,
    )


def list_score_topics(questions: Sequence[Question]) -> list[Topic]:
    topics = []
    for place, (name, own) in enumerate(list_scores(questions).items()):
        counted = "favourable" if own[0].answer_type.favourable else "yes"
        topic = Topic(
            key=TopicKey(score=name),
            title=name,
            section="Scores",
            question=own[0],
            place=place,
            code=None,
            conditions={question.asked_if for question in own} - {""},
            name=f"% {counted}",
            subject=f"The {name} score",
            predicate=f"of {'true answers' if own[0].hides_answer else 'answers'} are {counted}",
            opening=f"{name}: ",
        )
        topics.append(topic)
    return topics
