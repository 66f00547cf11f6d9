"""One language's texts as a translator works through them: what is left to do, and saving."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from django.contrib.auth.models import User
from django.template.defaultfilters import pluralize

from surveys.authoring.editing import Edit, check_edit, revises
from surveys.common.languages import BUILT_IN
from surveys.models import State, Survey
from surveys.translations.choosing import Language, find_built_in, list_languages
from surveys.translations.rules import find_text_faults, tidy_text
from surveys.translations.texts import ANSWER_TEXTS, SourceText, Translation, assemble_translation
from surveys.translator.used_sentences import list_used_sentences


@dataclass(frozen=True)
class TranslationRow:
    """`older` is the wording that `value` was made from, if that has changed since.

    Questions that share their choices share a row for each: `repeats` holds the others' keys.
    """

    text: SourceText
    value: str
    older: str
    frozen: bool
    repeats: list[str] = field(default_factory=list)

    @property
    def about(self) -> str:
        if not (count := len(self.repeats)):
            return self.text.about
        return f"{self.text.about}, and in {count} more question{pluralize(count)}"


@dataclass(frozen=True)
class TranslationProgress:
    """What one language still lacks.

    `untranslated` and `outdated` list the owner's texts, and `sentences` lists the interface's.
    """

    language: Language
    untranslated: list[SourceText]
    outdated: list[SourceText]
    sentences: list[SourceText]

    @property
    def complete(self) -> bool:
        return not (self.untranslated or self.outdated or self.sentences)


def list_rows(translation: Translation) -> dict[str, TranslationRow]:
    """List the rows by key. An answer that an earlier question has too is in that one's row."""
    leaders = {part: _find_leaders(translation, part) for part in ANSWER_TEXTS}
    rows: dict[str, TranslationRow] = {}
    for key, text in translation.texts.items():
        if text.answer and (leader := leaders[str(text.path[2])].get(str(text.question))):
            first = key.replace(f"questions.{text.question}.", f"questions.{leader}.")
            rows[first].repeats.append(key)
        else:
            value, older = text.read(translation.stored), translation.outdated.get(key, "")
            rows[key] = TranslationRow(text, value, older, key in translation.frozen)
    return rows


def list_used_rows(survey: Survey, tag: str) -> list[TranslationRow]:
    """List the owner's texts, and then only those sentences of the interface that it shows."""
    rows = list_rows(Translation(survey, tag))
    listed = [row for row in rows.values() if not row.text.interface]
    for key, place in list_used_sentences(survey).items() if tag not in BUILT_IN else ():
        row = rows[key]
        about = f"{row.text.about}, only for {place}" if place else row.text.about
        listed.append(replace(row, text=row.text._replace(about=about)))
    return listed


def _find_leaders(translation: Translation, part: str) -> dict[str, str]:
    """Map each question to the first that has the same `part`, translated in the same way."""
    firsts: dict[object, str] = {}
    leaders = {}
    for question in translation.survey.get_questions():
        labels = translation.stored.get("questions", {}).get(question.key, {}).get(part, ())
        first = firsts.setdefault((getattr(question, part), tuple(labels)), question.key)
        if first != question.key:
            leaders[question.key] = first
    return leaders


def list_progress(survey: Survey, only: Language | None = None) -> list[TranslationProgress]:
    languages = [only] if only else list_languages(survey)
    # A variant such as pt-BR needs no sentences of its own, since the Portuguese ones will do.
    unaided = [
        each for each in languages if find_built_in(survey, each.tag) != each.tag.split("-")[0]
    ]
    used, progress = list_used_sentences(survey) if unaided else {}, []
    for language in languages:
        rows = list_rows(Translation(survey, language.tag)).values()
        empty = [row.text for row in rows if not row.value]
        progress.append(
            TranslationProgress(
                language,
                untranslated=[text for text in empty if text.is_owners],
                outdated=[row.text for row in rows if row.older],
                sentences=[text for text in empty if text.key in used and language in unaided],
            )
        )
    return progress


class FaultyTexts(Exception):
    """Carries faults by key, so that the caller can show each beside its text."""

    def __init__(self, faults: Mapping[str, str]) -> None:
        super().__init__()
        self.faults = faults


def check_translation(
    survey: Survey, tag: str, values: Mapping[str, str], older: Mapping[str, str]
) -> tuple[Edit, int]:
    """Lay `values` over the stored ones, by key. Return the edit, and how many of them it changes.

    A changed translation counts as up to date, unless `older` gives the wording that it was made
    from. An empty wording in `older` confirms that a translation is still right.
    """
    current = Translation(survey, tag)
    stored = {key: text.read(current.stored) for key, text in current.texts.items()}
    tidied = {key: tidy_text(value, current.texts[key].multiline) for key, value in values.items()}
    changed = {key: value for key, value in tidied.items() if value != stored[key]}
    leaders = {key: first for first, row in list_rows(current).items() for key in row.repeats}
    leaders = {key: leader for key, leader in leaders.items() if key not in values}

    def spread(given: Mapping[str, str]) -> dict[str, str]:
        """Repeat each value for the other questions that share its row."""
        repeated = {key: given[first] for key, first in leaders.items() if first in given}
        return {**repeated, **given}

    merged = stored | spread(changed)
    faults = dict(find_text_faults(current.texts.values(), merged))
    if survey.state != State.CLOSED:
        frozen = sorted(current.frozen & changed.keys())
        faults |= dict.fromkeys(frozen, "opening froze this translation, so it cannot change.")
    if faults:
        raise FaultyTexts({leaders.get(key, key): fault for key, fault in faults.items()})

    marks = current.outdated | spread({**dict.fromkeys(changed, ""), **older})
    translation = assemble_translation(current.texts.values(), merged)
    # Respondents must not be offered a language in which nothing is written.
    if not (translation or tag in survey.translations or survey.state == State.DRAFT):
        return check_edit(survey, {}), 0
    changes = {
        "translations": survey.translations | {tag: translation},
        "outdated_translations": survey.outdated_translations
        | {tag: {key: wording for key, wording in marks.items() if wording}},
    }
    return check_edit(survey, changes), len(changed)


@revises
def add_language(survey: Survey, user: User, tag: str) -> None:
    edit, _ = check_translation(survey, tag, {}, {})
    edit.save(user)


@revises
def remove_language(survey: Survey, user: User, tag: str) -> None:
    others = {each: texts for each, texts in survey.translations.items() if each != tag}
    check_edit(survey, {"translations": others}).save(user)
