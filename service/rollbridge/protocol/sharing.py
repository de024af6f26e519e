"""The requests and replies of proof links and transcripts."""

from typing import Annotated, Literal

from msgspec import Meta

from rollbridge.ledger.records import Role

from .replies import Reply
from .requests import After, Name, Request, Whole

TranscriptFormat = Literal["html", "markdown", "csv"]


class Proof(Reply, frozen=True):
    """A short link that opens one roll's receipt for anyone, and the token in it."""

    token: str
    link: str


class TranscriptQuery(Request, frozen=True):
    """Which part of a table's history to write out, and for whom."""

    format: TranscriptFormat = "html"
    role: Annotated[Role, Meta(description="Write only what this role may see. A player gets their own view.")] = (
        "spectator"
    )
    since: Annotated[Whole, Meta(description="From this time, in Unix milliseconds.")] | None = None
    until: Annotated[Whole, Meta(description="Before this time, in Unix milliseconds.")] | None = None
    after: Annotated[After, Meta(description="Only records past this seq.")] = -1
    before: Annotated[Whole, Meta(description="Only records before this seq.")] | None = None
    zone: Annotated[Name, Meta(description="The time zone to write times in, such as `Europe/Oslo`.")] = "UTC"
