"""Printing how a call stands, and telling a seat that it is called."""

from rollbridge.client import CalledSeat, CallInfo, CallRecord, Opponent, RevealRecord, RollRecord, Seat
from rollbridge.ledger.record_reader import roll_in
from rollbridge.ledger.roll_text import HOSTS_WORD, VERDICT_WORDS, target_text

from .entries import EntryPrinter
from .terminal import Printable, err, print_columns, say, styled

_VERDICT_STYLES = {"pass": "bold green", "tainted": "bold yellow", "fail": "bold red", "tie": "bold"}


def prompt_to_answer(seq: int, purpose: str, prefix: Printable = "") -> None:
    """Tell the user, on standard error, how to answer a call."""
    say(prefix, styled(f"You are called to roll for {purpose}.", "bold"), f" To roll: rollbridge answer {seq}", to=err)


async def print_call(seat: Seat, status: CallInfo) -> None:
    """Print a call's line, and a row for each of its seats."""
    entry = next(entry for entry in status.entries if entry.record.seq == status.seq)
    call = entry.record
    assert isinstance(call, CallRecord)
    await EntryPrinter(seat, as_json=False).print(entry, timed=False)
    print_columns(["  seat", "roll", "total", "result", ""], [_row(called, status) for called in status.seats])
    if status.unsealed is not None and isinstance(status.target, int | str):
        say(f"The target was {target_text(status.target, under=call.under)}, as #{status.unsealed} revealed.")
    if status.closed is not None:
        say(f"It was closed in #{status.closed}.")
    elif any(called.seat == seat.info.you.seat and called.roll is None for called in status.seats):
        prompt_to_answer(status.seq, call.purpose)


def _row(called: CalledSeat, status: CallInfo) -> list[Printable]:
    name = f"  {called.name}"
    if called.roll is None:
        return [name, "", "", styled("waiting" if status.closed is None else "no answer", "dim"), ""]
    about = (
        entry
        for entry in status.entries
        if (isinstance(entry.record, RollRecord) and entry.record.seq == called.roll)
        or (isinstance(entry.record, RevealRecord) and entry.record.of == called.roll)
    )
    roll = next(filter(None, (roll_in(entry.record, unsealed=entry.roll) for entry in about)), None)
    is_shown = called.total is not None or called.outcome is not None
    result: Printable = called.outcome or ("" if is_shown else "hidden")
    if called.verdict:
        result = styled(VERDICT_WORDS[called.verdict], _VERDICT_STYLES[called.verdict])
    elif isinstance(status.target, Opponent) and status.target.seat == called.seat:
        result = "the roll to beat"
    remark = f"changed the formula to {roll.formula}" if roll and called.changed else ""
    remark = HOSTS_WORD if is_shown and not roll else remark
    total = "" if called.total is None else str(called.total)
    return [name, f"#{called.roll}", total, result, styled(remark, "yellow")]
