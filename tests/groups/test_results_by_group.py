"""The figures, the findings, the page and the workbook."""

import io
import random
import re
from collections import Counter
from unittest.mock import patch

import openpyxl
import pytest
from django.urls import reverse

from analytics.holdouts.checks import end_holdout
from analytics.presentation.wording import format_guess
from analytics.results.worker import estimate_groups
from surveys.accounts.sharing import share_survey
from surveys.authoring.editing import start_next_wave
from surveys.authoring.lifecycle import open_survey
from tests.browser.staff_questionnaire import flip_coins, invent_answers
from tests.helpers import AGREEMENT, QUESTIONNAIRE, fill, run_jobs

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.any_database]
RELEASES = pytest.mark.parametrize("release", ["rows", "tables"])
TEAM = QUESTIONNAIRE[-1]
SITE = {"key": "site", "text": "Site", "kind": "background", "choices": ["North", "South"]}


def read_groups(api, survey):
    return api.get(f"/api/v1/surveys/{survey.slug}/groups/").json()


def list_figures(groups, key, table=0):
    return [
        next(question for question in group["questions"] if question["key"] == key)
        for group in groups["tables"][table]["groups"]
    ]


def read_page(client, survey):
    return client.get(reverse("survey:groups", args=[survey.pk])).content.decode()


def invent_people(survey, count):
    chance, questions = random.Random(count), survey.questions
    return [
        flip_coins(questions, invent_answers(questions, chance), chance)
        | {"team": chance.randrange(3)}
        for _ in range(count)
    ]


def test_groups_wait_until_the_survey_is_final(api, survey):
    assert read_groups(api, survey)["error"] == "not_final"


@RELEASES
@pytest.mark.parametrize("min_group", [1, 5])
def test_each_groups_figures_are_its_own_answers(api, make_survey, release, min_group):
    survey = make_survey(questions=QUESTIONNAIRE, release=release, min_group=min_group)
    people = invent_people(survey, 240)
    groups = read_groups(api, fill(survey, [(answers, 1) for answers in people]))

    assert [g["label"] for g in groups["tables"][0]["groups"]] == ["Web", "Data", "Ops"]
    for team in range(3):
        own = [answers for answers in people if answers["team"] == team]
        given = {key: [a[key] for a in own if a[key] is not None] for key in own[0]}
        found = {q["key"]: q for q in groups["tables"][0]["groups"][team]["questions"]}
        counts = {key: [c["count"] for c in q["choices"] or ()] for key, q in found.items()}
        assert (found["tabs"]["n"], found["tabs"]["yes"]) == (len(own), sum(given["tabs"]))
        unbiased = (given["sick"].count(2) / len(own) - 1 / 6) * 2
        assert found["sick"]["unbiased_estimate"] == pytest.approx(unbiased)
        assert found["proud"]["yes"] == sum(code >= 3 for code in given["proud"])
        assert found["remote"]["estimate"] == sum(given["remote"]) / len(given["remote"])
        assert counts["leave"] == [given["leave"].count(code) for code in range(4)]
        assert counts["editor"] == [given["editor"].count(code) for code in range(3)]
        ticks = Counter(tick for ticked in given["perks"] for tick in ticked)
        assert counts["perks"] == [ticks[code] for code in range(3)]
        pooled = [key for key, q in found.items() if q["pooled_estimate"] is not None]
        assert pooled == ["tabs", "sick"]
        if (release, min_group) == ("rows", 1):
            assert found["age"]["mean"] == pytest.approx(sum(given["age"]) / len(given["age"]))
            assert counts["proud"] == [given["proud"].count(code) for code in range(5)]
        else:
            assert (found["age"]["n"], found["proud"]["mean"]) == (None, None)
            assert counts["proud"] == [None] * 5


@RELEASES
def test_a_rare_direct_answer_is_given_by_group_with_its_noise(api, make_survey, release):
    usual = {"tabs": 0, "sick": 0, "proud": 4, "perks": [0]}
    responses = [({**usual, "team": team, "editor": team % 2}, 20) for team in range(3)]
    responses += [({**usual, "team": 0, "proud": 0, "editor": 2, "perks": [0, 1]}, 1)]
    survey = fill(make_survey(questions=QUESTIONNAIRE, release=release), responses)

    groups = read_groups(api, survey)

    proud = [(each["yes"], each["n"], each["noise"]) for each in list_figures(groups, "proud")]
    assert proud == [(20, n, pytest.approx(2 / 1.349)) for n in (21, 20, 20)]
    assert [c["count"] for c in list_figures(groups, "editor")[0]["choices"]] == [20, 0, 1]
    assert [c["count"] for c in list_figures(groups, "perks")[0]["choices"]] == [21, 1, 0]


@RELEASES
def test_only_a_small_group_joins_other_and_skips_move_nobody(api, make_survey, release):
    responses = [({"tabs": 1, "copied": 1, "team": 0}, 30), ({"tabs": 0, "copied": 0}, 12)]
    responses += [({"tabs": 0, "copied": 1, "team": 1}, 3), ({"tabs": 1, "team": 1}, 15)]
    responses += [({"tabs": 1, "copied": 0, "team": 2}, 2)]

    groups = read_groups(api, fill(make_survey(release=release), responses))

    found = [(g["choices"], g["other"], g["n"]) for g in groups["tables"][0]["groups"]]
    assert found == [(["Web"], False, 30), (["Data"], False, 18), (["Ops"], True, 14)]
    copied = [(each["n"], each["yes"]) for each in list_figures(groups, "copied")]
    assert copied == [(30, 30), (3, 3), (14, 0)]


@RELEASES
def test_an_other_that_is_too_small_has_no_figures_and_takes_no_group_with_it(
    api, owner_client, make_survey, release
):
    responses = [({"tabs": 1, "team": 0}, 30), ({"tabs": 0, "team": 1}, 5), ({"tabs": 1}, 2)]
    survey = fill(make_survey(release=release), responses)

    figures = list_figures(read_groups(api, survey), "tabs")

    assert [(each["n"], each["interval"] is None) for each in figures] == [
        (30, False),
        (5, False),
        (None, True),
    ]
    assert "Too few people for a row of their own: “Ops”." in read_page(owner_client, survey)


@RELEASES
def test_too_few_responses_show_nothing(api, owner_client, make_survey, release):
    survey = fill(make_survey(release=release), [({"tabs": 1, "team": 0}, 4)])
    groups = read_groups(api, survey)
    assert (groups["n"], groups["tables"][0]["groups"]) == (0, [])
    assert "Fewer than 5 people answered" in read_page(owner_client, survey)


def test_a_table_that_blanking_has_touched_is_whole_and_noisy(api, make_survey):
    sizes = {(0, 0): 7, (0, 1): 3, (0, None): 2, (1, 0): 20, (1, 1): 20}
    responses = [({"tabs": 0, "team": team, "site": site}, n) for (team, site), n in sizes.items()]
    groups = read_groups(
        api, fill(make_survey(questions=[QUESTIONNAIRE[5], TEAM, SITE]), responses)
    )

    team, site = ([(q["n"], q["noise"]) for q in list_figures(groups, "tabs", t)] for t in (0, 1))

    assert team == [(12, 0), (40, 0)]
    assert site == [(27, pytest.approx(1.048, abs=1e-3)), (23, site[0][1]), (None, 0)]


def test_the_page_waits_for_the_worker_and_the_figures_are_computed_once(
    api, owner, owner_client, make_survey, monkeypatch
):
    monkeypatch.setattr("analytics.results.groups.WAIT_SECONDS", 0)  # No worker runs.
    survey = fill(make_survey(holdout=True), [({"tabs": 0, "team": t}, 20) for t in range(3)])
    end_holdout(survey, owner)

    with patch("analytics.results.worker.estimate_groups", wraps=estimate_groups) as estimate:
        assert 'id="groups" data-live' in read_page(owner_client, survey)
        assert read_groups(api, survey)["error"] == "not_ready"
        assert estimate.call_count == 0
        for _ in range(2):
            run_jobs()
            assert "What stands out" in read_page(owner_client, survey)
        assert (read_groups(api, survey)["n"], estimate.call_count) == (60, 1)


def test_the_workbook_heads_everyone_with_everyone_and_keeps_private_choices(api, make_survey):
    survey = make_survey(questions=QUESTIONNAIRE, holdout=True)
    fill(survey, [(answers, 1) for answers in invent_people(survey, 200)])

    file = api.get(f"/api/v1/surveys/{survey.slug}/groups.xlsx").content

    workbook = openpyxl.load_workbook(io.BytesIO(file))
    _, people, *rows = workbook.worksheets[1].values
    assert (people[3], sum(people[4:])) == (200, pytest.approx(100, abs=2))
    for words in ("only the exploration half", "can lie wholly in the other half"):
        assert words in str(list(workbook["Findings"].values))
    pay = next(row for row in rows if row[2] == "Pay")
    assert [bool(re.fullmatch(r"\d+–\d+%", cell)) for cell in pay[4:]] == [True] * 3


def test_a_holdout_keeps_its_half_and_the_figures_are_a_breakdowns(api, owner, make_survey):
    survey = make_survey(questions=QUESTIONNAIRE, holdout=True)
    fill(survey, [(answers, 1) for answers in invent_people(survey, 200)])

    half, address = read_groups(api, survey), f"/api/v1/surveys/{survey.slug}/analyses/"
    assert (half["sample"], half["n"]) == ("exploration", pytest.approx(100, abs=2))
    for key in ("tabs", "proud"):
        spec = {"kind": "breakdown", "question": key, "by": ["team"]}
        job = api.post(address, spec, format="json")["Location"]
        run_jobs()
        counts = [(group["yes"], group["n"]) for group in api.get(job).json()["result"]["groups"]]
        assert [(each["yes"], each["n"]) for each in list_figures(half, key)] == counts
    end_holdout(survey, owner)
    run_jobs()
    assert (read_groups(api, survey)["sample"], read_groups(api, survey)["n"]) == ("everyone", 200)


def answer_by_team(*teams):
    """Each team as its reported yeses and its favourable answers, of a hundred."""
    return [
        ({"tabs": int(person < yes), "proud": 4 * (person < happy), "team": team}, 1)
        for team, (yes, happy) in enumerate(teams)
        for person in range(100)
    ]


SHORT = [QUESTIONNAIRE[0], QUESTIONNAIRE[5], TEAM]


def test_what_stands_out_is_said_once_and_marked(api, owner_client, make_survey):
    responses = answer_by_team((30, 70), (60, 72), (31, 30))
    survey = fill(make_survey(questions=SHORT, release="tables"), responses)

    standouts = read_groups(api, survey)["standouts"]

    found = [(each["group"], each["question"], each["higher"]) for each in standouts]
    assert found == [("Ops", "proud", False), ("Data", "tabs", True)]
    findings = read_page(owner_client, survey).partition('id="standouts"')[2].partition("</ul>")[0]
    assert findings.count("<li>") == 2
    assert "50% to 88% would truthfully say yes to “Do you prefer tabs over spaces?”" in findings
    assert (
        "Only 30% (22% to 40%) chose “Agree” or “Strongly agree” for “I am proud of my work”, "
        "against 71%" in findings
    )


def test_of_two_groups_that_differ_the_smaller_stands_out(api, make_survey):
    sizes = {(0, 4): 160, (0, 0): 80, (1, 4): 15, (1, 0): 45, (None, 0): 9}
    responses = [({"tabs": 0, "team": team, "proud": a}, n) for (team, a), n in sizes.items()]
    survey = fill(make_survey(questions=SHORT, release="tables"), responses)
    standouts = read_groups(api, survey)["standouts"]
    assert [(each["group"], each["higher"]) for each in standouts] == [("Data", False)]


def test_chance_gaps_and_gaps_that_no_share_could_give_do_not_stand_out(api, make_survey):
    responses = answer_by_team((2, 55), (24, 62), (23, 50))
    assert read_groups(api, fill(make_survey(questions=SHORT), responses))["standouts"] == []


def test_the_change_since_the_last_wave_needs_access_and_the_same_scale(
    client, owner, outsider, make_survey
):
    first = fill(make_survey(questions=SHORT), answer_by_team(*[(30, 40)] * 3))
    waves = [first]
    for choices in (AGREEMENT, ["Never", *AGREEMENT[1:]]):
        waves.append(wave := start_next_wave(waves[-1], owner))
        wave.questions[0]["choices"] = choices
        wave.save()
        open_survey(wave, owner)
        fill(wave, answer_by_team(*[(32, 60 if len(waves) == 2 else 90)] * 3))
    share_survey(waves[1], owner, outsider, "viewer")

    client.force_login(owner)
    assert "rose by 20 points (12 to 28)" in (page := read_page(client, waves[1]))
    assert "Wave 2 ·" in page
    assert "Nothing changed by more than chance" in read_page(client, waves[2])
    client.force_login(outsider)
    assert "Since wave" not in read_page(client, waves[1])


def test_owners_text_stays_text_on_the_page_and_in_the_workbook(api, owner_client, make_survey):
    team = {**TEAM, "key": "t" * 32, "text": "<i>Team", "choices": ["=1+1", "<b>Data", "Ops"]}
    responses = [
        ({**answers, team["key"]: answers["team"]}, 1)
        for answers, _ in answer_by_team((30, 70), (60, 72), (31, 30))
    ]
    survey = fill(make_survey(questions=[*SHORT[:2], team, TEAM]), responses)

    page = read_page(owner_client, survey)
    file = api.get(f"/api/v1/surveys/{survey.slug}/groups.xlsx").content

    assert "&lt;b&gt;Data" in page
    assert not any(tag in page for tag in ("<b>Data", "<i>Team"))
    workbook = openpyxl.load_workbook(io.BytesIO(file))
    header, people, proud, _ = workbook.worksheets[1].rows
    assert [(cell.value, cell.data_type) for cell in header[4:6]] == [
        ("=1+1", "s"),
        ("<b>Data", "s"),
    ]
    assert [cell.value for cell in (*people[3:], *proud[3:])] == [300, *[100] * 3, 57, 70, 72, 30]
    assert len(list(workbook["All figures"].rows)) == 1 + 2 * 3 * 2


def test_more_figures_than_a_page_can_hold_are_refused_with_advice(api, survey, monkeypatch):
    monkeypatch.setattr("analytics.results.groups.MAX_FIGURES", 3)
    fill(survey, [({"tabs": 0, "team": team}, 10) for team in range(3)])
    assert "makes 6 figures" in read_groups(api, survey)["detail"]


def test_with_everyone_merged_nothing_is_said_to_be_compared(api, owner_client, make_survey):
    responses = [({"tabs": 0, "team": i % 3, "site": i % 2}, 1) for i in range(7)]
    survey = fill(make_survey(questions=[*SHORT, SITE], release="tables"), responses)

    page = read_page(owner_client, survey)
    file = api.get(f"/api/v1/surveys/{survey.slug}/groups.xlsx").content

    assert "No group differs" not in page
    assert page.count("no group can be shown") == 2
    findings = list(openpyxl.load_workbook(io.BytesIO(file))["Findings"].values)
    assert ("There are no groups to compare.", None) in findings
    merged = "“Other or not stated” also holds those who chose “North” or “South”."
    assert ("Site", merged) in findings


@pytest.mark.parametrize(
    ("guess", "interval", "shown"),
    [(0.22, (0.22, 1), "≈25%"), (0.58, (0, 0.58), "≈55%"), (0.22, (0, 1), "≈20%")],
)
def test_a_rounded_guess_stays_in_its_range(guess, interval, shown):
    assert format_guess(guess, interval) == shown
