"""Hands one mail to the Django backend that EMAIL_URL names.

The backends in `smtp.py` and `provider_api.py` are Django's and Anymail's. They add only a method
`deliver`, which sorts each error into a refusal of one mail or a problem with the server.
"""

import re
from contextlib import AbstractContextManager
from dataclasses import dataclass
from email.charset import QP, Charset
from email.header import Header
from email.headerregistry import Address
from email.utils import make_msgid, parseaddr
from typing import Any, Protocol, cast

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.utils.encoding import punycode

from surveys.common.quoting import make_inert

CONNECT_TIMEOUT = 60
# RFC 5321 gives a server ten minutes to accept a mail. Giving up sooner could send it twice.
DELIVERY_TIMEOUT = 600
_ANY_ADDRESS = re.compile(r"(?<!\S)[^\s@]*@\S*")
# Django would send 8-bit text without asking the server. Every server takes quoted-printable text.
_QUOTED_PRINTABLE = Charset("utf-8")
_QUOTED_PRINTABLE.body_encoding = QP
# These ask for no out-of-office reply, which would quote the person's link to the sender.
_HEADERS = {"Auto-Submitted": "auto-generated", "X-Auto-Response-Suppress": "All"}


class ServerProblem(Exception):
    """No mail can be sent for now. The message is for the owner, and names no recipient."""


@dataclass(frozen=True)
class MailRefusal:
    """One mail was not taken. Usually only the other mail can show whose fault that is."""

    reason: str
    permanent: bool = False
    # Whether the refusal counts against the address, whatever happens to the other mail.
    conclusive: bool = False


# The server may have taken such a mail, so it must not be repeated without end.
NO_ANSWER = MailRefusal("The mail server stopped answering.", conclusive=True)


def hide_addresses(text: str) -> str:
    return _ANY_ADDRESS.sub("…", text)


def shorten_reply(text: str) -> str:
    words = " ".join(text.split())
    # Cut between words, because half of an address or a link could not be found and hidden later.
    return make_inert(words if len(words) <= 300 else f"{words[:300].rpartition(' ')[0]} …")


class Mail(EmailMessage):
    """A plain-text mail to one address."""

    encoding = _QUOTED_PRINTABLE

    def __init__(self, address: str, subject: str, body: str) -> None:
        name, sender = parseaddr(settings.DEFAULT_FROM_EMAIL)
        mailbox, _, domain = sender.rpartition("@")
        self._domain = punycode(domain)
        from_email = str(Address(name, mailbox, self._domain))
        super().__init__(subject, body, from_email, [address], headers=_HEADERS)

    def message(self, **options: Any) -> Any:
        message = super().message(**options)
        # Django would name this machine in the id, which in a container is a random string.
        message.replace_header("Message-ID", make_msgid(domain=self._domain))
        # A mail program would decode a subject that only looks encoded, so that is encoded too.
        subject = str(self.subject)
        charset = "ascii" if subject.isascii() and "=?" not in subject else "utf-8"
        message.replace_header("Subject", Header(subject, charset, header_name="Subject").encode())
        return message


class MailConnection(Protocol):
    @property
    def is_open(self) -> bool: ...

    def deliver(self, address: str, subject: str, body: str) -> MailRefusal | None:
        """Return None if the mail was taken. Raise ServerProblem if no mail can be sent."""


def connect() -> AbstractContextManager[MailConnection]:
    if not settings.MAIL_ENABLED:
        raise ServerProblem("The worker was started without EMAIL_URL.")
    return cast(AbstractContextManager[MailConnection], get_connection())
