"""Posting cards in order, at Discord's pace, and moving the cursor past each."""

import asyncio
import random
import time
from collections.abc import Sequence

from msgspec.structs import replace

from rollbridge.cli.output.terminal import fail, note, warn

from .cursor import CursorFile, RelayCursor
from .embeds import MAX_EMBEDS, DiscordCard, Embed, embed_of, fits_one_message, substitutes_for
from .statuses import WEBHOOK_UNUSABLE
from .webhook import MAX_WAIT, PostResult, Webhook

_FIRST_BACKOFF, _LONGEST_BACKOFF = 0.5, 30.0
_SHORTEST_WAIT_TOLD = 5.0


class CardPoster:
    """Has one message in flight at most, which is what keeps the cards in order."""

    def __init__(self, webhook: Webhook, file: CursorFile, cursor: RelayCursor) -> None:
        self._webhook = webhook
        self._file = file
        self._cursor = cursor
        self._ready_at = time.monotonic() + min(cursor.not_before - time.time(), MAX_WAIT)
        self._backoff = _FIRST_BACKOFF
        self._trouble: str | None = None

    async def post_all(self, queue: asyncio.Queue[DiscordCard]) -> None:
        """Post cards until cancelled. Those that have had to wait share a message."""
        waiting: list[DiscordCard] = []
        while True:
            waiting = waiting or [await queue.get()]
            await self._wait_for_turn()
            while len(waiting) < MAX_EMBEDS and not queue.empty():
                waiting.append(queue.get_nowait())
            embeds = self._embeds(waiting, marked=True)
            count = next(count for count in range(len(embeds), 0, -1) if fits_one_message(embeds[:count]))
            await self._deliver(waiting[:count])
            waiting = waiting[count:]

    def _embeds(self, cards: Sequence[DiscordCard], *, marked: bool = False) -> list[Embed]:
        """With `marked`, give them as large as a second try could make them."""
        return [embed_of(card, may_repeat=marked or card.record.seq <= self._cursor.unconfirmed) for card in cards]

    async def _deliver(self, cards: Sequence[DiscordCard]) -> None:
        """Post the cards. If Discord refuses them, find the one at fault, and say so in its place."""
        if not (refusal := await self._send(cards)):
            return
        if len(cards) > 1:
            for card in cards:
                await self._deliver([card])
            return
        warn(f"Discord refused the card of record {cards[0].record.seq} ({refusal}). A notice goes in its place.")
        for substitute in substitutes_for(cards[0]):
            if not (refusal := await self._send([substitute])):
                return
        self._give_up(f"It refuses even a plain notice ({refusal}). Check its URL and its channel.")

    async def _send(self, cards: Sequence[DiscordCard]) -> str | None:
        """Send one message until it is posted, or else return why it was refused."""
        while True:
            await self._wait_for_turn()
            attempt = asyncio.create_task(self._attempt(cards))
            try:
                result = await asyncio.shield(attempt)
            except asyncio.CancelledError:  # To stop without the reply would leave the message in doubt.
                note("Stopping, once Discord has answered.")
                await attempt
                raise
            if result.kind == "unusable":
                self._give_up(result.reason)
            if result.kind in ("posted", "refused"):
                if self._trouble:
                    note("Discord answers again.")
                self._trouble, self._backoff = None, _FIRST_BACKOFF
                return result.reason or None
            self._put_off(result)

    async def _attempt(self, cards: Sequence[DiscordCard]) -> PostResult:
        """Send a message once. It is noted as unconfirmed first, since this process could die at any point after."""
        before, last, embeds = self._cursor, cards[-1].record, self._embeds(cards)
        self._save(replace(before, unconfirmed=max(before.unconfirmed, last.seq)))
        result = await self._webhook.post(embeds)
        self._ready_at = time.monotonic() + result.wait
        after = self._cursor if result.kind == "unknown" else before
        if result.kind == "posted":
            after = replace(after, seq=last.seq, hash=last.hash)
        self._save(replace(after, not_before=time.time() + result.wait if result.wait else 0))
        return result

    def _save(self, cursor: RelayCursor) -> None:
        self._file.save(cursor)
        self._cursor = cursor

    async def _wait_for_turn(self) -> None:
        while (wait := self._ready_at - time.monotonic()) > 0:
            await asyncio.sleep(wait)

    def _put_off(self, result: PostResult) -> None:
        """Set the time of the next try, and tell the user of any trouble that is new."""
        if result.kind == "limited" and result.wait:
            if result.wait >= _SHORTEST_WAIT_TOLD:
                note(f"{result.reason} Waiting {result.wait:,.0f} seconds.")
            return
        self._ready_at = max(self._ready_at, time.monotonic() + random.uniform(self._backoff / 2, self._backoff))
        self._backoff = min(2 * self._backoff, _LONGEST_BACKOFF)
        if result.reason != self._trouble:
            doubt = " The message may have been posted, so it will be marked." * (result.kind == "unknown")
            warn(f"{result.reason} Trying again; nothing will be missed.{doubt}")
        self._trouble = result.reason

    def _give_up(self, reason: str) -> None:
        fail(
            f"The webhook does not work. {reason}",
            f"To go on from here with another URL, add --after {max(self._cursor.seq, 0)}",
            status=WEBHOOK_UNUSABLE,
        )
