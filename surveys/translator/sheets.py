"""Write one language as a spreadsheet for a translator, and read it when it comes back."""

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse

from surveys.authoring.editing import revises
from surveys.common.downloads import send_file
from surveys.common.languages import is_rtl, name_in_english
from surveys.common.lists import join_words
from surveys.common.quoting import quote
from surveys.common.spreadsheets.errors import TableError
from surveys.common.spreadsheets.header import WantedColumn
from surveys.common.spreadsheets.reading import read_table
from surveys.common.spreadsheets.writing import Rows, write_csv, write_xlsx
from surveys.common.uploads import read_upload, refuses_bad_files
from surveys.models import Survey
from surveys.translations.rules import MAX_FAULTS, fold_wording, is_same_wording
from surveys.translations.sentences import PLACEHOLDER, is_removed
from surveys.translations.texts import SourceText, Translation
from surveys.translator.rows import FaultyTexts, TranslationRow, check_translation, list_used_rows

# This is twice as many rows as the largest survey has.
MAX_ROWS = 25_000
_CHOICE_KEY = re.compile(r"questions\.(\w+)\.(choices|items|alts)\.\d+")
_LOST_LETTERS = re.compile(r"\?{3,} \?{2,}|\A\?{3,}\Z")


@dataclass(frozen=True)
class SheetEntry:
    row: int
    key: str
    original: str
    value: str
    # These say whether a spreadsheet has altered what was typed, as by making a date of it.
    damage: str | None
    original_is_damaged: bool


@dataclass(frozen=True)
class SavedTranslation:
    changed: int
    notes: list[str]


def download_sheet(survey: Survey, tag: str, suffix: str) -> HttpResponse:
    rows = [
        ("key", "about", "original", f"translation ({tag})"),
        *(
            (row.text.key, _advise(row), row.text.original, row.value or None)
            for row in list_used_rows(survey, tag)
        ),
    ]
    file = write_csv(rows) if suffix == "csv" else _write_workbook(rows, tag)
    return send_file(file, f"{survey.slug}-{tag}.{suffix}")


def _write_workbook(rows: Rows, tag: str) -> bytes:
    import openpyxl  # It is slow to import.
    from openpyxl.styles import Alignment

    workbook = openpyxl.load_workbook(io.BytesIO(write_xlsx({"Translation": rows})))
    sheet = workbook["Translation"]
    sheet.freeze_panes = "A2"
    for letter, width in zip("ABCD", (14, 30, 55, 55), strict=True):
        sheet.column_dimensions[letter].width = width
    wrapped = Alignment(wrap_text=True, vertical="top")
    directed = Alignment(wrap_text=True, vertical="top", readingOrder=2 if is_rtl(tag) else 1)
    for *given, translation in sheet.iter_rows():
        for cell in given:
            cell.alignment = wrapped
        # Without the text format, a spreadsheet makes a date of "1-2" and a formula of "- item".
        translation.alignment, translation.number_format = directed, "@"
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def _advise(row: TranslationRow) -> str:
    advice = [row.about]
    if row.text.interface and (kept := [m[0] for m in PLACEHOLDER.finditer(row.text.original)]):
        advice.append(f"Keep {join_words(kept)} unchanged")
    if row.older:
        advice.append(f"Translated from older wording: “{row.older}”")
    return ". ".join([*advice, "Frozen"] if row.frozen else advice)


@refuses_bad_files()
def upload_sheet(
    survey: Survey, user: User, tag: str, file: "UploadedFile[bytes]"
) -> SavedTranslation:
    """Save every row or none. An empty cell leaves what is stored."""
    entries, notes = _read_entries(*read_upload(file), tag)
    return _save_entries(survey, user, tag, entries, notes)


@revises
def _save_entries(
    survey: Survey, user: User, tag: str, entries: list[SheetEntry], notes: list[str]
) -> SavedTranslation:
    current = Translation(survey, tag)
    texts = current.texts
    placed, faults = _place_entries(entries, texts)
    older = {
        key: entry.original
        for key, entry in placed.items()
        if entry.original
        and not entry.original_is_damaged
        and texts[key].is_owners
        and not is_same_wording(entry.original, texts[key].original)
        and not is_same_wording(entry.value, texts[key].read(current.stored))
    }
    values = {key: entry.value for key, entry in placed.items()}
    try:
        edit, changed = check_translation(survey, tag, values, older)
    except FaultyTexts as error:
        faults += [(placed[k].row if k in placed else 0, k, f) for k, f in error.faults.items()]
    if faults:
        raise ValidationError(list(_describe_faults(faults)))
    edit.save(user)
    if older:
        first = min(placed[key].row for key in older)
        notes.append(
            f"The survey’s wording has changed since this sheet was made. {len(older)} of its "
            f"translations, from row {first} on, are saved, and are shown once you confirm them."
        )
    return SavedTranslation(changed, notes)


def _read_entries(data: bytes, name: str, tag: str) -> tuple[list[SheetEntry], list[str]]:
    columns = [
        WantedColumn("key"),
        WantedColumn("original", required=False),
        WantedColumn(f"translation ({tag})", ("translation", tag, name_in_english(tag))),
    ]
    table = read_table(data, name, columns, most_rows=MAX_ROWS)
    entries = []
    for number, (key, original, value) in table.rows:
        damage, damaged = table.explain_damage(value), bool(table.explain_damage(original))
        key = key.strip().lower()
        # An older sheet may list a sentence that is no longer shown anywhere.
        if value.strip() and not is_removed(key.removeprefix("interface.")):
            entries.append(SheetEntry(number, key, original, value, damage, damaged))
    if not entries:
        raise TableError(f"The column {quote(table.names[2] or '')} holds no translation.")
    return entries, table.list_notes()


def _place_entries(
    entries: list[SheetEntry], texts: Mapping[str, SourceText]
) -> tuple[dict[str, SheetEntry], list[tuple[int, str, str]]]:
    """File each entry under its text's key. A choice that has moved is found by its label."""
    labels = {
        (text.question, fold_wording(text.original)): key
        for key, text in texts.items()
        if text.in_list
    }
    questions = {
        fold_wording(text.original): key for key, text in texts.items() if key.endswith(".text")
    }
    placed: dict[str, SheetEntry] = {}
    faults = []
    for entry in entries:
        key, choice = entry.key, _CHOICE_KEY.fullmatch(entry.key)
        original = fold_wording(entry.original)
        if choice:
            key = labels.get((choice[1], original), key)
        if key not in texts:
            count = sum(question == choice[1] for question, _ in labels) if choice else 0
            part = choice[2] if choice and count else ""
            fault = f"this question has {count} {part}." if part else "no text has this key."
        elif (
            key.endswith(".text")
            and original in questions
            and original != fold_wording(texts[key].original)
        ):
            fault = f"this question now has the key {questions[original]}. Correct its keys."
        elif entry.damage and entry.value != texts[key].original:
            fault = entry.damage
        elif _LOST_LETTERS.search(entry.value):
            fault = 'its letters were saved as question marks. Save it as "CSV UTF-8" or as .xlsx.'
        elif placed.setdefault(key, entry).value != entry.value:
            fault = f"row {placed[key].row} has another translation of the same text."
        else:
            continue
        faults.append((entry.row, entry.key, fault))
        if len(faults) > 10 * MAX_FAULTS:
            break
    return placed, faults


def _describe_faults(faults: list[tuple[int, str, str]]) -> Iterator[str]:
    for row, key, fault in sorted(faults)[:MAX_FAULTS]:
        yield f"Row {row} ({quote(key)}): {fault}" if row else f"{key}: {fault}"
    if len(faults) > MAX_FAULTS:
        yield "More rows have faults than are listed here."
