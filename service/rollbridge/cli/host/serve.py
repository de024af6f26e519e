"""The options of `rollbridge serve`. `startup.py` does the work, and is imported only when the command runs."""

import os
from collections.abc import Callable
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from rollbridge.cli.output.terminal import fail, json_option
from rollbridge.cli.paths import data_dir_option

from .store_options import StoreUrls, store_options


def _option(flag: str, **settings: Any) -> Callable[[Any], Any]:
    variable = "ROLLBRIDGE_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, envvar=variable, show_envvar=True, show_default=True, **settings)


def _public_url(_context: click.Context, _option: click.Parameter, url: str | None) -> str | None:
    if not url:
        return None
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or any(mark in url for mark in "?#@ "):
        raise click.BadParameter("Write it as players would type it, such as https://dice.example.org.")
    return url.rstrip("/")


def _each(values: tuple[str, ...]) -> list[str]:
    return [part for value in values for part in value.replace(",", " ").split()]


def _origins(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    origins = tuple(origin.rstrip("/").lower() for origin in _each(values))
    if "*" in origins:
        return ()
    if any(origin.count("/") != 2 or "://" not in origin for origin in origins):
        raise click.BadParameter("Write an origin as a scheme and a host, such as https://foundry.example.org:30000.")
    return origins


def _networks(
    _context: click.Context, _option: click.Parameter, values: tuple[str, ...]
) -> tuple[IPv4Network | IPv6Network, ...]:
    try:
        return tuple(ip_network(network, strict=False) for network in _each(values))
    except ValueError:
        raise click.BadParameter("Write an address or a network, such as 127.0.0.1 or 10.0.0.0/8.") from None


@click.command()
@_option("--host", default="127.0.0.1", help="The address to listen on; 0.0.0.0 for every network.")
@_option("--port", default=8765, type=click.IntRange(0, 65535), metavar="N", help="The port to listen on.")
@_option("--public-url", metavar="URL", callback=_public_url, help="Where others reach the service. Links point here.")
@data_dir_option
@store_options
@_option("--workers", default=1, type=click.IntRange(1, 256), metavar="N", help="Processes. More than 1 needs Redis.")
@_option("--rate-limit", default=20, type=click.IntRange(0), metavar="N", help="Requests a second for a seat; 0: none.")
@_option("--allow-origin", multiple=True, metavar="ORIGIN", callback=_origins, help="Let only these sites' pages in.")
@_option("--trusted-proxy", multiple=True, metavar="NETWORK", callback=_networks, help="Believe its X-Forwarded-For.")
@_option("--max-seats", default=1000, type=click.IntRange(1), metavar="N", help="Seats at a table.")
@_option("--max-sheets", default=1000, type=click.IntRange(0), metavar="N", help="Sheets at a table.")
@_option("--max-log-mib", default=1024, type=click.IntRange(1), metavar="N", help="The size of a table's log, in MiB.")
@_option("--log-format", default="text", type=click.Choice(["text", "json"]), help="How to write the log.")
@json_option
def serve(
    *, host: str, port: int, workers: int, data_dir: Path, urls: StoreUrls, as_json: bool, **options: Any
) -> None:
    """Start the service.

    The host key is ROLLBRIDGE_HOST_KEY, or else is made at the first start and printed as a link.
    """
    from rollbridge.server.config import Config
    from rollbridge.tables.transaction import Limits

    from .startup import start

    if workers > 1 and not urls.redis:
        if urls.postgres:
            fail("Processes pass rolls to each other through Redis. Add --redis URL, or leave out --workers.", status=2)
        fail("The embedded store serves one process. Add --store URL, or leave out --workers.", status=2)
    if workers > 1 and os.name == "nt":
        fail("On Windows, processes cannot share a port. Run one on each --port, or leave out --workers.", status=2)
    host_key = os.environ.get("ROLLBRIDGE_HOST_KEY", "").strip() or None
    if host_key and not (host_key.isascii() and host_key.isprintable()):
        fail("ROLLBRIDGE_HOST_KEY travels in an HTTP header, so write it in printable ASCII.", status=2)
    config = Config(
        data_dir=data_dir,
        store_url=urls.redis,
        postgres_url=urls.postgres,
        host_key=host_key,
        public_url=options["public_url"],
        rate_limit=options["rate_limit"],
        allow_origins=options["allow_origin"],
        trusted_proxies=options["trusted_proxy"],
        limits=Limits(options["max_seats"], options["max_sheets"], options["max_log_mib"] * 2**20),
        json_logs=as_json or options["log_format"] == "json",
    )
    start(config, host, port, workers, as_json=as_json)
