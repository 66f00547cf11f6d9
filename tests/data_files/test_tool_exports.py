"""Files as R, Stata, Excel and survey tools write them."""

import json
import subprocess

import pytest

from tests.servers import find_program

LIED = [1, 1, 1, 0] * 5


def count(run):
    question = json.loads(run.out)["questions"][0]
    return question["yes"], question["n"]


@pytest.mark.parametrize("separator", [" ", "\t"])
@pytest.mark.parametrize("last", ["", '"a b"'])
def test_row_names_shift_no_column(analyze, separator, last):
    rows = [['"id"', '"lied"', '"other"', '"comment"']]
    rows += [[f'"{n}"', str(100 + n), str(lied), "0", last] for n, lied in enumerate(LIED, 1)]
    run = analyze("".join(separator.join(row) + "\n" for row in rows), "--answer lied --json")
    assert count(run) == (15, 20)
    assert "row name" in run.err


@pytest.mark.slow
@pytest.mark.parametrize(
    "call", ["write.table(d)", "write.table(d, sep='\\t', na='')", "write.csv(d)", "write.csv2(d)"]
)
def test_what_r_itself_writes_is_read(analyze, call):
    data = "d <- data.frame(team=c('a b', 'say \"c\"'), lied=rep(c(1,1,1,0), 5), note=NA)"
    written = subprocess.check_output(
        [find_program("Rscript", "r-base-core"), "-e", data, "-e", call]
    )
    assert count(analyze(written, "--answer lied --by team --json")) == (15, 20)


@pytest.mark.parametrize(
    "top",
    [
        "V1,Q1\nResponseID,Have you lied?\n",
        "Respondent ID,Q1\n,Response\n",
        "ResponseId,Q1\nAntwort-ID,Haben Sie gelogen?\n",
        "Age,Q1\nOpen-Ended Response,Response\n",
    ],
    ids=["qualtrics", "surveymonkey", "translated", "without ids"],
)
def test_a_second_header_is_no_answer(analyze, top):
    assert count(analyze(top + "7,1\n8,1\n9,1\n", "--answer Q1 --yes 1 --json")) == (3, 3)


def test_a_second_header_without_ids_does_not_make_categories_of_numbers(analyze):
    rows = "lied,Q2\n,How senior are you?\n" + "1,1\n0,2\n1,3\n0,1\n1,2\n0,3\n" * 10
    printed = analyze(rows, "--answer lied --regress Q2").out
    assert 'Row 2 was taken for a second header and left out: "How senior are you?"' in printed
    assert '"Q2" is read as a number' in printed


def test_previews_are_left_out_with_a_note(analyze):
    rows = [["Status", "ResponseId", "Q1"], ["Response Type", "Response ID", "Have you lied?"]]
    rows += [["Survey Preview", "R_p", "No"]] * 4 + [["IP Address", "R_r", lied] for lied in LIED]
    assert count(analyze(rows, "--answer Q1 --json")) == (15, 20)
    assert "previews and test responses left out: 4" in analyze(rows, "--answer Q1").words


def test_a_column_called_status_elsewhere_drops_nobody(analyze):
    rows = [["status", "lied"], *([1, lied] for lied in LIED)]
    assert count(analyze(rows, "--answer lied --json")) == (15, 20)


def test_stata_codes_are_missing_and_others_can_be_declared(analyze):
    rows = [["lied", "kids"], *zip(LIED, ["0", "1", ".a", "-99"] * 5, strict=True)]

    def list_groups(run):
        return [group["label"] for group in json.loads(run.out)["questions"][0]["groups"]]

    for flag in ("--by", "--regress"):
        assert "--keep -99 or --missing -99" in analyze(rows, f"--answer lied {flag} kids").refusal
    kept = analyze(rows, "--answer lied --by kids --json --keep -99")
    assert list_groups(kept) == ["-99", "0", "1"]
    assert list_groups(analyze(rows, "--answer lied --by kids --json --missing -99")) == ["0", "1"]


def test_excels_plain_csv_is_read_and_its_encoding_named(analyze):
    text = "lied;faculty\r\n" + "1;Médecine\r\n0;Économie\r\n" * 10
    words = analyze(text.encode("cp1252"), "--answer lied --by faculty").words
    assert "Windows-1252" in words
    assert "Médecine" in words


def test_another_encoding_is_refused_until_it_is_named(analyze):
    data = ("lied;faculty\r\n" + "1;Медицина\r\n0;Экономика\r\n" * 10).encode("cp1251")
    assert "another encoding" in analyze(data, "--answer lied --by faculty").refusal
    assert "Медицина" in analyze(data, "--answer lied --by faculty --encoding cp1251").words
    assert "unknown" in analyze(data, "--answer lied --encoding nonsense").refusal
