"""No page, route or download fails or passes over a list, in any state of its survey."""

import io
import json
import zipfile

import pytest

from analytics.data_files.command import main
from analytics.holdouts.checks import end_holdout
from analytics.survey_worker import update_survey
from surveys.authoring.lifecycle import open_survey
from tests.analytics.studies import ask, refuse
from tests.exports.answered import download
from tests.exports.test_replication import PYTHON, R, read_figures, run
from tests.helpers import cast, fill, run_jobs
from tests.lists.race_survey import LIST, REGION, RESPONSES
from tests.privacy.outputs import fetch_everything

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow, pytest.mark.any_database]
STATEMENT = LIST["text"].encode()
BY_REGION = {"question": "angry", "by": ["region"]}


def pick(outputs, ending):
    return next(content for address, content in outputs.items() if address.endswith(ending))


def test_every_output_has_the_list_and_the_public_report_says_that_it_has_not(
    make_draft, owner, owner_client, api
):
    plan = [{"kind": "share", "question": "angry"}]
    survey = make_draft(questions=[LIST, REGION], min_group=1, holdout=True, plan=plan)
    assert STATEMENT in pick(fetch_everything(owner_client, api, survey), "/results/")

    open_survey(survey, owner)
    for answer in ([0, 1], [0, 2], [1, 2], [1, 4]):
        cast(survey, {"angry": answer})
    update_survey(survey)
    live = fetch_everything(owner_client, api, survey)
    assert "1 answered “all” and 0 “none”" in pick(live, f"{survey.pk}/results/").decode()
    assert b"The difference" in pick(live, "?slide=2")

    fill(survey, RESPONSES)
    ask(api, survey, {"kind": "breakdown", **BY_REGION})
    ask(api, survey, {"kind": "regression", **BY_REGION})
    ask(api, survey, {"kind": "weights", **BY_REGION, "population": {"North": 0.5, "South": 0.5}})
    finding = {"question": "angry", "choices": {"region": "South"}}
    assert "is a list question" in str(refuse(api, survey, finding, "checks"))
    fetch_everything(owner_client, api, survey)

    end_holdout(survey, owner)
    assert api.post(f"/api/v1/surveys/{survey.slug}/publication/", {}).status_code == 201
    run_jobs()
    final = fetch_everything(owner_client, api, survey)
    for ending in ("results.csv", "results.xlsx", "groups.xlsx", "rows.xlsx", "replication.zip"):
        assert STATEMENT in pick(final, ending), ending
    assert b"--design list --treated angry_half --items 3" in pick(final, "/export/")
    page, figures = (content for address, content in final.items() if "/r/" in address)
    assert STATEMENT not in page + figures
    assert b"leaves out 1 list experiment" in page
    assert (json.loads(figures)["questions"], json.loads(figures)["lists_left_out"]) == ([], 1)


def test_the_scripts_and_the_command_recompute_a_list_from_its_rows(
    make_survey, api, tmp_path, capsys
):
    lone = LIST | {"key": "lone", "text": "I steal", "items": ["I swim", "I sing"]}
    survey = make_survey(questions=[LIST, lone, REGION], min_group=1)
    fill(survey, [*RESPONSES, ({"lone": [1, 3]}, 3)])
    zipfile.ZipFile(io.BytesIO(download(api, survey, "replication.zip"))).extractall(tmp_path)
    overall = [1213, 0.067797, 0.067797, 0.049578, 0, 0.165122, 34, 19]
    for command in (PYTHON, R):
        found = read_figures(run(command, tmp_path))
        assert found == {("angry", ""): overall, ("lone", ""): [3, 3, 0]}
        assert read_figures(run(command, tmp_path, "region"))["angry", "South"][1] == 0.258651

    flags = [
        "--answer",
        "angry",
        "--design",
        "list",
        "--treated",
        "angry_half",
        "--items",
        "3",
        "--json",
    ]
    assert main([str(tmp_path / "rows.csv"), *flags]) == 0
    assert json.loads(capsys.readouterr().out)["questions"][0]["interval"][1] == pytest.approx(
        0.165122, abs=1e-6
    )
