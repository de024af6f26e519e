"""The operations that show a table's rolls to people who have no seat: proof links and transcripts."""

import hmac
from collections.abc import AsyncIterator
from datetime import datetime
from zoneinfo import ZoneInfo

from rollbridge.dice import MAX_NUMBER
from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.links import ProofLink, roll_of_proof_token
from rollbridge.protocol.sharing import TranscriptQuery
from rollbridge.tables import facts
from rollbridge.tables.access import Caller
from rollbridge.tables.facts import TableState
from rollbridge.tables.rows import Row, Viewer
from rollbridge.tables.sharing.proofs import proof_token
from rollbridge.tables.sharing.transcript import WRITERS, TranscriptLine, belongs_in_transcript
from rollbridge.tables.transaction import Transaction

from .log_scan import read_facts, scan
from .long_reads import LongRead
from .queries import read_roll, read_view, receipt
from .service import TableService


async def _table_state(service: TableService, table: str) -> TableState:
    return await service.write_queues.read(table, Transaction.table, renew=False)


async def make_proof(service: TableService, caller: Caller, seq: int) -> str:
    """Return the token that opens a roll's receipt. It is the same each time, and for every seat."""
    row = await read_roll(service, caller, seq)
    return proof_token(caller.table, (await _table_state(service, caller.table)).secret, row)


async def open_proof(service: TableService, token: str) -> AsyncIterator[bytes]:
    """Yield the JSON of the `Receipt` that a token opens. Every wrong token gets the same refusal."""
    place, is_right = roll_of_proof_token(token), False
    if place:
        table, seq = place
        snapshot, rows = await service.store.read(table, [facts.TABLE]), await service.store.rows(table, seq, seq)
        if (state := snapshot.facts[facts.TABLE]) and rows:
            due = proof_token(table, facts.decode_fact(facts.TABLE, state).secret, Row.decode(rows[0]))
            is_right = hmac.compare_digest(due, token.lower())
    if not (place and is_right):
        raise RequestError(
            "unauthorized",
            "This proof link opens no roll. It may be incomplete, or its table may be deleted. Ask for it again.",
        )
    async for part in receipt(service, Caller(place[0]), place[1]):
        yield part


def _time_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError, TypeError):  # The last is for the name of one of tzdata's own modules.
        raise RequestError(
            "bad_request", '"zone" is the name of a time zone, such as "Europe/Oslo" or "UTC".'
        ) from None


def _reader(caller: Viewer, query: TranscriptQuery) -> Viewer:
    """Return whose view to write. A GM's player is no seat in particular, and so sees nothing hidden."""
    if query.role == caller.role:
        return caller
    if query.role == "gm":
        raise RequestError("forbidden", 'Only a GM may save what a GM sees. Leave out "role".')
    return Viewer("", query.role)


async def write_transcript(
    service: TableService, caller: Caller, query: TranscriptQuery, url: str, long_read: LongRead
) -> AsyncIterator[bytes]:
    """Yield a transcript, in parts. `url` is where its proof links point."""
    view = await read_view(service, caller)
    viewer, zone, table = _reader(view.viewer, query), _time_zone(query.zone), await _table_state(service, caller.table)
    writer = WRITERS[query.format](table.name, query.role, query.zone)
    times = range(query.since or 0, MAX_NUMBER if query.until is None else query.until)
    last = view.head.seq if query.before is None else min(view.head.seq, query.before - 1)
    names: dict[str | None, str] = {None: ""}

    async def chunks() -> AsyncIterator[list[Row]]:
        async for chunk in scan(service.store, caller.table, query.after + 1, last):
            rows = [row for row in chunk if row.time in times and belongs_in_transcript(row, viewer)]
            unknown = {facts.seat_key(row.seat): row.seat for row in rows if row.seat and row.seat not in names}
            seats = await read_facts(service.store, caller.table, unknown)
            names.update((unknown[key], seat.name) for key, seat in seats.items())
            yield rows

    def written(row: Row) -> bytes:
        proof = str(ProofLink(url, proof_token(caller.table, table.secret, row))) if row.kind == "roll" else None
        when = datetime.fromtimestamp(row.time / 1000, zone)
        return writer.line(TranscriptLine(row, viewer, when, names[row.seat], proof)).encode()

    yield writer.opening().encode()
    async for line in long_read.map_chunks(written, chunks()):
        yield line
    yield writer.closing().encode()
