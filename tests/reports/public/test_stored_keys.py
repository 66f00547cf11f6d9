"""A table is found again by its key. Under another spelling it would draw fresh noise."""

from analytics.models import NoisyTable
from tests.analytics.studies import RESPONSES, STUDY
from tests.reports.public.helpers import add_nothing, publish


def test_ledger_keys_costs_and_cells_are_stored_as_in_release_1(api, make_closed):
    tables = [
        {"by": ["team"]},
        {"by": ["level", "team"]},
        {"question": "tabs", "by": ["level"]},
    ]
    publish(api, make_closed(RESPONSES, questions=STUDY), add_nothing, tables=tables)

    assert list(NoisyTable.objects.values_list("key", "cost", "cells")) == [
        (":team", 333_334, [400, 400, 400, 0]),
        (":team,level", 333_333, [200, 200, 0] * 3 + [0, 0, 0]),
        ("tabs:level", 333_333, [340, 260, 0] * 2 + [0, 0, 0]),
    ]
