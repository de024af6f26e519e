"""Routes for tables and their seats."""

from collections.abc import Awaitable

from aiohttp import web

from rollbridge.operations import hosting
from rollbridge.store import StoreUnavailable
from rollbridge.tables import seats
from rollbridge.tables.links import SeatLink
from rollbridge.tables.replies import Grant, TableInfo, TableList
from rollbridge.tables.requests import NewSeat, NewTable, TableQuery

from ..peers import public_url
from ..routing import Call, Routes, reply

routes = Routes("Tables and seats")

TABLE = "/v1/tables/{table}"


def _grant(call: Call, issued: seats.Issued) -> web.Response:
    link = SeatLink(public_url(call.request, call.context.config), issued.table, issued.token)
    return reply(Grant(issued.table, issued.seat, issued.token, str(link)), 201)


async def _create(call: Call, what: str, creating: Awaitable[seats.Issued]) -> web.Response:
    """A resend could make a second one, so the usual advice of a 503 would be wrong here."""
    try:
        return _grant(call, await creating)
    except StoreUnavailable as fault:
        advice = f"In a moment, look for it among the {what}: if it is there, get a new link, and if not, ask again."
        raise call.context.store_refusal(fault, advice) from None


@routes.add("POST", "/v1/tables", "host", {201: Grant}, body=NewTable)
async def create_table(call: Call, body: NewTable) -> web.Response:
    """Create a table.

    The answer holds the token and the link of its first GM.
    """
    return await _create(call, "tables", hosting.create_table(call.context.service, body))


@routes.add("GET", "/v1/tables", "host", {200: TableList}, query=TableQuery)
async def list_tables(call: Call, query: TableQuery) -> web.Response:
    """List the tables and their seats."""
    return reply(await hosting.list_tables(call.context.service, query))


@routes.add("GET", TABLE, "seat", {200: TableInfo})
async def read_table(call: Call) -> web.Response:
    """Read a table, its seats and your pending commit."""
    return reply(await call.decide(seats.describe_table))


@routes.add("DELETE", TABLE, "host", {204: None}, errors=("not_found",))
async def delete_table(call: Call) -> web.Response:
    """Delete a table and all its data."""
    await hosting.delete_table(call.context.service, call.caller.table)
    return web.Response(status=204)


@routes.add(
    "POST", f"{TABLE}/seats", "seat", {201: Grant}, body=NewSeat, errors=("forbidden", "table_full", "table_ended")
)
async def add_seat(call: Call, body: NewSeat) -> web.Response:
    """Add a seat.

    For a GM.
    """
    return await _create(call, "seats", call.decide(seats.add_seat, body))


@routes.add("POST", f"{TABLE}/seats/{{seat}}/token", "seat or host", {201: Grant}, errors=("forbidden", "not_found"))
async def relink_seat(call: Call) -> web.Response:
    """Replace a seat's token and link.

    For that seat, a GM or the host. The old token stops at once, and its sockets leave the table.
    """
    return _grant(call, await call.decide(seats.relink, call.request.match_info["seat"]))


@routes.add(
    "DELETE",
    f"{TABLE}/seats/{{seat}}",
    "seat or host",
    {204: None},
    errors=("forbidden", "not_found", "last_gm", "table_ended"),
)
async def remove_seat(call: Call) -> web.Response:
    """Remove a seat.

    For a GM or the host. Its sockets leave the table, on every process.
    """
    await call.decide(seats.remove_seat, call.request.match_info["seat"])
    return web.Response(status=204)
