"""List the texts that can be translated, each with its key and its place in a translation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from surveys.definition.pictures import MAX_ALT
from surveys.definition.questions import MAX_CHOICE_TEXT, MAX_SECTION, MAX_TEXT, Question
from surveys.models import Survey
from surveys.translations.sentences import list_sentences

# For each of a survey's own fields: how it is described to a translator, and its longest length.
SURVEY_TEXTS = {
    "title": ("Title", 200),
    "introduction": ("Introduction (Markdown)", 10_000),
    "consent": ("Consent (Markdown)", 20_000),
    "contact": ("Contact (Markdown)", 500),
    "closing_message": ("Closing message (Markdown)", 10_000),
    "controller": ("Privacy notice: who is responsible", 500),
    "purpose": ("Privacy notice: purpose", 2000),
    "lawful_basis": ("Privacy notice: lawful basis", 2000),
}
QUESTION_TEXTS = ("section", "text", "help", "not_applicable")
ANSWER_TEXTS = ("choices", "not_applicable")
COVER_TEXTS = ("items", "method")
_METHOD_TEXTS = {
    "rule": "the question that decides which one is answered",
    "unrelated": "the unrelated question",
    "opposite": "the opposite of the unrelated question",
}
NAME = "name"
MAX_NAME = 60


@dataclass(frozen=True)
class SourceText:
    """`path` leads to the text in a stored translation, and `about` tells a translator of it."""

    key: str
    path: tuple[str | int, ...]
    original: str
    about: str
    max_length: int
    multiline: bool = False

    @property
    def interface(self) -> bool:
        return self.path[0] == "interface"

    @property
    def question(self) -> str | None:
        """The key of the question that it is part of."""
        return str(self.path[1]) if self.path[0] == "questions" else None

    @property
    def choice(self) -> bool:
        """Whether it has a place in a list, as a question's choices and a list's items have."""
        return isinstance(self.path[-1], int)

    @property
    def answer(self) -> bool:
        """Whether it labels one of its question's answers, which must all read differently."""
        return bool(self.question) and self.path[2] in ANSWER_TEXTS

    @property
    def cover(self) -> bool:
        """Whether it is a harmless question or statement that a sensitive one hides behind."""
        return bool(self.question) and self.path[2] in COVER_TEXTS

    @property
    def found_by_wording(self) -> bool:
        """Whether its translation holds wherever in the survey the same words stand."""
        return self.cover or self.path[2:3] == ("alts",)

    def read(self, translation: Mapping[str, Any]) -> str:
        found: Any = translation
        try:
            for step in self.path:
                found = found[step]
        except LookupError:
            return ""
        return str(found)


def list_survey_texts(survey: Survey) -> list[SourceText]:
    """The texts that the owner wrote."""
    texts = [
        SourceText(name, (name,), original, about, most, name not in ("title", "controller"))
        for name, (about, most) in SURVEY_TEXTS.items()
        if (original := getattr(survey, name))
    ]
    for number, question in enumerate(survey.get_questions(), 1):
        texts += _list_question_texts(question, f"Question {number}")
    return texts


def _list_question_texts(question: Question, place: str) -> Iterator[SourceText]:
    key, path = f"questions.{question.key}", ("questions", question.key)
    for name, about, most in (
        ("section", f"Section heading before {place.lower()}", MAX_SECTION),
        ("text", place, MAX_TEXT),
        ("help", f"{place}, help", MAX_TEXT),
    ):
        if original := getattr(question, name):
            yield SourceText(f"{key}.{name}", (*path, name), original, about, most)
    for index, label in enumerate(question.choices):
        about = f"{place}, choice {index + 1}"
        yield SourceText(
            f"{key}.choices.{index + 1}", (*path, "choices", index), label, about, MAX_CHOICE_TEXT
        )
    if label := question.not_applicable:
        name, about = "not_applicable", f"{place}, the answer for “not applicable”"
        yield SourceText(f"{key}.{name}", (*path, name), label, about, MAX_CHOICE_TEXT)
    for index, item in enumerate(question.items):
        about = f"{place}, item {index + 1} of its list"
        yield SourceText(f"{key}.items.{index + 1}", (*path, "items", index), item, about, MAX_TEXT)
    for index, picture in enumerate(question.pictures):
        about = f"{place}, what picture {index + 1} shows"
        yield SourceText(
            f"{key}.alts.{index + 1}", (*path, "alts", index), picture.alt, about, MAX_ALT
        )
    for name, text in question.method.texts.items() if question.method else ():
        about = f"{place}, {_METHOD_TEXTS[name]}. Keep its dates and numbers, which set the chances"
        yield SourceText(f"{key}.method.{name}", (*path, "method", name), text, about, MAX_TEXT)


def list_interface_texts() -> list[SourceText]:
    return [
        SourceText(
            sentence.key,
            ("interface", sentence.id),
            sentence.english,
            f"Interface: {sentence.context}" if sentence.context else "Interface",
            MAX_TEXT,
        )
        for sentence in list_sentences().values()
    ]


def assemble_translation(texts: Sequence[SourceText], values: Mapping[str, str]) -> dict[str, Any]:
    """Build the stored form from translations by key. An untranslated choice is stored empty."""
    translation: dict[str, Any] = {}
    started = {text.path[:-1] for text in texts if text.choice and values.get(text.key)}
    for text in texts:
        value = values.get(text.key, "")
        if not (value or (text.choice and text.path[:-1] in started)):
            continue
        *steps, last = text.path[:-1] if text.choice else text.path
        holder = translation
        for step in steps:
            holder = holder.setdefault(str(step), {})
        if text.choice:
            holder.setdefault(str(last), []).append(value)
        else:
            holder[str(last)] = value
    return translation
