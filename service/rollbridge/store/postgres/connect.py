"""Turns a URL into a connection to the primary, and PostgreSQL's errors into messages that hold no secret.

    postgresql://[user[:password]@]host[:port][,host...][/database][?sslmode=...][&pgbouncer=true]

Nothing here resends a statement: a lost reply is reported, and the caller's request id makes its own resend safe.
"""

import asyncio
import secrets
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, urlencode, urlsplit

import asyncpg

from rollbridge.store.base import StoreError, StoreUnavailable

if TYPE_CHECKING:
    DriverConnection = asyncpg.Connection[asyncpg.Record]
else:
    DriverConnection = asyncpg.Connection

#: Everything that asyncpg raises when PostgreSQL is unreachable, or refuses a statement.
POSTGRES_ERRORS = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, OSError)
TIMEOUT = 2.0

_FORM = "Write it as postgresql://user:password@host:5432/database, and percent-encode a password's /, ? and #."
_LOGIN = "Put the right user and password in the URL, as postgresql://user:password@host/database."
_POOLER = "Behind PgBouncer in transaction mode, add ?pgbouncer=true to the URL"

#: What to do about a refusal that no retry will cure.
_ADVICE: dict[type[BaseException], str] = {
    asyncpg.InvalidPasswordError: _LOGIN,
    asyncpg.InvalidAuthorizationSpecificationError: f"{_LOGIN} The server's pg_hba.conf must let that user in.",
    asyncpg.InvalidCatalogNameError: 'Create it, with "CREATE DATABASE NAME OWNER USER", or correct the URL.',
    asyncpg.InsufficientPrivilegeError: 'Grant that right, or make the user the owner, with "ALTER DATABASE NAME OWNER '
    'TO USER" before the first start.',
    asyncpg.UndefinedObjectError: "Take that option out of the URL.",
    asyncpg.ClientConfigurationError: "Correct the URL.",
    asyncpg.DuplicatePreparedStatementError: f"{_POOLER}.",
    asyncpg.InvalidSQLStatementNameError: f"{_POOLER}.",
}


def _summary(error: BaseException) -> str:
    """Return only the first line of an error, since its details may quote a stored value."""
    if isinstance(error, asyncpg.TargetServerAttributeNotMatched):
        return "it is a standby, which takes no writes"
    if isinstance(error, TimeoutError):
        return "it did not answer in time"
    if isinstance(error, asyncpg.DataError):  # Even its first line may quote an argument.
        return type(error).__name__
    return str(error).partition("\n")[0][:200].rstrip(".") or type(error).__name__


class PostgresConnector:
    """Parses a PostgreSQL URL, and connects to it. `where` is the URL without its secrets.

    `pooled` says that a pooler may give each transaction another session. `name` marks this process's sessions.
    """

    def __init__(self, url: str) -> None:
        try:
            self._parse(url)
        except ValueError:
            raise StoreError(f"That is not a PostgreSQL URL. {_FORM}") from None
        self.name = f"rollbridge {secrets.token_hex(4)}"

    def _parse(self, url: str) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("postgresql", "postgres") or "://" not in url or "@" in parts.path or "#" in url:
            raise ValueError
        login, at, hosts = parts.netloc.rpartition("@")
        if not at and ":" in hosts and "@" in parts.query and "user=" not in parts.query:  # A password has a "?".
            raise ValueError
        if any(urlsplit(f"//{host}").port == 0 for host in hosts.split(",")):  # It raises for any other bad port.
            raise ValueError
        options = dict(parse_qsl(parts.query, strict_parsing=True))
        self.pooled = options.pop("pgbouncer", "").lower() in ("true", "1")
        options["target_session_attrs"] = "primary"  # A standby's older heads would look like lost history.
        self.where = f"{parts.scheme}://{hosts}{parts.path}"
        start = f"postgresql://{login.replace('@', '%40')}{at}"
        self._urls = [f"{start}{host}{parts.path}?{urlencode(options)}" for host in hosts.split(",")]

    async def connect(self) -> DriverConnection:
        """Connect to the first host that is a primary. Raises `StoreUnavailable`.

        asyncpg can try several hosts too, but it gives up on the rest when one of them hangs.
        """
        errors: list[Exception] = []
        for url in list(self._urls):
            try:
                return await self._connect_to(url)
            except (*POSTGRES_ERRORS, ValueError) as error:
                errors.append(error)
                self._urls.remove(url)
                self._urls.append(url)
        telling = next((error for error in errors if type(error) in _ADVICE), errors[0])
        raise self.unavailable(telling) from telling

    async def _connect_to(self, url: str) -> DriverConnection:
        db = await asyncpg.connect(
            url,
            timeout=TIMEOUT,
            statement_cache_size=0 if self.pooled else 100,
            max_cached_statement_lifetime=0,
            server_settings={"application_name": self.name},
        )
        # asyncpg looks these types up at their first use, with one statement that turns the JIT off and then the query.
        # A pooler must give both to one session, or the query takes a hundred times as long.
        deadline = asyncio.get_running_loop().call_later(TIMEOUT, db.terminate)
        try:
            async with db.transaction():
                await db.execute("SELECT $1::bytea[], $2::int8[], $3::int4[], $4::bool[]", [], [], [], [])
        except BaseException:
            db.terminate()
            raise
        finally:
            deadline.cancel()
        return db

    def unavailable(self, error: BaseException) -> StoreUnavailable:
        """Return the error for a statement that failed."""
        advice = _ADVICE.get(type(error))
        return StoreUnavailable(f"PostgreSQL at {self.where}: {_summary(error)}" + (f". {advice}" if advice else ""))

    def cannot_open(self, error: StoreUnavailable) -> StoreError:
        """Return the error for a failure at the start, which always says what to do."""
        cause = error.__cause__
        if cause is None or type(cause) in _ADVICE:
            return StoreError(str(error))
        if isinstance(cause, OSError | asyncpg.CannotConnectNowError):
            advice = "Start it, or check the URL; without --postgres, Rollbridge needs no PostgreSQL."
            return StoreError(f"Cannot reach PostgreSQL at {self.where} ({_summary(cause)}). {advice}")
        return StoreError(f"{error}. Check that the URL names the primary, and the right user, password and database.")
