"""`rollbridge sheet change` changes one number on a sheet, and `rollbridge sheet reveal` opens a private one."""

import math

import click

from rollbridge.cli.connect import open_seat
from rollbridge.cli.errors import run
from rollbridge.cli.input.arguments import SEQ, Command, id_option, link_option, sheet_owner_option, yes_option
from rollbridge.cli.lookup import find_sheet, sheet_like
from rollbridge.cli.output.entries import EntryPrinter
from rollbridge.cli.output.terminal import confirm, fail, json_option, print_json, say, styled
from rollbridge.client import Seat, SheetInfo, ValueChange, parse_value_change
from rollbridge.dice import tidy

_USAGE = "Give a sheet, a value and a change such as -7, +3 or =12, as in: rollbridge sheet change Troll hp -7"


def confirm_sheet_reveal(name: str) -> None:
    """End the command unless the user agrees to reveal a private sheet."""
    confirm(f"Everyone will see the sheet of {name}, with its notes and all its earlier versions, for good.")


async def _sheet_and_value(text: str, seat: Seat, owner: str | None) -> tuple[SheetInfo, str]:
    """Split a text into the longest start that is a sheet's name, and the rest."""
    words, sheets = text.split(" "), await seat.sheets()
    ends = range(min(len(words), 100), 0, -1)
    end = next((end for end in ends if sheet_like(" ".join(words[:end]), sheets)), max(len(words) - 1, 1))
    return await find_sheet(" ".join(words[:end]), seat, owner), " ".join(words[end:]).strip()


@click.command(cls=Command)
@click.argument("words", metavar="NAME [VALUE] [CHANGE]", nargs=-1, required=True)
@link_option
@click.option("--damage", type=SEQ, help="Take this roll's total off the value, which by default is hp.")
@click.option("--heal", type=SEQ, help="Add this roll's total to it.")
@click.option("--half", is_flag=True, help="Use half of that total, rounded down.")
@click.option("--part", type=click.IntRange(min=1), metavar="N", help="Which of a macro's rolls, counting from 1.")
@click.option("--limit", type=float, metavar="N", help="Stop at this number, such as 0 or the most hit points.")
@sheet_owner_option
@id_option
@json_option
async def change(
    words: tuple[str, ...],
    link: str | None,
    damage: int | None,
    heal: int | None,
    half: bool,
    part: int | None,
    limit: float | None,
    owner: str | None,
    request_id: str | None,
    as_json: bool,
) -> None:
    """Change one number on a sheet. Two changes at once both count.

    \b
    rollbridge sheet change Troll hp -7
    rollbridge sheet change Mara hp +3 --limit 24
    rollbridge sheet change Troll hp=84
    rollbridge sheet change Troll --damage 31 --half
    """
    text, roll = " ".join(words), heal if damage is None else damage
    typed = parse_value_change(text) if roll is None else ValueChange(text)
    if damage is not None and heal is not None:
        fail("Give --damage or --heal, not both.", status=2)
    if roll is None and (half or part):
        fail("--half and --part go with --damage or --heal.", status=2)
    if limit is not None and not math.isfinite(limit):
        fail("--limit is a number, such as 0.", status=2)
    if not typed:
        fail(_USAGE, status=2)
    async with open_seat(link) as seat:
        before, value = await _sheet_and_value(typed.value, seat, owner)
        if roll is None and not value:
            fail(_USAGE, status=2)
        if roll is not None and parse_value_change(f"hp {value}"):
            fail("Give a change, or else --damage or --heal, but not both.", status=2)
        after = await seat.change_value(
            before.name,
            value := value or "hp",
            by=typed.by,
            to=typed.to,
            roll=roll,
            times=None if roll is None else (1 if damage is None else -1) * (0.5 if half else 1),
            part=part and part - 1,
            limit=None if limit is None else tidy(limit),
            owner=before.owner if before.shadowed else None,
            request_id=request_id,
        )
    if as_json:
        print_json(after)
        return
    changed = [key for key in after.values if after.values[key] != before.values.get(key)]
    for key in changed:
        was = before.values.get(key, "(none)")
        say(styled(after.name, "bold"), f": {key} {was} -> ", styled(str(after.values[key]), "bold cyan"))
    if not changed:
        say(styled(after.name, "bold"), f": {value} stays as it was.")


@click.command(cls=Command)
@click.argument("name", nargs=-1, required=True, metavar="NAME")
@link_option
@sheet_owner_option
@yes_option
@json_option
def reveal(name: tuple[str, ...], link: str | None, owner: str | None, yes: bool, as_json: bool) -> None:
    """Make a private sheet public with all its past, as a GM, so that its rolls can be checked against it."""

    async def find() -> SheetInfo:
        async with open_seat(link) as seat:
            return await find_sheet(" ".join(name), seat, owner)

    async def send() -> None:
        async with open_seat(link, catch_up=False) as seat:
            await EntryPrinter(seat, as_json).print(await seat.reveal_sheet(found.name, owner=found.owner), timed=False)

    if not (found := run(find())).private:
        fail(f"The sheet of {found.name} is public already.", code="not_hidden")
    if not yes:
        confirm_sheet_reveal(found.name)
    run(send())
