"""Take a response that is sent as JSON, and give out the completion code once it is stored."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST

from surveys.ballot_box.casting import AlreadyStored, cast_ballots
from surveys.ballot_box.receipt_digests import knows_every_receipt, was_received
from surveys.ballot_box.submissions import Submission
from surveys.definition.ballot_layout import MAX_SUBMISSION_BYTES
from surveys.errors import Refused, error_response
from surveys.models import Receipt
from surveys.respond.clients import check_limit, count_stored, read_client_address
from surveys.respond.completion import find_completion, is_proof, make_proof
from surveys.respond.lookup import find_cached_survey

# `twocoin serve` stores responses in batches before this view runs. Under this key of the WSGI
# environment, which no header can set, it leaves what storing raised, or None.
OUTCOME = "twocoin.outcome"


@dataclass(frozen=True)
class SentResponse:
    address: str
    submission: Submission


def read_response(environ: Mapping[str, Any], read: Callable[[int], bytes]) -> SentResponse:
    length = environ.get("CONTENT_LENGTH") or ""
    if length.isdecimal() and int(length) > MAX_SUBMISSION_BYTES:
        raise Refused("too_large", "A submission holds at most 16 kB.", 413)
    submission = Submission.from_json(read(MAX_SUBMISSION_BYTES))
    return SentResponse(read_client_address(environ), submission)


def store_responses(slug: str, batch: Sequence[SentResponse]) -> None:
    """Commit the whole batch, or raise and commit none of it."""
    addresses = [sent.address for sent in batch]
    try:
        check_limit(slug, addresses)
    except Refused:
        # A retry stores nothing, so it is acknowledged even past the limit.
        ids = [sent.submission.id for sent in batch]
        if Receipt.objects.filter(survey__slug=slug, id__in=ids).exists():
            raise AlreadyStored from None
        raise
    cast_ballots(slug, [sent.submission for sent in batch])
    count_stored(slug, addresses)


@require_POST
def submit(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        if OUTCOME not in request.META:
            store_responses(slug, [read_response(request.META, request.read)])
        elif error := request.META[OUTCOME]:
            raise error
    except AlreadyStored:
        return HttpResponse(b'{"status": "already_stored"}', "application/json")
    return HttpResponse(b'{"status": "stored"}', "application/json", status=201)


@require_POST
def reveal_completion(request: HttpRequest, slug: str) -> JsonResponse:
    """Give the completion code for a response's id, or for the proof that a browser keeps."""
    survey = find_cached_survey(slug).survey
    given = Submission.from_json(request.read(MAX_SUBMISSION_BYTES)).id
    if not (is_proof(survey, given.hex) or was_received(survey, given)):
        detail = "No response is known under this id."
        return error_response(404, "not_found", detail, certain=knows_every_receipt(survey))
    reply = {"completion": find_completion(survey), "proof": make_proof(survey)}
    return JsonResponse({"status": "stored", **reply})
