"""The Share tab, a manager's link, and the Results page of a long survey."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from analytics.survey_worker import update_survey
from tests.browser.owning import log_in
from tests.browser.results.test_publishing import check_page
from tests.helpers import cast
from tests.reports.links.staff import LONG, SHORT, TOTALS_ONLY, answer

pytestmark = pytest.mark.slow


def open_tab(page, live_server, survey, name):
    log_in(page, live_server.url, "owner")
    page.goto(live_server.url + reverse(f"survey:{name}", args=[survey.pk]))


def test_an_owner_makes_and_ends_links_and_a_manager_reads_one(
    browser, page, live_server, settings, make_survey
):
    settings.BASE_URL = live_server.url
    survey = answer(make_survey(questions=SHORT, **TOTALS_ONLY))
    open_tab(page, live_server, survey, "share")
    links, make = page.locator("#links [role=group]"), page.get_by_role("button", name="Make link")
    make.press("Enter")  # Nothing is chosen yet.
    page.get_by_label("Make a link to").select_option("dept:")
    make.dblclick()
    expect(links).to_have_count(2)
    page.get_by_label("Make a link to").select_option("whole")
    make.press("Enter")
    expect(links).to_have_count(3)
    page.reload()
    page.go_back()
    page.reload()
    expect(links).to_have_count(3)
    assert survey.audit_entries.filter(action="made a report link").count() == 3
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    address = links.filter(has_text="Sales").get_by_role("link").inner_text()
    assert address in download.value.path().read_text()
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 900})
        check_page(page, width, "#content")

    with browser.new_page() as manager:
        complaints = []
        manager.on("console", lambda message: complaints.append(message.text))
        for url in (links.last.get_by_role("link").inner_text(), address):
            manager.goto(url)
            for width in (1280, 360):
                manager.set_viewport_size({"width": width, "height": 900})
                assert complaints == []  # The browser reports here whatever the policy blocks.
                check_page(manager, width)
                complaints.clear()
        expect(manager.get_by_role("heading", level=1)).to_have_text("Sales")
        assert manager.context.cookies() == []

        second = page.context.new_page()
        second.goto(page.url)
        for tab, words in ((page, "Ended 1 link."), (second, "had already been ended")):
            sales = tab.get_by_role("group", name="Sales")
            sales.get_by_text("End…").click()
            sales.get_by_role("button", name="End this link").dblclick()
            expect(tab.get_by_text(words)).to_be_visible()
        expect(links).to_have_count(2)
        assert manager.reload().status == 404


def test_forty_results_fit_a_few_screens_open_by_keyboard_and_print_whole(
    page, live_server, make_survey
):
    open_tab(page, live_server, answer(make_survey(questions=LONG, **TOTALS_ONLY)), "results")
    assert page.evaluate("document.documentElement.scrollHeight") < 3500
    counts = page.locator("#results table")
    expect(counts.filter(visible=True)).to_have_count(0)
    page.emulate_media(media="print")
    assert counts.evaluate_all("all => all.filter(each => each.checkVisibility()).length") == 40
    page.emulate_media(media="screen")

    for scheme, width in (("light", 1280), ("dark", 360)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 900})
        page.reload()
        page.locator("#result-shouted > summary").press("Enter")
        expect(page.locator("#result-shouted .tc-finding")).to_be_visible()
        check_page(page, width, "#content")


def test_a_live_update_keeps_the_open_details_and_the_focus(page, live_server, make_survey):
    keys = [f"q{number}" for number in range(6)]
    survey = make_survey(questions=[{"key": key, "text": f"{key}?"} for key in keys], min_group=1)

    def receive():
        cast(survey, dict.fromkeys(keys, 1), times=10)
        update_survey(survey)

    receive()
    open_tab(page, live_server, survey, "results")
    page.locator("#result-q2 > summary").click()
    page.locator("#formula-q2 > summary").click()
    receive()

    expect(page.locator("#formula-q2 .tc-formula")).to_contain_text("(20 − 20")
    expect(page.locator("#results details[open]")).to_have_count(2)
    expect(page.locator("#formula-q2 > summary")).to_be_focused()
