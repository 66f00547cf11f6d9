"""An experiment's link draws an arm fairly, and one browser keeps it."""

from collections import Counter

import pytest
from axe_playwright_python.sync_playwright import Axe

from analytics.experiments.building import WantedArm, create_experiment
from surveys.authoring.lifecycle import open_survey
from tests.browser.answering import answer_survey, wait_for_view
from tests.browser.respondents import ANSWERS, BLOCK_STORAGE, NO_CRYPTO, link, send

pytestmark = [pytest.mark.slow, pytest.mark.any_database]

# The next draws of an arm take these numbers, from the link's own query.
SCRIPT_DRAWS = """const draws = new URLSearchParams(location.search).getAll("draw");
    const real = crypto.getRandomValues.bind(crypto);
    crypto.getRandomValues = (array) =>
        array instanceof Uint32Array && draws.length ? array.fill(draws.shift()) : real(array)"""
FULL_STORAGE = (
    "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }"
)


@pytest.fixture
def experiment(make_draft, owner):
    fields = {
        "completion_url": "https://panel.test/done?id={pid}",
        "translations": {"de": {"title": "Gewohnheiten"}},
    }
    arms = [WantedArm(make_draft(slug=f"arm-{n}", **fields), n) for n in (1, 2, 3)]
    made = create_experiment(owner, arms)
    open_survey(arms[0].survey, owner)
    return made


def visit(page, url):
    page.goto(url, wait_until="commit")
    page.wait_for_url("**/arm-*/**")
    return int(page.url.split("/arm-")[1][0])


def skip_the_arms_pages(page):
    page.context.route("**/arm-*/**", lambda route: route.fulfill(content_type="text/html"))


def visit_as_new(page, url):
    arm = visit(page, url)
    page.evaluate("localStorage.clear()")
    return arm


def test_each_arm_has_its_share_of_the_numbers_and_leftovers_are_drawn_again(
    page, live_server, experiment
):
    skip_the_arms_pages(page)
    page.add_init_script(SCRIPT_DRAWS)
    url = link(live_server, experiment)

    assert [visit_as_new(page, f"{url}?draw={n}") for n in range(6, 12)] == [1, 2, 2, 3, 3, 3]
    # Six does not divide 2³², and its last four numbers would favour the first arms.
    assert visit_as_new(page, f"{url}?draw={2**32 - 4}&draw=5") == 3
    assert visit_as_new(page, f"{url}?draw={2**32 - 5}&draw=0") == 3


def test_new_browsers_are_drawn_at_the_weights(page, live_server, experiment):
    """The page's own script runs again and again, with empty storage and going nowhere."""
    page.route("**/draw.js", lambda route: route.abort())
    page.goto(link(live_server, experiment))
    source = page.request.get(live_server.url + page.get_attribute("script", "src")).text()

    targets = page.evaluate(
        """() => {
            const targets = [], localStorage = { getItem() {}, setItem() {} };
            const location = { search: "", hash: "", replace: (url) => targets.push(url) };
            while (targets.length < 12000) { SOURCE }
            return targets;
        }""".replace("SOURCE", source)
    )

    drawn = Counter(targets)
    # The browser's randomness cannot be seeded. A fair draw fails this once in a million.
    assert sum((drawn[f"../arm-{n}/"] - 2000 * n) ** 2 / (2000 * n) for n in (1, 2, 3)) < 28


def test_a_browser_keeps_its_arm_with_no_cookie(page, live_server, experiment):
    page.context.add_init_script(SCRIPT_DRAWS)
    url = link(live_server, experiment)
    page.goto(f"{live_server.url}/healthz")

    assert visit(page, f"{url}?draw=1") == 2
    page.go_back()
    assert page.url.endswith("/healthz")
    assert [visit(page, f"{url}?draw={n}") for n in (0, 5)] == [2, 2]
    page.reload()
    assert "/arm-2/" in page.url
    assert visit(page.context.new_page(), f"{url}?draw=0") == 2
    assert page.context.cookies() == []


@pytest.mark.parametrize("storage", [BLOCK_STORAGE, FULL_STORAGE], ids=["blocked", "full"])
def test_without_storage_the_tab_keeps_the_arm(page, live_server, experiment, storage):
    page.add_init_script(f"{SCRIPT_DRAWS}; {storage}")
    url = link(live_server, experiment)

    assert [visit(page, f"{url}?draw={n}") for n in (1, 0, 5)] == [2, 2, 2]
    wait_for_view(page, "start")
    send(page, "sent")


def test_whoever_answered_an_arm_by_its_own_link_stays_there(page, live_server, experiment):
    page.add_init_script(SCRIPT_DRAWS)
    answer_survey(page, f"{live_server.url}/s/arm-1/", ANSWERS)

    assert visit(page, link(live_server, experiment, "?draw=5")) == 1
    wait_for_view(page, "answered")


def test_the_language_and_a_panels_id_reach_the_arm(page, live_server, experiment):
    visit(page, link(live_server, experiment, "?lang=de#pid=P%2017"))
    wait_for_view(page, "start")
    assert page.inner_text("h1") == "Gewohnheiten"

    send(page, "sent")

    assert page.get_attribute("#completion-link", "href") == "https://panel.test/done?id=P%2017"


@pytest.mark.parametrize("scripts", [False, True])
def test_without_scripts_or_randomness_the_server_draws(browser, live_server, experiment, scripts):
    with browser.new_context(java_script_enabled=scripts) as context:
        page = context.new_page()
        page.add_init_script(NO_CRYPTO)
        page.goto(link(live_server, experiment))
        onward = page.get_by_role("link", name="Go to the survey")
        onward.wait_for()
        if scripts:
            results = Axe().run(page)
            assert results.violations_count == 0, results.generate_report()

        onward.click()

        page.wait_for_url("**/arm-*/")
        page.locator("a.own-coins:visible").wait_for()
