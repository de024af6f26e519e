"""The `rollbridge reseed` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rollbridge.cli.output.terminal import json_option, print_json, progress, say
from rollbridge.cli.paths import data_dir_option

from .store_options import StoreUrls, store_options, tables_option, with_store

if TYPE_CHECKING:
    from rollbridge.store import Store, TableHead


@click.command()
@tables_option
@data_dir_option
@store_options
@json_option
def reseed(*, tables: tuple[str, ...], data_dir: Path, urls: StoreUrls, as_json: bool) -> None:
    """Retire every pending seed, as after a VM snapshot.

    It works while the service runs. Each table's next use appends a reseed record, and gives its seats fresh seeds.
    """
    from rollbridge.cli.output.roll_text import counted
    from rollbridge.operations.backup.copy_tables import each_table, heads

    from .copy_progress import require_tables

    async def retire_all(store: "Store") -> int:
        await require_tables(store, tables)
        count = 0
        async for _ in heads(store, tables):
            count += 1
        with progress("Retiring seeds", count) as advance:

            async def retire(table: str, _head: "TableHead") -> None:
                await store.mark_stale(table)
                advance(1)

            await each_table(store, tables, retire)
        return count

    count = with_store(urls.location(data_dir), retire_all)
    if as_json:
        print_json({"tables": count})
    else:
        say(f"Retired the pending seeds of {counted(count, 'table')}. A table gets fresh ones at its next use.")
