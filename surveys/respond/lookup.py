"""Find a survey with one plain query, and keep its rendered pages until its row changes."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property

from django.db import connection
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from surveys.definition.pictures import Picture
from surveys.models import State, Survey
from surveys.models.survey import SHORT_COLUMNS
from surveys.respond.assets import FOREVER, Document
from surveys.respond.rendering import SurveyPages
from surveys.translations.choosing import Language, choose_language

Renderer = Callable[[SurveyPages], Document]
MAX_CACHED_SURVEYS = 128
# The ORM would take longer to build this query than the rest of the request takes.
_SELECT_ROW = f"""
    SELECT {", ".join(map(connection.ops.quote_name, SHORT_COLUMNS))}
    FROM {Survey._meta.db_table} WHERE slug = %s AND status <> %s
"""


@dataclass(frozen=True)
class CachedSurvey:
    row: tuple[object, ...]
    survey: Survey
    pages: dict[Hashable, Document] = field(default_factory=dict)

    @cached_property
    def pictures(self) -> dict[str, Picture]:
        return self.survey.get_pictures()

    def render_once(self, render: Renderer, language: Language) -> Document:
        state = self.survey.state
        if (key := (render, state, language)) not in self.pages:
            self.pages[key] = render(SurveyPages(self.survey, language, state))
        return self.pages[key]


_cache: dict[str, CachedSurvey] = {}


def find_cached_survey(slug: str) -> CachedSurvey:
    with connection.cursor() as cursor:
        cursor.execute(_SELECT_ROW, [slug, State.DRAFT.value])
        row = cursor.fetchone()
    if row is None:
        _cache.pop(slug, None)
        raise Http404
    cached = _cache.get(slug)
    if cached is None or cached.row != row:
        if len(_cache) >= MAX_CACHED_SURVEYS:
            _cache.clear()
        survey = get_object_or_404(Survey.objects.exclude(status=State.DRAFT), slug=slug)
        cached = _cache[slug] = CachedSurvey(row, survey)
    return cached


def recall_survey(slug: str) -> Survey | None:
    """Return the survey as it was last seen. Error pages use this while the database is down."""
    cached = _cache.get(slug)
    return cached.survey if cached else None


@require_safe
def serve_cached(request: HttpRequest, slug: str, render: Renderer) -> HttpResponse:
    cached = find_cached_survey(slug)
    return cached.render_once(render, choose_language(request, cached.survey)).serve(request)


@require_safe
def serve_picture(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    if not (picture := find_cached_survey(slug).pictures.get(name)):
        raise Http404
    return HttpResponse(picture.content, "image/webp", headers={"Cache-Control": FOREVER})
