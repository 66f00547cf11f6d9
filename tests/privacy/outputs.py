"""Everything that an owner can fetch about a survey, found from the routes themselves."""

import io
import re
import zipfile

from django.urls import reverse

from analytics.admin.urls import urlpatterns as analytics_pages
from analytics.analyses.requests import list_analyses
from analytics.api.urls import urlpatterns as analytics_routes
from analytics.experiments import urls as experiments
from analytics.holdouts.checks import list_checks
from analytics.rehearsals.requests import list_rehearsals
from analytics.reports.public.publishing import read_publication
from surveys.admin.urls import urlpatterns as survey_pages
from surveys.api.urls import urlpatterns as survey_routes
from surveys.definition.analyses.spec import KINDS
from surveys.translator import urls as translator

CSRF_TOKEN = re.compile(rb'name="csrfmiddlewaretoken" value="\w+"')
MOST_TABLES = 4


def list_addresses(survey):
    home = reverse("survey:home", args=[survey.pk])
    routes = [reverse("admin:surveys_survey_changelist"), f"{home}change/", f"{home}delete/"]
    routes += [f"{home}{page.pattern}" for page in survey_pages + analytics_pages]
    routes += [
        f"{home}{page.pattern}" for page in experiments.survey_pages + translator.survey_pages
    ]
    routes += [
        f"/api/v1/{route.pattern}" for route in experiments.api_routes + translator.api_routes
    ]
    routes += [f"/api/v1/{route.pattern}" for route in survey_routes + analytics_routes]
    values = list_values(survey)
    addresses = [address for route in routes for address in fill_in(route, values)]
    revealed = range(2, 2 * sum(q.hides_answer for q in survey.get_questions()) + 1, 2)
    addresses += [f"{home}projector/?slide={number}" for number in revealed]
    publication = read_publication(survey)
    addresses += [url for link in survey.report_links.all() for url in (link.url, link.json_url)]
    return [*addresses, *filter(None, [publication.url, publication.json_url])]


def list_values(survey):
    """What can stand for each variable part of a route."""
    return {
        "<slug:slug>": [survey.slug],
        "<slug:key>": [q.key for q in survey.get_questions() if q.hides_answer],
        "<slug:kind>": list(KINDS),
        "<slug:by>/<int:place>": [f"{q.key}/0" for q in survey.get_questions().background],
        "<username:username>": [survey.owner.username],
        "analyses/<int:number>": [f"analyses/{job.pk}" for job in list_analyses(survey)],
        "checks/<int:number>": [f"checks/{job.pk}" for job in list_checks(survey)],
        "rehearsal/<int:number>": [f"rehearsal/{job.pk}" for job in list_rehearsals(survey)],
        "report-links/<int:number>": ["report-links/1"],
        "<tag>": [survey.language, *survey.translations],
        "<str:tag>": [survey.language, *survey.translations],
        "all-surveys/<int:number>": [f"all-surveys/{survey.pk}"],
        "notices/<int:number>": ["notices/1"],
        "<int:table>": range(1, MOST_TABLES + 1),
        "plan/<int:number>/<int:total>": ["plan/1/1"],
    }


def fill_in(route, values):
    addresses = [route]
    for part in (part for part in values if part in route):
        addresses = [a.replace(part, str(value)) for a in addresses for value in values[part]]
    assert not any("<" in address for address in addresses), f"Say what can stand in {route}."
    return addresses


def fetch_everything(owner_client, api, survey):
    # Some downloads are themselves recorded. Each call sees its own entries, all at one time.
    downloads = survey.audit_entries.filter(action__startswith="downloaded")
    downloads.delete()
    outputs, addresses = {}, list_addresses(survey)
    for address in addresses:
        downloads.update(at=survey.created_at)
        client = api if address.startswith("/api/") else owner_client
        response = client.get(address)
        if target := response.get("Location"):
            if target in addresses:  # It is fetched in its own turn.
                outputs[address] = target.encode()
                continue
            response = client.get(target, follow=True)
        assert response.status_code < 500, address
        outputs[address] = CSRF_TOKEN.sub(b"", unpack(response.getvalue()))
    # A redirect that was not followed may have left a message for the next page.
    outputs["last messages"] = CSRF_TOKEN.sub(b"", owner_client.get(addresses[0]).content)
    return outputs


def unpack(content):
    """What a ZIP or a workbook holds, less the time at which it was written."""
    if not content.startswith(b"PK"):
        return content
    archive = zipfile.ZipFile(io.BytesIO(content))
    return b"".join(archive.read(name) for name in archive.namelist() if "docProps" not in name)
