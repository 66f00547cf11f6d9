import pytest
from django.urls import reverse

from tests.analytics.studies import ask
from tests.browser.owning import log_in
from tests.helpers import fill
from tests.reports.public.helpers import add_nothing, publish

pytestmark = pytest.mark.slow

LONG = "Customer success and professional services, in Europe, the Middle East and Africa (EMEA)"
QUESTIONS = [
    {"key": "tabs", "text": "Do you prefer tabs over spaces?"},
    {"key": "team", "text": "Your team", "kind": "background", "choices": [LONG, "Web"]},
]
# The labels whose every line lies inside the chart.
WHOLE_LABELS = """(chart) => [...chart.querySelectorAll("span, text")].filter((label) => {
    const box = chart.getBoundingClientRect(), text = new Range();
    text.selectNodeContents(label);
    const { left, right } = text.getBoundingClientRect();
    return left >= box.left - 1 && right <= box.right + 1;
}).map((label) => label.textContent)"""
TICKS = ["0%", "25%", "50%", "75%", "100%"]


def test_a_long_label_is_shown_whole_at_any_width(page, live_server, make_survey, api):
    responses = [({"tabs": tabs, "team": team}, 200) for tabs in (0, 1) for team in (0, 1)]
    survey = fill(make_survey(questions=QUESTIONS), responses)
    breakdown = {"question": "tabs", "by": ["team"]}
    analysis = ask(api, survey, {"kind": "breakdown", **breakdown})
    report = publish(api, survey, add_nothing, tables=[breakdown])["url"]
    log_in(page, live_server.url, "owner")

    for address, figures in (
        (reverse("survey:analysis", args=[survey.pk, analysis["id"]]), ""),
        (report[report.index("/r/") :], ": 40% to 60%"),
    ):
        page.goto(live_server.url + address)
        for width in (360, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            labels = page.locator(".tc-chart").last.evaluate(WHOLE_LABELS)
            assert labels == [LONG + figures, "Web" + figures, *TICKS]
