"""Connections that open when they are needed, and give each statement a deadline.

A statement that overruns loses its connection, and is never cancelled. Cancelling a commit that waits for a synchronous
standby would make it visible to other processes although the standby lacks it.
"""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import asyncpg

from rollbridge.store.base import StoreUnavailable
from rollbridge.store.callbacks import await_callback, run_with_callback
from rollbridge.store.deadline import CallDeadline

from .connect import POSTGRES_ERRORS, TIMEOUT, DriverConnection, PostgresConnector

Records = list[asyncpg.Record]
Connect = Callable[[], Awaitable[DriverConnection]]


class _Connection:
    """Runs one statement at a time. The task that calls `fetch` must not be cancelled."""

    def __init__(self, connector: PostgresConnector, connect: Connect) -> None:
        self._connector, self._connect = connector, connect
        self._driver: DriverConnection | None = None
        self._deadline = CallDeadline(self._on_overrun)
        self._overran = self._closed = False

    async def fetch(self, sql: str, *values: Any) -> Records:
        try:
            if self._driver is None or self._driver.is_closed():
                self._driver = None if self._closed else await self._connect()
            if self._closed or not self._driver:
                self.disconnect()
                raise StoreUnavailable("The store was closed.")
            self._deadline.start(TIMEOUT)
            return await self._driver.fetch(sql, *values)
        except POSTGRES_ERRORS as error:
            if isinstance(error, asyncpg.ReadOnlySQLTransactionError):
                self.disconnect()  # Another host may be the primary now.
            cause = TimeoutError() if self._overran else error
            raise self._connector.unavailable(cause) from cause
        finally:
            self._deadline.finish()
            self._overran = False

    def _on_overrun(self) -> None:
        self._overran = True
        self.disconnect()

    def disconnect(self) -> None:
        """Drop the connection, and so fail its statement."""
        if self._driver:
            self._driver.terminate()
            self._driver = None

    def close(self) -> None:
        self._closed = True
        self.disconnect()
        self._deadline.close()


class ConnectionPool:
    """Runs statements on a few connections, each as a transaction. `failed` says that the last one failed.

    A statement waits its turn for as long as those before it succeed, so a crowd is slowed and not refused.
    """

    def __init__(self, connector: PostgresConnector, size: int, connect: Connect) -> None:
        self.failed = False
        self._all = [_Connection(connector, connect) for _ in range(size)]
        self._free = list(self._all)
        self._turns = asyncio.Semaphore(size)
        self._last_failure: StoreUnavailable | None = None

    async def fetch(self, sql: str, *values: Any) -> Records:
        """Return a statement's rows, once it is committed. Raises `StoreUnavailable`."""
        return await await_callback(partial(run_with_callback, self.fetch_in_own_task(sql, *values)))

    async def fetch_in_own_task(self, sql: str, *values: Any) -> Records:
        """Do what `fetch` does, for a caller that is never cancelled."""
        earlier_failure = self._last_failure
        async with self._turns:
            if self._last_failure is not earlier_failure:  # This one would only wait out the same time-out.
                raise StoreUnavailable(str(self._last_failure))
            connection = self._free.pop()
            try:
                records = await connection.fetch(sql, *values)
            except StoreUnavailable as error:
                self.failed, self._last_failure = True, StoreUnavailable(str(error))
                raise
            finally:
                self._free.append(connection)
        self.failed = False
        return records

    def disconnect_idle(self) -> None:
        """Drop the connections that are not in use."""
        for connection in self._free:
            connection.disconnect()

    def close(self) -> None:
        """Drop every connection for good."""
        for connection in self._all:
            connection.close()
