"""Starts the service, after checking what could go wrong, and tells the host what to do next."""

import asyncio
import logging
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from shutil import which

from rollbridge import __version__
from rollbridge.cli.output.terminal import fail, out, print_json, say, styled, warn
from rollbridge.cli.paths import default_data_dir
from rollbridge.operations.host import is_host_key, make_host_key
from rollbridge.protocol.links import HostLink
from rollbridge.server.config import Config
from rollbridge.server.runtime.bind import CannotListen, listen
from rollbridge.server.runtime.log_setup import set_up_logs
from rollbridge.server.runtime.process import run
from rollbridge.server.runtime.urls import is_local, urls_at
from rollbridge.server.runtime.workers import run_workers
from rollbridge.store import StoreError, describe_store, open_store

from .saved_link import save_link, saved_link

_log = logging.getLogger(__name__)

_SHORTEST_KEY = 16


@dataclass
class _StartupInfo:
    """What the host is told. `link` is None where it should not be shown."""

    urls: list[str]
    public_url: str
    store: str = ""
    link: HostLink | None = None
    warnings: list[str] = field(default_factory=list)


async def _prepare(config: Config, info: _StartupInfo) -> None:
    """Open the store once, in order to fail early, collect its warnings, and find or make the host key."""
    store = await open_store(config.store_location)
    try:
        info.store = store.where
        info.warnings += await store.warnings()
        new = None if config.host_key else await make_host_key(store, replace=False)
        saved = saved_link(config.data_dir)
        key = config.host_key or new or (saved.key if saved and await is_host_key(store, saved.key) else None)
    finally:
        await store.close()
    if key is None:
        return
    link = HostLink(info.public_url, key)
    # Output that is not a terminal is probably a log file, so it shows the key only when the key is new.
    info.link = link if new or out.is_terminal else None
    if not config.host_key:
        try:
            save_link(config.data_dir, link)
        except OSError as error:
            info.warnings.append(f"Cannot keep the host's link in {config.data_dir} ({error.strerror}). Note it down.")


def _command(config: Config, words: str) -> str:
    """Return a command as it must be typed on this computer, where the program may not be on the PATH."""
    script = which("rollbridge", path=Path(sys.executable).parent)
    program = ["rollbridge"] if which("rollbridge") else [script] if script else [sys.executable, "-m", "rollbridge"]
    folder = [] if config.data_dir == default_data_dir() else ["--data-dir", str(config.data_dir)]
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([*program, *words.split(), *folder])


def _announce(config: Config, info: _StartupInfo, *, as_json: bool) -> None:
    if as_json:
        link = {"host_link": str(info.link)} if info.link else {}
        print_json(
            {
                "url": info.urls[0],
                "public_url": info.public_url,
                "store": info.store,
                "data_dir": str(config.data_dir),
                **link,
            }
        )
    else:
        say(styled(f"Rollbridge {__version__}", "bold"), " is listening on ", styled(" and ".join(info.urls), "cyan"))
        say(f"  Data folder  {config.data_dir}")
        if config.store_url or config.postgres_url:
            say(f"  Tables in    {info.store}")
        if config.store_url and config.postgres_url:
            say(f"  Rolls via    {describe_store(config.store_url)}")
        say(f"  API          {info.public_url}/docs")
        say("")
        if info.link:
            say("Open the host's link to create a table. Keep it to yourself:")
            say("  ", styled(str(info.link), "bold cyan"))
        elif config.host_key:
            say(f"To create a table, open {info.public_url}/host and give it ROLLBRIDGE_HOST_KEY.")
        else:
            say(f"To create a table, open the host's link. This shows it: {_command(config, 'host-key')}")
        if not config.host_key:
            say(f"Or in another terminal: {_command(config, 'table create Friday')}")
        say("Ctrl-C stops the service.")
    sys.stdout.flush()
    for warning in info.warnings:
        if config.json_logs:
            _log.warning("%s", warning)
        else:
            warn(warning)


def start(config: Config, host: str, port: int, workers: int, *, as_json: bool) -> None:
    """Serve until stopped, or fail with a message."""
    set_up_logs(as_json=config.json_logs)
    try:
        listeners = listen(host, port)
        config = replace(config, bound_to=listeners[0].getsockname()[:2])
        urls = urls_at(*listeners[0].getsockname()[:2])
        info = _StartupInfo(urls, config.public_url or next((url for url in urls if not is_local(url)), urls[0]))
        if is_local(info.public_url):
            info.warnings.append(
                "Links will work only on this computer. For players on your network, add --host 0.0.0.0 "
                '(make run ARGS="--host 0.0.0.0"); '
                "for players elsewhere, run a tunnel or a proxy and give its address as --public-url."
            )
        if config.host_key and len(config.host_key) < _SHORTEST_KEY:
            info.warnings.append(
                f"ROLLBRIDGE_HOST_KEY could be guessed. Use {_SHORTEST_KEY} or more random characters."
            )
        asyncio.run(_prepare(config, info))
        ready = partial(_announce, config, info, as_json=as_json)
        if workers > 1:
            run_workers(config, listeners, workers, ready)
        else:
            run(config, listeners, ready)
    except (CannotListen, StoreError) as error:
        fail(str(error))
    _log.info("Stopped.")
