"""`rollbridge receipt` gets the records that prove one roll."""

import shlex
from pathlib import Path

import click
import msgspec

from rollbridge.cli.addresses import PROBE_PATIENCE, on_network, warn_if_loopback
from rollbridge.cli.connect import open_seat
from rollbridge.cli.input.arguments import SEQ, Command, link_option
from rollbridge.cli.output.files import OUTPUT_FILE, force_option, write_atomically
from rollbridge.cli.output.terminal import json_option, note, print_json, say
from rollbridge.client import open_proof
from rollbridge.client.sharing.proofs import receipt_link
from rollbridge.ledger.verifier import verify


@click.command(cls=Command)
@click.argument("seq", type=SEQ)
@click.argument("file", type=OUTPUT_FILE, required=False)
@link_option
@click.option("--share", is_flag=True, help="Print a link that checks the receipt in a browser. It holds no token.")
@click.option("--short", is_flag=True, help="Print a link short enough for any chat. It works while the table exists.")
@force_option
@json_option
async def receipt(
    seq: int, file: Path | None, link: str | None, share: bool, short: bool, force: bool, as_json: bool
) -> None:
    """Get the few records that prove one roll.

    SEQ is the roll's number. The receipt is JSON, and goes to FILE or else to standard output.
    """
    async with open_seat(link) as seat:
        proof = await seat.receipt(seq)
        short_link = await seat.proof_link(seq) if short else None
    content = msgspec.json.encode(proof)
    output_fields = {"link": receipt_link(seat.info.public_url or seat.url, content)} if share else {}
    if short_link:
        if not seat.info.public_url:
            short_link = await on_network(short_link, lambda moved: open_proof(moved, patience=PROBE_PATIENCE))
        output_fields["short_link"] = short_link
    if (share or short or (file and str(file) != "-")) and (headline := verify(proof).roll):
        note(headline)
    if file and str(file) != "-":
        with write_atomically(file, force) as output:
            output.write(content + b"\n")
        output_fields["file"] = str(file)
        note(f"Wrote {file}. To check it: rollbridge verify {shlex.quote(str(file))}")
    if as_json or not output_fields:
        print_json(output_fields or proof)
    else:
        for name in ("link", "short_link"):
            if name in output_fields:
                say(output_fields[name])
    if short_link and "#p1." not in short_link:
        note("This service is of an older release, which has only long links.")
    elif short_link:
        warn_if_loopback(short_link, "The short link", f"receipt {seq} --short")
