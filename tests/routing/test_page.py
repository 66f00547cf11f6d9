"""Conditions as a respondent meets them on the survey page."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.answering import choose_answers, wait_for_view
from tests.browser.respond.test_accessibility import RULES
from tests.browser.respondents import invite, link, press
from tests.helpers import NESTED, QUESTIONNAIRE
from tests.routing.browsing import list_visible, script_draws, send_at_once
from tests.routing.surveys import ROUTED


def expect_step(page, text):
    expect(page.locator("[data-step]:visible h2")).to_have_text(text)


def test_a_survey_without_conditions_or_draws_loads_nothing_for_them(client, make_survey):
    plain, routed = (
        client.get(make_survey(questions=questions, min_group=1).url).text
        for questions in (QUESTIONNAIRE[:-1] + NESTED, ROUTED)
    )
    for mark in ("routing.js", "draws.js", "data-if", "no-routing", "{step}"):
        assert (mark in plain, mark in routed) == (False, True)
    assert not any(word in routed for word in ("Block", "Wording", "Forbid<"))


@pytest.mark.slow
def test_changing_an_earlier_answer_clears_what_no_longer_applies(page, live_server, make_survey):
    german = {"de": {"questions": {"dept": {"choices": ["Technik", "Vertrieb", "Hilfe"]}}}}
    survey = make_survey(questions=ROUTED, min_group=1, translations=german)
    script_draws(page, [0.6])  # Block B, and "Forbid".
    page.goto(link(live_server, survey))
    press(page, "next")
    expect_step(page, "Section 1 of 1 About you")
    expect(page.locator("#send")).to_be_visible()
    choose_answers(page, {"dept": 1, "age": "30"})
    expect_step(page, "Section 1 of 3 About you")
    page.dblclick("#next")
    expect_step(page, "Section 2 of 3 With customers")
    choose_answers(page, {"trips": 1, "nights": "2", "padded": 1})

    # On the way from 2 to 12, the field is empty for a moment.
    page.click("#q-nights input")
    page.keyboard.press("Control+A")
    page.keyboard.press("Backspace")
    assert list_visible(page) == ["trips", "nights"]
    page.keyboard.type("12")
    expect(page.locator('#q-padded [value="1"]')).to_be_checked()

    choose_answers(page, {"trips": 0})
    assert list_visible(page) == ["trips", "region"]
    choose_answers(page, {"trips": 1})
    expect(page.locator("#q-nights input")).to_have_value("")
    choose_answers(page, {"nights": "3"})
    press(page, "next")
    expect(page.locator("#missing")).to_contain_text("padded an expense claim")
    assert Axe().run(page, options={"runOnly": RULES}).violations_count == 0
    choose_answers(page, {"nights": "0"})
    expect(page.locator("#missing")).to_be_hidden()

    page.click("#languages [lang=de]")
    expect_step(page, "Abschnitt 2 von 3 With customers")
    assert list_visible(page) == ["trips", "nights"]
    expect(page.locator(".block:visible")).to_have_count(1)
    press(page, "next")
    assert list_visible(page) == ["forbid"]

    page.go_back()
    page.go_back()
    expect_step(page, "Abschnitt 1 von 3 About you")
    choose_answers(page, {"dept": 0})
    page.go_forward()
    expect_step(page, "Abschnitt 2 von 2 Rules")
    page.evaluate("history.forward()")  # There is no third section any more.
    page.wait_for_function("() => history.state.step === 2")
    choose_answers(page, {"forbid": 1})
    sent = send_at_once(page).post_data_json["answers"]
    given = {"block": 1, "dept": 0, "age": 30, "wording": 1, "forbid": 1}
    assert sent == dict.fromkeys(question["key"] for question in ROUTED) | given
    assert page.locator("#sent-answers dt").count() == 4


@pytest.mark.slow
def test_a_first_section_that_is_drawn_away_takes_no_invitation_field_with_it(
    page, live_server, make_survey
):
    questions = [
        {"key": "block", "kind": "random", "text": "Block", "choices": ["A", "B"]},
        {"key": "a", "text": "One?", "section": "First", "section_if": {"block": ["A"]}},
        {"key": "b", "text": "Two?", "section": "Second", "section_if": {"block": ["B"]}},
    ]
    survey = make_survey(questions=questions, min_group=1, access="invitation")
    invite(survey, "abcd-efgh")
    script_draws(page, [0.9])
    page.goto(link(live_server, survey))
    press(page, "next")
    expect_step(page, "Section 1 of 2 Questions")
    expect(page.locator("#code")).to_be_visible()

    page.goto("about:blank")
    page.goto(link(live_server, survey, "#abcd-efgh"))
    press(page, "next")
    expect_step(page, "Section 1 of 1 Second")
    choose_answers(page, {"b": 1})
    page.click("#send")
    wait_for_view(page, "sent")


@pytest.mark.slow
def test_nothing_can_be_sent_if_the_routing_script_does_not_load(page, live_server, make_survey):
    page.route("**/draws.js", lambda route: route.abort())
    page.goto(link(live_server, make_survey(questions=ROUTED, min_group=1)))
    press(page, "next")
    expect(page.get_by_text("script has not loaded")).to_be_visible()
    expect(page.locator("#send")).to_be_disabled()
