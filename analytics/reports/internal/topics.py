"""What the report follows from group to group: scores, and the shares of single questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from analytics.results.overall import QuestionResult
from analytics.results.scores.figures import ScoreResult, list_scores
from analytics.stats.numerics.rates import clip
from analytics.stats.results import ChoiceResult
from surveys.definition.answer_types import Scale, WholeNumber
from surveys.definition.outcomes import name_favourable, name_yes, needs_yes
from surveys.definition.questions import Question

Share = QuestionResult | ChoiceResult | ScoreResult
# A question's key, a choice's label and a score's name, as a `Standout` has them.
TopicKey = tuple[str | None, str | None, str | None]
FAVOURABLE = "% favourable"


class People(Protocol):
    """Everyone, or one group."""

    @property
    def questions(self) -> Sequence[QuestionResult]: ...

    @property
    def scores(self) -> Sequence[ScoreResult]: ...


@dataclass(frozen=True)
class Measure:
    """A question's yeses or favourable answers, one of its choices, or its mean if a number.

    `place` is the question's among the results, and `code` the choice's within the question.
    """

    question: Question
    place: int
    section: str
    code: int | None = None

    @property
    def choice(self) -> str | None:
        return None if self.code is None else self.question.choices[self.code]

    @property
    def key(self) -> TopicKey:
        return self.question.key, self.choice, None

    @property
    def title(self) -> str:
        return self.question.text

    @property
    def private(self) -> bool:
        return self.question.hides_answer

    @property
    def direction(self) -> int:
        return self.question.direction

    @property
    def is_mean(self) -> bool:
        return isinstance(self.question.answer_type, WholeNumber)

    @cached_property
    def answers(self) -> str:
        """Those that count, in quotes, or nothing for a yes."""
        if self.choice:
            return name_yes([self.choice])
        return name_favourable(self.question.answer_type.favourable)

    @property
    def name(self) -> str:
        """What its figure is a share of."""
        usual = "Applies" if self.question.is_list else "Yes"
        return "Mean" if self.is_mean else self.choice or self.answers or usual

    @property
    def subject(self) -> str:
        if self.question.is_list:
            return f"The share to whom {self.mention} applies"
        return f"The share of {self.answers or 'yes'} for “{self.title}”"

    @property
    def mention(self) -> str:
        return f"“{self.title}”"

    def state(self, figure: str) -> str:
        if self.question.is_list:
            return f"{figure} would truthfully say that {self.mention} applies"
        if self.private:
            act = f"choose {self.answers} for" if self.answers else "say yes to"
            return f"{figure} would truthfully {act} {self.mention}"
        act = f"chose {self.answers} for" if self.answers else "said yes to"
        return f"{figure} {act} {self.mention}"

    def pick(self, people: People) -> QuestionResult | ChoiceResult:
        result = people.questions[self.place]
        return result if self.code is None else (result.choices or [])[self.code]


@dataclass(frozen=True)
class ScoreTopic:
    """`question` is its first. The others have the same kind, type and direction."""

    title: str
    place: int
    question: Question
    is_mean = False

    @property
    def key(self) -> TopicKey:
        return None, None, self.title

    @property
    def private(self) -> bool:
        return self.question.private

    @property
    def direction(self) -> int:
        return self.question.direction

    @property
    def name(self) -> str:
        """What its figure is a share of. Without that, "Workload 19%" reads as a light one."""
        return FAVOURABLE if isinstance(self.question.answer_type, Scale) else "% yes"

    @property
    def subject(self) -> str:
        return f"The {self.title} score"

    @property
    def mention(self) -> str:
        return self.title

    def state(self, figure: str) -> str:
        answers = "true answers" if self.private else "answers"
        counted = "favourable" if self.name == FAVOURABLE else "yes"
        return f"{self.title}: {figure} of {answers} are {counted}"

    def pick(self, people: People) -> ScoreResult:
        return people.scores[self.place]


Topic = Measure | ScoreTopic


def explain_figure(topic: Topic) -> str:
    """What it is a share of. Where less is better, a ▼ would otherwise read as a fall."""
    return f"{topic.name}, lower is better" if topic.direction < 0 else topic.name


def name_protection(topic: Topic) -> str:
    """What hid the true answers, or nothing if they were asked directly."""
    if topic.question.is_list:
        return "list"
    return "private" if topic.question.method else "coins" * topic.private


def list_measures(questions: Sequence[Question]) -> list[Measure]:
    measures, section, place = [], "", 0
    for question in questions:
        section = question.section or section
        if not question.forms_groups:
            codes = range(len(question.choices)) if needs_yes(question) else ()
            measures += [Measure(question, place, section, code) for code in codes or [None]]
            place += 1
    return measures


def list_score_topics(questions: Sequence[Question]) -> list[ScoreTopic]:
    scores = enumerate(list_scores(questions).items())
    return [ScoreTopic(name, place, own[0]) for place, (name, own) in scores]


def guess_share(share: Share, private: bool, whole: bool) -> float | None:
    """The one figure to show, if there is one. `whole` says that it is of the whole survey.

    A group's own private estimate is mostly the coins' noise, so only a pooled one is shown.
    """
    if not (private and share.interval):
        return share.estimate
    guess = share.estimate if whole else getattr(share, "pooled_estimate", None)
    return None if guess is None else clip(guess, *share.interval)


def has_figure(topic: Topic, people: People) -> bool:
    share = topic.pick(people)
    return bool(share.interval) or (topic.is_mean and getattr(share, "mean", None) is not None)
