"""Django's SMTP backend, with its errors explained."""

import re
import smtplib
import ssl
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail.backends.smtp import EmailBackend
from django.utils.encoding import force_str, punycode

from surveys.invitations.mail.delivery import (
    CONNECT_TIMEOUT,
    DELIVERY_TIMEOUT,
    NO_ANSWER,
    Mail,
    MailRefusal,
    ServerProblem,
    shorten_reply,
)

_DOMAIN_NAME = re.compile(r".+\.[a-z][a-z0-9-]*")
# The status codes of RFC 3463 for a mailbox that is unknown, moved, disabled or full.
_BAD_MAILBOX = re.compile(r"\d+ [45]\.(1\.(1|2|3|4|6|10)|2\.[12])\b")


class SmtpBackend(EmailBackend):
    def __init__(self, **options: Any) -> None:
        super().__init__(timeout=CONNECT_TIMEOUT, **options)

    @property
    def is_open(self) -> bool:
        return bool(self.connection and self.connection.sock)

    def open(self) -> bool | None:
        try:
            return super().open()
        except UnicodeEncodeError:
            raise ServerProblem("The login and password in EMAIL_URL must be ASCII.") from None
        except OSError as error:
            port = getattr(settings, "EMAIL_STARTTLS_PORT", None)
            spoke_tls = isinstance(error, ssl.SSLCertVerificationError | smtplib.SMTPException)
            if spoke_tls or not (self.use_ssl and port):
                raise _explain(error) from None
        # The port of this smtps:// address does not say which kind of TLS it has, so try STARTTLS.
        self.port, self.use_ssl, self.use_tls = port, False, True
        return self.open()

    def connection_class(self, *address: Any, **options: Any) -> smtplib.SMTP:  # type: ignore[override]
        """Greet the server with the site's name. Django would use the machine's."""
        server = super().connection_class(*address, **options)
        server.local_hostname = _find_own_name(server)
        return server

    def deliver(self, address: str, subject: str, body: str) -> MailRefusal | None:
        self._set_timeout(DELIVERY_TIMEOUT)
        try:
            self.send_messages([Mail(address, subject, body)])
        except smtplib.SMTPSenderRefused as error:
            raise ServerProblem(
                f"The mail server takes no mail from {settings.DEFAULT_FROM_EMAIL}: {_quote(error)}"
            ) from None
        except smtplib.SMTPRecipientsRefused as error:
            ((code, text),) = error.recipients.values()
            reason = _quote(smtplib.SMTPResponseException(code, text))
            return MailRefusal(reason, code >= 500, conclusive=bool(_BAD_MAILBOX.match(reason)))
        except smtplib.SMTPResponseException as error:
            return MailRefusal(_quote(error), error.smtp_code >= 500)
        except OSError:
            self.close()
            return NO_ANSWER
        except ValueError as error:  # Recipients and subjects were checked before they were queued.
            raise ServerProblem(
                f"The sender in TWOCOIN_MAIL_FROM cannot be used: {error}"
            ) from None
        return None

    def close(self) -> None:
        with suppress(OSError):
            self._set_timeout(CONNECT_TIMEOUT)
            super().close()

    def _set_timeout(self, seconds: float) -> None:
        if self.connection and self.connection.sock:
            self.connection.sock.settimeout(seconds)


def _find_own_name(server: smtplib.SMTP) -> str:
    """Return the site's domain name, or else this machine's address, as RFC 5321 asks."""
    host = punycode(urlsplit(settings.BASE_URL).hostname or "")
    if _DOMAIN_NAME.fullmatch(host) or not server.sock:
        return host
    address = server.sock.getsockname()[0]
    return f"[IPv6:{address}]" if ":" in address else f"[{address}]"


def _explain(error: OSError) -> ServerProblem:
    if isinstance(error, smtplib.SMTPAuthenticationError):
        cause = "refused the login in EMAIL_URL"
    elif isinstance(error, ssl.SSLCertVerificationError):
        cause = "has a certificate that cannot be trusted"
    elif isinstance(error, ssl.SSLError | smtplib.SMTPNotSupportedError):
        cause = "does not match the start of EMAIL_URL (smtps:// encrypts, smtp:// does not)"
    else:
        cause = "cannot be reached"
    return ServerProblem(f"The mail server {cause}: {_quote(error)}")


def _quote(error: OSError) -> str:
    if isinstance(error, smtplib.SMTPResponseException):
        return shorten_reply(f"{error.smtp_code} {force_str(error.smtp_error, errors='replace')}")
    return shorten_reply(error.strerror or str(error))
