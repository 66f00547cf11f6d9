"""The interface's own sentences, which an owner translates from English with {placeholders}.

Each has an id that never changes, and owners' translations are stored under it. The id is a digest
of the sentence's first wording, so a new sentence needs no registering. When you reword or remove
one, say so in `twocoin/locale/reworded.json`. It maps every name that a sentence used to have,
oldest first, to today's name or to null.
"""

import hashlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from babel.messages.pofile import read_po
from django.conf import settings

from surveys.common.lists import join_words

PLACEHOLDER = re.compile(r"\{(\w+)\}")
_BRACES = re.compile(r"\{[^{}]*\}|[{}]")


@dataclass(frozen=True)
class Sentence:
    """`message` is how gettext asks for it, and `context` explains a very short one.

    `name` is what the JSON of a definition calls it: its English, with any context.
    """

    id: str
    name: str
    message: str
    english: str
    context: str

    @property
    def key(self) -> str:
        """Its key in a translator's sheet."""
        return f"interface.{self.id}"


@cache
def list_sentences() -> dict[str, Sentence]:
    """List the sentences by id. They are read from the German catalogue, but any has them all."""
    with Path(settings.LOCALE_PATHS[0], "de", "LC_MESSAGES", "django.po").open("rb") as file:
        entries = [(str(entry.id), entry.context or "") for entry in read_po(file) if entry.id]
    first_names = {new: old for old, new in reversed(_read_reworded().items())}
    sentences = []
    for text, context in entries:
        english = re.sub(r"%\((\w+)\)s", r"{\1}", text).replace("%%", "%")
        name = f"{english} ({context})" if context else english
        message = f"{context}\x04{text}" if context else text
        digest = _digest(first_names.get(name, name))
        sentences.append(Sentence(digest, name, message, english, context))
    return {sentence.id: sentence for sentence in sentences}


@cache
def list_names() -> dict[str, str]:
    """Map every name that a sentence has or had to its id, even if it has been removed."""
    ids = {sentence.name: sentence.id for sentence in list_sentences().values()}
    return {old: ids[new] if new else _digest(old) for old, new in _read_reworded().items()} | ids


def is_removed(key: str) -> bool:
    """Tell whether this is the id of a sentence that respondents are no longer shown."""
    return bool(re.fullmatch("[0-9a-f]{8}", key)) and key not in list_sentences()


def _read_reworded() -> dict[str, str | None]:
    return dict(json.loads(Path(settings.LOCALE_PATHS[0], "reworded.json").read_bytes()))


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:8]


def identify_sentences(translation: Any) -> Any:
    """Replace a translation's sentence names by ids. Unknown names stay, to be refused later."""
    if not (isinstance(translation, dict) and isinstance(translation.get("interface"), dict)):
        return translation
    ids, given = list_names(), translation["interface"]
    found = {
        key: text for name, text in given.items() if not is_removed(key := ids.get(name, name))
    }
    return translation | {"interface": found}


def name_sentences(translation: Mapping[str, Any]) -> dict[str, Any]:
    """Replace a stored translation's sentence ids by the names that people and programs read."""
    named, stored = dict(translation), translation.get("interface", {})
    sentences = {each.name: stored[key] for key, each in list_sentences().items() if key in stored}
    named.pop("interface", None)
    return named | ({"interface": sentences} if sentences else {})


def find_placeholder_faults(english: str, translated: str) -> Iterator[str]:
    """Check that a translation states no other odds or group sizes than Twocoin fills in."""
    needed, given = Counter(_BRACES.findall(english)), Counter(_BRACES.findall(translated))
    if missing := list(needed - given):
        yield f"it lacks {join_words(missing, 'and')}. Copy each placeholder as it is."
    elif extra := list(given - needed):
        yield f"it has {extra[0][:40]}, which the original has not, or not so often."
    elif needed:
        # "1 time in 4" may well be said without a 1.
        stated, written = _list_numbers(english), _list_numbers(translated)
        if changed := sorted((stated ^ written) - {"1"}):
            yield f"its numbers must be the original's, and {changed[0][:20]} is in only one."
        elif re.search(r"\d[.,]?\{|\}[.,]?\d|\}\{", translated):
            yield "a digit or another placeholder touches a placeholder, and would change it."


def _list_numbers(text: str) -> set[str]:
    """List the numbers in a text, whichever script's digits they are written in."""
    numbers = re.findall(r"\d+", text)
    return {"".join(str(unicodedata.decimal(digit)) for digit in number) for number in numbers}
