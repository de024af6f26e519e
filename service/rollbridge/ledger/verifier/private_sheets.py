"""Tracks the sealed versions of private sheets as a log is read, and those that have been opened."""

from dataclasses import dataclass

from rollbridge.ledger.records import PrivateSheetRecord, Roll, SealedSheet, Sheet, UnsealRecord

from .report import UnsoundLog, quoted
from .seals import check_unsealed


@dataclass(slots=True)
class SheetVersion:
    """One `privatesheet` record. It stood until the seq `until`, and `contents` is known once it has been opened."""

    seat: str
    sealed: str
    replaces: int | None
    until: int | None = None
    contents: SealedSheet | None = None


class PrivateSheetTracker:
    """Its methods raise `UnsoundLog` for anything that the service would have refused."""

    def __init__(self) -> None:
        self.versions: dict[int, SheetVersion] = {}

    def add(self, record: PrivateSheetRecord) -> None:
        if record.replaces is not None:
            if not (old := self.versions.get(record.replaces)) or old.until is not None:
                raise UnsoundLog(f"It replaces seq {record.replaces}, which is not a private sheet's latest version.")
            old.until = record.seq
        self.versions[record.seq] = SheetVersion(record.seat, record.sealed, record.replaces)

    def unseal(self, record: UnsealRecord) -> tuple[SealedSheet, Sheet | None]:
        """Open a version. Return it, and the sheet that it replaced."""
        version, contents = self.versions[record.opens], record.contents
        if version.contents:
            raise UnsoundLog(f"It opens seq {record.opens}, which was opened already.")
        check_unsealed(record, version.sealed)
        if not isinstance(contents, SealedSheet):
            raise UnsoundLog(f"What seq {record.opens} sealed is not a sheet.")
        before = None if version.replaces is None else self.versions[version.replaces].contents
        if version.replaces is not None and not (before and before.sheet and before.name == contents.name):
            raise UnsoundLog(f"The version before it, seq {version.replaces}, has not been shown to be the same sheet.")
        if record.public:
            if version.until is not None or not contents.sheet:
                raise UnsoundLog(f"It makes seq {record.opens} public, but that sheet has changed or is deleted.")
            version.until = record.seq
        version.contents = contents
        return contents, before.sheet if before else None

    def read_by(self, seq: int, roll: Roll) -> dict[str, Sheet | None]:
        """Return the private sheets that the roll at `seq` read, by name. One that is still sealed is None."""
        sheets = {}
        for name, stated in (roll.private or {}).items():
            version = self.versions.get(stated)
            if not (version and stated < seq and (version.until is None or seq < version.until)):
                raise UnsoundLog(
                    f"The roll does not read the private sheet of {quoted(name)} as that stood at the time."
                )
            if (contents := version.contents) and not (contents.name == name and contents.sheet):
                raise UnsoundLog(f"The roll takes seq {stated} for the sheet of {quoted(name)}, which it is not.")
            sheets[name] = contents.sheet if contents else None
        return sheets
