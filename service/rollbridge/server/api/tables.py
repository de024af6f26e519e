"""Routes for tables and their seats."""

from collections.abc import Awaitable

from aiohttp import web
from msgspec.structs import replace

from rollbridge.operations import host
from rollbridge.protocol.links import SeatLink
from rollbridge.protocol.replies import Grant, TableInfo, TableList
from rollbridge.protocol.requests import NewLink, NewSeat, NewTable, TableQuery
from rollbridge.server.addresses import network_urls
from rollbridge.server.proxy import public_url
from rollbridge.server.routing import RequestContext, Routes, bearer_of, reply
from rollbridge.store import StoreUnavailable
from rollbridge.tables import invites, seats
from rollbridge.tables.grants import Issued, RequestId

routes = Routes("Tables and seats")

TABLE = "/v1/tables/{table}"

_GRANTED = {200: Grant, 201: Grant}
_LOOK_FIRST = "In a moment, look for it among the {}: if it is there, get a new link, and if not, ask again."
_ASK_ANOTHER = "Send it again in a moment. If your link has stopped working, ask a GM or the host for a new one."


def request_id(ctx: RequestContext, id_: str | None) -> RequestId | None:
    """Return what a resend of this request would have in common with it, if it has an id."""
    return None if id_ is None else RequestId(id_, bearer_of(ctx.request))


async def _grant(ctx: RequestContext, issuing: Awaitable[Issued], caution: str | None) -> web.Response:
    """Reply with a token and its link. If a resend could do harm, `caution` replaces the usual advice of a 503."""
    try:
        issued = await issuing
    except StoreUnavailable as error:
        if caution is None:
            raise
        raise ctx.server.store_refusal(error, f'{caution} A request with an "id" is safe to resend.') from None
    link = SeatLink(public_url(ctx.request, ctx.server.config), issued.table, issued.token)
    return reply(Grant(issued.table, issued.seat, issued.token, str(link)), 201 if issued.new else 200)


@routes.add("POST", "/v1/tables", "host", _GRANTED, body=NewTable, errors=("id_reused", "table_limit"))
async def create_table(ctx: RequestContext, body: NewTable) -> web.Response:
    """Create a table.

    The reply holds the token and the link of its first GM. With an `id`, the request is safe to resend.
    """
    creating = host.create_table(ctx.server.service, body, request_id(ctx, body.id), ctx.organiser)
    return await _grant(ctx, creating, None if body.id else _LOOK_FIRST.format("tables"))


@routes.add("GET", "/v1/tables", "host", {200: TableList}, query=TableQuery)
async def list_tables(ctx: RequestContext, query: TableQuery) -> web.Response:
    """List the tables and their seats.

    An organiser gets only those that they made.
    """
    return reply(await host.list_tables(ctx.server.service, query, ctx.organiser))


@routes.add("GET", TABLE, "seat", {200: TableInfo})
async def read_table(ctx: RequestContext) -> web.Response:
    """Read a table, its seats and your pending commit."""
    info, config = await ctx.read(seats.describe_table), ctx.server.config
    return reply(replace(info, public_url=config.public_url, network_urls=network_urls(ctx.request, config) or None))


@routes.add("DELETE", TABLE, "host", {204: None}, errors=("not_found",))
async def delete_table(ctx: RequestContext) -> web.Response:
    """Delete a table and all its data."""
    await host.delete_table(ctx.server.service, ctx.caller.table)
    return web.Response(status=204)


@routes.add(
    "POST",
    f"{TABLE}/seats",
    "seat or invite",
    _GRANTED,
    body=NewSeat,
    errors=("forbidden", "id_reused", "name_taken", "table_full", "table_ended"),
)
async def add_seat(ctx: RequestContext, body: NewSeat) -> web.Response:
    """Add a seat.

    A GM may add any. Whoever holds an invite may add one of its role, under a name that no seat has; a refusal spends
    none of its uses. With an `id`, the request is safe to resend.
    """
    adding = ctx.decide(invites.take_seat, body, request_id(ctx, body.id))
    return await _grant(ctx, adding, None if body.id else _LOOK_FIRST.format("seats"))


@routes.add(
    "POST",
    f"{TABLE}/seats/{{seat}}/token",
    "seat or host",
    _GRANTED,
    body=NewLink,
    errors=("forbidden", "not_found", "id_reused"),
)
async def relink_seat(ctx: RequestContext, body: NewLink) -> web.Response:
    """Replace a seat's token and link.

    That seat, a GM or the host may do so. The old token stops working at once, and its sockets leave the table. With an
    `id`, the request is safe to resend, and a seat that replaced its own link resends it with the old token.
    """
    seat = ctx.request.match_info["seat"]
    replacing = ctx.decide(seats.relink, seat, request_id(ctx, body.id))
    return await _grant(ctx, replacing, _ASK_ANOTHER if seat == ctx.caller.seat and not body.id else None)


@routes.add(
    "DELETE",
    f"{TABLE}/seats/{{seat}}",
    "seat or host",
    {204: None},
    errors=("forbidden", "not_found", "last_gm", "table_ended"),
)
async def remove_seat(ctx: RequestContext) -> web.Response:
    """Remove a seat.

    A GM or the host may remove it. Its sockets leave the table, on every process.
    """
    await ctx.decide(seats.remove_seat, ctx.request.match_info["seat"])
    return web.Response(status=204)
