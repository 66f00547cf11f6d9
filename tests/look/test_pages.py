"""The institution's name and logo, wherever people see who is asking."""

import re
from html import escape

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from analytics.experiments.building import WantedArm, create_experiment
from surveys.authoring.lifecycle import open_survey
from tests.browser.field.devices import load
from tests.browser.respond.test_accessibility import RULES
from tests.experiments.conftest import no_scrub  # noqa: F401
from tests.helpers import fill
from tests.instance import Instance
from tests.look.conftest import NAME, draw_logo
from tests.reports.public.helpers import RESPONSES, publish

ARABIC = {"ar": {"title": "عادات الفريق"}}


@pytest.fixture
def paths(make_survey, make_draft, owner, api, no_scrub, monkeypatch):  # noqa: F811
    monkeypatch.setattr("analytics.reports.public.publishing.WAIT_SECONDS", 0)  # No worker runs.
    survey = make_survey(translations=ARABIC)
    arms = [make_draft(), make_draft()]
    create_experiment(owner, [WantedArm(arm, 1) for arm in arms])
    open_survey(arms[0], owner)
    arms[0].refresh_from_db()
    report = publish(api, fill(make_survey(), RESPONSES))["url"]
    link = f"/s/{survey.slug}/"
    return {
        "survey": link,
        "arabic": f"{link}?lang=ar",
        "own-coins": f"{link}own-coins/",
        "notice": f"{link}privacy/",
        "field": f"{link}field/",
        "experiment": f"/s/{arms[0].experiment_slug}/",
        "report": report[report.index("/r/") :],
        "login": "/admin/login/",
        "paper": f"/api/v1/surveys/{survey.slug}/form.html",
    }


def test_each_page_shows_the_name_and_a_logo_from_this_origin(look, paths, api, settings):
    for name, path in paths.items():
        (shown,) = re.findall('<p class="institution">.*?</p>', api.get(path).text)
        assert f">{escape(NAME)}<" in shown, name
        source = re.search('src="(.*?)"', shown)[1]
        assert source.startswith("data:image/png;" if name == "paper" else "/s/_/"), name
        if name == "survey":
            logo = api.get(source)
    assert (logo.content, logo["Content-Type"]) == (settings.INSTITUTION_LOGO.png, "image/png")
    assert logo["X-Content-Type-Options"] == "nosniff"
    assert logo["Content-Security-Policy"].startswith("default-src 'none'")
    assert not logo.cookies


def test_without_the_settings_no_page_gains_anything(paths, api):
    for path in paths.values():
        page = api.get(path)
        assert page.status_code == 200
        assert not re.search(r'institution[."]|logo\.png', page.text), path


def test_a_name_needs_no_logo(settings, survey, client):
    settings.INSTITUTION_NAME = NAME
    page = client.get(f"/s/{survey.slug}/").text
    assert f'<p class="institution"><span translate="no">{escape(NAME)}<' in page


def expect_logo(page):
    expect(page.locator(".institution")).to_have_text(NAME)
    logo = page.locator(".institution img")
    expect(logo).to_have_js_property("naturalWidth", 288)
    expect(logo).to_have_js_property("offsetHeight", 56)  # So its style has loaded too.


@pytest.mark.slow
def test_pages_with_a_logo_pass_axe_and_fit_a_phone(look, paths, browser, live_server):
    screen = {"viewport": {"width": 320, "height": 640}, "color_scheme": "dark"}
    with browser.new_context(**screen) as context:
        page = context.new_page()
        for name in ("survey", "arabic", "report", "login"):
            page.goto(live_server.url + paths[name])
            expect_logo(page)
            results = Axe().run(page, context=".institution", options={"runOnly": RULES})
            assert not results.violations_count, results.generate_report()
            assert page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.slow
@pytest.mark.any_database
def test_the_field_page_keeps_its_logo_offline_in_every_language(page, tmp_path):
    draw_logo().save(tmp_path / "logo.png")
    look = {"TWOCOIN_INSTITUTION_NAME": NAME, "TWOCOIN_INSTITUTION_LOGO": "logo.png"}
    with Instance(tmp_path, arguments=["--no-worker"], **look) as instance:
        load(page, f"{instance.url}/s/{instance.open_survey(translations=ARABIC)}/field/")
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")

    page.reload()
    expect_logo(page)
    page.locator('#languages [hreflang="ar"]').click()
    expect(page.locator("h1")).to_contain_text(ARABIC["ar"]["title"])
    expect_logo(page)
