"""The examples of the routes that work outside a table's decisions: organisers, walls, proof links and transcripts."""

from collections.abc import Iterator
from datetime import UTC, datetime

from msgspec import Struct

from rollbridge.protocol.links import HostLink, ProofLink
from rollbridge.protocol.organisers import (
    NewOrganiser,
    OrganiserEdit,
    OrganiserGrant,
    OrganiserList,
    WallPage,
    WallQuery,
    WallRoll,
    WallTable,
)
from rollbridge.protocol.replies import OrganiserInfo, Receipt
from rollbridge.protocol.sharing import Proof
from rollbridge.server.api.organisers import wall_links
from rollbridge.tables.rows import Viewer
from rollbridge.tables.sharing.proofs import proof_token
from rollbridge.tables.sharing.transcript import WRITERS, TranscriptLine

from .example_table import URL, ExampleTable

ORGANISER = "5d1c0e7a93b2f468"

#: An operation, an example's title, its reply and its request.
_Example = tuple[str, str, Struct | str, Struct | None]


def sharing_examples(example: ExampleTable) -> Iterator[_Example]:
    """Yield examples about the table's first roll."""
    table, state = example.state.table, example.table()
    row = next(row for row in example.rows if row.kind == "roll")
    who, token = example.seat_name(row.seat or ""), proof_token(table, state.secret, row)
    proof = Proof(token, str(ProofLink(URL, token)))
    yield "make_proof_link", "A public roll", proof, None
    yield (
        "open_proof_link",
        "A public roll",
        Receipt([example.rows[seq].record() for seq in (0, row.basis or 0, row.seq)]),
        None,
    )
    line = TranscriptLine(row, Viewer("", "spectator"), datetime.fromtimestamp(row.time / 1000, UTC), who, proof.link)
    for name, kind in WRITERS.items():
        writer = kind(state.name, "spectator", "UTC")
        yield "write_transcript", f"One roll, as {name}", writer.opening() + writer.line(line) + writer.closing(), None

    request = NewOrganiser("Saturday morning", limit=20)
    info, key = OrganiserInfo(ORGANISER, request.name, request.limit, [table]), ORGANISER + example.random_hex(16)
    grant = OrganiserGrant(ORGANISER, request.name, request.limit, [], key, str(HostLink(URL, key)))
    yield "add_organiser", "With up to 20 tables", grant, request
    yield "replace_organiser_key", "A new key", grant, None
    yield "list_organisers", "One organiser", OrganiserList([info]), None
    yield "edit_organiser", "Another limit", info, OrganiserEdit(limit=request.limit)
    for operation in "read_wall_links", "replace_wall_token":
        yield operation, "A wall", wall_links(URL, ORGANISER + example.random_hex(20)), None
    tables = [WallTable(table, state.name, state.system, example.key().public.hex())]
    page = WallPage(request.name, tables, [WallRoll(row.record(), row.text, who)], {table: row.seq})
    yield "read_wall", "The first answer", page, WallQuery()
