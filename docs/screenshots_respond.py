"""Retake the pictures of the respondent's page: pytest docs/screenshots_respond.py"""

from pathlib import Path

from tests.browser.answering import choose_answers
from tests.browser.respondents import HEADS, TAILS, link, script_throws, send

pytest_plugins = ["tests.conftest"]
IMAGES = Path(__file__).parent / "images"
PHONE = {"viewport": {"width": 400, "height": 850}, "device_scale_factor": 1.5}
QUESTIONS = [
    {"key": "sick", "text": "Have you called in sick this year when you were not?"},
    {"key": "leaving", "text": "Are you looking for another job?"},
    {"key": "team", "text": "Your team", "kind": "background", "choices": ["Web", "Data", "Ops"]},
]


def test_take_pictures(browser, live_server, make_survey):
    survey = make_survey(title="Life at work", slug="life-at-work", questions=QUESTIONS)
    with browser.new_context(**PHONE) as context:
        page = context.new_page()
        page.goto(link(live_server, survey))
        choose_answers(page, {"sick": 1})
        page.evaluate("scrollTo(0, 0)")
        first = page.locator(".question").first.bounding_box()
        screen = {"x": 0, "y": 0, "width": 400, "height": first["y"] + first["height"] + 15}
        page.screenshot(path=IMAGES / "respond.png", full_page=True, clip=screen)
        script_throws(page, [HEADS, TAILS, TAILS, TAILS])
        send(page, "sent", {"leaving": 1, "team": 1})
        page.screenshot(path=IMAGES / "respond-sent.png", full_page=True, clip=screen)
