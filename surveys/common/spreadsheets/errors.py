"""The errors for a file that cannot be used."""

from collections.abc import Sequence

from surveys.common.quoting import quote_all

SAVE_AGAIN = 'Save it as "CSV UTF-8" or as an Excel workbook (.xlsx).'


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
