"""The errors with which the service refuses a request."""

from typing import Literal

from msgspec import Struct

Code = Literal[
    "bad_request",
    "visibility_needed",
    "unauthorized",
    "forbidden",
    "not_found",
    "method_not_allowed",
    "commit_spent",
    "id_reused",
    "table_full",
    "table_ended",
    "table_limit",
    "name_taken",
    "last_gm",
    "not_hidden",
    "not_pending",
    "already_kept",
    "cannot_apply",
    "already_answered",
    "call_closed",
    "no_fight",
    "sheet_exists",
    "sheet_changed",
    "rolltable_exists",
    "rolltable_changed",
    "macro_exists",
    "already_joined",
    "too_many_tables",
    "diverged",
    "too_large",
    "bad_formula",
    "rate_limited",
    "internal",
    "store_unavailable",
]

#: Why a token that once opened a seat no longer does.
Revocation = Literal["removed", "relinked"]
#: Why an invite admits nobody more.
InviteEnd = Literal["expired", "used_up"]

_STATUS: dict[Code, int] = {
    "bad_request": 400,
    "visibility_needed": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "too_large": 413,
    "bad_formula": 422,
    "rate_limited": 429,
    "internal": 500,
    "store_unavailable": 503,
}


def status_of(code: Code) -> int:
    """Return the HTTP status of an error code. A code that is not listed is a conflict, 409."""
    return _STATUS.get(code, 409)


class Problem(Struct, frozen=True, omit_defaults=True):
    """An error's code, with a message that says what went wrong and what to do.

    `position` is an offset in the formula, in code points from 0. `commit` comes with `commit_spent`, and is the
    seat's pending commit. `retry_after` is in seconds. A `misread` is a formula that only `strict` refuses, and
    `suggestion` is the one that was likely meant. `reason` comes with `unauthorized` if the token was once good: its
    seat was `removed`, or was `relinked`, or it is an invite that has `expired` or is `used_up`.
    """

    code: str
    message: str
    position: int | None = None
    commit: str | None = None
    retry_after: float | None = None
    misread: bool = False
    suggestion: str | None = None
    reason: str | None = None


class Failure(Struct, frozen=True):
    """The body of every HTTP error."""

    error: Problem


class RequestError(Exception):
    """Raised when a request is refused. Nothing was stored, except that after `store_unavailable` it may have been."""

    def __init__(
        self,
        code: Code,
        message: str,
        *,
        position: int | None = None,
        commit: str | None = None,
        retry_after: float | None = None,
        misread: bool = False,
        suggestion: str | None = None,
        reason: Revocation | InviteEnd | None = None,
    ) -> None:
        super().__init__(message)
        self.code: Code = code
        self.problem = Problem(code, message, position, commit, retry_after, misread, suggestion, reason)
