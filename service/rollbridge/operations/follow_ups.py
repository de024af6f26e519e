"""The operations that reply with an entry and need more than one decision: resends, follow-ups and endings."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from rollbridge.ledger.records import PrivateSheetRecord, RevealRecord
from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.requests import EndRequest, KeepRequest
from rollbridge.store import StoreUnavailable
from rollbridge.tables import seats
from rollbridge.tables.access import Caller
from rollbridge.tables.follow_ups.effects import apply_roll
from rollbridge.tables.follow_ups.keep import keep_dice
from rollbridge.tables.follow_ups.reveal import NEARBY_MS, HiddenRolls, check_reveal, reveal_roll
from rollbridge.tables.follow_ups.unseal import can_be_unsealed, check_unseal, unseal
from rollbridge.tables.rows import Row, WriteResult
from rollbridge.tables.transaction import Transaction

from .log_scan import read_row, scan
from .long_reads import LongRead
from .queries import View, read_record, read_view
from .service import TableService

T = TypeVar("T")

_NEARBY_ROWS = 2_000
_VERSIONS_AT_ONCE = 16


async def with_row(service: TableService, table: str, result: WriteResult) -> WriteResult:
    """Return the result with its row. For a resend, that is read from the store."""
    return result if result.row else replace(result, row=await read_row(service.store, table, result.seq))


async def follow_up(service: TableService, caller: Caller, view: View, decide: Callable[[Transaction], T]) -> T:
    """Run a decision about a row that was read in `view`, unless the store may have lost that row since."""

    def in_the_same_era(transaction: Transaction) -> T:
        if transaction.table().era != view.era:
            raise StoreUnavailable("The store restarted in the middle of a request.")
        return decide(transaction)

    return await service.write_queues.decide(caller.table, in_the_same_era)


async def keep(service: TableService, caller: Caller, seq: int, request: KeepRequest) -> WriteResult:
    """Choose the dice of a pending roll."""
    view, of = await read_record(service, caller, seq)
    result = await follow_up(service, caller, view, partial(keep_dice, caller=caller, of=of, dice=request.dice))
    return await with_row(service, caller.table, result)


async def apply(service: TableService, caller: Caller, seq: int) -> WriteResult:
    """Apply a hidden roll's effects to its character's sheet. The seq of its reveal stands for the roll."""
    view, of = await read_record(service, caller, seq)
    if isinstance(record := of.record(), RevealRecord):
        of = await read_row(service.store, caller.table, record.of)
    result = await follow_up(service, caller, view, partial(apply_roll, caller=caller, of=of))
    return await with_row(service, caller.table, result)


async def _hidden_rolls_around(
    service: TableService, table: str, of: Row, head: int, long_read: LongRead
) -> HiddenRolls:
    found = HiddenRolls()
    found.add(of)
    for newest, first, last in (True, 0, of.seq - 1), (False, of.seq + 1, head):
        async for row in long_read.map_chunks(lambda row: row, scan(service.store, table, first, last, newest=newest)):
            if abs(row.time - of.time) > 2 * NEARBY_MS:  # The margin allows for processes whose clocks disagree.
                break
            if abs(row.seq - of.seq) > _NEARBY_ROWS:
                found.partial = found.partial or abs(row.time - of.time) <= NEARBY_MS
                break
            found.add(row)
    return found


async def reveal(service: TableService, caller: Caller, seq: int, long_read: LongRead) -> WriteResult:
    """Reveal a hidden roll, a call's sealed target or a private sheet to the table."""
    view, of = await read_record(service, caller, seq)
    if can_be_unsealed(of):
        return await with_row(service, caller.table, await _unseal(service, caller, view, of, long_read))
    check_reveal(view.viewer, of)
    around = await _hidden_rolls_around(service, caller.table, of, view.head.seq, long_read)
    result = await follow_up(service, caller, view, partial(reveal_roll, caller=caller, of=of, hidden_rolls=around))
    return await with_row(service, caller.table, result)


async def _unseal(service: TableService, caller: Caller, view: View, of: Row, long_read: LongRead) -> WriteResult:
    """Open a row, and before it every earlier version of its sheet, oldest first."""
    await service.write_queues.read(caller.table, partial(check_unseal, caller=caller, of=of))
    earlier, record = list[int](), of.record()
    while isinstance(record, PrivateSheetRecord) and record.replaces is not None:
        earlier.append(record.replaces)
        async with long_read.turn():
            record = (await read_row(service.store, caller.table, record.replaces)).record()
    while earlier:
        seqs = [earlier.pop() for _ in earlier[:_VERSIONS_AT_ONCE]]
        async with long_read.turn():
            rows = [await read_row(service.store, caller.table, seq) for seq in seqs]
        await follow_up(service, caller, view, partial(_unseal_each, caller=caller, rows=rows))
    return await follow_up(service, caller, view, partial(unseal, caller=caller, of=of))


def _unseal_each(transaction: Transaction, caller: Caller, rows: list[Row]) -> None:
    for row in rows:
        unseal(transaction, caller, row)


async def end(service: TableService, caller: Caller, request: EndRequest, long_read: LongRead) -> WriteResult:
    """End a table, and then reveal its hidden rolls and sealed targets if asked. A resend reveals any that are left."""
    if request.reveal_all and caller.seat is None:
        raise RequestError("forbidden", 'Only a GM may reveal rolls. Use a GM\'s link, or leave out "reveal_all".')
    seq, new = await service.write_queues.decide(caller.table, partial(seats.end_table, caller=caller))
    view, row = await read_record(service, caller, seq)
    if request.reveal_all:
        await _reveal_all(service, caller, seq, long_read)
    return WriteResult(view.viewer, seq, row, new=new)


async def _reveal_all(service: TableService, caller: Caller, last: int, long_read: LongRead) -> None:
    view, hidden = await read_view(service, caller), HiddenRolls()
    await long_read.for_each(hidden.add, scan(service.store, caller.table, 0, last))
    async for rows in scan(service.store, caller.table, 0, last):
        decisions = [partial(reveal_roll, caller=caller, of=row, hidden_rolls=hidden) for row in rows if row.hidden]
        decisions += [partial(unseal, caller=caller, of=row) for row in rows if row.contents and row.kind == "call"]
        await asyncio.gather(*(follow_up(service, caller, view, decide) for decide in decisions))
