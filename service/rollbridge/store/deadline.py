"""A time-out for calls that come one at a time. One timer serves many, since a timer for each costs too much."""

import asyncio
from collections.abc import Callable


class CallDeadline:
    """Calls `overran` if a call that was started is not finished in time."""

    def __init__(self, overran: Callable[[], None]) -> None:
        self._overran = overran
        self._loop = asyncio.get_running_loop()
        self._due: float | None = None
        self._timer: asyncio.TimerHandle | None = None

    def start(self, seconds: float) -> None:
        """Start a call's time. Every call must get the same number of seconds."""
        self._due = self._loop.time() + seconds
        if self._timer is None:
            self._timer = self._loop.call_at(self._due, self._check, self._due)

    def finish(self) -> None:
        """Note that the call has ended."""
        self._due = None

    def close(self) -> None:
        """Stop the timer for good."""
        if self._timer:
            self._timer.cancel()

    def _check(self, due: float) -> None:
        self._timer = None
        if self._due == due:
            self._overran()
        elif self._due is not None:
            self._timer = self._loop.call_at(self._due, self._check, self._due)
