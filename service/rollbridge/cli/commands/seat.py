"""`rollbridge seat` adds, lists, relinks and removes a table's seats."""

from urllib.parse import urlsplit

import click

from rollbridge.cli.connect import ConnectionOptions, host_options, open_host, open_seat, seat_link, table_option
from rollbridge.cli.errors import run
from rollbridge.cli.input.arguments import CommandGroup, id_option, link_option, yes_option
from rollbridge.cli.lookup import find_seat, find_table, look_up_table
from rollbridge.cli.output.terminal import confirm, json_option, note, print_columns, print_json, say, styled
from rollbridge.client import Grant, Head, Refused, Seat, TableInfo
from rollbridge.ledger.records import Role
from rollbridge.protocol.replies import TableSummary


def print_grant(grant: Grant, title: str, as_json: bool) -> None:
    """Show a new link, on a line of its own."""
    if as_json:
        print_json(grant)
        return
    print_link(grant.link, title, "act as that seat")


def print_link(link: str, title: str, power: str) -> None:
    """Show a secret link under its title. `power` is what its holder can do."""
    say(title)
    say("  ", styled(link, "bold cyan"))
    note(f"It is shown only this once, and whoever has it can {power}.")
    if urlsplit(link).hostname in ("127.0.0.1", "localhost", "::1"):
        note("It works only on this computer; see --host and --public-url in `rollbridge serve --help`.")


def print_seats(table: TableSummary) -> None:
    you = table.you.seat if isinstance(table, TableInfo) else None
    print_columns(
        ["id", "role", "name"], [[it.seat, it.role, it.name + " (you)" * (it.seat == you)] for it in table.seats]
    )


@click.group(cls=CommandGroup)
def seat() -> None:
    """Add, list, relink and remove a table's seats."""


@seat.command()
@click.argument("name", nargs=-1, required=True, metavar="NAME")
@link_option
@click.option(
    "--role",
    type=click.Choice(["player", "gm", "spectator"], case_sensitive=False),
    default="player",
    show_default=True,
)
@id_option
@json_option
async def add(name: tuple[str, ...], link: str | None, role: Role, request_id: str | None, as_json: bool) -> None:
    """Seat someone, with a GM's link, and print their own link."""
    async with open_seat(link) as gm:
        grant = await gm.add_seat(" ".join(name), role, request_id=request_id)
    print_grant(grant, f"Seated {' '.join(name)} ({role}) at {gm.info.name}. Their link:", as_json)
    folded = " ".join(name).strip().casefold()
    if any(other.name.strip().casefold() == folded and other.seat != grant.seat for other in gm.info.seats):
        note(
            f"Another seat has that name, so their rolls will look alike. To undo: rollbridge seat remove {grant.seat}"
        )


@seat.command("list")
@link_option
@table_option
@host_options
@json_option
async def list_seats(connection: ConnectionOptions, table: str | None, as_json: bool) -> None:
    """List a table's seats."""
    found = await look_up_table(table, connection)
    if as_json:
        print_json({"seats": found.seats})
    else:
        print_seats(found)


@seat.command()
@click.argument("name", nargs=-1, required=True, metavar="SEAT")
@link_option
@table_option
@host_options
@id_option
@json_option
async def relink(
    name: tuple[str, ...], connection: ConnectionOptions, table: str | None, request_id: str | None, as_json: bool
) -> None:
    """Replace a lost or leaked link. The old one stops at once.

    SEAT is a name or id. That seat may do it, or a GM, or with --table the host.
    """
    if table is not None:
        async with open_host(connection) as host:
            at = await find_table(table, host)
            found = find_seat(" ".join(name), at.seats)
            whose, grant = f"{found.name}'s", await host.relink(at.table, found.seat, request_id=request_id)
    else:
        whose, grant = await _relink_as_seat(" ".join(name), seat_link(connection.link), request_id)
    print_grant(grant, f"{whose} old link no longer works. The new one:", as_json)


async def _relink_as_seat(name: str, link: str, request_id: str | None) -> tuple[str, Grant]:
    """Whose link was replaced, and the new one. A link that is refused may have been replaced by this very request."""
    try:
        async with open_seat(link) as asker:
            found = find_seat(name, asker.info.seats)
            return f"{found.name}'s", await asker.relink(found.seat, request_id=request_id)
    except Refused as refusal:
        if refusal.code != "unauthorized" or request_id is None:
            raise
    return "Your", await Seat(link).resend_relink(request_id)


@seat.command()
@click.argument("name", nargs=-1, required=True, metavar="SEAT")
@link_option
@table_option
@host_options
@yes_option
@json_option
def remove(name: tuple[str, ...], connection: ConnectionOptions, table: str | None, yes: bool, as_json: bool) -> None:
    """Remove a seat. Its rolls stay in the log.

    SEAT is a name or id. A GM may do it, or with --table the host.
    """

    async def unseat() -> None:
        if table is not None:
            async with open_host(connection) as host:
                await host.remove_seat(at.table, found.seat)
        else:
            async with open_seat(connection.link, catch_up=False) as gm:
                await gm.remove_seat(found.seat)

    at = run(look_up_table(table, connection))
    found = find_seat(" ".join(name), at.seats)
    if not yes:
        confirm(f"{found.name} will be removed from {at.name}, for good.")
    run(unseat())
    if as_json:
        print_json({"removed": found.seat})
    else:
        say(f"Removed {found.name}.")


@seat.command()
@link_option
@yes_option
@json_option
def resync(link: str | None, yes: bool, as_json: bool) -> None:
    """Accept a log that has changed, as after a restore."""

    async def head(forget: bool) -> Head:
        async with open_seat(link, catch_up=False) as own:
            if forget:
                await own.resync()
            return own.head

    before = run(head(forget=False))
    if not yes:
        confirm(f"This computer will forget the last record that it saw, {before.seq}:{before.hash}.")
    after = run(head(forget=True))
    if as_json:
        print_json({"forgot": before, "head": after})
    else:
        say(f"Forgot {before.seq}:{before.hash}.")
        say(f"Going on from record {after.seq}.")
