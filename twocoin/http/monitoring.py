"""The routes for load balancers and monitors: `/healthz`, `/healthz/worker` and `/metrics`."""

import os
import shutil
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from surveys.errors import error_response
from surveys.heartbeat import explain_blocked_worker, is_worker_behind
from surveys.models import Installation
from twocoin.hosting.environment import METRICS_FOLDER

# SQLite reuses the room in its log, so a small write can succeed for a while on a full disk.
MIN_FREE_BYTES = 1_000_000


def check_database(request: HttpRequest) -> JsonResponse:
    """Try a write, since a full or read-only database still answers reads. A failure gives 503."""
    if connection.vendor == "sqlite":
        folder = Path(connection.settings_dict["NAME"]).parent
        if shutil.disk_usage(folder).free < MIN_FREE_BYTES:
            return error_response(503, "unavailable", "The database's disk is full.", 2)
    Installation.objects.update(checked_at=timezone.now())
    return JsonResponse({"status": "ok"})


def check_worker(request: HttpRequest) -> JsonResponse:
    if is_worker_behind():
        detail = explain_blocked_worker() or "The worker has stopped or is behind."
        return error_response(503, "worker_behind", detail, 5)
    return JsonResponse({"status": "ok"})


def serve_metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer" and constant_time_compare(token.strip(), settings.METRICS_TOKEN):
        return _write_metrics(request.headers.get("Accept", ""))
    detail = "Send the header Authorization: Bearer, followed by TWOCOIN_METRICS_TOKEN."
    refusal = error_response(401, "not_authenticated", detail)
    refusal["WWW-Authenticate"] = "Bearer"
    return refusal


def _write_metrics(accept: str) -> HttpResponse:
    # These are imported here so that an instance without metrics never loads them.
    from prometheus_client import CollectorRegistry
    from prometheus_client.exposition import choose_encoder
    from prometheus_client.multiprocess import MultiProcessCollector

    from twocoin.http.backlog_metrics import BacklogCollector

    registry = CollectorRegistry()
    registry.register(BacklogCollector())
    if METRICS_FOLDER in os.environ:  # Only `twocoin serve` times requests.
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    encode, content_type = choose_encoder(accept)
    return HttpResponse(encode(registry), content_type)
