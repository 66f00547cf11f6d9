"""Submissions wait for their commit on the event loop, with no thread each.

Django still writes every reply. The acknowledgement is the same for all, so it is made only once.
"""

import io
from concurrent.futures import Executor
from functools import lru_cache
from wsgiref.types import WSGIApplication, WSGIEnvironment

from django.db import connection

from surveys.ballot_box.group_commit import GroupCommit
from surveys.errors import OUTAGES, Refused
from surveys.respond.submit import OUTCOME, SentResponse, read_response, store_responses
from twocoin.http.gateway.pools import check_connection
from twocoin.http.gateway.replies import WsgiReply

# Django's checks of the host and the scheme read only these keys.
_ADDRESS_KEYS = ("HTTP_HOST", "HTTP_X_FORWARDED_PROTO", "SERVER_NAME", "SERVER_PORT")


class SubmissionQueue:
    def __init__(self, application: WSGIApplication, writers: Executor) -> None:
        self._application = application
        self._commits = GroupCommit(_store, writers, shared_faults=OUTAGES)
        self._find_acknowledgement = lru_cache(maxsize=32)(self._make_acknowledgement)

    async def submit(self, slug: str, environ: WSGIEnvironment) -> WsgiReply | None:
        """Return the acknowledgement of a committed response, or None to let Django answer."""
        acknowledgement = self._find_acknowledgement(*map(environ.get, _ADDRESS_KEYS))
        if acknowledgement is None:
            return None
        try:
            sent = read_response(environ, environ["wsgi.input"].read)
        except Refused as refusal:
            environ[OUTCOME] = refusal
        else:
            environ[OUTCOME] = await self._commits.commit(slug, sent)
        return acknowledgement if environ[OUTCOME] is None else None

    def _make_acknowledgement(self, *address: str | None) -> WsgiReply | None:
        """Ask Django for its acknowledgement, or return None if it refuses or redirects here."""
        environ = {
            "REQUEST_METHOD": "POST",
            "PATH_INFO": "/s/any/submit",
            "wsgi.input": io.BytesIO(),
            OUTCOME: None,
        }
        environ |= {
            key: value
            for key, value in zip(_ADDRESS_KEYS, address, strict=True)
            if value is not None
        }
        reply = WsgiReply(self._application, environ)
        return reply if reply.status == 201 else None


def _store(slug: str, batch: list[SentResponse]) -> None:
    try:
        check_connection()
        store_responses(slug, batch)
    except OUTAGES:
        connection.close()
        raise
