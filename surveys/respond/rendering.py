"""Render a respondent's page in its language, with its content security policy."""

import re
from collections.abc import Iterable, Mapping, Sequence

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString

from surveys.common.dates import format_datetime
from surveys.common.direction import is_page_rtl
from surveys.common.markup import render_markdown
from surveys.definition.questions import Question
from surveys.models import Survey
from surveys.models.survey import MARKDOWN_FIELDS
from surveys.respond.assets import Document, hash_for_browser, load_assets
from surveys.respond.completion import list_placeholders
from surveys.respond.cover import list_guides, measure_cover, show_epsilon
from surveys.respond.form_fields import Field, complete_fields
from surveys.respond.form_sections import arrange_sections
from surveys.respond.lookup import find_picture_folder
from surveys.respond.routing.needs import has_routing
from surveys.translations.activation import find_stand_in, use_language
from surveys.translations.choosing import Language, is_multilingual, list_languages, make_language

LINKED_PAGES = ("survey", "own_coins", "check", "notice")
_INDENTATION = re.compile(r"(<pre\b.*?</pre>)|(?<=\n)[ \n]+", re.DOTALL)


def render_page(
    template: str,
    context: Mapping[str, object],
    *,
    scripts: Sequence[str] = (),
    styles: Sequence[str] = ("style",),
    allow: Iterable[str] = (),
    framed_by: Sequence[str] = (),
) -> Document:
    """`scripts` must list each module before its importer, since an import carries no hash."""
    assets = load_assets()
    files = {
        "icon": assets["icon.svg"],
        "styles": [assets[f"{name}.css"] for name in styles],
        "scripts": [assets[f"{name}.js"] for name in scripts],
    }
    directives = {"default-src": "'none'", "base-uri": "'none'", "form-action": "'none'"}
    needed = ["style-src", "img-src", *(["script-src"] if scripts else []), *allow]
    directives |= dict.fromkeys(needed, "'self'")
    if style := context.get("inline_style"):
        directives["style-src"] += f" '{hash_for_browser(str(style).encode())}'"
    if context.get("pictures") and not context["picture_folder"]:
        directives["img-src"] += " data:"
    directives["frame-ancestors"] = " ".join(framed_by) or "'none'"
    headers = {
        "Content-Type": "text/html; charset=utf-8",
        "Content-Security-Policy": "; ".join(map(" ".join, directives.items())),
    }
    if context.get("languages"):
        headers["Vary"] = "Accept-Language"
    html = render_to_string(f"respond/{template}.html", {**context, **files, "rtl": is_page_rtl()})
    return Document.from_bytes(_INDENTATION.sub(r"\1", html).encode(), headers)


def render_survey_page(
    survey: Survey,
    template: str,
    context: Mapping[str, object],
    *,
    language: Language | None = None,
    preview: bool = False,
    fields: Sequence[Field] = (),
    scripts: Sequence[str] = (),
    allow: Iterable[str] = (),
) -> Document:
    """A preview may neither connect nor post anywhere, whatever its script tries."""
    language = language or make_language(survey, survey.language)
    with use_language(survey, language) as shown:
        described = describe_page(shown, language, fields, preview)
        styles = {
            "style": True,
            "questionnaire": described["compact"],
            "languages": described["languages"] or not language.built_in,
        }
        joined = "_".join(name for name, needed in styles.items() if needed)
        extras = {
            "check": template == "check",
            "methods": described["guides"],
            "pictures": described["pictures"],
            "search": "search" in scripts,
        }
        return render_page(
            template,
            {**described, "switch_query": f"page={template}&" if preview else "", **context},
            scripts=scripts,
            styles=[joined, *(name for name, needed in extras.items() if needed)],
            allow=() if preview else allow,
            framed_by=() if preview else survey.embed_origins,
        )


def render_in_each_language(
    survey: Survey,
    template: str,
    context: Mapping[str, object],
    first: Language | None = None,
    fields: Sequence[Field] = (),
) -> list[tuple[Language, SafeString]]:
    """Render a part of a page in every language, for `parts/each_language.html`."""
    parts = []
    for language in sorted(list_languages(survey), key=lambda each: each != first):
        with use_language(survey, language) as shown:
            described = describe_page(shown, language, fields)
            html = render_to_string(f"respond/{template}.html", {**described, **context})
        parts.append((language, html))
    return parts


def describe_page(
    shown: Survey, language: Language, fields: Sequence[Field] = (), preview: bool = False
) -> dict[str, object]:
    """Build the templates' context. Call this inside `use_language`, with the survey it yields."""
    questions = shown.get_questions()
    fields = complete_fields(fields, questions)
    return {
        **_describe(shown, questions),
        "fields": [field for field in fields if field.is_asked],
        "randoms": [field for field in fields if field.is_random],
        "pictures": list(shown.get_pictures()) if fields else [],
        "picture_folder": "" if preview else find_picture_folder(shown),
        "guides": list_guides(questions, by_hand=any(field.own for field in fields)),
        "routed": has_routing(questions),
        "sections": arrange_sections(fields),
        "compact": any(map(_needs_frames, questions)),
        "links": _link(shown, language, preview),
        "preview": preview,
        "language": language,
        "languages": list_languages(shown) if is_multilingual(shown) else [],
        "owners_interface": find_stand_in() is not None,
    }


def _needs_frames(question: Question) -> bool:
    """Whether it needs the framed layout. A yes/no with coins and a background one do not."""
    special = question.has_own_method or (question.private and question.choices)
    return bool(question.section or question.direct or special)


def throws_coins(questions: Sequence[Question]) -> bool:
    """Whether coins or a wheel replace answers. A draft that asks nothing yet shows its coins."""
    asked = [each for each in questions if not each.forms_groups]
    return any(each.mechanism.thrown for each in asked) or not asked


def offers_own_coins(survey: Survey) -> bool:
    """The owner may want that form, but real dice or coins must be able to copy every wheel."""
    return survey.own_coins and not survey.get_questions().unthrowable


def _describe(survey: Survey, questions: Sequence[Question]) -> dict[str, object]:
    sizes = {len(each.choices) for each in questions if each.uses_coins}
    return {
        "survey": survey,
        "coins": throws_coins(questions),
        "offers_own_coins": offers_own_coins(survey),
        "has_halves": any(each.has_halves for each in questions),
        "direct": any(each.direct for each in questions),
        "background": any(each.background for each in questions),
        "yes_no": 0 in sizes or not sizes,
        "choice_covers": [measure_cover(survey.get_design(), size) for size in sorted(sizes - {0})],
        "skippable": not all(question.required for question in questions),
        "private_skippable": any(q.mechanism.thrown and not q.required for q in questions),
        "placeholders": list_placeholders(survey),
        "invited": survey.access == Survey.Access.INVITATION,
        "method": survey.get_design(),
        "cover": measure_cover(survey.get_design()),
        "private_count": sum(each.private for each in questions),
        "epsilon_total": show_epsilon(survey.epsilon_total),
        "epsilon_over_waves": show_epsilon(survey.epsilon_over_waves),
        "opens": format_datetime(survey.opens_at, survey.time_zone),
        **{name: render_markdown(getattr(survey, name)) for name in MARKDOWN_FIELDS},
    }


def _link(survey: Survey, language: Language, preview: bool) -> dict[str, str]:
    names = (*LINKED_PAGES, "submit", "completion")
    links = {name: reverse(f"respond:{name}", args=[survey.slug]) for name in names}
    # The address that takes a response must not name a language.
    links["send"] = f"{links['own_coins']}?send"
    query = f"lang={language.tag}" if is_multilingual(survey) else ""
    for name in LINKED_PAGES:
        if preview:
            links[name] = f"?page={name}&{query}".rstrip("&")
        elif query and not (name == "own_coins" and list_placeholders(survey)):
            links[name] += f"?{query}"
    return links
