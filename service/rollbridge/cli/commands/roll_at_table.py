"""The part of `rollbridge roll` that needs the client, which is loaded only when there is a link."""

from typing import NamedTuple

from msgspec.structs import replace

from rollbridge.cli.connect import open_seat
from rollbridge.cli.errors import run
from rollbridge.cli.input.formula import NAMED_SYSTEMS, FormulaInput, system_named
from rollbridge.cli.input.questions import is_interactive, settle_misread
from rollbridge.cli.input.reading import ReadingContext, ReadyRoll, read_typed
from rollbridge.cli.lookup import find_sheet
from rollbridge.cli.output.entries import EntryPrinter
from rollbridge.cli.output.terminal import can_ask, fail, note
from rollbridge.cli.table_context import context_at_table
from rollbridge.client import CallRecord, Entry, Refused
from rollbridge.client.game.party import sheets_of
from rollbridge.client.macros.typed_text import at_least, is_plain_formula, visibility_of_commands
from rollbridge.client.routes.rolls import ONE_ANSWER
from rollbridge.ledger.calls import called_formula
from rollbridge.ledger.record_reader import roll_in
from rollbridge.systems import Misread, Values, Visibility
from rollbridge.systems.macros.names import is_character, split_owner
from rollbridge.systems.macros.roll_tables.recorded import is_table_value

from .keep import choose_dice, send_keep


class TableRollOptions(NamedTuple):
    """How `roll` is to roll at a table, and to print the roll. Without a `visibility`, a private sheet hides it."""

    link: str
    character: str | None
    label: str | None
    purpose: str | None
    visibility: Visibility | None
    witness: bool
    as_json: bool
    show_total: bool = False
    target: int | None = None
    call: int | None = None


def roll_at_table(typed: FormulaInput, options: TableRollOptions) -> None:
    """Make the roll at the link's table, print it, and ask which dice to keep if it leaves a choice."""
    if options.show_total:
        if options.visibility == "public":
            fail("A public roll shows everything. Leave out --show-total, or --visibility.", status=2)
        options = options._replace(visibility=options.visibility or "gm")
    if options.call is not None:
        typed, options = run(_as_answer(options.call, typed, options))
    for record in (entry.record for entry in _roll(typed, options)):
        if (roll := roll_in(record)) and roll.result.outcome == "pending" and not options.as_json:
            note(f"The dice can also be chosen later: rollbridge keep {record.seq} FACE...")
            if can_ask():
                run(send_keep(options.link, record.seq, choose_dice(roll, []), options.as_json))


async def _as_answer(seq: int, typed: FormulaInput, options: TableRollOptions) -> tuple[FormulaInput, TableRollOptions]:
    """Take from a call whatever the user left out. A player with just one sheet rolls with it."""
    async with open_seat(options.link, catch_up=False) as seat:
        you, entry = seat.info.you, await seat._describer.call_at(seq)
        if not (entry and isinstance(call := entry.record, CallRecord)):
            fail(f"Record {seq} is not a call. To find its number: rollbridge call list", code="not_found")
        has_values = options.character or typed.file.values
        own = sheets_of(you.seat, await seat.sheets()) if you.role == "player" and not has_values else []
    if len(own) > 1 and options.character is None and not options.as_json:
        note(f"You have {len(own)} sheets. To roll with one of them, add --character NAME.")
    typed = replace(typed, formula=typed.formula or called_formula(call, you.seat), system=typed.system or call.system)
    return typed, options._replace(
        character=own[0].name if len(own) == 1 else options.character,
        purpose=options.purpose or call.purpose,
        visibility="blind" if call.blind else options.visibility,
    )


def _roll(typed: FormulaInput, options: TableRollOptions) -> list[Entry]:
    interactive = is_interactive(options.as_json)
    systems = [typed.system] if typed.system else NAMED_SYSTEMS
    if typed.file.values or not all(
        name in NAMED_SYSTEMS and is_plain_formula(typed.formula, name) for name in systems
    ):
        return _read_and_roll(typed, options, interactive=interactive)
    # A plain formula needs nothing from the table first, so it is left to the service to find a misread.
    data = typed.data_for(system_named(systems[0]))
    try:
        return run(_send(typed, options, data, strict=True))
    except Misread as misread:
        error = typed.error_at(misread.message, misread.position)
        suggestion = settle_misread(error, misread.suggestion, interactive=interactive)
    if suggestion:
        visibility = at_least(options.visibility, visibility_of_commands(typed.formula))
        return _roll(replace(typed, formula=suggestion), options._replace(visibility=visibility))
    return run(_send(typed, options, data))


def _read_and_roll(typed: FormulaInput, options: TableRollOptions, *, interactive: bool) -> list[Entry]:
    typed, context, saved = context_at_table(options.link, typed, options.character, with_rows=False)
    reading = read_typed(typed, context, interactive=interactive)
    options = options._replace(character=None if context.sheet is None else context.character)
    if saved:
        options = options._replace(
            label=options.label or saved.label,
            purpose=options.purpose or saved.purpose,
            visibility=at_least(options.visibility, saved.visibility),
        )
    if options.call is not None and reading.times > 1:
        fail(ONE_ANSWER, code="bad_request")
    data = _used_from_file(reading, context) if typed.file.values or typed.file.name else reading.given
    system = reading.system.name if reading.system.reads_macros else typed.system
    return run(_send(replace(typed, formula=reading.formula, system=system), options, data, times=reading.times))


def _used_from_file(reading: ReadyRoll, context: ReadingContext) -> Values:
    """Return only the given values that the roll uses, since a VTT's character may be too large for a request.

    The service does not know whose they are, so this also has those that a macro asked for by their owner's name.
    """

    def is_files_own(name: str) -> bool:
        owner = split_owner(name)[0]
        if context.sheet is not None or name.startswith("#") or is_table_value(name):
            return False
        return not is_character(owner) or owner.casefold() == (context.character or "").casefold()

    return {name: value for name, value in reading.plan.used.items() if name in reading.given or is_files_own(name)}


async def _send(
    typed: FormulaInput, options: TableRollOptions, data: Values, *, times: int = 1, strict: bool = False
) -> list[Entry]:
    """Roll and print. With `strict`, this may raise `Misread`."""
    async with open_seat(options.link, catch_up=False, witness=options.witness) as seat:
        character = (await find_sheet(options.character, seat)).name if options.character else None
        printer, entries = EntryPrinter(seat, options.as_json), []
        for _ in range(times):
            try:
                entry = await seat.roll(
                    typed.formula,
                    system=typed.system,
                    character=character,
                    data=dict(data),
                    label=options.label,
                    purpose=options.purpose,
                    visibility=options.visibility,
                    strict=strict,
                    call=options.call,
                    show="total" if options.show_total else None,
                    target=options.target,
                )
            except Refused as refusal:
                if refusal.position is None:
                    raise
                if strict and refusal.misread:
                    raise Misread(str(refusal), refusal.position, refusal.suggestion) from None
                raise typed.error_at(str(refusal), refusal.position, *typed.other_readings(seat.info.system)) from None
            await printer.print_card(entry)
            entries.append(entry)
        return entries
