"""One request to Discord's Execute Webhook route, and what its reply means.

The URL is a secret, and aiohttp's exceptions quote it, as a reply might. So no text of either leaves this module.
"""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple, Self

import aiohttp
import msgspec
from yarl import URL

from rollbridge import __version__

from .embeds import Embed

#: The longest wait that a reply can ask for, in seconds.
MAX_WAIT = 24 * 3600.0
_TIMEOUT = aiohttp.ClientTimeout(total=20, connect=10)
_MAX_URL = 2_000
_MAX_REPLY = 64 * 1024
_DISCORD_HOST = re.compile(r"(\w+\.)?discord(app)?\.com")
_DISCORD_PATH = re.compile(r"/api(?:/v\d+)?/webhooks/(\d+/[^/]+)/?")

# These are by the `code` in Discord's error.
_CARD_PROBLEMS = {
    **dict.fromkeys((200000, 200001), "the server's AutoMod blocked it"),
    240000: "the filter of harmful links blocked it",
}
_WEBHOOK_PROBLEMS = {
    10003: "Its channel or thread does not exist. Check any thread_id in the URL.",
    220001: "It is in a forum, so add ?thread_id= and the id of a post to its URL.",
}
_GONE = "It was deleted, or its URL was not copied whole. Copy the URL again, or make a new webhook."


class PostResult(NamedTuple):
    """What became of a message. `wait` is how many seconds Discord wants before the next request.

    `limited` and `unsent` surely posted nothing, but `unknown` may have. `refused` is about this message, and
    `unusable` about every message.
    """

    kind: Literal["posted", "limited", "unsent", "unknown", "refused", "unusable"]
    reason: str = ""
    wait: float = 0.0


class Webhook:
    """Posts to one URL. Use it with `async with`. Raises `ValueError`, whose message never repeats the URL."""

    def __init__(self, url: str) -> None:
        url, parsed = url.strip().strip("<>\"'"), None
        with suppress(ValueError):
            if len(url) <= _MAX_URL and url.isprintable() and " " not in url and URL(url).host:
                parsed = URL(url)
        if parsed is None or parsed.scheme not in ("http", "https"):
            raise ValueError(
                "That is not a webhook's URL. Copy all of it; it looks like https://discord.com/api/webhooks/ID/TOKEN."
            )
        # Without `wait`, Discord answers before it has saved the message, and does not report a failure to.
        self._url = parsed.with_fragment(None).update_query(wait="true")

    @property
    def identity(self) -> str:
        """A secret text that is the same for each spelling of one webhook and thread."""
        if _DISCORD_HOST.fullmatch(self._url.host or "") and (path := _DISCORD_PATH.fullmatch(self._url.path)):
            return f"{path[1]}/{self._url.query.get('thread_id', '')}"
        return str(self._url.with_query(sorted(self._url.query.items())))

    async def __aenter__(self) -> Self:
        self._session = aiohttp.ClientSession(
            # A kept connection that the other side has just closed would look like a lost reply.
            connector=aiohttp.TCPConnector(force_close=True),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": f"Rollbridge/{__version__}", "Content-Type": "application/json"},
            timeout=_TIMEOUT,
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def post(self, embeds: Sequence[Embed]) -> PostResult:
        """Send one message, once."""
        message = msgspec.json.encode({"embeds": embeds, "allowed_mentions": {"parse": []}})
        try:
            async with self._session.post(self._url, data=message, allow_redirects=False) as response:
                body = {} if response.status < 400 else await _error_body(response)
                return _result_of(response.status, response.headers, body)
        except aiohttp.ClientSSLError:
            return PostResult("unsent", "No secure connection to Discord could be made.")
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
            return PostResult("unsent", "Discord cannot be reached.")
        except ValueError as error:
            return PostResult("unusable", f"Its URL cannot be used ({type(error).__name__}). Copy it again.")
        except Exception as error:
            return PostResult("unknown", f"No reply came from Discord ({type(error).__name__}).")


async def _error_body(response: aiohttp.ClientResponse) -> dict[str, Any]:
    """Return an error's JSON, or nothing if it has none, as when it comes from a proxy."""
    content = b""
    with suppress(aiohttp.ClientError, OSError, ValueError, msgspec.DecodeError, RecursionError):
        while piece := await response.content.read(_MAX_REPLY - len(content)):
            content += piece
        return msgspec.json.decode(content, type=dict[str, Any])
    return {}


def _seconds(value: Any) -> float:
    """Read a wait. Whatever is not one counts as none."""
    with suppress(TypeError, ValueError, OverflowError):
        if math.isfinite(seconds := float(value)):
            return min(max(seconds, 0), MAX_WAIT)
    return 0


def _result_of(status: int, headers: Mapping[str, str], body: Mapping[str, Any]) -> PostResult:
    is_spent = headers.get("X-RateLimit-Remaining") == "0"
    wait = _seconds(headers.get("X-RateLimit-Reset-After")) if is_spent else 0
    if status < 300:
        return PostResult("posted", wait=wait)
    # The body's wait is exact, and the header's is rounded up.
    wait = max(wait, _seconds(body.get("retry_after")) or _seconds(headers.get("Retry-After")))
    code = body["code"] if isinstance(body.get("code"), int) else 0
    answer = f"HTTP {status}" + f", code {code}" * bool(code)
    if status == 429:
        return PostResult("limited", "Discord asks for fewer messages.", wait)
    if status == 408 or status >= 500:
        # Any other failure may have come after the message was saved.
        return PostResult("unsent" if status in (408, 503) else "unknown", f"Discord failed ({answer}).", wait)
    if status < 400:
        return PostResult("unusable", f"It redirects ({answer}), which is never followed. Give its final URL.")
    if code in _CARD_PROBLEMS:
        return PostResult("refused", f"{answer}: {_CARD_PROBLEMS[code]}", wait)
    if code in _WEBHOOK_PROBLEMS or status in (401, 404, 410):
        return PostResult("unusable", f"{_WEBHOOK_PROBLEMS.get(code, _GONE)} ({answer})")
    return PostResult("refused", answer, wait)
