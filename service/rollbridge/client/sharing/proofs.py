"""Links that prove one roll: the long one that carries its receipt, and the short one that fetches it."""

import base64
import zlib
from contextlib import aclosing
from typing import Any

import aiohttp
import msgspec

from rollbridge.client.errors import BadLink, RollbridgeError, Unavailable, Unsound
from rollbridge.client.transport import PATIENCE, Transport, path_of
from rollbridge.ledger.verifier import Report, verify
from rollbridge.protocol.links import PROOF_TOKEN_LENGTH, ProofLink, roll_of_proof_token

MAX_RECEIPT_BYTES = 64 * 1024 * 1024


class ProvedRoll(msgspec.Struct, frozen=True):
    """A sound `receipt`, as plain JSON, with the verifier's `report` on it. `report.roll` words the roll."""

    receipt: dict[str, Any]
    report: Report


class _RecordPlace(msgspec.Struct):
    table: str
    seq: int
    kind: str


class _ReceiptPlaces(msgspec.Struct):
    receipt: list[_RecordPlace]


def receipt_link(url: str, receipt_json: bytes) -> str:
    """Return a link that carries a receipt to the verifier page. It stays after the `#`, so no server gets it."""
    return f"{url}/verify#r1.{base64.urlsafe_b64encode(zlib.compress(receipt_json, 9)).decode().rstrip('=')}"


def parse_proof_link(link: str) -> ProofLink:
    """Read a short proof link. Raises `BadLink`."""
    try:
        return ProofLink.parse(link)
    except ValueError as error:
        raise BadLink(str(error)) from None


def _named_roll(token: str) -> tuple[str, int]:
    """Return the table's id and the roll's seq, with which a token starts."""
    if named := roll_of_proof_token(token):
        return named
    raise BadLink(f"That proof link is not whole. Copy all of it; it has {PROOF_TOKEN_LENGTH} characters after #p1.")


async def fetch_receipt(
    link: ProofLink, *, session: aiohttp.ClientSession | None = None, patience: float = PATIENCE
) -> bytes:
    """Return a short link's receipt. It claims to be of the roll that the link names, and is otherwise unchecked."""
    named, content = _named_roll(link.token), bytearray()
    transport = Transport(link.url, link.token, session, patience)
    try:
        async with aclosing(transport.download(path_of("proof"), what="receipt")) as pieces:
            async for piece in pieces:
                content += piece
                if len(content) > MAX_RECEIPT_BYTES:
                    raise Unavailable(f"The answer from {link.url} is over {MAX_RECEIPT_BYTES >> 20} MiB long.")
    finally:
        await transport.close()
    try:
        records = msgspec.json.decode(content, type=_ReceiptPlaces).receipt
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise Unavailable(f"The answer from {link.url} is not a receipt. Is that a Rollbridge service?") from None
    # A receipt is for its last roll.
    if [(record.table, record.seq) for record in records if record.kind == "roll"][-1:] != [named]:
        raise Unsound(f"The link is for record {named[1]} of the table {named[0]}, and the service sent another roll.")
    return bytes(content)


async def open_proof(
    link: str, *, session: aiohttp.ClientSession | None = None, patience: float = PATIENCE
) -> ProvedRoll:
    """Fetch the receipt of a short proof link, and check it as `rollbridge verify` does. It needs no seat."""
    content = await fetch_receipt(parse_proof_link(link), session=session, patience=patience)
    report = verify(content)
    if report.verdict == "newer":
        raise RollbridgeError(f"This receipt is from a newer release. Upgrade Rollbridge to check it. {report.problem}")
    if not report.sound:
        raise Unsound(f"The receipt is not sound. {report.problem}")
    return ProvedRoll(msgspec.json.decode(content), report)
