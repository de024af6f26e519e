"""The `rollbridge host-key` command."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rollbridge.cli.output.terminal import fail, json_option, note, print_json, say, warn
from rollbridge.cli.paths import data_dir_option

from .store_options import StoreUrls, store_options, with_store

if TYPE_CHECKING:
    from rollbridge.store import Store

_DEFAULT_URL = "http://127.0.0.1:8765"


@click.command("host-key")
@click.option("--reset", is_flag=True, help="Make a new key. The old one stops at once, on every process.")
@click.option("--public-url", envvar="ROLLBRIDGE_PUBLIC_URL", metavar="URL", help="Where the link should point.")
@data_dir_option
@store_options
@json_option
def host_key(*, reset: bool, public_url: str | None, data_dir: Path, urls: StoreUrls, as_json: bool) -> None:
    """Show the host's link, or replace its key."""
    from rollbridge.operations.host import is_host_key, make_host_key
    from rollbridge.protocol.links import HostLink

    from .saved_link import save_link, saved_link

    saved = saved_link(data_dir)

    async def find_or_reset_key(store: "Store") -> str | None:
        if reset:
            return await make_host_key(store, replace=True)
        return saved.key if saved and await is_host_key(store, saved.key) else None

    configured = os.environ.get("ROLLBRIDGE_HOST_KEY", "").strip()
    if configured and reset:
        fail("ROLLBRIDGE_HOST_KEY sets the key. Change that variable, and restart the service.")
    if not (key := configured or with_store(urls.location(data_dir), find_or_reset_key)):
        fail(f"The store keeps only a hash of the key, and {data_dir} has no copy. Add --reset to make a new one.")
    link = HostLink((public_url or (saved.url if saved else _DEFAULT_URL)).rstrip("/"), key)
    if reset:
        try:
            save_link(data_dir, link)
        except OSError as error:
            warn(f"Cannot keep the link in {data_dir} ({error.strerror}). Note it down.")
    if as_json:
        print_json({"key": key, "link": str(link)})
    else:
        note("The new host's link; the old key has stopped:" if reset else "The host's link; keep it to yourself:")
        say(str(link))
