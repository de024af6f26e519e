"""Finds the addresses at which other devices can reach the service."""

from ipaddress import ip_address

from aiohttp import hdrs, web

from .config import Config
from .runtime.urls import urls_at


def network_urls(request: web.BaseRequest, config: Config) -> list[str]:
    """Return the service's URLs on this computer's networks, if it listens on them all and has no public URL.

    Only a request from this computer is told. Any other has already reached an address that works from outside.
    """
    if config.public_url or not config.bound_to or not ip_address(config.bound_to[0]).is_unspecified:
        return []
    own = request.transport and request.transport.get_extra_info("sockname")
    is_forwarded = hdrs.X_FORWARDED_FOR in request.headers or hdrs.FORWARDED in request.headers
    return urls_at(*config.bound_to)[1:] if own and own[0] == request.remote and not is_forwarded else []
