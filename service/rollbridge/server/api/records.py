"""Routes that add to a table's log, or read it."""

from aiohttp import web

from rollbridge.operations import follow_ups, queries
from rollbridge.operations.roll_job import RollJob
from rollbridge.protocol.replies import Entry, Page, Receipt
from rollbridge.protocol.requests import EndRequest, KeepRequest, RecordQuery, RollRequest
from rollbridge.protocol.stats import Stats
from rollbridge.server.responses import stream
from rollbridge.server.routing import RequestContext, Routes, reply
from rollbridge.store.callbacks import await_callback
from rollbridge.tables.rows import WriteResult

from .tables import TABLE

routes = Routes("Rolls and records")

_RECORD = f"{TABLE}/records/{{seq}}"
NEW_OR_REPEAT = {201: Entry, 200: Entry}
_JSON_LINES = "application/x-ndjson"


def entry_reply(result: WriteResult) -> web.Response:
    """Reply with the entry that a request made, or with 200, that it made before."""
    assert result.row
    return reply(result.row.entry(result.viewer), 201 if result.new else 200)


def seq_in_path(ctx: RequestContext, parameter: str = "seq") -> int:
    """Return the seq in the path, or -1, which no record has, if it is not a valid number."""
    text = ctx.request.match_info[parameter]
    return int(text) if text.isascii() and text.isdigit() and len(text) <= 16 else -1


@routes.add(
    "POST",
    f"{TABLE}/rolls",
    "seat",
    NEW_OR_REPEAT,
    body=RollRequest,
    errors=(
        "visibility_needed",
        "forbidden",
        "not_found",
        "commit_spent",
        "id_reused",
        "already_answered",
        "call_closed",
        "table_full",
        "table_ended",
        "bad_formula",
    ),
)
async def roll(ctx: RequestContext, body: RollRequest) -> web.Response:
    """Roll.

    For a fair roll, read the table, and send its `you.commit` with a random `nonce`. The reply's `record.next` is the
    commit for the next roll, which needs a new nonce. Without the two, the host could have chosen the dice.

    A GM or a player may roll. A resend of the same request gets the first entry again, with 200. A refused roll spends
    no seed. With `witnessed`, the reply may take up to 2 seconds, and the record before the roll is its intent.
    """
    job = RollJob(ctx.server.service, ctx.caller, body)
    try:
        return entry_reply(await await_callback(job.start))
    finally:
        ctx.server.count_roll(job, ctx.rate_key)


@routes.add("GET", f"{TABLE}/records", "seat", {200: Page}, query=RecordQuery, errors=("not_found",))
async def find_records(ctx: RequestContext, query: RecordQuery) -> web.StreamResponse:
    """Read or search the records.

    One page looks through at most 5,000 records, so follow `next` until it is absent.
    """
    return await stream(ctx.request, queries.find_records(ctx.server.service, ctx.caller, query, ctx.long_read))


@routes.add("GET", f"{TABLE}/log", "seat or host", {200: _JSON_LINES}, errors=("not_found",))
async def export_log(ctx: RequestContext) -> web.StreamResponse:
    """Export the log.

    The reply is JSON Lines, with one record on each line from seq 0. It is the same for every seat, because hidden
    rolls are sealed in it.
    """
    saved_as = f'attachment; filename="{ctx.caller.table}.jsonl"'
    headers = {"Content-Type": _JSON_LINES, "Content-Disposition": saved_as, "Cache-Control": "no-store"}
    return await stream(ctx.request, queries.export_log(ctx.server.service, ctx.caller, ctx.long_read), headers)


@routes.add("GET", f"{_RECORD}/receipt", "seat", {200: Receipt}, errors=("not_found",))
async def read_receipt(ctx: RequestContext) -> web.StreamResponse:
    """Get the receipt of a roll.

    A hidden roll stays sealed in it until it is revealed.
    """
    return await stream(ctx.request, queries.receipt(ctx.server.service, ctx.caller, seq_in_path(ctx)))


@routes.add(
    "POST",
    f"{_RECORD}/reveal",
    "seat",
    NEW_OR_REPEAT,
    errors=("forbidden", "not_found", "not_hidden", "sheet_exists", "table_full"),
)
async def reveal(ctx: RequestContext) -> web.Response:
    """Reveal a hidden roll, a sealed target or a private sheet.

    A GM may reveal any roll, and a player their own `gm` roll. The entry's text says how many other hidden rolls
    the roller made in the minutes around it.

    For a call or a private sheet, only a GM may, and the entry is an `unseal` record. The seq of a sheet's version
    opens it and every earlier one, notes included. If it is the present version, the sheet is public from then on.
    """
    return entry_reply(await follow_ups.reveal(ctx.server.service, ctx.caller, seq_in_path(ctx), ctx.long_read))


@routes.add(
    "POST",
    f"{_RECORD}/keep",
    "seat",
    NEW_OR_REPEAT,
    body=KeepRequest,
    errors=("forbidden", "not_found", "not_pending", "already_kept", "table_ended"),
)
async def keep(ctx: RequestContext, body: KeepRequest) -> web.Response:
    """Choose the dice of a pending roll.

    The roller or a GM may choose, and only once.
    """
    return entry_reply(await follow_ups.keep(ctx.server.service, ctx.caller, seq_in_path(ctx), body))


@routes.add(
    "POST",
    f"{_RECORD}/apply",
    "seat",
    NEW_OR_REPEAT,
    errors=("forbidden", "not_found", "cannot_apply", "table_full", "table_ended"),
)
async def apply(ctx: RequestContext) -> web.Response:
    """Apply a hidden roll's effects to its character's sheet.

    Only a GM may. The entry is a `sheet` record whose `applies` is the roll's seq, and every seat sees the change. For
    a private sheet it is a `privatesheet` record. A roll is applied once: any later request, by any GM, gets
    that first entry with 200.
    """
    return entry_reply(await follow_ups.apply(ctx.server.service, ctx.caller, seq_in_path(ctx)))


@routes.add("GET", f"{TABLE}/stats", "seat", {200: Stats})
async def read_stats(ctx: RequestContext) -> web.Response:
    """Count each seat's faces, and test them against a fair die."""
    return reply(await queries.statistics(ctx.server.service, ctx.caller, ctx.long_read))


@routes.add("POST", f"{TABLE}/end", "seat or host", NEW_OR_REPEAT, body=EndRequest, errors=("forbidden", "not_found"))
async def end_table(ctx: RequestContext, body: EndRequest) -> web.Response:
    """End a table.

    A GM may end it, and so may the host, but not with `reveal_all`. The table is then read-only, except for reveals and
    new links.
    """
    return entry_reply(await follow_ups.end(ctx.server.service, ctx.caller, body, ctx.long_read))
