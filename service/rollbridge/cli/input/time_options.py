"""The options that pick a part of a table's history."""

from datetime import datetime

import click

from rollbridge.cli.output.terminal import fail

from .arguments import SEQ
from .times import read_time


def _read_time(_context: click.Context, option: click.Parameter, typed: str | None) -> datetime | None:
    try:
        return None if typed is None else read_time(typed, datetime.now(), end=option.name == "until").astimezone()
    except (ValueError, OverflowError, OSError) as error:
        raise click.BadParameter(str(error)) from None


since_option = click.option(
    "--since", callback=_read_time, metavar="TIME", help='As in 2026-12-04, "friday 7pm", "3 weeks ago".'
)
until_option = click.option(
    "--until", callback=_read_time, metavar="TIME", help="Before this time; a day counts to its end."
)
after_option = click.option("--after", type=SEQ, help="Only records past this number.")
before_option = click.option("--before", type=SEQ, help="Only records before this number.")


def check_span(since: datetime | None, until: datetime | None) -> None:
    """End the command if no time lies between the two."""
    if since and until and since >= until:
        fail(f"--since ({since:%Y-%m-%d %H:%M}) must come before --until ({until:%Y-%m-%d %H:%M}).", status=2)
