"""The calls of a `Seat` that roll."""

from typing import Any

from msgspec.structs import replace

from rollbridge.client.errors import Refused
from rollbridge.client.macros.typed_text import AskQuery, prepare_typed
from rollbridge.client.serialization import flatten_values, read_reply
from rollbridge.ledger.records import Show
from rollbridge.protocol.replies import Entry, Preview
from rollbridge.protocol.requests import PreviewRequest, RollRequest
from rollbridge.systems import BadValue, Visibility
from rollbridge.systems.macros import check_roll_table_name

from .base import SeatRoutes

ONE_ANSWER = "A call is answered with one roll. Leave out the repeat."


class RollRoutes(SeatRoutes):
    """Rolls. Without a `visibility` a roll is public, unless it reads a private sheet: then it is `gm`."""

    async def roll(
        self,
        formula: str,
        *,
        system: str | None = None,
        character: str | None = None,
        data: dict[str, Any] | None = None,
        label: str | None = None,
        purpose: str | None = None,
        visibility: Visibility | None = None,
        strict: bool = False,
        call: int | None = None,
        show: Show | None = None,
        target: int | None = None,
    ) -> Entry:
        """Roll, and return the roll's entry. It goes over a socket if this seat is a witness or is joined to a `Feed`.

        After `Unavailable` or a cancellation the roll may have been made: for ten minutes, the same call again is a
        resend, and returns that roll. With `strict`, a probable misread such as `1d20+5 adv` is refused.

        `call` is the seq of the call that it answers, `show="total"` lets everyone see a hidden roll's total, and
        `target` is the total that hits.
        """
        wanted = RollRequest(
            formula, system, label or None, purpose or None, character, flatten_values(data) or None, visibility
        )
        return await self._roller.roll(replace(wanted, strict=strict, call=call, show=show, target=target))

    async def roll_text(
        self,
        text: str,
        *,
        ask: AskQuery | None = None,
        system: str | None = None,
        character: str | None = None,
        data: dict[str, Any] | None = None,
        label: str | None = None,
        purpose: str | None = None,
        visibility: Visibility | None = None,
        strict: bool = False,
        call: int | None = None,
        show: Show | None = None,
        target: int | None = None,
    ) -> list[Entry]:
        """Roll whatever a person typed or pasted: a formula, a whole macro, `6x 4d6kh3` or `#name`.

        `ask` is given each query that `data` does not answer. Without it, queries take their defaults. There is one
        entry, unless the text repeats a game's formula. `system` is only for a text that does not show its own.
        """
        values = flatten_values(data) or None
        typed = RollRequest(text, system, label or None, purpose or None, character, values, visibility)
        typed = replace(typed, call=call, show=show, target=target)
        try:
            wanted, times = await prepare_typed(typed, self.info.system, self._preview, ask)
        except Refused:
            # If this text was rolled and its answer was lost, that very roll may have emptied its deck.
            if not self._checker.memory.unanswered():
                raise
            await self._checker.catch_up()
            if not (rolled := self._roller.unanswered_for(typed)):
                raise
            wanted, times = rolled, 1
        if call is not None and times > 1:
            raise Refused("bad_request", ONE_ANSWER)
        return [await self._roller.roll(replace(wanted, strict=strict)) for _ in range(times)]

    async def preview(
        self,
        text: str,
        *,
        system: str | None = None,
        character: str | None = None,
        data: dict[str, Any] | None = None,
        strict: bool = False,
    ) -> Preview:
        """Learn how to roll a text, and what it asks. Once it asks nothing, it is refused as its roll would be."""
        return await self._preview(PreviewRequest(text, system, character, flatten_values(data) or None, strict))

    async def _preview(self, request: PreviewRequest) -> Preview:
        return read_reply(await self._transport.call("POST", self._path("preview"), request), Preview)

    async def draw(
        self,
        name: str,
        count: int = 1,
        *,
        modifier: int = 0,
        label: str | None = None,
        purpose: str | None = None,
        visibility: Visibility | None = None,
    ) -> Entry:
        """Draw `count` times from a roll table, as one roll. It is resent as any roll is."""
        try:
            table = check_roll_table_name(name) + (f"|{modifier:+d}" if modifier else "")
        except BadValue as error:
            raise Refused("bad_request", str(error)) from None
        if count < 1:
            raise Refused("bad_request", "Draw at least once.")
        formula = f"{count:d}t[{table}]"
        return await self.roll(formula, system="roll20-macro", label=label, purpose=purpose, visibility=visibility)
