"""Finds an address at which others can open a link that points to this computer's loopback."""

import asyncio
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from rollbridge.cli.output.terminal import warn
from rollbridge.client import RollbridgeError
from rollbridge.server.runtime.urls import is_local, urls_at

#: The seconds for which one of this computer's own addresses is tried.
PROBE_PATIENCE = 3.0


def network_hosts() -> list[str]:
    """Return this computer's addresses on its networks, in the order in which `serve` lists them."""
    return [urlsplit(url).hostname or "" for url in urls_at("0.0.0.0", 0)[1:]]


async def on_network(link: str, works: Callable[[str], Awaitable[object]]) -> str:
    """Return a loopback link at the first network address where it `works`, and any other link as it is.

    `works` raises the client's error if it does not. Another service may have the same port there.
    """
    parts = urlsplit(link)
    if parts.scheme != "http" or not is_local(link):
        return link

    async def tried(host: str) -> str | None:
        moved = parts._replace(netloc=f"{host}:{parts.port}" if parts.port else host).geturl()
        try:
            await works(moved)
        except RollbridgeError:
            return None
        return moved

    return next(filter(None, await asyncio.gather(*map(tried, network_hosts()))), link)


def warn_if_loopback(link: str, what: str, command: str) -> None:
    """Say what to do if nobody else can open a link. `what` names it, as in "This invite", and `command` makes one."""
    if is_local(link):
        warn(
            f"{what} works only on this computer.",
            "For people on your network, start the service with: rollbridge serve --host 0.0.0.0",
            "For people elsewhere, run a tunnel or a proxy, and give its address to `serve` as --public-url.",
            f"Then make a new one with `rollbridge {command}`.",
        )
