"""Turn a JSON error into a page, if a person and not a script is going to see it."""

import re

from django.http import HttpRequest, HttpResponseBase, HttpResponseNotAllowed, HttpResponseRedirect
from django.utils import translation

from surveys.common.languages import BUILT_IN
from surveys.errors import error_response
from surveys.respond.completion import split_fragment
from surveys.respond.lookup import recall_survey
from surveys.respond.own_coins import read_form
from surveys.respond.rendering import render_page, throws_coins
from surveys.translations.activation import use_language
from surveys.translations.choosing import choose_language

# A link that was typed or cut from a sentence may lack its final slash or end in punctuation.
# The quantifiers are possessive, or every hyphen would be tried as the end of the slug.
_TYPED_LINK = re.compile(r"/s/++([a-z0-9-]{1,50}+)(/own-coins|/check|/field)?\W*+")


def explain_problem(request: HttpRequest, error: HttpResponseBase) -> HttpResponseBase:
    if isinstance(error, HttpResponseNotAllowed):  # Django's reply has no body.
        refusal = error_response(405, "method_not_allowed", f"This address takes {error['Allow']}.")
        refusal["Allow"] = error["Allow"]
        return refusal
    path = request.path_info
    posted = request.method == "POST" and path.endswith("/own-coins/")
    is_page = posted or (request.method in ("GET", "HEAD") and not path.endswith("/submit"))
    if not is_page or error["Content-Type"] != "application/json":
        return error
    address, fragment = split_fragment(path)
    if typed := _TYPED_LINK.fullmatch(address.lower()):
        meant = f"/s/{typed[1]}{typed[2] or ''}/"
        if meant != path:
            # The redirect drops the query, because a panel may have put its ids there.
            return HttpResponseRedirect(meant + fragment)

    passing = error.status_code == 429 or error.status_code >= 500
    survey = recall_survey(path.split("/")[2]) if passing or posted else None
    entered = read_form(request) if posted and passing else None
    context = {
        "status": error.status_code,
        "passing": passing,
        "posted": posted,
        "coins": survey is None or throws_coins(survey.get_questions()),
        "entered": list(entered.lists()) if entered else [],
    }
    with (
        use_language(survey, choose_language(request, survey))
        if survey
        else translation.override(_choose_built_in(request))
    ):
        page = render_page(
            "problem",
            context,
            allow=["form-action"] if posted else [],
            framed_by=survey.embed_origins if survey else [],
        )
    response = page.serve(request, error.status_code)
    if "Retry-After" in error:
        response["Retry-After"] = error["Retry-After"]
    return response


def _choose_built_in(request: HttpRequest) -> str:
    language = translation.get_language_from_request(request).split("-")[0]
    return language if language in BUILT_IN else "en"
