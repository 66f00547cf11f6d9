"""Reads CSV and XLSX files as people save them. Nothing here imports Django.

table = read_table(data, "staff.csv", [WantedColumn("email", aliases=("e-mail",))])
for row in table.rows:
    (address,) = row.cells
"""

from surveys.common.spreadsheets.errors import (
    SeveralSheets,
    TableError,
    TooManyRows,
    make_inert,
    quote,
    quote_all,
)
from surveys.common.spreadsheets.grids import Grid, SheetRow
from surveys.common.spreadsheets.header import WantedColumn, find_columns, fold_name
from surveys.common.spreadsheets.reading import (
    UPLOAD_LIMIT,
    Spreadsheet,
    check_size,
    is_workbook,
    open_grids,
    pick_columns,
    read_table,
)
from surveys.common.spreadsheets.text_files import decode_text, remove_code_fence

__all__ = [
    "UPLOAD_LIMIT",
    "Grid",
    "SeveralSheets",
    "SheetRow",
    "Spreadsheet",
    "TableError",
    "TooManyRows",
    "WantedColumn",
    "check_size",
    "decode_text",
    "find_columns",
    "fold_name",
    "is_workbook",
    "make_inert",
    "open_grids",
    "pick_columns",
    "quote",
    "quote_all",
    "read_table",
    "remove_code_fence",
]
