"""Mail addresses in the one spelling under which they are compared, mailed and given a token."""

import re
from contextlib import suppress

_ATOM = r"[a-z0-9!#$%&'*+/=?^_`{|}~-]+"
_LABEL = r"[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
# Narrower than the standard: no quotation marks, comments or encoded words, which a mail
# library would rewrite into another address or a second header.
_ADDRESS = re.compile(rf"(?!.*=\?){_ATOM}(?:\.{_ATOM})*@(?:{_LABEL}\.)+[a-z][a-z0-9-]*[a-z0-9]")
_WITH_NAME = re.compile(r"[^<>@]*<([^<>]*)>")
_LONGEST = 254


def clean_address(text: str) -> str | None:
    """Read `ann@example.org`, `Ann <ann@example.org>` or a mailto: link, in any letter case."""
    if len(text) > 2 * _LONGEST:
        return None
    text = text.strip().lower().replace("’", "'")  # Word processors curl the one in O'Neil.
    if named := _WITH_NAME.fullmatch(text):
        text = named[1].strip()
    mailbox, _, domain = text.removeprefix("mailto:").rpartition("@")
    # Python's codec would turn these into the letters of somebody else's domain.
    if not {"ß", "ς"} & set(domain):
        with suppress(UnicodeError):
            domain = domain.encode("idna").decode()
    address = f"{mailbox}@{domain}"
    return address if len(address) <= _LONGEST and _ADDRESS.fullmatch(address) else None
