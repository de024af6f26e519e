"""`rollbridge export` saves a table's whole log as a file."""

import shlex
from collections.abc import AsyncIterator
from pathlib import Path

import click

from rollbridge.cli.connect import ConnectionOptions, host_options, open_host, open_seat, table_option
from rollbridge.cli.input.arguments import Command, link_option
from rollbridge.cli.lookup import find_table
from rollbridge.cli.output.files import OUTPUT_FILE, default_file, force_option, write_atomically
from rollbridge.cli.output.roll_text import counted
from rollbridge.cli.output.terminal import json_option, print_json, progress, say
from rollbridge.protocol.replies import Head, TableSummary


@click.command(cls=Command)
@click.argument("file", type=OUTPUT_FILE, required=False)
@link_option
@table_option
@host_options
@force_option
@json_option
async def export(
    file: Path | None, connection: ConnectionOptions, table: str | None, force: bool, as_json: bool
) -> None:
    """Save a table's log, for `rollbridge verify`.

    Without FILE, the log goes to a file named after the table; or to standard output, if that is not a terminal.
    """
    if table is not None:
        async with open_host(connection) as host:
            found = await find_table(table, host)
            await _save(host.log(found.table), found, found.head, file, force, as_json)
    else:
        async with open_seat(connection.link) as seat:
            await _save(seat.log(), seat.info, seat.head, file, force, as_json)


async def _save(
    log: AsyncIterator[bytes], table: TableSummary, head: Head, file: Path | None, force: bool, as_json: bool
) -> None:
    file = file or default_file(table, ".jsonl", as_json)
    records = 0
    with write_atomically(file, force) as output, progress("Exporting", head.seq + 1) as advance:
        async for piece in log:
            output.write(piece)
            records += (lines := piece.count(b"\n"))
            advance(lines)
    if str(file) == "-":
        return
    pin = f"{head.seq}:{head.hash}"
    if as_json:
        print_json({"file": str(file), "records": records, "table": table.table, "head": pin})
    else:
        say(f"Wrote {counted(records, 'record')} to {file}. To check them:")
        say(f"  rollbridge verify {shlex.quote(str(file))} --table {table.table} --head {pin}")
