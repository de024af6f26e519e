"""The service's configuration."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path

from rollbridge.store import Location, PostgresLocation
from rollbridge.tables.transaction import Limits


@dataclass(frozen=True, kw_only=True)
class Config:
    """The options of `rollbridge serve`, and the intervals, in seconds, that it leaves at their defaults."""

    data_dir: Path
    store_url: str | None = field(default=None, repr=False)
    # With this, the tables are in PostgreSQL, and `store_url` is the Redis that only carries new rows.
    postgres_url: str | None = field(default=None, repr=False)
    host_key: str | None = field(default=None, repr=False)
    public_url: str | None = None
    rate_limit: float = 20
    allow_origins: tuple[str, ...] = ()
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    limits: Limits = field(default_factory=Limits)
    json_logs: bool = False
    # This is the address and the port that the service listens on, once it does.
    bound_to: tuple[str, int] | None = None

    join_within: float = 10
    heartbeat: float = 20
    # This is the time allowed for a request's body to arrive, or for a response or a piece of one to be read.
    stalled: float = 60
    head_check: float = 2

    @property
    def store_location(self) -> Location:
        """Where the tables are kept."""
        if self.postgres_url:
            return PostgresLocation(self.postgres_url, self.store_url)
        return self.store_url or self.data_dir
