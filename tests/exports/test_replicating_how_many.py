import io
import random
import zipfile

import pytest

from analytics.holdouts.checks import end_holdout
from tests.analytics.studies import ask
from tests.analytics.traits import HOW_MANY, THREE_TRAITS, TRAITS
from tests.exports.answered import download, read_csv
from tests.exports.test_replication import BOTH, ROWS, run
from tests.helpers import fill

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow, pytest.mark.any_database]


def unpack(api, survey, folder):
    zipfile.ZipFile(io.BytesIO(download(api, survey, "replication.zip"))).extractall(folder)
    return folder


@BOTH
def test_scripts_recompute_the_shares_and_notice_other_rows(
    api, owner, make_survey, tmp_path, command
):
    survey = fill(make_survey(questions=TRAITS, holdout=True), [*THREE_TRAITS, ({"late": 1}, 9)])
    ask(api, survey, {**HOW_MANY, "questions": ["late", "took"]})  # Of the half, so not in it.
    end_holdout(survey, owner)
    ask(api, survey, HOW_MANY)
    finished = run(command, unpack(api, survey, tmp_path))
    table = read_csv(finished.stdout.split(b"\n\n")[1])[1:]

    assert finished.stderr == b"These figures match results.csv and how_many.csv.\n"
    assert {(row[0], row[1]) for row in table} == {("late lied took", "1000")}
    assert [float(row[4]) for row in table] == [0.615, 0.165, 0.125, 0.095, 0.385, 0.22]
    assert "how_many.csv" in (tmp_path / "README.txt").read_text()

    # Each question keeps its own counts.
    rows = (tmp_path / ROWS).read_bytes().replace(b"1,1,1", b"1,1,0", 1)
    (tmp_path / ROWS).write_bytes(rows.replace(b"0,0,0", b"0,0,1", 1))
    changed = run(command, tmp_path)
    assert (changed.returncode, b"differs from how_many.csv" in changed.stderr) == (1, True)


@BOTH
@pytest.mark.parametrize(("design", "times"), [("two-coin", 1), ("die", 400)])
def test_scripts_match_on_the_boundary(api, make_survey, tmp_path, command, design, times):
    keys, chance = [f"q{number}" for number in range(6)], random.Random(times)
    survey = make_survey(questions=[{"key": key, "text": "Ever?"} for key in keys], design=design)
    fill(survey, [({key: int(chance.random() < 0.3) for key in keys}, times) for _ in range(40)])
    results = [ask(api, survey, {**HOW_MANY, "questions": keys[:size]}) for size in (2, 6)]
    assert 0 in [share["estimate"] for share in results[1]["result"]["shares"]]
    (unpack(api, survey, tmp_path) / "always_no.csv").unlink(missing_ok=True)  # It is slow.
    finished = run(command, tmp_path)
    assert finished.stderr == b"These figures match results.csv and how_many.csv.\n"
