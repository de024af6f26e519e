"""The client's errors and notices. No message ever holds a token, a key or a link."""

from typing import Literal

from msgspec import Struct

from rollbridge.ledger.records import Record
from rollbridge.protocol.errors import Problem
from rollbridge.protocol.replies import Head


class RollbridgeError(Exception):
    """The base of the client's errors. If a `Feed` or a `Wall` raised it, `table` is the id of its table."""

    table: str | None = None


class BadLink(RollbridgeError, ValueError):
    """The text is not a link, or not a service's address."""


class Refused(RollbridgeError):
    """The request was turned down, and nothing was stored. `position` is an offset in the formula, from 0.

    A `misread` is a formula that only `strict` refuses, and `suggestion` is the one that was likely meant, if any.
    With the code `unauthorized`, `reason` may say that the link's seat was `removed` or `relinked`, or its table
    `deleted`, or that an invite is `expired` or `used_up`.
    """

    def __init__(
        self,
        code: str,
        message: str,
        position: int | None = None,
        *,
        misread: bool = False,
        suggestion: str | None = None,
        reason: str | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.position = position
        self.misread = misread
        self.suggestion = suggestion
        self.reason = reason


class CommitSpent(Refused):
    """The seat's seed was used or replaced first, so nothing was rolled. Whether to roll again is the user's call."""


class Unavailable(RollbridgeError):
    """No usable answer came in time. If the request changes something, it may or may not have been done."""

    #: For a new table, seat, link, invite or call, or a change of a value, the `id` with which to ask again.
    request_id: str | None = None


class Unsound(RollbridgeError):
    """The service sent something that an honest one would not."""


class Diverged(Unsound):
    """The table's log no longer holds `head`, a record that this client saw. Only `Seat.resync` clears it."""

    def __init__(self, head: Head) -> None:
        super().__init__(
            f"The table's log no longer holds record {head.seq} as it was seen here. "
            "The host restored a backup or rewrote the log, so rolls may be missing."
        )
        self.head = head


NoticeKind = Literal[
    "unasked",
    "late",
    "retired",
    "unchecked",
    "offline",
    "online",
    # Only a seat that was opened with `witness=True` gets the kinds below.
    "not_witnessing",
    "missed",
    "answer_dropped",
    "left_out",
    "witnesses_skipped",
    "intent_stalled",
    "lock_reused",
]


class Notice(Struct, frozen=True):
    """Something that the user should be told, though nothing failed. `seq` is the record that it is about.

    A `loud` notice is a witness's warning. Show it until the user dismisses it, and keep its signed `records`.
    """

    kind: NoticeKind
    table: str
    message: str
    seq: int | None = None
    loud: bool = False
    records: tuple[Record, ...] = ()


class TryAgain(Exception):
    """One attempt failed in a way that another may not. `undone` is true if it surely changed nothing."""

    def __init__(self, reason: str, *, undone: bool = False, wait: float | None = None) -> None:
        super().__init__(reason)
        self.undone = undone
        self.wait = wait


def error_for(problem: Problem) -> RollbridgeError | TryAgain:
    """Return the exception to raise for an error that the service sent, over HTTP or over a socket."""
    if problem.code in ("rate_limited", "store_unavailable"):
        return TryAgain(problem.message, undone=problem.code == "rate_limited", wait=problem.retry_after)
    if problem.code == "internal":
        return Unavailable(problem.message)
    kind = CommitSpent if problem.code == "commit_spent" else Refused
    return kind(
        problem.code,
        problem.message,
        problem.position,
        misread=problem.misread,
        suggestion=problem.suggestion,
        reason=problem.reason,
    )


def lacks_field(refusal: Refused, field: str) -> bool:
    """Say whether the service refused a request because it is of an older release, which has no such field."""
    return str(refusal).startswith(f'"{field}" is not a field of this request.')
