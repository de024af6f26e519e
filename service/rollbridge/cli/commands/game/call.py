"""`rollbridge call` asks seats for a roll, and shows who has answered and who has passed."""

import re

import click

from rollbridge.cli.connect import open_seat
from rollbridge.cli.input.arguments import SEQ, CommandGroup, id_option, link_option
from rollbridge.cli.input.formula import SYSTEM, FormulaInput
from rollbridge.cli.input.macro_file import text_to_roll
from rollbridge.cli.input.sheet_file import SheetFile
from rollbridge.cli.lookup import find_seat
from rollbridge.cli.output.calls import print_call
from rollbridge.cli.output.entries import EntryPrinter
from rollbridge.cli.output.terminal import fail, json_option, note, print_columns, print_json
from rollbridge.client import CallRecord, Opponent, Refused, Seat
from rollbridge.systems import Target


@click.group(cls=CommandGroup)
def call() -> None:
    """Ask players for a roll, and see who passed.

    \b
    rollbridge call make Stealth "1d20+@{dex}" --target 15 --sealed
    rollbridge call show
    """


def _seat_ids(typed: tuple[str, ...], seat: Seat) -> list[str] | None:
    """Return the ids of the seats that were named. Commas part names, unless a seat's own name has them."""
    whole = {info.name.casefold() for info in seat.info.seats}
    names = [name.strip() for one in typed for name in ([one] if one.casefold() in whole else one.split(","))]
    found = [find_seat(name, seat.info.seats) for name in names]
    if spectator := next((info for info in found if info.role == "spectator"), None):
        fail(f"{spectator.name} is a spectator, and cannot roll.", code="bad_request")
    if not found and all(info.role != "player" for info in seat.info.seats):
        fail("This table has no players to call. Seat one with: rollbridge seat add NAME", code="bad_request")
    return [info.seat for info in found] or None


@call.command()
@click.argument("purpose")
@click.argument("words", metavar="FORMULA", nargs=-1, required=True)
@link_option
@click.option("--seat", "seats", multiple=True, metavar="NAME", help="Who rolls; may repeat. By default every player.")
@click.option("--target", metavar="TARGET", help="A number; or a DC's name or a test such as 7X3, in those games.")
@click.option("--sealed", is_flag=True, help="Only the GMs see the target and who passed, until it is revealed.")
@click.option("--blind", is_flag=True, help="Only the GMs see the answers.")
@click.option("--under", is_flag=True, help="A lower total is better.")
@click.option("--against", metavar="SEAT", help="Call this seat too, and make its answer the roll to beat.")
@click.option("--against-formula", metavar="FORMULA", help="What that seat rolls, if it is not the same.")
@click.option("--against-roll", type=SEQ, help="Make this earlier roll the one to beat.")
@click.option("--system", type=SYSTEM, help="How to read the formula. By default the table's.")
@id_option
@json_option
async def make(
    purpose: str,
    words: tuple[str, ...],
    link: str | None,
    seats: tuple[str, ...],
    target: str | None,
    sealed: bool,
    blind: bool,
    under: bool,
    against: str | None,
    against_formula: str | None,
    against_roll: int | None,
    system: str | None,
    request_id: str | None,
    as_json: bool,
) -> None:
    """Ask for one roll from each seat, as a GM.

    PURPOSE says what it is for, and needs quotes if it has a space. Each seat rolls FORMULA with its own character.

    \b
    rollbridge call make Stealth "1d20+@{dex}" --target 15
    rollbridge call make "Spot the trap" "1d20+@{wis}" --seat Mara --target 18 --sealed --blind
    rollbridge call make "Arm wrestling" "1d20+@{str}" --seat Mara --against Tom
    """
    if sum(given is not None for given in (target, against, against_roll)) > 1:
        fail("Give just one of --target, --against and --against-roll.", status=2)
    if against_formula and not against:
        fail("--against-formula goes with --against SEAT.", status=2)
    if sealed and target is None:
        fail("--sealed hides a target, so give one with --target.", status=2)
    formula = text_to_roll(words, None)
    async with open_seat(link) as seat:
        to_beat: Target | Opponent | None = int(target) if target and re.fullmatch(r"-?[0-9]{1,15}", target) else target
        if against is not None or against_roll is not None:
            opponent = None if against is None else find_seat(against, seat.info.seats).seat
            to_beat = Opponent(opponent, against_formula, against_roll)
        try:
            entry = await seat.call(
                purpose,
                formula,
                seats=_seat_ids(seats, seat),
                target=to_beat,
                sealed=sealed,
                blind=blind,
                under=under,
                system=system,
                request_id=request_id,
            )
        except Refused as refusal:
            if refusal.position is None or against_formula:  # The position could be in either formula.
                raise
            raise FormulaInput(formula, system, {}, SheetFile({})).error_at(str(refusal), refusal.position) from None
        await EntryPrinter(seat, as_json).print(entry, timed=False)
    if not as_json:
        note(f"To see who has passed: rollbridge call show {entry.record.seq}")


@call.command("list")
@link_option
@json_option
async def list_calls(link: str | None, as_json: bool) -> None:
    """List the calls that still wait for an answer."""
    async with open_seat(link) as seat:
        calls, names = await seat.open_calls(), {info.seat: info.name for info in seat.info.seats}
    if as_json:
        print_json({"calls": calls})
    elif calls:
        rows = [[f"#{it.seq}", it.purpose, ", ".join(names.get(one, one) for one in it.waiting)] for it in calls]
        print_columns(["call", "purpose", "waiting for"], rows)
    else:
        note("No call is open. To find earlier ones: rollbridge history --kind call")


@call.command()
@click.argument("seq", type=SEQ, required=False)
@link_option
@json_option
async def show(seq: int | None, link: str | None, as_json: bool) -> None:
    """Show who has answered a call, and who has passed. SEQ is its number, and by default the latest call's."""
    async with open_seat(link) as seat:
        if seq is None:
            latest = [entry.record.seq async for entry in seat.records(kinds=["call"], newest_first=True, limit=1)]
            if not latest:
                fail("This table has had no call yet. A GM makes one with: rollbridge call make", code="not_found")
            seq = latest[0]
        status = await seat.read_call(seq)
        if as_json:
            print_json(status)
        else:
            await print_call(seat, status)


@call.command()
@click.argument("seq", type=SEQ)
@link_option
@json_option
async def close(seq: int, link: str | None, as_json: bool) -> None:
    """Stop a call from taking more answers, as a GM."""
    async with open_seat(link) as seat:
        await EntryPrinter(seat, as_json).print(await seat.close_call(seq), timed=False)


@call.command()
@click.argument("seq", type=SEQ)
@link_option
@json_option
async def reveal(seq: int, link: str | None, as_json: bool) -> None:
    """Show a call's sealed target to the whole table, as a GM."""
    async with open_seat(link) as seat:
        status = await seat.read_call(seq)  # This refuses any other record, which would be revealed by mistake.
        record = next(entry.record for entry in status.entries if entry.record.seq == seq)
        if not (isinstance(record, CallRecord) and record.sealed):
            fail(f"Call #{seq} has no sealed target, so there is nothing to reveal.", code="not_hidden")
        await EntryPrinter(seat, as_json).print(await seat.reveal(seq), timed=False)
        if not as_json:
            await print_call(seat, await seat.read_call(seq))
