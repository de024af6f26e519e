"""`rollbridge wall` shows, replaces or watches an organiser's wall."""

import re

import click

from rollbridge.cli.connect import ConnectionOptions, host_options, open_host
from rollbridge.cli.errors import run
from rollbridge.cli.input.arguments import Command, link_in_environment, yes_option
from rollbridge.cli.output.entries import print_entry_line
from rollbridge.cli.output.notices import show_notice
from rollbridge.cli.output.roll_text import counted
from rollbridge.cli.output.terminal import confirm, fail, json_option, note, print_json, say, styled, warn
from rollbridge.client import Unsound, Wall, WallLinks
from rollbridge.client.sharing.wall_entries import wall_spans


async def _links(connection: ConnectionOptions, *, replace: bool = False) -> tuple[str, WallLinks]:
    """Return the service's address as it is reached from here, and the wall's links."""
    async with open_host(connection) as host:
        return host.url, await (host.replace_wall() if replace else host.wall())


async def _watch(link: str, token: str | None, as_json: bool) -> None:
    async with Wall(link, token, on_notice=show_notice) as shown:
        note(f"Watching the wall of {shown.name}, with {counted(len(shown.tables), 'table')} so far. Ctrl-C stops.")
        while True:
            try:
                seen = await anext(shown)
            except Unsound as error:  # One table must not take down the wall.
                warn(f"[{shown.tables[error.table or ''].name}] {error} It is left out.")
                continue
            if as_json:
                print_json(seen)
            else:
                print_entry_line(seen.entry, await wall_spans(seen), styled(f"[{seen.table.name}] ", "magenta"))


@click.command(cls=Command)
@click.option("--link", metavar="LINK", help="An organiser's link, with or without --link; for --watch, also a wall's.")
@click.option("--watch", is_flag=True, help="Show the wall's rolls here, as they happen.")
@click.option("--replace", is_flag=True, help="Make new links. The old ones stop at once.")
@host_options
@yes_option
@json_option
def wall(connection: ConnectionOptions, watch: bool, replace: bool, yes: bool, as_json: bool) -> None:
    """Show the public rolls of all an organiser's tables.

    It prints the links of the wall's page and of its overlay, which can only read.
    """
    if watch and replace:
        fail("Give either --watch or --replace.", status=2)
    given = connection.link or (None if connection.url else link_in_environment())
    if given and re.search(r"/wall(-overlay)?/?[?#]", given):
        if not watch:
            fail("That is a wall's link. Add --watch to see its rolls, or give the organiser's link.", status=2)
        run(_watch(given, None, as_json))
        return
    url, links = run(_links(connection))
    if watch:
        run(_watch(url, links.token, as_json))
        return
    if replace:
        if not yes:
            confirm("The wall's links will stop at once, on every screen that shows them.")
        _, links = run(_links(connection, replace=True))
    if as_json:
        print_json(links)
        return
    say("The old links no longer work. " * replace, "The wall's page:")
    say("  ", styled(links.link, "bold cyan"))
    say("Its overlay, for a stream:")
    say("  ", styled(links.overlay, "bold cyan"))
    note("Whoever has them sees the public rolls of all your tables, and can do nothing else.")
