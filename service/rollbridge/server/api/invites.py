"""Routes for invites."""

import time

import segno
from aiohttp import web
from msgspec.structs import asdict

from rollbridge.protocol.invites import InviteGrant, InviteList, NewInvite, QrCode, QrRequest
from rollbridge.protocol.links import InviteLink
from rollbridge.server.proxy import public_url
from rollbridge.server.routing import RequestContext, Routes, reply
from rollbridge.tables import invites
from rollbridge.tables.access import admit_gm

from .tables import TABLE, request_id

routes = Routes("Invites")


@routes.add(
    "POST",
    f"{TABLE}/invites",
    "seat",
    {201: InviteGrant, 200: InviteGrant},
    body=NewInvite,
    errors=("forbidden", "id_reused", "table_full", "table_ended"),
)
async def make_invite(ctx: RequestContext, body: NewInvite) -> web.Response:
    """Make an invite.

    Only a GM may. Its link opens a page that asks for a name, and its token can do nothing but add a seat. With an
    `id`, the request is safe to resend.
    """
    info, token, is_new = await ctx.decide(invites.make_invite, body, request_id(ctx, body.id))
    link = InviteLink(public_url(ctx.request, ctx.server.config), ctx.caller.table, token)
    return reply(InviteGrant(**asdict(info), token=token, link=str(link)), 201 if is_new else 200)


@routes.add("GET", f"{TABLE}/invites", "seat", {200: InviteList}, errors=("forbidden",))
async def list_invites(ctx: RequestContext) -> web.Response:
    """List the invites that can still admit someone.

    For a GM.
    """
    return reply(await ctx.read(invites.list_invites, time.time_ns() // 1_000_000))


@routes.add("DELETE", f"{TABLE}/invites/{{invite}}", "seat", {204: None}, errors=("forbidden", "not_found"))
async def withdraw_invite(ctx: RequestContext) -> web.Response:
    """Withdraw an invite.

    For a GM. Those who have joined with it keep their seats.
    """
    await ctx.decide(invites.withdraw_invite, ctx.request.match_info["invite"])
    return web.Response(status=204)


def qr_code(text: str) -> QrCode:
    """Return a text's QR code. Its mask is fixed, since trying all eight would hold up the rolls five times as long."""
    code = segno.make_qr(text, error="m", mode="byte", mask=2, encoding="utf-8")
    return QrCode(["".join(map(str, row)) for row in code.matrix])


@routes.add("POST", f"{TABLE}/qr", "seat", {200: QrCode}, body=QrRequest, errors=("forbidden",))
async def draw_qr_code(ctx: RequestContext, body: QrRequest) -> web.Response:
    """Draw a link as a QR code.

    For a GM's page, which may know a better address for an invite than the service does. Nothing is stored.
    """
    await ctx.read(admit_gm, "draw a QR code")
    return reply(ctx.metered(qr_code, body.text))
