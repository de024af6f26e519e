"""What anyone may ask of a service, and what its host may."""

from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any, Literal, Self, cast

import aiohttp
from msgspec.structs import replace

from rollbridge.protocol.links import HostLink
from rollbridge.protocol.organisers import (
    MAX_ORGANISER_TABLES,
    NewOrganiser,
    OrganiserEdit,
    OrganiserGrant,
    OrganiserList,
    WallLinks,
)
from rollbridge.protocol.replies import (
    Grant,
    Health,
    OrganiserInfo,
    Replayed,
    SystemInfo,
    SystemList,
    TableList,
    TableSummary,
)
from rollbridge.protocol.requests import (
    EndRequest,
    NewLink,
    NewTable,
    OddsRequest,
    ReplayRequest,
    RollTableRequest,
    RowRequest,
)
from rollbridge.systems import Odds
from rollbridge.systems.roll_tables import RollTable

from .errors import BadLink, Refused, lacks_field
from .grants import GrantRequester
from .serialization import flatten_values, read_reply
from .transport import PATIENCE, Transport, path_of


def roll_table_request(table: RollTable) -> RollTableRequest:
    """Return a roll table in the form that requests take."""
    rows = [RowRequest(row.text, row.low, row.high) for row in table.rows]
    system = cast(Literal["roll20", "foundry"], table.system)  # Any other is refused when the request is encoded.
    return RollTableRequest(rows, table.formula, table.deck, system, table.description)


class Service:
    """The routes that need no token. Use it with `async with`.

    A request is sent again, where that is safe, for up to `patience` seconds. Give a `session` of your own for a
    proxy or a private certificate; it is not closed for you.
    """

    def __init__(self, url: str, *, session: aiohttp.ClientSession | None = None, patience: float = PATIENCE) -> None:
        self._transport = Transport(url, None, session, patience)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._transport.close()

    @property
    def url(self) -> str:
        return self._transport.url

    async def health(self) -> Health:
        """Check that the service is up, and return its version."""
        return read_reply(await self._transport.call("GET", "/healthz"), Health)

    async def systems(self) -> list[SystemInfo]:
        """List the service's systems, with examples."""
        return read_reply(await self._transport.call("GET", path_of("systems")), SystemList).systems

    async def lookup(self, system: str, name: str, **query: str | int) -> dict[str, Any]:
        """Read one of a game's tables, as in `lookup("middens", "spellcasting", trait="virtue", score=7)`."""
        reply = await self._transport.call("GET", path_of("systems", system, name), query=query)
        return read_reply(reply, dict[str, Any])

    async def _work_out(self, route: str, request: OddsRequest | ReplayRequest) -> Any:
        try:
            return await self._transport.call("POST", path_of(route), request)
        except Refused as refusal:
            if not lacks_field(refusal, "strict"):
                raise
        return await self._transport.call("POST", path_of(route), replace(request, strict=False))

    async def odds(
        self,
        system: str,
        formula: str,
        *,
        data: dict[str, Any] | None = None,
        character: str | None = None,
        strict: bool = False,
    ) -> Odds:
        """Return the chances of a formula's outcomes and totals. `character` says whose values `data` holds."""
        request = OddsRequest(system, formula, flatten_values(data), character, strict)
        return read_reply(await self._work_out("odds", request), Odds)

    async def replay(
        self,
        system: str,
        formula: str,
        *,
        data: dict[str, Any] | None = None,
        rules: int | None = None,
        seed: str | None = None,
        nonce: str | None = None,
        faces: Sequence[int] | None = None,
        strict: bool = False,
        roll_tables: Mapping[str, RollTable] | None = None,
    ) -> Replayed:
        """Work out a formula from `seed` and `nonce`, or from `faces` in draw order. Nothing is stored.

        `roll_tables` has, by name, those that a macro draws from.
        """
        listed = None if faces is None else list(faces)
        tables = {name: roll_table_request(table) for name, table in (roll_tables or {}).items()} or None
        request = ReplayRequest(system, formula, flatten_values(data), rules, seed, nonce, listed, strict, tables)
        return read_reply(await self._work_out("replay", request), Replayed)


class Host(Service):
    """The host's routes, by the host's link, or by a service's address and its host `key`.

    An organiser's link or key works too, for the tables that it made.
    """

    def __init__(
        self,
        link: str,
        key: str | None = None,
        *,
        session: aiohttp.ClientSession | None = None,
        patience: float = PATIENCE,
    ) -> None:
        try:
            parsed = HostLink.parse(link) if key is None else HostLink(link, key)
        except ValueError as error:
            raise BadLink(str(error)) from None
        self._transport = Transport(parsed.url, parsed.key, session, patience)
        self._grants = GrantRequester(self._transport)

    async def create_table(
        self, name: str, *, system: str = "roll20", gm: str = "GM", request_id: str | None = None
    ) -> Grant:
        """Make a table, and a seat named `gm` for its GM."""
        return await self._grants.ask(path_of("tables"), NewTable(name, system, gm, request_id))

    async def tables(self) -> AsyncIterator[TableSummary]:
        """Yield every table, with its seats."""
        after = None
        while True:
            page = read_reply(await self._transport.call("GET", path_of("tables"), query={"after": after}), TableList)
            for table in page.tables:
                yield table
            if page.next in (None, after):
                return
            after = page.next

    async def delete_table(self, table: str) -> None:
        """Delete a table and all of its data, for good."""
        await self._transport.call("DELETE", path_of("tables", table), repeatable=False)

    def log(self, table: str) -> AsyncIterator[bytes]:
        """Yield a table's log file in pieces, unchecked. Raises `Unavailable` if it breaks off."""
        return self._transport.download(path_of("tables", table, "log"), 1)

    async def end_table(self, table: str, *, reveal_all: bool = False) -> None:
        """Make a table read-only, for good."""
        await self._transport.call("POST", path_of("tables", table, "end"), EndRequest(reveal_all), repeatable=False)

    async def remove_seat(self, table: str, seat: str) -> None:
        """Remove any seat but a table's last GM."""
        await self._transport.call("DELETE", path_of("tables", table, "seats", seat), repeatable=False)

    async def relink(self, table: str, seat: str, *, request_id: str | None = None) -> Grant:
        """Replace any seat's link. The old one stops working at once."""
        return await self._grants.ask(path_of("tables", table, "seats", seat, "token"), NewLink(request_id))

    async def organiser(self) -> OrganiserInfo | None:
        """Return the organiser whose key this is, or None if it is the host's."""
        return read_reply(await self._transport.call("GET", path_of("tables")), TableList).organiser

    async def organisers(self) -> list[OrganiserInfo]:
        """List the organisers, oldest first. Only the host may manage them."""
        return read_reply(await self._transport.call("GET", path_of("organisers")), OrganiserList).organisers

    async def add_organiser(self, name: str, *, limit: int = MAX_ORGANISER_TABLES) -> OrganiserGrant:
        """Add an organiser, who may have `limit` tables. If the answer is lost, list them and replace their key."""
        reply = await self._transport.call("POST", path_of("organisers"), NewOrganiser(name, limit), repeatable=False)
        return read_reply(reply, OrganiserGrant)

    async def edit_organiser(
        self, organiser: str, *, name: str | None = None, limit: int | None = None
    ) -> OrganiserInfo:
        """Change an organiser's name or limit. A lower limit deletes no table."""
        reply = await self._transport.call("PUT", path_of("organisers", organiser), OrganiserEdit(name, limit))
        return read_reply(reply, OrganiserInfo)

    async def replace_organiser_key(self, organiser: str) -> OrganiserGrant:
        """Give an organiser a new key. The old one stops at once, and so do the links of their wall."""
        reply = await self._transport.call("POST", path_of("organisers", organiser, "key"), repeatable=False)
        return read_reply(reply, OrganiserGrant)

    async def remove_organiser(self, organiser: str) -> None:
        """Stop an organiser's key and wall at once. Their tables go on, and are left to the host."""
        await self._transport.call("DELETE", path_of("organisers", organiser), repeatable=False)

    async def wall(self) -> WallLinks:
        """Return the links of this organiser's wall. The host has none."""
        return read_reply(await self._transport.call("GET", path_of("wall")), WallLinks)

    async def replace_wall(self) -> WallLinks:
        """Replace the links of this organiser's wall. The old ones stop at once."""
        return read_reply(await self._transport.call("POST", path_of("wall", "token"), repeatable=False), WallLinks)
