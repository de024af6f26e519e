"""A GM's calls for invites."""

from datetime import datetime, timedelta

from rollbridge.client.serialization import milliseconds, read_reply
from rollbridge.protocol.invites import InviteGrant, InviteInfo, InviteList, InviteRole, NewInvite

from .base import SeatRoutes, new_request_id


class InviteRoutes(SeatRoutes):
    """Makes, lists and withdraws invites. Only a GM may."""

    async def invite(
        self,
        *,
        uses: int | None = None,
        role: InviteRole = "player",
        expires: datetime | timedelta | None = None,
        request_id: str | None = None,
    ) -> InviteGrant:
        """Make a link with which people seat themselves. By default it admits any number of players for a day."""
        end = datetime.now().astimezone() + expires if isinstance(expires, timedelta) else expires
        request = NewInvite(uses, role, milliseconds(end), request_id or new_request_id())
        return read_reply(await self._post_with_id(self._path("invites"), request), InviteGrant)

    async def invites(self) -> list[InviteInfo]:
        """List the invites that can still admit someone, oldest first. Their links are not shown again."""
        return read_reply(await self._transport.call("GET", self._path("invites")), InviteList).invites

    async def withdraw_invite(self, invite: str) -> None:
        """Stop an invite at once, by its id. Those who have joined with it keep their seats."""
        await self._transport.call("DELETE", self._path("invites", invite), repeatable=False)
