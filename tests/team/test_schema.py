"""Schemathesis, against our own schema on loopback. SCHEMA_EXAMPLES=200 makes it search longer."""

import os
from pprint import pformat

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import CHECKS, load_all_checks
from schemathesis.core.failures import FailureGroup

from analytics.experiments.building import WantedArm, create_experiment
from analytics.rehearsals.requests import request_rehearsal
from analytics.rehearsals.scenario import Scenario
from surveys.accounts.credentials import create_token
from tests.helpers import fill
from tests.team.furnished import make_finished_survey

pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("SCHEMA_EXAMPLES", 5))
# Left out: that valid input is accepted, since a schema cannot say that a key must be a question's.
CHECKED = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]
# Chance seldom finds one.
VALID_QUERIES = {
    "/api/v1/planner/": {"share": 0.1, "respondents": 400},
    "/api/v1/planner/experiment/": {"design": ["two-coin", "direct"], "share": [0.3, 0.2]},
}


def destroys(operation):
    method, path = operation.method.lower(), operation.path
    return method == "delete" or path.endswith(("open/", "close/", "end/")), -len(path)


@pytest.mark.django_db(transaction=True)
def test_no_generated_request_gives_a_500_or_a_reply_outside_the_schema(
    live_server, make_draft, make_survey, owner, outsider
):
    owner.is_superuser = True
    owner.save()
    finished, analysis, check = make_finished_survey(make_survey)
    rehearsal = request_rehearsal(finished, Scenario(100))
    without_holdout = fill(make_survey(), [({"tabs": 1}, 10)])
    surveys = [finished, without_holdout, make_draft(), make_survey(access="invitation")]
    slugs = [survey.slug for survey in surveys]
    experiment = create_experiment(owner, [WantedArm(make_survey(), 1) for _ in range(2)])
    headers = {"Authorization": f"Bearer {create_token(owner, 'test', False)}"}
    schema = schemathesis.openapi.from_url(f"{live_server.url}/api/v1/schema/")
    load_all_checks()
    checks = CHECKS.get_by_names(CHECKED)
    faults, succeeded = {}, set()

    def list_real_paths(operation):
        """Made-up names find nothing, so each request is also sent for things that exist."""
        number = check.pk if "checks" in operation.path else analysis.pk
        number = rehearsal.pk if "rehearsal" in operation.path else number
        real = {"number": number, "username": "outsider", "key": "tabs", "table": 1, "tag": "sw"}
        real = {name: value for name, value in real.items() if f"{{{name}}}" in operation.path}
        if "experiments/{slug}" in operation.path:
            return [{"slug": experiment.slug}]
        if "{slug}" in operation.path:
            return [{**real, "slug": slug} for slug in slugs]
        return [real] if real else []

    def probe(operation):
        modes = [
            operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode
        ]

        @settings(
            max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
        )
        @given(st.one_of(modes))
        def send(case):
            if operation.label not in succeeded:
                case.query = VALID_QUERIES.get(operation.path, case.query)
            for path in [case.path_parameters, *list_real_paths(operation)]:
                case.path_parameters = path
                response = case.call(headers=headers)
                if response.status_code < 300:
                    succeeded.add(operation.label)
                try:
                    case.validate_response(response, checks=checks)
                except FailureGroup as group:
                    for fault in group.exceptions:
                        cause = f"{operation.label}: {fault.title} {fault.message[:300]}"
                        faults[cause] = (case.body, case.query, path)

        send()

    operations = sorted((result.ok() for result in schema.get_all_operations()), key=destroys)
    for operation in operations:
        probe(operation)

    assert not faults, pformat(faults)
    assert {each.label for each in operations if each.method.lower() == "get"} - succeeded == set()
