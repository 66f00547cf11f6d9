"""Render a respondent's page in its language, with its content security policy."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Self

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString

from surveys.common.dates import format_datetime
from surveys.common.direction import is_page_rtl
from surveys.common.markup import render_markdown
from surveys.definition.questionnaire import Questionnaire
from surveys.definition.questions import Question
from surveys.models import State, Survey
from surveys.models.survey import MARKDOWN_FIELDS
from surveys.respond.assets import Document, hash_for_browser, load_assets
from surveys.respond.completion import list_placeholders
from surveys.respond.cover import list_guides, measure_cover, show_epsilon
from surveys.respond.form import Form
from surveys.respond.form_sections import arrange_sections
from surveys.respond.routing.needs import has_routing
from surveys.translations.activation import find_stand_in, use_language
from surveys.translations.choosing import Language, choose_language, is_multilingual, list_languages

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
    """Render a page. List each script before its importer, since an import carries no hash."""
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


@dataclass(frozen=True)
class SurveyPages:
    """Renders a survey's pages in one language and one state, or as an owner's preview."""

    survey: Survey
    language: Language
    state: State = State.OPEN
    preview: bool = False

    @classmethod
    def for_request(cls, request: HttpRequest, survey: Survey, asked: str = "") -> Self:
        return cls(survey, choose_language(request, survey, asked), survey.state)

    def render(
        self,
        template: str,
        context: Mapping[str, object],
        *,
        form: Form | None = None,
        scripts: Sequence[str] = (),
        allow: Iterable[str] = (),
    ) -> Document:
        """Render a page. A preview can neither connect nor post, whatever its script tries."""
        with self.translate(form) as described:
            styles = {
                "style": True,
                "questionnaire": described["compact"],
                "languages": described["languages"] or not self.language.built_in,
            }
            joined = "_".join(name for name, needed in styles.items() if needed)
            extras = {
                "check": template == "check",
                "methods": described["guides"],
                "pictures": described["pictures"],
                "search": "search" in scripts,
            }
            switch_query = f"page={template}&" if self.preview else ""
            return render_page(
                template,
                {**described, "switch_query": switch_query, **context},
                scripts=scripts,
                styles=[joined, *(name for name, needed in extras.items() if needed)],
                allow=() if self.preview else allow,
                framed_by=() if self.preview else self.survey.embed_origins,
            )

    def render_in_each_language(
        self, template: str, context: Mapping[str, object], form: Form | None = None
    ) -> list[tuple[Language, SafeString]]:
        """Render a part for `parts/each_language.html`, starting with this page's language."""
        parts = []
        for language in sorted(list_languages(self.survey), key=lambda each: each != self.language):
            with replace(self, language=language).translate(form) as described:
                html = render_to_string(f"respond/{template}.html", {**described, **context})
            parts.append((language, html))
        return parts

    @contextmanager
    def translate(self, form: Form | None = None) -> Iterator[dict[str, Any]]:
        """Activate the language, and yield the context that all the templates share."""
        with use_language(self.survey, self.language) as shown:
            questions = shown.get_questions()
            yield {
                **_describe_survey(shown),
                **(describe_form(replace(form, questions=questions)) if form else {}),
                "guides": list_guides(questions, by_hand=bool(form and form.own)),
                "pictures": list(shown.get_pictures()) if form else [],
                "picture_folder": "" if self.preview else find_picture_folder(shown),
                "links": self._list_links(),
                "state": self.state,
                "preview": self.preview,
                "language": self.language,
                "owners_interface": find_stand_in() is not None,
            }

    def _list_links(self) -> dict[str, str]:
        names = (*LINKED_PAGES, "submit", "completion")
        links = {name: reverse(f"respond:{name}", args=[self.survey.slug]) for name in names}
        # The address that takes a response must not name a language.
        links["send"] = f"{links['own_coins']}?send"
        query = f"lang={self.language.tag}" if is_multilingual(self.survey) else ""
        for name in LINKED_PAGES:
            if self.preview:
                links[name] = f"?page={name}&{query}".rstrip("&")
            elif query and not (name == "own_coins" and list_placeholders(self.survey)):
                links[name] += f"?{query}"
        return links


def describe_form(form: Form) -> dict[str, object]:
    return {
        "own": form.own,
        "fields": [field for field in form.fields if field.is_asked],
        "randoms": [field for field in form.fields if field.question.is_random],
        "sections": arrange_sections(form),
    }


def _describe_survey(survey: Survey) -> dict[str, object]:
    questions, coins = survey.get_questions(), survey.get_design()
    sizes = {len(question.choices) for question in questions.with_coins}
    return {
        "survey": survey,
        "coins": throws_coins(questions),
        "offers_own_coins": offers_own_coins(survey),
        "has_halves": any(question.has_halves for question in questions),
        "routed": has_routing(questions),
        "compact": any(map(_needs_frames, questions)),
        "direct": bool(questions.direct),
        "background": bool(questions.background),
        "yes_no": 0 in sizes or not sizes,
        "choice_covers": [measure_cover(coins, size) for size in sorted(sizes - {0})],
        "skippable": not all(question.required for question in questions),
        "private_skippable": any(q.mechanism.thrown and not q.required for q in questions),
        "placeholders": list_placeholders(survey),
        "invited": survey.access == Survey.Access.INVITATION,
        "method": coins,
        "cover": measure_cover(coins),
        "private_count": len(questions.private),
        "epsilon_total": show_epsilon(survey.epsilon_total),
        "epsilon_over_waves": show_epsilon(survey.epsilon_over_waves),
        "opens": format_datetime(survey.opens_at, survey.time_zone),
        "languages": list_languages(survey) if is_multilingual(survey) else [],
        **{name: render_markdown(getattr(survey, name)) for name in MARKDOWN_FIELDS},
    }


def _needs_frames(question: Question) -> bool:
    """Only background and yes/no coin questions outside any section do without frames."""
    plain = question.forms_groups or (question.uses_coins and not question.choices)
    return bool(question.section) or not plain


def throws_coins(questions: Questionnaire) -> bool:
    """Tell whether coins or a wheel replace answers. A draft that asks nothing shows its coins."""
    return any(each.mechanism.thrown for each in questions.outcomes) or not questions.outcomes


def offers_own_coins(survey: Survey) -> bool:
    """Tell whether the owner wants that form, and real dice or coins can copy every wheel."""
    return survey.own_coins and not survey.get_questions().unthrowable


def find_picture_folder(survey: Survey) -> str:
    return reverse("respond:picture", args=[survey.slug, "_"]).removesuffix("_")
