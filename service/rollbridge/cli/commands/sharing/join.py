"""`rollbridge join` takes a seat with an invite."""

import os
import shlex
from contextlib import suppress

import click

from rollbridge.cli.errors import run
from rollbridge.cli.input.arguments import LINK_VARIABLE, Command, id_option
from rollbridge.cli.output.terminal import CommandError, ask, can_ask, fail, json_option, note, print_json, say, styled
from rollbridge.client import Grant, Invite, RollbridgeError, Seat

_DESCRIBE_PATIENCE = 6.0


async def _check(link: str) -> None:
    async with Invite(link):
        pass


async def _accept(link: str, name: str, request_id: str | None) -> Grant:
    async with Invite(link) as invite:
        return await invite.accept(name, request_id=request_id)


async def _title(grant: Grant, name: str) -> str:
    """Word the new seat. Its link is shown only once, so a failure here must not end the command."""
    with suppress(RollbridgeError):
        async with Seat(grant.link, patience=_DESCRIBE_PATIENCE) as seat:
            return f"You joined {seat.info.name} as {name} ({seat.info.you.role})."
    return f"You joined as {name}."


def _setting(link: str) -> str:
    """Return the line that gives the other commands this link, in the platform's usual shell."""
    if os.name == "nt":
        return f"$env:{LINK_VARIABLE} = '" + link.replace("'", "''") + "'"
    return f"export {LINK_VARIABLE}={shlex.quote(link)}"


@click.command(cls=Command)
@click.argument("words", nargs=-1, metavar="INVITE")
@click.option("--link", metavar="INVITE", help="The invite, with or without --link.")
@click.option("--name", metavar="NAME", help="The name that the table sees. Without it, you are asked.")
@id_option
@json_option
def join(words: tuple[str, ...], link: str | None, name: str | None, request_id: str | None, as_json: bool) -> None:
    """Take a seat with an invite, and print your own link.

    \b
    rollbridge join INVITE --name Mara
    """
    if link is None:
        fail(
            "Give the invite that the GM sent you. It looks like http://HOST/join#TABLE.TOKEN.",
            status=2,
            code="bad_link",
        )
    run(_check(link))
    if words and name is not None:
        fail('Put quotes around a name of several words, as in --name "Old Tom".', status=2)
    name = (name or " ".join(words)).strip()
    if (asking := not name) and not can_ask():
        fail("Give the name that the table will see, as in --name Mara.", status=2)
    while True:
        while not name:
            name = ask("What name should the table see?")
        try:
            grant = run(_accept(link, name, request_id))
            break
        except CommandError as failure:
            if not (asking and failure.details.get("code") == "name_taken"):
                raise
            note(failure.message)
            name = ""
    if as_json:
        print_json(grant)
        return
    say(run(_title(grant, name)), " Your own link:")
    say("  ", styled(grant.link, "bold cyan"))
    note("Keep it, and keep it to yourself: it is shown only this once. Open it in a browser, or for the commands:")
    note("  ", _setting(grant.link))
