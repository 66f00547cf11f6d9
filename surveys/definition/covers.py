"""The harmless questions and items behind which answers hide: a stock of them, and their rules.

Such a cover works only if the survey uses it for nothing else.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from surveys.definition.answer_types.cells import fold_label
from surveys.definition.mechanisms import METHOD_FORMS
from surveys.definition.mechanisms.own_method import Birthday, GivenChance
from surveys.definition.mechanisms.registry import TEXTS
from surveys.definition.questions import Question


@dataclass(frozen=True)
class StockQuestion:
    """What the editor offers for each method, about one person's birthday."""

    person: str

    @property
    def methods(self) -> dict[str, dict[str, GivenChance]]:
        """All the texts and chances of each form of a method that has an unrelated question."""
        birthday = Birthday(self.person)
        written = {form: method.write_stock(birthday) for form, method in METHOD_FORMS.items()}
        return {form: settings for form, settings in written.items() if settings}

    @property
    def texts(self) -> set[str]:
        parts = (pair for settings in self.methods.values() for pair in settings.items())
        return {str(text) for name, text in parts if name in TEXTS}


# An employer may know the birthday of the respondent, a partner or a child, so none is here.
STOCK_QUESTIONS = tuple(
    StockQuestion(person)
    for person in (
        *("mother", "father", "oldest friend", "eldest sibling", "eldest cousin"),
        *("mother’s mother", "father’s mother", "mother’s father", "father’s father"),
        *("eldest aunt", "eldest uncle", "newest friend"),
    )
)


def find_repeated_cover(question: Question, earlier: Sequence[Question]) -> Iterable[str]:
    """Refuse a second use of a birthday or an item, which would link the two true answers."""
    if not (texts := question.cover_texts):
        return
    used = {name_cover(text): other for other in earlier for text in other.cover_texts}
    own = {_fold(question.text)}
    for text in texts:
        if _fold(text) in own:
            yield f"it uses {text[:80]!r} twice."
            return
        if other := used.get(name_cover(text)):
            yield (
                f"{text[:80]!r} already covers the question {other.key!r}. Together, the two "
                "reports would show whether a person's true answers agree. Use another, which "
                "rests on another person or fact."
            )
            return
        own.add(_fold(text))


def find_asked_cover(question: Question, earlier: Sequence[Question]) -> Iterable[str]:
    """Refuse a cover that the survey also asks as a question, whichever of them comes first."""
    for other in earlier:
        for covered, asking in ((question, other), (other, question)):
            if any(name_cover(text) == name_cover(asking.text) for text in covered.cover_texts):
                yield (
                    f"the question {asking.key!r} asks {asking.text[:80]!r}, behind which "
                    f"{covered.key!r} hides its answer. Together, the two could give that answer "
                    "away. Change one of them."
                )
                return


@lru_cache(2_000)  # Each question is compared with every other.
def name_cover(text: str) -> str:
    """Name what a text rests on. All of one person's stock questions rest on the same birthday."""
    return _STOCK_PEOPLE.get(_fold(text), _fold(text))


def _fold(text: str) -> str:
    return fold_label(text).rstrip("?.!؟ ")


_STOCK_PEOPLE = {
    _fold(text): f"birthday of {each.person}" for each in STOCK_QUESTIONS for text in each.texts
}
