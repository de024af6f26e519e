"""Reading a table's records: pages, searches, the log, receipts and statistics."""

from collections.abc import AsyncIterator
from functools import partial

from msgspec import Struct

from rollbridge.tables import facts
from rollbridge.tables.access import Caller, admit_viewer
from rollbridge.tables.draft import Draft
from rollbridge.tables.errors import Refusal
from rollbridge.tables.replies import Head
from rollbridge.tables.requests import MAX_PAGE, RecordQuery
from rollbridge.tables.rows import Row, Viewer
from rollbridge.tables.search import matches
from rollbridge.tables.stats import Stats

from .scanning import read_row, scan
from .service import Service

_PAGE_SCAN = 5_000
_PAGE_BYTES = 4 * 1024 * 1024
_PIECE_BYTES = 64 * 1024
_HOST = Viewer("", "spectator")  # the host key exports the public log, and no more


class View(Struct, frozen=True):
    """A caller who was let in, and the table's head and era at that moment."""

    viewer: Viewer
    head: Head
    era: str


class Found(Struct, frozen=True):
    """A page of entries' JSON. `next` is the last seq looked at, if the range has more."""

    entries: list[bytes]
    head: Head
    next: int | None


def _view(draft: Draft, caller: Caller) -> View:
    viewer = _HOST if caller.seat is None else admit_viewer(draft, caller)
    return View(viewer, Head(draft.seq, draft.hash), draft.table().era)


async def look(service: Service, caller: Caller) -> View:
    """Check the caller's token against the store as it is now."""
    return await service.desks.read(caller.table, partial(_view, caller=caller))


async def look_at(service: Service, caller: Caller, seq: int) -> tuple[View, Row]:
    """Let the caller in, and read one record."""
    view = await look(service, caller)
    if not 0 <= seq <= view.head.seq:
        raise Refusal("not_found", f"There is no such record. This table's run from 0 to {view.head.seq}.")
    return view, await read_row(service.store, caller.table, seq)


async def find_records(service: Service, caller: Caller, query: RecordQuery) -> Found:
    """A page of the entries that match. Where it ends depends only on what the caller may see."""

    def admit(draft: Draft) -> View:
        view = _view(draft, caller)
        if query.seat and not draft.seat(query.seat):
            raise Refusal(
                "not_found", 'No seat has had that id. "seat" takes an id from the table\'s list, not a name.'
            )
        return view

    view = await service.desks.read(caller.table, admit)
    first = query.after + 1
    last = view.head.seq if query.before is None else min(view.head.seq, query.before - 1)
    newest, limit = query.order == "newest", min(query.limit, MAX_PAGE)
    entries: list[bytes] = []
    size = looked = 0
    async for rows in scan(service.store, caller.table, first, last, newest=newest):
        for row in rows:
            looked += 1
            if matches(row, query, view.viewer):
                entries.append(row.entry(view.viewer))
                size += len(entries[-1])
            if len(entries) == limit or size > _PAGE_BYTES or looked == _PAGE_SCAN:
                return Found(entries, view.head, None if row.seq == (first if newest else last) else row.seq)
    return Found(entries, view.head, None)


async def export_log(service: Service, caller: Caller) -> AsyncIterator[bytes]:
    """The log file up to the present head, in chunks. The caller is checked before the first is asked for."""
    view = await look(service, caller)
    return _log_file(service, caller.table, view.head.seq)


async def _log_file(service: Service, table: str, last: int) -> AsyncIterator[bytes]:
    """In pieces of one size, since where the store's chunks end would hint at the size of hidden rolls."""
    text = b""
    async for rows in scan(service.store, table, 0, last):
        text += b"".join(b"%b\n" % row.json for row in rows)
        whole = len(text) - len(text) % _PIECE_BYTES
        for start in range(0, whole, _PIECE_BYTES):
            yield text[start : start + _PIECE_BYTES]
        text = text[whole:]
    yield text


async def receipt(service: Service, caller: Caller, seq: int) -> list[Row]:
    """The records that prove a roll. A reveal's or keep's seq gives its roll's receipt."""
    _, row = await look_at(service, caller, seq)
    if (of := getattr(row.record(), "of", None)) is not None:
        row = await read_row(service.store, caller.table, of)
    if row.basis is None or (roller := row.seat) is None:
        raise Refusal("not_found", f"Record #{seq} is no roll, so it has no receipt. Export the log to prove it.")

    def related(draft: Draft) -> set[int]:
        draft.need([facts.seat_key(roller), facts.sequel_key(row.seq)])
        seat, sequel = draft.seat(roller), draft.answer(facts.sequel_key(row.seq))
        return {fact.seq for fact in (seat, sequel) if fact}

    seqs = {0, row.basis, row.seq} | await service.desks.read(caller.table, related)
    return [await read_row(service.store, caller.table, one) for one in sorted(seqs)]


async def statistics(service: Service, caller: Caller) -> Stats:
    """Each seat's faces, of public and revealed rolls."""
    view = await look(service, caller)
    return await service.tallies.report(caller.table, view.head.seq)
