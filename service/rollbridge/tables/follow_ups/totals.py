"""Takes the total of an earlier roll, as damage or as a place in a fight. A seat can take only one that it may see."""

from rollbridge.dice import Number, Result
from rollbridge.ledger.record_reader import roll_in, total_of
from rollbridge.ledger.records import KeepRecord, RollRecord
from rollbridge.protocol.errors import RequestError
from rollbridge.tables.rows import Row, Viewer


def visible_result(row: Row, viewer: Viewer) -> Result:
    """Return as much of the result of a roll, a reveal or a keep as this seat may see. Refuse if that is nothing."""
    record = row.record()
    if isinstance(record, KeepRecord):
        return record.result
    if roll := roll_in(record, unsealed=row.roll_for(viewer)):
        return roll.result
    if not isinstance(record, RollRecord):
        raise RequestError("bad_request", f"Record #{row.seq} is not a roll. Give a roll's number.")
    if not record.shown:
        raise RequestError("forbidden", f"Roll #{row.seq} is hidden from you. If it was revealed, give that record.")
    return Result((), record.shown.total)


def required_total(seq: int, result: Result, part: int | None) -> Number:
    """Return the total of the result at `seq`, or of one of its parts. Refuse if it has none."""
    if (total := total_of(result, part)) is None:
        advice = 'For a macro of several rolls, give "part". For dice that were chosen, give the record that kept them.'
        raise RequestError("bad_request", f"Record #{seq} has no such total. {advice}")
    return total
