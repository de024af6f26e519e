"""Turning the client's errors into a message and an exit status."""

import asyncio
import shlex
from collections.abc import Coroutine
from typing import Any, TypeVar

from rollbridge.cli.output.terminal import CommandError
from rollbridge.client import (
    BadLink,
    Diverged,
    Refused,
    RollbridgeError,
    Unavailable,
    Unsound,
)

T = TypeVar("T")

_ERRORS: list[tuple[type[RollbridgeError], str, int]] = [
    (BadLink, "bad_link", 2),
    (Unavailable, "unavailable", 3),
    (Diverged, "diverged", 4),
    (Unsound, "unsound", 4),
    (RollbridgeError, "failed", 1),
]


def command_error_for(error: RollbridgeError, about: str = "") -> CommandError:
    """Return the message and exit status for one of the client's errors."""
    code, status = next((code, status) for kind, code, status in _ERRORS if isinstance(error, kind))
    lines = []
    if isinstance(error, Unavailable) and error.request_id:
        again = f"--id {shlex.quote(error.request_id)}"
        lines.append(
            f"It may have been done. To get its answer, and not have it done twice, run the same command with {again}"
        )
    if isinstance(error, Refused) and str(error).startswith("There is no such route."):
        lines.append("The service may be of an older release, which cannot do this. Ask its host to upgrade it.")
    if isinstance(error, Diverged):
        lines.append(f"To show it to others: rollbridge verify LOG --head {error.head.seq}:{error.head.hash}")
    if isinstance(error, Unsound):
        lines.append("To go on with the log as it now is: rollbridge seat resync LINK")
    return CommandError(
        f"{about}{error}", *lines, status=status, code=error.code if isinstance(error, Refused) else code
    )


def run(work: Coroutine[Any, Any, T]) -> T:
    """Run client code to its end. Ask no questions inside it, since Ctrl-C could not interrupt them."""
    try:
        return asyncio.run(work)
    except RollbridgeError as error:
        raise command_error_for(error) from None
