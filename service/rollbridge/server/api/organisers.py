"""Routes for organisers, and for their walls."""

from aiohttp import web
from msgspec.structs import asdict

from rollbridge.operations.organisers import accounts, wall
from rollbridge.operations.organisers.state import OrganiserState
from rollbridge.protocol.links import HostLink
from rollbridge.protocol.organisers import (
    NewOrganiser,
    OrganiserEdit,
    OrganiserGrant,
    OrganiserList,
    WallLinks,
    WallPage,
    WallQuery,
)
from rollbridge.protocol.replies import OrganiserInfo
from rollbridge.server.proxy import public_url
from rollbridge.server.responses import stream
from rollbridge.server.routing import RequestContext, Routes, bearer_of, reply

routes = Routes("Organisers")

_ORGANISER = "/v1/organisers/{organiser}"


async def _grant(ctx: RequestContext, organiser: OrganiserState, key: str) -> web.Response:
    info = await accounts.describe(ctx.server.service.store, organiser)
    link = HostLink(public_url(ctx.request, ctx.server.config), key)
    return reply(OrganiserGrant(**asdict(info), key=key, link=str(link)), 201)


@routes.add(
    "POST",
    "/v1/organisers",
    "host alone",
    {201: OrganiserGrant},
    body=NewOrganiser,
    errors=("forbidden", "table_limit"),
)
async def add_organiser(ctx: RequestContext, body: NewOrganiser) -> web.Response:
    """Add an organiser.

    Their key works as the host key does, but only for the tables that it made. If the reply is lost, look for them in
    the list, and replace their key.
    """
    return await _grant(ctx, *await accounts.add_organiser(ctx.server.service.store, body))


@routes.add("GET", "/v1/organisers", "host alone", {200: OrganiserList}, errors=("forbidden",))
async def list_organisers(ctx: RequestContext) -> web.Response:
    """List the organisers and their tables."""
    return reply(await accounts.list_organisers(ctx.server.service.store))


@routes.add(
    "PUT", _ORGANISER, "host alone", {200: OrganiserInfo}, body=OrganiserEdit, errors=("forbidden", "not_found")
)
async def edit_organiser(ctx: RequestContext, body: OrganiserEdit) -> web.Response:
    """Change an organiser's name, or their limit of tables."""
    store = ctx.server.service.store
    organiser = await accounts.edit_organiser(store, ctx.request.match_info["organiser"], body)
    return reply(await accounts.describe(store, organiser))


@routes.add("POST", f"{_ORGANISER}/key", "host alone", {201: OrganiserGrant}, errors=("forbidden", "not_found"))
async def replace_organiser_key(ctx: RequestContext) -> web.Response:
    """Replace an organiser's key.

    The old key stops at once, and so does the link of their wall. They keep their tables.
    """
    return await _grant(ctx, *await accounts.replace_key(ctx.server.service.store, ctx.request.match_info["organiser"]))


@routes.add("DELETE", _ORGANISER, "host alone", {204: None}, errors=("forbidden", "not_found"))
async def remove_organiser(ctx: RequestContext) -> web.Response:
    """Remove an organiser.

    Their key and their wall stop at once. Their tables go on, and the host still manages them.
    """
    await accounts.remove_organiser(ctx.server.service.store, ctx.request.match_info["organiser"])
    return web.Response(status=204)


def wall_links(url: str, token: str) -> WallLinks:
    """Return the links of the wall that has this token."""
    return WallLinks(token, f"{url}/wall#{token}", f"{url}/wall-overlay#{token}")


def _wall_links(ctx: RequestContext, organiser: OrganiserState) -> WallLinks:
    return wall_links(
        public_url(ctx.request, ctx.server.config), accounts.wall_token(organiser, bearer_of(ctx.request))
    )


@routes.add("GET", "/v1/wall", "organiser", {200: WallLinks}, errors=("forbidden",))
async def read_wall_links(ctx: RequestContext) -> web.Response:
    """Get the links of an organiser's wall."""
    assert ctx.organiser
    return reply(_wall_links(ctx, ctx.organiser))


@routes.add("POST", "/v1/wall/token", "organiser", {201: WallLinks}, errors=("forbidden",))
async def replace_wall_token(ctx: RequestContext) -> web.Response:
    """Replace the links of an organiser's wall.

    The old ones stop at once.
    """
    assert ctx.organiser
    organiser = await accounts.replace_wall(ctx.server.service.store, ctx.organiser, bearer_of(ctx.request))
    return reply(_wall_links(ctx, organiser), 201)


@routes.add("POST", "/v1/wall/rolls", "wall", {200: WallPage}, body=WallQuery)
async def read_wall(ctx: RequestContext, body: WallQuery) -> web.StreamResponse:
    """Read the new public rolls of all an organiser's tables.

    Ask about once a second, each time with the last answer's `after`. A table's first answer looks at its last 8
    records, and each later one at its last 100. Nothing is stored.
    """
    assert ctx.organiser
    store = ctx.server.service.store
    return await stream(ctx.request, wall.read_wall(store, ctx.organiser, body.after or {}, ctx.long_read))
