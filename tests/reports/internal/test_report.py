"""What the report and a group's page say, and what they must never say."""

import json
import re
from dataclasses import asdict

import pytest
from django.http import Http404
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import strip_tags

from analytics.reports.internal.group_page import read_group_page
from analytics.reports.internal.source import format_size
from analytics.reports.internal.whole import read_report
from surveys.authoring.editing import start_next_wave
from surveys.authoring.lifecycle import open_survey
from surveys.models import Survey
from tests.helpers import fill
from tests.reports.internal.workplace import OFTEN

pytestmark = pytest.mark.django_db(transaction=True)

RUSH = {"key": "q", "text": "I am rushed", "kind": "direct", "type": "scale", "choices": OFTEN}
LATE = {"key": "q", "text": "Do you work late?", "kind": "direct"}
DEPT = {"key": "dept", "text": "Your department", "kind": "background"}
DEPT |= {"choices": ["Depot", "Shops", "Office"]}
TEAM = {"key": "team", "text": "Your team", "kind": "background", "within": "dept"}
TEAM |= {"choices": ["Days", "Tills", "Nights", "Desks"]}
TEAM |= {"parents": ["Depot", "Shops", "Depot", "Office"]}
PLACES = [(0, 0), (1, 1), (0, 2), (2, 3)]


def answer(depot, others, last=4):
    """In each team of 61, this many give the last answer, and the rest the first."""
    return [
        ({"q": code, "dept": dept, "team": team}, people)
        for dept, team in PLACES
        for high in [others if dept else depot]
        for code, people in ((last, high), (0, 61 - high))
    ]


@pytest.fixture
def close(make_survey):
    def close(question, responses):
        return fill(make_survey(questions=[question, DEPT, TEAM], release="tables"), responses)

    return close


def repeat(survey, responses):
    wave = start_next_wave(survey, survey.owner)
    open_survey(wave, survey.owner)
    return fill(wave, responses)


def find_row(heat_maps, label):
    return next(row for row in heat_maps[0].rows if row.label == label)


@pytest.mark.parametrize("score", ["", "Strain"])
@pytest.mark.parametrize(
    ("question", "last", "word", "mark", "tone"),
    [
        (RUSH, 4, "better", "▲", "better"),
        (RUSH | {"reverse": True}, 4, "worse", "▼", "worse"),
        (LATE | {"good": "yes"}, 1, "better", "▲", "better"),
        (LATE | {"good": "no"}, 1, "worse", "▼", "worse"),
        (LATE, 1, "higher", "↑", "neutral"),
    ],
)
def test_colours_marks_and_sentences_follow_the_direction(
    close, question, last, word, mark, tone, score
):
    first = close(question | {"score": score}, answer(15, 15, last))
    survey = repeat(first, answer(55, 15, last))

    report = read_report(survey, [first])
    page = read_group_page(survey, [first], "dept", "Depot")

    verdict = {"word": word, "mark": mark, "tone": tone}
    (tile,) = find_row(report.heat_maps, "Depot").tiles
    own = {"better": page.strengths, "worse": page.concerns, "neutral": page.differences}
    standout = next(each for each in report.standouts.findings if each.subject == "Depot")
    change = next(each for each in report.changes.findings if each.subject == "Depot")
    judged = [standout, change, tile.reading, tile.change, page.changes.findings[0]]
    judged += [own.pop(tone).findings[0], report.charts[0].lines[0].change]
    assert [asdict(each.verdict) for each in judged] == [verdict] * len(judged)
    assert (tile.reading.tone, tile.reading.shade) == (tone, 3)
    for place in (report.heat_maps[0].columns[0], report.charts[0].lines[0]):
        assert place.answers.endswith("lower is better") == (question.get("good") == "no")
    assert [each.findings for each in own.values()] == [[], []]


def test_a_reversed_question_is_ranked_and_named_by_its_favourable_answers(make_survey):
    questions = [RUSH | {"key": f"q{number}", "text": f"Good {number}"} for number in range(8)]
    questions.append(RUSH | {"text": "I am bullied", "reverse": True})
    responses = [
        ({f"q{n}": 4 * (person < 6 + n) for n in range(8)} | {"q": 4 * (person == 0)}, 5)
        for person in range(20)
    ]

    report = read_report(fill(make_survey(questions=questions), responses), [])

    most, least = report.charts
    best = most.lines[0]
    assert (most.title, best.title, best.reading.text) == ("Most favourable", "I am bullied", "95%")
    assert best.answers == "“Never” or “Seldom”"
    assert [line.title for line in least.lines] == ["Good 0", "Good 1", "Good 2"]
    bar, axis = report.questions[0].lines[-1].segments, report.questions[0].axis
    assert [(each.label, each.share) for each in bar[::4]] == [("Always", 0.05), ("Never", 0.95)]
    assert (bar[0].start < axis, bar[-1].start) == (True, axis)


def test_teams_stand_under_their_department_and_do_not_repeat_its_finding(close):
    report = read_report(close(RUSH | {"score": "Pace"}, answer(5, 40)), [])

    (heat_map,) = report.heat_maps
    assert heat_map.title == "Department"
    assert [" " * row.depth + row.label for row in heat_map.rows] == [
        *("Everyone", "Depot", " Days", " Nights", "Shops", " Tills", "Office", " Desks")
    ]
    worse = [each for each in report.standouts.findings if each.verdict.word == "worse"]
    assert [(each.subject, each.sentence[:13]) for each in worse] == [("Depot", "Pace: only 8%")]


@pytest.mark.parametrize(
    ("high", "caveats"), [(50, (["goes well"], [])), (9, ([], ["needs work"]))]
)
def test_a_group_like_everyone_is_still_told_what_is_high_or_low(close, high, caveats):
    page = read_group_page(close(RUSH, answer(high, high)), [], "dept", "Depot")
    found = [each.findings for each in (page.strengths, page.concerns)]
    assert tuple([each.caveat for each in own if not each.verdict] for own in found) == caveats


def test_a_score_says_what_it_counts_wherever_it_has_a_figure(close):
    first = close(RUSH | {"score": "Workload", "reverse": True}, answer(55, 15))
    report = read_report(repeat(first, answer(15, 15)), [first])

    assert report.charts[0].lines[0].answers == "% favourable"
    assert report.heat_maps[0].columns[0].answers == "% favourable"
    assert report.changes.findings[0].sentence.endswith(", to 75% favourable.")


def test_a_mark_without_a_figure_has_its_word(close):
    bullied = {"key": "q", "text": "Were you bullied?", "good": "no", "score": "Bullying"}
    report = read_report(close(bullied, answer(45, 17, 1)), [])

    html = render_to_string("report/parts/heat_map.html", {"map": report.heat_maps[0]})

    assert "▼ worse" in strip_tags(html)


def test_scores_have_a_trend_from_the_third_wave(close):
    waves = [close(RUSH | {"score": "Pace"}, answer(6, 30))]
    for depot in (30, 55):
        waves.append(repeat(waves[-1], answer(depot, 30)))

    page = read_group_page(waves[2], waves[:2], "dept", "Depot")

    assert read_report(waves[1], waves[:1]).charts[0].lines[0].trend is None
    assert read_report(waves[2], waves[:2]).charts[0].lines[0].trend.text == "30 → 49 → 70"
    assert page.charts[0].lines[0].trend.text == "10 → 49 → 90"
    assert "10 → 49 → 90" in render_to_string("report/group.html", {"page": page})


@pytest.mark.parametrize(
    ("by", "label", "named"),
    [("dept", "Depot", {"Depot", "Days", "Nights"}), ("team", "Days", {"Days"})],
)
def test_a_groups_page_names_only_the_groups_within_it(close, by, label, named):
    page = read_group_page(close(RUSH | {"score": "Pace"}, answer(5, 40)), [], by, label)
    for text in (json.dumps(asdict(page)), render_to_string("report/group.html", {"page": page})):
        assert {name for name in DEPT["choices"] + TEAM["choices"] if name in text} == named


def test_in_bands_no_size_and_no_fine_share_is_left(close):
    survey = close(RUSH | {"score": "Pace"}, answer(5, 40))
    Survey.objects.update(invited=333)
    survey.refresh_from_db()

    report = read_report(survey, [], banded=True)
    page = read_group_page(survey, [], "dept", "Depot", banded=True)

    assert (report.cover.turnout, page.size) == ("About 70%", "100–199")
    assert {row.size for row in report.heat_maps[0].rows} == {"50–99", "100–199", "200–499"}
    assert re.findall(r"244|122|333|\.\d{3}", json.dumps([asdict(report), asdict(page)])) == []
    assert read_report(survey, []).cover.turnout_note == "244 of 333 invited people answered"


def test_sizes_at_the_edges_of_bands():
    sizes = [format_size(people, banded=True) for people in (9, 10, 49, 50, 10_000)]
    assert sizes == ["under 10", "10–19", "20–49", "50–99", "10,000 or more"]


def test_a_group_that_is_too_small_or_nobody_in_particular_has_no_page(owner_client, close):
    responses = [({"q": 0, "dept": 0}, 9), ({"q": 0, "dept": 1}, 4), ({"q": 0}, 9)]
    survey = close(RUSH, responses)

    for label in ("Shops", "Other or not stated"):
        with pytest.raises(Http404):
            read_group_page(survey, [], "dept", label)
    addresses = [reverse("survey:group", args=[survey.pk, "dept", place]) for place in range(3)]
    assert [owner_client.get(each).status_code for each in addresses] == [200, 404, 404]


def test_one_private_question_and_no_groups_make_a_report(owner_client, make_survey):
    survey = make_survey(questions=[{"key": "q", "text": "Did you cheat?"}])
    fill(survey, [({"q": 1}, 160), ({"q": 0}, 240)])

    report = read_report(survey, [])
    page = owner_client.get(reverse("survey:groups", args=[survey.pk])).text

    (chart,) = report.charts
    assert (chart.title, chart.lines[0].reading.text) == ("Asked with coins", "30%")
    assert (report.standouts, report.heat_maps) == (None, [])
    assert ("quote the range" in page, "by group" in page) == (True, False)


def test_a_crowded_heat_map_keeps_its_groups_and_says_what_it_leaves_out(close, monkeypatch):
    monkeypatch.setattr("analytics.reports.internal.whole.MAX_TILES", 15)
    report = read_report(close(LATE | {"choices": ["A", "B", "C"]}, answer(5, 40, 1)), [])
    (heat_map,) = report.heat_maps
    assert (report.crowded, len(heat_map.columns), len(heat_map.rows)) == (True, 2, 8)


def test_a_trend_shows_a_wave_without_a_figure_as_a_gap(close):
    without_depot = [each for each in answer(0, 30) if each[0]["dept"]]
    waves = [close(RUSH | {"score": "Pace"}, answer(6, 30))]
    for responses in (without_depot, answer(30, 30), answer(55, 30)):
        waves.append(repeat(waves[-1], responses))

    trend = read_group_page(waves[3], waves[:3], "dept", "Depot").charts[0].lines[0].trend

    assert trend.text == "10 → – → 49 → 90"
    assert [point.split(",")[0] for point in trend.points.split()] == ["0", "40", "60"]


def test_in_bands_a_turnout_among_few_is_no_count(close):
    survey = close(RUSH, [({"q": 0, "dept": 0}, 7)])
    survey.invited = 10
    assert read_report(survey, [], banded=True).cover.turnout == "under 10"


def test_the_heat_map_does_not_tell_whether_anyone_gave_a_rare_answer(close):
    common = [({"q": 0, "dept": 0, "team": 0}, 12), ({"q": 0, "dept": 1, "team": 1}, 12)]
    nobody, one = (
        read_report(close(RUSH, common + rare), [], banded=True).heat_maps[0].notes
        for rare in ([], [({"q": 0, "dept": 2, "team": 3}, 1)])
    )
    assert nobody == one
    assert nobody[0] == "Too few people for a row of their own: “Office”."
