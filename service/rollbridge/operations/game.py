"""The operations of calls, fights and changes to one value. Each may have to read the rolls that it names first."""

from collections.abc import AsyncIterator
from functools import partial

import msgspec
from msgspec.structs import replace

from rollbridge.dice import Number
from rollbridge.protocol.calls import CallInfo, CallRequest, OpponentRequest, summarize_call
from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.initiative import Initiative, InitiativeRequest
from rollbridge.protocol.replies import Entry, SheetInfo
from rollbridge.protocol.requests import ValueChange
from rollbridge.tables import calls
from rollbridge.tables.access import Caller
from rollbridge.tables.follow_ups.totals import required_total, visible_result
from rollbridge.tables.initiative import order
from rollbridge.tables.rows import Row, WriteResult
from rollbridge.tables.sheets import values
from rollbridge.tables.transaction import Transaction

from .follow_ups import follow_up, with_row
from .log_scan import read_row
from .long_reads import LongRead
from .queries import read_record, read_view, row_in_view
from .service import TableService

_read_entry = msgspec.json.Decoder(Entry).decode


async def make_call(service: TableService, caller: Caller, request: CallRequest) -> WriteResult:
    """Call for a roll."""
    view, target = await read_view(service, caller), request.target
    seq = target.roll if isinstance(target, OpponentRequest) else None
    opposed = None if seq is None else await row_in_view(service, caller, view, seq)
    result = await follow_up(
        service, caller, view, partial(calls.make_call, caller=caller, request=request, opposed=opposed)
    )
    return await with_row(service, caller.table, result)


async def read_call(service: TableService, caller: Caller, seq: int, long_read: LongRead) -> CallInfo:
    """Return how a call stands. It is worked out from the caller's own entries, so it shows no more than they do."""
    viewer = (await read_view(service, caller)).viewer

    def related(transaction: Transaction) -> tuple[list[int], dict[str, str], bool]:
        return *calls.related_records(transaction, caller, seq), transaction.table().end is not None

    seqs, names, has_ended = await service.write_queues.read(caller.table, related)

    async def rows() -> AsyncIterator[list[Row]]:
        for one in seqs:
            yield [await read_row(service.store, caller.table, one)]

    entries = [entry async for entry in long_read.map_chunks(lambda row: _read_entry(row.entry(viewer)), rows())]
    async with long_read.turn():
        call = summarize_call(seq, entries, names)
    return replace(call, open=False) if has_ended else call


async def change_value(
    service: TableService, caller: Caller, name: str, request: ValueChange, of_owner: str | None
) -> SheetInfo:
    """Change one number on a sheet, by a given amount or by a roll's total."""
    values.check_change(request)
    decide = partial(values.change_value, caller=caller, name=name, request=request, of_owner=of_owner)
    if request.roll is None:
        return await service.write_queues.decide(caller.table, decide)
    view, row = await read_record(service, caller, request.roll)
    total = required_total(row.seq, visible_result(row, view.viewer), request.part)
    return await follow_up(service, caller, view, partial(decide, total=total))


async def change_initiative(
    service: TableService, caller: Caller, request: InitiativeRequest, long_read: LongRead
) -> Initiative:
    """Start a fight, change its order, or end it."""
    view = await read_view(service, caller)
    parts: dict[int, set[int | None]] = {}
    for new in request.add if view.viewer.role == "gm" else ():  # The decision refuses any other seat.
        if new.roll is not None:
            parts.setdefault(new.roll, set()).add(new.part)
    totals: dict[tuple[int, int | None], Number] = {}
    for seq, wanted in parts.items():
        async with long_read.turn():
            row = await row_in_view(service, caller, view, seq)
            if row.kind != "roll":
                raise RequestError("bad_request", f'Record #{seq} is not a roll. Give a roll\'s number, or a "score".')
            result = visible_result(row, view.viewer)
            totals |= {(seq, part): required_total(seq, result, part) for part in wanted}
    return await follow_up(
        service, caller, view, partial(order.change_initiative, caller=caller, request=request, totals=totals)
    )
