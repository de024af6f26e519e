"""The requests and replies of invites."""

from typing import Annotated, Literal

from msgspec import Meta

from .replies import Reply
from .requests import GrantId, Request, Whole

InviteRole = Literal["player", "spectator"]


class NewInvite(Request, frozen=True):
    """An invite to make."""

    uses: Annotated[int, Meta(ge=1, le=1_000_000, description="How many it admits. By default, any number.")] | None = (
        None
    )
    role: InviteRole = "player"
    expires: Annotated[Whole, Meta(description="In Unix milliseconds, within a year. By default, in a day.")] | None = (
        None
    )
    id: GrantId | None = None


class InviteInfo(Reply, frozen=True):
    """An invite that the GM `by` made. It has admitted `used` people, and admits `uses` in all if it has that."""

    invite: str
    role: InviteRole
    by: str
    expires: int
    used: int
    uses: int | None = None


class InviteGrant(InviteInfo, frozen=True, kw_only=True):
    """An invite with its token and link. Only a resend of the request, with its `id`, shows them again."""

    token: str
    link: str


class InviteList(Reply, frozen=True):
    """The invites that can still admit someone, oldest first."""

    invites: list[InviteInfo]


class QrRequest(Request, frozen=True):
    """A link to draw."""

    text: Annotated[str, Meta(min_length=1, max_length=400)]


class QrCode(Reply, frozen=True):
    """A QR code as rows of `1` for dark and `0` for light. Draw it with a light border of four squares."""

    rows: list[str]
