"""Promise 1: a true private answer never leaves the browser."""

import itertools
import re
from collections import Counter

from tests.browser.answering import choose_answers, wait_for_view
from tests.browser.respondents import HEADS, TAILS, link, record_requests, script_throws

THROWS = list(itertools.product([TAILS, HEADS], repeat=2))


def observe(browser, address, truth, throw):
    """All that the server sees of one visit, and all that stays in the browser, but for the id."""
    with browser.new_context() as context:
        page = context.new_page()
        requests = record_requests(page)
        page.goto(address)
        script_throws(page, list(throw))
        choose_answers(page, {"q1": truth})
        page.locator("#send").click()
        wait_for_view(page, "sent")
        traffic = sorted(
            str((request.url, sorted(request.all_headers().items()), request.post_data))
            for request in requests
        )
        checked = page.locator("input:checked").count()
        trace = str((traffic, context.storage_state(), page.url, page.inner_text("body"), checked))
    return re.sub("[0-9a-f]{32}", "id", trace)


def test_all_that_anyone_sees_shifts_the_odds_by_three_at_most(browser, live_server, make_survey):
    address = link(live_server, make_survey(questions=[{"text": "Have you ever?"}]))

    if_yes, if_no = (
        Counter(observe(browser, address, truth, throw) for throw in THROWS) for truth in (1, 0)
    )

    # The four throws are equally likely, so these counts are the whole distribution.
    assert sorted((if_yes[trace], if_no[trace]) for trace in if_yes | if_no) == [(1, 3), (3, 1)]
