"""Finding a seat, sheet or table by what the user typed."""

from collections.abc import Iterable
from contextlib import suppress

from rollbridge.cli.output.terminal import fail
from rollbridge.client import (
    Host,
    InviteInfo,
    OrganiserInfo,
    Refused,
    RollTable,
    RollTableInfo,
    Seat,
)
from rollbridge.protocol.replies import SeatInfo, SheetInfo, TableSummary
from rollbridge.systems.values import did_you_mean

from .connect import ConnectionOptions, open_host, open_seat


def _pick(what: str, typed: str, named: dict[str, str]) -> str:
    """Return the id that the user means, by its name or its first digits. `named` maps each id to its name."""
    if typed in named:
        return typed
    found = (
        [id_ for id_, name in named.items() if name == typed]
        or [id_ for id_, name in named.items() if name.casefold().split() == typed.casefold().split()]
        or [id_ for id_ in named if len(typed) >= 6 and id_.startswith(typed)]
    )
    if len(found) > 1:
        fail(f'More than one {what} is called "{typed}". Give its id: {", ".join(found)}.', code="ambiguous")
    if not found:
        fail(f'There is no {what} "{typed}".{did_you_mean(typed, named.values())}', code="not_found")
    return found[0]


def find_seat(typed: str, seats: Iterable[SeatInfo]) -> SeatInfo:
    """Find a seat by its name, in any case, or its id."""
    by_id = {seat.seat: seat for seat in seats}
    return by_id[_pick("seat", typed, {id_: seat.name for id_, seat in by_id.items()})]


def find_organiser(typed: str, organisers: Iterable[OrganiserInfo]) -> OrganiserInfo:
    """Find an organiser by their name, in any case, or their id."""
    by_id = {one.organiser: one for one in organisers}
    return by_id[_pick("organiser", typed, {id_: one.name for id_, one in by_id.items()})]


def find_invite(typed: str, invites: Iterable[InviteInfo]) -> str:
    """Return the whole id of an invite, given its first digits."""
    return _pick("open invite", typed, {one.invite: one.invite[:8] for one in invites})


def sheet_like(name: str, sheets: list[SheetInfo]) -> SheetInfo | None:
    """Return the sheet of exactly this name, or else the only one that differs from it in case alone."""
    sheets = [found for found in sheets if not found.shadowed]
    alike = [found for found in sheets if found.name == name]
    alike = alike or [found for found in sheets if found.name.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None


async def find_sheet(name: str, seat: Seat, owner: str | None = None) -> SheetInfo:
    """Find a sheet by its name, in any case. The name or id of its `owner` picks one of several."""
    if owner is not None:
        whose = find_seat(owner, seat.info.seats)
        for sheet in await seat.sheets():
            if sheet.owner == whose.seat and sheet.name.casefold() == name.casefold():
                return sheet
        fail(f'{whose.name} has no sheet "{name}".', code="not_found")
    with suppress(Refused):
        return await seat.sheet(name)
    if not (found := sheet_like(name, sheets := await seat.sheets())):
        fail(f'There is no sheet "{name}".{did_you_mean(name, (known.name for known in sheets))}', code="not_found")
    return found


def roll_table_of(info: RollTableInfo) -> RollTable:
    """Return just the part of a roll table that is loaded and stored."""
    return RollTable(info.formula, info.rows, info.deck, info.system, info.description)


async def find_table(typed: str, host: Host) -> TableSummary:
    """Find a table by its name, in any case, or its id."""
    by_id = {table.table: table async for table in host.tables()}
    return by_id[_pick("table", typed, {id_: table.name for id_, table in by_id.items()})]


async def look_up_table(typed: str | None, connection: ConnectionOptions) -> TableSummary:
    """Find the host's table of that name or id, or if none is named, the table of a seat's link."""
    if typed is not None:  # An empty name, as from an unset variable, must not mean the link's table.
        async with open_host(connection) as host:
            return await find_table(typed, host)
    async with open_seat(connection.link) as seat:
        return seat.info
