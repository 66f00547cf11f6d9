"""The errors for a file that cannot be used, and a safe way to quote its text in them."""

import unicodedata
from collections.abc import Sequence

SAVE_AGAIN = 'Save it as "CSV UTF-8" or as an Excel workbook (.xlsx).'
# These are control characters, line breaks, and the marks that reorder the text after them.
_ACTIVE_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
_ACTIVE_DIRECTIONS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


class TableError(ValueError):
    """A file cannot be used. The message names the cause in one line, for whoever brought it."""


class TooManyRows(TableError):
    """The file is past the caller's limit. Only the caller knows what to advise."""

    def __init__(self, most: int, whole: str = "The file") -> None:
        super().__init__(f"{whole} has more than the limit of {most:,} rows.")


class SeveralSheets(TableError):
    """More than one sheet has the wanted columns. A caller may offer a way to choose."""

    def __init__(self, sheets: Sequence[str]) -> None:
        self.cause = f"More than one sheet could be meant: {quote_all(sheets)}."
        super().__init__(
            f"{self.cause} Hide the others, or save the one that you need as a file of its own."
        )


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
