"""Keeps a service that has no Redis from sharing its database, since its players would get the others' rolls late.

Each service holds an advisory lock on its writer's session: alone without Redis, and shared with it. No roll depends on
the lock, because appends are safe among any number of processes.
"""

import asyncpg

from rollbridge.store.base import StoreError

from .connect import DriverConnection

_KEY = f"{int.from_bytes(b'Roll')}, 2"
# With these, the server ends the session of a machine that has vanished within half a minute, and so frees its locks.
_KEEPALIVES = "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
_WAIT_MS = 2_000  # The session of a process that has just ended may outlive it for a moment.


async def take_service_lock(db: DriverConnection, where: str, *, shared: bool) -> None:
    """Take the lock for as long as this connection lasts. Raises `StoreError`."""
    await db.execute(_KEEPALIVES)
    try:
        await db.execute(f"SET LOCAL lock_timeout = {_WAIT_MS}; SELECT pg_advisory_lock{'_shared' * shared}({_KEY})")
    except asyncpg.LockNotAvailableError:
        raise StoreError(
            f"Another Rollbridge is using {where}. Stop it; or to serve from several processes, give them all the "
            "same --redis."
        ) from None


async def retake_service_lock(db: DriverConnection, *, shared: bool) -> None:
    """Take the lock on a new connection if it is free. The old connection's session may still hold it."""
    await db.execute(f"{_KEEPALIVES}; SELECT pg_try_advisory_lock{'_shared' * shared}({_KEY})")
