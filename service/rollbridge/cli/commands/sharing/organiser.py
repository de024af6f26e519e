"""`rollbridge organiser` lets the host add, list, limit and remove organisers."""

import click

from rollbridge.cli.commands.seat import print_link
from rollbridge.cli.connect import ConnectionOptions, host_link_option, host_options, open_host
from rollbridge.cli.errors import run
from rollbridge.cli.input.arguments import CommandGroup, yes_option
from rollbridge.cli.lookup import find_organiser
from rollbridge.cli.output.roll_text import counted
from rollbridge.cli.output.terminal import confirm, fail, json_option, note, print_columns, print_json, say
from rollbridge.client import OrganiserGrant, OrganiserInfo
from rollbridge.protocol.organisers import MAX_ORGANISER_TABLES

_LIMIT = click.IntRange(0, MAX_ORGANISER_TABLES)


def _print_key(grant: OrganiserGrant, title: str, as_json: bool) -> None:
    if as_json:
        print_json(grant)
    else:
        print_link(grant.link, title, "act as that organiser")


async def _look_up(name: tuple[str, ...], connection: ConnectionOptions) -> OrganiserInfo:
    async with open_host(connection) as host:
        return find_organiser(" ".join(name), await host.organisers())


@click.group(cls=CommandGroup)
def organiser() -> None:
    """Let others make and manage tables of their own.

    Only the host may. An organiser's link works as the host's does, but only for the tables that it made.
    """


@organiser.command()
@click.argument("name", nargs=-1, required=True, metavar="NAME")
@click.option("--limit", type=_LIMIT, default=MAX_ORGANISER_TABLES, metavar="N", help="The most tables they may have.")
@host_link_option
@host_options
@json_option
async def add(name: tuple[str, ...], limit: int, connection: ConnectionOptions, as_json: bool) -> None:
    """Add an organiser, and print their link."""
    async with open_host(connection) as host:
        grant = await host.add_organiser(" ".join(name), limit=limit)
    _print_key(grant, f"Added {grant.name}, who may have {counted(grant.limit, 'table')}. Their link:", as_json)


@organiser.command("list")
@host_link_option
@host_options
@json_option
async def list_organisers(connection: ConnectionOptions, as_json: bool) -> None:
    """List the organisers."""
    async with open_host(connection) as host:
        found = await host.organisers()
    if as_json:
        print_json({"organisers": found})
    elif found:
        rows = [[it.organiser[:8], f"{len(it.tables):,} of {it.limit:,}", it.name] for it in found]
        print_columns(["id", "tables", "name"], rows)
    else:
        note("There are no organisers yet. Add one with: rollbridge organiser add NAME")


@organiser.command()
@click.argument("words", nargs=-1, metavar="ORGANISER N")
@host_link_option
@host_options
@json_option
async def limit(words: tuple[str, ...], connection: ConnectionOptions, as_json: bool) -> None:
    """Set how many tables an organiser may have. No table is deleted."""
    if len(words) < 2 or not words[-1].isdecimal():
        fail("Give the organiser and then the number of tables, as in: rollbridge organiser limit Ines 5", status=2)
    tables = _LIMIT.convert(int(words[-1]), None, None)
    found = await _look_up(words[:-1], connection)
    async with open_host(connection) as host:
        changed = await host.edit_organiser(found.organiser, limit=tables)
    if as_json:
        print_json(changed)
    else:
        say(f"{changed.name} may have {counted(changed.limit, 'table')}, and has {len(changed.tables):,}.")


@organiser.command()
@click.argument("name", nargs=-1, required=True, metavar="ORGANISER")
@click.option("--to", required=True, metavar="NAME", help="The new name, which their wall shows.")
@host_link_option
@host_options
@json_option
async def rename(name: tuple[str, ...], to: str, connection: ConnectionOptions, as_json: bool) -> None:
    """Change an organiser's name."""
    found = await _look_up(name, connection)
    async with open_host(connection) as host:
        changed = await host.edit_organiser(found.organiser, name=to)
    if as_json:
        print_json(changed)
    else:
        say(f"{found.name} is now {changed.name}.")


@organiser.command()
@click.argument("name", nargs=-1, required=True, metavar="ORGANISER")
@host_link_option
@host_options
@yes_option
@json_option
def key(name: tuple[str, ...], connection: ConnectionOptions, yes: bool, as_json: bool) -> None:
    """Replace an organiser's lost or leaked link. They keep their tables."""

    async def replace_key() -> OrganiserGrant:
        async with open_host(connection) as host:
            return await host.replace_organiser_key(found.organiser)

    found = run(_look_up(name, connection))
    if not yes:
        confirm(f"The link of {found.name} will stop at once, and so will the links of their wall.")
    _print_key(run(replace_key()), f"The old link of {found.name} no longer works. The new one:", as_json)


@organiser.command()
@click.argument("name", nargs=-1, required=True, metavar="ORGANISER")
@host_link_option
@host_options
@yes_option
@json_option
def remove(name: tuple[str, ...], connection: ConnectionOptions, yes: bool, as_json: bool) -> None:
    """Stop an organiser's link and wall. Their tables go on."""

    async def remove_organiser() -> None:
        async with open_host(connection) as host:
            await host.remove_organiser(found.organiser)

    found = run(_look_up(name, connection))
    tables = f" You keep their {counted(len(found.tables), 'table')}." if found.tables else ""
    if not yes:
        confirm(f"The link and the wall of {found.name} will stop, for good.{tables}")
    run(remove_organiser())
    if as_json:
        print_json({"removed": found.organiser})
    else:
        say(f"Removed {found.name}.{tables}")
