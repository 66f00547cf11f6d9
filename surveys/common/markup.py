"""Owners' Markdown as HTML that runs nothing, loads nothing and stays small."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from django.core.exceptions import ValidationError
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from markdown_it import MarkdownIt
from markdown_it.token import Token

from surveys.common.direction import find_direction, involves_rtl, isolate_numbers, isolate_plain

# A reference is written once and copied into each link that uses it, so the length of a text
# does not bound the size of its page. This limit on the links does.
MAX_LINK_CHARACTERS = 50_000
_LINK_TAG = '<a href="" target="_blank" rel="noreferrer"></a>'
_SCHEMES = ("http://", "https://", "mailto:", "tel:")
# Marks that act anywhere in common dialects, then those that act at the start of a line.
_ACTIVE = re.compile(r"[\\`*_\[\]<>|&#~$^@{}]|^[-+=:]|(?<=\d)[.)](?= |$)")


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(_SCHEMES)


# With the rule for images turned off, an image becomes a link to the image.
_markdown = _Markdown("commonmark", {"html": False, "breaks": True}).disable("image")


def validate_markdown(text: str) -> None:
    links = _list_links(_markdown.parse(text))
    size = sum(len(_LINK_TAG) + len("".join(map(str, link.attrs.values()))) for link in links)
    if size > MAX_LINK_CHARACTERS:
        raise ValidationError(
            f"Written out, the links in this text come to over {MAX_LINK_CHARACTERS:,} characters. "
            "Use fewer or shorter links."
        )


def render_markdown(text: str) -> SafeString:
    return _render(text, get_language())


@lru_cache(maxsize=128)  # The own-coins form is rendered afresh for everyone who asks.
def _render(text: str, language: str) -> SafeString:
    tokens = _markdown.parse(text)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            # The page has its own h1, and a skipped level misleads a screen reader.
            token.tag = "h2"
    for link in _list_links(tokens):
        # Leaving the page would clear the answers chosen so far.
        link.attrs.update(target="_blank", rel="noreferrer")
    if involves_rtl(text):
        _set_directions(tokens)
    return SafeString(_markdown.renderer.render(tokens, _markdown.options, {}))


def _list_links(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        yield from (child for child in token.children or () if child.type == "link_open")


def _set_directions(tokens: Sequence[Token]) -> None:
    """Give each paragraph, heading, list or quotation the direction of its own words."""
    block, texts = Token("", "", 0), list[Token]()
    for token in tokens:
        texts += [child for child in token.children or () if child.type == "text"]
        if token.level == 0 and token.nesting == 1:
            block, texts = token, []
        elif token.level == 0 and token.nesting == -1:
            block.attrs["dir"] = find_direction(" ".join(text.content for text in texts))
            if block.attrs["dir"] == "rtl":
                for text in texts:
                    text.type, text.content = "html_inline", isolate_numbers(text.content)


def strip_markdown(text: str) -> str:
    """Return the words that respondents read as plain lines, with each link's address."""
    words = ""
    numbers: list[int | None] = []  # The next number of each open list. Bullets have none.
    for token in _markdown.parse(text):
        if token.type.endswith("_list_open"):
            numbers.append(int(token.attrs.get("start", 1)) if token.tag == "ol" else None)
        elif token.type.endswith("_list_close"):
            numbers.pop()
        elif token.type == "list_item_open":
            number = numbers.pop()
            words += "• " if number is None else f"{number}. "
            numbers.append(None if number is None else number + 1)
        elif token.content:
            words += (_strip_inline(token.children) if token.children else token.content) + "\n"
    return words.strip()


def _strip_inline(tokens: Sequence[Token]) -> str:
    words, address, start = "", "", 0
    for token in tokens:
        if token.type == "link_open":
            address = _markdown.normalizeLinkText(str(token.attrs["href"]))
            start = len(words)
        elif token.type == "link_close":
            address = re.sub("^(mailto|tel):", "", address)
            words += "" if words[start:].endswith(address) else f" ({address})"
        else:
            words += "\n" if token.type.endswith("break") else token.content
    return words


def escape_markdown(text: str) -> str:
    """Write one line of Markdown that reads as `text` and does nothing else."""
    return isolate_plain(_ACTIVE.sub(r"\\\g<0>", " ".join(text.split())))


def quote_markdown(text: str) -> str:
    return "\n>\n".join(f"> {escape_markdown(line)}" for line in text.splitlines() if line.strip())
