"""Routes for character sheets."""

from aiohttp import web

from rollbridge.operations import game, queries
from rollbridge.protocol.replies import SheetInfo, SheetList
from rollbridge.protocol.requests import OwnerQuery, SheetQuery, SheetRequest, ValueChange
from rollbridge.server.responses import stream
from rollbridge.server.routing import RequestContext, Routes, reply
from rollbridge.tables.sheets import editing, reading

from .tables import TABLE

routes = Routes("Sheets")

_SHEET = f"{TABLE}/sheets/{{name}}"


@routes.add("GET", f"{TABLE}/sheets", "seat", {200: SheetList}, query=SheetQuery)
async def list_sheets(ctx: RequestContext, query: SheetQuery) -> web.StreamResponse:
    """List the sheets.

    With neither parameter it gives all of them, oldest first, and the private ones last. With either it gives a page,
    in name order. A private sheet is listed only for the GMs and its owner.
    """
    return await stream(ctx.request, queries.list_sheets(ctx.server.service, ctx.caller, query, ctx.long_read))


@routes.add("GET", _SHEET, "seat", {200: SheetInfo}, query=OwnerQuery, errors=("not_found",))
async def read_sheet(ctx: RequestContext, query: OwnerQuery) -> web.Response:
    """Read a sheet."""
    return reply(await ctx.read(reading.read_sheet, ctx.request.match_info["name"], query.owner))


@routes.add(
    "PUT",
    _SHEET,
    "seat",
    {200: SheetInfo},
    body=SheetRequest,
    query=OwnerQuery,
    errors=("forbidden", "not_found", "sheet_exists", "sheet_changed", "table_full", "table_ended"),
)
async def put_sheet(ctx: RequestContext, body: SheetRequest, query: OwnerQuery) -> web.Response:
    """Create or replace a sheet.

    Any GM or player may create one; its owner or a GM may replace it. A sheet that breaks a rule of the table's
    system gets 400. To a seat that may not see it, a private sheet does not exist, and its name is free.
    """
    return reply(await ctx.decide(editing.put_sheet, ctx.request.match_info["name"], body, query.owner))


@routes.add(
    "POST",
    f"{_SHEET}/changes",
    "seat",
    {200: SheetInfo},
    body=ValueChange,
    query=OwnerQuery,
    errors=("forbidden", "not_found", "id_reused", "table_full", "table_ended"),
)
async def change_value(ctx: RequestContext, body: ValueChange, query: OwnerQuery) -> web.Response:
    """Change one number on a sheet.

    Its owner or a GM may. The change is made to the sheet as it then is, so two at once both count. With an `id`, the
    request is safe to resend.
    """
    name = ctx.request.match_info["name"]
    return reply(await game.change_value(ctx.server.service, ctx.caller, name, body, query.owner))


@routes.add("DELETE", _SHEET, "seat", {204: None}, query=OwnerQuery, errors=("forbidden", "not_found", "table_ended"))
async def delete_sheet(ctx: RequestContext, query: OwnerQuery) -> web.Response:
    """Delete a sheet.

    Its owner or a GM may delete it.
    """
    await ctx.decide(editing.delete_sheet, ctx.request.match_info["name"], query.owner)
    return web.Response(status=204)
