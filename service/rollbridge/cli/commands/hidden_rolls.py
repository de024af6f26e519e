"""`rollbridge reveal` shows a hidden roll to the whole table, and `rollbridge apply` makes its change to a sheet."""

import click

from rollbridge.cli.connect import open_seat
from rollbridge.cli.errors import run
from rollbridge.cli.input.arguments import SEQ, Command, link_option, yes_option
from rollbridge.cli.output.entries import EntryPrinter
from rollbridge.cli.output.terminal import json_option
from rollbridge.client import PrivateSheetRecord, SealedSheet

from .game.sheet_changes import confirm_sheet_reveal


@click.command(cls=Command)
@click.argument("seq", type=SEQ)
@link_option
@yes_option
@json_option
def reveal(seq: int, link: str | None, yes: bool, as_json: bool) -> None:
    """Show a hidden roll to the whole table.

    SEQ is the roll's number. A GM may reveal any hidden roll, and a player their own gm roll. A GM can also give the
    number of a call with a sealed target, or of a private sheet's record.
    """

    async def send(*, is_confirmed: bool) -> str | None:
        """Reveal the record, unless it is a private sheet that the user must be asked about. Return that one's name."""
        async with open_seat(link) as seat:
            if seat.info.you.role == "gm" and not is_confirmed:
                async for entry in seat.records(after=seq - 1, before=seq + 1):
                    if isinstance(entry.record, PrivateSheetRecord) and isinstance(entry.contents, SealedSheet):
                        return entry.contents.name
            await EntryPrinter(seat, as_json).print_card(await seat.reveal(seq))
            return None

    if sheet := run(send(is_confirmed=yes)):
        confirm_sheet_reveal(sheet)
        run(send(is_confirmed=True))


@click.command(cls=Command)
@click.argument("seq", type=SEQ)
@link_option
@json_option
async def apply(seq: int, link: str | None, as_json: bool) -> None:
    """Apply a hidden roll's effects to its sheet, as a GM.

    SEQ is the roll's number. Everyone who sees the sheet sees the change. A roll is applied only once, whoever asks.
    """
    async with open_seat(link) as seat:
        await EntryPrinter(seat, as_json).print(await seat.apply(seq), timed=False)
