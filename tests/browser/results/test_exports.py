import json
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse

from analytics.holdouts.checks import end_holdout
from tests.analytics.studies import BY_TEAM, RESPONSES, STUDY, ask
from tests.browser.owning import log_in
from tests.exports.answered import download
from tests.helpers import fill, run_jobs

pytestmark = pytest.mark.slow


@pytest.fixture
def open_tab(page, live_server, owner):
    log_in(page, live_server.url, "owner")

    def open_tab(survey):
        page.goto(live_server.url + reverse("survey:results", args=[survey.pk]))
        page.get_by_role("link", name="Export").click()
        page.locator("#export").wait_for()

    return open_tab


def test_every_link_on_the_export_tab_downloads_a_file(page, open_tab, make_survey, api):
    survey = fill(make_survey(questions=STUDY), [*RESPONSES, ({"tabs": 1, "level": 0}, 7)])
    analysis = ask(api, survey, BY_TEAM)
    open_tab(survey)
    page.get_by_text("A chart of one question").click()
    assert "must not be averaged as they are" in page.inner_text("#export-rows")
    assert "Your team: 7 of 1,207 answers not shown" in page.inner_text("#export-rows")
    assert Axe().run(page, "#export").response["violations"] == []

    saved = {}
    for link in page.locator("#export a:not([href$=downloads], [href$='retention/'])").all():
        with page.expect_download() as started:
            link.click()
        name = started.value.suggested_filename.removeprefix(f"{survey.slug}-")
        saved[name] = Path(started.value.path()).read_bytes()
        page.wait_for_timeout(110)  # Chromium drops downloads past ten a second.

    stem = f"analysis-{analysis['id']}-exploratory"
    assert saved.keys() == {
        *(f"results{end}" for end in (".xlsx", ".csv", ".json", ".svg")),
        *("results-tabs.svg", "results-copied.svg", "groups.xlsx", "replication.zip"),
        *(f"rows-randomized-do-not-average{end}" for end in (".xlsx", ".csv", ".json")),
        *(f"{stem}{end}" for end in (".xlsx", ".json", ".svg")),
    }
    assert saved["rows-randomized-do-not-average.csv"] == download(api, survey, "rows.csv")
    assert json.loads(saved["results.json"]) == json.loads(download(api, survey, "results/"))
    assert json.loads(saved[f"{stem}.json"])["result"] == analysis["result"]


def test_the_tab_offers_rows_at_closing_and_the_package_after_the_holdout(
    page, open_tab, make_survey, owner
):
    open_tab(survey := make_survey(questions=STUDY, holdout=True))
    assert page.locator("#export-rows a, #export-replication a").count() == 0

    fill(survey, RESPONSES)
    page.get_by_text("600 rows, one per response in the exploration half").wait_for()
    assert "waits until you end the holdout" in page.inner_text("#export-replication")

    end_holdout(survey, owner)
    page.reload()
    assert "being counted" in page.inner_text("#export-rows")
    run_jobs()
    page.get_by_role("link", name="Download ZIP").wait_for()


def test_long_text_stays_inside_a_saved_chart(page, transactional_db, make_survey, api, tmp_path):
    texts = ["Have you ever? " * 60, "Πόσο συχνά; " * 30, "هل غششت؟ " * 30, "匿名" * 200]
    survey = make_survey(title="Team habits " * 16, questions=[{"text": text} for text in texts])
    fill(survey, [(dict.fromkeys(["q1", "q2", "q3", "q4"], 0), 40)])
    (tmp_path / "chart.svg").write_bytes(download(api, survey, "results.svg"))
    page.goto((tmp_path / "chart.svg").as_uri())
    assert page.evaluate("""() => {
        const svg = document.documentElement, drawn = svg.getBBox(), box = svg.viewBox.baseVal;
        return [drawn.x, drawn.y, drawn.width - box.width, drawn.height - box.height];
    }""") == [0, 0, 0, 0]
