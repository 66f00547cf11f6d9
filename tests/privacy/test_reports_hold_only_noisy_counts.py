"""A public report learns of background answers only through the noise."""

import re

import pytest

from analytics.disclosure.public_tables import draw_tables
from analytics.models import NoisyTable
from analytics.reports.public.publishing import publish_report, read_publication
from tests.helpers import fill, run_jobs
from tests.privacy.outputs import fetch_everything
from tests.reports.public.helpers import RESPONSES

BY_TEAM = {"question": "tabs", "by": ["team"], "hypothesis": "Teams differ."}
PLAN = [{"kind": kind, **BY_TEAM} for kind in ("breakdown", "regression")]
# Times, and the link and digest that differ from survey to survey.
PARTICULARS = re.compile(rb'[0-9a-f]{32,}|\d+ \w+ \d{4}(, [\d:]+)?|_at": "[^"]+')


@pytest.mark.django_db(transaction=True)
@pytest.mark.slow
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
    assert look_at([0] * 40 + [1] * 17 + [2] + [None] * 2) == [page, json]
    assert b"Teams differ." in page
    assert b'"ready": true' in json


@pytest.mark.django_db(transaction=True)
def test_equal_responses_give_different_cells_in_every_table(make_survey):
    def draw():
        survey = fill(make_survey(), RESPONSES)
        publish_report(survey, survey.owner)
        draw_tables(survey.pk)
        return list(NoisyTable.objects.filter(survey=survey).values_list("cells", flat=True))

    # Six draws of a table agree by chance less than once in a billion runs.
    tables = list(zip(*(draw() for _ in range(6)), strict=True))
    assert tables
    assert all(len(set(map(tuple, draws))) > 1 for draws in tables)
