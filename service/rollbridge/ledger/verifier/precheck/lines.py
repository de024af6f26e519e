"""The checks of an exported line that need no other record: its form, its hash, its signature and a roll's replay.

Such a line is its record's canonical form, followed by `hash` and `sig`. So it can be decoded straight into a record,
and if that record encodes to the same line, it has no key twice, no empty field and nothing unknown.
"""

import hashlib

import msgspec
from msgspec.structs import replace

from rollbridge.ledger.canonical import canonical, has_odd_number
from rollbridge.ledger.records import FORMAT, CallRecord, Record, RevealRecord, RollRecord, TableRecord
from rollbridge.ledger.signing import is_signed
from rollbridge.ledger.verifier.chain import check_form, check_system
from rollbridge.ledger.verifier.report import VerificationError
from rollbridge.ledger.verifier.rolls import check_roll
from rollbridge.systems import SYSTEMS

_TAIL = len(',"hash":"","sig":""}') + 64 + 128
_MAX_BRACKETS = 300  # Deep nesting is left to the plain reader, which has its own limit.

decode_line = msgspec.json.Decoder(Record).decode


class Prechecked(msgspec.Struct, gc=False):
    """A record that has passed the chain's checks but for its place. If `replayed`, it has passed `check_roll` too."""

    record: Record
    line: str
    replayed: bool


def _intact_record(line: str, table: str) -> Record | None:
    """Return the record of a line that is just as this table's service would write it. Its `sig` is not checked."""
    if not (line := line.removesuffix("\r")).startswith(',"hash":"', -_TAIL):
        return None
    try:
        text = line.encode()
        if has_odd_number(text) or text.count(b"{") + text.count(b"[") > _MAX_BRACKETS:
            return None
        record: Record = decode_line(text)
        body = canonical(replace(record, hash="", sig=""))
        check_form(record)
        if isinstance(record, RollRecord | RevealRecord) and record.roll:
            check_system(record.roll.system, record.roll.rules)
        elif isinstance(record, CallRecord):
            check_system(record.system, None)
    except (ValueError, RecursionError, msgspec.DecodeError, VerificationError):
        return None
    if isinstance(record, TableRecord) or record.table != table or record.v != FORMAT:
        return None
    hash_ = hashlib.sha256(body).hexdigest().encode()
    return record if text == b'%b,"hash":"%b","sig":"%b"}' % (body[:-1], hash_, record.sig.encode()) else None


def _replays(record: Record) -> bool:
    """Say whether this is a public roll that passes `check_roll`. A macro's replay needs the log's roll tables."""
    if not (isinstance(record, RollRecord) and record.roll) or SYSTEMS[record.roll.system].reads_macros:
        return False
    try:
        check_roll(record.roll, record.nonce, record.visibility)
    except Exception:  # It is raised again in its turn, unless a fault comes before it.
        return False
    return True


def check_piece(piece: str, table: TableRecord) -> dict[int, Prechecked]:
    """Return the lines that pass, by their numbers in the piece. One that spans two pieces does not pass.

    Each step is taken for all the lines in a row, which suits the processor's caches.
    """
    lines, key = piece.split("\n"), bytes.fromhex(table.key)
    intact = [(at, record) for at, line in enumerate(lines[:-1]) if (record := _intact_record(line, table.table))]
    signed = [(at, record) for at, record in intact if is_signed(key, record.hash, record.sig)]
    return {at: Prechecked(record, lines[at], _replays(record)) for at, record in signed}
