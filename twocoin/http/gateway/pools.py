"""Threads that serve one kind of request, and never wait for a client."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import TypeVar
from wsgiref.types import WSGIApplication, WSGIEnvironment

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable
from django.db import close_old_connections

from twocoin.http.gateway.replies import WsgiReply

# How many requests a pool works on at once. A download counts until it ends, since it holds a
# survey's rows in memory.
PLACES = 32
Value = TypeVar("Value")
logger = logging.getLogger(__name__)
_thread = threading.local()


def check_connection(**_: object) -> None:
    """Check this thread's connection at most once a second. One that breaks between fails once."""
    if (now := time.monotonic()) >= getattr(_thread, "next_check", 0):
        _thread.next_check = now + 1
        close_old_connections()


class RequestPool:
    def __init__(self, application: WSGIApplication, threads: int) -> None:
        self.application = application
        self.executor = ThreadPoolExecutor(threads)
        self._places = asyncio.Semaphore(PLACES)

    async def serve(
        self,
        environ: WSGIEnvironment,
        receive: ASGIReceiveCallable,
        send: ASGISendCallable,
        turn: asyncio.Lock | None = None,
    ) -> None:
        """Answer a request unless its client leaves. Those that share a `turn` run one by one."""
        watcher = asyncio.create_task(_cancel_when_gone(receive, asyncio.current_task()))
        try:
            async with turn or nullcontext(), self._places:
                reply = await self._run(lambda: WsgiReply(self.application, environ))
                if reply.has_more:
                    await self._stream(reply, send)
                    return
            await reply.send_start(send)
        except Exception:
            logger.exception("A reply broke off.")
            raise  # The server drops the connection, so half a file cannot pass for a whole one.
        finally:
            watcher.cancel()

    async def _stream(self, reply: WsgiReply, send: ASGISendCallable) -> None:
        try:
            await reply.send_start(send)
            while reply.has_more:
                await self._run(reply.read_piece)
                await reply.send_piece(send)
        finally:
            if reply.has_more:
                self.executor.submit(reply.close)

    async def _run(self, job: Callable[[], Value]) -> Value:
        running = asyncio.get_running_loop().run_in_executor(self.executor, job)
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            await asyncio.wait([running])  # A thread cannot be stopped, so it keeps its place.
            raise


async def _cancel_when_gone(receive: ASGIReceiveCallable, task: asyncio.Task[None] | None) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    if task:
        task.cancel()
