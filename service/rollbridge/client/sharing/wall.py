"""`Wall`, which follows the public rolls of all an organiser's tables."""

import asyncio
import logging
import re
import time
from collections import deque
from collections.abc import Callable
from typing import Any, Self

import aiohttp
import msgspec

from rollbridge.client.errors import BadLink, Notice, TryAgain, Unavailable, Unsound
from rollbridge.client.serialization import encode, read_reply
from rollbridge.client.transport import PATIENCE, Transport, path_of, retry_delays
from rollbridge.ledger.roll_text import plain_text
from rollbridge.protocol.organisers import WallQuery, WallTable

from .wall_entries import RawWallRoll, WallEntry, check_wall_roll, wall_spans

_LINK = re.compile(r"\W*(https?://[^\s#]+?)/wall(?:-overlay)?/?(?:\?[^\s#]*)?#([0-9a-f]+)\W*")
_ROLLS = path_of("wall", "rolls")

_log = logging.getLogger("rollbridge.client")


class _RawWallPage(msgspec.Struct):
    name: str
    tables: list[WallTable]
    rolls: list[RawWallRoll]
    after: dict[str, int]


class Wall:
    """A wall, by its link or by a service's address and its `token`. Use it with `async with`, and then `async for`.

    While it is read, it asks the service every `interval` seconds, and outlasts any outage. If a roll fails a check,
    the loop raises `Unsound` with the table's id in `table`; loop again for the rest.
    """

    def __init__(
        self,
        link: str,
        token: str | None = None,
        *,
        interval: float = 1.0,
        on_notice: Callable[[Notice], None] = lambda notice: _log.warning("%s", notice.message),
        session: aiohttp.ClientSession | None = None,
        patience: float = PATIENCE,
    ) -> None:
        if token is None:
            if not (parts := _LINK.fullmatch(link)):
                raise BadLink("That is not a wall's link. Copy all of it; it looks like http://HOST/wall#TOKEN.")
            link, token = parts.groups()
        #: The organiser's name, and their tables by id, as of the last answer.
        self.name = ""
        self.tables: dict[str, WallTable] = {}
        self._transport = Transport(link, token, session, patience)
        self._interval = interval
        self._on_notice = on_notice
        self._after: dict[str, int] = {}
        self._unread: deque[tuple[RawWallRoll, bool]] = deque()
        self._next_poll = 0.0
        self._is_offline = self._told_of_newer = False

    async def __aenter__(self) -> Self:
        try:
            self._take(await self._transport.call("POST", _ROLLS, WallQuery()), live=False)
        except BaseException:
            await self._transport.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._transport.close()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> WallEntry:
        while True:
            while not self._unread:
                await asyncio.sleep(self._next_poll - time.monotonic())
                await self._poll()
            if seen := self._check(*self._unread.popleft()):
                return seen

    async def describe(self, seen: WallEntry) -> str:
        """Return one line of text for an entry of this wall, worded from its checked records."""
        return plain_text(await wall_spans(seen))

    async def _poll(self) -> None:
        """Take the next answer, however long the service is away."""
        waits = retry_delays()
        while True:
            try:
                self._take(await self._transport.attempt("POST", _ROLLS, encode(WallQuery(self._after))), live=True)
                break
            except (TryAgain, Unavailable) as failure:
                if not self._is_offline:
                    self._is_offline = True
                    self._on_notice(Notice("offline", "", f"{failure} The wall keeps trying."))
                asked = failure.wait if isinstance(failure, TryAgain) else None
                await asyncio.sleep(max(next(waits), asked or 0))
        if self._is_offline:
            self._is_offline = False
            self._on_notice(Notice("online", "", "The wall is connected again."))

    def _take(self, reply: Any, *, live: bool) -> None:
        page = read_reply(reply, _RawWallPage)
        known = self.tables | {table.table: table for table in page.tables}
        self.name, self.tables = page.name, {id_: table for id_, table in known.items() if id_ in page.after}
        self._after = {id_: page.after[id_] for id_ in self.tables}
        self._unread.extend((roll, live) for roll in page.rolls)
        self._next_poll = time.monotonic() + self._interval

    def _check(self, raw: RawWallRoll, live: bool) -> WallEntry | None:
        # A table may be deleted while the service reads its rolls.
        if not (table := self.tables.get(str(raw.record.get("table")))):
            return None
        try:
            seen = check_wall_roll(table, raw, live=live)
        except Unsound as error:
            error.table = table.table
            raise
        if not (seen or self._told_of_newer):
            self._told_of_newer = True
            message = "A roll is in a form that is unknown here, and is left out. Upgrade Rollbridge to see it."
            self._on_notice(Notice("unchecked", table.table, message, raw.record["seq"]))
        return seen
