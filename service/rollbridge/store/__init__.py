"""Stores tables behind one interface, in SQLite, Redis or PostgreSQL."""

from dataclasses import dataclass, field
from pathlib import Path

from .base import COPY, Append, AppendResult, Snapshot, Store, StoreError, StoreListener, StoreUnavailable, TableHead

__all__ = [
    "COPY",
    "Append",
    "AppendResult",
    "Location",
    "PostgresLocation",
    "Snapshot",
    "Store",
    "StoreError",
    "StoreListener",
    "StoreUnavailable",
    "TableHead",
    "describe_store",
    "is_postgres_url",
    "open_store",
    "store_class",
]

DATABASE = "rollbridge.db"


@dataclass(frozen=True)
class PostgresLocation:
    """A PostgreSQL that keeps the tables, and the Redis, if any, that carries new rows between its processes."""

    url: str = field(repr=False)
    redis_url: str | None = field(default=None, repr=False)


#: The data folder of the embedded store, the URL of any other store, or a PostgreSQL with its Redis.
Location = Path | str | PostgresLocation

_REDIS_SCHEMES = "redis", "rediss", "redis+sentinel", "rediss+sentinel", "unix"


def _scheme(url: str) -> str:
    return url.partition("://")[0].lower()


def is_postgres_url(url: str) -> bool:
    """Whether a URL has one of PostgreSQL's schemes."""
    return _scheme(url) in ("postgresql", "postgres")


def _check_redis_url(url: str) -> None:
    if _scheme(url) not in _REDIS_SCHEMES:
        raise StoreError(
            "That is not a Redis URL. Write it as redis://[:password@]host:port/0, rediss://… or "
            "redis+sentinel://host:port,host:port/master. A PostgreSQL URL starts with postgresql://."
        )


def store_class(location: Location) -> type[Store]:
    """Return the class of the store at a location, and import only its driver. Raises `StoreError`."""
    if isinstance(location, Path):
        from .sqlite.store import SqliteStore

        return SqliteStore
    if isinstance(location, PostgresLocation) or is_postgres_url(location):
        from .postgres.store import PostgresStore

        return PostgresStore
    _check_redis_url(location)
    from .redis import RedisStore

    return RedisStore


def _address(location: Location) -> str:
    if isinstance(location, Path):
        return str(location / DATABASE)
    return location.url if isinstance(location, PostgresLocation) else location


def describe_store(location: Location) -> str:
    """Return the location without its secrets, so that it can be printed. Raises `StoreError`."""
    return store_class(location).describe(_address(location))


async def open_store(location: Location, *, exclusive: bool = True) -> Store:
    """Open the store at a location. A service must hold it `exclusive`ly. Raises `StoreError`."""
    if isinstance(location, PostgresLocation) and location.redis_url:
        from .postgres.store import PostgresStore

        _check_redis_url(location.redis_url)
        return await PostgresStore.open(location.url, exclusive=exclusive, redis_url=location.redis_url)
    return await store_class(location).open(_address(location), exclusive=exclusive)
