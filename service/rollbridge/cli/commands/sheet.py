"""`rollbridge sheet` loads, edits, lists, shows and deletes a table's character sheets."""

import os
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

import click

from rollbridge.cli.connect import open_seat
from rollbridge.cli.input.arguments import CommandGroup, link_option, sheet_owner_option
from rollbridge.cli.input.formula import read_data, system_named
from rollbridge.cli.input.sheet_file import read_sheet, typed_value
from rollbridge.cli.lookup import find_seat, find_sheet, sheet_like
from rollbridge.cli.output.roll_text import counted
from rollbridge.cli.output.terminal import fail, json_option, note, print_columns, print_json, say, styled
from rollbridge.client import Refused, Seat, SheetInfo
from rollbridge.systems.values import did_you_mean

from .game.sheet_changes import change, reveal


@click.group(cls=CommandGroup)
def sheet() -> None:
    """List, show, load, change and delete a table's character sheets."""


sheet.add_command(change)
sheet.add_command(reveal)

_private_option = click.option(
    "--private/--public", default=None, help="Whether only the GMs and its owner see it. By default, as it was."
)


def _owner(found: SheetInfo, seat: Seat) -> str:
    return next((info.name for info in seat.info.seats if info.seat == found.owner), "a removed seat")


def _marks(found: SheetInfo) -> str:
    return ", ".join(filter(None, ("private" * found.private, "needs --owner" * found.shadowed)))


@sheet.command("list")
@link_option
@json_option
async def list_sheets(link: str | None, as_json: bool) -> None:
    """List the table's sheets."""
    async with open_seat(link) as seat:
        sheets = await seat.sheets()
    if as_json:
        print_json({"sheets": sheets})
    elif sheets:
        rows = [(it.name, _owner(it, seat), str(len(it.values)), styled(_marks(it), "yellow")) for it in sheets]
        print_columns(["name", "owner", "values", ""], rows)
    else:
        note("There are no sheets yet. Load one with: rollbridge sheet load FILE")


@sheet.command()
@click.argument("name", nargs=-1, required=True, metavar="NAME")
@link_option
@sheet_owner_option
@json_option
async def show(name: tuple[str, ...], link: str | None, owner: str | None, as_json: bool) -> None:
    """Show a sheet. What --json prints can be edited and loaded again."""
    async with open_seat(link) as seat:
        found = await find_sheet(" ".join(name), seat, owner)
    if as_json:
        print_json(found)
        return
    say(
        styled(found.name, "bold"), f", played by {_owner(found, seat)}", styled(" [private]" * found.private, "yellow")
    )
    for rows in (list(found.values.items()), list(_derived(found.derived))):
        if rows:
            say()
            print_columns([], [[f"  {key}", str(value)] for key, value in rows])
    for line in ("", *found.notes.splitlines()) if found.notes else ():
        say(line)


def _derived(derived: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Turn what the system works out from a sheet into rows, one for each fact or small group of facts."""
    for key, value in derived.items():
        name = prefix + key.replace("_", " ")
        if isinstance(value, dict) and not prefix:
            yield from _derived(value, f"{name}, ")
        else:
            yield name, _in_words(value)


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key.replace('_', ' ')}: {_in_words(it)}" for key, it in value.items() if it != [])
    if isinstance(value, list):
        return ", ".join(map(_in_words, value))
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


@sheet.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@link_option
@click.option("--name", metavar="NAME", help="The character's name. By default the one in the file, or the file's own.")
@click.option("--new", is_flag=True, help="Hold it to the rules for a starting character, and replace no sheet.")
@click.option("--owner", metavar="SEAT", help="The seat that plays it, if a GM loads it for someone else.")
@_private_option
@json_option
async def load(
    file: Path, link: str | None, name: str | None, new: bool, owner: str | None, private: bool | None, as_json: bool
) -> None:
    """Make or replace a sheet from a file: JSON, TOML, CSV, a Roll20 VTTES export or a Foundry actor.

    \b
    name = "Sir Hadley"
    Physique = 4
    Horse = 3
    vice.Gambling = 2
    """
    await _load(file, link, name, new, owner, private, as_json)


async def _load(
    file: Path, link: str | None, name: str | None, new: bool, owner: str | None, private: bool | None, as_json: bool
) -> None:
    read = read_sheet(file)
    if not (name := name or read.name or (file.stem if str(file) != "-" else None)):
        fail("The sheet has no name. Give one with --name.", status=2)
    async with open_seat(link) as seat:
        other_system = read.system not in (None, seat.info.system)
        if other_system and not read.exported:
            fail(f'{file} is a sheet for "{read.system}", but this table plays "{seat.info.system}".', code="bad_sheet")
        values = read.values_for(system_named(seat.info.system))
        before = sheet_like(name, await seat.sheets())
        try:
            stored = await seat.put_sheet(
                before.name if before else name,
                values,
                notes=before.notes if before and read.notes is None else read.notes or None,
                new=new,
                owner=find_seat(owner, seat.info.seats).seat if owner else None,
                seq=before.seq if before else None,
                private=True if private is None and read.private else private,
            )
        except Refused as refusal:
            fail(f"{file}: {refusal}", code=refusal.code)
    _print_stored(before, stored, ("Loaded", "Replaced"), as_json)
    for sentence in read.left_out:
        note(sentence)
    if other_system:
        note(f'This table plays "{seat.info.system}", so add --system {read.system} to a roll that names these values.')


def _print_stored(before: SheetInfo | None, stored: SheetInfo, verbs: tuple[str, str], as_json: bool) -> None:
    """Say what a put did. `verbs` are the words for a new sheet, and for one that was there."""
    if as_json:
        print_json(stored)
        return
    name = styled(stored.name, "bold")
    if not before:
        say(f"{verbs[0]} ", name, f", with {counted(len(stored.values), 'value')}.")
    else:
        changes = [
            [f"  {key}", f"{before.values.get(key, '(none)')} -> {stored.values.get(key, '(none)')}"]
            for key in before.values | stored.values
            if before.values.get(key) != stored.values.get(key)
        ]
        is_only_privacy = not changes and before.private != stored.private
        say(f"{verbs[1]} ", name, "." if is_only_privacy else f": {counted(len(changes), 'value')} changed.")
        print_columns([], changes)
    if stored.private:
        past = " What it held while it was public stays in the log." * bool(before and not before.private)
        say(f"It is private: only the GMs and its owner see it.{past}")
    elif before and before.private:
        say("It is public now. Its private versions stay sealed.")


@sheet.command()
@click.argument("words", metavar="NAME [VALUE=NUMBER]...", nargs=-1, required=True)
@link_option
@click.option("--owner", metavar="SEAT", help="The seat that plays it, if a GM makes it for someone else.")
@_private_option
@json_option
async def put(words: tuple[str, ...], link: str | None, owner: str | None, private: bool | None, as_json: bool) -> None:
    """Make a sheet or set some of its values, with no file. The other values stay.

    \b
    rollbridge sheet put Troll hp=84 claw=7 --private
    rollbridge sheet put Troll --public
    """
    name_words = list(takewhile(lambda word: "=" not in word, words))
    if not (name := " ".join(name_words)):
        fail("Give the sheet's name first, as in: rollbridge sheet put Troll hp=84", status=2)
    if len(words) == 1 and (name == "-" or (Path(name).suffix and os.path.isfile(name))):  # noqa: PTH113 (Path raises for too long a name.)
        await _load(Path(name), link, None, False, owner, private, as_json)
        return
    given = read_data(words[len(name_words) :], 'hp=84 or "Sword Play=3"')
    async with open_seat(link) as seat:
        before = sheet_like(name, sheets := await seat.sheets())
        if not (before or given):
            near = did_you_mean(name, (known.name for known in sheets))
            fail(f'There is no sheet "{name}".{near} To make it, give a value, such as hp=84.', code="not_found")
        starts = (sheet_like(" ".join(name_words[:end]), sheets) for end in range(1, len(name_words)))
        if not before and (shorter := next(filter(None, starts), None)):
            fail(
                f'That could be a value of {shorter.name}, or a new sheet "{name}". Put quotes around the name that '
                'has a space, as in "Sword Play=3".',
                status=2,
            )
        values, key = dict(before.values) if before else {}, system_named(seat.info.system).key
        spellings = {key(known).casefold(): known for known in values}
        for typed, value in given.items():
            values[typed if typed in values else spellings.get(key(typed).casefold(), typed)] = typed_value(value)
        stored = await seat.put_sheet(
            before.name if before else name,
            values,
            notes=before.notes if before else None,
            owner=find_seat(owner, seat.info.seats).seat if owner else None,
            seq=before.seq if before else None,
            private=private,
        )
    _print_stored(before, stored, ("Made", "Edited"), as_json)


@sheet.command()
@click.argument("name", nargs=-1, required=True, metavar="NAME")
@link_option
@sheet_owner_option
@json_option
async def delete(name: tuple[str, ...], link: str | None, owner: str | None, as_json: bool) -> None:
    """Delete a sheet. The log keeps what it held."""
    async with open_seat(link) as seat:
        found = await find_sheet(" ".join(name), seat, owner)
        await seat.delete_sheet(found.name, owner=found.owner if found.shadowed else None)
    if as_json:
        print_json({"deleted": found.name})
    else:
        say("Deleted ", styled(found.name, "bold"), ".")
