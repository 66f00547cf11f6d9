"""Everything that an owner can fetch about a survey, found from the routes themselves."""

import io
import re
import zipfile

from django.urls import reverse

from analytics.admin.urls import urlpatterns as analytics_pages
from analytics.analyses import list_analyses
from analytics.api.urls import urlpatterns as analytics_routes
from analytics.publishing.publications import read_publication
from surveys.admin.urls import urlpatterns as survey_pages
from surveys.api.urls import urlpatterns as survey_routes

CSRF_TOKEN = re.compile(rb'name="csrfmiddlewaretoken" value="\w+"')


def list_addresses(survey):
    home = reverse("survey:home", args=[survey.pk])
    addresses = [reverse("admin:surveys_survey_changelist"), f"{home}change/", f"{home}delete/"]
    addresses += [f"{home}{page.pattern}" for page in survey_pages + analytics_pages]
    addresses += [
        f"/api/v1/{route.pattern}".replace("<slug:slug>", survey.slug)
        for route in survey_routes + analytics_routes
    ]
    addresses += [
        address.replace("<int:number>", str(analysis.pk)).replace("<int:table>", "1")
        for address in addresses
        for analysis in list_analyses(survey)
        if "analyses/<int:number>" in address
    ]
    publication = read_publication(survey)
    addresses += filter(None, [publication.url, publication.json_url])
    return [address for address in addresses if "<" not in address]


def fetch_everything(owner_client, api, survey):
    outputs = {}
    for address in list_addresses(survey):
        response = (api if address.startswith("/api/") else owner_client).get(address, follow=True)
        assert response.status_code < 500, address
        outputs[address] = CSRF_TOKEN.sub(b"", unpack(response.getvalue()))
    return outputs


def unpack(content):
    """What a ZIP or a workbook holds, less the time at which it was written."""
    if not content.startswith(b"PK"):
        return content
    archive = zipfile.ZipFile(io.BytesIO(content))
    return b"".join(archive.read(name) for name in archive.namelist() if "docProps" not in name)
