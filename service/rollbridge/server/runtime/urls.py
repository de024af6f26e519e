"""Finds this computer's own URLs. The commands use it too, so it loads nothing else of the server."""

from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr


def urls_at(host: str, port: int) -> list[str]:
    """Return the URLs of a socket that is bound there, first from this computer and then from its networks."""
    hosts = [host]
    if ip_address(host).is_unspecified:
        own = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
        outward = [ip for ip in own if not (ip_address(ip).is_loopback or ip_address(ip).is_link_local)]
        # A home network's address comes first.
        hosts = ["127.0.0.1", *sorted(outward, key=lambda ip: not ip.startswith("192.168."))]
    return [f"http://[{one}]:{port}" if ":" in one else f"http://{one}:{port}" for one in hosts]


def is_local(url: str) -> bool:
    """Whether a URL works only on the computer that it is opened on."""
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
