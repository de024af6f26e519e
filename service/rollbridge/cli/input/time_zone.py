"""Names this computer's time zone, for a service that writes times."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

_WEEK = 7 * 86400


def _names() -> Iterator[str]:
    """Yield the names that the system gives its zone, and then every name, for a system such as Windows."""
    for setting in os.environ.get("TZ", "").lstrip(":"), str(Path("/etc/localtime").resolve()):
        yield setting.rpartition("zoneinfo/")[2]
    with suppress(OSError):
        yield Path("/etc/timezone").read_text("ascii", "replace").strip()
    yield "UTC"
    # A name such as CET or EST5EDT comes first, since it does not claim a city.
    yield from sorted(available_timezones() - {"localtime"}, key=lambda name: ("/" in name, name))


def local_zone() -> str:
    """Return the name of a zone whose clocks have agreed with this computer's for the last year, or else UTC."""
    moments = [time.time() - weeks * _WEEK for weeks in range(53)]
    clocks = [datetime.fromtimestamp(moment) for moment in moments]
    for name in _names():
        with suppress(KeyError, ValueError, OSError):
            zone = ZoneInfo(name)
            if clocks == [datetime.fromtimestamp(moment, zone).replace(tzinfo=None) for moment in moments]:
                return name
    return "UTC"
