"""Routes for running a game: called rolls, and a fight's initiative."""

from aiohttp import web

from rollbridge.operations import game
from rollbridge.operations.follow_ups import with_row
from rollbridge.protocol.calls import CallInfo, CallList, CallRequest
from rollbridge.protocol.initiative import (
    Initiative,
    InitiativePreview,
    InitiativePreviewRequest,
    InitiativeRequest,
    TurnRequest,
)
from rollbridge.server.routing import RequestContext, Routes, reply
from rollbridge.tables import calls
from rollbridge.tables.initiative import preview, turns

from .records import NEW_OR_REPEAT, entry_reply, seq_in_path
from .tables import TABLE

routes = Routes("Calls and initiative")

_CALL = f"{TABLE}/calls/{{call}}"
_INITIATIVE = f"{TABLE}/initiative"


@routes.add(
    "POST",
    f"{TABLE}/calls",
    "seat",
    NEW_OR_REPEAT,
    body=CallRequest,
    errors=("forbidden", "not_found", "id_reused", "table_full", "table_ended", "bad_formula"),
)
async def make_call(ctx: RequestContext, body: CallRequest) -> web.Response:
    """Call for a roll.

    Only a GM may. Each seat that is called may answer once, with a roll whose `call` is this entry's seq. In the two
    games, a target that is not sealed is written into the record's `formula`. A sealed one is opened by revealing the
    call's record.
    """
    return entry_reply(await game.make_call(ctx.server.service, ctx.caller, body))


@routes.add("GET", f"{TABLE}/calls", "seat", {200: CallList})
async def list_calls(ctx: RequestContext) -> web.Response:
    """List the calls that are open."""
    return reply(await ctx.read(calls.list_calls))


@routes.add("GET", _CALL, "seat", {200: CallInfo}, errors=("not_found",))
async def read_call(ctx: RequestContext) -> web.Response:
    """Read who has answered a call, and who has passed.

    A seat is told only what follows from the entries that it may see.
    """
    return reply(await game.read_call(ctx.server.service, ctx.caller, seq_in_path(ctx, "call"), ctx.long_read))


@routes.add("POST", f"{_CALL}/close", "seat", NEW_OR_REPEAT, errors=("forbidden", "not_found", "table_ended"))
async def close_call(ctx: RequestContext) -> web.Response:
    """Close a call.

    Only a GM may. It then takes no more answers.
    """
    result = await ctx.decide(calls.close_call, seq_in_path(ctx, "call"))
    return entry_reply(await with_row(ctx.server.service, ctx.caller.table, result))


@routes.add("GET", _INITIATIVE, "seat", {200: Initiative})
async def read_initiative(ctx: RequestContext) -> web.Response:
    """Read the order of the fight, its round and its turn."""
    return reply(await ctx.read(turns.read_initiative))


@routes.add(
    "POST",
    f"{_INITIATIVE}/preview",
    "seat",
    {200: InitiativePreview},
    body=InitiativePreviewRequest,
    errors=("forbidden", "not_found", "bad_formula"),
)
async def preview_initiative(ctx: RequestContext, body: InitiativePreviewRequest) -> web.Response:
    """Learn which rolls give everyone's initiative.

    For a GM. Nothing is rolled or stored. Make each roll as any other, and then add its combatants to the order.
    """
    return reply(await ctx.read(preview.preview_initiative, body))


@routes.add(
    "POST",
    _INITIATIVE,
    "seat",
    {200: Initiative},
    body=InitiativeRequest,
    errors=("forbidden", "not_found", "id_reused", "no_fight", "table_full", "table_ended"),
)
async def change_initiative(ctx: RequestContext, body: InitiativeRequest) -> web.Response:
    """Start a fight, change its order, or end it.

    Only a GM may. With an `id`, the request is safe to resend.
    """
    return reply(await game.change_initiative(ctx.server.service, ctx.caller, body, ctx.long_read))


@routes.add(
    "POST",
    f"{_INITIATIVE}/turn",
    "seat",
    {200: Initiative},
    body=TurnRequest,
    errors=("forbidden", "no_fight", "table_full", "table_ended"),
)
async def pass_turn(ctx: RequestContext, body: TurnRequest) -> web.Response:
    """Pass the turn on, or back.

    Only a GM may. A hidden combatant's turn makes no record, and nobody else learns of it.
    """
    return reply(await ctx.decide(turns.pass_turn, body))
