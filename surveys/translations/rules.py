"""The rules for a survey's translations, however they arrive."""

import re
import unicodedata
from collections.abc import Collection, Container, Iterator, Mapping
from itertools import groupby
from typing import Any

from django.core.exceptions import ValidationError

from surveys.common.languages import BUILT_IN, name_in_english
from surveys.common.markup import validate_markdown
from surveys.models import Survey
from surveys.translations.sentences import (
    find_placeholder_faults,
    identify_sentences,
    list_sentences,
)
from surveys.translations.texts import (
    NAME,
    SURVEY_TEXTS,
    SourceText,
    assemble_translation,
    list_survey_texts,
    list_texts,
)
from surveys.validators import clean_tag, faults_of

MAX_LANGUAGES = 30
MAX_FAULTS = 20
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def tidy_text(text: str, multiline: bool) -> str:
    """Tidy the spacing, but keep no-break spaces, which French puts before a question mark."""
    if multiline:
        return re.sub(r"\r\n?", "\n", text).strip()
    return re.sub(r"[ \t\r\n\x85\u2028\u2029]+", " ", text).strip()


def find_text_faults(
    texts: Collection[SourceText], values: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    """Yield each fault with the key of its text. The values must have been tidied."""
    for text in texts:
        if value := values.get(text.key):
            yield from ((text.key, fault) for fault in _find_faults(text, value))
    yield from find_repeated_choices(texts, values)


def find_repeated_choices(
    texts: Collection[SourceText], values: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    """Yield a fault wherever two answers or covers of one question would read alike."""
    distinct = (text for text in texts if text.answer or text.cover)
    for _, choices in groupby(distinct, lambda text: text.question):
        seen: dict[str, SourceText] = {}
        for text in choices:
            label = fold_wording(values.get(text.key) or text.original)
            if (first := seen.setdefault(label, text)) is not text:
                key = text.key if values.get(text.key) else first.key
                parts = "choices" if text.answer else "texts"
                yield key, f"two {parts} of this question would both read {label[:40]!r}."


def _find_faults(text: SourceText, value: str) -> Iterator[str]:
    if len(value) > text.max_length:
        yield f"it is longer than {text.max_length:,} characters."
    elif _CONTROL_CHARACTER.search(value):
        yield "it holds a control character."
    elif text.interface:
        yield from find_placeholder_faults(text.original, value)
    elif text.multiline:
        try:
            validate_markdown(value)
        except ValidationError as error:
            yield error.messages[0]


def clean_translations(survey: Survey, unchanged: Container[str] = ()) -> None:
    """Put the survey's translations into their stored form, or raise their faults with places.

    The languages that are `unchanged` were checked when they were saved, and pass as they are.
    """
    with faults_of("translations"):
        survey.translations = _clean_languages(survey, unchanged)
    with faults_of("outdated_translations"):
        survey.outdated_translations = clean_outdated(survey, survey.outdated_translations)


def _clean_languages(survey: Survey, unchanged: Container[str]) -> dict[str, Any]:
    given = survey.translations
    if not isinstance(given, dict):
        raise ValidationError("Translations are an object with one entry for each language.")
    if (count := len(given.keys() | {survey.language})) > MAX_LANGUAGES:
        raise ValidationError(f"A survey has at most {MAX_LANGUAGES} languages, not {count}.")
    cleaned: dict[str, Any] = {}
    for name, translation in given.items():
        if (tag := clean_tag(name)) in cleaned:
            raise ValidationError(f"The language {tag} is listed twice.")
        passed = name in unchanged
        cleaned[tag] = translation if passed else _clean_translation(survey, tag, translation)
    return {tag: each for tag, each in cleaned.items() if each or tag != survey.language}


def _clean_translation(survey: Survey, tag: str, translation: object) -> dict[str, Any]:
    texts, translation = list_texts(survey, tag), identify_sentences(translation)
    complete = assemble_translation(texts, {text.key: text.original for text in texts})
    faults = list(_find_shape_faults(translation, complete, ()))
    if not faults and isinstance(translation, dict):
        values = {text.key: tidy_text(text.read(translation), text.multiline) for text in texts}
        paths = {text.key: text.path for text in texts}
        faults = [(paths[key], fault) for key, fault in find_text_faults(texts, values)]
        if not faults:
            return assemble_translation(texts, values)
    raise ValidationError(
        [
            f"{_name_place(tag, path)}: {fault or _explain_unknown(survey, tag, path)}"
            for path, fault in faults[:MAX_FAULTS]
        ]
    )


def _find_shape_faults(
    given: object, outline: object, path: tuple[str | int, ...]
) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """Yield each place where `given` has another shape than the complete `outline`, with a fault.

    An unknown key's fault is empty, and the caller words it.
    """
    if not isinstance(given, type(outline)):
        kinds: dict[type, str] = {dict: "an object", list: "a list", str: "text"}
        yield path, f"it must be {kinds[type(outline)]}."
    elif isinstance(given, dict) and isinstance(outline, dict):
        for name, value in given.items():
            if name in outline:
                yield from _find_shape_faults(value, outline[name], (*path, name))
            elif value not in ("", {}, []):
                yield (*path, name), ""
    elif isinstance(given, list) and isinstance(outline, list) and given:
        if len(given) != len(outline):
            yield path, f"the question has {len(outline)} {path[-1]}, not {len(given)}."
        elif not all(isinstance(label, str) for label in given):
            yield path, f"each {str(path[-1]).removesuffix('s')} must be text."


def _explain_unknown(survey: Survey, tag: str, path: tuple[str | int, ...]) -> str:
    language = name_in_english(tag)
    if path[0] in ("interface", NAME) and tag in BUILT_IN:
        return f"{language} is built in, so Twocoin supplies this."
    if path[0] == "interface":
        return "the interface has no such sentence."
    if path[0] not in (*SURVEY_TEXTS, "questions"):
        return "unknown key."
    if tag == survey.language:
        return f"the survey is written in {language}, so it cannot also be translated into it."
    if len(path) == 2:
        return "the survey has no question with this key."
    return "the survey has no such text."


def _name_place(tag: str, path: tuple[str | int, ...]) -> str:
    if path[:1] == ("interface",) and (sentence := list_sentences().get(str(path[-1]))):
        path = ("interface", sentence.name)
    steps = [str(step + 1) if isinstance(step, int) else repr(step[:60])[1:-1] for step in path]
    return ".".join([tag, *steps])


def clean_outdated(survey: Survey, outdated: object) -> dict[str, dict[str, str]]:
    """Keep only the older wordings that differ from today's and still have a translation."""
    if not isinstance(outdated, dict) or not all(
        isinstance(wordings, dict) and all(isinstance(each, str) for each in wordings.values())
        for wordings in outdated.values()
    ):
        raise ValidationError("Give each older wording as text, by language and by key.")
    texts, cleaned = list_survey_texts(survey) if outdated else [], {}
    for tag in sorted(survey.translations.keys() & outdated.keys()):
        translation, wordings = survey.translations[tag], outdated[tag]
        cleaned[tag] = {
            text.key: _CONTROL_CHARACTER.sub("", wordings[text.key])[: text.max_length]
            for text in texts
            if text.key in wordings
            and text.read(translation)
            and not is_same_wording(wordings[text.key], text.original)
        }
    return {tag: wordings for tag, wordings in cleaned.items() if wordings}


def fold_wording(text: str) -> str:
    """Drop the differences that no reader sees: spacing, and how accents are encoded."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def is_same_wording(one: str, other: str) -> bool:
    return fold_wording(one) == fold_wording(other)
