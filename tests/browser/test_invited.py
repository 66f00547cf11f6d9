"""Respondents who come with an invitation, or from a panel."""

import pytest
from playwright.sync_api import expect

from surveys.models import Ballot, Invitation
from tests.browser.answering import answer_survey, choose_answers, wait_for_view
from tests.browser.respondents import (
    ANSWERS,
    BLOCK_STORAGE,
    invite,
    link,
    press,
    read_storage,
    record_requests,
    send,
    serve_other_site,
)

PARTICIPANT = "PROLIFIC_PID=5f8a1c"


@pytest.fixture
def url(live_server, make_survey):
    survey = make_survey(access="invitation")
    for token in ("firsttoken", "secondtoken"):
        invite(survey, token)
    return link(live_server, survey)


def test_loading_an_invitation_spends_nothing_and_takes_it_from_the_address(page, url):
    page.add_init_script(BLOCK_STORAGE)
    requests = record_requests(page)
    page.goto(f"{url}#firsttoken")
    expect(page).to_have_url(url)
    page.reload()
    assert {request.method for request in requests} == {"GET"}
    expect(page.locator("#code")).to_be_hidden()
    send(page, "sent")
    assert Invitation.objects.filter(spent=True).count() == Ballot.objects.count() == 1
    assert "firsttoken" not in str(page.evaluate("history.state"))


@pytest.mark.parametrize("code", [" FIRST-TOKEN ", f"http://a.test/s/a/#firsttoken?{PARTICIPANT}"])
def test_a_code_is_typed_or_its_link_pasted(page, url, code):
    page.goto(url)
    choose_answers(page, ANSWERS)
    page.click("#send")
    expect(page.get_by_label("Invitation code")).to_be_focused()
    assert PARTICIPANT not in answer_survey(page, url, ANSWERS, code)["invitation"]
    assert Ballot.objects.count() == 1


def test_a_refused_code_is_corrected_without_a_second_throw(page, url):
    requests = record_requests(page)
    page.goto(f"{url}#mistyped")
    send(page, "invitation")
    page.goto(f"{url}#firsttoken")
    expect(page.locator("#new-code")).to_have_value("firsttoken")
    page.get_by_role("button", name="Send again").click()
    page.get_by_role("heading", name="received").wait_for()
    posts = [request.post_data_json for request in requests if request.method == "POST"]
    assert posts[-1] == {**posts[0], "invitation": "firsttoken"}
    assert Ballot.objects.count() == 1


def test_a_refused_response_can_be_erased_by_the_next_person(page, url):
    page.goto(f"{url}#mistyped")
    send(page, "invitation")
    press(page, "startAfresh")
    expect(page.locator("#code")).to_be_visible()
    assert read_storage(page) == []


def test_back_from_checking_the_code_leads_to_the_tab_with_the_invitation(page, url):
    page.goto(f"{url}#firsttoken")
    choose_answers(page, ANSWERS)
    with page.expect_popup() as opened:
        page.locator("footer").get_by_role("link", name="Check the code").click()
    check = opened.value
    expect(check.locator("#run")).to_be_enabled()
    with check.expect_event("close"):
        check.locator("#back").evaluate("(link) => { setTimeout(() => link.click(), 100) }")
    send(page, "sent", answers={})


def test_a_second_invitation_works_in_the_same_tab(page, url):
    answer_survey(page, f"{url}#firsttoken", ANSWERS)
    page.goto(f"{url}#secondtoken")
    wait_for_view(page, "answered")
    press(page, "startAfresh")
    send(page, "sent")
    assert Invitation.objects.filter(spent=True).count() == 2


def test_a_completion_code_comes_only_with_the_acknowledgement(page, live_server, make_survey):
    page.goto(link(live_server, make_survey(completion_code="C7KD92LA")))
    assert "C7KD92LA" not in page.content()
    send(page, "sent")
    expect(page.get_by_text("C7KD92LA")).to_be_visible()
    page.reload()
    expect(page.get_by_text("C7KD92LA")).to_be_visible()


@pytest.mark.parametrize("route", ["", "own-coins/"])
def test_a_panel_gets_its_participant_back_and_their_id_goes_nowhere(
    page, live_server, make_survey, route
):
    page.clock.install()
    with serve_other_site("<h1>Done</h1>") as (port, seen):
        survey = make_survey(completion_url=f"http://panel.test:{port}/done?cc=C7KD92LA")
        page.goto(link(live_server, survey, f"{route}?{PARTICIPANT}#{PARTICIPANT}"))
        requests = record_requests(page)
        choose_answers(page, ANSWERS)
        page.click("#send")
        if not route:
            wait_for_view(page, "sent")
            assert PARTICIPANT not in page.url + str(read_storage(page))
            page.clock.fast_forward(8000)
        page.wait_for_url(survey.completion_url)
    assert seen[0] == ("/done?cc=C7KD92LA", None)
    assert Ballot.objects.count() == 1
    for request in requests:
        assert "5f8a1c" not in f"{request.url} {request.post_data} {request.headers}"


def test_the_redirect_can_be_stopped(page, live_server, make_survey):
    page.clock.install()
    page.goto(link(live_server, make_survey(completion_url="http://panel.test/done")))
    page.locator("#completion-link").evaluate("(a) => { a.onclick = () => !(window.left = 1) }")
    page.clock.pause_at("2100-01-01")
    send(page, "sent")
    page.get_by_role("button", name="Stay on this page").click()
    page.clock.fast_forward(60_000)
    assert page.evaluate("window.left") is None
    expect(page.get_by_role("link", name="Continue to finish")).to_be_visible()
