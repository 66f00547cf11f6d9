"""Lists in English sentences."""

from collections.abc import Sequence


def join_words(parts: Sequence[str], conjunction: str = "and") -> str:
    """Join as in "a, b and c". Django's `get_text_list` would follow the page's language."""
    return f" {conjunction} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def join_first(parts: Sequence[str], most: int = 4) -> str:
    """Name the first few and count the rest, as in "a, b and 3 more", but never "1 more"."""
    many = len(parts) > most + 1
    return join_words([*parts[:most], f"{len(parts) - most} more"] if many else parts)
