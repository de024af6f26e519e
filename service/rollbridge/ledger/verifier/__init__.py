"""Check a log or a receipt, offline.

    with open("friday.jsonl", "rb") as file:
        report = verify(file, table="fe812c12f3ab4ce6ac5db69ac352f906")
    print(report.sound, report.problem)

docs/format.md lists the checks.
"""

import contextlib
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import msgspec

from rollbridge.ledger.records import Record, SeatRecord, TableRecord

from . import summary
from .bad_record import RollClaim, describe_bad_record, own_claim
from .chain import ChainVerifier
from .explain import RollExplanation
from .file_reader import FileReader, as_json
from .known_head import KnownHead, parse_head, read_head
from .log import LogVerifier
from .precheck import Prechecked, Prechecker
from .receipt import MAX_RECEIPT_RECORDS, check_receipt, roll_of_receipt
from .report import (
    Counts,
    Findings,
    RelinkNote,
    Report,
    SeatGrades,
    UnreadableFile,
    UnsoundLog,
    Verdict,
    VerificationError,
)

if TYPE_CHECKING:
    from concurrent.futures import Executor

__all__ = ["Counts", "KnownHead", "RelinkNote", "Report", "SeatGrades", "parse_head", "read_head", "verify"]

SourcePart = bytes | str | Mapping[str, Any] | msgspec.Struct

_CHUNK = 1 << 16


def verify(
    source: SourcePart | Iterable[SourcePart],
    *,
    table: str | None = None,
    head: str | KnownHead | None = None,
    explain: int | None = None,
    executor: "Executor | None" = None,
) -> Report:
    """Make every check on a log or a receipt, and report the first that fails.

    `source` is an open file, a file's contents (never its name), a receipt, or an iterable of chunks or of records. It
    is read once, and little of it is held. `table` is the id that it must have, `head` a record that it must hold, as
    `SEQ:HASH` or from `read_head`, and `explain` the seq of a roll to walk through in the report's `explanation`.

    With an `executor`, such as a `ProcessPoolExecutor`, a long log's signatures and dice are checked on other cores.
    The report is the same.

    Whatever the file holds gives a `Report`. Only a malformed `table` or `head` raises `ValueError`.
    """
    known = parse_head(head) if isinstance(head, str) else head
    run = _Verification(_chunks(source), Prechecker(executor), parse_table(table), known, explain)
    try:
        run.check()
    except VerificationError as error:
        return run.failure(error)
    return run.success()


def parse_table(text: str | None) -> str | None:
    """Read a table's id, given alone or in a seat's link. The error leaves out the text, which may be a secret."""
    if text is None:
        return None
    if not (found := re.fullmatch(r"([0-9a-f]{32})|\S*/table/?#([0-9a-f]{32})\S*", text.strip().lower())):
        raise ValueError("A table's id is 32 hex digits. It is also in your link, between the # and the dot.")
    return found[1] or found[2]


def _chunks(source: Any) -> Iterator[bytes]:
    if hasattr(source, "read"):  # Read by size, not by line, since a whole log may be one line.
        pieces: Iterable[Any] = iter(lambda: source.read(_CHUNK) or None, None)
    else:
        pieces = [source] if isinstance(source, bytes | bytearray | str | Mapping | msgspec.Struct) else source
    for piece in pieces:
        if isinstance(piece, str):
            piece = piece.encode(errors="replace")
        elif not isinstance(piece, bytes | bytearray | memoryview):
            piece = msgspec.json.encode(piece) + b"\n"
        for start in range(0, len(piece), _CHUNK):
            yield bytes(piece[start : start + _CHUNK])


class _Verification:
    """Reads one file once, passes its records to the checks, and builds the report."""

    def __init__(
        self,
        chunks: Iterable[bytes],
        prechecker: Prechecker,
        table: str | None,
        head: KnownHead | None,
        explain: int | None,
    ) -> None:
        self._prechecker = prechecker
        self._reader = FileReader(chunks, prechecker)
        self._unread = iter(self._reader)
        self._replayed = False  # Whether the latest record is a roll that a worker has replayed.
        self._table = table
        self._head_seq = head.seq if head else None
        self._head_hash = head.hash if head else None
        self._head_table = head.table if head else None
        self._explain = explain
        self._chain = ChainVerifier()
        self._findings = Findings()
        self._open_intent: int | None = None
        self._explanation: RollExplanation | None = None
        self._passed: Record | None = None
        self._seq: int | None = None  # The seq of the record being checked, if it is known.
        self._reading = True
        # These three serve only to describe a record that fails. `_held` is a receipt's JSON, or a log's latest.
        self._held: list[Any] = []
        self._names: dict[str, str] = {}
        self._log: LogVerifier | None = None

    def check(self) -> None:
        records = self._chained_records()
        if not isinstance(table := next(records, None), TableRecord):
            raise UnreadableFile("The file holds no records.")
        if self._reader.form == "log":
            self._explanation = None if self._explain is None else RollExplanation(self._explain)
            verifier = self._log = LogVerifier(table, self._findings)
            self._prechecker.table = table
            for record in itertools.chain([table], records):
                verifier.add(record, replayed=self._replayed)
                self._accept(record)
            self._open_intent = verifier.open_intent.seq if verifier.open_intent else None
        else:
            receipt = [table, *records]
            check_receipt(receipt, self._findings)
            self._explanation = RollExplanation(roll_of_receipt(receipt).seq)
            for record in receipt:
                self._accept(record)

    def _chained_records(self) -> Iterator[Record]:
        pinned = self._head_seq is None
        for number, fields in enumerate(self._unread, 1):
            # In a log, a record's position gives its seq. In a receipt, only the record itself does.
            if not (receipt := self._reader.form == "receipt"):
                self._seq = number - 1
                self._held.clear()
            elif isinstance(fields, dict) and type(fields.get("seq")) is int:
                self._seq = fields["seq"]
            self._held.append(fields)
            if isinstance(fields, Prechecked) and self._chain.follow(fields.record):
                record, self._replayed = fields.record, fields.replayed
            else:
                record, self._replayed = self._chain.check_next(as_json(fields), gaps=receipt), False
            if isinstance(record, SeatRecord):
                self._names.setdefault(record.seat, record.name)
            if receipt and number > MAX_RECEIPT_RECORDS:
                raise UnsoundLog(f"A receipt has at most {MAX_RECEIPT_RECORDS} records.")
            if self._table not in (None, record.table):
                raise UnsoundLog(f"This is the table {record.table}, not the one whose id you gave.")
            if self._head_table not in (None, record.table):
                raise UnsoundLog(f"This is the table {record.table}, and the head that you gave is another table's.")
            if record.seq == self._head_seq and not (pinned := record.hash == self._head_hash):
                raise UnsoundLog("It is not the head that you gave: this record, or an earlier one, was rewritten.")
            yield record
            self._seq = None if receipt else number
        self._reading, due, self._seq = False, self._seq, None
        if not pinned and self._reader.form == "receipt":
            raise UnsoundLog("The receipt does not hold the head that you gave. Check that against the log.")
        if not pinned:
            raise UnsoundLog(
                f"It is missing: the log stops short of the head that you gave, seq {self._head_seq}. "
                "Its end was cut off, unless it was exported before that record was made.",
                seq=due,
            )

    def _accept(self, record: Record) -> None:
        self._passed = record
        self._findings.counts.records += 1
        if self._explanation:
            self._explanation.add(record)

    def success(self) -> Report:
        table, head = self._table is not None, self._head_seq
        if self._reader.form == "log":
            proved, not_proved = summary.of_log(self._findings, table=table, head=head, open_intent=self._open_intent)
        else:
            proved, not_proved = summary.of_receipt(self._findings.counts, table=table, head=head)
        roll = self._explanation.headline() if self._explanation and self._reader.form == "receipt" else None
        return self._report("sound", roll=roll, proved=proved, not_proved=not_proved)

    def failure(self, error: VerificationError) -> Report:
        seq = None if isinstance(error, UnreadableFile) else self._seq if error.seq is None else error.seq
        line = self._reader.line if self._reading else None
        about: dict[str, str | None] = {}
        if isinstance(error, UnsoundLog) and seq is not None and (fields := self._held_at(seq)):
            about = describe_bad_record(fields, self._names, self._roll_at)
        return self._report(error.verdict, problem=str(error), seq=seq, line=line, **about)

    def _held_at(self, seq: int) -> dict[str, Any] | None:
        held = map(as_json, reversed(self._held))
        return next((one for one in held if isinstance(one, dict) and one.get("seq") == seq), None)

    def _roll_at(self, seq: int) -> RollClaim:
        """Return what is known of a roll, once a record has failed. It may be the record after that one."""
        with contextlib.suppress(VerificationError):
            self._held += itertools.islice(self._unread, 1)
        if (fields := self._held_at(seq)) and fields.get("kind") == "roll":
            return own_claim(fields)
        return self._log.earlier_roll(seq) if self._log else RollClaim()

    def _report(self, verdict: Verdict, **fields: Any) -> Report:
        if table := self._chain.table:
            fields |= {"form": self._reader.form, "table": table.table, "name": table.name}
        if self._passed:
            fields["head"] = f"{self._passed.seq}:{self._passed.hash}"
        if self._explanation and self._explain is not None:
            if self._explanation.covers(self._explain):
                fields["explanation"] = self._explanation.steps(self._reader.form)
            else:
                fields["explanation"] = [
                    f"This receipt is for the roll at seq {self._explanation.seq}. Explain that one."
                ]
        findings = self._findings
        return Report(
            verdict=verdict,
            counts=findings.counts,
            seats=list(findings.seats.values()),
            relinks=findings.relinks,
            **fields,
        )
