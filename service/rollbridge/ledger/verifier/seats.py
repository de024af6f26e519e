"""Tracks who sits at the table as a log is read, and which commit each seat's next roll must use."""

from dataclasses import dataclass

from rollbridge.ledger.records import IntentRecord, ReseedRecord, Role, RollRecord, SeatRecord, UnseatRecord

from .compact_sets import CompactSet
from .report import UnsoundLog, quoted

REUSED_SEED = "It publishes a commit that was published before: the host is using a seed twice."


@dataclass(slots=True)
class TrackedSeat:
    """A seat, present or removed. `number` is its place in `SeatTracker.by_number`."""

    id: str
    name: str
    role: Role
    number: int
    commit: str | None = None
    removed: bool = False

    def __str__(self) -> str:
        return quoted(self.name)

    def require_gm(self, action: str) -> None:
        if self.role != "gm":
            raise UnsoundLog(f"Only a GM may {action}, and {self} is a {self.role}.")


class SeatTracker:
    """Tracks a table's seats. Its methods raise `UnsoundLog` for anything that the service would have refused."""

    def __init__(self) -> None:
        self.by_number: list[TrackedSeat] = []
        self._by_id: dict[str, TrackedSeat] = {}
        self._rollers: set[str] = set()
        self._gms = 0
        self._commits = CompactSet()

    def present(self, id_: str) -> TrackedSeat:
        """Return the seat with this id, which must be at the table now."""
        if not (seat := self._by_id.get(id_)):
            raise UnsoundLog(f"It names the seat {quoted(id_)}, which this table does not have.")
        if seat.removed:
            raise UnsoundLog(f"It names the seat of {seat}, who had been removed from the table.")
        return seat

    def playing(self, id_: str) -> TrackedSeat:
        """Return the seat with this id, which must be a GM or player at the table now."""
        if (seat := self.present(id_)).role == "spectator":
            raise UnsoundLog(f"{seat} is a spectator, and may only read.")
        return seat

    def require_gm(self, by: str | None, action: str) -> None:
        """Check that `by` is a GM's seat, or is None, which stands for the host."""
        if by is not None:
            self.present(by).require_gm(action)

    def add(self, record: SeatRecord) -> None:
        if record.seat in self._by_id:
            raise UnsoundLog(f"The seat id {quoted(record.seat)} has been used before.")
        check_seat(record)
        seat = self._by_id[record.seat] = TrackedSeat(record.seat, record.name, record.role, len(self.by_number))
        self.by_number.append(seat)
        self._gms += seat.role == "gm"
        if record.next:
            self._rollers.add(seat.id)
            self._publish(seat, record.next)

    def remove(self, record: UnseatRecord) -> None:
        self.require_gm(record.by, "remove a seat")
        seat = self.present(record.seat)
        self._gms -= seat.role == "gm"
        if not self._gms:
            raise UnsoundLog("It removes the last GM.")
        seat.removed = True
        self._rollers.discard(seat.id)

    def reseed(self, record: ReseedRecord) -> None:
        for id_, commit in record.seats.items():
            self._publish(self.playing(id_), commit)
        if len(record.seats) != len(self._rollers):
            raise UnsoundLog("It gives new seeds to only some of the seats that may roll.")

    def check_intent(self, record: IntentRecord) -> None:
        """Check that the intent uses its roller's pending commit, and names its witnesses truly."""
        self._roller(record)
        for witness in record.witnesses:
            if (seat := self.present(witness.seat)).name != witness.name:
                raise UnsoundLog(f"It calls a witness {quoted(witness.name)}, but that seat's name is {seat}.")

    def spend(self, record: RollRecord) -> TrackedSeat:
        """Replace the roller's pending commit with the roll's `next`, and return the roller."""
        seat = self._roller(record)
        self._publish(seat, record.next)
        return seat

    def _roller(self, record: RollRecord | IntentRecord) -> TrackedSeat:
        seat = self.playing(record.seat)
        if record.commit != seat.commit:
            raise UnsoundLog(f"Its commit is not the one that was waiting for {seat}: the seed was swapped or reused.")
        return seat

    def _publish(self, seat: TrackedSeat, commit: str) -> None:
        if self._commits.check_and_add(commit):
            raise UnsoundLog(REUSED_SEED)
        seat.commit = commit


def check_seat(record: SeatRecord) -> None:
    """Raise `UnsoundLog` if a new GM or player has no commit, or a new spectator has one."""
    if (record.next is None) != (record.role == "spectator"):
        raise UnsoundLog("A new seat has a commit unless it is a spectator, and this one breaks that rule.")
