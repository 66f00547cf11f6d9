"""The page that draws an arm in the browser, and the server's draw for those without scripts."""

import secrets
from collections.abc import Sequence

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from surveys.models import Arm, State
from surveys.respond.lookup import find_cached_survey, serve_cached
from surveys.respond.pages import render_survey
from surveys.respond.rendering import render_page
from surveys.translations.activation import use_language
from surveys.translations.choosing import choose_language


@require_safe
def show_survey_or_experiment(request: HttpRequest, slug: str) -> HttpResponse:
    """Serve either kind of link. Surveys come first, so that experiments do not slow them down."""
    try:
        return serve_cached(request, slug, render_survey)
    except Http404:
        return _show_experiment(request, slug)


def _show_experiment(request: HttpRequest, slug: str) -> HttpResponse:
    """Serve the page that draws an arm. It shows no title, which could give another arm away."""
    arms = _find_arms(slug)
    first, *others = [find_cached_survey(arm).survey for arm, _ in arms]
    context = {
        "memory": f"twocoin-arm:{slug}",
        "arms": " ".join(f"{arm}:{weight}" for arm, weight in arms),
        "draw": _keep_query(request, reverse("respond:draw", args=[slug])),
    }
    # A site that may frame only some arms would lose the people who draw the others.
    framed_by = [o for o in first.embed_origins if all(o in each.embed_origins for each in others)]
    with use_language(first, choose_language(request, first)):
        page = render_page("experiment", context, scripts=["draw"], framed_by=framed_by)
    return page.serve(request)


@require_safe
def draw_arm(request: HttpRequest, slug: str) -> HttpResponse:
    """Draw an arm at each visit, since with no cookie and no script nothing can remember it."""
    arm = pick_arm(_find_arms(slug))
    return HttpResponseRedirect(_keep_query(request, reverse("respond:survey", args=[arm])))


def pick_arm(arms: Sequence[tuple[str, int]]) -> str:
    return secrets.choice([slug for slug, weight in arms for _ in range(weight)])


def _find_arms(slug: str) -> list[tuple[str, int]]:
    """Find each opened arm's slug and weight."""
    arms = Arm.objects.filter(experiment__slug=slug).exclude(survey__status=State.DRAFT)
    if found := list(arms.values_list("survey__slug", "weight")):
        return found
    raise Http404


def _keep_query(request: HttpRequest, path: str) -> str:
    return f"{path}?{query}" if (query := request.GET.urlencode()) else path
