"""`rollbridge answer` makes the roll that a GM has called for."""

import re

import click

from rollbridge.cli.commands.roll_at_table import TableRollOptions, roll_at_table
from rollbridge.cli.connect import open_seat, seat_link
from rollbridge.cli.errors import run
from rollbridge.cli.input.arguments import Command, link_option, show_total_option, visibility_option
from rollbridge.cli.input.formula import FormulaInput, data_option
from rollbridge.cli.input.macro_file import text_to_roll
from rollbridge.cli.input.sheet_file import SheetFile
from rollbridge.cli.output.terminal import fail, json_option
from rollbridge.systems import Value, Visibility


async def _only_call_waiting(link: str) -> int:
    async with open_seat(link, catch_up=False) as seat:
        waiting = [call for call in await seat.open_calls() if seat.info.you.seat in call.waiting]
    if not waiting:
        fail("No call is waiting for your roll.", code="not_found")
    if len(waiting) > 1:
        choices = (f"  rollbridge answer {call.seq}  ({call.purpose})" for call in waiting)
        fail("More than one call is waiting for you. Give its number.", *choices, status=2, code="ambiguous")
    return waiting[0].seq


@click.command(cls=Command)
@click.argument("words", metavar="[SEQ] [FORMULA]", nargs=-1)
@link_option
@click.option("--character", metavar="NAME", help="The sheet to roll with. By default a player's only one.")
@data_option
@click.option("--label", metavar="TEXT", help="A remark on the roll; hidden if the roll is.")
@visibility_option
@show_total_option
@click.option("--witness/--no-witness", default=True, help="Have the other devices add secrets to the roll.")
@json_option
def answer(
    words: tuple[str, ...],
    link: str | None,
    character: str | None,
    data: dict[str, Value],
    label: str | None,
    visibility: Visibility | None,
    show_total: bool,
    witness: bool,
    as_json: bool,
) -> None:
    """Make the roll that a GM has asked you for.

    SEQ is the call's number, which is needed only if several are waiting. You get one attempt. With a FORMULA of your
    own, the roll says that you changed it.

    \b
    rollbridge answer
    rollbridge answer 14 "2d20kh1+@{dex}"
    """
    link = seat_link(link)
    if words and re.fullmatch("#?[0-9]{1,15}", words[0]):
        seq, words = int(words[0].lstrip("#")), words[1:]
    else:
        seq = run(_only_call_waiting(link))
    typed = FormulaInput(text_to_roll(words, None) if words else "", None, data, SheetFile({}))
    roll_at_table(
        typed, TableRollOptions(link, character, label, None, visibility, witness, as_json, show_total, call=seq)
    )
