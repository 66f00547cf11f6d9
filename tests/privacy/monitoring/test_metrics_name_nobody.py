"""Metrics are labelled by names from the source code, and by nothing that a request brings."""

import re

import pytest
from django.urls import get_resolver

from tests.deployment.metrics.scraping import BEARER, REQUESTS, TOKEN, read_value, scrape
from tests.helpers import payload
from tests.instance import Instance
from twocoin.http.request_metrics import BUCKETS, name_route

KINDS = {"count", "closing", "retention", "scrub", "publication", "analysis", "check", "rehearsal"}


def list_route_names(patterns, prefix=""):
    for entry in patterns:
        if hasattr(entry, "url_patterns"):
            inner = f"{prefix}{entry.namespace}:" if entry.namespace else prefix
            yield from list_route_names(entry.url_patterns, inner)
        else:
            view = getattr(entry.callback, "view_class", entry.callback)
            yield prefix + (entry.name or f"{view.__module__}.{view.__name__}")


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/s/marker/submit", "respond:submit"),
        ("/s/marker/own-coins/done/marker/", "respond:thanks"),
        (f"/r/{'a' * 32}", "report:page"),
        ("/api/v1/surveys/marker/", "surveys.api.surveys.SurveyDetail"),
        ("/admin/surveys/survey/7/results/", "survey:results"),
        ("/static/marker.css", "static"),
        ("/marker", "unmatched"),
    ],
)
def test_a_route_is_named_without_its_values(path, name):
    assert name_route(path) == name


@pytest.mark.slow
def test_no_label_or_file_holds_a_path_a_survey_or_a_respondent(tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    settings = {"TWOCOIN_METRICS_TOKEN": TOKEN, "TMPDIR": str(temporary)}
    with Instance(tmp_path, arguments=["--no-worker"], **settings) as instance:
        http = instance.http
        http.headers.update({"User-Agent": "marker", "X-Forwarded-For": "203.0.113.9"})
        slugs = [instance.open_survey(title=f"Marker {number}") for number in range(2)]
        response = payload({"tabs": 1})

        def visit(slug):
            """Return the series that exist afterwards."""
            for rest in ("", "?lang=marker", "own-coins/", "privacy/", "marker", "field/"):
                http.get(f"/s/{slug}/{rest}")
            for path in (f"/{slug}", f"/r/{slug}", f"/static/{slug}", f"/admin/{slug}/"):
                http.get(path)
            http.request("PURGE", f"/s/{slug}/")
            for _ in range(2):
                http.post(f"/s/{slug}/submit", json=response)
            instance.results(slug)
            scrape(http)
            return {(sample.name, *sample.labels.items()) for sample in scrape(http)}

        series = visit(slugs[0])
        assert visit(slugs[1]) == series
        assert read_value(http, REQUESTS, route="respond:submit", status="201") == 2
        seen = [http.get("/metrics", headers=BEARER).content]
        seen += [path.read_bytes() for path in temporary.glob("twocoin-metrics-*/*")]

    allowed = {
        "route": {*list_route_names(get_resolver().url_patterns), "static", "unmatched"},
        "status": {str(status) for status in range(200, 600)},
        "le": {"+Inf", *(str(float(bound)) for bound in BUCKETS)},
        "kind": KINDS,
    }
    for _, *labels in series:
        for name, value in labels:
            assert value in allowed[name]
    assert len(seen) > 1
    traces = "|".join(["marker", *slugs, response["id"], "203.0.113.9", "127.0.0.1", TOKEN])
    assert not [content for content in seen if re.search(traces.encode(), content, re.IGNORECASE)]
