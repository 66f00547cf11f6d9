"""The texts that can be translated, and a survey's translation of them into one language."""

from collections.abc import Collection, Iterator, Mapping
from copy import deepcopy
from functools import cached_property, reduce
from operator import getitem
from typing import Any, NamedTuple

from surveys.common.languages import BUILT_IN, name_in_itself
from surveys.definition.fields import ADJUSTABLE_FIELDS
from surveys.definition.mechanisms.registry import TEXTS
from surveys.definition.pictures import MAX_ALT
from surveys.definition.questions import MAX_CHOICE_TEXT, MAX_SECTION, MAX_TEXT, Question
from surveys.models import State, Survey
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
NAME = "name"
MAX_NAME = 60


class SourceText(NamedTuple):
    """A text to translate.

    `path` leads to its place in a stored translation. `key` spells that path for sheets, forms and
    messages, where places in a list count from 1. `about` tells a translator where the text is.
    """

    key: str
    path: tuple[str | int, ...]
    original: str
    about: str
    max_length: int

    @property
    def multiline(self) -> bool:
        return self.key in SURVEY_TEXTS and self.key not in ("title", "controller")

    @property
    def is_owners(self) -> bool:
        """Whether the owner wrote it, unlike the interface's sentences and the language's name."""
        return self.path[0] not in ("interface", NAME)

    @property
    def interface(self) -> bool:
        return self.path[0] == "interface"

    @property
    def question(self) -> str | None:
        """The key of the question that it is part of."""
        return str(self.path[1]) if self.path[0] == "questions" else None

    @property
    def in_list(self) -> bool:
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


class Translation:
    """A survey's translation into one language, which it need not have yet.

    `stored` is nested like the survey's definition. `outdated` holds, by key, the older wording
    from which a text was translated, where its original has changed since.
    """

    def __init__(self, survey: Survey, tag: str) -> None:
        self.survey, self.tag = survey, tag
        self.stored: dict[str, Any] = survey.translations.get(tag, {})
        self.outdated: dict[str, str] = survey.outdated_translations.get(tag, {})

    @cached_property
    def texts(self) -> dict[str, SourceText]:
        return {text.key: text for text in list_texts(self.survey, self.tag)}

    @cached_property
    def shown(self) -> dict[str, Any]:
        """What respondents get: the stored translation without its outdated texts."""
        if not self.outdated:
            return self.stored
        shown = deepcopy(self.stored)
        for key in self.outdated:
            *steps, last = key.split(".")
            holder: Any = reduce(getitem, steps, shown)
            if isinstance(holder, list):
                holder[int(last) - 1] = ""
            else:
                del holder[last]
        if "questions" in shown:
            shown["questions"] = {key: texts for key, texts in shown["questions"].items() if texts}
        return shown

    @cached_property
    def frozen(self) -> set[str]:
        """The keys of the texts whose translation can no longer change.

        Respondents are not shown an outdated translation, so that one can still be corrected.
        """
        if (state := self.survey.state) == State.DRAFT:
            return set()
        return {
            key
            for key, text in self.texts.items()
            if state == State.CLOSED or (key not in ADJUSTABLE_FIELDS and text.read(self.shown))
        }


def list_texts(survey: Survey, tag: str) -> list[SourceText]:
    """List the texts of the survey and the interface that can be translated into this language."""
    texts = [] if tag == survey.language else list_survey_texts(survey)
    if tag in BUILT_IN:
        return texts
    about = "The language’s name in itself, only if this one is wrong"
    texts.append(_make_text((NAME,), name_in_itself(tag), about, MAX_NAME))
    for each in list_sentences().values():
        about = f"Interface: {each.context}" if each.context else "Interface"
        texts.append(_make_text(("interface", each.id), each.english, about, MAX_TEXT))
    return texts


def list_survey_texts(survey: Survey) -> list[SourceText]:
    """List the texts that the owner wrote."""
    texts = [
        _make_text((name,), getattr(survey, name), about, most)
        for name, (about, most) in SURVEY_TEXTS.items()
    ]
    for number, question in enumerate(survey.get_questions(), 1):
        texts += [
            _make_text(("questions", question.key, *path), original, about, most)
            for path, original, about, most in _list_question_texts(question, f"Question {number}")
        ]
    return [text for text in texts if text.original or text.in_list]


def _make_text(path: tuple[str | int, ...], original: str, about: str, most: int) -> SourceText:
    key = ".".join([step if isinstance(step, str) else str(step + 1) for step in path])
    return SourceText(key, path, original, about, most)


def _list_question_texts(
    question: Question, place: str
) -> Iterator[tuple[list[str | int], str, str, int]]:
    """Yield each text's path within the question, its wording, a description and its limit."""
    yield ["section"], question.section, f"Section heading before {place.lower()}", MAX_SECTION
    yield ["text"], question.text, place, MAX_TEXT
    yield ["help"], question.help, f"{place}, help", MAX_TEXT
    for index, label in enumerate(question.choices):
        yield ["choices", index], label, f"{place}, choice {index + 1}", MAX_CHOICE_TEXT
    about = f"{place}, the answer for “not applicable”"
    yield ["not_applicable"], question.not_applicable, about, MAX_CHOICE_TEXT
    for index, item in enumerate(question.items):
        yield ["items", index], item, f"{place}, item {index + 1} of its list", MAX_TEXT
    for index, picture in enumerate(question.pictures):
        yield ["alts", index], picture.alt, f"{place}, what picture {index + 1} shows", MAX_ALT
    for name, text in question.method.texts.items() if question.method else ():
        about = f"{place}, {TEXTS[name].about}. Keep its dates and numbers, which set the chances"
        yield ["method", name], text, about, MAX_TEXT


def assemble_translation(
    texts: Collection[SourceText], values: Mapping[str, str]
) -> dict[str, Any]:
    """Build the stored form from translations by key. An untranslated choice is stored empty."""
    translation: dict[str, Any] = {}
    started = {text.path[:-1] for text in texts if text.in_list and values.get(text.key)}
    for text in texts:
        value = values.get(text.key, "")
        if not (value or (text.in_list and text.path[:-1] in started)):
            continue
        *steps, last = text.path[:-1] if text.in_list else text.path
        holder = translation
        for step in steps:
            holder = holder.setdefault(str(step), {})
        if text.in_list:
            holder.setdefault(str(last), []).append(value)
        else:
            holder[str(last)] = value
    return translation
