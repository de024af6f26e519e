"""The options that name a store and its tables, and the functions that open that store for a command."""

import asyncio
import functools
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.core import ParameterSource

from rollbridge.cli.output.terminal import fail

if TYPE_CHECKING:
    from rollbridge.store import Location, Store

T = TypeVar("T")


@dataclass(frozen=True, repr=False)
class StoreUrls:
    """The URLs that a command was given. With a PostgreSQL, the Redis holds no tables and only carries new rows."""

    postgres: str | None
    redis: str | None

    def location(self, data_dir: Path) -> "Location":
        """Return where `serve` keeps the tables, given the same options."""
        return self.postgres or self.redis or data_dir


_URL_OPTIONS = {
    "store": "Keep the tables in the Redis or PostgreSQL at this URL, and not in the data folder.",
    "postgres": "Keep the tables in the PostgreSQL at this URL.",
    "redis": "Keep the tables in the Redis at this URL; or with --postgres, only pass new rolls through it.",
}


def _store_urls(given: dict[str, str | None]) -> StoreUrls:
    """Sort the URLs by their kind. Of two of a kind, the command line wins over a variable."""
    from rollbridge.store import is_postgres_url

    source = click.get_current_context().get_parameter_source
    urls: dict[str, str] = {}
    for name in sorted(given, key=lambda name: source(name) != ParameterSource.COMMANDLINE):
        if url := given[name]:
            if name == "postgres" and not is_postgres_url(url):
                fail("That is not a PostgreSQL URL. Write it as postgresql://user:password@host:5432/database.")
            if name == "redis" and is_postgres_url(url):
                fail("That is not a Redis URL. Give a PostgreSQL's with --postgres.")
            urls.setdefault("postgres" if is_postgres_url(url) else "redis", url)
    return StoreUrls(urls.get("postgres"), urls.get("redis"))


def store_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --store, --postgres and --redis to a command, which gets them as `urls`."""

    @functools.wraps(command)
    def with_urls(**options: Any) -> None:
        urls = _store_urls({name: options.pop(name) for name in _URL_OPTIONS})
        command(urls=urls, **options)

    decorated: Callable[..., None] = with_urls
    for name, words in reversed(_URL_OPTIONS.items()):
        variable = f"ROLLBRIDGE_{name.upper()}"
        decorated = click.option(f"--{name}", envvar=variable, show_envvar=True, metavar="URL", help=words)(decorated)
    return decorated


@asynccontextmanager
async def opened_store(location: "Location", *, make: bool = False, exclusive: bool = False) -> AsyncIterator["Store"]:
    """Open the store, beside any service that is using it.

    `make` is for a store that tables are copied into. It is created if it is new, and upgraded if it is older.
    """
    from rollbridge.store import DATABASE, open_store

    if not make and isinstance(location, Path) and not (location / DATABASE).exists():
        fail(
            f'{location} holds no tables. Give the --data-dir or --store that "rollbridge serve" has, or run it first.'
        )
    store = await open_store(location, exclusive=exclusive)
    try:
        if make:
            await store.upgrade_format()
        yield store
    finally:
        await store.close()


def run_store_work(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine, and end the command with a message if the store fails."""
    from rollbridge.store import StoreError, StoreUnavailable

    try:
        return asyncio.run(work)
    except StoreUnavailable as error:
        fail(f"{str(error).rstrip('.')}. Check the store and the free space, and run this again.")
    except StoreError as error:
        fail(str(error))


def with_store(location: "Location", work: Callable[["Store"], Awaitable[T]]) -> T:
    """Open the store, and return the value of `work` on it."""

    async def run() -> T:
        async with opened_store(location) as store:
            return await work(store)

    return run_store_work(run())


def _table_ids(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    ids = tuple(value.strip().lower() for value in values)
    if not all(re.fullmatch("[0-9a-f]{32}", id_) for id_ in ids):
        raise click.BadParameter('Give a table\'s whole id, 32 hex digits, as "rollbridge table list" shows it.')
    return ids


tables_option = click.option(
    "--table", "tables", multiple=True, metavar="ID", callback=_table_ids, help="Only this table. May be repeated."
)
