"""`rollbridge invite` makes, lists and withdraws a table's invites."""

from contextlib import suppress
from datetime import datetime, timedelta

import click
from msgspec.structs import replace

from rollbridge.cli.addresses import PROBE_PATIENCE, on_network, warn_if_loopback
from rollbridge.cli.connect import open_seat
from rollbridge.cli.input.arguments import CommandGroup, link_option
from rollbridge.cli.input.times import read_time
from rollbridge.cli.lookup import find_invite
from rollbridge.cli.output.entries import local_time
from rollbridge.cli.output.qr_code import print_qr_code
from rollbridge.cli.output.roll_text import counted
from rollbridge.cli.output.terminal import fail, json_option, note, print_columns, print_json, say, styled
from rollbridge.client import Invite, InviteGrant, InviteInfo, Refused, Seat, Unavailable
from rollbridge.protocol.invites import InviteRole

_LONGEST = timedelta(days=366)


async def _is_known_there(link: str) -> None:
    """Raise unless the link's service knows the invite. No seat can have a blank name, so this spends no use."""
    async with Invite(link, patience=PROBE_PATIENCE) as guest:
        try:
            await guest.accept(" ")
        except Refused as refusal:
            if refusal.code not in ("bad_request", "table_full"):
                raise


async def make_invite(
    gm: Seat, uses: int | None = None, role: InviteRole = "player", expires: datetime | None = None
) -> InviteGrant:
    """Make an invite, with its link at an address that others can reach if the service has one."""
    try:
        made = await gm.invite(uses=uses, role=role, expires=expires)
    except Unavailable as error:
        error.request_id = None  # An invite whose link nobody got admits nobody, so the user can just ask again.
        raise
    return made if gm.info.public_url else replace(made, link=await on_network(made.link, _is_known_there))


def _until(info: InviteInfo) -> str:
    return local_time(info.expires).rpartition(":")[0]


def print_invite(made: InviteGrant, table: str, *, qr: bool = True) -> None:
    """Show a new invite. Its link comes last, so that a short window does not scroll it away."""
    if qr:
        print_qr_code(made.link)
    who = f"any number of {made.role}s" if made.uses is None else counted(made.uses, made.role)
    say(f"This invite admits {who} to {table}, until {_until(made)}:")
    say("  ", styled(made.link, "bold cyan"))
    note(f"Whoever opens it picks a name and gets a seat. To stop it: rollbridge invite withdraw {made.invite[:8]}")


def _read_expiry(_context: click.Context, _option: click.Parameter, typed: str | None) -> datetime | None:
    if typed is None:
        return None
    now = datetime.now()
    try:
        end = read_time(typed, now, end=True, ahead=True).astimezone()
    except (ValueError, OverflowError, OSError) as error:
        raise click.BadParameter(str(error)) from None
    if end <= now.astimezone():
        raise click.BadParameter(f"{end:%Y-%m-%d %H:%M} has passed. Give a later time, or a length such as 2h.")
    if end > now.astimezone() + _LONGEST:
        raise click.BadParameter("An invite lasts a year at most.")
    return end


class _InviteCommands(CommandGroup):
    """Takes its command anywhere among the arguments, and runs `make` if there is none."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] in ctx.help_option_names:
            return super().parse_args(ctx, args)
        name, rest = next((word for word in args if word in self.commands), "make"), list(args)
        with suppress(ValueError):
            rest.remove(name)
        return super().parse_args(ctx, [name, *rest])


@click.group(cls=_InviteCommands)
def invite() -> None:
    """Invite people with one link, or a QR code.

    It needs a GM's link. By itself it is `invite make`.

    \b
    rollbridge invite
    rollbridge invite --uses 4 --expires 2h
    rollbridge invite --spectator --expires sunday
    """


@invite.command()
@link_option
@click.option("--uses", type=click.IntRange(1, 1_000_000), metavar="N", help="Admit only so many people.")
@click.option("--spectator", is_flag=True, help="Admit spectators, who cannot roll, and not players.")
@click.option(
    "--expires",
    callback=_read_expiry,
    metavar="TIME",
    help='As in 2h, "friday 11pm", 2027-03-01. By default, in a day.',
)
@click.option("--no-qr", is_flag=True, help="Leave out the QR code.")
@json_option
async def make(
    link: str | None, uses: int | None, spectator: bool, expires: datetime | None, no_qr: bool, as_json: bool
) -> None:
    """Make an invite, and print its link and its QR code."""
    async with open_seat(link, catch_up=False) as gm:
        made = await make_invite(gm, uses, "spectator" if spectator else "player", expires)
    if as_json:
        print_json(made)
    else:
        print_invite(made, gm.info.name, qr=not no_qr)
    warn_if_loopback(made.link, "This invite", "invite")


@invite.command("list")
@link_option
@json_option
async def list_invites(link: str | None, as_json: bool) -> None:
    """List the invites that can still admit someone."""
    async with open_seat(link, catch_up=False) as gm:
        invites = await gm.invites()
    if as_json:
        print_json({"invites": invites})
    elif invites:
        names = {seat.seat: seat.name for seat in gm.info.seats}
        rows = [
            [
                it.invite[:8],
                it.role,
                f"{it.used:,}" + (f" of {it.uses:,}" if it.uses else ""),
                _until(it),
                names.get(it.by, it.by),
            ]
            for it in invites
        ]
        print_columns(["id", "role", "used", "until", "made by"], rows)
    else:
        note("No invite is open. Make one with: rollbridge invite")


@invite.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@link_option
@click.option("--all", "everything", is_flag=True, help="Withdraw every invite of the table.")
@json_option
async def withdraw(ids: tuple[str, ...], link: str | None, everything: bool, as_json: bool) -> None:
    """Stop invites at once. Those who have joined keep their seats.

    `rollbridge invite list` shows each ID.
    """
    if bool(ids) == everything:
        fail("Give either an invite's id, which `rollbridge invite list` shows, or --all.", status=2)
    async with open_seat(link, catch_up=False) as gm:
        invites = await gm.invites()
        chosen = [it.invite for it in invites] if everything else [find_invite(typed, invites) for typed in ids]
        for id_ in (chosen := list(dict.fromkeys(chosen))):
            await gm.withdraw_invite(id_)
    if as_json:
        print_json({"withdrawn": chosen})
    else:
        say(f"Withdrew {counted(len(chosen), 'invite')}. Those who have joined keep their seats.")
