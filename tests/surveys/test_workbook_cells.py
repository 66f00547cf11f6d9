"""Each kind of cell that a workbook can hold, as the sheet reader gives it."""

import io
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH
from openpyxl.xml.constants import SHEET_MAIN_NS

from surveys.common.spreadsheets.errors import TableError
from surveys.common.spreadsheets.reading import read_table
from tests.surveys.test_tables import add_rows, edit_sheet, make_workbook, read, read_cells

SHOWN = [
    (-3, "-3"),
    (1234567890123456, "1234567890123456"),
    (1e-7, "1e-07"),
    (False, "FALSE"),
    ("007", "007"),
    ("a & <b>\nc", "a & <b>\nc"),
    ("#REF!", "#REF!"),
    ("a_x000D_\nb_x000D_", "a\nb"),
    ("_xD83D__xDE00_ _xD83D_", "😀 \ufffd"),
    (CellRichText("half ", TextBlock(InlineFont(b=True), "bold")), "half bold"),
    (date(2024, 2, 29), "2024-02-29 00:00:00"),
    (datetime(2024, 2, 29, 13, 5), "2024-02-29 13:05:00"),
    (time(13, 5), "13:05:00"),
    (timedelta(hours=30), "1 day, 6:00:00"),
]


@pytest.mark.parametrize("epoch", [WINDOWS_EPOCH, MAC_EPOCH])
def test_every_kind_of_value_becomes_its_text(epoch):
    workbook = openpyxl.Workbook()
    workbook.epoch = epoch
    for value in ("a", *(value for value, _ in SHOWN)):
        workbook.active.append([None, None, value])
    workbook.save(file := io.BytesIO())
    assert [row.cells[0] for row in read(file.getvalue(), ["a"])] == [text for _, text in SHOWN]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ('<c><f>1+1</f><v>2</v></c><c t="str"><f>A1</f><v>x</v></c>', ("2", "x")),
        ('<c r="B4"><v>2</v></c><c r="A4"><v>1</v></c>', ("1", "2")),
        ('<c t="str"><f>""</f><v/></c>\n<c>\n<v>2</v>\n</c>', ("", "2")),
        (
            '<c t="inlineStr"><is><t>東</t><rPh sb="0" eb="1"><t>ひがし</t></rPh></is></c>',
            ("東", ""),
        ),
        ('<c t="d"><v>2024-02-29T13:05:00</v></c>', ("2024-02-29 13:05:00", "")),
    ],
    ids=["formulas", "out of order", "empty text", "pronunciation", "ISO date"],
)
def test_cells_as_other_programs_write_them(cells, expected):
    assert read(add_rows(f"<row>{cells}</row>"))[-1] == (4, expected)


@pytest.mark.parametrize(
    "cell",
    [
        "<c><f>1+1</f><v/></c>",
        '<c t="str"><f>A1</f></c>',
        '<c t="b"><f>A1</f></c>',
        "<c><f>1+1</f><v>0</v></c>",
    ],
)
def test_a_formula_without_a_value_is_refused_only_in_a_column_that_is_read(cell):
    data = add_rows(f"<row><c><v>1</v></c>{cell}</row>")
    with pytest.raises(TableError, match='Row 4, column "kind": its formula has no stored value'):
        read(data)
    assert read_cells(data, ["text"])[-1] == ("1",)


def test_a_formula_that_was_calculated_may_be_zero():
    data = add_rows("<row><c><f>1-1</f><v>0</v></c></row>")
    assert read_cells(edit_sheet('fullCalcOnLoad="1"', "", "book.xml", data))[-1] == ("0", "")


@pytest.mark.parametrize(
    ("number", "number_format", "text", "is_wording"),
    [
        (0.25, "0%", "25%", True),
        (0.125, "0.00\\ %", "12.5%", True),
        (0.07, "0%", "7%", True),
        (1000, "#,##0.00_);[Red](#,##0.00)", "1000", True),
        (10, '"$"#,##0', "10", False),
        (25, '0"%"', "25", False),
        (7, "000", "7", False),
        (0.5, "# ?/?", "0.5", False),
    ],
)
def test_a_number_is_wording_only_where_its_format_is_followed(
    number, number_format, text, is_wording
):
    workbook = openpyxl.load_workbook(io.BytesIO(make_workbook(Data=[["a"], [number]])))
    workbook.active["A2"].number_format = number_format
    workbook.save(file := io.BytesIO())
    table = read_table(file.getvalue(), "a.xlsx", ["a"])
    ((_, (cell,)),) = table.rows
    assert (cell, table.explain_damage(cell) is None) == (text, is_wording)


def merge(rows, *ranges):
    merges = "".join(f'<mergeCell ref="{cells}"/>' for cells in ranges)
    end = f"</sheetData><mergeCells>{merges}</mergeCells>"
    return edit_sheet("</sheetData>", end, workbook=make_workbook(Data=rows))


def test_a_cell_that_is_merged_downwards_counts_in_each_row_that_holds_something():
    rows = [["Title"], ["text", "kind"], ["a", "x"], ["b"], [], ["c"], ["Heading"]]
    data = merge(rows, "A1:B1", "B3:B5", "A7:B7")
    assert read_cells(data) == [("a", "x"), ("b", "x"), ("c", ""), ("Heading", "")]


def test_a_cell_that_is_merged_across_a_column_that_is_read_is_refused():
    data = merge([["id", "text", "kind"], [1, "a"]], "B2:C2")
    with pytest.raises(TableError, match='Row 2, column "kind": it is merged with column B'):
        read(data)
    assert read_cells(data, ["id", "text"]) == [("1", "a")]


def test_merging_a_whole_sheet_costs_nothing():
    data = merge([["text", "kind"], ["a", "b", "note"], ["c", "d"]], "C2:XFD1048576")
    assert read_cells(data) == [("a", "b"), ("c", "d")]


def test_rows_without_addresses_are_read_however_tightly_they_pack():
    row = '<row><c t="inlineStr"><is><t>yes</t></is></c><c><v>1</v></c></row>'
    assert read(add_rows(row, times=5000))[-1] == (5003, ("yes", "1"))
    with pytest.raises(TableError, match="empty or repeated"):
        read(add_rows(row, times=320_000))


@pytest.mark.parametrize(
    "filled",
    [
        "<row><c><v>1</v></c></row>",
        '<row><c><v>1</v></c><c><v>2</v></c><c s="0"/></row>',
        '<row>\n <c t="inlineStr">\n  <is><t>a</t></is>\n </c>\n</row>',
        f'<x:row xmlns:x="{SHEET_MAIN_NS}"><x:c><x:v>1</x:v></x:c></x:row>',
    ],
)
def test_a_long_sheet_is_refused_before_its_rows_or_texts_are_parsed(filled, monkeypatch):
    rows = filled + (
        '<row hidden="1"><c><v>1</v></c></row>'
        '<row><c t="str"><f>""</f><v></v></c></row>'
        '<row><c s="0"/></row>'
    )
    data = add_rows(rows, times=10)
    assert len(list(read_table(data, "a.xlsx", ["text"], most_rows=12).rows)) == 12
    monkeypatch.delattr(ExcelReader, "read_strings")
    with pytest.raises(TableError, match='"Data" has more than the limit of 11 rows'):
        read_table(data, "a.xlsx", ["text"], most_rows=11)


def test_a_long_text_file_is_refused_by_its_filled_rows_before_any_is_read():
    data = b"text,kind\r\n" + b'"a\r\n""b""\r\nc",d\r\n,\r\n\r\n,e\r\n' * 5
    assert len(list(read_table(data, "a.csv", ["text"], most_rows=10).rows)) == 10
    with pytest.raises(TableError, match="more than the limit of 9 rows"):
        read_table(data, "a.csv", ["text"], most_rows=9)


def test_a_sheet_can_be_chosen_by_name_even_if_it_is_hidden():
    data = make_workbook(May=[["a"], [5]], June=[["a"], [6]], hidden=["June"])
    assert list(read_table(data, "a.xlsx", ["a"], sheet="june").rows) == [(2, ("6",))]
    with pytest.raises(TableError, match=r'named "July"\. The workbook has "May", "June"'):
        read_table(data, "a.xlsx", ["a"], sheet="July")
    with pytest.raises(TableError, match="not a workbook"):
        read_table(b"a\n1", "a.csv", ["a"], sheet="May")


def test_a_row_number_that_repeats_is_refused_rather_than_lost():
    with pytest.raises(TableError, match='sheet "Data" is damaged'):
        read(add_rows('<row r="3"><c><v>1</v></c></row>'))


def test_formatting_far_to_the_right_below_the_table_costs_nothing():
    rows = "".join(f'<row r="{n}"><c r="XFD{n}" s="0"/></row>' for n in range(4, 900))
    assert len(read(add_rows(rows))) == 2
