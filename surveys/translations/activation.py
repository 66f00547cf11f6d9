"""Put gettext and a survey's own texts into one of its languages."""

import gettext
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from itertools import zip_longest
from typing import Any

from django import template
from django.template.base import NodeList, Parser, Token
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from django.utils.translation import trans_real

from surveys.common.direction import drop_isolates, isolate_as
from surveys.common.languages import BUILT_IN, is_rtl
from surveys.definition.conditions import Condition
from surveys.definition.pictures import Picture
from surveys.models import Survey
from surveys.translations.choosing import Language, find_built_in
from surveys.translations.sentences import PLACEHOLDER, list_sentences
from surveys.translations.texts import SURVEY_TEXTS, Translation

# Django has no public way to activate a catalogue that is not a file.
_active: Any = trans_real._active  # type: ignore[attr-defined]


class OwnersCatalogue(gettext.NullTranslations):
    """A gettext catalogue of an owner's sentences.

    Where the owner has left a gap, it falls back to the survey's own language, and then to a
    built-in one.
    """

    def __init__(self, survey: Survey, tag: str, html: bool) -> None:
        super().__init__()
        self.tag, self.html = tag, html
        self.built_in = find_built_in(survey, tag)
        related = self.built_in == tag.split("-")[0]
        known = list_sentences()
        self.sentences = {
            known[key].message: (text, source)
            for source in ([tag] if related else [survey.language, tag])
            for key, text in survey.translations.get(source, {}).get("interface", {}).items()
            if key in known
        }

    def to_language(self) -> str:
        return self.tag

    def gettext(self, message: str) -> str:
        if message in self.sentences:
            text, source = self.sentences[message]
            return self._quote(self._isolate(text, source))
        text = trans_real.translation(self.built_in).gettext(message)
        # Django's own messages, such as date formats, are not sentences.
        return self._isolate(text, self.built_in) if re.search(r"\w \w", text) else text

    def _isolate(self, text: str, source: str) -> str:
        """Isolate a sentence that runs against the page, or its full stop would change sides."""
        if is_rtl(source) == is_rtl(self.tag):
            return text
        return isolate_as(text, "rtl" if is_rtl(source) else "ltr")

    def _quote(self, text: str) -> str:
        """Escape an owner's text, which Django would take for safe markup and a format string."""
        if self.html:
            return SafeString(PLACEHOLDER.sub(r"%(\1)s", escape(text).replace("%", "&#37;")))
        if PLACEHOLDER.search(text):
            return PLACEHOLDER.sub(r"%(\1)s", text.replace("%", "%%"))
        return text


@contextmanager
def use_language(survey: Survey, language: Language, *, html: bool = True) -> Iterator[Survey]:
    """Yield a copy of the survey with its texts in `language`. Never save that copy.

    With `html`, gettext returns an owner's sentences escaped and marked as safe.
    """
    tag = language.tag
    with _activate(
        trans_real.translation(tag) if tag in BUILT_IN else OwnersCatalogue(survey, tag, html)
    ):
        yield _translate_survey(survey, Translation(survey, tag).shown)


def find_stand_in() -> str | None:
    """Find the built-in language that repeats warnings, if an owner's sentences are in use."""
    catalogue = getattr(_active, "value", None)
    owners = isinstance(catalogue, OwnersCatalogue) and catalogue.sentences
    return catalogue.built_in if catalogue and owners else None


@contextmanager
def _activate(catalogue: gettext.NullTranslations) -> Iterator[None]:
    """Use a catalogue for a while. Django's `override` could not return to an owner's one."""
    earlier = getattr(_active, "value", None)
    _active.value = catalogue
    try:
        yield
    finally:
        if earlier is None:
            del _active.value
        else:
            _active.value = earlier


def _translate_survey(survey: Survey, translation: Mapping[str, Any]) -> Survey:
    if not translation:
        return survey
    shown = copy(survey)
    for name in SURVEY_TEXTS:
        if getattr(survey, name) and name in translation:
            setattr(shown, name, translation[name])
    questions = translation.get("questions", {})
    shown.questions = [_lay_over(item, questions.get(item["key"], {})) for item in survey.questions]
    labels = {
        item["key"]: dict(zip(_list_labels(item), _list_labels(laid), strict=True))
        for item, laid in zip(survey.questions, shown.questions, strict=True)
    }
    for item in shown.questions:
        if "within" in item:
            item["parents"] = [labels[item["within"]][parent] for parent in item["parents"]]
        if "pictures" in item:
            item["pictures"] = _translate_pictures(item, labels[item["key"]])
        for name in item.keys() & {"show_if", "section_if"}:
            item[name] = Condition.from_json(item[name]).relabel(labels).to_json()
    return shown


def _list_labels(question: Mapping[str, Any]) -> list[str]:
    listed = [*question.get("choices", ()), *question.get("items", ())]
    return [*listed, question.get("not_applicable", "")]


def _translate_pictures(question: Mapping[str, Any], labels: Mapping[str, str]) -> list[Any]:
    pictures = [Picture.from_json(each) for each in question["pictures"]]
    return [
        Picture(each.image, alt or each.alt, each.beside and labels[each.beside]).to_json()
        for each, alt in zip_longest(pictures, question.get("alts", ()))
    ]


def _lay_over(question: Mapping[str, Any], translated: Mapping[str, Any]) -> dict[str, Any]:
    """Replace a question's texts by their translations. A text that has none stays as it is."""
    shown = {**question, **translated}
    if "method" in translated:
        shown["method"] = {**question["method"], **translated["method"]}
    if "items" in translated:
        items = zip(translated["items"], question["items"], strict=True)
        shown["items"] = [item or original for item, original in items]
    if "choices" in translated:
        pairs = zip(translated["choices"], question["choices"], strict=True)
        labels = [label or original for label, original in pairs]
        # With an outdated label left out, its original may read like another's translation.
        shown["choices"] = labels if len(set(labels)) == len(labels) else question["choices"]
    return shown


register = template.Library()


class AlsoBuiltInNode(template.Node):
    """Keeps a warning readable in Twocoin's words, whatever an owner's translation makes of it."""

    def __init__(self, nodelist: NodeList) -> None:
        self.nodelist = nodelist

    def render(self, context: template.Context) -> SafeString:
        shown = self.nodelist.render(context)
        if (tag := find_stand_in()) is None:
            return shown
        with _activate(trans_real.translation(tag)):
            built_in = self.nodelist.render(context)
        direction = "rtl" if is_rtl(tag) else "ltr"
        untranslated = built_in == drop_isolates(shown)
        return format_html(
            '{} <span class="built-in" lang="{}" dir="{}">{}</span>',
            "" if untranslated else shown,
            tag,
            direction,
            built_in,
        )


@register.tag
def also_built_in(parser: Parser, token: Token) -> AlsoBuiltInNode:
    """Under an owner's translation of the interface, repeat the content in a built-in language."""
    nodelist = parser.parse(("end_also_built_in",))
    parser.delete_first_token()
    return AlsoBuiltInNode(nodelist)
