"""The calls of a `Seat` that read and change character sheets."""

import math
from typing import Any

from rollbridge.client.errors import Refused
from rollbridge.client.serialization import flatten_values, read_reply
from rollbridge.dice import Number
from rollbridge.protocol.replies import SheetInfo, SheetList
from rollbridge.protocol.requests import SheetRequest, ValueChange

from .base import SeatRoutes, new_request_id


class SheetRoutes(SeatRoutes):
    """Sheets. Where several that this seat sees share a name, the id of its owner's seat picks a `shadowed` one."""

    async def sheets(self) -> list[SheetInfo]:
        """Return every sheet of the table that this seat may see."""
        return read_reply(await self._transport.call("GET", self._path("sheets")), SheetList).sheets

    async def sheet_page(self, *, after: str | None = None, limit: int = 100) -> SheetList:
        """Return up to `limit` sheets, in the order of their names. If the page has a `next`, ask again after it."""
        reply = await self._transport.call("GET", self._path("sheets"), query={"after": after, "limit": limit})
        return read_reply(reply, SheetList)

    async def sheet(self, name: str, *, owner: str | None = None) -> SheetInfo:
        """Return the sheet with exactly this name."""
        reply = await self._transport.call("GET", self._path("sheets", name), query={"owner": owner})
        return read_reply(reply, SheetInfo)

    async def put_sheet(
        self,
        name: str,
        values: dict[str, Any],
        *,
        notes: str | None = None,
        new: bool = False,
        owner: str | None = None,
        seq: int | None = None,
        private: bool | None = None,
        of_owner: str | None = None,
    ) -> SheetInfo:
        """Make or replace a whole sheet. `new` applies the rules for a starting character. `owner` is a seat's id.

        With the `seq` that the sheet was read at, it is refused if a roll or an edit has changed the sheet since. Only
        the GMs and its owner see a `private` one, and None leaves that as it was. `of_owner` picks a shadowed sheet.
        """
        request = SheetRequest(flatten_values(values), notes, new, owner, seq, private)
        # Sent twice, it could undo the effects of a roll made in between.
        reply = await self._transport.call(
            "PUT", self._path("sheets", name), request, query={"owner": of_owner}, repeatable=False
        )
        return read_reply(reply, SheetInfo)

    async def change_value(
        self,
        name: str,
        value: str,
        *,
        by: Number | None = None,
        to: Number | None = None,
        roll: int | None = None,
        times: Number | None = None,
        part: int | None = None,
        limit: Number | None = None,
        owner: str | None = None,
        request_id: str | None = None,
    ) -> SheetInfo:
        """Change one number of a sheet: `by` so much, `to` a number, or by the total of a `roll` multiplied by `times`.

        `part` picks one of a macro's totals, and the change stops at `limit`. It is resent after a lost answer, and is
        made once. After `Unavailable`, ask again with the error's `request_id`.
        """
        if any(isinstance(number, float) and not math.isfinite(number) for number in (by, to, times, limit)):
            raise Refused("bad_request", "Give finite numbers.")  # JSON would turn any other into a null.
        request = ValueChange(value, by, to, roll, part, times, limit, request_id or new_request_id())
        return read_reply(await self._post_with_id(self._path("sheets", name, "changes"), request, owner), SheetInfo)

    async def delete_sheet(self, name: str, *, owner: str | None = None) -> None:
        """Delete a sheet. The log keeps what it held."""
        await self._transport.call("DELETE", self._path("sheets", name), query={"owner": owner}, repeatable=False)
