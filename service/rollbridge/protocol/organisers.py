"""The requests and replies of organisers, and of their walls."""

from typing import Annotated

from msgspec import Meta

from rollbridge.ledger.records import Hex32, IntentRecord, Record, RollRecord

from .replies import OrganiserInfo, Reply
from .requests import Name, Request, Whole

MAX_ORGANISER_TABLES = 1_000

_Limit = Annotated[int, Meta(ge=0, le=MAX_ORGANISER_TABLES, description="How many tables they may have at once.")]


class NewOrganiser(Request, frozen=True):
    """An organiser to add."""

    name: Name
    limit: _Limit = MAX_ORGANISER_TABLES


class OrganiserEdit(Request, frozen=True):
    """What to change of an organiser. A lower limit deletes no table."""

    name: Name | None = None
    limit: _Limit | None = None


class OrganiserGrant(OrganiserInfo, frozen=True):
    """An organiser with their key, and the link that opens the host's page with it. They are shown only once."""

    key: str
    link: str


class OrganiserList(Reply, frozen=True):
    """Every organiser, oldest first."""

    organisers: list[OrganiserInfo]


class WallLinks(Reply, frozen=True):
    """The read-only token of an organiser's wall, with the links of its page and of its overlay."""

    token: str
    link: str
    overlay: str


class WallQuery(Request, frozen=True):
    """What a wall has seen: the `after` of the last answer that it got, or nothing at first."""

    after: Annotated[dict[Hex32, Whole], Meta(max_length=2 * MAX_ORGANISER_TABLES)] | None = None


class WallTable(Reply, frozen=True):
    """One table of a wall. `key` is its public key."""

    table: str
    name: str
    system: str
    key: str


class WallRoll(Reply, frozen=True):
    """A public roll, a roll that shows its total, a reveal or a keep. `who` is the name of the roller.

    A reveal or a keep comes with the `original` roll, and a witnessed roll with its `intent`.
    """

    record: Record
    text: str
    who: str
    original: RollRecord | None = None
    intent: IntentRecord | None = None


class WallPage(Reply, frozen=True):
    """What is new at an organiser's tables, with the rolls oldest first.

    `tables` has those that the query did not know. Send `after` with the next query. A table that it lacks is gone.
    """

    name: str
    tables: list[WallTable]
    rolls: list[WallRoll]
    after: dict[str, int]
