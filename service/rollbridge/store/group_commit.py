"""Batches writes that wait at the same time, because a trip to the disk or to Redis costs more than a roll."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from .callbacks import await_callback

Item = TypeVar("Item")
R = TypeVar("R")

_MAX_BATCH = 256
_MAX_LOOP_TURNS = 8


class GroupCommit(Generic[Item, R]):
    """Collects items, and has one batch of them written at a time.

    `write` starts a batch. It later calls back with a result for each item, or with the error that failed them all.
    """

    def __init__(self, write: Callable[[list[Item], Callable[[Sequence[R] | Exception], None]], None]) -> None:
        self._write = write
        self._items: list[Item] = []  # The batch that is being written is at the front of both lists.
        self._callbacks: list[Callable[[R | Exception], None]] = []
        self._busy = False

    def submit(self, item: Item, done: Callable[[R | Exception], None]) -> None:
        """Queue an item until `flush`, and call `done` once its batch is written."""
        self._items.append(item)
        self._callbacks.append(done)

    def flush(self) -> None:
        """Start to write what is queued, or let it follow the batch that is being written."""
        if self._items and not self._busy:
            self._busy = True
            self._gather(1, _MAX_LOOP_TURNS)

    async def run(self, item: Item) -> R:
        """Submit an item, flush, and return its result."""

        def start(done: Callable[[R | Exception], None]) -> None:
            self.submit(item, done)
            self.flush()

        return await await_callback(start)

    def _gather(self, before: int, turns: int) -> None:
        """Wait a few turns of the loop while more items keep coming. A lone item is written at once."""
        if turns and before < (count := len(self._items)) < _MAX_BATCH:
            asyncio.get_running_loop().call_soon(self._gather, count, turns - 1)
            return
        try:
            self._write(self._items[:_MAX_BATCH], self._on_written)
        except Exception as error:
            asyncio.get_running_loop().call_soon(self._on_written, error)

    def _on_written(self, written: Sequence[R] | Exception) -> None:
        if isinstance(written, Exception):
            # An error fails the items behind the batch too, since they would only wait out the same time-out.
            self._finish_batch([written] * len(self._callbacks))
        else:
            self._finish_batch(written)

    def _finish_batch(self, results: Sequence[R | Exception]) -> None:
        count = len(results)
        callbacks = self._callbacks[:count]
        del self._items[:count], self._callbacks[:count]
        self._busy = False
        self.flush()  # This comes first, so that the store works while the callbacks run.
        for done, result in zip(callbacks, results, strict=True):
            done(result)
