"""Methods in results, groups, analyses, exports and the public report."""

import io
import json
import re
import shlex
import zipfile

import numpy as np
import pytest

from analytics.data_files.command import main as analyze
from analytics.disclosure.entry import Disclosure
from analytics.exports.rows import outline_rows
from analytics.survey_worker import update_survey
from surveys.authoring.editing import edit_survey, start_next_wave
from surveys.authoring.lifecycle import open_survey
from tests.analytics.methods.asking import ASKED, METHODS, answer
from tests.analytics.studies import ask
from tests.exports.answered import download, read_csv
from tests.exports.test_replication import PYTHON, R, run
from tests.helpers import QUESTIONS, fill, finish, payload
from tests.privacy.outputs import fetch_everything
from tests.reports.public.helpers import add_nothing, publish

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.any_database]
TEAM = QUESTIONS[2]
# Jann, Jerke and Krumpal's students on plagiarism: for each gender, "different" and "the same".
PLAGIARISM = [
    ({"crosswise": report, "team": gender}, people)
    for gender, sent in {0: (55, 97), 1: (55, 100), None: (2, 1)}.items()
    for report, people in enumerate(sent)
]
# Cruyff's counts on doping. Half 0 had p = 1/5, and half 1 the opposite question.
DOPING = [
    ({"extended": [half, report]}, people)
    for half, sent in enumerate([(60, 109), (139, 46)])
    for report, people in enumerate(sent)
]


def read(api, survey, route="results"):
    return api.get(f"/api/v1/surveys/{survey.slug}/{route}/").json()


def show(client, survey, page="results/"):
    return " ".join(client.get(f"/admin/surveys/survey/{survey.pk}/{page}").text.split())


def test_the_plagiarism_study_gives_its_published_share(api, owner_client, make_survey):
    survey = fill(make_survey(questions=[ASKED["crosswise"], TEAM], min_group=1), PLAGIARISM)

    (result,) = read(api, survey)["questions"]

    assert (result["n"], result["yes"]) == (310, 198)
    assert result["estimate"] == pytest.approx(0.222581, abs=1e-6)
    assert result["method"] == {
        "name": "crosswise",
        "forced_yes": 0.75,
        "forced_no": 0.75,
        "extended": False,
    }
    # Random answers add their share times the gap to 50%.
    assert [(each["random"], each["estimate"]) for each in result["if_random"]] == [
        (r, pytest.approx((0.222581 - r / 2) / (1 - r), abs=1e-5)) for r in (0.05, 0.1, 0.2)
    ]
    groups = read(api, survey, "groups")["tables"][0]["groups"]
    assert [group["questions"][0]["yes"] for group in groups] == [97, 100, 1]
    page = show(owner_client, survey)
    assert "from 310 answers, of which 198 arrived as “the same”." in page
    assert "(112 − 310 × 1/4) ÷ (310 × 1/2) = 0.2226" in page
    assert "towards 50%, and no test can find them. If 5% did, the share would be 21%" in page
    assert "always say no" not in page
    assert "arrived as “different”<small>112 of 310" in show(
        owner_client, survey, "projector/?slide=2"
    )


@pytest.mark.slow
@pytest.mark.parametrize("release", ["rows", "tables"])
def test_the_doping_study_gives_its_published_share_and_fit(
    api, client, owner_client, make_survey, release
):
    survey = make_survey(questions=[ASKED["extended"]], release=release)
    for answers, people in DOPING:
        for _ in range(people):
            sent = client.post(f"/s/{survey.slug}/submit", payload(answers), "application/json")
            assert sent.status_code == 201
    update_survey(survey)
    (live,) = read(api, survey)["questions"]
    finish(survey)

    (result,) = read(api, survey)["questions"]

    assert (live["fit"], bool(live["if_random"])) == (None, release == "rows")
    assert (result["n"], result["yes"], result["warnings"]) == (354, 248, ["halves_disagree"])
    assert result["estimate"] == pytest.approx(0.165725, abs=1e-6)
    assert result["fit"]["statistic"] == pytest.approx(4.77, abs=0.005)
    assert "evidence that the halves disagree (G² = 4.77, p = 0.029)" in show(owner_client, survey)


def test_a_half_below_the_smallest_group_has_no_fit_and_leaves_no_count(api, make_survey):
    survey = make_survey(questions=[ASKED["extended"]], release="tables")

    fill(survey, [({"extended": [0, 1]}, 30), ({"extended": [1, 1]}, 4)])

    (result,) = read(api, survey)["questions"]
    assert (result["n"], result["fit"]) == (34, None)
    assert Disclosure(survey).totals.overall["extended"].second_half is None


def test_few_answers_give_only_ranges_for_random_answering(owner_client, make_survey):
    survey = make_survey(questions=[ASKED["unrelated"]])
    fill(survey, [({"unrelated": 1}, 14), ({"unrelated": 0}, 26)])
    assert "would be 17% to 65%; if 10% did, 14% to 65%;" in show(owner_client, survey)


def test_a_count_that_no_share_could_give_is_not_blamed_on_forced_answers(api, make_survey):
    survey = fill(make_survey(questions=[ASKED["crosswise"]]), [({"crosswise": 1}, 99)])
    (result,) = read(api, survey)["questions"]
    assert (result["estimate"], result["warnings"]) == (0, ["design_misfit"])


@pytest.fixture
def mixed(make_survey):
    """Every method and no coins. All traits are at 60% in the first team and 10% in the second."""
    questions = [each | {"score": "All", "required": False} for each in ASKED.values()]
    direct = {"key": "remote", "text": "Do you work from home?", "kind": "direct"}
    survey, chance = (
        make_survey(questions=[*questions, direct, TEAM], min_group=1),
        np.random.default_rng(1),
    )
    teams = np.arange(3000) % 2
    truths = chance.random(len(teams)) < np.where(teams, 0.1, 0.6)
    columns = {name: answer(name, truths, chance) for name in ASKED}
    columns |= {"team": teams.tolist(), "remote": truths.astype(int).tolist()}
    survey.people = [
        dict(zip(columns, own, strict=True)) for own in zip(*columns.values(), strict=True)
    ]
    survey.people[0] |= dict.fromkeys(ASKED)
    return fill(survey, [(answers, 1) for answers in survey.people])


@pytest.mark.slow
def test_a_survey_that_mixes_methods_is_right_everywhere(api, client, owner_client, mixed):
    def near(*shares):
        return pytest.approx(list(shares), abs=0.08)

    groups = read(api, mixed, "groups")["tables"][0]["groups"]
    assert [group["scores"][0]["estimate"] for group in groups] == near(0.6, 0.1)
    for place, key in enumerate(ASKED):
        found = ask(api, mixed, {"kind": "breakdown", "question": key, "by": ["team"]})["result"]
        own = [group["questions"][place] for group in groups]
        assert [each["estimate"] for each in own] == near(0.6, 0.1)
        assert [each["yes"] for each in own] == [each["yes"] for each in found["groups"]]
    pairs = ask(api, mixed, {"kind": "associations", "questions": list(ASKED)})["result"]["pairs"]
    assert min(pair["correlation"] for pair in pairs) > 0.7
    counted = ask(api, mixed, {"kind": "how_many", "questions": list(ASKED)[:3]})["result"]
    assert [share["estimate"] for share in counted["shares"]] == near(0.65, 0, 0, 0.35)

    tables = [{"question": key, "by": ["team"]} for key in ("crosswise", "forced")]
    publication = publish(api, mixed, add_nothing, tables=tables, epsilon=2)
    page = client.get(publication["url"]).text
    assert len(re.findall("<p>The share .* looks higher for “Web”", page)) == 2
    assert "a wheel sent “yes” with chance 1/6 and “no” with chance 1/12" in page
    assert "would say without knowing their unrelated answers." in page
    assert "ε = 1.10, as long as nobody knows the person's unrelated answers</li>" in page
    assert "ε = 2.31</li>" in page  # The wheel's ε holds whatever anyone knows.
    published = client.get(publication["json_url"]).json()["tables"]
    same = next(table for table in published if table["question"] == "crosswise")["rows"]
    assert [row["yes"] for row in same[:2]] == [group["questions"][1]["yes"] for group in groups]

    outputs = fetch_everything(owner_client, api, mixed)
    figures = re.compile(r"/(results|groups|analyses|export|projector|publish|rows|methods|r)\b")
    texts = {route: body.decode(errors="ignore") for route, body in outputs.items()}
    assert {
        route: found
        for route, text in texts.items()
        if figures.search(route)
        and (found := re.findall(r".{0,40}(?<![\w-])coins?\b.{0,20}", text, re.IGNORECASE))
    } == {}


@pytest.mark.slow
def test_rows_hold_what_was_sent_and_every_tool_gets_the_same_figures(api, mixed, tmp_path, capsys):
    ask(api, mixed, {"kind": "how_many", "questions": ["crosswise", "likely", "extended"]})
    zipfile.ZipFile(io.BytesIO(download(api, mixed, "replication.zip"))).extractall(tmp_path)
    (file,) = tmp_path.glob("rows-*.csv")
    results = {each["key"]: each for each in read(api, mixed)["questions"]}

    header, *rows = read_csv(file.read_bytes())

    assert header == [*list(ASKED)[:4], "extended_half", "unrelated", "remote", "team"]
    sent = [
        [person["crosswise"], person["likely"], *person["extended"][::-1]]
        for person in mixed.people[1:]
    ]
    assert sorted([*map(int, row[1:5])] for row in rows if row[0]) == sorted(sent)
    for script in (PYTHON, R):
        finished = run(script, tmp_path)  # It fails if any figure differs.
        assert finished.returncode == 0, finished.stderr.decode()
        assert f"{results['extended']['fit']['statistic']:.6f}".encode() in finished.stdout
    commands = outline_rows(mixed).list_commands()
    for (_, command), result in zip(commands, results.values(), strict=True):
        analyze([str(file), *shlex.split(command)[3:], "--json"])
        (found,) = json.loads(capsys.readouterr().out)["questions"]
        assert found["interval"] == pytest.approx(result["interval"])
        assert found.get("fit") == (result["fit"] and pytest.approx(result["fit"]))


@pytest.mark.slow
def test_a_change_of_method_between_waves_is_not_shown_as_a_change(api, make_survey, owner):
    first = make_survey(questions=[ASKED["crosswise"], TEAM], min_group=1)
    second = start_next_wave(fill(first, PLAGIARISM), owner)
    edit_survey(
        second, owner, {"questions": [ASKED["crosswise"] | {"method": METHODS["forced"]}, TEAM]}
    )
    api.post(f"/api/v1/surveys/{second.slug}/reworded/", {"same": ["crosswise"]})
    open_survey(second, owner)
    fill(second, PLAGIARISM)

    found = ask(api, second, {"kind": "waves", "question": "crosswise"})["result"]

    assert [wave["estimate"] for wave in found["waves"]] == pytest.approx(
        [0.2226, 0.6294], abs=1e-4
    )
    assert "methods_differ" in found["warnings"]
    group = read(api, second, "groups")["tables"][0]["groups"][0]
    assert group["questions"][0]["change"] is None
