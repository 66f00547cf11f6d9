"""Read each request whole, then hand it to the threads that are kept for its kind."""

import asyncio
import re
from weakref import WeakValueDictionary
from wsgiref.types import WSGIApplication, WSGIEnvironment

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable, HTTPScope
from django.conf import settings

from surveys.definition.ballot_layout import MAX_SUBMISSION_BYTES
from twocoin.http.gateway.pools import RequestPool
from twocoin.http.gateway.requests import BodyReader, ClientGone, NoRoomForBody, make_environ
from twocoin.http.gateway.submissions import SubmissionQueue
from twocoin.http.middleware import ANONYMOUS_PREFIXES, MONITOR_PREFIXES, NO_ROOM, SURVEY_PREFIXES

UPLOAD_MEMORY_BYTES = 200 * 1024 * 1024
_SUBMIT_PATH = re.compile("/s/([-a-zA-Z0-9_]+)/submit")
_FIELD_PATH = re.compile("/s/[^/]+/field/")


class Gateway:
    """An ASGI application. Each of its 20 threads keeps a connection to the database."""

    def __init__(self, application: WSGIApplication) -> None:
        self.respondent_writes = RequestPool(application, threads=4)
        self.respondent_pages = RequestPool(application, threads=2)
        self.field_pages = RequestPool(application, threads=2)  # A device asks for every language.
        self.health_checks = RequestPool(application, threads=2)
        self.reports_and_files = RequestPool(application, threads=2)
        self.logins = RequestPool(application, threads=1)  # Hashing a password takes a whole core.
        self.sign_ons = RequestPool(application, threads=2)  # They wait for the provider.
        self.owners = RequestPool(application, threads=5)
        self._submissions = SubmissionQueue(application, self.respondent_writes.executor)
        self._bodies = BodyReader(UPLOAD_MEMORY_BYTES)
        self._turns = WeakValueDictionary[tuple[RequestPool, str], asyncio.Lock]()

    async def __call__(
        self, scope: HTTPScope, receive: ASGIReceiveCallable, send: ASGISendCallable
    ) -> None:
        environ = make_environ(scope)
        anonymous = environ["PATH_INFO"].startswith(ANONYMOUS_PREFIXES)
        limit = MAX_SUBMISSION_BYTES if anonymous else settings.FILE_UPLOAD_MAX_MEMORY_SIZE
        try:
            try:
                await self._bodies.read(environ, receive, limit)
            except ClientGone:
                return
            except NoRoomForBody:
                environ[NO_ROOM] = True
            await self._answer(environ, receive, send)
        finally:
            self._bodies.release(environ)

    async def _answer(
        self, environ: WSGIEnvironment, receive: ASGIReceiveCallable, send: ASGISendCallable
    ) -> None:
        path, posted = environ["PATH_INFO"], environ["REQUEST_METHOD"] == "POST"
        if posted and (match := _SUBMIT_PATH.fullmatch(path)):
            if acknowledgement := await self._submissions.submit(match[1], environ):
                await acknowledgement.send_start(send)
            else:
                await self.respondent_pages.serve(environ, receive, send)
        elif (posted and path.startswith(SURVEY_PREFIXES)) or _FIELD_PATH.match(path):
            # A survey gets one thread at a time, or a locked or large one would take them all.
            pool = self.respondent_writes if posted else self.field_pages
            turn = self._turns.setdefault((pool, path.split("/")[2]), asyncio.Lock())
            await pool.serve(environ, receive, send, turn)
        else:
            await self._choose_pool(path, posted).serve(environ, receive, send)

    def _choose_pool(self, path: str, posted: bool) -> RequestPool:
        if path.startswith(SURVEY_PREFIXES):
            return self.respondent_pages
        if path.startswith(MONITOR_PREFIXES):
            return self.health_checks
        if path.startswith(("/r/", settings.STATIC_URL)):
            return self.reports_and_files
        if path.startswith("/admin/sign-on/"):
            return self.sign_ons
        return self.logins if posted and path.startswith("/admin/login/") else self.owners
