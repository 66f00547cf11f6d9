"""Reads SPSS and Stata files, through pyreadstat. Declared missing values become empty cells."""

import io
import math
import re
import struct
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.dtypes import StringDType

from analytics.data_files.cells import Cells
from analytics.data_files.counts import SAMPLED_ROWS
from surveys.common.spreadsheets.errors import TableError
from surveys.common.spreadsheets.header import find_columns

PROGRAMS = {".sav": "SPSS", ".zsav": "SPSS", ".dta": "Stata"}
# A compressed file can hold far more than its size suggests.
MOST_VALUES = 50_000_000


def read_variables(
    data: bytes, suffix: str, names: Sequence[str], encoding: str | None
) -> tuple[dict[str, Cells], list[str], list[tuple[str, ...]], str | None]:
    """Return the columns asked for, all columns' names, the first rows and the file's weight."""
    top, about = _read(
        data, suffix, encoding, row_limit=SAMPLED_ROWS, disable_datetime_conversion=True
    )
    header = list(about.column_names)
    variables = [header[position] for position in find_columns(header, names)]
    wanted = list(dict.fromkeys(variables))
    most_rows = MOST_VALUES // len(wanted)
    too_long = TableError(f"The columns asked for hold more than {MOST_VALUES:,} values in all.")
    if (_read(data, suffix, encoding, metadataonly=True)[1].number_rows or 0) > most_rows:
        raise too_long
    values, _ = _read(data, suffix, encoding, usecols=wanted, row_limit=most_rows + 1)
    size = len(values[wanted[0]])
    if size > most_rows:  # A file need not state its length.
        raise too_long
    if not size:
        raise TableError("The file has no rows.")

    def spell(variable: str, found: Sequence[Any]) -> list[str]:
        # Stata's default type holds 0.2 as 0.20000000298.
        single = about.readstat_variable_types[variable] == "float"
        texts = {value: _format_value(value, single) for value in set(found)}
        return [texts[value] for value in found]

    def pack(variable: str) -> Cells:
        labels = about.variable_value_labels.get(variable, {})
        return Cells(
            name=variable,
            texts=np.array(spell(variable, values[variable]), dtype=StringDType()),
            rows=np.arange(1, size + 1),
            separator=None,
            labels={
                code: label.strip()
                for code, label in zip(spell(variable, list(labels)), labels.values(), strict=True)
                if label.strip()
            },
            title=about.column_names_to_labels.get(variable),
        )

    columns = {name: pack(variable) for name, variable in zip(names, variables, strict=True)}
    rows = list(zip(*(spell(name, top[name]) for name in header), strict=True))
    weight = None if suffix == ".dta" else _find_weight(data, about.original_variable_types)
    return columns, header, rows, weight


def _find_weight(data: bytes, formats: Mapping[str, str | None]) -> str | None:
    """Find the variable of SPSS's WEIGHT BY, which pyreadstat does not report.

    The header gives its place in a row, counted from 1 in slots of 8 bytes. A text takes a slot for
    every 8 bytes. One of over 255 bytes is stored in pieces of 252, which take 32 slots each.
    """
    order = "<" if data[64] else ">"  # The layout code, which is 2 or 3, shows the byte order.
    (wanted,), slot = struct.unpack_from(f"{order}i", data, 76), 1
    for name, written in formats.items():
        if slot == wanted:
            return name
        width = int(text[1]) if (text := re.fullmatch(r"A(\d+)", written or "")) else 8
        pieces = (width - 1) // 252 if width > 255 else 0
        slot += 32 * pieces + math.ceil((width - 252 * pieces) / 8)
    return None


def _read(data: bytes, suffix: str, encoding: str | None, **options: Any) -> tuple[Any, Any]:
    program = PROGRAMS[suffix]
    if program == "Stata" and encoding is None:
        # Files before Stata 14 name no encoding. R and Python write them in UTF-8, but Stata itself
        # wrote Windows-1252, which is pyreadstat's default.
        with suppress(TableError):
            return _read(data, suffix, "utf-8", **options)
    try:
        import pyreadstat
    except ImportError:
        raise TableError(
            f"{program} files need Twocoin's extra spss-stata. Add it with "
            '"pip install pyreadstat", or save the data as CSV.'
        ) from None
    read = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    try:
        values, about = read(io.BytesIO(data), output_format="dict", encoding=encoding, **options)
    except (
        pyreadstat.ReadstatError,
        pyreadstat.PyreadstatError,
        ValueError,
        OverflowError,
    ) as error:
        raise TableError(
            f"This cannot be read as a file from {program}: {str(error).rstrip('.')}. If it is "
            "whole, name its --encoding, or save it again."
        ) from None
    return values, about


def _format_value(value: object, single: bool) -> str:
    if isinstance(value, float):
        return f"{float(str(np.float32(value))) if single else value:z.15g}"
    return "" if value is None else str(value).strip()
