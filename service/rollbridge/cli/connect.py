"""Opening a seat's or the host's client, from a link or from the options."""

import os
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple

import click

from rollbridge.cli.input.arguments import LINK_VARIABLE, is_host_link, is_invite_link, link_in_environment
from rollbridge.cli.output.notices import show_notice
from rollbridge.cli.output.terminal import CommandError, fail, note, warn
from rollbridge.client import (
    Host,
    Memory,
    Notice,
    Seat,
    Unsound,
)
from rollbridge.protocol.links import HostLink

from .errors import command_error_for
from .paths import HOST_LINK_FILE, data_dir_option, state_dir

_UNASKED_SHOWN = 3
_LONG_CATCH_UP = 10_000


def seat_link(link: str | None) -> str:
    """Return the link that was given, or else the one in the environment."""
    if (link := link_in_environment() if link is None else link) is None:
        fail(f"Give your seat's link, or set {LINK_VARIABLE} to it.", status=2, code="bad_link")
    if is_host_link(link):
        fail("That is the host's link, and this needs a seat's, which has /table# in it.", status=2, code="bad_link")
    if is_invite_link(link):
        fail(
            "That is an invite, and this needs a seat's link, which has /table# in it.",
            "To take a seat with it: rollbridge join INVITE --name NAME",
            status=2,
            code="bad_link",
        )
    return link


@contextmanager
def _notices() -> Iterator[Callable[[Notice], None]]:
    """Show notices, but only count most of a long run of unasked rolls, such as an evening's in a browser."""
    unasked: list[Notice] = []

    def show(notice: Notice) -> None:
        if notice.kind == "unasked":
            unasked.append(notice)
        # A command that only rolls has no need to say that it cannot witness, since the roll's mark shows that.
        if notice.kind != "not_witnessing" and (notice.kind != "unasked" or len(unasked) <= _UNASKED_SHOWN):
            show_notice(notice)

    try:
        yield show
    finally:
        if rest := unasked[_UNASKED_SHOWN:]:
            warn(f"Your seat made {len(rest):,} more that were not asked for from here, up to record {rest[-1].seq}.")


@asynccontextmanager
async def open_seat(link: str | None, *, catch_up: bool = True, witness: bool = False) -> AsyncIterator[Seat]:
    """Open the link's seat, with this computer's memory of it.

    A log that fails a check is only a warning here, since that is when people most need to read and export it.
    """
    link = seat_link(link)
    with Memory(state_dir()) as memory, _notices() as show:
        async with Seat(link, memory=memory, on_notice=show, witness=witness) as seat:
            if (unseen := seat.info.head.seq - seat.head.seq) > _LONG_CATCH_UP:
                note(f"There are {unseen:,} new records to check, which may take a while.")
            if catch_up:
                try:
                    await seat.catch_up()
                except Unsound as error:
                    warn(str(error), *command_error_for(error).lines)
            yield seat


table_option = click.option("--table", metavar="TABLE", help="For the host, who needs no seat: a table's name or id.")
host_link_option = click.option(
    "--link", metavar="LINK", help="The host's or an organiser's link, with or without --link."
)


class ConnectionOptions(NamedTuple):
    """The options that tell a command how to reach the service."""

    link: str | None
    url: str | None
    data_dir: Path


def host_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add `--url` and `--data-dir`, and give the command those and its link as `connection`."""

    @wraps(command)
    def wrapper(link: str | None, url: str | None, data_dir: Path, **rest: Any) -> Any:
        return command(connection=ConnectionOptions(link, url, data_dir), **rest)

    about = "The service's address, with its key in $ROLLBRIDGE_HOST_KEY."
    url_option = click.option("--url", envvar="ROLLBRIDGE_URL", show_envvar=True, metavar="URL", help=about)
    return url_option(data_dir_option(wrapper))


def open_host(connection: ConnectionOptions) -> Host:
    """Return the host's client, from a link, from an address and a key, or from the link that `serve` saved."""
    link, url, data_dir = connection
    if link is not None:
        return Host(link)
    key = os.environ.get("ROLLBRIDGE_HOST_KEY", "").strip()
    if url and key:
        return Host(url, key)
    if not url and (link := link_in_environment()) and is_host_link(link):
        return Host(link)
    saved = _saved_link(data_dir / HOST_LINK_FILE)
    if key and saved:
        return Host(saved.url, key)
    if key:  # A key is never sent to a guessed address.
        fail(
            "Give the address that goes with ROLLBRIDGE_HOST_KEY, in --url or ROLLBRIDGE_URL.",
            status=2,
            code="bad_link",
        )
    # The saved key goes to its own address and to no other.
    if saved and (not url or url.rstrip("/") == saved.url):
        return Host(saved.url, saved.key)
    if url:
        fail("Set ROLLBRIDGE_HOST_KEY to that service's host key, or give the host's link.", status=2, code="bad_link")
    raise CommandError(
        f"No service has left its host's link in {data_dir}.",
        "Start one with `rollbridge serve`, or give the --data-dir that it has. For a service elsewhere, give the "
        "host's link, or --url and ROLLBRIDGE_HOST_KEY.",
        status=2,
        code="bad_link",
    )


def _saved_link(path: Path) -> HostLink | None:
    try:
        return HostLink.parse(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return None
    except ValueError:
        fail(f"{path} does not hold the host's link. `rollbridge host-key --reset` makes a new one.", code="bad_link")
