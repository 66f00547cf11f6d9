"""Reads a column of randomized answers: yes or no, one of several choices, or a list's count."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from analytics.data_files.cells import LIKELY_CODE, MISSING, NO, YES, Cells, fold
from analytics.data_files.numbers import read_number
from surveys.common.quoting import quote, quote_all
from surveys.common.spreadsheets.errors import TableError

_MOST_SHOWN = 6


@dataclass(frozen=True)
class AnswerColumn:
    """`reports` holds 1 for yes, 0 for no and -1 for a missing answer."""

    reports: NDArray[np.int8]
    note: str | None


def read_answers(cells: Cells, yes: Sequence[str] = ()) -> AnswerColumn:
    """Read yeses and noes. If the column has no usual coding, `yes` names what means yes."""
    if cells.labels:
        cells, yes = _put_labels(cells, yes)
    values = {text: fold(text) for text in cells.list_values("answers")}
    meaning_yes = _choose_yes(cells, values, yes)
    codes = {text: folded in meaning_yes for text, folded in values.items()}
    note = None
    if meaning_yes != YES:
        note = f"In {quote(cells.name)}, " + " and ".join(
            f"{quote_all(texts)} means {meaning}"
            for meaning, code in (("yes", True), ("no", False))
            if (texts := [text for text in codes if codes[text] == code])
        )
    return AnswerColumn(cells.recode(codes, -1, np.int8), note and f"{note}.")


def _put_labels(cells: Cells, yes: Sequence[str]) -> tuple[Cells, list[str]]:
    """Replace codes by their labels, since a 0 may be labelled Yes. `yes` may name either."""
    spelled = {text: cells.labels.get(text, text) for text in cells.list_values()}
    named = [spelled[text] for value in yes for text in cells.find_spellings(spelled, value)]
    texts = np.array([spelled.get(text, "") for text in cells.texts.tolist()], cells.texts.dtype)
    return replace(cells, texts=texts, labels={}), named or list(yes)


def _choose_yes(cells: Cells, values: dict[str, str], yes: Sequence[str]) -> frozenset[str]:
    found = frozenset(values.values())
    named = found & {fold(text) for text in yes}
    usual = found <= YES | NO
    # With --yes 2, a column of nothing but 1s must not be read as all yes.
    if usual and named <= YES and (named or not yes or found & NO):
        return YES
    if usual and named and named <= NO:
        return NO
    others = found - named
    if named and (others <= NO or (len(others) == 1 and _could_mean_no(min(others), named))):
        return named
    raise TableError(
        f"Column {quote(cells.name)} holds {_describe_values(cells, values)}"
        + _advise(found, named, yes)
    )


def _could_mean_no(value: str, yes: frozenset[str]) -> bool:
    """Say whether a column's other value can mean no. Beside 1, a 2 can, but not -99 or text."""
    if value in YES - {"1"} or LIKELY_CODE.fullmatch(value):
        return False
    return read_number(value) is not None or any(read_number(text) is None for text in yes)


def _describe_values(cells: Cells, values: dict[str, str]) -> str:
    first_spellings = {folded: text for text, folded in reversed(values.items())}
    texts = [text for text, folded in values.items() if first_spellings[folded] == text]
    shown = ", ".join(cells.locate(text) for text in texts[:_MOST_SHOWN])
    more = len(texts) - _MOST_SHOWN
    return f"{shown} and {more:,} other values" if more > 0 else shown


def _advise(found: frozenset[str], named: frozenset[str], yes: Sequence[str]) -> str:
    if yes and not named:
        return f", but not {quote_all(yes)}, which --yes says means yes."
    if len(found) <= 2 and not yes:
        return ", which is not yes/no, Y/N, true/false or 1/0. Say which means yes: --yes VALUE."
    return (
        ", which is more than a yes and a no. Name each code for no answer with --missing VALUE, "
        "remove rows that are not responses, and if need be say which means yes: --yes VALUE."
    )


def read_choices(cells: Cells, choices: Sequence[str]) -> tuple[NDArray[np.int32], list[str]]:
    """Return each row's choice, or -1 if it has none, and the choices' labels.

    A choice may be named N/A, which is then no missing value.
    """
    texts = [text for text in cells.list_texts() if text]
    codes: dict[str, int] = {}
    for code, choice in enumerate(choices):
        for text in cells.find_spellings(texts, choice):
            if codes.setdefault(text, code) != code:
                both = quote(choices[codes[text]]), quote(choice)
                raise TableError(f"The choices {' and '.join(both)} are the same. Name each once.")
    for text in texts:
        if text not in codes and text.lower() not in MISSING:
            raise TableError(
                f"Column {quote(cells.name)} holds {cells.locate(text)}, which is none of the "
                f"choices {quote_all(choices)}. Add it to --choices, or name it with --missing."
            )
    if not codes:
        raise TableError(f"Column {quote(cells.name)} holds no answers: every cell is missing.")
    labels = [cells.labels.get(choice, choice) for choice in choices]
    distinct = len(set(labels)) == len(labels)
    return cells.recode(codes, -1, np.int32), labels if distinct else list(choices)


def merge_choices(
    cells: Cells, codes: NDArray[np.int32], labels: Sequence[str], yes: Sequence[str]
) -> tuple[AnswerColumn, int]:
    """Return the answers to "was it one of `yes`?", and the number of choices that `yes` names."""
    chosen = set()
    for value in yes:
        spellings = fold(value), fold(cells.labels.get(value, value))
        if not (named := {code for code, label in enumerate(labels) if fold(label) in spellings}):
            raise TableError(f"--yes {quote(value)} is none of the choices {quote_all(labels)}.")
        chosen |= named
    if len(chosen) == len(labels):
        raise TableError("--yes names every choice. Leave at least one that means no.")
    reports = np.where(codes < 0, -1, np.isin(codes, list(chosen))).astype(np.int8)
    named_labels = quote_all([labels[code] for code in sorted(chosen)])
    note = f"In {quote(cells.name)}, {named_labels} means yes, and every other choice no."
    return AnswerColumn(reports, note), len(chosen)


def read_counts(cells: Cells, items: int) -> NDArray[np.float64]:
    """Read how many of a list's statements apply to each row, or NaN."""
    counts = {}
    for text in cells.list_values("answers"):
        # In SPSS and Stata, a code such as 1 may be labelled with the count 0.
        label = read_number(cells.labels.get(text, text))
        count = read_number(text) if label is None else label
        if count is None or count not in range(items + 2):
            raise TableError(
                f"Column {quote(cells.name)} holds {cells.locate(text)}, but with --items {items} "
                f"an answer is a whole number from 0 to {items + 1}. If it means no answer, name "
                "it with --missing."
            )
        counts[text] = count
    return cells.recode(counts, math.nan, np.float64)
