"""A public report learns of background answers only through the noise."""

import re

import pytest

from analytics.publishing.publications import publish_report, read_publication
from analytics.publishing.worker import draw_tables
from tests.helpers import fill, run_jobs
from tests.privacy.outputs import fetch_everything

BY_TEAM = {"question": "tabs", "by": ["team"], "hypothesis": "Teams differ."}
PLAN = [{"kind": kind, **BY_TEAM} for kind in ("breakdown", "regression")]
# Times, and the link and digest that differ from survey to survey.
PARTICULARS = re.compile(rb'[0-9a-f]{32,}|\d+ \w+ \d{4}(, [\d:]+)?|_at": "[^"]+')


@pytest.mark.django_db(transaction=True)
def test_equal_noisy_cells_give_equal_reports_whatever_the_background_answers(
    owner_client, api, make_survey
):
    def look_at(teams):
        responses = [({"tabs": n % 2, "team": team}, 1) for n, team in enumerate(teams)]
        survey = fill(make_survey(plan=PLAN), responses)
        run_jobs()
        publish_report(survey, survey.owner)
        draw_tables(survey.pk, lambda counts, scale: list(range(len(counts))))
        outputs, links = fetch_everything(owner_client, api, survey), read_publication(survey)
        return [PARTICULARS.sub(b"", outputs[url]) for url in (links.url, links.json_url)]

    page, json = look_at([0, 1] * 30)
    assert look_at([0] * 40 + [1] * 17 + [2] + [255] * 2) == [page, json]
    assert b"Teams differ." in page
    assert b'"ready": true' in json
