"""Where a test keeps its tables, as the commands' flags and as `open_store`'s location."""

from dataclasses import dataclass

from rollbridge.store import PostgresLocation

KINDS = "sqlite", "redis", "postgres"


@dataclass(frozen=True)
class StorePlace:
    """With neither URL it is the embedded store. With both, the tables are in PostgreSQL."""

    redis: str | None = None
    postgres: str | None = None

    @property
    def shared(self):
        return self.redis is not None

    @property
    def flags(self):
        urls = {"--postgres": self.postgres, "--redis": self.redis}
        return tuple(word for flag, url in urls.items() if url for word in (flag, url))

    def location(self, data_dir=None):
        return PostgresLocation(self.postgres, self.redis) if self.postgres else self.redis or data_dir
