"""Checks that each record is the table's own, is unchanged, and is in its place.

A record is called newer only once its signature holds, so that an edit cannot pass for a later format. Only `v`, which
could change how records are signed, is taken on trust.
"""

import re
from typing import Any

import msgspec
from msgspec.structs import replace

from rollbridge.ledger.canonical import digest
from rollbridge.ledger.records import FORMAT, NO_HASH, IntentRecord, Record, RollRecord, TableRecord
from rollbridge.ledger.signing import hash_of, is_signed, table_id
from rollbridge.systems import SYSTEMS

from .report import NewerFormat, UnreadableFile, UnsoundLog, quoted

_UNKNOWN = re.compile(
    r"Object contains unknown field|Invalid (?:enum )?value .* - at `\$\.(?:kind|contents\.type|show)`",
    re.DOTALL,
)
_NONCE = re.compile(r"[ -~]{0,128}")


class ChainVerifier:
    """Checks the hash, signature, place and shape of a file's records, one after another."""

    def __init__(self) -> None:
        self.table: TableRecord | None = None
        self.last: Record | None = None

    def check_next(self, fields: Any, *, gaps: bool) -> Record:
        """Return the record that this JSON holds, or raise a `VerificationError`. Only a receipt may have `gaps`."""
        self._check_shape(fields)
        if type(version := fields.get("v")) is int and version > FORMAT:
            raise NewerFormat(f"It is in format {version}, and this release reads format {FORMAT}.")
        _check_hash(fields)
        self._check_signature(fields)
        self._check_place(fields, gaps)
        record = _typed(fields)
        if isinstance(record, TableRecord):
            if self.table:
                raise UnsoundLog("It is a second table record.")
            self.table = record
        self.last = record
        return record

    def follow(self, record: Record) -> bool:
        """Take a record that has passed every other check, if it is the one that is due. Say whether it is."""
        if not (self.last and record.seq == self.last.seq + 1 and record.prev == self.last.hash):
            return False
        self.last = record
        return True

    def _check_shape(self, fields: Any) -> None:
        names = fields.keys() if isinstance(fields, dict) else set()
        if len(names & {"v", "table", "seq", "prev", "kind", "hash", "sig"}) >= 4:
            return
        if names & {"record", "entries"}:
            raise UnreadableFile(
                "These are entries, as a table shows them, not its log. Get that with `rollbridge export`."
            )
        if "error" in names and isinstance(error := fields["error"], dict):
            raise UnreadableFile(f"This is an error that the service sent instead: {quoted(error.get('message'))}")
        if "receipt" in names:
            raise UnreadableFile('A receipt is {"receipt": [records]}, in a file with nothing else.')
        raise UnreadableFile("This JSON is not a record." if self.last else "This is JSON, but not a log or a receipt.")

    def _check_signature(self, fields: dict[str, Any]) -> None:
        if not self.table and (fields.get("kind") != "table" or fields.get("seq") != 0):
            raise UnsoundLog("The table's first record, which holds its key, is missing from the start.", seq=0)
        try:
            key = bytes.fromhex(self.table.key if self.table else fields["key"])
        except (KeyError, TypeError, ValueError):
            raise UnsoundLog("It has no key, in hex.") from None
        if fields.get("table") != table_id(key):
            raise UnsoundLog("It belongs to another table." if self.table else "The table's id is not that of its key.")
        if not (isinstance(sig := fields.get("sig"), str) and is_signed(key, fields["hash"], sig)):
            raise UnsoundLog("It is not signed with the table's key.")

    def _check_place(self, fields: dict[str, Any], gaps: bool) -> None:
        due, prev = (self.last.seq + 1, self.last.hash) if self.last else (0, NO_HASH)
        if type(seq := fields.get("seq")) is not int:
            raise UnsoundLog("Its seq is not a whole number.")
        if seq < due:
            if self.last and seq == self.last.seq and fields["hash"] != prev:
                raise UnsoundLog(f"The table's key has signed two different records as seq {seq}.", seq=seq)
            raise UnsoundLog(f"Seq {seq} comes after seq {due - 1}: a record is repeated or out of order.")
        if seq > due and not gaps:
            raise UnsoundLog(f"It is missing or out of order: seq {seq} comes after seq {due - 1}.")
        if seq == due and fields.get("prev") != prev:
            raise UnsoundLog("It does not follow from the record before it: one of the two was replaced.")


def _check_hash(fields: dict[str, Any]) -> None:
    try:
        if hash_of(fields) == fields.get("hash"):
            return
        text = str(fields)
    except (ValueError, RecursionError):
        raise UnsoundLog("It holds a number or a character that no record may.") from None
    if "\ufffd" in text:
        raise UnreadableFile(
            "Some letters were lost when the file was saved in another encoding than UTF-8. Get it again."
        )
    hint = "" if text.isascii() else " Saving the file in another encoding can do that to accented letters."
    raise UnsoundLog(f"It was changed after it was signed: its hash does not match.{hint}")


def _check_known(fields: dict[str, Any]) -> None:
    """Raise `NewerFormat` for an unknown system or rules. This runs first, as their results may have any shape."""
    part = fields if fields.get("kind") in ("table", "call") else fields.get("roll")
    if isinstance(part, dict) and isinstance(name := part.get("system"), str):
        check_system(name, part.get("rules"))


def check_system(name: str, rules: object) -> None:
    """Raise `NewerFormat` unless this release has the system, and that version of its rules."""
    if name not in SYSTEMS:
        raise NewerFormat(f"It uses the system {quoted(name)}, which this release does not have.")
    if type(rules) is int and rules > SYSTEMS[name].rules:
        raise NewerFormat(
            f"It uses version {rules} of the {name} rules, and this release stops at {SYSTEMS[name].rules}."
        )


def _typed(fields: dict[str, Any]) -> Record:
    _check_known(fields)
    try:
        record: Record = msgspec.convert(fields, Record)
    except msgspec.ValidationError as error:
        if _UNKNOWN.match(str(error)):
            raise NewerFormat(
                f"It has a kind or a field that this release does not know: {str(error)[:200]}."
            ) from None
        raise UnsoundLog(f"It is malformed: {str(error)[:200]}.") from None
    if record.v != FORMAT:
        raise UnsoundLog(f"There is no format {record.v}.")
    if digest(replace(record, hash="", sig="")) != record.hash:
        raise UnsoundLog("It is malformed: a field without a value must be left out.")
    check_form(record)
    return record


def check_form(record: Record) -> None:
    """Raise `UnsoundLog` if the record breaks a rule about its fields that their types do not state."""
    if isinstance(record, RollRecord):
        public = record.visibility == "public"
        if (record.roll is not None, record.sealed is None) != (public, public):
            raise UnsoundLog('It is malformed: a public roll has just "roll", and a hidden one just "sealed".')
        if record.shown and (public or (record.shown.total is None) == (record.shown.outcome is None)):
            raise UnsoundLog('It is malformed: only a hidden roll has "shown", which is a total or else an outcome.')
    if isinstance(record, RollRecord | IntentRecord) and not _NONCE.fullmatch(record.nonce):
        raise UnsoundLog("It is malformed: a nonce is at most 128 printable ASCII characters.")
