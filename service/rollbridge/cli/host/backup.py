"""`rollbridge backup`, `restore` and `migrate`. They work on the store itself, even beside a running service."""

from collections.abc import Callable
from pathlib import Path

import click

from rollbridge.cli.output.terminal import fail, json_option, note
from rollbridge.cli.paths import data_dir_option

from .store_options import StoreUrls, opened_store, run_store_work, store_options, tables_option


def _destination_options(command: Callable[..., None]) -> Callable[..., None]:
    tables = click.option("--replace", is_flag=True, help="Overwrite tables and organisers, and lose later records.")
    key = click.option("--replace-host-key", is_flag=True, help="Overwrite the host key that is there.")
    for option in reversed((tables_option, tables, key, data_dir_option, store_options, json_option)):
        command = option(command)
    return command


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
@tables_option
@click.option("--replace", is_flag=True, help="Overwrite FILE, once the new backup is whole.")
@click.option("--skip-damaged", is_flag=True, help="Write the backup even if a damaged table must be left out.")
@data_dir_option
@store_options
@json_option
def backup(
    *,
    file: Path,
    tables: tuple[str, ...],
    replace: bool,
    skip_damaged: bool,
    data_dir: Path,
    urls: StoreUrls,
    as_json: bool,
) -> None:
    """Copy the tables to one file, while the service runs.

    FILE holds signing keys and hidden rolls, so keep it as private as the host key.
    """
    from rollbridge.store.sqlite.backup_file import write_backup

    from .copy_progress import TableCopier

    if file == Path("-"):
        fail("A backup cannot go to standard output. Give it a file's name.", status=2)

    async def run() -> TableCopier:
        async with opened_store(urls.location(data_dir)) as store, write_backup(file, replace=replace) as destination:
            copier = TableCopier(store, destination, tables)
            await copier.run("Backing up", is_backup=True)
            if (lines := copier.damage()) and not skip_damaged:
                fail(
                    f"No backup was written, as {store.where} is damaged. To save the rest, add --skip-damaged.",
                    *lines,
                )
        return copier

    run_store_work(run()).finish(as_json=as_json)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--skip-damaged", is_flag=True, help="Restore the sound tables of a damaged backup.")
@_destination_options
def restore(
    *,
    file: Path,
    tables: tuple[str, ...],
    skip_damaged: bool,
    data_dir: Path,
    urls: StoreUrls,
    as_json: bool,
    **overwrite: bool,
) -> None:
    """Copy the tables of a backup into any store.

    The backup is checked first, and if it is damaged, nothing is written. The service may be running. If the command
    is interrupted, run it again.
    """
    from rollbridge.operations.backup.copy_tables import host_key_damage
    from rollbridge.store import describe_store
    from rollbridge.store.sqlite.backup_file import Backup, read_backup

    from .copy_progress import BackupCheck, TableCopier

    async def refuse_if_damaged(source: Backup, loose_damage: str | None) -> None:
        place, check = describe_store(urls.location(data_dir)), BackupCheck(source, tables, loose_damage=loose_damage)
        await check.run()
        if lines := check.damage():
            if as_json:
                check.print_counts(place)
            advice = "Use an earlier backup; or to restore the sound tables of this one, add --skip-damaged."
            fail(f"Nothing was restored, as {file} is damaged. {advice}", *lines)

    async def run() -> TableCopier:
        async with read_backup(file) as source:
            loose_damage = None
            if overwrite["replace_host_key"] or not tables:
                loose_damage = await host_key_damage(source) or await source.loose_damage()
            if not skip_damaged:
                await refuse_if_damaged(source, loose_damage)
            async with opened_store(urls.location(data_dir), make=True) as store:
                copier = TableCopier(source, store, tables, loose_damage=loose_damage)
                await copier.run("Restoring", **overwrite)
        return copier

    run_store_work(run()).finish(as_json=as_json)


_KINDS = {"postgres": "with --postgres", "redis": "with --store", "embedded": "without --store or --postgres"}


@click.command()
@click.option("--to", required=True, type=click.Choice(list(_KINDS)), help="The store that gets the tables.")
@click.option(
    "--from",
    "origin",
    type=click.Choice(list(_KINDS)),
    help="The store that has them. By default the other one whose URL is given, or else the embedded one.",
)
@_destination_options
def migrate(
    *,
    to: str,
    origin: str | None,
    tables: tuple[str, ...],
    data_dir: Path,
    urls: StoreUrls,
    as_json: bool,
    **overwrite: bool,
) -> None:
    """Copy the tables from one kind of store to another.

    Stop the service at the source first, or its later rolls stay behind. The source is not changed.
    """
    from .copy_progress import TableCopier

    places: dict[str, Path | str | None] = {"postgres": urls.postgres, "redis": urls.redis, "embedded": data_dir}
    from_kind = origin or next((kind for kind, place in places.items() if place and kind != to), "")
    if from_kind == to:
        fail("--from and --to name the same store. Between two of one kind, use backup and restore.", status=2)

    def place_of(kind: str) -> Path | str:
        if not (place := places.get(kind)):
            missing = {"postgres": "the PostgreSQL, with --postgres URL", "redis": "the Redis, with --store URL"}
            fail(f"Name {missing.get(kind) or ', or '.join(missing.values())}.", status=2)
        return place

    destination, source_place = place_of(to), place_of(from_kind)

    async def run() -> TableCopier:
        async with (
            opened_store(source_place, exclusive=True) as source,
            opened_store(destination, make=True) as store,
        ):
            if not origin and not await source.tables("", 1) and all(places.values()):
                fail(f"{source.where} holds no tables. Say where they are, with --from.")
            copier = TableCopier(source, store, tables)
            await copier.run("Migrating", **overwrite)
            await copier.check_source_unchanged()
        return copier

    run_store_work(run()).finish(as_json=as_json)
    if not as_json:
        without = " and without --postgres" * (to == "redis" and urls.postgres is not None)
        note(f"From now on, start the service {_KINDS[to]}{without}. Every link works as before.")
