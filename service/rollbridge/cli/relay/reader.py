"""Following a table from the cursor, across outages of the service, and queueing its cards."""

import asyncio
from contextlib import suppress
from datetime import datetime
from ipaddress import ip_address

from yarl import URL

from rollbridge.cli.output.notices import show_notice
from rollbridge.cli.output.terminal import fail, note, warn
from rollbridge.client import Diverged, Feed, Notice, Seat, Unavailable
from rollbridge.client.transport import retry_delays
from rollbridge.protocol.replies import Head

from .cards import CardWriter
from .cursor import RelayCursor
from .embeds import DiscordCard
from .statuses import WRONG_ARGUMENTS

_LOCAL_ENDINGS = (".localhost", ".local", ".lan", ".internal", ".home.arpa")


def _show(notice: Notice) -> None:
    if notice.kind != "unasked":  # The relay never rolls, so every roll of its seat was made elsewhere.
        show_notice(notice)


def is_private_address(url: str) -> bool:
    """Say whether a URL, by its looks, works only on its own computer or network."""
    host = ""
    with suppress(ValueError):
        host = (URL(url).host or "").rstrip(".")
        return not ip_address(host).is_global
    return "." not in host or host.endswith(_LOCAL_ENDINGS)


async def first_cursor(link: str, after: int | None, since: datetime | None) -> RelayCursor:
    """Return the place to start: past the record `after`, at the time `since`, or else now."""
    async with Seat(link, on_notice=_show) as seat:
        if after is not None and after > seat.info.head.seq:
            fail(f"There is no record {after}: the table's last is {seat.info.head.seq}.", status=WRONG_ARGUMENTS)
        before = None if after is None else after + 1
        if since:
            before = next(iter([entry.record.seq async for entry in seat.records(since=since, limit=1)]), None)
        async for entry in seat.records(before=before, newest_first=True, limit=1):
            return RelayCursor(entry.record.seq, entry.record.hash)
        return RelayCursor(-1)


class RelayReader:
    """Keeps no memory of the seat but the cursor, so it cannot disturb the other commands that use the same link."""

    def __init__(self, link: str, cursor: RelayCursor) -> None:
        self._link = link
        self._last = Head(cursor.seq, cursor.hash) if cursor.hash else None
        self._announced = False
        self._offline = False

    async def read_all(self, queue: asyncio.Queue[DiscordCard]) -> None:
        """Queue cards until cancelled, or until the link or the log fails for good."""
        waits = retry_delays()
        while True:
            try:
                await self._read(queue)
            except Unavailable as error:
                if not self._offline:
                    warn(f"{error} Trying again; nothing will be missed.")
                self._offline = True
            await asyncio.sleep(next(waits))

    async def _read(self, queue: asyncio.Queue[DiscordCard]) -> None:
        async with Seat(self._link, on_notice=_show) as seat, Feed() as feed:
            # The last record is read again, to see that the log is still the one that was posted from.
            expected = self._last
            if expected and seat.info.head.seq < expected.seq:
                raise Diverged(expected)
            await feed.join(seat, after=expected.seq - 1 if expected else -1)
            self._announce(seat)
            writer = CardWriter(seat)
            async for _, entry in feed:
                record = entry.record
                if expected:
                    if record.hash != expected.hash:
                        raise Diverged(expected)
                    expected = None
                elif card := await writer.card_for(record, entry.intent):
                    await queue.put(card)
                    self._last = Head(record.seq, record.hash)

    def _announce(self, seat: Seat) -> None:
        if not self._announced:
            if is_private_address(address := seat.info.public_url or seat.url):
                warn(
                    f"Proof links will point to {address}, which people in Discord may not be able to open.",
                    "The host can give the service a public address with --public-url.",
                )
            place = f"past record {self._last.seq}" if self._last else "from its start"
            note(f"Relaying {seat.info.name} to Discord, {place}. Ctrl-C stops.")
        elif self._offline:
            note("Connected again.")
        self._announced, self._offline = True, False
