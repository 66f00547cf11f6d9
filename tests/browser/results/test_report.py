"""From a spreadsheet of questions, through two waves, to a board's report and a manager's link."""

import subprocess
from statistics import fmean
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from surveys.authoring.editing import edit_survey, start_next_wave
from surveys.authoring.lifecycle import open_survey
from surveys.models import Survey
from tests.browser.owning import log_in
from tests.browser.pictures import take_picture
from tests.helpers import fill
from tests.look.conftest import logo_path, look  # noqa: F401  They are fixtures.
from tests.reports.internal import workplace
from tests.reports.internal.test_report import DEPT, RUSH, TEAM, answer, repeat
from tests.reports.internal.workplace import (
    DEPARTMENTS,
    ITEMS,
    NOT_APPLICABLE,
    OFTEN,
    SCORES,
    TEAMS,
)

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]

BEFORE, NOW = workplace.invent_people(1), workplace.invent_people(2)
INSTITUTION = "Institute of Arts and Sciences"
COMMENTARY = "Support's new rota has worked.\nOperations gets four more people in March."
# Each row's heading, and under each cell's class or place the numbers in it.
READ_ROWS = r"""rows => rows.map(row => {
  const read = (text) => (text.replaceAll("−", "-").match(/-?\d+/g) ?? []).map(Number);
  const cells = [...row.querySelectorAll("td")].map((cell, place) => [
    cell.className.replace("report-", "") || place,
    read(cell.querySelector(".report-bars")?.getAttribute("aria-label") ?? cell.textContent),
  ]);
  const heading = row.querySelector("th > span, th > a") ?? row.querySelector("th");
  return [heading.textContent, Object.fromEntries(cells)];
})"""


def select(people, group):
    if group == "Everyone":
        return people
    key, labels = ("team", list(TEAMS)) if group in TEAMS else ("dept", DEPARTMENTS)
    return [person for person in people if labels[person[key]] == group]


def list_answers(people, item):
    return [OFTEN[code] for person in people if isinstance(code := person[item["key"]], int)]


def find_share(people, item):
    favourable = ("Never", "Seldom") if item["reverse"] else ("Often", "Always")
    return fmean(answer in favourable for answer in list_answers(people, item))


def list_items(score):
    return [item for item in ITEMS if item["score"] == score]


def find_score(people, score):
    return fmean(find_share(people, item) for item in list_items(score))


def find_interval(people, items, sigma, cells):
    """Every share within 1.96 of its own standard errors. It allows for noise that was 0 here.

    `cells` is how many noisy counts make up the favourable answers, and how many the rest.
    """
    sizes = [len(list_answers(people, item)) for item in items]
    found = fmean(find_share(people, item) for item in items)
    noise = sum((sigma / (n * len(items))) ** 2 for n in sizes)
    kept = [
        s
        for s in (step / 2000 for step in range(2001))
        if (found - s) ** 2
        <= 1.96**2
        * (s * (1 - s) / min(sizes) + noise * (cells[0] * (1 - s) ** 2 + cells[1] * s**2))
    ]
    return kept[0], kept[-1]


def rounded(*shares):
    return pytest.approx([100 * share for share in shares], abs=0.56)


def read_rows(page, selector):
    return dict(page.locator(f"{selector} tbody tr").evaluate_all(READ_ROWS))


def check_scores(page, group, sigma):
    now, before = select(NOW, group), select(BEFORE, group)
    rows = read_rows(page, ".report-headlines")
    assert list(rows) == list(SCORES)
    for score, row in rows.items():
        cells = (2, 3) if group == "Everyone" else (1, 1)
        interval = find_interval(now, list_items(score), sigma, cells)
        assert row["figure"] == rounded(find_score(now, score), *interval)
        assert row["change"][:1] == rounded(find_score(now, score) - find_score(before, score))
        if group != "Everyone":
            assert row["everyone"] == rounded(find_score(NOW, score))


def check_heat_map(page, groups, sigma):
    rows = read_rows(page, ".report-heat")
    assert list(rows) == ["Everyone", *groups]
    for group in groups:
        now, before = select(NOW, group), select(BEFORE, group)
        for place, score in enumerate(SCORES, 1):
            figure, *change, low, high = rows[group][str(place)]
            interval = find_interval(now, list_items(score), sigma, (1, 1))
            share = find_score(now, score)
            if interval[1] - interval[0] > 0.5:  # Such a loose figure is given to five points.
                share = round(20 * share) / 20
            assert [figure, low, high] == rounded(share, *interval)
            assert change in ([], rounded(find_score(now, score) - find_score(before, score)))
    return {group: row["size"] for group, row in rows.items()}


def check_questions(page, group):
    now, before, rows = select(NOW, group), select(BEFORE, group), read_rows(page, "#appendix")
    assert len(rows) == 35
    for item in ITEMS:
        row, share = rows[item["text"]], find_share(now, item)
        assert row["figure"][:1] == rounded(share)
        assert row["change"][:1] == rounded(share - find_share(before, item))
        if group == "Everyone":
            answers, order = list_answers(now, item), OFTEN[:: -1 if item["reverse"] else 1]
            assert row["plot"] == rounded(*(answers.count(each) / len(answers) for each in order))
            outside = sum(person[item["key"]] == NOT_APPLICABLE for person in now)
            expected = rounded(outside / (outside + len(answers))) if outside else []
            assert row.get("skips", []) == expected


def list_findings(page, section):
    return [" ".join(text.split()) for text in page.locator(f"#{section} li").all_inner_texts()]


def print_pages(page, file):
    expect(page.get_by_role("article")).to_be_visible()
    page.pdf(path=file, format="A4")
    text = subprocess.check_output(["pdftotext", "-layout", file, "-"], text=True)
    return [" ".join(sheet.split()) for sheet in text.split("\f")[:-1]]


def check_managers_print(page, file):
    sheets = print_pages(page, file)
    assert len(sheets) <= 2
    assert all(words in " ".join(sheets) for words in ("Concerns", "Helpdesk", "did not take part"))


def inspect(page, context):
    page.locator("#appendix > summary").click()
    for width in (390, 1280):
        page.set_viewport_size({"width": width, "height": 900})
        page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")
    found = Axe().run(page, context=context)
    assert not found.violations_count, found.generate_report()


def import_sheet(page, url):
    page.goto(url + reverse("admin:surveys_survey_import"))
    sheet = {"name": "Working here.csv", "mimeType": "text/csv", "buffer": workplace.write_sheet()}
    page.get_by_label("Or choose a file").set_input_files(sheet)
    page.get_by_role("button", name="Show what was read").click()
    page.get_by_label("without coins").check()
    page.get_by_role("button", name="Save 37 questions").click()
    page.wait_for_url("**/change/")
    return Survey.objects.get()


def run_two_waves(survey, owner):
    edit_survey(
        survey, owner, {"title": "Working here", "release": "tables", "results": "after_close"}
    )
    for people in (BEFORE, NOW):
        survey = start_next_wave(survey, owner) if people is NOW else survey
        open_survey(survey, owner)
        fill(survey, [(answers, 1) for answers in people])
    return survey


@pytest.mark.usefixtures("look")
def test_a_sheet_becomes_a_report_whose_every_figure_is_right(
    browser, page, live_server, owner, api, settings, tmp_path
):
    settings.INSTITUTION_NAME = INSTITUTION
    assert (len(NOW), len(ITEMS), sum(item["reverse"] for item in ITEMS)) == (400, 35, 12)
    log_in(page, live_server.url, "owner")
    survey = run_two_waves(import_sheet(page, live_server.url), owner)
    address = f"/api/v1/surveys/{survey.slug}/"
    sigma = api.get(f"{address}results/").json()["questions"][0]["noise"]

    page.goto(live_server.url + reverse("survey:groups", args=[survey.pk]))
    page.get_by_text("Add your commentary").click()
    page.get_by_label("What do you make of the results").fill(COMMENTARY)
    page.get_by_role("button", name="Save the commentary").dblclick()
    expect(page.locator("#commentary p")).to_have_text(COMMENTARY)

    take_picture(page.get_by_role("article"), "internal-report")
    take_picture(page.get_by_role("article"), "report-top", above=page.locator("#commentary"))
    check_scores(page, "Everyone", sigma)
    nested = [each for name, teams in workplace.HEADCOUNTS.items() for each in (name, *teams)]
    sizes = check_heat_map(page, nested, sigma)
    assert sizes == {group: [len(select(NOW, group))] for group in ("Everyone", *nested)}
    check_questions(page, "Everyone")
    standouts, changes = list_findings(page, "standouts"), list_findings(page, "changes")
    assert any(each.startswith("▼ worse Operations Department Workload") for each in standouts)
    assert any(
        each.startswith("▲ better Support Department The Management score rose") for each in changes
    )
    sheets = print_pages(page, tmp_path / "report.pdf")
    board = next(number for number, sheet in enumerate(sheets) if sheet.startswith("Appendix"))
    assert board <= 3
    for words in (INSTITUTION, "400", "What stands out", "four more people", "Teamwork"):
        assert words in sheets[0]
    assert ("Wellbeing" in sheets[board - 1], "Download" in sheets[0]) == (True, False)
    assert "Something comes of surveys" in sheets[-1]
    inspect(page, ".tc")

    page.get_by_role("link", name="Support", exact=True).click()
    page.wait_for_url("**/dept/*/")
    check_managers_print(page, tmp_path / "admin.pdf")
    inspect(page, ".tc")

    link = api.post(f"{address}report-links/", {"by": "dept", "group": "Support"}, format="json")
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(live_server.url + urlsplit(link.json()["url"]).path)
        take_picture(page.get_by_role("article"), "group-page")
        check_scores(page, "Support", sigma)
        own = ["Support", *workplace.HEADCOUNTS["Support"]]
        assert check_heat_map(page, own, sigma)["Support"] == [50, 99]
        check_questions(page, "Support")
        assert "only" in list_findings(page, "concerns")[0].lower()
        assert list_findings(page, "changes")[0].startswith("▲ better The Management score rose")
        # "People" also heads the column of sizes.
        others = set(nested) - {*own, "People"}
        assert [name for name in others if name in page.content()] == []
        check_managers_print(page, tmp_path / "link.pdf")
        inspect(page, "html")
        assert context.cookies() == []


def test_a_groups_chart_keeps_its_room_beside_a_mark_and_a_trend(page, live_server, make_survey):
    questions = [RUSH | {"score": "Pace"}, DEPT, TEAM]
    survey = fill(make_survey(questions=questions, release="tables"), answer(5, 40))
    for _ in range(2):
        survey = repeat(survey, answer(5, 40))
    log_in(page, live_server.url, "owner")
    page.goto(live_server.url + reverse("survey:group", args=[survey.pk, "dept", 0]))
    page.emulate_media(media="print")

    row = page.locator(".report-headlines tbody tr")
    expect(row).to_contain_text("▼ worse")
    expect(row).to_contain_text("8 → 8 → 8")
    assert row.locator(".report-plot").bounding_box()["width"] > row.bounding_box()["width"] / 5
