"""One process's rate limit.

A seat has its own allowance, but only once its token has been accepted. Until then a request is charged to its address,
and refunded if it succeeds. So guessing tokens is limited, but a club that shares one address is not.
"""

import contextlib
import time
from collections.abc import Callable, Hashable, Iterator
from typing import ParamSpec, TypeVar

from rollbridge.protocol.errors import RequestError
from rollbridge.tables.access import Caller

P = ParamSpec("P")
T = TypeVar("T")

_BURST_SECONDS = 5
_MEMORY_SECONDS = 300
_REQUEST_SECONDS = 0.02  # Work of this length counts as one request. It is more than 2,000 ordinary dice take.
# The charge is capped, so that a long export, or a pause of the machine, does not stop a seat's rolls.
_LONGEST_SECONDS = 0.5


def seat_rate_key(caller: Caller) -> Hashable:
    """Return the key of a seat's allowance, which stays the same when its token is replaced."""
    return caller.table, caller.seat


class RateLimiter:
    """Allows `rate` requests a second, in bursts of five times that. A rate of 0 means no limit."""

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._interval = 1 / rate if rate else 0
        self._burst = max(_BURST_SECONDS, self._interval)
        self._clear_at: dict[Hashable, float] = {}  # This is when each allowance will be full again.
        self._authenticated: dict[Caller, float] = {}
        self._swept = time.monotonic()

    def take(self, key: Hashable) -> None:
        """Spend one request of an allowance, or refuse."""
        if not self._rate:
            return
        now = time.monotonic()
        if now - self._swept > _BURST_SECONDS:
            self._sweep(now)
        clear_at = self._clear_at.get(key, now)
        clear_at = (clear_at if clear_at > now else now) + self._interval
        if (wait := clear_at - now - self._burst) > 1e-6:
            message = f"Too many requests: the limit is {self._rate:g} a second. Wait a moment, and send it again."
            raise RequestError("rate_limited", message, retry_after=round(wait + 0.001, 3))
        self._clear_at[key] = clear_at

    def metered(self, key: Hashable, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Do a request's work and charge for it. Long work, as for a contrived formula, counts as several requests."""
        started = time.perf_counter()
        try:
            return work(*args, **kwargs)
        finally:
            self.charge(key, time.perf_counter() - started)

    def charge(self, key: Hashable, seconds: float) -> None:
        """Charge long work as several requests, less the one that `take` has already charged."""
        if seconds > _REQUEST_SECONDS and self._rate:
            now, requests = time.monotonic(), min(seconds, _LONGEST_SECONDS) / _REQUEST_SECONDS - 1
            self._clear_at[key] = max(self._clear_at.get(key, now), now) + requests * self._interval

    def refund(self, key: Hashable) -> None:
        """Undo one `take`."""
        if key in self._clear_at:
            self._clear_at[key] -= self._interval

    def admit(self, address: str, caller: Caller) -> bool:
        """Charge a seat's request.

        Return True if its address was charged: then call `mark_authenticated` on success.
        """
        authenticated = caller in self._authenticated
        self.take(seat_rate_key(caller) if authenticated else address)
        if authenticated:
            self._authenticated[caller] = time.monotonic()
        return not authenticated

    def mark_authenticated(self, address: str, caller: Caller) -> None:
        """Remember that a token was accepted, and move the charge from the address to the seat.

        If the seat's allowance is spent, the charge stays, so that a new link does not bring a new allowance.
        """
        if self._rate:
            self._authenticated[caller] = time.monotonic()
            with contextlib.suppress(RequestError):
                self.take(seat_rate_key(caller))
                self.refund(address)

    @contextlib.contextmanager
    def forget_if_unauthorized(self, caller: Caller) -> Iterator[None]:
        """If the block finds that the token is no longer valid, stop it from spending its old seat's allowance."""
        try:
            yield
        except RequestError as refusal:
            if refusal.code == "unauthorized":
                self._authenticated.pop(caller, None)
            raise

    def _sweep(self, now: float) -> None:
        self._swept = now
        self._clear_at = {key: when for key, when in self._clear_at.items() if when > now}
        oldest = now - _MEMORY_SECONDS
        for caller in [caller for caller, when in self._authenticated.items() if when <= oldest]:
            del self._authenticated[caller]
