"""Routes that share a table's rolls with people who have no seat: proof links and transcripts."""

from aiohttp import web

from rollbridge.operations import sharing
from rollbridge.protocol.links import ProofLink
from rollbridge.protocol.replies import Receipt
from rollbridge.protocol.sharing import Proof, TranscriptQuery
from rollbridge.server.proxy import public_url
from rollbridge.server.responses import stream
from rollbridge.server.routing import RequestContext, Routes, bearer_of, reply
from rollbridge.tables.sharing.transcript import WRITERS

from .records import seq_in_path
from .tables import TABLE

routes = Routes("Sharing")


@routes.add("GET", f"{TABLE}/records/{{seq}}/proof", "seat", {200: Proof}, errors=("not_found",))
async def make_proof_link(ctx: RequestContext) -> web.Response:
    """Get a short link to the receipt of a roll.

    Anyone who has the link can open that one receipt, for as long as the table exists. The seq of the roll's reveal or
    keep gives the same link.
    """
    token = await sharing.make_proof(ctx.server.service, ctx.caller, seq_in_path(ctx))
    return reply(Proof(token, str(ProofLink(public_url(ctx.request, ctx.server.config), token))))


@routes.add("GET", "/v1/proof", "proof", {200: Receipt})
async def open_proof_link(ctx: RequestContext) -> web.StreamResponse:
    """Get the receipt that a short proof link stands for.

    A hidden roll stays sealed in it until it is revealed.
    """
    return await stream(ctx.request, sharing.open_proof(ctx.server.service, bearer_of(ctx.request)))


@routes.add(
    "GET",
    f"{TABLE}/transcript",
    "seat",
    {200: tuple(one.media_type for one in WRITERS.values())},
    query=TranscriptQuery,
    errors=("forbidden",),
)
async def write_transcript(ctx: RequestContext, query: TranscriptQuery) -> web.StreamResponse:
    """Save the table's history as a transcript or a spreadsheet.

    By default it has only what every seat may see. Each roll has a short proof link. In CSV, a text that a spreadsheet
    would take for a formula has an apostrophe before it.
    """
    writer, url = WRITERS[query.format], public_url(ctx.request, ctx.server.config)
    headers = {
        "Content-Type": f"{writer.media_type}; charset=utf-8",
        "Content-Disposition": f'attachment; filename="transcript.{writer.suffix}"',
        "Cache-Control": "no-store",
    }
    return await stream(
        ctx.request, sharing.write_transcript(ctx.server.service, ctx.caller, query, url, ctx.long_read), headers
    )
