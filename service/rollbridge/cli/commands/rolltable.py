"""`rollbridge rolltable` loads, shows, draws from, reshuffles and deletes a table's roll tables."""

from pathlib import Path

import click
import msgspec

from rollbridge.cli.connect import open_seat, seat_link
from rollbridge.cli.errors import run
from rollbridge.cli.input.arguments import CommandGroup, link_option, visibility_option
from rollbridge.cli.input.questions import is_interactive
from rollbridge.cli.input.roll_table_files import read_roll_table_files
from rollbridge.cli.lookup import roll_table_of
from rollbridge.cli.output.entries import EntryPrinter
from rollbridge.cli.output.roll_text import counted
from rollbridge.cli.output.terminal import (
    confirm,
    fail,
    json_option,
    note,
    print_columns,
    print_json,
    say,
    styled,
    warn,
)
from rollbridge.client import ImportedRollTable, Refused, RollTableInfo, RollTableRow
from rollbridge.importers.sentences import listed_names
from rollbridge.systems import Visibility
from rollbridge.systems.macros.limits import MAX_DRAWS

_name_argument = click.argument(
    "name", nargs=-1, required=True, metavar="NAME", callback=lambda _context, _option, words: " ".join(words)
)


@click.group(cls=CommandGroup)
def rolltable() -> None:
    """Load, show and draw from a table's roll tables."""


def _summary(table: RollTableInfo) -> str:
    rows = counted(len(table.rows), "row")
    return (
        f"a deck of {rows}, {len(table.rows) - len(table.drawn):,} left" if table.deck else f"{table.formula}, {rows}"
    )


@rolltable.command()
@click.argument(
    "files",
    nargs=-1,
    required=True,
    metavar="FILE...",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
)
@link_option
@click.option("--name", metavar="NAME", help="Its name, or which of a file's tables to load. By default the file's.")
@click.option("--deck", is_flag=True, help="Make it a deck, which gives no row twice until it is reshuffled.")
@click.option("--replace", is_flag=True, help="Replace a different roll table of the same name, without asking.")
@json_option
def load(files: tuple[Path, ...], link: str | None, name: str | None, deck: bool, replace: bool, as_json: bool) -> None:
    """Load roll tables from Foundry's or Roll20's exports, Markdown, CSV or a list. FILE may be - to paste one.

    \b
    1-3  Goblins
    4-5  [[2d4]] wolves
    6    [[1t[Treasure]]]
    """
    link = seat_link(link)
    tables, notes = read_roll_table_files(files, name, deck=deck)
    stored = run(_stored_versions(link, tables))
    differing = [old.name for table in tables if (old := stored.get(table.name)) and not _is_same(table, old)]
    if differing and not replace:
        clash = f"This table has a different version of {listed_names(differing)} already."
        if not is_interactive(as_json):
            fail(f"{clash} Nothing was changed. Add --replace, or give another --name.", code="rolltable_exists")
        confirm(f"{clash} Loading replaces it.")
    loaded = run(_store(link, tables, stored, as_json=as_json))
    if as_json:
        print_json({"rolltables": loaded, "notes": notes})
    for sentence in notes:
        warn(sentence)


def _is_same(table: ImportedRollTable, old: RollTableInfo) -> bool:
    return table.rolltable == roll_table_of(old)


async def _stored_versions(link: str, tables: list[ImportedRollTable]) -> dict[str, RollTableInfo]:
    """Return the stored roll tables that these would replace, by the names of these."""
    async with open_seat(link) as seat:
        if seat.info.you.role != "gm":
            fail("Only a GM may load a roll table.", code="forbidden")
        taken = {found.name.casefold() for found in await seat.roll_tables()}
        return {table.name: await seat.roll_table(table.name) for table in tables if table.name.casefold() in taken}


async def _store(
    link: str, tables: list[ImportedRollTable], stored: dict[str, RollTableInfo], *, as_json: bool
) -> list[dict[str, object]]:
    """Store each table and say so at once, so that the user knows how far it got if the service stops answering."""
    loaded: list[dict[str, object]] = []
    async with open_seat(link, catch_up=False) as seat:
        for table in tables:
            if (old := stored.get(table.name)) and _is_same(table, old):
                change, now = "unchanged", old
            else:
                change = "replaced" if old else "loaded"
                now = await seat.put_roll_table(table.name, table.rolltable, new=not old, seq=old.seq if old else None)
            about = {"name": now.name, "formula": now.formula, "size": len(now.rows), "seq": now.seq}
            loaded.append(about | {"change": change, "notes": table.notes})
            if not as_json:
                opening = "Already loaded: " if change == "unchanged" else f"{change.title()} "
                earlier = f" The old version is in record {old.seq}." if old and change == "replaced" else ""
                say(opening, styled(now.name, "bold"), f" ({_summary(now)}).{earlier}")
                for sentence in table.notes:
                    say("  ", styled(sentence, "yellow"))
    return loaded


@rolltable.command("list")
@link_option
@json_option
async def list_roll_tables(link: str | None, as_json: bool) -> None:
    """List the roll tables."""
    async with open_seat(link) as seat:
        tables = await seat.roll_tables()
    if as_json:
        print_json({"rolltables": tables})
    elif tables:
        rows = [[it.name, f"{it.size:,}", f"deck, {it.left or 0:,} left" if it.deck else it.formula] for it in tables]
        print_columns(["name", "rows", "formula"], rows)
    else:
        note("There are no roll tables yet. A GM loads one with: rollbridge rolltable load FILE")


@rolltable.command()
@_name_argument
@link_option
@json_option
async def show(name: str, link: str | None, as_json: bool) -> None:
    """Show a roll table. What --json prints can be edited and loaded again."""
    async with open_seat(link) as seat:
        found = await seat.roll_table(name)
    if as_json:
        print_json({"name": found.name, **msgspec.to_builtins(roll_table_of(found))})
        return
    say(styled(found.name, "bold"), f" ({_summary(found)})")
    for line in (found.description or "").splitlines():
        say("  ", styled(line, "italic"))
    drawn = set(found.drawn)
    print_columns(
        [],
        [
            [f"  {_range_of(row)}", styled(f"(drawn) {row.text}", "dim") if index in drawn else row.text]
            for index, row in enumerate(found.rows)
        ],
    )


def _range_of(row: RollTableRow) -> str:
    return str(row.low) if row.low == row.high else f"{row.low}{' to ' if row.low < 0 else '-'}{row.high}"


@rolltable.command()
@_name_argument
@link_option
@click.option("--count", type=click.IntRange(1, MAX_DRAWS), default=1, metavar="N", help="Draw this many times.")
@click.option("--modifier", type=int, default=0, metavar="N", help="Add this to each total, as in +2 or -1.")
@click.option("--label", metavar="TEXT", help="What the draw is for; hidden if the draw is.")
@click.option("--purpose", metavar="TEXT", help="What the draw is for, in public even if the draw is hidden.")
@visibility_option
@click.option("--witness/--no-witness", default=True, help="Have the other devices add secrets to the draw.")
@json_option
async def draw(
    name: str,
    link: str | None,
    count: int,
    modifier: int,
    label: str | None,
    purpose: str | None,
    visibility: Visibility | None,
    witness: bool,
    as_json: bool,
) -> None:
    """Draw from a roll table, as `rollbridge roll "1t[NAME]"` does."""
    async with open_seat(link, catch_up=False, witness=witness) as seat:
        try:
            entry = await seat.draw(name, count, modifier=modifier, label=label, purpose=purpose, visibility=visibility)
        except Refused as refusal:
            if refusal.code == "bad_formula":
                await seat.roll_table(name)  # If it does not exist, this error suggests the names that are near.
            raise
        await EntryPrinter(seat, as_json).print_card(entry)


@rolltable.command()
@_name_argument
@link_option
@json_option
async def reshuffle(name: str, link: str | None, as_json: bool) -> None:
    """Put every drawn row back into a deck."""
    async with open_seat(link) as seat:
        deck = await seat.reshuffle(name)
    if as_json:
        print_json({"reshuffled": deck.name, "left": len(deck.rows) - len(deck.drawn)})
    else:
        say("Reshuffled ", styled(deck.name, "bold"), f" ({_summary(deck)}).")


@rolltable.command()
@_name_argument
@link_option
@json_option
async def delete(name: str, link: str | None, as_json: bool) -> None:
    """Delete a roll table. The log keeps what it held."""
    async with open_seat(link) as seat:
        found = await seat.roll_table(name)
        await seat.delete_roll_table(found.name)
    if as_json:
        print_json({"deleted": found.name})
    else:
        say("Deleted ", styled(found.name, "bold"), f". Its rows are still in record {found.seq}.")
