"""The decision that reveals a hidden roll. A roll is revealed at most once."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict

from rollbridge.ledger.records import RevealRecord, RollRecord
from rollbridge.protocol.errors import RequestError
from rollbridge.tables import facts
from rollbridge.tables.access import Caller, admit_player
from rollbridge.tables.chat_text import reveal_line
from rollbridge.tables.facts import CompletedRequest
from rollbridge.tables.rows import Row, Viewer, WriteResult
from rollbridge.tables.transaction import Transaction

NEARBY_MINUTES = 5
NEARBY_MS = NEARBY_MINUTES * 60_000


class HiddenRolls:
    """The times of each seat's hidden rolls, which are public.

    A reveal says how many others were made around it, because it means little if it was the best of five.
    """

    def __init__(self) -> None:
        self._times: defaultdict[str | None, list[int]] = defaultdict(list)
        #: Whether a search gave up before it had seen all the minutes around the roll.
        self.partial = False

    def add(self, row: Row) -> None:
        """Note a row's time if it is a hidden roll. Rows may come in any order."""
        if row.hidden:
            insort(self._times[row.seat], row.time)

    def near(self, row: Row) -> int:
        """Count the other hidden rolls that the seat made around this one, which must have been added."""
        times = self._times[row.seat]
        return bisect_right(times, row.time + NEARBY_MS) - bisect_left(times, row.time - NEARBY_MS) - 1


def check_reveal(viewer: Viewer, of: Row) -> None:
    """Refuse unless this is a hidden roll that the seat may see. A seat may reveal exactly those."""
    if not of.hidden:
        raise RequestError(
            "not_hidden",
            f"Record #{of.seq} has no hidden roll, sealed target or private sheet to reveal.",
        )
    if not of.hidden_for(viewer):
        raise RequestError("forbidden", "A player may reveal only their own gm rolls. Ask a GM to reveal this one.")


def reveal_roll(transaction: Transaction, caller: Caller, of: Row, hidden_rolls: HiddenRolls) -> WriteResult:
    """Reveal a hidden roll to the table. This changes no sheet."""
    seat_id, seat = admit_player(transaction, caller, "reveal a roll")
    viewer = Viewer(seat_id, seat.role)
    check_reveal(viewer, of)
    if earlier := transaction.completed_request(facts.follow_up_key(of.seq)):
        return WriteResult(viewer, earlier.seq, new=False)
    record, roll = of.record(), of.roll_for(viewer)
    assert of.hidden and roll and isinstance(record, RollRecord)
    roller, nearby = transaction.seat_name(record.seat), hidden_rolls.near(of)
    text = reveal_line(seat.name, of.seq, of.hidden.text, roller, nearby, NEARBY_MINUTES, at_least=hidden_rolls.partial)
    row = transaction.append(RevealRecord(seat_id, of.seq, roll, **transaction.envelope()), text)
    transaction.changes[facts.follow_up_key(of.seq)] = CompletedRequest(row.seq, "")
    return WriteResult(viewer, row.seq, row)
