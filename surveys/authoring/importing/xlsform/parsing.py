"""Has pyxform check a form, and resolve its aliases, groups, lists and languages.

Only its conversion to a dictionary is used, which needs no Java. Importing pyxform takes a while,
so this module is loaded when the first form arrives.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

from django.core.exceptions import ValidationError
from pyxform import aliases
from pyxform.errors import PyXFormError
from pyxform.parsing.sheet_headers import process_header
from pyxform.xls2json import RE_BEGIN_CONTROL, RE_END_CONTROL, RE_SELECT, workbook_to_json
from pyxform.xls2json_backends import DefinitionData

from surveys.authoring.importing.xlsform.file import SETTINGS, SURVEY, FormFile
from surveys.authoring.importing.xlsform.rows import (
    GROUP,
    REPEAT,
    UNNAMED,
    Option,
    ParsedForm,
    Text,
    XlsRow,
)
from surveys.common.quoting import make_inert

MAX_DEPTH = 20
# pyxform passes unknown columns through, so this one brings each row's number along.
_NUMBER = "twocoin_row"
_TYPES = {"int": "integer", "loop": REPEAT, "select one external": "select one"}
_READ = {"type", "name", "label", "hint", "kind", "choice_filter", "parameters"}
_READ_BINDINGS = {("bind", "relevant"), ("bind", "constraint")}
_READ_SETTINGS = {"form_title", "title", "default_language"}


def parse_form(file: FormFile) -> ParsedForm:
    try:
        reader = _Reader(file)
        form = workbook_to_json(reader.define(), fallback_form_name=file.name)
        return reader.read(form)
    except PyXFormError as error:
        cause = re.sub(r"\[row : (\d+)\]", r"Row \1:", str(error)).partition("\n{")[0]
        raise ValidationError(
            f"The XLSForm has a fault. {make_inert(' '.join(cause.split())[:600])}"
        ) from None
    except Exception as error:  # pyxform assumes that columns are nested as the standard says.
        raise ValidationError(
            "The XLSForm cannot be read. Check the names of its columns, and that each select "
            "names a list in the sheet “choices”."
        ) from error


class _Reader:
    def __init__(self, file: FormFile) -> None:
        self.file = file
        self.cells = dict(file.sheets[SURVEY])
        headers = file.headers[SURVEY]
        doubled = any("::" in header for header in headers)
        self.columns: dict[str, tuple[str, ...]] = {
            header: process_header(header, doubled, aliases.survey_header, _READ)[1]
            for header in headers
        }
        self.language = UNNAMED
        self.lists: dict[str, tuple[Option, ...]] = {}

    def define(self) -> Any:
        """Hand the sheets to pyxform with their empty rows, since it numbers rows by counting."""
        self._check_depth()
        sheets: dict[str, Any] = {}
        for sheet, rows in self.file.sheets.items():
            headers = self.file.headers[sheet]
            # Whatever the owner's column is called, pyxform is to pass it on as `kind`.
            names = {each: "kind" if each.lower() == "kind" else each for each in headers}
            marks = [_NUMBER] if sheet == SURVEY else []
            filled = {
                number: {names[name]: cell for name, cell in cells.items()}
                | dict.fromkeys(marks, str(number))
                for number, cells in rows
            }
            numbers = filled if sheet == SETTINGS else range(2, max(filled, default=0) + 1)
            sheets[sheet] = [filled.get(number, {}) for number in numbers]
            sheets[f"{sheet}_header"] = [dict.fromkeys([*names.values(), *marks])]
        return DefinitionData(**sheets, sheet_names=[*self.file.sheets, *self.file.other_sheets])

    def _check_depth(self) -> None:
        """Refuse deeply nested groups, since pyxform's work grows with the square of the depth."""
        types = {number: self._read_cell(number, "type") for number in self.cells}
        steps = (
            bool(RE_BEGIN_CONTROL.match(each)) - bool(RE_END_CONTROL.match(each))
            for each in types.values()
        )
        for number, depth in zip(types, accumulate(steps), strict=True):
            if depth > MAX_DEPTH:
                raise PyXFormError(
                    f"Row {number}: more than {MAX_DEPTH} groups are open. End each group."
                )

    def _read_cell(self, number: int, column: str) -> str:
        cells = self.cells[number].items()
        return next(
            (" ".join(c.split()) for name, c in cells if self.columns[name] == (column,)), ""
        )

    def read(self, form: Mapping[str, Any]) -> ParsedForm:
        self.language = form["default_language"]
        self.lists = {
            name: tuple(map(self._read_option, options))
            for name, options in form.get("choices", {}).items()
        }
        rows = {row.number: row for row in self._walk(form["children"], ())}
        for number in self.cells.keys() - rows.keys():  # A comment, a setting or a disabled row.
            if not RE_END_CONTROL.match(self._read_cell(number, "type")):
                rows[number] = XlsRow(number, self._read_cell(number, "name"))
        settings = [name for _, cells in self.file.sheets.get(SETTINGS, ()) for name in cells]
        return ParsedForm(
            title=" ".join(form["title"].split()),
            default_language=self.language,
            rows=[rows[number] for number in sorted(rows)],
            lists=list(self.lists),
            unread_settings=[name for name in settings if name.lower() not in _READ_SETTINGS],
            other_sheets=self.file.other_sheets,
        )

    def _walk(self, elements: list[Any], groups: tuple[XlsRow, ...]) -> Iterator[XlsRow]:
        """Yield the form's rows, and skip the elements that pyxform added, which have no number."""
        for element in elements:
            children = element.get("children", []) if element["type"] != "osm" else []
            if _NUMBER not in element:
                continue
            if children and children[0]["name"].startswith("generated_table_list_label_"):
                element = children[0] | element
            yield (row := self._read_row(element, groups))
            if row.type in (GROUP, REPEAT):
                yield from self._walk(children, (*groups, row))

    def _read_row(self, element: Mapping[str, Any], groups: tuple[XlsRow, ...]) -> XlsRow:
        number, bind = int(element[_NUMBER]), element.get("bind", {})
        written_type = self._read_cell(number, "type")
        select = RE_SELECT.match(written_type)
        relevant, required = (bind.get(name, "").strip() for name in ("relevant", "required"))
        read = _READ_BINDINGS | ({("bind", "required")} if required in aliases.yes_no else set())
        appearance = tuple(element.get("control", {}).get("appearance", "").split())
        if appearance == ("likert",):
            read |= {("control", "appearance")}
        external = element["type"] == "select one external"
        return XlsRow(
            number=number,
            name=element["name"],
            type=_TYPES.get(element["type"], element["type"]),
            written_type=written_type,
            groups=groups,
            label=self._read_text(element.get("label")),
            hint=self._read_text(element.get("hint")),
            kind=element.get("kind", "").lower(),
            relevant=aliases.BINDING_CONVERSIONS.get(relevant, relevant),
            constraint=bind.get("constraint", "").strip(),
            choice_filter=element.get("choice_filter", "").strip(),
            required=aliases.yes_no.get(required, False),
            filled_in="calculate" in bind or aliases.yes_no.get(bind.get("readonly"), False),
            appearance=appearance,
            parameters=element.get("parameters", {}) if select or written_type == "range" else {},
            list_name=select["list_name"] if select else "",
            options=self.lists.get(select["list_name"], ()) if select and not external else (),
            or_other=bool(select and select["specify_other"]),
            unread=tuple(
                name
                for name in self.cells[number]
                if self.columns[name][0] not in _READ and self.columns[name][:2] not in read
            ),
        )

    def _read_option(self, option: Mapping[str, Any]) -> Option:
        columns = {name: cell for name, cell in option.items() if isinstance(cell, str)}
        label = self._read_text(option.get("label"))
        return Option(option["name"], label, columns, has_media="media" in option)

    def _read_text(self, text: str | Mapping[str, str] | None) -> Text:
        by_language = {self.language: text} if isinstance(text, str) else text or {}
        return {name: each.strip() for name, each in by_language.items() if each.strip()}
