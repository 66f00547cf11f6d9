import csv
import io
import random
import re
import subprocess
import sys
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surveys.common.spreadsheets.errors import TableError
from surveys.common.spreadsheets.header import WantedColumn
from surveys.common.spreadsheets.reading import UPLOAD_LIMIT, read_table
from surveys.common.spreadsheets.text_files import decode_text

CLEAN = "text,kind\nÇa va?,private\nΟμάδα,background\n"
ROWS = [["text", "kind"], ["Ça va?", "private"], ["Ομάδα", "background"]]
EXPECTED = [tuple(row) for row in ROWS[1:]]
EMAIL = WantedColumn("email", aliases=("e-mail",), holds=re.compile(r"[\w.]+@[\w.]+").fullmatch)


def read(data, columns=("text", "kind"), name="file.csv"):
    data = data.encode() if isinstance(data, str) else data
    return list(read_table(data, name, columns).rows)


def read_cells(*arguments):
    return [row.cells for row in read(*arguments)]


def make_workbook(hidden=(), **sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def edit_sheet(old, new, part="sheet1.xml", workbook=None):
    source = zipfile.ZipFile(io.BytesIO(workbook or make_workbook(Data=ROWS)))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            content = source.read(name)
            if name.endswith(part):
                assert old.encode() in content
                content = content.replace(old.encode(), new.encode())
            target.writestr(name, content)
    return file.getvalue()


def add_rows(xml, times=1):
    xml *= times
    return edit_sheet("</sheetData>", xml + "</sheetData>")


SAVED = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons": CLEAN.replace(",", ";"),
    "declared separator": "sep=:\r\n" + CLEAN.replace(",", ":"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": "Questions, second draft\n\n" + CLEAN.replace(",", ";"),
    "empty rows": "\n,\n" + CLEAN.replace("\n", "\n , \n\n"),
    "letter case and spaces": CLEAN.replace("text,kind", " TEXT , Kind"),
    "trailing separators": CLEAN.replace("private", "private,,"),
    "unnamed and repeated columns": ",x,x,kind,text\n1,,,private,Ça va?\n2,,,background,Ομάδα",
    "quoted": '"text";"kind"\n"Ça va?"; "private"\n"Ομάδα";"background"',
    "header repeated": CLEAN.replace("private\n", "private\ntext,kind\n"),
    "all at once": "\ufeffDraft;\r\n;\r\nText;Kind\r\nÇa va?;private\r\n;\r\nΟμάδα;background\r\n",
    "workbook": make_workbook(Data=ROWS),
    "workbook with a title": make_workbook(Data=[["Draft"], [], *([None, *row] for row in ROWS)]),
    "second sheet": make_workbook(Notes=[["Fill in the next sheet"]], Data=ROWS),
    "hidden sheet": make_workbook(Data=ROWS, Old=ROWS[:2], hidden=["Old"]),
    "note beside the table": make_workbook(Data=[ROWS[0], [*ROWS[1], "check"], ROWS[2]]),
    "claims a huge size": edit_sheet('ref="A1:B3"', 'ref="A1:XFD1048576"'),
    "claims too small a size": edit_sheet('ref="A1:B3"', 'ref="A1:A1"'),
    "formatted far corner": add_rows('<row r="1048576"><c r="XFD1048576" s="0"/></row>'),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(form):
    assert read_cells(SAVED[form]) == EXPECTED


REFUSED = {
    "is empty": b"\n\n",
    "in another encoding": "text,kind\nВы списывали на экзамене?,private".encode("cp1251"),
    "zero bytes": "text,kind".encode("utf-16-le"),
    'named "kind". Did you mean "Knid"\\? Row 2 has "text", "Knid"': "Draft\ntext;Knid\na;b",
    'Row 1 names 2 columns "kind"': "text,Kind,KIND\na,b,c",
    "Row 3 has 3 cells, but row 1 names 2": "text,kind\na,b\nWell, do you?,private",
    "Row 2 has a quotation mark": 'text,kind\n"Do you?,private\nb,c\n',
    "Row 1 has a quotation mark": '"text,kind\na,b\n',
    "Row 2 has a cell of over": "text,kind\n" + "a" * 200_000,
    "old .xls format": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "damaged or is not a workbook": make_workbook(Data=ROWS)[:900],
    'sheet "Data" is damaged': add_rows('<row r="9"><c t="s"><v>99</v></c></row>'),
    '"Data" is damaged': add_rows("<row"),
    "empty or repeated cells": add_rows("<row>" + "<c/>" * 1000 + "</row>", times=300),
    "too many cells, counting": add_rows("<row>" + "<c/>" * 1000 + "</row>", times=3000),
    "is damaged. Save": edit_sheet("<worksheet", '<!DOCTYPE a [<!ENTITY b "c">]><worksheet'),
    "too many cells in one row": add_rows(
        "<row>" + "".join(f'<c s="{n}"/>' for n in range(170_000))
    ),
    "limit of 100 sheets": edit_sheet(
        "<sheets>", "<sheets>" + '<sheet sheetId="2"/>' * 100, "book.xml"
    ),
    "text longer than any cell": add_rows(
        f"<row><c><v>{random.Random(1).randbytes(300_000).hex()}"
    ),
    "Strict Open XML": edit_sheet(
        "schemas.openxmlformats.org/spreadsheetml/2006",
        "purl.oclc.org/ooxml/spreadsheetml",
        "book.xml",
    ),
    'could be meant: "May", "June"': make_workbook(May=ROWS, June=ROWS),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_refusal_names_the_cause(message):
    with pytest.raises(TableError, match=message):
        read(REFUSED[message])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["✓,✓", "1;غانا\r\n" * 20, "é", "£5|£10", "plain"])
def test_unicode_is_never_taken_for_another_encoding(text, encoding):
    assert decode_text(text.encode(encoding)) == (text, ())


def test_excels_western_text_is_read_with_a_note_unless_its_encoding_is_named():
    text = "Équipe;O’Neil;Größe;5 € a month"
    read, (note,) = decode_text(text.encode("cp1252"))
    assert (read, "Windows-1252" in note) == (text, True)
    assert decode_text(text.encode("cp1252"), "windows-1252") == (text, ())
    assert decode_text(text.encode("utf-8-sig"), "windows-1251") == (text, ())


def test_another_format_is_named():
    with pytest.raises(TableError, match=r"A \.sav file cannot be read"):
        read(b"$FL2", name="study.SAV")


def test_an_upload_past_the_limit_is_refused():
    with pytest.raises(TableError, match="limit of 10 MB"):
        read(b"a" * (UPLOAD_LIMIT + 1))


def test_a_workbook_that_unpacks_to_far_more_is_refused():
    with pytest.raises(TableError, match="unpacks to more than the limit of 50 MB"):
        read(add_rows(" " * 5 * UPLOAD_LIMIT))


def test_far_away_cells_cannot_make_endless_work():
    rows = "".join(f'<row r="{n}"><c r="XFD{n}"><v>1</v></c></row>' for n in range(4, 5000))
    with pytest.raises(TableError, match="far more cells than it fills"):
        read(add_rows(rows))


@pytest.mark.parametrize(
    "make",
    [lambda: CLEAN + "\n" * 10**7, lambda: add_rows('<row r="999999999999"><c><v>1</v></c></row>')],
    ids=["text", "workbook"],
)
def test_more_empty_rows_than_a_sheet_holds_are_refused(make):
    with pytest.raises(TableError, match="limit of 1,048,576 rows"):
        read(make())


def test_more_columns_than_a_sheet_holds_are_refused():
    assert read_cells(CLEAN.replace("kind", "kind" + ",x" * 16_382)) == EXPECTED
    with pytest.raises(TableError, match="Row 1 has 100,001 cells, past the limit of 16,384"):
        read("a," * 100_000)


def test_the_search_for_a_header_looks_at_few_rows_of_a_wide_file():
    looked_at = set()
    rows = (f"{number}," * 16_000 for number in range(20))
    with pytest.raises(TableError, match="No column is named"):
        read("\n".join(rows), [WantedColumn("email", holds=looked_at.add)])
    assert "0" in looked_at
    assert "10" not in looked_at


def test_rows_keep_the_numbers_that_a_spreadsheet_shows():
    table = read_table(b'Draft,\n\nText,kind\n"two\nlines",a\n\nb,c\n', "a.csv", ["text"])
    assert list(table.rows) == [(4, ("two\nlines",)), (6, ("b",))]
    assert (table.header, table.names) == (("Text", "kind"), ("Text",))
    assert table.above == ((1, ("Draft", "")),)


def test_a_file_of_one_column_keeps_its_commas():
    text = 'text\nWell, do you; really?\n"Yes, quoted"\n'
    assert read_cells(text, ["text"]) == [("Well, do you; really?",), ("Yes, quoted",)]


def test_a_code_fence_inside_a_cell_stays():
    assert read_cells('text\n"a\n```\nb\n```\nc"\n', ["text"]) == [("a\n```\nb\n```\nc",)]


def test_a_title_that_is_a_column_name_is_not_the_header():
    assert read_cells("Text\n" + CLEAN, ["text"]) == [("Ça va?",), ("Ομάδα",)]


def test_short_rows_and_absent_optional_columns_read_as_empty():
    columns = ["text", "kind", WantedColumn("key", required=False)]
    assert read_cells("text,kind,x\na\nb,c,d", columns) == [("a", "", ""), ("b", "c", "")]


def test_exact_letter_case_tells_two_columns_apart():
    assert read_cells("Q,q\n1,2", ["q", "Q"]) == [("2", "1")]


def test_spaces_underscores_and_full_stops_in_a_name_read_alike():
    assert read_cells("Hours Worked,age.group\n1,2", ["hours_worked", "age group"]) == [("1", "2")]


def test_workbook_values_read_as_excel_shows_them():
    data = make_workbook(Data=[["a"], [1.0], [0.1 + 0.2], [True], [0], [" x "]])
    assert read_cells(data, ["a"]) == [("1",), ("0.3",), ("TRUE",), ("0",), ("x",)]


@pytest.mark.parametrize(
    "top", ["", "Team;E-Mail\n", "Team;Work address\n"], ids=["no header", "alias", "unknown name"]
)
def test_a_column_is_found_by_an_alias_or_by_what_it_holds(top):
    text = top + "Web;a@example.org\nOps;broken\n"
    assert read_cells(text, [EMAIL]) == [("a@example.org",), ("broken",)]


def test_two_columns_that_hold_the_same_kind_of_thing_are_not_guessed_between():
    with pytest.raises(TableError, match='more than one column could be "email"'):
        read("a@example.org,b@example.org", [EMAIL])


def test_text_from_the_file_is_inert_in_a_message():
    with pytest.raises(TableError) as refusal:
        read('"\x1b[2J\nx\u202e",kind')
    assert r'"\x1b[2J\nx\u202e"' in str(refusal.value)


cells = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(cells, cells), max_size=5), st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_saves_comes_back(rows, separator):
    csv.writer(file := io.StringIO(), delimiter=separator).writerows([ROWS[0], *rows])
    trimmed = [(a.strip(), b.strip()) for a, b in rows]
    assert read_cells(file.getvalue()) == [row for row in trimmed if any(row)]


def test_reading_a_csv_loads_neither_django_nor_openpyxl():
    code = (
        "import sys; from surveys.common.spreadsheets.reading import read_table;"
        "read_table(b'a', 'a.csv', ['a']);"
        "print({'django', 'openpyxl'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
