"""`rollbridge history` finds a table's past records."""

from datetime import datetime

import click

from rollbridge.cli.connect import open_seat
from rollbridge.cli.input.arguments import Command, link_option
from rollbridge.cli.input.time_options import after_option, before_option, check_span, since_option, until_option
from rollbridge.cli.lookup import find_seat
from rollbridge.cli.output.entries import EntryPrinter
from rollbridge.cli.output.terminal import CommandError, json_option, note
from rollbridge.client import Seat
from rollbridge.ledger.records import SeatRecord
from rollbridge.protocol.replies import SeatInfo
from rollbridge.systems import Visibility


async def _seat_id(typed: str, seat: Seat) -> str:
    try:
        return find_seat(typed, seat.info.seats).seat
    except CommandError:  # The seat may have been removed, and then only the log names it.
        records = (entry.record async for entry in seat.records())
        ever = [
            SeatInfo(found.seat, found.name, found.role) async for found in records if isinstance(found, SeatRecord)
        ]
        return find_seat(typed, ever).seat


@click.command(cls=Command)
@click.argument("words", nargs=-1)
@link_option
@since_option
@until_option
@click.option("--seat", "who", metavar="NAME", help="One seat's records.")
@click.option("--character", metavar="NAME", help="Rolls for, and edits of, one sheet.")
@click.option("--visibility", type=click.Choice(["public", "gm", "blind"], case_sensitive=False))
@click.option("--kind", "kinds", multiple=True, metavar="KIND", help="Records of this kind, such as roll or sheet.")
@after_option
@before_option
@click.option("--newest", is_flag=True, help="The newest first.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Stop after this many.")
@json_option
async def history(
    words: tuple[str, ...],
    link: str | None,
    since: datetime | None,
    until: datetime | None,
    who: str | None,
    character: str | None,
    visibility: Visibility | None,
    kinds: tuple[str, ...],
    after: int | None,
    before: int | None,
    newest: bool,
    limit: int | None,
    as_json: bool,
) -> None:
    """Find a table's past rolls and other records.

    WORDS must all be in a roll's formula, label, purpose, character or roller's name. Each record is checked before it
    is shown.

    \b
    rollbridge history --newest --limit 10
    rollbridge history troll --seat GM --since "4 weeks ago" --until "2 weeks ago"
    """
    check_span(since, until)
    async with open_seat(link) as seat:
        printer, found = EntryPrinter(seat, as_json), False
        async for entry in seat.records(
            after=after,
            before=before,
            limit=limit,
            newest_first=newest,
            since=since,
            until=until,
            seat=await _seat_id(who, seat) if who else None,
            character=character,
            visibility=visibility,
            words=" ".join(words) or None,
            kinds=kinds,
        ):
            found = True
            await printer.print(entry)
        if not found:
            note("No record matches.")
