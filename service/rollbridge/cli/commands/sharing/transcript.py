"""`rollbridge transcript` saves a table's history for people to read, or for a spreadsheet."""

from datetime import datetime
from pathlib import Path

import click

from rollbridge.cli.connect import open_seat
from rollbridge.cli.input.arguments import Command, link_option
from rollbridge.cli.input.time_options import after_option, before_option, check_span, since_option, until_option
from rollbridge.cli.input.time_zone import local_zone
from rollbridge.cli.output.files import OUTPUT_FILE, default_file, force_option, write_atomically
from rollbridge.cli.output.terminal import fail, json_option, note, print_json, say
from rollbridge.ledger.records import Role
from rollbridge.protocol.sharing import TranscriptFormat
from rollbridge.server.runtime.urls import is_local

_SUFFIXES: dict[TranscriptFormat, tuple[str, ...]] = {
    "html": (".html", ".htm"),
    "markdown": (".md", ".markdown"),
    "csv": (".csv",),
}


def _format_of(file: Path | None) -> TranscriptFormat:
    if file is None or str(file) == "-":
        return "html"
    if not (named := [name for name, suffixes in _SUFFIXES.items() if file.suffix.lower() in suffixes]):
        fail("End the file's name in .html, .md or .csv, or give --format.", status=2)
    return named[0]


@click.command(cls=Command)
@click.argument("file", type=OUTPUT_FILE, required=False)
@link_option
@click.option(
    "--format",
    "form",
    type=click.Choice(list(_SUFFIXES), case_sensitive=False),
    help="By default, what FILE's suffix says, or html.",
)
@click.option(
    "--role",
    type=click.Choice(["spectator", "player", "gm"], case_sensitive=False),
    default="spectator",
    show_default=True,
    help="Write only what this role may see.",
)
@since_option
@until_option
@after_option
@before_option
@click.option("--zone", metavar="ZONE", help="Write times in this zone, such as Europe/Oslo. By default, your own.")
@force_option
@json_option
async def transcript(
    file: Path | None,
    link: str | None,
    form: TranscriptFormat | None,
    role: Role,
    since: datetime | None,
    until: datetime | None,
    after: int | None,
    before: int | None,
    zone: str | None,
    force: bool,
    as_json: bool,
) -> None:
    """Save an evening as HTML, Markdown or CSV.

    Without FILE, it goes to a file named after the table; or to standard output, if that is not a terminal.

    \b
    rollbridge transcript friday.html --since "friday 7pm"
    rollbridge transcript rolls.csv --role gm
    """
    check_span(since, until)
    form, zone = form or _format_of(file), zone or local_zone()
    async with open_seat(link) as seat:
        if role == "gm" and seat.info.you.role != "gm":
            fail("Only a GM may save what a GM sees. For your own view, give --role player.", code="forbidden")
        file = file or default_file(seat.info, _SUFFIXES[form][0], as_json)
        pieces = seat.transcript(
            format=form, role=role, since=since, until=until, after=after, before=before, zone=zone
        )
        with write_atomically(file, force) as output:
            async for piece in pieces:
                output.write(piece)
    if str(file) == "-":
        return
    if as_json:
        print_json({"file": str(file), "format": form, "role": role, "zone": zone})
        return
    say(f"Wrote {file}, as a {'GM' if role == 'gm' else role} sees the table, with times in {zone}.")
    if is_local(seat.info.public_url or seat.url):
        note("Its proof links work only on this computer; see --public-url in `rollbridge serve --help`.")
    if role == seat.info.you.role != "spectator":
        note("It has what is hidden from others, so take care whom you show it to.")
    elif seat.info.you.role != "spectator":
        note(f"It shows nothing that is hidden. For all that you can see, give --role {seat.info.you.role}.")
