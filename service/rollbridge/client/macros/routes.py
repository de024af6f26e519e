"""The calls of a `Seat` that keep saved macros and roll tables."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from rollbridge.client.errors import Refused
from rollbridge.client.routes.base import SeatRoutes
from rollbridge.client.serialization import flatten_values, read_reply
from rollbridge.client.service import roll_table_request
from rollbridge.protocol.replies import (
    RollTableInfo,
    RollTableList,
    RollTableSummary,
    SavedMacro,
    SavedMacroList,
)
from rollbridge.protocol.requests import ReshuffleRequest, RollTableRequest, RowRequest, SavedMacroRequest
from rollbridge.systems import Visibility
from rollbridge.systems.roll_tables import RollTable


class MacroRoutes(SeatRoutes):
    """Saved macros and roll tables. What these calls read is the service's word, and only a roll is checked."""

    async def macros(self) -> list[SavedMacro]:
        """Return this seat's own saved macros, and then the table's."""
        return read_reply(await self._transport.call("GET", self._path("macros")), SavedMacroList).macros

    async def put_macro(
        self,
        name: str,
        formula: str,
        *,
        system: str | None = None,
        character: str | None = None,
        data: dict[str, Any] | None = None,
        label: str | None = None,
        purpose: str | None = None,
        visibility: Visibility = "public",
        shared: bool = False,
        new: bool = False,
    ) -> SavedMacro:
        """Save a macro or a formula, with the fields that its roll will have. A GM may save a `shared` one.

        With `new`, it is refused if a different one has that name.
        """
        values = flatten_values(data) or None
        request = SavedMacroRequest(formula, system, label, purpose, character, values, visibility, shared, new)
        return read_reply(await self._transport.call("PUT", self._path("macros", name), request), SavedMacro)

    async def delete_macro(self, name: str, *, shared: bool = False) -> None:
        """Delete one of this seat's own macros, or with `shared`, one of the table's."""
        query = {"shared": "true" if shared else None}
        await self._transport.call("DELETE", self._path("macros", name), query=query, repeatable=False)

    async def roll_tables(self) -> list[RollTableSummary]:
        """Return every roll table, without its rows."""
        return read_reply(await self._transport.call("GET", self._path("rolltables")), RollTableList).rolltables

    async def roll_table(self, name: str) -> RollTableInfo:
        """Return the roll table with this name, in any case."""
        return read_reply(await self._transport.call("GET", self._path("rolltables", name)), RollTableInfo)

    async def _seq_of_roll_table(self, name: str) -> int | None:
        wanted = name.strip().casefold()
        return next((found.seq for found in await self.roll_tables() if found.name.casefold() == wanted), None)

    async def put_roll_table(
        self,
        name: str,
        table: RollTable | Sequence[str | tuple[str, int]],
        *,
        deck: bool = False,
        new: bool = False,
        seq: int | None = None,
    ) -> RollTableInfo:
        """Make or replace a roll table, from a `RollTable` or from texts that may each have a weight. Only a GM may.

        With `new`, it is refused if a different one has that name. With the `seq` that it was read at, it is refused if
        it has changed since. Putting the same table again changes nothing, not even a deck's drawn rows.
        """
        if isinstance(table, str):
            raise Refused("bad_request", "Give a list of rows. To read a pasted text, use read_roll_tables.")
        if isinstance(table, RollTable):
            request = roll_table_request(table)
        else:
            request = RollTableRequest(
                [RowRequest(row) if isinstance(row, str) else RowRequest(row[0], weight=row[1]) for row in table]
            )
        if not new and seq is None:  # The version to replace is fixed now, so that a resend cannot undo a later edit.
            new = (seq := await self._seq_of_roll_table(name)) is None
        request = replace(request, deck=request.deck or deck, new=new, seq=seq)
        return read_reply(await self._transport.call("PUT", self._path("rolltables", name), request), RollTableInfo)

    async def delete_roll_table(self, name: str) -> None:
        """Delete a roll table. The log keeps what it held. Only a GM may."""
        found, was_sent = await self.roll_table(name), False

        async def attempt() -> None:
            nonlocal was_sent
            # After a lost answer it may be gone already, and another may even have taken its name.
            if not was_sent or await self._seq_of_roll_table(found.name) == found.seq:
                was_sent = True
                await self._transport.attempt("DELETE", self._path("rolltables", found.name))

        try:
            await self._transport.retry(attempt)
        except Refused as refusal:
            if refusal.code != "not_found":  # aiohttp itself sends a DELETE again if its connection is cut.
                raise

    async def reshuffle(self, name: str, *, after: int | None = None) -> RollTableInfo:
        """Put every drawn row back into a deck. Only a GM may.

        Nothing is done if the deck was reshuffled past the record `after`, which by default is the table's last.
        """
        request = ReshuffleRequest((await self.refresh()).head.seq if after is None else after)
        reply = await self._transport.call("POST", self._path("rolltables", name, "reshuffle"), request)
        return read_reply(reply, RollTableInfo)
