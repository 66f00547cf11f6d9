"""The public report and the page that publishes it, on screens and on paper."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from analytics.disclosure.public_tables import draw_tables
from analytics.reports.public.publishing import publish_report, read_publication
from tests.browser.owning import log_in
from tests.browser.pictures import take_picture
from tests.helpers import QUESTIONNAIRE, fill
from tests.reports.public.helpers import RESPONSES, TABS_BY_TEAM

pytestmark = pytest.mark.slow

PLAN = [{"kind": "breakdown", **TABS_BY_TEAM, "hypothesis": "Web prefers tabs."}]


@pytest.fixture
def published(live_server, settings, make_survey, owner):
    settings.BASE_URL = live_server.url
    survey = fill(make_survey(plan=PLAN), RESPONSES)
    publish_report(survey, owner)
    draw_tables(
        survey.pk, lambda counts, scale: [count + n % 3 - 1 for n, count in enumerate(counts)]
    )
    return survey


def check_page(page, width, context=None):
    results = Axe().run(page, context=context)
    assert not results.violations_count, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize(("scheme", "width"), [("light", 900), ("dark", 320)])
def test_the_report_passes_axe_fits_the_screen_and_prints_whole(page, published, scheme, width):
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 1000})
    page.goto(read_publication(published).url)
    assert complaints == []  # The browser reports here whatever the policy blocks.
    if scheme == "light":
        take_picture(page, "report")

    formula = page.get_by_text("If Y of n answers arrived as yes")
    assert not formula.evaluate("element => element.checkVisibility()")
    page.emulate_media(media="print")
    assert formula.evaluate("element => element.checkVisibility()")
    page.emulate_media(media="screen")

    for summary in page.locator("summary").all():
        summary.click()
    check_page(page, width)


def test_the_publish_tab_passes_axe_and_fits_a_phone(page, live_server, published):
    log_in(page, live_server.url, "owner")
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(live_server.url + reverse("survey:publish", args=[published.pk]))
    page.get_by_text("More breakdowns").click()
    page.get_by_label("Have you copied").check()
    page.get_by_text("Change the margins", exact=True).click()
    page.get_by_label("Privacy to spend").fill("0.1")
    page.get_by_role("button", name="Review").click()
    expect(page.get_by_role("alert")).to_contain_text("Noise would drown it")
    check_page(page, 360, ".tc:not(.tc-header)")
    page.get_by_label("Privacy to spend").fill("2")
    page.get_by_role("button", name="Review").click()
    expect(page.get_by_text("brings the ledger to 3.00 of 3")).to_be_visible()
    check_page(page, 360, ".tc:not(.tc-header)")
    page.get_by_role("button", name="Go back").click()
    expect(page.get_by_label("Have you copied")).to_be_checked()


def test_the_papers_of_a_questionnaire_pass_axe_and_fit_a_phone(
    page, live_server, settings, make_survey, owner
):
    settings.BASE_URL = live_server.url
    survey = make_survey(questions=QUESTIONNAIRE)
    fill(survey, [({"tabs": n % 2, "sick": n % 3, "leave": n % 4}, 20) for n in range(12)])
    publish_report(survey, owner)
    log_in(page, live_server.url, "owner")
    page.set_viewport_size({"width": 360, "height": 800})
    for name, words in (("methods", "Odds shift by at most"), ("planner", "Direct number from")):
        page.goto(live_server.url + reverse(f"survey:{name}", args=[survey.pk]))
        expect(page.get_by_text(words)).to_be_visible()
        check_page(page, 360, "#content")
    page.goto(read_publication(survey).url)
    expect(page.get_by_text("This report leaves out 5 questions")).to_be_visible()
    check_page(page, 360)
