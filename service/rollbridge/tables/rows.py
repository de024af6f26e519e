"""A record as the store keeps it, and what each seat may see of it.

All that a seat learns of a hidden roll passes through `Row.hidden_for`, and of anything else that is sealed,
through `Row.contents_for`.
"""

import hashlib
from typing import get_args

import msgspec
from msgspec import Raw, Struct

from rollbridge.ledger.canonical import canonical
from rollbridge.ledger.records import Contents, Record, Role, Roll, RollRecord
from rollbridge.ledger.text import one_line
from rollbridge.systems import Visibility


class Viewer(Struct, frozen=True, gc=False):
    """The seat that is reading. Its id and role decide which hidden rolls it may see."""

    seat: str
    role: Role


class Hidden(Struct, frozen=True):
    """A hidden roll's JSON, and its line of chat for those who may see it."""

    roll: Raw
    text: str


class HiddenContents(Struct, frozen=True, omit_defaults=True):
    """The JSON that a record other than a roll has sealed, and its line of chat, for the GMs and for `reader`."""

    json: Raw
    text: str
    reader: str | None = None

    @classmethod
    def of(cls, contents: Contents, text: str, reader: str | None = None) -> "HiddenContents":
        """Put contents in their canonical form."""
        return cls(Raw(canonical(contents)), one_line(text), reader)

    def seal(self) -> str:
        """Return the record's `sealed`."""
        return hashlib.sha256(self.json).hexdigest()

    def read(self) -> Contents:
        """Decode the contents."""
        contents: Contents = _read_contents(self.json)
        return contents


class _Stored(Struct, frozen=True, omit_defaults=True):
    record: Raw
    text: str
    basis: int | None = None
    hidden: Hidden | None = None
    contents: HiddenContents | None = None


class _Outline(Struct, frozen=True, gc=False):
    seq: int
    prev: str
    hash: str
    time: int
    kind: str
    seat: str | None = None
    visibility: Visibility | None = None


class _Secrets(Struct, frozen=True):
    secrets: list[str] | None = None


class _Outcome(Struct, frozen=True, gc=False):
    outcome: str | None = None


class _RollOutcome(Struct, frozen=True, gc=False):
    result: _Outcome


class _Opening(Struct, frozen=True, gc=False):
    roll: _RollOutcome
    of: int | None = None


_KINDS: dict[type, str] = {kind: kind.__struct_config__.tag for kind in get_args(Record)}

_encode = msgspec.json.Encoder().encode
_read_stored = msgspec.json.Decoder(_Stored).decode
_read_outline = msgspec.json.Decoder(_Outline).decode
_read_record = msgspec.json.Decoder(Record).decode
_read_secrets = msgspec.json.Decoder(_Secrets).decode
_read_opening = msgspec.json.Decoder(_Opening).decode
_read_contents = msgspec.json.Decoder(Contents).decode
_read_roll = msgspec.json.Decoder(Roll).decode


class Row(_Outline, frozen=True, kw_only=True):
    """A record's JSON and its public line of chat, with the few fields that are needed to filter and deliver it.

    `basis` is the seq of the record that published a roll's commit.
    """

    json: Raw
    text: str
    basis: int | None = None
    hidden: Hidden | None = None
    contents: HiddenContents | None = None

    @classmethod
    def of(
        cls,
        record: Record,
        hash_: str,
        json: bytes,
        text: str,
        basis: int | None,
        hidden: Hidden | None,
        contents: HiddenContents | None = None,
    ) -> "Row":
        """Make the row of a record that was just signed, given its hash and its signed JSON."""
        return cls(
            record.seq,
            record.prev,
            hash_,
            record.time,
            _KINDS[type(record)],
            getattr(record, "seat", None),
            getattr(record, "visibility", None),
            json=Raw(json),
            text=text,
            basis=basis,
            hidden=hidden,
            contents=contents,
        )

    def encode(self) -> bytes:
        """Return the stored form, which is one line of JSON."""
        return _encode(_Stored(self.json, self.text, self.basis, self.hidden, self.contents))

    @classmethod
    def decode(cls, data: bytes) -> "Row":
        """Read a row from its stored form."""
        stored = _read_stored(data)
        outline = msgspec.structs.astuple(_read_outline(stored.record))
        return cls(
            *outline,
            json=stored.record,
            text=stored.text,
            basis=stored.basis,
            hidden=stored.hidden,
            contents=stored.contents,
        )

    def record(self) -> Record:
        """Decode the whole record."""
        record: Record = _read_record(self.json)
        return record

    def follows_intent(self) -> bool:
        """Whether this is a witnessed roll, whose intent is the row before it."""
        return self.kind == "roll" and _read_secrets(self.json).secrets is not None

    def open_roll(self) -> int | None:
        """Return the seq of the roll that this row holds or reveals, if that is a roll that can be followed up."""
        if self.hidden:
            return self.seq
        if self.kind not in ("roll", "reveal"):
            return None
        opening = _read_opening(self.json)
        return self.seq if opening.roll.result.outcome == "pending" else opening.of

    def hidden_for(self, viewer: Viewer) -> Hidden | None:
        """Return the hidden roll, if there is one and this seat may see it."""
        if viewer.role == "gm" or (self.visibility == "gm" and self.seat == viewer.seat):
            return self.hidden
        return None

    def contents_for(self, viewer: Viewer) -> HiddenContents | None:
        """Return the sealed contents, if there are any and this seat may see them."""
        contents = self.contents
        return contents if contents and (viewer.role == "gm" or viewer.seat == contents.reader) else None

    def roll_for(self, viewer: Viewer) -> Roll | None:
        """Return the roll of a `roll` record, if this seat may see it."""
        if hidden := self.hidden_for(viewer):
            return _read_roll(hidden.roll)
        record = self.record()
        return record.roll if isinstance(record, RollRecord) else None

    def entry(self, viewer: Viewer, opening: bytes = b"{") -> bytes:
        """Return the JSON of the entry that this seat gets. `opening` may put a frame's own fields first."""
        if self.hidden and (hidden := self.hidden_for(viewer)):
            return b'%b"record":%b,"roll":%b,"text":%b}' % (opening, self.json, hidden.roll, _encode(hidden.text))
        if self.contents and (contents := self.contents_for(viewer)):
            return b'%b"record":%b,"contents":%b,"text":%b}' % (
                opening,
                self.json,
                contents.json,
                _encode(contents.text),
            )
        return b'%b"record":%b,"text":%b}' % (opening, self.json, _encode(self.text))


class WriteResult(Struct, frozen=True, gc=False):
    """The record that a request made. For a resend, `new` is false and the `row` has yet to be read.

    `id` is the request's id, if the record is a roll.
    """

    viewer: Viewer
    seq: int
    row: Row | None = None
    id: str = ""
    new: bool = True
