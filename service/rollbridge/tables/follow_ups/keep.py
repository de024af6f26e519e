"""The decision that finishes a pending roll with the dice that were chosen for it."""

from collections.abc import Sequence

from rollbridge.ledger.records import KeepRecord, RollRecord
from rollbridge.protocol.errors import RequestError
from rollbridge.systems import SYSTEMS, BadValue
from rollbridge.tables import facts
from rollbridge.tables.access import Caller, admit_player
from rollbridge.tables.chat_text import keep_line
from rollbridge.tables.facts import CompletedRequest
from rollbridge.tables.rows import Row, Viewer, WriteResult
from rollbridge.tables.transaction import Transaction


def keep_dice(transaction: Transaction, caller: Caller, of: Row, dice: Sequence[int]) -> WriteResult:
    """Finish the pending roll in the row `of`, keeping the dice at these indices."""
    seat_id, seat = admit_player(transaction, caller, "choose dice")
    viewer = Viewer(seat_id, seat.role)
    record = of.record()
    if not (isinstance(record, RollRecord) and (roll := record.roll) and roll.result.outcome == "pending"):
        raise RequestError(
            "not_pending", f'Record #{of.seq} waits for no choice. Roll with "keep choose" to choose dice.'
        )
    if record.seat != seat_id and seat.role != "gm":
        raise RequestError("forbidden", "Only the roller or a GM may choose this roll's dice.")
    choice = ",".join(map(str, sorted(dice)))
    if earlier := transaction.completed_request(facts.follow_up_key(of.seq)):
        if earlier.digest != choice:
            raise RequestError(
                "already_kept", f"Other dice were kept already, in record #{earlier.seq}. That choice stands."
            )
        return WriteResult(viewer, earlier.seq, new=False)
    transaction.require_open()
    plan = SYSTEMS[roll.system].prepare(roll.formula, roll.data or {}, roll.rules)
    try:
        result = plan.keep(roll.result, dice)
    except BadValue as error:
        raise RequestError("bad_request", str(error)) from None
    text = keep_line(seat.name, of.seq, roll.character or transaction.seat_name(record.seat), plan, result)
    row = transaction.append(KeepRecord(seat_id, of.seq, list(dice), result, **transaction.envelope()), text)
    transaction.changes[facts.follow_up_key(of.seq)] = CompletedRequest(row.seq, choice)
    return WriteResult(viewer, row.seq, row)
