"""`rollbridge table` creates, lists, shows, ends and deletes tables."""

import click
from msgspec.structs import asdict

from rollbridge.cli.addresses import warn_if_loopback
from rollbridge.cli.connect import ConnectionOptions, host_link_option, host_options, open_host, open_seat
from rollbridge.cli.errors import command_error_for, run
from rollbridge.cli.input.arguments import CommandGroup, id_option, link_option, yes_option
from rollbridge.cli.input.formula import DEFAULT_SYSTEM, SYSTEM
from rollbridge.cli.lookup import look_up_table
from rollbridge.cli.output.roll_text import counted
from rollbridge.cli.output.terminal import confirm, json_option, note, print_columns, print_json, say, styled
from rollbridge.client import Grant, RollbridgeError, Seat
from rollbridge.protocol.links import SeatLink

from .seat import print_grant, print_seats
from .sharing.invite import make_invite, print_invite


@click.group(cls=CommandGroup)
def table() -> None:
    """Create, list, show, end and delete tables.

    On the computer that runs `rollbridge serve`, the host's commands need no link. With an organiser's link they
    work on that organiser's tables.
    """


@table.command()
@click.argument("name", nargs=-1, required=True, metavar="NAME")
@click.option("--system", type=SYSTEM, default=DEFAULT_SYSTEM, show_default=True, help="For its rolls and sheets.")
@click.option("--gm", default="GM", metavar="NAME", help="The name of the GM's seat.")
@click.option("--invite", is_flag=True, help="Also print an invite for the players, with its QR code.")
@id_option
@host_link_option
@host_options
@json_option
async def create(
    name: tuple[str, ...],
    system: str,
    gm: str,
    invite: bool,
    request_id: str | None,
    connection: ConnectionOptions,
    as_json: bool,
) -> None:
    """Create a table, and print its GM's link."""
    async with open_host(connection) as host:
        grant = await host.create_table(" ".join(name), system=system, gm=gm, request_id=request_id)
    title = f"Created {' '.join(name)} ({system}). The GM's link:"
    if invite:
        await _print_with_invite(host.url, grant, title, as_json)
        return
    print_grant(grant, title, as_json)
    if not as_json:
        note("Open it in a browser, or seat a player with: rollbridge seat add NAME LINK")


async def _print_with_invite(url: str, grant: Grant, title: str, as_json: bool) -> None:
    """Show a new table's link and an invite to it. The link is shown even if the invite cannot be made."""
    if not as_json:
        print_grant(grant, title, as_json)
        say()
    try:
        async with Seat(str(SeatLink(url, grant.table, grant.token))) as gm:
            made = await make_invite(gm)
    except RollbridgeError as error:
        failure = command_error_for(error, "The table was made, but its invite was not. ")
        failure.details["created"] = grant
        raise failure from None
    if as_json:
        print_json(asdict(grant) | {"invite": made})
    else:
        print_invite(made, gm.info.name)
    warn_if_loopback(made.link, "This invite", "invite")


@table.command("list")
@host_link_option
@host_options
@json_option
async def list_tables(connection: ConnectionOptions, as_json: bool) -> None:
    """List the host's tables."""
    async with open_host(connection) as host:
        tables = sorted([found async for found in host.tables()], key=lambda found: found.name.casefold())
        organiser = None if as_json else await host.organiser()
    if as_json:
        print_json({"tables": tables})
    elif tables:
        rows = [
            [it.table[:8], it.system, str(len(it.seats)), f"{it.head.seq + 1:,}", it.name + " (ended)" * it.ended]
            for it in tables
        ]
        print_columns(["id", "system", "seats", "records", "name"], rows)
    else:
        note("There are no tables yet. Make one with: rollbridge table create NAME")
    if organiser:
        note(f"The organiser {organiser.name} may have {counted(organiser.limit, 'table')}.")


@table.command()
@click.argument("name", nargs=-1, metavar="[TABLE]")
@link_option
@host_options
@json_option
async def show(name: tuple[str, ...], connection: ConnectionOptions, as_json: bool) -> None:
    """Show a table and its seats: a link's, or for the host, TABLE (a name or id)."""
    found = await look_up_table(" ".join(name) if name else None, connection)
    if as_json:
        print_json(found)
        return
    say(styled(found.name, "bold"), " (ended)" * found.ended)
    facts = {"id": found.table, "system": found.system, "head": f"{found.head.seq}:{found.head.hash}"}
    print_columns([], [[styled(key, "dim"), value] for key, value in facts.items()])
    say()
    print_seats(found)


@table.command()
@click.argument("name", nargs=-1, metavar="[TABLE]")
@link_option
@click.option("--reveal-all", is_flag=True, help="Also show every hidden roll and sealed target to the whole table.")
@host_options
@yes_option
@json_option
def end(name: tuple[str, ...], connection: ConnectionOptions, reveal_all: bool, yes: bool, as_json: bool) -> None:
    """Make a table read-only: a GM's link's, or for the host, TABLE."""

    async def finish() -> None:
        if name:
            async with open_host(connection) as host:
                await host.end_table(found.table, reveal_all=reveal_all)
        else:
            async with open_seat(connection.link, catch_up=False) as gm:
                await gm.end(reveal_all=reveal_all)

    found = run(look_up_table(" ".join(name) if name else None, connection))
    if not yes:
        shown = ", and all its hidden rolls will be shown" if reveal_all else ""
        confirm(f"{found.name} will take no more rolls, for good{shown}.")
    run(finish())
    if as_json:
        print_json({"ended": found.table})
    else:
        say(f"{found.name} has ended. To keep its log: rollbridge export LINK")


@table.command()
@click.argument("name", nargs=-1, required=True, metavar="TABLE")
@host_link_option
@host_options
@yes_option
@json_option
def delete(name: tuple[str, ...], connection: ConnectionOptions, yes: bool, as_json: bool) -> None:
    """Delete a table (a name or id) and all of its data."""

    async def remove() -> None:
        async with open_host(connection) as host:
            await host.delete_table(found.table)

    found = run(look_up_table(" ".join(name) if name else None, connection))
    if not yes:
        confirm(f"{found.name} and its {counted(found.head.seq + 1, 'record')} will be deleted, for good.")
    run(remove())
    if as_json:
        print_json({"deleted": found.table})
    else:
        say(f"Deleted {found.name}.")
