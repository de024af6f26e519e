"""`Invite`, with which a guest takes a seat."""

from typing import Self

import aiohttp
from msgspec.structs import replace

from rollbridge.client.errors import BadLink, Refused
from rollbridge.client.grants import GrantRequester
from rollbridge.client.transport import PATIENCE, Transport, path_of
from rollbridge.protocol.links import InviteLink, SeatLink
from rollbridge.protocol.replies import Grant
from rollbridge.protocol.requests import NewSeat

_WITHDRAWN = "This invite does not work. It may be incomplete, or have been withdrawn. Ask the GM for a new one."


def _parse(link: str) -> InviteLink:
    try:
        SeatLink.parse(link)
    except ValueError:
        try:
            return InviteLink.parse(link)
        except ValueError as error:
            raise BadLink(str(error)) from None
    raise BadLink("That is a seat's link, and not an invite. It has its seat already, so use it without joining.")


class Invite:
    """An invite, by its link. Use it with `async with`."""

    def __init__(self, link: str, *, session: aiohttp.ClientSession | None = None, patience: float = PATIENCE) -> None:
        parsed = _parse(link)
        self.table = parsed.table
        self._transport = Transport(parsed.url, parsed.token, session, patience)
        self._grants = GrantRequester(self._transport)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._transport.close()

    @property
    def url(self) -> str:
        return self._transport.url

    async def accept(self, name: str, *, request_id: str | None = None) -> Grant:
        """Take a seat under this name. Its link has the invite's own address, which is known to work from here.

        A `request_id` of your own must be a secret of at least 32 random characters.
        """
        try:
            grant = await self._grants.ask(path_of("tables", self.table, "seats"), NewSeat(name, id=request_id))
        except Refused as refusal:
            if refusal.code == "unauthorized" and not refusal.reason:
                raise Refused(refusal.code, _WITHDRAWN) from None
            raise
        return replace(grant, link=str(SeatLink(self.url, self.table, grant.token)))
