"""Anymail's backends for Mailgun and Postmark, with their errors explained."""

from typing import Any

import requests
from anymail.backends import mailgun, postmark
from anymail.backends.base_requests import AnymailRequestsBackend
from anymail.exceptions import AnymailAPIError, AnymailInvalidAddress
from django.conf import settings
from urllib3.exceptions import MaxRetryError

from surveys.invitations.mail.delivery import (
    CONNECT_TIMEOUT,
    DELIVERY_TIMEOUT,
    NO_ANSWER,
    Mail,
    MailRefusal,
    ServerProblem,
    hide_addresses,
    shorten_reply,
)

_PROBLEMS = {
    401: "refused the key in EMAIL_URL",
    429: "asks Twocoin to slow down",
    503: "is not available",
}


class _ApiBackend(AnymailRequestsBackend):  # type: ignore[misc]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        options |= {"timeout": (CONNECT_TIMEOUT, DELIVERY_TIMEOUT), "ignore_recipient_status": True}
        super().__init__(*arguments, **options)

    @property
    def is_open(self) -> bool:
        return self.session is not None

    def deliver(self, address: str, subject: str, body: str) -> MailRefusal | None:
        mail: Any = Mail(address, subject, body)  # Anymail adds the attribute `anymail_status`.
        try:
            self.send_messages([mail])
        except AnymailInvalidAddress:
            return MailRefusal("The address or the sender cannot be read.", permanent=True)
        except AnymailAPIError as error:
            if error.response is None:
                return self._read_failure(error.__cause__)
            status, reason = error.response.status_code, _quote(error.response)
            if problem := _PROBLEMS.get(status):
                message = f"The mail provider {problem}: {hide_addresses(reason)}"
                raise ServerProblem(message) from None
            return MailRefusal(reason, permanent=400 <= status < 500)
        if mail.anymail_status.status & {"sent", "queued"}:
            return None
        reason = _quote(mail.anymail_status.esp_response)
        return MailRefusal(reason, permanent=True, conclusive=True)

    def _read_failure(self, error: BaseException | None) -> MailRefusal:
        if isinstance(error, requests.exceptions.SSLError) and "CERTIFICATE" in str(error):
            raise ServerProblem("The mail provider has a certificate that cannot be trusted.")
        if error and error.args and isinstance(error.args[0], MaxRetryError | ValueError):
            raise ServerProblem(f"The mail provider cannot be reached at {settings.EMAIL_HOST}.")
        self.close()
        return NO_ANSWER


class MailgunBackend(mailgun.EmailBackend, _ApiBackend):  # type: ignore[misc]
    pass


class PostmarkBackend(postmark.EmailBackend, _ApiBackend):  # type: ignore[misc]
    pass


def _quote(reply: requests.Response) -> str:
    try:
        fields = reply.json()
        text = fields.get("Message") or fields["message"]
    except (ValueError, AttributeError, KeyError):
        text = reply.text
    return shorten_reply(f"{reply.status_code} {text}".replace(settings.EMAIL_HOST_PASSWORD, "…"))
