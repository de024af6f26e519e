"""`rollbridge verify` checks a log or a receipt, offline."""

import os
import re
import sys
import textwrap
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from rollbridge.cli.output.grades import grade_counts
from rollbridge.cli.output.terminal import err, fail, json_option, note, out, print_json, progress, say, styled

if TYPE_CHECKING:
    from rollbridge.ledger.verifier import KnownHead, RelinkNote, Report

_STATUS = {"sound": 0, "unsound": 1, "unreadable": 2, "newer": 3}
_MAX_SEQS_SHOWN = 10
_SHORT_LINK = re.compile(r"/verify/?#p1\.")
_HEADINGS = {
    "unsound": ("Not sound", "bold red"),
    "unreadable": ("Cannot be read", "bold red"),
    "newer": ("Made by a newer release", "bold yellow"),
}


@click.command()
@click.argument("file", default="-")
@click.option("--table", metavar="ID", help="The id that the table must have. Your link has it, after the #.")
@click.option(
    "--head",
    metavar="KEPT",
    help="A record that someone kept, which the log must still hold: SEQ:HASH, a receipt's link, or a file with a "
    "receipt, a saved record or an earlier log.",
)
@click.option("--explain", type=click.IntRange(0), metavar="SEQ", help="Walk through this roll, from seed to total.")
@json_option
def verify(file: str, table: str | None, head: str | None, explain: int | None, as_json: bool) -> None:
    """Check a log or a receipt, offline.

    FILE is a file, a receipt's link, or - for standard input. Only for a short link is anything fetched: its receipt,
    from the address in it.

    \b
    Exit status:
      0  sound
      1  not sound
      2  not a log or a receipt, or not all of one
      3  made by a newer release
    """
    from rollbridge.cli.worker_pool import worker_pool
    from rollbridge.ledger import verifier

    try:
        verifier.parse_table(table)
        known = None if head is None else _known_head(head)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    try:
        # Closing removes the progress bar before the report is printed.
        with worker_pool() as pool, closing(_read(file)) as chunks:
            report = verifier.verify(chunks, table=table, head=known, explain=explain, executor=pool)
    except OSError as error:
        fail(f"Cannot read {file}: {error.strerror}.", status=_STATUS["unreadable"])
    if as_json:
        print_json(report)
    else:
        _show(report)
    sys.exit(_STATUS[report.verdict])


def _known_head(given: str) -> "KnownHead":
    """Read the value of --head. An error does not repeat it, since it may be a seat's link."""
    from rollbridge.ledger import verifier

    if _SHORT_LINK.search(given):
        raise ValueError(
            "A short link holds no record, and the host could answer it with any. Give --head a receipt that was saved "
            "at the time, or its long link."
        )
    if "/verify#" not in given and not os.path.exists(given):  # noqa: PTH110 (Path raises for too long a name.)
        try:
            return verifier.parse_head(given)
        except ValueError as error:
            raise ValueError(f"{error} Or give --head a receipt's link, or the name of a file that exists.") from None
    try:
        with closing(_read(given)) as chunks:
            return verifier.read_head(chunks)
    except OSError as error:
        raise ValueError(f"Cannot read the file for --head: {error.strerror}.") from None
    except ValueError as error:
        raise ValueError(f"Cannot use that as --head. {error}") from None


def _read(file: str) -> Generator[bytes, None, None]:
    if file == "-":
        if sys.stdin.isatty():
            end = "Ctrl-Z and Enter" if os.name == "nt" else "Ctrl-D"
            say(f"Paste a receipt and press {end}, or run this again with a file's name.", to=err)
            yield sys.stdin.buffer.read()
        else:
            yield from _with_progress(sys.stdin.buffer)
    elif _SHORT_LINK.search(file):
        yield _fetch(file)
    elif "/verify#" in file:
        yield file.encode(errors="replace")
    elif file.startswith(("http://", "https://")):
        # It may be a seat's link, so it is not repeated.
        fail("That link is not a receipt's. Save the table's log with `rollbridge export`, and verify that.", status=2)
    else:
        with Path(file).open("rb") as stream:
            yield from _with_progress(stream)


def _fetch(link: str) -> bytes:
    """Return the receipt of a short link, and say where it came from."""
    import asyncio

    from rollbridge.client import RollbridgeError, Unsound
    from rollbridge.client.sharing.proofs import fetch_receipt, parse_proof_link

    try:
        parsed = parse_proof_link(link)
        content = asyncio.run(fetch_receipt(parsed))
    except RollbridgeError as error:
        fail(str(error), status=_STATUS["unsound" if isinstance(error, Unsound) else "unreadable"])
    note(f"Fetched this short link's receipt from {parsed.url}. The checks are made here.")
    return content


def _with_progress(stream: BinaryIO) -> Iterator[bytes]:
    size = os.fstat(stream.fileno()).st_size if err.is_terminal and stream.seekable() else None
    with progress("Verifying", size) as advance:
        while chunk := stream.read(1 << 16):
            yield chunk
            advance(len(chunk))


def _show(report: "Report") -> None:
    if report.sound:
        say(styled("Sound: ", "bold green"), f"this {report.form} passes every check.")
    else:
        heading, style = _HEADINGS[report.verdict]
        where = [f"{name} {at}" for name, at in (("seq", report.seq), ("line", report.line)) if at is not None]
        say(styled(f"{heading}{', at ' + ', '.join(where) if where else ''}: ", style), report.problem or "")
        if report.roller or report.formula:
            say("By its own account, that record is about this roll:")
            for name, claim in ("Roller", report.roller), ("Formula", report.formula):
                if claim:
                    _fact(name, claim)
        if report.verdict == "newer":
            say("Nothing from there on was checked. Upgrade Rollbridge, and verify it again.")
        if report.head and report.form == "log":
            say(f"Up to seq {report.counts.records - 1}, every check passed.")
    if report.table:
        say()
        _fact("Table", f"{report.name} ({report.table})")
    if report.roll:
        _fact("Roll", report.roll)
    elif report.sound:
        counts = report.counts
        _fact("Records", f"{counts.records:,} (reseeds: {counts.reseeds:,})")
        _fact(
            "Rolls",
            f"{counts.rolls:,} ({counts.sealed:,} sealed, {counts.revealed:,} revealed, {counts.void:,} void, "
            f"{counts.pending:,} pending, {counts.server_seeded:,} server-seeded)",
        )
        if counts.draws:
            _fact("Draws", f"{counts.draws:,} of those rolls drew from a roll table")
        if counts.shown:
            _fact("Shown", f"{counts.shown:,} of the sealed rolls showed a total")
        if counts.sealed_sheet_rolls:
            _fact("Private", f"{counts.sealed_sheet_rolls:,} of the open rolls read a sheet that is still sealed")
        if counts.calls:
            targets = f"{counts.sealed_targets:,} sealed, {counts.opened_targets:,} revealed"
            _fact("Calls", f"{counts.calls:,} (targets: {targets})")
        _fact("Head", report.head or "")
        _list("Rolls by seat", [f"{seat.name}: {grades}" for seat in report.seats if (grades := grade_counts(seat))])
        _list("Links replaced", _relink_lines(report))
    _list("Proved", report.proved)
    _list("Not proved", report.not_proved)
    if report.explanation:
        say()
        say(styled(report.explanation[0], "bold"))
        for line in report.explanation[1:]:
            say(line)


def _relink_lines(report: "Report") -> list[str]:
    """Give one line to each pair of a seat and whoever replaced its link, so that many relinks cannot bury one."""
    groups: dict[tuple[str, str | None], list[RelinkNote]] = {}
    for relink in report.relinks:
        groups.setdefault((relink.seat, relink.by), []).append(relink)
    lines = []
    for (seat, by), relinks in groups.items():
        who = "the host" if by is None else "that seat itself" if by == seat else f'the GM "{relinks[0].by_name}"'
        seqs = ", ".join(str(relink.seq) for relink in relinks[:_MAX_SEQS_SHOWN])
        more = f" and {len(relinks) - _MAX_SEQS_SHOWN:,} more" if len(relinks) > _MAX_SEQS_SHOWN else ""
        lines.append(f"{relinks[0].name}'s, by {who}, at seq {seqs}{more}")
    return lines


def _fact(name: str, value: str) -> None:
    say(styled(f"{name:9}", "dim"), value)


def _list(title: str, sentences: list[str]) -> None:
    if sentences:
        say()
        say(styled(title, "bold"))
    for sentence in sentences:
        lines = textwrap.wrap(sentence, max(20, min(out.width, 100) - 2), break_on_hyphens=False)
        for number, line in enumerate(lines):
            say("  " if number else "- ", line)
