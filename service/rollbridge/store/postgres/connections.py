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

from .connect import POSTGRES_ERRORS, TIMEOUT, DriverConnection, PostgresConnector

Records = list[asyncpg.Record]

_READERS = 4
_WAITING_FOR_STANDBY = "SELECT 1 FROM pg_stat_activity WHERE application_name = $1 AND wait_event = 'SyncRep'"


class _Connection:
    """Runs one statement at a time. The task that calls `fetch` must not be cancelled."""

    def __init__(self, connector: PostgresConnector, connect: Callable[[], Awaitable[DriverConnection]]) -> None:
        self._connector, self._connect = connector, connect
        self._loop = asyncio.get_running_loop()
        self._driver: DriverConnection | None = None
        self._deadline: float | None = None
        self._timer: asyncio.TimerHandle | None = None  # One timer serves many statements.
        self._overran = self._closed = False

    async def fetch(self, sql: str, *values: Any) -> Records:
        try:
            if self._driver is None or self._driver.is_closed():
                self._driver = None if self._closed else await self._connect()
            if self._closed or not self._driver:
                self.disconnect()
                raise StoreUnavailable("The store was closed.")
            self._deadline = self._loop.time() + TIMEOUT
            if self._timer is None:
                self._timer = self._loop.call_at(self._deadline, self._check_deadline, self._deadline)
            return await self._driver.fetch(sql, *values)
        except POSTGRES_ERRORS as error:
            if isinstance(error, asyncpg.ReadOnlySQLTransactionError):
                self.disconnect()  # Another host may be the primary now.
            cause = TimeoutError() if self._overran else error
            raise self._connector.unavailable(cause) from cause
        finally:
            self._deadline, self._overran = None, False

    def _check_deadline(self, deadline: float) -> None:
        self._timer = None
        if self._deadline == deadline:
            self._overran = True
            self.disconnect()
        elif self._deadline:
            self._timer = self._loop.call_at(self._deadline, self._check_deadline, self._deadline)

    def disconnect(self) -> None:
        """Drop the connection, and so fail its statement."""
        if self._driver:
            self._driver.terminate()
            self._driver = None

    def close(self) -> None:
        self._closed = True
        self.disconnect()
        if self._timer:
            self._timer.cancel()


class Readers:
    """A few connections for statements that write nothing."""

    def __init__(self, connector: PostgresConnector) -> None:
        self._connector = connector
        self._all = [_Connection(connector, connector.connect) for _ in range(_READERS)]
        self._free = list(self._all)
        self._turns = asyncio.Semaphore(_READERS)

    async def fetch(self, sql: str, *values: Any) -> Records:
        """Return a statement's rows. Raises `StoreUnavailable`."""
        try:
            async with asyncio.timeout(TIMEOUT):
                await self._turns.acquire()
        except TimeoutError as error:
            raise self._connector.unavailable(error) from error
        return await await_callback(partial(run_with_callback, self._fetch(self._free.pop(), sql, values)))

    async def _fetch(self, connection: _Connection, sql: str, values: tuple[Any, ...]) -> Records:
        try:
            return await connection.fetch(sql, *values)
        finally:
            self._free.append(connection)
            self._turns.release()

    def disconnect_idle(self) -> None:
        """Drop the connections that are not in use."""
        for connection in self._free:
            connection.disconnect()

    def close(self) -> None:
        """Drop every connection for good."""
        for connection in self._all:
            connection.close()


class Writer:
    """The one connection on which a process writes. `failed` says that its last write failed.

    `on_connect` is given each new connection before it is used.
    """

    def __init__(
        self, connector: PostgresConnector, readers: Readers, on_connect: Callable[[DriverConnection], Awaitable[None]]
    ) -> None:
        self.failed = False
        self._connector, self._readers, self._on_connect = connector, readers, on_connect
        self._connection = _Connection(connector, self._connect)
        self._turn = asyncio.Lock()
        self._last_failure: StoreUnavailable | None = None

    async def _connect(self) -> DriverConnection:
        # While a standby is away every commit waits, so each new attempt would hold one more session.
        if self.failed and await self._readers.fetch(_WAITING_FOR_STANDBY, self._connector.name):
            raise StoreUnavailable(
                f"PostgreSQL at {self._connector.where} is waiting for a synchronous standby. Start one, or change "
                "synchronous_standby_names"
            )
        driver = await self._connector.connect()
        self._readers.disconnect_idle()  # They may still lead to the primary that this one has replaced.
        try:
            await self._on_connect(driver)
        except BaseException:
            driver.terminate()
            raise
        return driver

    async def fetch_in_own_task(self, sql: str, *values: Any) -> Records:
        """Do what `fetch` does, for a caller that is never cancelled."""
        earlier_failure = self._last_failure
        async with self._turn:
            if self._last_failure is not earlier_failure:  # This one would only wait out the same time-out.
                raise StoreUnavailable(str(self._last_failure))
            try:
                records = await self._connection.fetch(sql, *values)
            except StoreUnavailable as error:
                self.failed, self._last_failure = True, error
                raise
        self.failed = False
        return records

    async def fetch(self, sql: str, *values: Any) -> Records:
        """Run a statement as a transaction, and return its rows once it is committed. Raises `StoreUnavailable`."""
        return await await_callback(partial(run_with_callback, self.fetch_in_own_task(sql, *values)))

    def close(self) -> None:
        """Drop the connection for good."""
        self._connection.close()
