"""Opening freezes what is translated. Gaps can still be filled, and that is audited."""

from collections.abc import Iterator
from typing import Any

from surveys.common.languages import name_in_english
from surveys.common.lists import join_first
from surveys.definition.fields import ADJUSTABLE_FIELDS
from surveys.errors import Refused
from surveys.models import State, Survey
from surveys.translations.sentences import name_sentences
from surveys.translations.texts import Translation

ADDED_LANGUAGE = "added a language"


def check_frozen(stored: Survey, edited: Survey) -> None:
    for before, after in _list_changed_languages(stored, edited):
        changed = [
            key
            for key, text in before.texts.items()
            if key in before.frozen and text.read(before.shown) != text.read(after.shown)
        ]
        removed = before.tag not in edited.translations and before.tag != stored.language
        if removed or changed:
            what = "be removed" if removed else f"change where it is written: {join_first(changed)}"
            raise Refused(
                "frozen",
                f"This survey has been opened, so its {name_in_english(before.tag)} translation "
                f"cannot {what}. You can add to it, or add a further language.",
            )


def list_additions(stored: Survey, edited: Survey) -> Iterator[tuple[str, str]]:
    """Yield audit entries for new wording that people answer to, and that no registration holds."""
    for before, after in _list_changed_languages(stored, edited):
        language = f"{name_in_english(before.tag)} ({before.tag})"
        added = [
            key
            for key, text in before.texts.items()
            if text.read(after.shown) and not text.read(before.shown)
        ]
        if before.tag not in stored.translations and before.tag != stored.language:
            yield ADDED_LANGUAGE, language
        elif added:
            yield "added to a translation", f"{language}: {join_first(added)}"


def _list_changed_languages(
    stored: Survey, edited: Survey
) -> Iterator[tuple[Translation, Translation]]:
    """Yield each translation that an edit of an opened survey changes, before and after."""
    for tag in stored.translations | edited.translations if stored.state != State.DRAFT else ():
        before, after = Translation(stored, tag), Translation(edited, tag)
        same = stored.translations.get(tag) == edited.translations.get(tag)
        if not same or before.outdated != after.outdated:
            yield before, after


def describe_frozen_translations(survey: Survey) -> dict[str, Any]:
    """Return the translations that opening freezes, for the survey's registration."""
    return {
        tag: {
            name: texts
            for name, texts in name_sentences(Translation(survey, tag).shown).items()
            if name not in ADJUSTABLE_FIELDS
        }
        for tag in survey.translations
    }
