"""Stored rows are found again by these keys. A changed one would draw fresh noise, or count a
test twice, in every database that exists."""

import pytest

from analytics.disclosure.public_tables import TableSpec
from analytics.holdouts.findings import Finding
from analytics.jobs import make_key
from analytics.models import Analysis, Family
from surveys.definition.analyses.spec import Spec
from tests.analytics.studies import BY_TEAM, RESPONSES, STUDY, ask
from tests.helpers import fill

WEB, OPS = {"team": "Web"}, {"team": "Ops"}


def test_a_finding_keeps_its_key():
    findings = Finding("tabs", WEB), Finding("tabs", WEB, OPS), Finding("tabs", other_question="b")
    assert [finding.key for finding in findings] == [
        "f08c4036b9c2feb59365dcc63a92690e",
        "d50bd3f20b55f1e95726c17a321b1a7f",
        "f5e11465e2f37290741181ceacc043f8",
    ]


def test_a_planned_analysis_keeps_the_order_of_fields_that_its_registration_digests():
    for own in ({"kind": "weights", "population": {"Web": 1}}, {"reference": WEB}):
        item = BY_TEAM | own | {"yes": ["Pay"]}
        assert list(Spec.from_json(item).to_json()) == list(item)


def test_a_published_table_keeps_its_key_in_the_ledger():
    assert TableSpec(("team",)).key == ":team"
    assert TableSpec(("team", "level"), "tabs").key == "tabs:team,level"


@pytest.mark.django_db(transaction=True)
def test_analyses_and_their_tests_keep_their_keys(api, make_survey):
    first = fill(make_survey(), [({"tabs": 1}, 30)])
    survey = fill(make_survey(questions=STUDY, previous_wave=first), RESPONSES)
    for spec in (
        {**BY_TEAM, "reference": OPS},
        {"kind": "associations"},
        {"kind": "regression", "question": "tabs", "by": ["team", "level"]},
        {**BY_TEAM, "kind": "weights", "population": {"Web": 0.2, "Data": 0.3, "Ops": 0.5}},
        {"kind": "waves", "question": "tabs"},
    ):
        ask(api, survey, spec)
    assert [analysis.key for analysis in Analysis.objects.all()] == [
        "ad0868779e023897efb1257b5c609be3",
        "e0daace996ae9384c405a5b16aef1a23",
        "796f64ffe3956f74751eb11ce4a492bf",
        "45f5dfeeb0bb5ee3549908e1f24be754",
        make_key({"kind": "waves", "question": "tabs"}, [first.pk, survey.pk], "everyone"),
    ]
    waves = sorted(make_key(str(wave.pk)) for wave in (first, survey))
    assert set(Family.objects.get().p_values) == {
        "140c92191b2694e32c63c89c761d0414",
        "3e9405987e2de346741b5cdac33364fe",
        "45b1cb4f791eeab2a3a714e606b188ad",
        "48d5cb4833f96753d7fcc222c22cab05",
        "b56fe7a7128fa0942a40c08be3d92896",
        "ea3739c04c73f094f8d9dedd65a10ee7",
        make_key("everyone", "tabs", "waves", waves),
    }
