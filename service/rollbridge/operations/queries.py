"""The operations that read a table: pages, searches, the log, sheets, receipts and statistics."""

from collections.abc import AsyncIterator
from functools import partial

import msgspec
from msgspec import Struct

from rollbridge.ledger.record_reader import roll_in
from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.replies import Head, SheetInfo
from rollbridge.protocol.requests import MAX_PAGE, RecordQuery, SheetQuery
from rollbridge.protocol.stats import Stats
from rollbridge.systems import SYSTEMS
from rollbridge.systems.macros import table_seqs
from rollbridge.tables import facts
from rollbridge.tables.access import Caller, admit_viewer
from rollbridge.tables.rows import Row, Viewer
from rollbridge.tables.search import Search
from rollbridge.tables.sheets import reading
from rollbridge.tables.transaction import Transaction

from .log_scan import read_row, scan
from .long_reads import LongRead
from .page_context import PageContext
from .service import TableService

_PAGE_SCAN = 5_000
_PAGE_BYTES = 4 * 1024 * 1024
_SHEETS_AT_ONCE = 4  # Each sheet may be 64 KiB.
_HOST = Viewer("", "spectator")  # The host key can export the public log, and sees nothing hidden.

_encode = msgspec.json.Encoder().encode


class View(Struct, frozen=True):
    """A caller whose token was accepted, with the table's head and era at that moment."""

    viewer: Viewer
    head: Head
    era: str


def _view(transaction: Transaction, caller: Caller) -> View:
    viewer = _HOST if caller.seat is None else admit_viewer(transaction, caller)
    return View(viewer, Head(transaction.seq, transaction.hash), transaction.table().era)


async def read_view(service: TableService, caller: Caller) -> View:
    """Check the caller's token against the store as it is now, and return the caller's view."""
    return await service.write_queues.read(caller.table, partial(_view, caller=caller))


async def read_record(service: TableService, caller: Caller, seq: int) -> tuple[View, Row]:
    """Check the caller's token, and read one record."""
    view = await read_view(service, caller)
    return view, await row_in_view(service, caller, view, seq)


async def row_in_view(service: TableService, caller: Caller, view: View, seq: int) -> Row:
    """Read one record for a caller whose token was checked, or refuse if it is past the head."""
    if not 0 <= seq <= view.head.seq:
        raise RequestError("not_found", f"There is no such record. This table's run from 0 to {view.head.seq}.")
    return await read_row(service.store, caller.table, seq)


async def find_records(
    service: TableService, caller: Caller, query: RecordQuery, long_read: LongRead
) -> AsyncIterator[bytes]:
    """Yield the JSON of a `Page` of matching entries, in parts.

    Where the page ends depends only on what the caller may see.
    """

    def admit(transaction: Transaction) -> View:
        view = _view(transaction, caller)
        if query.seat and not transaction.seat(query.seat):
            raise RequestError(
                "not_found", 'No seat has had that id. "seat" takes an id from the table\'s list, not a name.'
            )
        return view

    view = await service.write_queues.read(caller.table, admit)
    first = query.after + 1
    last = view.head.seq if query.before is None else min(view.head.seq, query.before - 1)
    newest, limit = query.order == "newest", min(query.limit, MAX_PAGE)
    search = Search(query, view.viewer)
    context = PageContext(service.store, caller.table, with_names=search.reads_names)

    def entry_of(row: Row) -> tuple[int, bytes | None, bool]:
        if not search.matches(row, context.roller_of):
            return row.seq, None, False
        entry = row.entry(view.viewer)
        if follow_ups := context.follow_ups_of(row, view.viewer):
            entry = b'%b,"follow_ups":%b}' % (entry[:-1], _encode(follow_ups))
        return row.seq, entry, search.skips_intents and row.follows_intent()

    yield b'{"entries":['
    found = size = scanned = 0
    more = b""
    async for seq, entry, lacks_intent in long_read.map_chunks(
        entry_of, context.along(scan(service.store, caller.table, first, last, newest=newest))
    ):
        scanned += 1
        if entry:
            intent = (
                b',"intent":%b' % (await read_row(service.store, caller.table, seq - 1)).json if lacks_intent else b""
            )
            yield b"%b%b%b}" % (b"," if found else b"", entry[:-1], intent)
            found, size = found + 1, size + len(entry) + len(intent)
        if found == limit or size > _PAGE_BYTES or scanned == _PAGE_SCAN:
            more = b"" if seq == (first if newest else last) else b',"next":%d' % seq
            break
    yield b'],"head":%b%b}' % (_encode(view.head), more)


async def list_sheets(
    service: TableService, caller: Caller, query: SheetQuery, long_read: LongRead
) -> AsyncIterator[bytes]:
    """Yield the JSON of a `SheetList`, in parts. The sheets are read a few at a time, and not all at one instant."""
    viewer, refs, after = await service.write_queues.read(
        caller.table, partial(reading.list_refs, caller=caller, query=query)
    )

    async def chunks() -> AsyncIterator[list[SheetInfo]]:
        for start in range(0, len(refs), _SHEETS_AT_ONCE):
            some = refs[start : start + _SHEETS_AT_ONCE]
            yield await service.write_queues.read(
                caller.table, partial(reading.read_sheets, caller=caller, viewer=viewer, refs=some)
            )

    yield b'{"sheets":['
    comma = b""
    async for sheet in long_read.map_chunks(_encode, chunks()):
        yield comma + sheet
        comma = b","
    yield b"]}" if after is None else b'],"next":%b}' % _encode(after)


async def export_log(service: TableService, caller: Caller, long_read: LongRead) -> AsyncIterator[bytes]:
    """Yield the lines of the log file, up to the current head."""
    view = await read_view(service, caller)
    rows = scan(service.store, caller.table, 0, view.head.seq)
    async for line in long_read.map_chunks(lambda row: b"%b\n" % row.json, rows):
        yield line


def _follow_up_seqs(transaction: Transaction, seq: int) -> set[int]:
    transaction.need([facts.follow_up_key(seq)])
    return {done.seq} if (done := transaction.completed_request(facts.follow_up_key(seq))) else set()


async def read_roll(service: TableService, caller: Caller, seq: int) -> Row:
    """Check the caller's token, and read a roll's row. The seq of its intent, reveal or keep gives the same one."""
    view, row = await read_record(service, caller, seq)
    if row.kind == "intent":
        if seq == view.head.seq:
            raise RequestError("not_found", f"The roll of intent #{seq} is still being made. Ask again in a moment.")
        row = await read_row(service.store, caller.table, seq + 1)
    elif (of := getattr(row.record(), "of", None)) is not None:
        row = await read_row(service.store, caller.table, of)
    if row.kind != "roll":
        raise RequestError("not_found", f"Record #{seq} is no roll, so it has no receipt. Export the log to prove it.")
    return row


async def receipt(service: TableService, caller: Caller, seq: int) -> AsyncIterator[bytes]:
    """Yield the JSON of a roll's `Receipt`, in parts."""
    row = await read_roll(service, caller, seq)
    assert row.basis is not None and row.seat
    roller = row.seat

    def related(transaction: Transaction) -> set[int]:
        transaction.need([facts.seat_key(roller), facts.follow_up_key(row.seq)])
        seat = transaction.seat(roller)
        return _follow_up_seqs(transaction, row.seq) | ({seat.seq} if seat else set())

    seqs = {0, row.basis, row.seq} | await service.write_queues.read(caller.table, related)
    if row.follows_intent():
        seqs.add(row.seq - 1)
    revealing = row if not row.hidden else await read_row(service.store, caller.table, max(seqs))
    if (roll := roll_in(revealing.record())) and SYSTEMS[roll.system].reads_macros:
        seqs.update(table_seqs(roll.data or {}).values())
    if (call := getattr(row.record(), "call", None)) is not None:
        seqs |= {call} | await service.write_queues.read(caller.table, partial(_follow_up_seqs, seq=call))
    opening = b'{"receipt":['
    for one in sorted(seqs):
        yield opening + (await read_row(service.store, caller.table, one)).json
        opening = b","
    yield b"]}"


async def statistics(service: TableService, caller: Caller, long_read: LongRead) -> Stats:
    """Return the statistics of each seat's public and revealed rolls."""
    view = await read_view(service, caller)
    return await service.stats_cache.report(caller.table, view.head.seq, long_read)
