"""List a survey's languages, and choose one for a request. No choice is stored or logged."""

from dataclasses import dataclass

from django.http import HttpRequest
from django.utils.translation.trans_real import parse_accept_lang_header

from surveys.common.languages import (
    BUILT_IN,
    identify_writing,
    is_rtl,
    name_in_english,
    name_in_itself,
)
from surveys.models import Survey


@dataclass(frozen=True)
class Language:
    """`name` is what the language calls itself."""

    tag: str
    name: str

    @property
    def direction(self) -> str:
        return "rtl" if is_rtl(self.tag) else "ltr"

    @property
    def english_name(self) -> str:
        return name_in_english(self.tag)

    @property
    def built_in(self) -> bool:
        return self.tag in BUILT_IN


def make_language(survey: Survey, tag: str) -> Language:
    return Language(tag, survey.translations.get(tag, {}).get("name") or name_in_itself(tag))


def list_languages(survey: Survey) -> list[Language]:
    """List the survey's own language, and then the rest by tag, as PostgreSQL keeps no order."""
    others = sorted(survey.translations.keys() - {survey.language})
    return [make_language(survey, tag) for tag in (survey.language, *others)]


def is_multilingual(survey: Survey) -> bool:
    return bool(survey.translations.keys() - {survey.language})


def choose_language(request: HttpRequest, survey: Survey, asked: str = "") -> Language:
    """Prefer the language `asked` for or in `?lang=`, then the browser's, then the survey's."""
    tags = [survey.language, *sorted(survey.translations)]
    if is_multilingual(survey):
        accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
        wishes = [asked or request.GET.get("lang", ""), *(tag for tag, q in accepted if q)]
        for wish in wishes:
            if tag := _match(wish, tags):
                return make_language(survey, tag)
    return make_language(survey, survey.language)


def _match(wish: str, tags: list[str]) -> str | None:
    """Find the wished tag itself, or else the most general one in its language and script."""
    exact = [tag for tag in tags if tag.lower() == wish.lower()]
    near = [tag for tag in tags if identify_writing(tag) == identify_writing(wish)]
    return next(iter(exact + sorted(near, key=len)), None)


def find_built_in(survey: Survey, tag: str) -> str:
    """Find the built-in language nearest to `tag`, or else one that the survey has, or English."""
    for wish in (tag, survey.language, *sorted(survey.translations)):
        if found := _match(wish, list(BUILT_IN)):
            return found
    return "en"
