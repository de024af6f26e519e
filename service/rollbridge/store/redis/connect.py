"""Turns a URL into a client for one server, a master behind Sentinel, or a cluster.

    redis://[[user]:password@]host[:port][,host...][/db]      rediss:// for TLS; a cluster is recognised by itself
    redis+sentinel://[[user]:password@]host[:port][,host...]/master[/db][?sentinel_password=...]
    unix:///path

No client here resends a command: a lost reply is reported, and the caller's request id makes its own resend safe.
"""

import asyncio
import contextlib
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio import ConnectionPool, Redis, RedisCluster, Sentinel
from redis.asyncio.cluster import ClusterNode
from redis.asyncio.connection import SSLConnection, parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import AuthenticationError, RedisClusterException, RedisError

from rollbridge.store.base import StoreError

Client = Redis | RedisCluster

#: Everything that redis-py raises when Redis is unreachable, is full or refuses a command.
REDIS_ERRORS = (RedisError, RedisClusterException, OSError)
TIMEOUT = 2.0

# These time-outs are short, so that a Sentinel that hangs leaves time to ask the next.
_SENTINEL_OPTIONS = {"db": 0, "socket_timeout": 0.5, "socket_connect_timeout": 0.5}
_FORMS = "Write it as redis://[:password@]host:port/0, rediss://… or redis+sentinel://host:port,host:port/master."


class RedisConnector:
    """Parses a Redis URL, and connects to it. `where` is the URL without its secrets."""

    def __init__(self, url: str) -> None:
        try:
            self._parse(url)
        except (ValueError, IndexError):
            raise StoreError(f"That is not a Redis URL. {_FORMS}") from None
        self._sentinel: Sentinel | None = None

    def _parse(self, url: str) -> None:
        scheme, _, rest = url.partition("://")
        netloc, path, query = _split(rest)
        login, at, hosts = netloc.rpartition("@")
        self.where = f"{scheme}://{hosts}{path}"
        self.master = None
        if scheme.endswith("+sentinel"):
            self.master, _, db = path.strip("/").partition("/")
            scheme, path = scheme.removesuffix("+sentinel"), f"/{db}"
        if self.master == "" or (scheme != "unix" and path.strip("/") and not path.strip("/").isdecimal()):
            raise ValueError
        addresses = [urlsplit(f"//{host}") for host in hosts.split(",")]
        self.hosts = [(one.hostname or "localhost", one.port or (26379 if self.master else 6379)) for one in addresses]
        self.options: dict[str, Any] = {
            "protocol": 2,
            "retry": Retry(NoBackoff(), 0),
            "socket_timeout": None,  # This would cost a task for each command, so the store has its own time-outs.
            "socket_connect_timeout": TIMEOUT,
            "max_connections": 2**31,  # The store limits its own calls, and waits where the pool would fail.
            **parse_url(f"{scheme}://{login}{at}{'' if scheme == 'unix' else 'host'}{path}?{query}"),
        }
        self.options.pop("host", None)

    async def connect(self) -> Client:
        """Return a client that has had one reply from Redis. Raises `StoreError`."""
        try:
            async with asyncio.timeout(TIMEOUT * (len(self.hosts) + 2)):
                client = await self.connect_to_one()
                return client if self.master else await self._whole_cluster_or(client)
        except (*REDIS_ERRORS, TypeError) as error:
            raise self.cannot_open(error) from None

    def cannot_open(self, error: Exception) -> StoreError:
        """Return the error for a failure to connect, which says what to do."""
        if isinstance(error, AuthenticationError):
            advice = "Put the right one in the URL, as redis://:password@host."
            return StoreError(f"Redis at {self.where} wants another password. {advice}")
        if isinstance(error, TypeError):
            return StoreError(f"The Redis URL has an option that is not known: {error}.")
        advice = "Start it, or check the URL; without --store, Rollbridge needs no Redis."
        return StoreError(f"Cannot reach Redis at {self.where} ({error_summary(error)}). {advice}")

    async def connect_to_one(self) -> Redis:
        """Return a client of Sentinel's master, or of the first host that answers. Raises what redis-py raises."""
        if self.master:
            return await _answering(self._through_sentinel(self.master), TIMEOUT * (len(self.hosts) + 1))
        for host in self.hosts[:-1]:
            with contextlib.suppress(*REDIS_ERRORS):
                return await _answering(self._directly(*host), TIMEOUT)
        return await _answering(self._directly(*self.hosts[-1]), 2 * TIMEOUT)

    def _client_options(self) -> dict[str, Any]:
        options = dict(self.options)
        return options | ({"ssl": True} if options.pop("connection_class", None) is SSLConnection else {})

    def _through_sentinel(self, master: str) -> Redis:
        options = self._client_options()
        login = {name: options.pop(f"sentinel_{name}", None) for name in ("username", "password")}
        self._sentinel = Sentinel(self.hosts, sentinel_kwargs=options | login | _SENTINEL_OPTIONS)
        client: Redis = self._sentinel.master_for(master, **options)
        return client

    def _directly(self, host: str, port: int) -> Redis:
        address: dict[str, Any] = {} if "path" in self.options else {"host": host, "port": port}
        return Redis.from_pool(ConnectionPool(**self.options, **address))

    async def _whole_cluster_or(self, client: Redis) -> Client:
        """Return a client of the whole cluster if this server belongs to one, and otherwise its own client."""
        async with contextlib.AsyncExitStack() as unless_kept:
            unless_kept.push_async_callback(client.aclose)
            if not (await client.info("cluster")).get("cluster_enabled"):
                if len(self.hosts) > 1:
                    raise StoreError(f"Redis at {self.where} is no cluster. Name one host, or use redis+sentinel://.")
                unless_kept.pop_all()
                return client
        nodes = [ClusterNode(host, port) for host, port in self.hosts]
        options: dict[str, Any] = self._client_options() | {"socket_timeout": TIMEOUT}
        cluster = RedisCluster(startup_nodes=nodes, require_full_coverage=False, **options)
        return await cluster.initialize()

    async def close(self) -> None:
        """Close the connections to the Sentinels, if there are any."""
        for sentinel in self._sentinel.sentinels if self._sentinel else ():
            await sentinel.aclose()


async def _answering(client: Redis, seconds: float) -> Redis:
    """Return the client once it has answered, or close it."""
    try:
        async with asyncio.timeout(seconds):
            await client.ping()
    except BaseException:
        await client.aclose()
        raise
    return client


def _split(rest: str) -> tuple[str, str, str]:
    before, _, query = rest.partition("?")
    netloc, slash, path = before.partition("/")
    return netloc, slash + path, query


def error_summary(error: BaseException) -> str:
    """Return only the start of an error's message, since Sentinel's errors go on to print connection options."""
    return str(error).partition(" : ")[0].partition("\n")[0][:200].rstrip(".") or type(error).__name__
