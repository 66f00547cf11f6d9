"""Lists in English sentences."""

from collections.abc import Sequence
from itertools import groupby


def join_words(parts: Sequence[str], conjunction: str = "and") -> str:
    """Join as in "a, b and c". Django's `get_text_list` would follow the page's language."""
    return f" {conjunction} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def join_first(parts: Sequence[str], most: int = 4) -> str:
    """Name the first few and count the rest, as in "a, b and 3 more", but never "1 more"."""
    many = len(parts) > most + 1
    return join_words([*parts[:most], f"{len(parts) - most} more"] if many else parts)


def name_questions(numbers: Sequence[int]) -> str:
    """Name questions by their numbers, as in "questions 1, 3 to 8 and 10"."""
    parts = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return f"{'questions' if len(numbers) > 1 else 'question'} {join_words(parts)}"
