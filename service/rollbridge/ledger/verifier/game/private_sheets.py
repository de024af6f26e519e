"""Tracks the sealed versions of private sheets as a log is read, and holds their rolls to them once they are opened."""

from dataclasses import dataclass

from msgspec.structs import replace

from rollbridge.dice import Result
from rollbridge.ledger.records import PrivateSheetRecord, Roll, SealedSheet, UnsealRecord
from rollbridge.ledger.verifier.report import Counts, UnsoundLog, quoted
from rollbridge.ledger.verifier.seals import check_unsealed
from rollbridge.ledger.verifier.seats import SeatTracker, TrackedSeat
from rollbridge.ledger.verifier.sheets import PrivateSheets, SheetTracker
from rollbridge.systems import SYSTEMS, Sources
from rollbridge.systems.macros import recorded_sources, table_seqs

_NO_RESULT = Result(())


@dataclass(slots=True)
class _Version:
    """One `privatesheet` record. It stood until the seq `until`, and `contents` is known once it has been opened."""

    editor: TrackedSeat
    sealed: str
    replaces: int | None
    until: int | None = None
    contents: SealedSheet | None = None


@dataclass(slots=True)
class _OpenRoll:
    """What it takes to compare the roll at `seq` with its sheets."""

    seq: int
    roller: TrackedSeat
    roll: Roll
    roll_tables: Sources


class PrivateSheetTracker:
    """Its methods raise `UnsoundLog` for anything that the service would have refused."""

    def __init__(self, seats: SeatTracker, sheets: SheetTracker, counts: Counts) -> None:
        self._seats, self._sheets, self._counts = seats, sheets, counts
        self._versions: dict[int, _Version] = {}
        # The open rolls that read each version that is still sealed, by its seq.
        self._unchecked: dict[int, list[_OpenRoll]] = {}

    def __contains__(self, seq: int) -> bool:
        return seq in self._versions

    def add(self, record: PrivateSheetRecord) -> None:
        editor = self._seats.playing(record.seat)
        if record.replaces is not None:
            if not (old := self._versions.get(record.replaces)) or old.until is not None:
                raise UnsoundLog(f"It replaces seq {record.replaces}, which is not a private sheet's latest version.")
            old.until = record.seq
        self._versions[record.seq] = _Version(editor, record.sealed, record.replaces)

    def unseal(self, record: UnsealRecord) -> tuple[TrackedSeat, SealedSheet]:
        """Open a version, and check it and the rolls that read it. Return the seat that wrote it, and what it held."""
        version, contents = self._versions[record.opens], record.contents
        if version.contents:
            raise UnsoundLog(f"It opens seq {record.opens}, which was opened already.")
        check_unsealed(record, version.sealed)
        if not isinstance(contents, SealedSheet):
            raise UnsoundLog(f"What seq {record.opens} sealed is not a sheet.")
        before = None if version.replaces is None else self._versions[version.replaces].contents
        if version.replaces is not None and not (before and before.sheet and before.name == contents.name):
            raise UnsoundLog(f"The version before it, seq {version.replaces}, has not been shown to be the same sheet.")
        self._sheets.check_edit(version.editor, contents.name, before.sheet if before else None, contents.sheet)
        version.contents = replace(contents, sheet=contents.sheet and replace(contents.sheet, notes=None))
        for earlier in self._unchecked.pop(record.opens, ()):
            try:
                self._counts.sealed_sheet_rolls -= not self._compare(earlier)
            except UnsoundLog as error:
                raise UnsoundLog(
                    f"The sheet that it opens does not fit the roll at seq {earlier.seq}. {error}"
                ) from None
        if record.public:
            if version.until is not None or not contents.sheet:
                raise UnsoundLog(f"It makes seq {record.opens} public, but that sheet has changed or is deleted.")
            version.until = record.seq
            self._sheets.make_public(record.seq, contents)
        return version.editor, contents

    def check_roll(self, seq: int, roller: TrackedSeat, roll: Roll, roll_tables: Sources) -> None:
        """Compare the roll at `seq` with its sheets, public or private. It is compared again as each one is opened."""
        names_nothing = roll.character is None and roll.private is None and roll.overrides is None
        if names_nothing and not SYSTEMS[roll.system].reads_macros:
            return  # It has nothing to do with any sheet.
        if not (sealed := self._compare(_OpenRoll(seq, roller, roll, roll_tables))):
            return
        later = _OpenRoll(seq, roller, replace(roll, result=_NO_RESULT), _as_they_stood(roll, roll_tables))
        for version in sealed:
            self._unchecked.setdefault(version, []).append(later)
        self._sheets.last_hidden = max(self._sheets.last_hidden, seq)
        self._counts.sealed_sheet_rolls += 1

    def _compare(self, rolled: _OpenRoll) -> set[int]:
        """Compare a roll with the sheets that are known. Return the seqs of its versions that are still sealed."""
        private: PrivateSheets = {}
        stated = rolled.roll.private or {}
        for name, seq in stated.items():
            version = self._versions.get(seq)
            if not (version and seq < rolled.seq and (version.until is None or rolled.seq < version.until)):
                raise UnsoundLog(
                    f"The roll does not read the private sheet of {quoted(name)} as that stood at the time."
                )
            if (contents := version.contents) and not (contents.name == name and contents.sheet):
                raise UnsoundLog(f"The roll takes seq {seq} for the sheet of {quoted(name)}, which it is not.")
            private[name] = contents.sheet if contents else None
        self._sheets.check_roll(rolled.seq, rolled.roller, rolled.roll, rolled.roll_tables, private)
        return {seq for name, seq in stated.items() if not private[name]}


def _as_they_stood(roll: Roll, roll_tables: Sources) -> Sources:
    """Return the roll tables that a roll reached, in a form that later draws and edits do not change."""
    data = roll.data or {}
    tables = {name: stored.rolltable for name in table_seqs(data) if (stored := roll_tables.roll_table(name))}
    return recorded_sources(data, tables)
