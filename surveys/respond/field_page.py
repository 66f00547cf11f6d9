"""The page for a shared or offline device, with its manifest and its service worker.

It is the survey page, but its scripts, static/respond/field*.js, keep responses on the device.
"""

import hashlib
import json
import re
from copy import copy
from dataclasses import replace

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from surveys.ballot_box.fieldwork import (
    can_go_into_field,
    check_can_go_into_field,
    describe_device_file,
)
from surveys.common.dates import format_datetime
from surveys.errors import Refused, error_response
from surveys.models import State, Survey
from surveys.respond.assets import Document, hash_for_browser, load_assets
from surveys.respond.lookup import find_cached_survey, serve_cached
from surveys.respond.pages import identify_survey, render_form
from surveys.respond.rendering import SurveyPages, find_picture_folder
from surveys.translations.choosing import list_languages

_SCRIPTS = ("field_store", "field_uploads", "field_file", "field_offline", "field_panel", "field")
_WORKER_HEADERS = {
    "Content-Type": "text/javascript; charset=utf-8",
    "Content-Security-Policy": "default-src 'none'; connect-src 'self'",
}
_ASSET_ADDRESS = re.compile(rb'(?:src|href)="(/s/_/[^"]+)"')


def _make_identity(survey: Survey) -> str:
    return hashlib.sha256(identify_survey(survey).encode()).hexdigest()[:16]


def render_field_page(pages: SurveyPages) -> Document:
    survey, identity = pages.survey, _make_identity(pages.survey)
    # The file's description would give the questions away before the survey opens.
    early = pages.state == State.SCHEDULED
    context = {
        "field_style": load_assets()["field.css"],
        "file": "" if early else json.dumps(describe_device_file(survey)),
        # The template calls this, so that the date is in the page's language.
        "closes": lambda: format_datetime(survey.closes_at, survey.time_zone),
        "device": {
            "database": f"twocoin:{survey.slug}:{identity}",
            "manifest": reverse("respond:field_manifest", args=[survey.slug]),
            "state": reverse("respond:field_state", args=[survey.slug, identity]),
            "worker": reverse("respond:field_worker", args=[survey.slug, identity]),
        },
    }
    # The own-coins form needs a network, and a browser gives a frame no lasting storage.
    shown = copy(survey)
    shown.own_coins, shown.embed_origins = False, []
    pages = replace(pages, survey=shown)
    return render_form(pages, "field/page", context, scripts=_SCRIPTS, allow=["manifest-src"])


@require_safe
def show_field_page(request: HttpRequest, slug: str) -> HttpResponse:
    survey = find_cached_survey(slug).survey
    try:
        check_can_go_into_field(survey)
    except Refused as refusal:
        page = SurveyPages.for_request(request, survey).render("field/refused", {"reason": refusal})
        return page.serve(request, refusal.status)
    return serve_cached(request, slug, render_field_page)


@require_safe
def serve_manifest(request: HttpRequest, slug: str) -> HttpResponse:
    survey = _find_survey(slug)
    address = reverse("respond:field", args=[slug])
    icons = [
        {
            "src": static(f"field/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    manifest = {
        "name": survey.title,
        "lang": survey.language,
        "start_url": address,
        "scope": address,
        "display": "standalone",
        "background_color": "#f6f5f1",
        "theme_color": "#0b6157",
        "icons": icons,
    }
    return JsonResponse(manifest, content_type="application/manifest+json")


@require_safe
def serve_worker(request: HttpRequest, slug: str, identity: str) -> HttpResponse:
    """Serve the worker. A browser keeps its copy if this fails, so a pause leaves it in place."""
    if _find_survey(slug, identity).state != State.OPEN:
        return error_response(409, "not_open", "Only an open survey can be stored on a device.")
    return serve_cached(request, slug, _render_worker)


@require_POST
def report_state(request: HttpRequest, slug: str, identity: str) -> HttpResponse:
    """Answer only a POST, so that no cache can answer in Twocoin's place."""
    return JsonResponse({"status": _find_survey(slug, identity).state})


def _find_survey(slug: str, identity: str | None = None) -> Survey:
    survey = find_cached_survey(slug).survey
    if identity not in (None, _make_identity(survey)) or not can_go_into_field(survey):
        raise Http404
    return survey


def _render_worker(start: SurveyPages) -> Document:
    """Render a worker that stores the page in every language, and starts each person in one."""
    survey = start.survey
    scope = reverse("respond:field", args=[survey.slug])
    cached = find_cached_survey(survey.slug)
    pages = {
        f"{scope}?lang={each.tag}": cached.render_once(render_field_page, each).plain
        for each in list_languages(survey)
    }
    used = {found.decode() for page in pages.values() for found in _ASSET_ADDRESS.findall(page)}
    assets = load_assets()
    files = {address: hash_for_browser(page) for address, page in pages.items()}
    files |= {asset.url: asset.integrity for asset in assets.values() if asset.url in used}
    folder = find_picture_folder(survey)
    files |= {
        folder + name: hash_for_browser(each.content) for name, each in cached.pictures.items()
    }
    copy = {"scope": scope, "start": f"{scope}?lang={start.language.tag}", "files": files}
    name = scope + hashlib.sha256(json.dumps(copy).encode()).hexdigest()[:16]
    head = f"const COPY = {json.dumps({'name': name, **copy})};\n"
    script = head.encode() + assets["field_worker.js"].document.plain
    return Document.from_bytes(script, _WORKER_HEADERS)
