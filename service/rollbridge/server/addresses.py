"""Finds the addresses at which other devices can reach the service."""

from ipaddress import ip_address

import ifaddr
from aiohttp import hdrs, web

from .config import Config


def urls_at(host: str, port: int) -> list[str]:
    """Return the URLs of a socket that is bound there, first from this computer and then from its networks."""
    hosts = [host]
    if ip_address(host).is_unspecified:
        own = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
        outward = [ip for ip in own if not (ip_address(ip).is_loopback or ip_address(ip).is_link_local)]
        # A home network's address comes first.
        hosts = ["127.0.0.1", *sorted(outward, key=lambda ip: not ip.startswith("192.168."))]
    return [f"http://[{one}]:{port}" if ":" in one else f"http://{one}:{port}" for one in hosts]


def network_urls(request: web.BaseRequest, config: Config) -> list[str]:
    """Return the service's URLs on this computer's networks, if it listens on them all and has no public URL.

    Only a request from this computer is told. Any other has already reached an address that works from outside.
    """
    if config.public_url or not config.bound_to or not ip_address(config.bound_to[0]).is_unspecified:
        return []
    own = request.transport and request.transport.get_extra_info("sockname")
    is_forwarded = hdrs.X_FORWARDED_FOR in request.headers or hdrs.FORWARDED in request.headers
    return urls_at(*config.bound_to)[1:] if own and own[0] == request.remote and not is_forwarded else []
