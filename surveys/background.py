"""The base class of every Celery task, and the threads on which long tasks run.

Long tasks run on threads of their own, so that a worker's pool is always free to count. Nothing is
lost if those threads end: pending work is in the database, and the next sweep finds it.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, ParamSpec

from celery import Task, shared_task, signals
from django.db import close_old_connections, connection

from surveys import heartbeat
from surveys.errors import OUTAGES, describe_outage
from surveys.locks import try_to_run_alone

Arguments = ParamSpec("Arguments")
logger = logging.getLogger(__name__)
# A sweep finds unfinished work again, so a message that has waited this long is dropped.
EXPIRY_SECONDS = 10
_lock = threading.Lock()
_executors: dict[str, ThreadPoolExecutor] = {}
_unfinished: set[str] = set()


class SweptTask(Task):  # type: ignore[type-arg]
    expires = EXPIRY_SECONDS
    # A long task sets this to the number of threads that it may use in each process.
    background_threads = 0

    @staticmethod
    def is_due() -> bool:
        """A task can override this with a cheap check, so that an idle sweep starts no thread."""
        return True

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        work = partial(self.run, *args, **kwargs)
        job = f"{self.name}{args}{kwargs}"
        if self.request.called_directly or self.request.is_eager:
            work()
        elif self.background_threads:
            with self._wait_out_outages():
                if self.is_due():
                    in_thread = partial(self._run_in_thread, job, work)
                    run_in_background(self.name, self.background_threads, job, in_thread)
        else:
            self._run_alone(job, work)

    def _run_alone(self, job: str, work: Callable[[], Any]) -> None:
        """Skip a running job, or the sweeps' copies of its message would fill the workers."""
        with self._wait_out_outages(), try_to_run_alone(job) as alone:
            if alone:
                work()

    @contextmanager
    def _wait_out_outages(self) -> Iterator[None]:
        close_old_connections()
        try:
            yield
        except OUTAGES as error:
            logger.warning("%s must wait: %s", self.name, describe_outage(error))
            connection.close()
            heartbeat.record_stall()

    def _run_in_thread(self, job: str, work: Callable[[], Any]) -> None:
        try:
            self._run_alone(job, work)
        except Exception:
            logger.exception("%s failed", self.name)
        finally:
            connection.close()  # Idle threads would use up PostgreSQL's connections.


def run_in_background(task: str, threads: int, job: str, work: Callable[[], None]) -> None:
    """Queue a job on its task's own threads, unless it is waiting or running there already."""
    with _lock:
        if job in _unfinished:
            return
        if task not in _executors:
            _executors[task] = ThreadPoolExecutor(threads, task)
        future = _executors[task].submit(work)
        _unfinished.add(job)
    future.add_done_callback(lambda _: _unfinished.discard(job))


@signals.worker_process_shutdown.connect
@signals.worker_shutdown.connect
def stop_background_threads(**_: Any) -> None:
    """Let running jobs finish, and leave the waiting ones to the next worker."""
    with _lock:
        executors = list(_executors.values())
        _executors.clear()
    for executor in executors:
        executor.shutdown(wait=False, cancel_futures=True)
    for executor in executors:
        executor.shutdown()


def background_task(
    threads: int, is_due: Callable[[], bool] | None = None
) -> "Callable[[Callable[Arguments, None]], Task[Arguments, None]]":
    """Declare a task that has threads of its own. It starts none unless `is_due` says so."""
    options: dict[str, Any] = {"background_threads": threads}
    if is_due:
        options["is_due"] = staticmethod(is_due)
    decorate: Callable[[Callable[Arguments, None]], Task[Arguments, None]] = shared_task(**options)
    return decorate
