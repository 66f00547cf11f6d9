import io
import os
import random
import subprocess
import sys
import zipfile

import pytest

from analytics.holdouts.checks import end_holdout
from analytics.stats.shares.counts import estimate_exact_total
from surveys.common.spreadsheets.writing import escape_formula
from surveys.definition.mechanisms import DESIGNS
from tests.exports.answered import AWKWARD, LABELS, SPELLED, answer_awkwardly, download, read_csv
from tests.helpers import QUESTIONNAIRE, fill

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow, pytest.mark.any_database]
# -I and -S keep every installed package out of the script's reach.
PYTHON, R = [sys.executable, "-I", "-S", "replicate.py"], ["Rscript", "--vanilla", "replicate.R"]
BOTH = pytest.mark.parametrize("command", [PYTHON, R], ids=["python", "r"])
ROWS = "rows-randomized-do-not-average.csv"


@pytest.fixture
def unpack(api, tmp_path):
    def unpack(survey):
        folder = tmp_path / "my package"
        zipfile.ZipFile(io.BytesIO(download(api, survey, "replication.zip"))).extractall(folder)
        return folder

    return unpack


def run(command, folder, *arguments, locale="C.UTF-8"):
    """From another folder, as a reviewer might."""
    *program, script = command
    environment = os.environ | {"LC_ALL": locale}
    return subprocess.run(
        [*program, folder / script, *arguments], env=environment, cwd="/", capture_output=True
    )


def read_figures(finished):
    assert finished.returncode == 0, finished.stderr.decode()
    return {
        (key, group, *filter(None, [choice])): [float(cell) for cell in row if cell]
        for key, group, choice, *row in read_csv(finished.stdout)[1:]
    }


def expect(share):
    names = ("n", "yes", "unbiased_estimate", "estimate", "standard_error")
    return pytest.approx([*(share[name] for name in names), *share["interval"]], abs=1e-6)


def expect_results(api, survey):
    questions = api.get(f"/api/v1/surveys/{survey.slug}/results/").json()["questions"]
    return {(share["key"], ""): expect(share) for share in questions if share["n"]}


@BOTH
@pytest.mark.parametrize("locale", ["C.UTF-8", "C"])
def test_scripts_recompute_the_results_whatever_the_labels(
    make_survey, api, unpack, command, locale
):
    survey = answer_awkwardly(make_survey(questions=AWKWARD))
    folder = unpack(survey)
    overall = run(command, folder, locale=locale)
    assert read_figures(overall) == expect_results(api, survey)
    assert overall.stderr == b"These figures match results.csv.\n"

    by_team = read_figures(run(command, folder, "team", locale=locale))
    assert [(group, row[:2]) for (key, group), row in by_team.items() if key == "rare"] == [
        (label, [20, 5 if place < 7 else 4]) for place, label in enumerate(SPELLED)
    ]


@BOTH
@pytest.mark.parametrize("design", DESIGNS)
def test_scripts_match_the_exact_interval_at_every_count(make_survey, api, unpack, command, design):
    questions = [{"key": f"q{yes}", "text": "Ever?"} for yes in range(61)]
    responses = [({f"q{yes}": int(person < yes) for yes in range(61)}, 1) for person in range(60)]
    survey = fill(make_survey(questions=questions, design=design), responses)
    assert read_figures(run(command, unpack(survey))) == expect_results(api, survey)


@BOTH
def test_scripts_give_each_group_the_products_figures(survey, unpack, command):
    reports = {"Web": (4000, 20_000), "Data": (2, 5), "Ops": (9000, 30_000)}
    responses = [
        ({"tabs": report, "team": team}, times)
        for team, (yes, n) in enumerate(reports.values())
        for report, times in ((1, yes), (0, n - yes))
    ]
    assert read_figures(run(command, unpack(fill(survey, responses)), "team")) == {
        ("tabs", team): expect(vars(estimate_exact_total(*counts, survey.get_design())))
        for team, counts in reports.items()
    }


@BOTH
@pytest.mark.parametrize(
    ("yes", "no", "skips", "shown"), [(9, 12, 7, 1), (1, 1, 8, 0), (1, 1, 1, 0)]
)
def test_scripts_read_a_single_column_with_empty_rows(
    make_survey, api, unpack, command, yes, no, skips, shown
):
    survey = make_survey(questions=[{"text": "Ever?", "required": False}])
    fill(survey, [({"q1": 1}, yes), ({"q1": 0}, no), ({}, skips)])
    figures = read_figures(run(command, unpack(survey)))
    assert figures == expect_results(api, survey)
    assert len(figures) == shown


@BOTH
def test_scripts_name_a_changed_row_and_an_unknown_key(survey, unpack, command):
    folder = unpack(fill(survey, [({"tabs": 1, "copied": 0}, 9)]))
    (folder / ROWS).write_bytes((folder / ROWS).read_bytes().replace(b"1,0", b"1,1", 1))
    changed, unknown = run(command, folder), run(command, folder, "teem")
    assert (changed.returncode, unknown.returncode) == (1, 1)
    assert b"differ from results.csv: copied\n" in changed.stderr
    assert b"no background question with the key teem" in unknown.stderr


def answer_questionnaire(survey, people):
    """Nobody sends the last choice of `leave`, so its fitted share differs from the clipped one."""
    pick = random.Random(3).choice
    options = {"proud": [0, 2, 3, 3, 4, None], "remote": [1], "editor": [0, 0, 2], "tabs": [0, 1]}
    options |= {"age": [*range(20, 70), None], "perks": [[], [0], [0, 1], None], "team": [0, 1]}
    options |= {"sick": [0, 0, 1, 2], "leave": [0, 0, 1, 2, None], "odd": range(6)}
    options |= {"mood": [0, 1, 1, 2]}
    keys = [question.key for question in survey.get_questions()]
    return fill(survey, [({key: pick(options[key]) for key in keys}, 1) for _ in range(people)])


def expect_every_type(api, survey):
    def flatten(figures, names):
        values = [figures[name] for name in names if figures[name] is not None]
        return [x for value in values for x in (value if isinstance(value, list) else [value])]

    share, expected = ["unbiased_estimate", "estimate", "standard_error", "interval"], {}
    for result in api.get(f"/api/v1/surveys/{survey.slug}/results/").json()["questions"]:
        key, n = result["key"], result["n"]
        if n and (result["kind"] == "private" or survey.min_group == 1):
            names = ["n", "yes", *share, "mean", "mean_interval", "median"]
            expected[key, ""] = flatten(result, names)
            for choice in result["choices"] or ():
                label = escape_formula(choice["label"])
                expected[key, "", label] = [n, *flatten(choice, ["count", *share])]
    return {name: pytest.approx(figures, abs=1e-6) for name, figures in expected.items()}


@BOTH
@pytest.mark.parametrize(
    ("min_group", "people", "design"), [(1, 1, "die"), (1, 150, "two-coin"), (5, 40, "three-coin")]
)
def test_scripts_recompute_every_type_that_is_in_the_rows(
    make_survey, api, unpack, command, min_group, people, design
):
    odd = {"key": "odd", "text": "Which?", "type": "scale", "choices": [*LABELS[:3], *LABELS[4:7]]}
    mood = {"key": "mood", "text": "Mood?", "type": "scale", "choices": ["5", "0", "-1"]}
    survey = make_survey(questions=[*QUESTIONNAIRE, odd, mood], min_group=min_group, design=design)
    finished = run(command, unpack(answer_questionnaire(survey, people)), locale="C")
    absent = b"Not in the rows, so not recomputed: proud, remote, editor, age, perks\n"

    assert read_figures(finished) == expect_every_type(api, survey)
    assert finished.stderr == absent * (min_group > 1) + b"These figures match results.csv.\n"


@BOTH
def test_scripts_give_choices_by_group_and_notice_a_changed_one(make_survey, unpack, command):
    survey = make_survey(questions=QUESTIONNAIRE, min_group=1)
    folder = unpack(fill(survey, [({"leave": 0, "team": 0}, 7), ({"leave": 2, "team": 1}, 3)]))
    by_team = read_figures(run(command, folder, "team"))
    (rows,) = folder.glob("rows*.csv")
    rows.write_bytes(rows.read_bytes().replace(b"Hours", b"Boredom", 1))

    assert [by_team["leave", team, "Pay"][:2] for team in ("Web", "Data")] == [[7, 7], [3, 0]]
    assert b"differ from results.csv: leave\n" in run(command, folder).stderr


def test_the_package_explains_its_rows(make_survey, api, unpack):
    survey = answer_awkwardly(make_survey(questions=AWKWARD, design="die", title="R&D's <poll>"))
    folder = unpack(survey)
    readme = " ".join((folder / "README.txt").read_text().split())
    codebook = read_csv((folder / "codebook.csv").read_bytes())
    design = dict(zip(*read_csv((folder / "design.csv").read_bytes()), strict=True))

    assert readme.startswith("R&D's <poll>")
    assert "randomized and must not be averaged as they are" in readme
    assert "team: 20 of 200 answers not shown" in readme
    assert all(file.name in readme for file in folder.iterdir() if file.name != "README.txt")
    assert (folder / ROWS).read_bytes() == download(api, survey, "rows.csv")
    assert [row[4] for row in codebook if row[0] == "team"] == [*SPELLED, ""]
    assert (design["design"], float(design["forced_yes"])) == ("die", 1 / 6)


def test_the_package_waits_for_closing_and_for_the_end_of_the_holdout(make_survey, api, owner):
    survey = make_survey(holdout=True)
    address = f"/api/v1/surveys/{survey.slug}/replication.zip"
    while_open = api.get(address)
    fill(survey, [({"tabs": 1}, 20)])
    while_held = api.get(address)
    end_holdout(survey, owner)

    assert (while_open.status_code, while_open.json()["error"]) == (409, "not_final")
    assert (while_held.status_code, while_held.json()["error"]) == (409, "holdout_lasts")
    package = zipfile.ZipFile(io.BytesIO(download(api, survey, "replication.zip")))
    assert len(read_csv(package.read(ROWS))) == 1 + 20
