"""Template filters that give an owner's text its own direction, whatever the page's is."""

import re
from unicodedata import bidirectional

from django.template import Library
from django.template.defaultfilters import stringfilter
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from surveys.common.languages import is_rtl

register = Library()

# Right-to-left text borrows Latin words far more often than the reverse, so under half is enough.
_RTL_SHARE = 0.4
_RTL = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
_RTL_LETTER = re.compile(_RTL)
_OWNERS_PART = re.compile(rf"(?<=“)[^“”]+(?=”)|{_RTL}(?:[^“”:;·]*{_RTL})?\??")
_GROUPED_NUMBER = re.compile(r"\+?\(?\d[\d \u00a0().-]{5,}\d")
_START = {"ltr": "\N{LEFT-TO-RIGHT ISOLATE}", "rtl": "\N{RIGHT-TO-LEFT ISOLATE}"}
_END = "\N{POP DIRECTIONAL ISOLATE}"


@register.filter("direction")
@stringfilter
def find_direction(text: str) -> str:
    """Take the direction of most words. `dir="auto"` takes the first, which may be a brand."""
    if not _RTL_LETTER.search(text):
        return "ltr"
    words = [kind for word in text.split() if (kind := _classify(word))]
    return "rtl" if len(words) - words.count("L") >= _RTL_SHARE * len(words) > 0 else "ltr"


def _classify(word: str) -> str | None:
    return next((kind for kind in map(bidirectional, word) if kind in ("L", "R", "AL")), None)


def is_page_rtl() -> bool:
    """Find the page's direction. Django knows that of only a few languages, and of no script."""
    return is_rtl(get_language() or "en")


def involves_rtl(text: str) -> bool:
    """Say whether the text or its page runs from right to left."""
    return is_page_rtl() or bool(_RTL_LETTER.search(text))


@register.filter
@stringfilter
def isolate(text: str) -> SafeString:
    """Write the HTML for an owner's text, such as a title, a question or a choice."""
    if not involves_rtl(text):
        return conditional_escape(text)
    direction = find_direction(text)
    content = isolate_numbers(text) if direction == "rtl" else text
    return format_html('<bdi dir="{}">{}</bdi>', direction, content)


def isolate_numbers(text: str) -> SafeString:
    """Write HTML in which a phone number's groups keep their order among right-to-left words."""
    return SafeString(_GROUPED_NUMBER.sub(r'<bdi dir="ltr">\g<0></bdi>', conditional_escape(text)))


def isolate_plain(text: str) -> str:
    """Isolate a text with Unicode's marks. Unlike `<bdi>`, they work in SVG and Markdown too."""
    if not _RTL_LETTER.search(text):
        return text
    text = _GROUPED_NUMBER.sub(rf"{_START['ltr']}\g<0>{_END}", text)
    return isolate_as(text, find_direction(text))


def drop_isolates(text: str) -> str:
    return text.translate(dict.fromkeys(map(ord, [*_START.values(), _END])))


def isolate_as(text: str, direction: str) -> str:
    return f"{_START[direction]}{text}{_END}"


@register.filter
@stringfilter
def isolate_parts(sentence: str) -> str:
    """Isolate the owner's words, quoted or not, inside one of Twocoin's own sentences."""
    return _OWNERS_PART.sub(lambda part: isolate_plain(part[0]), sentence)
