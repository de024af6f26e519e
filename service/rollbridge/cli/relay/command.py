"""`rollbridge relay` posts a table's rolls to a Discord channel."""

import asyncio
import os
import signal
from contextlib import suppress
from datetime import datetime

import click

from rollbridge.cli.connect import seat_link
from rollbridge.cli.input.arguments import SEQ, Command, link_option
from rollbridge.cli.input.times import read_time
from rollbridge.cli.output.terminal import fail, note
from rollbridge.client import Diverged, Refused, Seat, Unsound

from .cursor import CursorFile, RelayCursor
from .embeds import DiscordCard
from .poster import CardPoster
from .reader import RelayReader, first_cursor
from .statuses import LINK_UNUSABLE, LOG_UNSOUND, WRONG_ARGUMENTS
from .webhook import Webhook

WEBHOOK_VARIABLE = "ROLLBRIDGE_DISCORD"
# Any more wait in the table's log.
_MAX_QUEUED = 100


# Click would repeat a stray argument in its error, and that may be part of the webhook's URL.
@click.command(cls=Command, context_settings={"allow_extra_args": True})
@link_option
@click.option("--discord", metavar="URL", help=f"The webhook's URL; or ${WEBHOOK_VARIABLE}.")
@click.option("--after", type=SEQ, help="On the first run, start past this record. 0 posts the whole table.")
@click.option("--since", metavar="TIME", help='On the first run, start at this time, such as "7pm".')
@click.option("--reset", is_flag=True, help="Forget what has been posted, and make this a first run.")
async def relay(link: str | None, discord: str | None, after: int | None, since: str | None, reset: bool) -> None:
    """Post a table's rolls to a Discord channel.

    Public rolls and reveals are checked, and posted in order with a proof link. The first run starts from now, and
    each later one goes on where the last stopped. A spectator's link is enough. Ctrl-C stops it.
    """
    if click.get_current_context().args:
        fail("Give the seat's link with --link, and the webhook's URL with --discord.", status=WRONG_ARGUMENTS)
    if after is not None and since is not None:
        fail("Give --after or --since, and not both.", status=WRONG_ARGUMENTS)
    if not (url := os.environ.get(WEBHOOK_VARIABLE) if discord is None else discord):
        fail(f"Give the webhook's URL with --discord, or set {WEBHOOK_VARIABLE} to it.", status=WRONG_ARGUMENTS)
    try:
        webhook = Webhook(url)
        start = None if since is None else read_time(since, datetime.now())
    except ValueError as error:
        fail(str(error), status=WRONG_ARGUMENTS)
    link = seat_link(link)
    with CursorFile(Seat(link).table, webhook.identity) as file:
        try:
            if reset or not (cursor := file.load()):
                file.save(cursor := await first_cursor(link, after, start))
            elif after is not None or since is not None:
                note("This is not the first run, so it goes on where it stopped. To start elsewhere, add --reset.")
            await _run_until_stopped(link, webhook, file, cursor)
        except Unsound as error:
            head = f" --head {error.head.seq}:{error.head.hash}" if isinstance(error, Diverged) else ""
            fail(
                str(error),
                f"To show it to others: rollbridge verify LOG{head}",
                f"To go on with the log as it now is, run this once with --reset, or delete {file.path}",
                status=LOG_UNSOUND,
            )
        except Refused as refusal:
            if refusal.code not in ("unauthorized", "forbidden", "not_found"):
                raise
            fail(str(refusal), "With a new link to this table, it goes on where it stopped.", status=LINK_UNUSABLE)


async def _run_until_stopped(link: str, webhook: Webhook, file: CursorFile, cursor: RelayCursor) -> None:
    """Read and post until either fails, or until SIGTERM or Ctrl-C."""
    queue: asyncio.Queue[DiscordCard] = asyncio.Queue(_MAX_QUEUED)
    stopped = asyncio.Event()
    with suppress(NotImplementedError):  # Windows has no such signal.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopped.set)
    async with webhook:
        jobs = RelayReader(link, cursor).read_all(queue), CardPoster(webhook, file, cursor).post_all(queue)
        tasks: list[asyncio.Task[object]] = [asyncio.create_task(job) for job in (*jobs, stopped.wait())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        for task in done:
            task.result()
