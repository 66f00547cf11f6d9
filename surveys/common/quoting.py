"""Quotes users' text in a message, so that it stays short and cannot steer a terminal."""

import unicodedata
from collections.abc import Sequence

# These are control characters, line breaks, and the marks that reorder the text after them.
_ACTIVE_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
_ACTIVE_DIRECTIONS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def make_inert(text: str) -> str:
    """Spell out the characters that a terminal would obey instead of showing."""
    return "".join(
        ascii(character)[1:-1]
        if unicodedata.category(character) in _ACTIVE_CATEGORIES
        or unicodedata.bidirectional(character) in _ACTIVE_DIRECTIONS
        else character
        for character in text
    )


def quote(text: str) -> str:
    return f'"{make_inert(text if len(text) <= 60 else text[:57] + "...")}"'


def quote_all(texts: Sequence[str], most: int = 12) -> str:
    shown = ", ".join(map(quote, texts[:most]))
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"
