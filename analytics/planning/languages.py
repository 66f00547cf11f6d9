"""What the checklist and the methods sheet say of a survey's languages."""

from collections.abc import Iterator, Sequence

from surveys.common.lists import join_first, join_words
from surveys.models import Survey
from surveys.translations.choosing import list_languages
from surveys.translations.freezing import ADDED_LANGUAGE
from surveys.translations.texts import SourceText
from surveys.translator.rows import TranslationProgress, list_progress


def check_languages(survey: Survey) -> Iterator[tuple[str, bool]]:
    """Yield the checklist's text and whether it warns, unless there is one built-in language."""
    progress = list_progress(survey)
    if len(progress) == 1 and progress[0].language.built_in:
        return
    names = join_words([each.language.english_name for each in progress])
    lacking: dict[str, list[str]] = {}
    for each in progress:
        for gap in _list_gaps(each):
            lacking.setdefault(gap, []).append(each.language.english_name)
    gaps = [f"{join_words(languages)}, {gap}." for gap, languages in lacking.items()]
    summary = f"People can answer in {names}. Opening freezes what is translated by then."
    yield "\n".join([summary, *gaps]), bool(gaps)


def _list_gaps(progress: TranslationProgress) -> Iterator[str]:
    if progress.untranslated:
        yield f"untranslated: {_name_texts(progress.untranslated)}"
    if progress.outdated:
        texts = _name_texts(progress.outdated)
        yield f"not shown since it was translated from older wording: {texts}"
    if count := len(progress.sentences):
        yield f"untranslated: {count} of the interface’s buttons and explanations"


def _name_texts(texts: Sequence[SourceText]) -> str:
    """A question is named once, however many of its parts are meant."""
    names = [text.about.partition(" (")[0].lower() for text in texts]
    names = [name.partition(",")[0].rpartition(" before ")[2] for name in names]
    return join_first(list(dict.fromkeys(names)), most=8)


def describe_languages(survey: Survey) -> str:
    languages = list_languages(survey)
    if len(languages) == 1 and languages[0].built_in:
        return languages[0].name
    later = {entry.detail for entry in survey.audit_entries.filter(action=ADDED_LANGUAGE)}
    names = [
        each.english_name
        + (" (added after opening)" * (f"{each.english_name} ({each.tag})" in later))
        for each in languages
    ]
    owners = [
        each.english_name
        for each in languages
        if "interface" in survey.translations.get(each.tag, {})
    ]
    text = f"{join_words(names)}. No response records its language."
    return (
        f"{text} The organizer translated the interface into {join_words(owners)}."
        if owners
        else text
    )
