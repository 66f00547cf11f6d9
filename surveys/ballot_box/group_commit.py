"""Group commit: responses that arrive together wait for the disk together."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Generic, TypeVar

from surveys.errors import Refused

Item = TypeVar("Item")
Outcome = Exception | None

MAX_BATCH = 256
# A process has fewer connections than this, so only clients that gave up can fill the queue.
MAX_WAITING = 10_000


class GroupCommit(Generic[Item]):
    """Writes the first item at once. Items with its key that arrive meanwhile form one batch."""

    def __init__(
        self,
        store: Callable[[str, list[Item]], None],
        writers: Executor,
        shared_faults: tuple[type[Exception], ...] = (),
    ) -> None:
        """`store` commits all items or raises. `shared_faults` are those that no item causes."""
        self._store = store
        self._writers = writers
        self._shared_faults = shared_faults
        self._queues: dict[str, deque[tuple[Item, asyncio.Future[Outcome]]]] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._waiting = 0

    async def commit(self, key: str, item: Item) -> Outcome:
        """Return None once the item is committed, or else what `store(key, [item])` raises."""
        if self._waiting >= MAX_WAITING:
            return Refused("unavailable", "The server is busy. Try again in a moment.", 503)
        if key not in self._queues:
            self._queues[key] = deque()
            self._tasks[key] = asyncio.create_task(self._write_queue(key))
        outcome: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        self._queues[key].append((item, outcome))
        self._waiting += 1
        return await outcome

    async def _write_queue(self, key: str) -> None:
        queue, loop = self._queues[key], asyncio.get_running_loop()
        while queue:
            batch = [queue.popleft() for _ in range(min(len(queue), MAX_BATCH))]
            items = [item for item, _ in batch]
            try:
                outcomes = await loop.run_in_executor(self._writers, self._write, key, items)
            except RuntimeError as error:  # No thread could be started.
                outcomes = [error] * len(items)
            self._waiting -= len(batch)
            for (_, future), outcome in zip(batch, outcomes, strict=True):
                if not future.cancelled():
                    future.set_result(outcome)
        del self._queues[key], self._tasks[key]

    def _write(self, key: str, items: list[Item]) -> list[Outcome]:
        """Store a batch. If it fails, try each half, since one item may be the cause."""
        try:
            self._store(key, items)
        except Exception as error:
            if len(items) == 1 or isinstance(error, self._shared_faults):
                return [error] * len(items)
        else:
            return [None] * len(items)
        half = len(items) // 2
        return self._write(key, items[:half]) + self._write(key, items[half:])
