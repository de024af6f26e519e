"""Tracks the sheets as a log is read, and checks that each roll for a character took its values from the sheet."""

import zlib
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from rollbridge.ledger.records import Roll, SealedSheet, Sheet, SheetRecord
from rollbridge.systems import SYSTEMS, BadFormula, BadValue, ReadOptions, Sources, System, Values
from rollbridge.systems.macros import borrowed_overrides
from rollbridge.systems.macros.names import split_owner
from rollbridge.systems.values import apply_effects, overlay, overrides

from .compact_sets import CompactMap
from .report import UnsoundLog, quoted
from .seats import SeatTracker, TrackedSeat

#: The private sheets that a roll read, by name. One that is still sealed is None.
PrivateSheets = dict[str, Sheet | None]

_unpack = msgspec.msgpack.Decoder(Sheet | None).decode


@dataclass(slots=True)
class _SheetHistory:
    """One name's sheet since seq `since`, and the earlier ones that a hidden roll may have used.

    Those are filed under the seq that replaced them, and compressed against `model`, the first sheet of that name.
    """

    model: bytes
    now: Sheet | None = None
    since: int = 0
    earlier: CompactMap = field(default_factory=CompactMap)

    def put(self, seq: int, sheet: Sheet | None, last_hidden: int) -> None:
        if last_hidden > self.since:
            packer = zlib.compressobj(memLevel=1, zdict=self.model)
            self.earlier.add(seq, packer.compress(msgspec.msgpack.encode(self.now)) + packer.flush())
        self.now, self.since = sheet, seq

    def at(self, seq: int) -> Sheet | None:
        if (packed := self.earlier.first_after(seq)) is None:
            return self.now
        sheet: Sheet | None = _unpack(zlib.decompressobj(zdict=self.model).decompress(packed))
        return sheet


class _SheetsAt(Sources):
    """The sheets that one roll could read. Its private ones take the place of any public ones of the same names."""

    def __init__(self, histories: dict[str, list[_SheetHistory]], seq: int, private: PrivateSheets) -> None:
        self._histories, self._seq = histories, seq
        self._private = {name.strip().casefold(): sheet for name, sheet in private.items()}

    def is_sealed(self, character: str) -> bool:
        return self._private.get(character.strip().casefold(), True) is None

    def sheet(self, character: str) -> Values | None:
        if (folded := character.strip().casefold()) in self._private:
            return sheet.values if (sheet := self._private[folded]) else None
        sheets = (history.at(self._seq) for history in self._histories.get(folded, ()))
        return next((sheet.values for sheet in sheets if sheet), None)


class SheetTracker:
    """Tracks a table's sheets. Its methods raise `UnsoundLog` for anything that the service would have refused."""

    def __init__(self, system: System, seats: SeatTracker) -> None:
        self._system = system
        self._seats = seats
        self._by_name: dict[str, _SheetHistory] = {}
        # Names that differ only in case can belong to different sheets at different times.
        self._by_folded_name: dict[str, list[_SheetHistory]] = {}
        #: The seq of the latest roll that is hidden, or read a sealed sheet. It will be checked later, as things stood.
        self.last_hidden = 0

    def edit(self, record: SheetRecord) -> None:
        seat = self._seats.playing(record.seat)
        old = self._now(record.name)
        self.check_edit(seat, record.name, old, record.sheet)
        if record.sheet and record.sheet.owner != (old.owner if old else seat.id):
            self._seats.playing(record.sheet.owner)
        self._put(record.seq, record.name, record.sheet)

    def make_public(self, seq: int, contents: SealedSheet) -> None:
        if self._now(contents.name):
            raise UnsoundLog(f"It makes {quoted(contents.name)} public, but a public sheet has that name.")
        self._put(seq, contents.name, contents.sheet)

    def _now(self, name: str) -> Sheet | None:
        return history.now if (history := self._by_name.get(name)) else None

    def check_edit(self, seat: TrackedSeat, name: str, old: Sheet | None, new: Sheet | None) -> None:
        """Check that a seat may put `new` in the place of `old`, whether the sheet is public or private."""
        if old:
            _check_access(seat, name, old, self._system)
        elif not new:
            raise UnsoundLog(f"It deletes the sheet {quoted(name)}, which does not exist.")
        if new and new.owner != (old.owner if old else seat.id):
            seat.require_gm("give a sheet to another seat")

    def _put(self, seq: int, name: str, sheet: Sheet | None) -> None:
        sheet = sheet and replace(sheet, notes=None)
        if not (history := self._by_name.get(name)):
            history = self._by_name[name] = _SheetHistory(msgspec.msgpack.encode(sheet))
            self._by_folded_name.setdefault(name.strip().casefold(), []).append(history)
        history.put(seq, sheet, self.last_hidden)

    def is_odd(self, sheet: Sheet) -> bool:
        """Say whether this release would refuse to store these values.

        That is no fault. A sheet record names no version of the rules, and another release may allow more or less.
        """
        try:
            return self._system.check_sheet(sheet.values, new=False) != sheet.values
        except BadValue:
            return True

    def check_roll(self, seq: int, seat: TrackedSeat, roll: Roll, roll_tables: Sources, private: PrivateSheets) -> None:
        """Check the roll that was made at `seq` against the sheets as they then stood, but for any still sealed."""
        system, data, listed = SYSTEMS[roll.system], roll.data or {}, roll.overrides or []
        borrowed = []
        if system.reads_macros:
            sheets = _SheetsAt(self._by_folded_name, seq, private)
            unchecked = (key for key in listed if sheets.is_sealed(split_owner(key)[0]))
            borrowed = sorted({*borrowed_overrides(data, sheets), *unchecked})
        for name, sheet in private.items():
            if sheet and seat.role != "gm" and sheet.owner != seat.id:
                raise UnsoundLog(f"{seat} is not a GM, and could not see the private sheet of {quoted(name)}.")
        if unlisted := [key for key in borrowed if key not in listed]:
            raise UnsoundLog(
                f"The roll took {quoted(data[unlisted[0]])} for {quoted(unlisted[0])}, which that sheet did not have."
            )
        if roll.character is None:
            if listed != borrowed:
                raise UnsoundLog("It lists overrides that replace no value of a sheet.")
            return
        if (name := roll.character) in private:
            if not (sheet := private[name]):
                return
        elif not (sheet := self._by_name[name].at(seq) if name in self._by_name else None):
            raise UnsoundLog(f"The roll is for {quoted(name)}, who had no sheet then.")
        _check_access(seat, name, sheet, self._system, system)
        on_sheet = {system.key(key) for key in sheet.values}
        supplied = {key: value for key, value in data.items() if key in listed or system.key(key) not in on_sheet}
        # Of two spellings of one value a system may take the first, and the log does not keep their order.
        values = dict(sorted(overlay(system, sheet.values, supplied).items(), key=lambda item: item[0] not in data))
        # Reading the formula again, and not just comparing values, also finds one that was left out.
        try:
            used = system.read(roll.formula, values, ReadOptions(roll.rules, sources=roll_tables)).used
        except BadFormula as error:
            raise UnsoundLog(f"The formula cannot be rolled with the sheet of {quoted(name)}: {error}") from None
        for key in (*data, *used):
            if data.get(key) != used.get(key):
                took, has = (quoted(side[key]) if key in side else "nothing" for side in (data, used))
                raise UnsoundLog(f"The roll took {took} for {quoted(key)}, but the sheet of {quoted(name)} had {has}.")
        if listed != sorted({*overrides(system, sheet.values, supplied, used), *borrowed}):
            raise UnsoundLog(f"Its overrides are not the values that replaced those on the sheet of {quoted(name)}.")

    def apply(self, seq: int, roll: Roll) -> None:
        """Apply the effects of a checked public roll to its character's sheet. A private one gets a record instead."""
        if roll.character is not None and roll.result.effects and roll.character not in (roll.private or ()):
            history = self._by_name[roll.character]
            assert history.now
            values = apply_effects(SYSTEMS[roll.system], history.now.values, roll.result.effects, roll.overrides or ())
            history.put(seq, replace(history.now, values=values), self.last_hidden)


def _check_access(seat: TrackedSeat, name: str, sheet: Sheet, *systems: System) -> None:
    if seat.role == "gm":
        return
    if sheet.owner != seat.id:
        raise UnsoundLog(f"{seat} is not a GM, and does not own the sheet of {quoted(name)}.")
    for system in systems:
        if state := system.out_of_play(sheet.values):
            raise UnsoundLog(f"{quoted(name)} was {state}, so only a GM could roll for or edit that sheet.")
