from collections import Counter

import pytest
from pytest import approx  # noqa: PT013

from tests.data_files.samples import STUDY

WAVES = (
    "q,wave,site,p\n1,1,Web,0.2\n0,1,Ops,0.20\n1,2,WEB,0.8\n1,1.0,web,0.2\n0,3,,0.8\nx,4,Ops,2\n"
)


@pytest.mark.slow
def test_a_table_of_counts_gives_the_results_of_its_rows(analyze):
    flags = "--answer copied --answer lied --by team --regress team --json"
    counts = Counter((a, b, team) for a, b, _, team in STUDY[1:])
    table = [["copied", "lied", "team", "n"], *([*row, n] for row, n in counts.items())]
    found, expected = analyze(table, flags, "--count", "n").json, analyze(STUDY, flags).json
    assert (found["rows"], found["people"]) == (len(counts), 400)
    assert found["associations"] == expected["associations"]
    ours, theirs = found["questions"][0], expected["questions"][0]
    fit, expected_fit = ours.pop("regression"), theirs.pop("regression")
    assert ours == theirs
    assert (fit["n"], fit["left_out"]) == (expected_fit["n"], expected_fit["left_out"])
    assert fit["log_likelihood"] == approx(expected_fit["log_likelihood"])


@pytest.mark.parametrize("rows", ['q,n\n1,"1,390"\n0,60\n', "q;n\n1;12.500\n0;60.250\n"])
def test_a_count_that_could_have_decimals_or_thousands_is_refused(analyze, rows):
    assert "could have decimals or thousands" in analyze(rows, "--answer q --count n").refusal


def test_a_count_is_never_taken_for_a_missing_code(analyze):
    found = analyze("q,n\n1,9\n0,999\n9,5\n", "--answer q --count n --missing 9").words
    assert "Everyone 1,008 9" in found


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ("q,g,n\n1,a,3\n0,a,2\n1,b,7\n", "n"),
        ('"","q","Freq"\n"1",1,60\n"2",0,90\n', "Freq"),
        ("q,g,aantal\n1,a,60\n0,a,139\n1,b,109\n0,b,46\n", "aantal"),
    ],
)
def test_a_table_of_counts_without_count_gets_a_warning(analyze, table, column):
    assert f'add --count "{column}"' in analyze(table, "--answer q").words
    assert "looks like counts" in analyze(table, "--answer q --json").err
    assert "looks like counts" in analyze(table, f"--answer q --weight {column}").words
    assert analyze(table, f"--answer q --count {column} --json").err == ""


@pytest.mark.parametrize(
    "rows",
    [
        "n,q,age\n1,1,30\n2,0,41\n3,1,25\n4,1,52\n",
        "id,q,age\na,1,30\nb,0,41\nc,1,25\nd,1,52\n",
        "q,n\n1,3\n1,4\n0,2\n",
    ],
    ids=["row numbers", "ids", "rows that repeat"],
)
def test_rows_of_people_get_no_such_warning(analyze, rows):
    assert analyze(rows, "--answer q --json").err == ""


def test_weights_change_the_estimate_but_not_the_number_of_answers(analyze):
    rows = "q;w;n\n1;0,5;100\n0;1,5;100\n1;0;3\n0;;2\n"
    flags = "--answer q --design direct --weight w --count n"
    words = analyze(rows, flags).words
    assert "Everyone 200 100 25.0%" in words
    assert "effective sample size is 160." in words
    assert '"w" is missing: 1 (the first is row 5)' in words
    assert '"w" is 0: 1 (the first is row 4)' in words


def test_the_effective_size_is_of_those_who_answered(analyze):
    rows = "id,q,w\n" + "a,yes,1\nb,no,1\n" * 25 + "Total,,50\n"
    assert "effective sample size is 50." in analyze(rows, "--answer q --weight w").words


@pytest.mark.parametrize(
    ("totals", "label"),
    [
        ("Total,yes,70\nTotal,no,130\n", "Total"),
        ("Razem,yes,70\nRazem,no,130\n", "Razem"),
        (",yes,70\n,no,130\n", ""),
        ("Law subtotal,yes,40\n", "Law subtotal"),
    ],
)
def test_rows_of_totals_are_not_counted_as_more_people(analyze, totals, label):
    rows = "faculty,q,n\nLaw,yes,40\nLaw,no,60\nArts,yes,30\nArts,no,70\n" + totals
    flags = "--answer q --count n --json"
    assert f'"{label}" (row 6) looks like a total' in analyze(rows, flags).refusal
    assert analyze(rows, flags, "--where", "faculty=Law").question["n"] == 100
    assert analyze(rows, flags, "--keep", label).question["n"] > 200


def test_weights_reach_groups_regression_associations_and_choices(analyze):
    rows = "a,b,g,w,n\n" + "".join(
        f"{a},{b},{g},{3 if a and b else 1},50\n" for a in (0, 1) for b in (0, 1) for g in "xy"
    )
    flags = "--answer a --design direct --weight w --count n --by g --json"
    result = analyze(rows, flags, "--answer", "b", "--regress", "g").json
    found = result["questions"][0]
    assert found["groups"][0]["estimate"] == approx(2 / 3)
    assert found["regression"]["terms"][0]["odds_ratio"] == approx(2)
    assert result["associations"][0]["table"]["both"] == approx(1 / 2)
    choices = analyze(rows, flags, "--choices", "0,1").question["groups"][0]["choices"]
    assert [(c["count"], c["estimate"]) for c in choices] == [
        (100, approx(1 / 3)),
        (100, approx(2 / 3)),
    ]


@pytest.mark.parametrize(
    ("flags", "rows", "yes"),
    [
        ("--where wave=1", 3, 2),
        ("--where wave=1 --where site=web", 2, 2),
        ("--where wave=2 --where wave=3", 2, 1),
        ("--where p=0.2", 3, 2),
        ("--where p=1/5", 3, 2),
        ("--where site=", 1, 0),
    ],
)
def test_a_filter_keeps_its_rows_and_the_others_may_hold_anything(analyze, flags, rows, yes):
    result = analyze(WAVES, f"--answer q {flags} --json").json
    assert (result["rows"], result["questions"][0]["yes"]) == (rows, yes)
    assert f"are used: {rows} of 6." in analyze(WAVES, f"--answer q {flags}").words


def test_a_filter_ignores_letter_case_but_not_punctuation(analyze):
    words = analyze("q,grade\n1,A\n1,a\n0,A+\n", "--answer q --where grade=a").words
    assert "are used: 2 of 3." in words


@pytest.mark.parametrize(
    ("rows", "flags", "cause"),
    [
        ("q,n\n1,5\n0,-2\n", "--count n", '"-2" (row 3) is negative. A count must be 0 or more'),
        ("q,n\n1,5\n0,2.5\n", "--count n", '"2.5" (row 3) is not a whole number'),
        ("q,n\n1,5\n0,1.125\n", "--count n", '"1.125" (row 3) is not a whole number'),
        ("q;n\n1;5\n0;1.000\n", "--count n", "could have decimals or thousands"),
        ("q,n\n1,5\n0,<5\n", "--count n", '"<5" (row 3) is not a number'),
        ("q,n\n1,5\n0,1e300\n", "--count n", "(row 3) takes the total past the limit"),
        ("q,n\n1,0\n0,0\n", "--count n", "every count is 0"),
        ("q,w\n1,5\n0,-.1\n", "--weight w", '"-.1" (row 3) is negative. A weight must be'),
        ("q,w\n1,\n0,\n", "--weight w", "holds no weights"),
        ("q,w\n1,2\n0,3\n", "--weight w --count w", "asked for twice"),
        (WAVES, "--where site=Legal", 'no row in which "site" is "Legal". It holds "Web", "Ops"'),
        (WAVES, "--where wave=2 --where site=Ops", '"wave" is "2" and "site" is "Ops"'),
        (WAVES, "--where site=NA", 'no row in which "site" is "NA". It holds "Web"'),
        (WAVES, "--where wave=4", '"x" (row 7)'),
        (WAVES, "--where waev=1", 'Did you mean "wave"?'),
        (WAVES, "--where wave", "not of the form COL=VALUE"),
        (WAVES, "--where wave!=1", "not of the form COL=VALUE"),
    ],
)
def test_bad_input_gets_one_line_with_the_row_and_cause(analyze, rows, flags, cause):
    assert cause in analyze(rows, f"--answer q {flags}").refusal
