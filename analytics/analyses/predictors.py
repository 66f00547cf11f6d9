"""What the names in a regression's `by` stand for: a question, a score, or the square of either."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from analytics.disclosure.rows import Answers
from analytics.stats.regression.covariates import Categorical, Covariate, Numeric, Square
from surveys.definition.analyses.spec import SQUARED, find_sources
from surveys.definition.answer_types import SKIP, YesNo
from surveys.definition.questions import Question


@dataclass(frozen=True)
class CodedColumn:
    """A column of the rows, and the number that each of its codes counts as."""

    question: Question
    column: str
    numbers: Sequence[int]


@dataclass(frozen=True)
class Predictor:
    """A person's value is the mean of the `sources` that they answered.

    If there are `levels`, the value is an index into them. `name` and `text` name no square.
    """

    name: str
    text: str
    sources: Sequence[CodedColumn]
    levels: Sequence[str] = ()
    squared: bool = False

    @property
    def term(self) -> str:
        return self.name + SQUARED if self.squared else self.name

    @property
    def private(self) -> bool:
        return self.sources[0].question.private

    def read(self, answers: Answers, reference: str | None) -> Covariate:
        """Read the predictor's value in each row of the answers."""
        total, answered = np.zeros((2, len(answers.counts)))
        for source in self.sources:
            codes = answers.get_column(source.column)
            total += np.take(source.numbers, codes, mode="clip") * (codes != SKIP)
            answered += codes != SKIP
        if self.levels:
            return Categorical(self.name, total / answered, self.levels, reference)
        return (Square if self.squared else Numeric)(self.name, total / answered)

    def explain_numbers(self) -> Iterator[str]:
        """Say what the answers to a scale, or to a score's questions, count as."""
        question, numbers = self.sources[0].question, self.sources[0].numbers
        if self.name == question.score != question.key:
            reverses = any(source.question.reverse for source in self.sources)
            turned = ", with reversed scales turned around" if reverses else ""
            coding = "A scale's choices count as in its mean." if question.choices else "Yes is 1."
            yield (
                f"“{self.text}” is each person's mean over those of its questions that they "
                f"answered{turned}. {coding}"
            )
        elif question.choices and not self.levels:
            yield (
                f"In “{self.text}”, the choices count as numbers, from {numbers[0]} for "
                f"“{question.choices[0]}” to {numbers[-1]} for “{question.choices[-1]}”."
            )


def list_predictors(
    questions: Sequence[Question], by: Sequence[str], numeric: Sequence[str]
) -> Iterator[Predictor]:
    """List what `by` names. Each tick is a predictor of its own, named as in exported rows."""
    for name in by:
        plain, own = find_sources(questions, name)
        is_score = plain != own[0].key
        found = [_read_score(plain, own)] if is_score else _read_question(own[0], plain in numeric)
        yield from (replace(predictor, squared=name != plain) for predictor in found)


def _read_score(name: str, questions: Sequence[Question]) -> Predictor:
    """Turn each reversed scale around, so that all of a score's questions point one way."""
    sources = [
        CodedColumn(q, q.key, q.answer_type.points[:: -1 if q.reverse else 1]) for q in questions
    ]
    return Predictor(name, name, sources)


def _read_question(question: Question, as_number: bool) -> Iterator[Predictor]:
    key, answer_type = question.key, question.answer_type
    levels = YesNo.levels if answer_type.binary else answer_type.levels
    if as_number or not levels:
        yield Predictor(key, question.text, [CodedColumn(question, key, answer_type.points)])
        return
    for name, tick in answer_type.name_columns(key).items():
        text = f"{question.text} ({tick})" if tick else question.text
        yield Predictor(name, text, [CodedColumn(question, name, range(len(levels)))], levels)
