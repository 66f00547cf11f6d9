import hashlib

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from analytics.analyses.requests import request_analysis
from tests.analytics.studies import BY_TEAM, RESPONSES, STUDY
from tests.browser.owning import choose_policy, log_in
from tests.browser.pictures import take_picture
from tests.helpers import fill, run_jobs

pytestmark = pytest.mark.slow


def choose(page, name):
    page.get_by_role("link", name=name).first.click()


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_an_owner_plans_collects_explores_checks_publishes_and_withdraws(browser, page, instance):
    slug = instance.api.post("surveys/", json={"title": "Habits", "questions": STUDY}).json()[
        "slug"
    ]
    log_in(page, instance.url)
    choose(page, "Habits")
    choose(page, "Analyses")
    choose(page, "Breakdown")
    page.get_by_label("Split by").select_option("level")
    page.get_by_label("Hypothesis").fill("Seniors prefer tabs.")
    press(page, "Add to the plan")
    choose(page, "Associations")
    press(page, "Add to the plan")
    press(page, "Remove planned analysis 2")
    press(page, "Keep a holdout")
    choose(page, "Open…")
    choose_policy(page, "coarsened rows")
    expect(page.get_by_text("registers your plan of 1 analysis")).to_be_visible()
    press(page, "Open the survey")
    choose(page, "Analyses")
    with page.expect_download() as download:
        choose(page, "Download the file to deposit")
    digest = hashlib.sha256(download.value.path().read_bytes()).hexdigest()
    expect(page.get_by_text(digest)).to_be_visible()

    for person in range(240):
        answers = {"tabs": int(person < 120), "team": person // 120, "level": person % 2}
        instance.submit(slug, answers).raise_for_status()
    instance.close_survey(slug)
    page.reload()
    planned = page.locator("section", has_text="by “Your level”")
    expect(planned).to_contain_text("There is no clear evidence")
    expect(planned).to_contain_text("Planned")

    choose(page, "Breakdown")
    press(page, "Run the analysis")
    expect(page.locator(".tc-finding")).to_contain_text("There is evidence that")
    expect(page.get_by_text("Exploration half")).to_be_visible()
    page.get_by_label("Finding").select_option(index=0)
    press(page, "Check this finding")
    expect(page.locator("#verdicts")).to_contain_text("Data minus Web")
    expect(page.locator("#verdicts")).to_contain_text("agrees.")  # Or, by its noise, "disagrees."

    choose(page, "Share")
    choose(page, "Make a public report")
    expect(page.get_by_text("once you have ended the holdout")).to_be_visible()
    choose(page, "Analyses")
    choose(page, "End the holdout")
    press(page, "End the holdout for good")
    expect(page.get_by_text("The holdout ended on")).to_be_visible()

    choose(page, "Share")
    choose(page, "Make a public report")
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(0)
    for table in page.get_by_role("checkbox", name=" by “Your").all():
        table.check()
    press(page, "Review")
    expect(page.get_by_role("alert")).to_contain_text("spending at most 0.75 on each")
    page.get_by_label("Privacy to spend").fill("0.5")
    page.keyboard.press("Enter")
    expect(page.get_by_text("±12 people in each count")).to_have_count(2)
    press(page, "Review")
    press(page, "Publish the report")
    expect(page.locator("#ledger")).to_contain_text("ε = 2.00 of 3 is spent.")
    with browser.new_page() as reader:
        reader.goto(page.locator("#report-link").inner_text())
        expect(reader.get_by_text("The ranges include")).to_have_count(4)
        breakdowns = reader.locator("#result-tabs .table")
        expect(breakdowns.filter(has_text="Your level")).to_contain_text("Planned")
        expect(breakdowns.filter(has_text="Your team")).to_contain_text("Exploratory")
        expect(reader.locator("#plan")).to_contain_text("Seniors prefer tabs.")
        expect(reader.locator("#plan")).to_contain_text(digest)
        assert reader.context.cookies() == []

        choose(page, "Withdraw")
        press(page, "Withdraw the report")
        expect(page.locator("#ledger")).to_contain_text("ε = 2.00 of 3 is spent.")
        assert reader.reload().status == 404
        expect(reader.get_by_text("There is no report at this link")).to_be_visible()
    assert "Traceback" not in instance.log


def test_a_breakdown_shows_each_teams_best_guess(page, live_server, owner, make_survey):
    survey = fill(make_survey(questions=STUDY), RESPONSES)
    analysis = request_analysis(survey, owner, BY_TEAM)
    run_jobs()
    log_in(page, live_server.url, "owner")
    page.set_viewport_size({"width": 860, "height": 1100})
    page.goto(live_server.url + reverse("survey:analysis", args=[survey.pk, analysis.pk]))

    card = page.locator(".tc-card").first
    expect(card).to_contain_text("from 11% for Ops to 69% for Web")
    for row in ("Web 400 60% to 80% 69%", "Data 400 20% to 40% 30%", "Ops 400 2% to 19% 11%"):
        expect(card.get_by_role("row", name=row)).to_be_visible()
    take_picture(card, "breakdown")


def test_every_kind_of_result_passes_axe_and_fits_a_phone(page, live_server, owner, make_survey):
    first = fill(make_survey(), [({"tabs": 1}, 300), ({"tabs": 0}, 700)])
    plan = [{"kind": "share", "question": "tabs", "hypothesis": "Under half do."}]
    survey = make_survey(questions=STUDY, previous_wave=first, plan=plan, holdout=True)
    fill(survey, [*RESPONSES, ({"tabs": 0}, 30)])
    specs = [
        BY_TEAM,
        {"kind": "associations"},
        {"kind": "regression", "question": "tabs", "by": ["team", "level"]},
        {**BY_TEAM, "kind": "weights", "population": {"Web": 0.2, "Data": 0.3, "Ops": 0.5}},
        {"kind": "waves", "question": "tabs"},
    ]
    tab = reverse("survey:analyses", args=[survey.pk])
    addresses = [f"{tab}{request_analysis(survey, owner, spec).pk}/" for spec in specs]
    run_jobs()
    log_in(page, live_server.url, "owner")
    page.set_viewport_size({"width": 360, "height": 740})
    for address in [tab, f"{tab}new/regression/", *addresses]:
        page.goto(live_server.url + address)
        results = Axe().run(page, context=".tc:not(.tc-header)")
        assert not results.violations_count, results.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
