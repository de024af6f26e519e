"""HTTP, and the rule for sending a request again."""

import asyncio
import random
import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

import aiohttp
import msgspec
from yarl import URL

from rollbridge.protocol.errors import Failure

from .errors import BadLink, Refused, RollbridgeError, TryAgain, Unavailable, error_for
from .serialization import encode

PATIENCE = 30.0

T = TypeVar("T")


def retry_delays() -> Iterator[float]:
    """Yield the seconds to wait after each failure. They double, and are jittered so that clients spread out."""
    ceiling = 0.2
    while True:
        yield random.uniform(ceiling / 2, ceiling)
        ceiling = min(ceiling * 2, 5)


def path_of(*parts: str | int) -> str:
    """Build a route under /v1, with each part escaped."""
    return "/v1/" + "/".join(quote(str(part), safe="", errors="replace") for part in parts)


def with_query(path: str, query: Mapping[str, Any]) -> str:
    """Add to a route the parameters that are not None."""
    given = {name: value for name, value in query.items() if value is not None}
    return f"{path}?{urlencode(given, errors='replace')}" if given else path


def _address(url: str) -> str:
    try:
        parsed = URL(url.strip())
        if parsed.scheme in ("http", "https") and parsed.host and not (parsed.fragment or parsed.query or parsed.user):
            return str(parsed).rstrip("/")
    except ValueError:
        pass
    raise BadLink("That is not a service's address. It looks like http://HOST:PORT or https://HOST.")


class Transport:
    """Sends HTTP requests to one service, with one token. A request is given up after `patience` seconds."""

    def __init__(self, url: str, token: str | None, session: aiohttp.ClientSession | None, patience: float) -> None:
        if token is not None and not token.isprintable():
            raise BadLink("A key cannot hold line breaks or other control characters. Copy it again.")
        self.url = _address(url)
        self.token = token
        self.patience = patience
        #: How long one attempt may go unanswered.
        self.timeout = patience / 3
        self._given_session = session
        self._own_session: aiohttp.ClientSession | None = None
        self._reached = False

    @property
    def session(self) -> aiohttp.ClientSession:
        if self._given_session:
            return self._given_session
        self._own_session = self._own_session or aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar())
        return self._own_session

    def without_token(self) -> "Transport":
        """Return a second transport to the same service, which has no token and must be closed separately."""
        return Transport(self.url, None, self._given_session, self.patience)

    async def close(self) -> None:
        if self._own_session:
            await self._own_session.close()
            self._own_session = None

    async def retry(self, attempt: Callable[[], Awaitable[T]], *, repeatable: bool = True) -> T:
        """Try until there is an answer. A request that is not `repeatable` is resent only if it surely did nothing."""
        deadline = time.monotonic() + self.patience
        waits = retry_delays()
        while True:
            try:
                return await attempt()
            except TryAgain as failure:
                if not (repeatable or failure.undone):
                    raise Unavailable(f"{failure} It may have been done: look before you ask again.") from None
                wait = max(next(waits), failure.wait or 0)
                if time.monotonic() + wait > deadline:
                    raise Unavailable(str(failure)) from None
                await asyncio.sleep(wait)

    async def call(
        self,
        method: str,
        path: str,
        request: msgspec.Struct | None = None,
        *,
        query: Mapping[str, Any] | None = None,
        repeatable: bool = True,
    ) -> Any:
        """Send a request, resending it where that is safe, and return the JSON of its reply."""
        path = with_query(path, query or {})
        body = None if request is None else encode(request)
        return await self.retry(lambda: self.attempt(method, path, body), repeatable=repeatable)

    async def attempt(self, method: str, path: str, body: bytes | None = None) -> Any:
        """Send a request once. Raises `TryAgain`."""
        async with self.exchange(method, path, body) as response:
            try:
                return None if response.status == 204 else msgspec.json.decode(await response.read())
            except (ValueError, msgspec.DecodeError, RecursionError):
                raise Unavailable(f"The answer from {self.url} is not JSON. Is that a Rollbridge service?") from None

    async def download(self, path: str, lines_due: int = 0, *, what: str = "log") -> AsyncGenerator[bytes, None]:
        """Yield a file in pieces. Raise `Unavailable` if it breaks off, or has fewer lines than are due."""
        lines = 0
        async with AsyncExitStack() as stack:
            response = await self.retry(lambda: stack.enter_async_context(self.exchange("GET", path)))
            with suppress(aiohttp.ClientError, TimeoutError):
                async for piece in response.content.iter_any():
                    lines += piece.count(b"\n")
                    yield piece
                if lines >= lines_due:
                    return
        where = f" after {lines:,} records" if lines_due else ""
        raise Unavailable(f"The {what} broke off{where}. Try again.")

    @asynccontextmanager
    async def exchange(
        self, method: str, path: str, body: bytes | None = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """Send a request once, and yield its successful response unread. Raises `TryAgain`."""
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        if body:
            headers["Content-Type"] = "application/json"
        try:
            async with self.session.request(
                method,
                URL(self.url + path, encoded=True),
                data=body,
                headers=headers,
                allow_redirects=False,  # A token goes only to its own address.
                timeout=aiohttp.ClientTimeout(connect=self.timeout, sock_read=self.timeout),
            ) as response:
                self._reached = True
                if response.status >= 300:
                    raise await self._error_in(response)
                yield response
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            if isinstance(error, aiohttp.ClientSSLError):
                raise Unavailable(f"No secure connection to {self.url} could be made: {error.os_error}") from None
            reason = f"Nothing answers at {self.url}. Is the service running?"
            # A service that has answered may be restarting. One that never has is not worth a wait.
            raise (TryAgain(reason, undone=True) if self._reached else Unavailable(reason)) from None
        except (aiohttp.ClientError, TimeoutError):
            raise TryAgain(f"No answer came from {self.url}.") from None

    async def _error_in(self, response: aiohttp.ClientResponse) -> RollbridgeError | TryAgain:
        try:
            error = error_for(msgspec.json.decode(await response.read(), type=Failure).error)
        except (
            ValueError,
            msgspec.DecodeError,
            RecursionError,
        ):  # The reply is from a proxy, or from something else at this address.
            reason = f"{self.url} answered with HTTP status {response.status}."
            if response.status == 413:
                return Refused("too_large", f"{reason} Send less.")
            if response.status not in (408, 429, 502, 503, 504):
                return Unavailable(f"{reason} Is that the Rollbridge service's own address?")
            error = TryAgain(reason, undone=response.status == 429)
        asked = response.headers.get("Retry-After", "")
        if isinstance(error, TryAgain) and error.wait is None and asked.isdecimal():
            error.wait = float(asked)
        return error
