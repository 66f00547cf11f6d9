"""The form without a script: the respondent throws real coins and enters what they dictate."""

import random
import re
import secrets
from dataclasses import replace
from urllib.parse import parse_qs, urlencode

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.datastructures import MultiValueDict
from django.utils.encoding import iri_to_uri
from django.views.decorators.http import require_http_methods, require_safe

from surveys.ballot_box.casting import AlreadyStored
from surveys.ballot_box.receipt_digests import knows_every_receipt, was_received
from surveys.ballot_box.submissions import Submission
from surveys.definition.ballot_layout import MAX_SUBMISSION_BYTES
from surveys.errors import Refused, error_response
from surveys.models import State, Survey
from surveys.respond.assets import Document
from surveys.respond.clients import find_client_address
from surveys.respond.completion import (
    find_completion,
    is_proof,
    list_placeholders,
    make_proof,
    read_token,
)
from surveys.respond.form import Form
from surveys.respond.lookup import find_cached_survey
from surveys.respond.rendering import SurveyPages, offers_own_coins
from surveys.respond.routing.draws import UNDRAWN, Draw, list_weights
from surveys.respond.routing.hiding_styles import write_hiding_styles
from surveys.respond.submit import SentResponse, store_responses

_CORRECTABLE = {
    "empty",
    "missing_answer",
    "wrong_value",
    "missing_consent",
    "invitation_missing",
    "invitation_invalid",
    "not_open",
}


def render_own_coins(pages: SurveyPages, form: Form | None = None, **context: object) -> Document:
    """Render the form. If none is given, a preview draws one version and other pages hold all."""
    if form is None:
        questions = pages.survey.get_questions()
        form = Form(questions, own=True, draw=Draw.make(questions) if pages.preview else UNDRAWN)
    context |= {"drawn": form.draw.to_text(), "inline_style": write_hiding_styles(form)}
    context.setdefault("id", secrets.token_hex(16))
    return pages.render("own_coins", context, form=form, allow=["form-action"])


@require_http_methods(["GET", "HEAD", "POST"])
def answer_with_own_coins(request: HttpRequest, slug: str) -> HttpResponse:
    survey = _find_survey(slug)
    if request.method != "POST":
        # A panel's form posts to its own address, so that address must not name a language.
        if list_placeholders(survey) and ("form" not in request.GET or "lang" in request.GET):
            return _name_form(request)
        if _lacks_name(request, survey):
            return _name_form(request, request.GET.get("lang", ""))
        return _serve_blank_form(request, survey)
    posted = read_form(request)
    if posted is None:
        return error_response(413, "too_large", "A submission holds at most 16 kB.")
    invitation = read_token(posted.get("invitation", ""))
    # This is no response: the survey page or the language switch is passing on its values.
    if posted and posted.keys() <= {"invitation", "lang"}:
        if "lang" in posted and "form" not in request.GET:
            return _name_form(request, status=307)
        if _lacks_name(request, survey):
            return _name_form(request, request.GET.get("lang", ""), status=307)
        return _serve_blank_form(request, survey, invitation, posted.get("lang", ""))
    draw = Draw.from_text(survey.get_questions(), posted.get("drawn", ""))
    form = Form(survey.get_questions(), own=True, draw=draw, entered=dict(posted.lists()))
    try:
        new = _cast(survey, posted, form, invitation, find_client_address(request))
    except Refused as refusal:
        if refusal.code not in _CORRECTABLE:
            raise
        pages = SurveyPages.for_request(request, survey)
        again = _render_again(pages, posted, form, invitation, refusal)
        return again.serve(request, refusal.status)
    thanks = reverse("respond:thanks", args=[slug, make_proof(survey)])
    return HttpResponseRedirect(thanks if new else f"{thanks}?again", status=303)


@require_safe
def thank(request: HttpRequest, slug: str, proof: str) -> HttpResponse:
    survey = _find_survey(slug)
    if not is_proof(survey, proof):
        raise Http404
    again = "again" in request.GET
    # Over plain HTTP browsers omit this header. Then assume a frame if any site may embed it.
    place = request.headers.get("Sec-Fetch-Dest", "iframe" if survey.embed_origins else "")
    framed = place == "iframe"
    scripts = ["completion", "fragment", "thanks"] if list_placeholders(survey) else []
    pages = SurveyPages.for_request(request, survey)
    context = {
        "own": True,
        "completion": find_completion(survey),
        "framed": framed,
        "translated": pages.render_in_each_language("parts/thanks", {"again": again}),
    }
    response = pages.render("thanks", context, scripts=scripts).serve(request)
    stays = survey.completion_code or survey.closing_message or again or framed or scripts
    if survey.completion_url and not stays:
        # After a 303, the policy's `form-action` would block the panel's own redirects.
        response["Refresh"] = f"0; url={iri_to_uri(survey.completion_url)}"
    return response


def read_form(request: HttpRequest) -> MultiValueDict[str, str] | None:
    """Read the posted fields, or return None if the body is too large."""
    length = request.META.get("CONTENT_LENGTH") or "0"
    if not re.fullmatch("[0-9]{1,9}", length) or int(length) > MAX_SUBMISSION_BYTES:
        return None
    return MultiValueDict(parse_qs(request.body.decode(errors="replace"), keep_blank_values=True))


def _find_survey(slug: str) -> Survey:
    survey = find_cached_survey(slug).survey
    if not offers_own_coins(survey):
        raise Http404
    return survey


def _lacks_name(request: HttpRequest, survey: Survey) -> bool:
    """Tell whether the URL still needs its random name, which keeps the form's draws the same."""
    return not request.GET.get("form") and bool(list_weights(survey.get_questions()))


def _name_form(request: HttpRequest, language: str = "", status: int = 302) -> HttpResponse:
    query = {"form": secrets.token_hex(16)} | ({"lang": language} if language else {})
    return HttpResponseRedirect(f"{request.path}?{urlencode(query)}", status=status)


def _hash_name(survey: Survey, purpose: str, name: str) -> str:
    return salted_hmac(purpose, f"{survey.pk}:{name}", algorithm="sha256").hexdigest()


def draw_for_form(survey: Survey, name: str) -> Draw:
    """Derive the draws from the name and the secret key, since a proxy may log the name."""
    source = random.Random(_hash_name(survey, "twocoin.draws", name))
    return Draw.make(survey.get_questions(), source)


def _serve_blank_form(
    request: HttpRequest, survey: Survey, invitation: str = "", asked: str = ""
) -> HttpResponse:
    """Serve a form that has the same id after Back, so that its response cannot count twice.

    The browser's cache usually sees to that. But a panel's form posts to its own address, which
    evicts it from the cache. That address therefore holds a random name. The id is a keyed hash of
    the name, because a proxy may log the address.
    """
    name = request.GET.get("form", "")
    draw = draw_for_form(survey, name)
    once = (list_placeholders(survey) and name) or secrets.token_hex(16)
    document = render_own_coins(
        SurveyPages.for_request(request, survey, asked),
        Form(survey.get_questions(), own=True, draw=draw),
        invitation=invitation,
        id=_hash_name(survey, "twocoin.form", once)[:32],
        switch_query=f"{urlencode({'form': name})}&" if draw.values else "",
    )
    response = document.serve(request)
    response["Cache-Control"] = "private, no-cache"
    return response


def _cast(
    survey: Survey, posted: MultiValueDict[str, str], form: Form, invitation: str, address: str
) -> bool:
    """Store the response, and return whether it is new."""
    # Unknown keys are passed on, so that the ballot box refuses them by name.
    answers: dict[str, object] = {
        name.removeprefix("answer."): None for name in posted if name.startswith("answer.")
    }
    # An answer that does not apply is refused too, until its author has been told so.
    given = [*form.applying.values(), *([] if "leave_out" in posted else form.list_unwanted())]
    answers |= {field.key: field.read_answer() for field in given}
    sent = {"id": posted.get("id"), "answers": answers, "invitation": invitation}
    submission = Submission.from_fields(sent)
    if was_received(survey, submission.id):
        return False
    if survey.consent and posted.get("consent") != "yes":
        raise Refused("missing_consent", "This survey needs your consent.", 400)
    optional = not any(each.question.required and not each.question.is_random for each in given)
    if optional and not any(each.is_filled for each in given) and posted.get("empty") != "yes":
        raise Refused("empty", "No question has been answered.", 400)
    try:
        store_responses(survey.slug, [SentResponse(address, submission)])
    except AlreadyStored:
        return False
    return True


def _render_again(
    pages: SurveyPages,
    posted: MultiValueDict[str, str],
    form: Form,
    invitation: str,
    refusal: Refused,
) -> Document:
    """Keep the id, the draws and what was entered, so that nobody throws a second time."""
    pages = replace(pages, state=State(refusal.extra.get("state", pages.state)))
    form = replace(form, missing=form.list_faulty())
    context = {
        "returned": True,
        "uncounted": knows_every_receipt(pages.survey),
        "id": posted["id"],
        "missing": form.missing,
        "unwanted": [field.name for field in form.list_unwanted()],
        "agreed": posted.get("consent") == "yes",
        "empty": refusal.code == "empty",
        "invitation": invitation,
        "invitation_refused": refusal.code.startswith("invitation"),
    }
    translated = pages.render_in_each_language("parts/returned", context, form)
    return render_own_coins(pages, form, translated=translated, **context)
