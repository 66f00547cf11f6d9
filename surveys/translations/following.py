"""When a survey's own text changes, its translations follow, or are marked as outdated."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError

from surveys.common.languages import name_in_english
from surveys.definition.questions import Question
from surveys.models import Survey
from surveys.translations.rules import clean_outdated, clean_translations, find_repeated_choices
from surveys.translations.sentences import name_sentences
from surveys.translations.texts import (
    QUESTION_TEXTS,
    SourceText,
    Translation,
    assemble_translation,
    list_survey_texts,
    list_texts,
)

_FIELDS = ("language", "translations", "outdated_translations")


def follow_changes(stored: Survey, edited: Survey, keep_marks: bool) -> None:
    """Check the translations that `edited` changes, and fit the others to its texts.

    A translation whose original changed is marked as outdated, and one that changed itself loses
    its mark. With `keep_marks`, `edited` says itself which of the earlier marks stay.
    """
    if not stored.translations:
        clean_translations(edited)
        return
    _check_own_language(stored, edited)
    earlier = {text.key: text for text in list_survey_texts(stored)}
    current = {text.key: text for text in list_survey_texts(edited)}
    reworded = earlier != current or stored.language != edited.language
    if not reworded and all(getattr(stored, name) == getattr(edited, name) for name in _FIELDS):
        return
    sources = dict(_trace_texts(stored, edited, earlier)) if reworded else earlier
    untouched = {
        tag for tag, old in stored.translations.items() if edited.translations.get(tag) == old
    }
    same_places = (stored.questions, stored.language) == (edited.questions, edited.language)
    if not (same_places and earlier.keys() <= current.keys()):
        edited.translations = edited.translations | {
            tag: _carry_over(Translation(stored, tag), list_texts(edited, tag), sources)
            for tag in untouched
        }
    kept = edited.outdated_translations if keep_marks else stored.outdated_translations
    clean_translations(edited, unchanged=untouched)
    if keep_marks and not reworded:
        return

    marks = {}
    for tag, translation in edited.translations.items():
        old, marked = stored.translations.get(tag, {}), kept.get(tag, {})
        origins = sources if tag in untouched else earlier
        marks[tag] = {
            text.key: marked.get(source.key, source.original)
            for text in current.values()
            if (source := origins.get(text.key))
            and (source.key in marked or source.original != text.original)
            and text.read(translation) == source.read(old)
        }
    edited.outdated_translations = clean_outdated(edited, marks)


def _check_own_language(stored: Survey, edited: Survey) -> None:
    tag = edited.language
    if tag != stored.language and edited.translations == stored.translations:
        translation = stored.translations.get(tag, {})
        if any(text.read(translation) for text in list_survey_texts(stored)):
            fault = f"The survey has a translation into {name_in_english(tag)}. Remove that first."
            raise ValidationError({"language": fault})


def _carry_over(
    old: Translation, texts: Sequence[SourceText], sources: Mapping[str, SourceText]
) -> dict[str, Any]:
    """Move each translation to where its text now stands.

    An outdated one stays behind if its question gets another key, since that is another question.
    """
    values = {
        text.key: source.read(old.stored)
        for text in texts
        if (source := sources.get(text.key) if text.question else text)
        and (source.question == text.question or source.key not in old.outdated)
    }
    # A new choice may read like another's translation, which must not block the edit.
    while faults := list(find_repeated_choices(texts, values)):
        values |= {key: "" for key, _ in faults}
    return assemble_translation(texts, values)


def _trace_texts(
    stored: Survey, edited: Survey, earlier: Mapping[str, SourceText]
) -> Iterator[tuple[str, SourceText]]:
    """Pair each edited text with the stored text that it came from, wherever that has moved."""
    yield from ((key, text) for key, text in earlier.items() if not text.question)
    before, after = stored.get_questions(), edited.get_questions()
    yield from _trace_by_wording(list_survey_texts(edited), earlier)
    for question in after:
        key, origin = f"questions.{question.key}", _find_origin(question, before, after)
        candidates = [origin, *before] if origin else before
        for name in QUESTION_TEXTS:
            wording = getattr(question, name)
            source = next((q for q in candidates if getattr(q, name) == wording), origin)
            if source and (found := earlier.get(f"questions.{source.key}.{name}")):
                yield f"{key}.{name}", found
        # Questions that share a scale share its translation.
        if source := next((q for q in candidates if q.choices == question.choices), origin):
            for now, then in _trace_choices(source.choices, question.choices):
                found = earlier[f"questions.{source.key}.choices.{then + 1}"]
                yield f"{key}.choices.{now + 1}", found


def _trace_by_wording(
    current: Sequence[SourceText], earlier: Mapping[str, SourceText]
) -> Iterator[tuple[str, SourceText]]:
    """Match covers and pictures' descriptions by their wording, or else by their place."""
    known = {text.original: text for text in earlier.values() if text.found_by_wording}
    kept = {text.original for text in current if text.found_by_wording}
    for text in (each for each in current if each.found_by_wording):
        if text.original in known:
            yield text.key, known[text.original]
        elif (source := earlier.get(text.key)) and source.original not in kept:
            yield text.key, source


def _find_origin(
    question: Question, before: Sequence[Question], after: Sequence[Question]
) -> Question | None:
    """Find the earlier question with the same text, or else the one that this was typed over."""
    if same := [each for each in before if each.text == question.text]:
        return next((each for each in same if each.key == question.key), same[0])
    wordings = {each.text for each in after}
    return next((q for q in before if q.key == question.key and q.text not in wordings), None)


def _trace_choices(before: Sequence[str], after: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Pair each label's place with its earlier one. A label typed over another rewords it."""
    for place, label in enumerate(after):
        if label in before:
            yield place, before.index(label)
        elif len(before) == len(after) and before[place] not in after:
            yield place, place


def keep_unchanged(stored: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Where a language comes back just as the API gave it, keep the stored one with its ids."""
    return {
        tag: stored[tag] if tag in stored and each == name_sentences(stored[tag]) else each
        for tag, each in given.items()
    }
