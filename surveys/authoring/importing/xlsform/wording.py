"""Makes a form's labels, hints and notes fit Twocoin's plain texts."""

import html
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from surveys.authoring.importing.xlsform.languages import OWN, Languages, Wording
from surveys.authoring.importing.xlsform.rows import Changes, Option, Text, XlsRow
from surveys.definition.questions import MAX_CHOICE_TEXT
from surveys.translations.rules import fold_wording

REFERENCE = re.compile(r"\$\{[^}]{1,200}\}")
_HTML = re.compile(r"</?(?:span|font|b|i|u|em|strong|br|p|div|h[1-6])\b[^<>]{0,300}>", re.I)
_BREAK = re.compile("</?(?:br|p|div|h[1-6])\\b", re.I)
_ENTITY = re.compile("&(?:nbsp|amp|lt|gt|quot);")
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*\*|__|\*|_)([^\s*_](?:[^*_\n]{0,1000}[^\s*_])?)\1(?![\w*])")
_HEADING = re.compile(r"^#{1,6} ", re.MULTILINE)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f\ufffe\uffff]")


@dataclass(frozen=True)
class Writer:
    """Makes texts plain, and lists each change under the row that the text is from."""

    languages: Languages
    changes: Changes

    def write(self, row: XlsRow, text: Text, *, markdown: bool = False) -> Wording:
        if self.languages.lacks_own(text):
            self.changes.add(row, "A text that the main language lacks is taken from another.")
        wording = {}
        for tag, written in self.languages.word(text).items():
            plain = _HTML.sub(lambda found: " " if _BREAK.match(found[0]) else "", written)
            plain = plain if markdown else _EMPHASIS.sub(r"\2", _HEADING.sub("", plain))
            plain = _ENTITY.sub(lambda found: html.unescape(found[0]), plain)
            if plain != written:
                self.changes.add(row, "Its formatting is left out.")
            if REFERENCE.search(plain):
                self.changes.add(row, "Where it quotes an answer, it now has “…”.")
            plain = _CONTROL.sub(" ", REFERENCE.sub("…", plain))
            wording[tag] = plain.strip() if markdown else " ".join(plain.split())
        return {tag: each for tag, each in wording.items() if each} if wording.get(OWN) else {}

    def fit(self, row: XlsRow, wording: Wording, most: int, what: str) -> Wording:
        if any(len(each) > most for each in wording.values()):
            self.changes.add(row, f"{what} is cut to {most:,} characters.")
        return {
            t: s if len(s) <= most else f"{s[: most - 1].rstrip()}…" for t, s in wording.items()
        }

    def write_choices(
        self, row: XlsRow, options: Sequence[Option], parents: Sequence[Wording] = ()
    ) -> list[Wording]:
        """Write labels that differ in every language, since results know a choice by its label."""
        labels = [self.write(row, option.label) for option in options]
        if not all(labels):
            self.changes.add(row, "A choice that has no label shows its name.")
        names = [{OWN: " ".join(option.name.split())} for option in options]
        labels = [
            self.fit(row, label or name, MAX_CHOICE_TEXT, "A choice")
            for label, name in zip(labels, names, strict=True)
        ]
        places = [{OWN: str(place)} for place in range(1, len(options) + 1)]
        for tag in (OWN, *self.languages.others):
            for marks in filter(None, [parents, names, places]):
                if _tell_apart(labels, marks, tag):
                    self.changes.add(row, "Choices that read the same are told apart in brackets.")
        return labels


def _tell_apart(labels: list[Wording], marks: Sequence[Wording], tag: str) -> bool:
    shown = [label.get(tag, label[OWN]) for label in labels]
    counts = Counter(map(fold_wording, shown))
    for label, text, mark in zip(labels, shown, marks, strict=True):
        if counts[fold_wording(text)] > 1:
            ending = f" ({mark.get(tag, mark[OWN])[:60].strip()})"
            label[tag] = text[: MAX_CHOICE_TEXT - len(ending)].rstrip() + ending
    return len(counts) < len(labels)


def join_wordings(parts: Sequence[Wording], separator: str) -> Wording:
    """Join texts in each language. A part that is not translated stays in the survey's own."""
    filled = [part for part in parts if part]
    tags = dict.fromkeys(tag for part in filled for tag in part)
    return {tag: separator.join(part.get(tag, part[OWN]) for part in filled) for tag in tags}
