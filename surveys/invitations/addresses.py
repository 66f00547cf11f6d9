"""Gives each mail address one spelling, under which it is compared, mailed and given a token."""

import re
from contextlib import suppress

import idna

_ATOM = r"[a-z0-9!#$%&'*+/=?^_`{|}~-]+"
_LABEL = r"[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
# The standard also allows quotation marks, comments and encoded words. They are refused, because
# a mail library would rewrite them into another address or a second header.
_ADDRESS = re.compile(rf"(?!.*=\?){_ATOM}(?:\.{_ATOM})*@(?:{_LABEL}\.)+[a-z][a-z0-9-]*[a-z0-9]")
_WITH_NAME = re.compile(r"([^<>]*)<([^<>]*)>")
# An address in brackets after a name, or a name in brackets after an address.
_WITH_BRACKETS = re.compile(r"([^()\[\]]*)[(\[]([^()\[\]]*)[)\]]")
_QUOTED = re.compile(r"['\"‘“](.*)['\"”]")
_WORD = re.compile(r"[^\s()\[\],;]+")
_QUOTED_NAME = re.compile(r'"[^"]*+"\s*+(?=<)')
# Zero-width spaces, soft hyphens and marks of direction, which come along with copied text.
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_LONGEST = 254


def clean_address(text: str) -> str | None:
    """Read `ann@example.org`, `Ann <ann@example.org>` or a mailto: link, in any letter case."""
    if len(text) > 2 * _LONGEST:
        return None
    text = _INVISIBLE.sub("", text).replace("’", "'")  # Word curls the apostrophe in O'Neil.
    text = _QUOTED_NAME.sub("", text).strip().rstrip(";,")
    if found := _WITH_NAME.fullmatch(text) or _WITH_BRACKETS.fullmatch(text):
        name, text = found.groups() if "@" in found[2] else (found[2], found[1])
        # A name may repeat the address, but beside another one it is unclear whose row this is.
        if any("@" in word and _bare(word) != _bare(text) for word in _WORD.findall(name)):
            return None
    text = _bare(text)
    mailbox, _, domain = text.rpartition("@")
    if not domain.isascii():
        # Python's own codec would turn ß into ss, which is somebody else's domain.
        with suppress(UnicodeError):
            domain = idna.encode(domain, uts46=True).decode()
    address = f"{mailbox}@{domain}".lower()
    return address if len(address) <= _LONGEST and _ADDRESS.fullmatch(address) else None


def _bare(text: str) -> str:
    quoted = _QUOTED.fullmatch(text := text.strip())
    return (quoted[1] if quoted else text).lower().removeprefix("mailto:")


def split_recipients(line: str) -> list[str]:
    """Split what a mail program has in its To field, where a name may hold a comma."""
    entries = []
    for segment in _QUOTED_NAME.sub("", line).split(";"):
        name: list[str] = []
        for piece in segment.split(","):
            if "@" not in piece:
                name.append(piece)
            elif "<" in piece:
                entries.append(",".join([*name, piece]))
                name = []
            else:
                words = piece.split()
                entries += [*name, *(words if all("@" in word for word in words) else [piece])]
                name = []
        entries += name
    return [entry for entry in map(str.strip, entries) if entry]
