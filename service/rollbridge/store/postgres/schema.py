"""Creates or upgrades the `rollbridge` schema, and checks that this release and this user can work with it."""

from importlib.resources import files

import asyncpg

from rollbridge.store.base import FORMAT, StoreError, check_format

from .connect import DriverConnection

#: The newest version. The file schema_N.sql turns version N - 1 into N.
VERSION = 1

_OLDEST_SERVER = 14
_LOCK = int.from_bytes(b"Roll"), 1
_TABLE_RIGHTS = "SELECT", "INSERT", "UPDATE", "DELETE"
# A query sees a relation that was made while its transaction waited for the lock, which to_regclass may not.
_EXISTING = """SELECT relname FROM pg_namespace LEFT JOIN pg_class
    ON relnamespace = pg_namespace.oid AND relname = 'schema_version' WHERE nspname = 'rollbridge'"""
_LACKING = """SELECT relname, needed, quote_ident(current_user) FROM pg_class, unnest($1::text[]) needed
    WHERE relnamespace = 'rollbridge'::regnamespace AND relkind IN ('r', 'v') AND relname <> 'schema_version'
    AND (relkind = 'r' OR needed IN ('SELECT', 'UPDATE')) AND NOT has_table_privilege(oid, needed) ORDER BY 1, 2"""


def _grants(user: str) -> str:
    return (
        f"As the schema's owner, run \"GRANT USAGE ON SCHEMA rollbridge TO {user}; "
        f'GRANT {", ".join(_TABLE_RIGHTS)} ON ALL TABLES IN SCHEMA rollbridge TO {user}".'
    )


async def prepare_schema(db: DriverConnection, where: str) -> None:
    """Bring the schema to this release's version. Any number of processes may do so at once. Raises `StoreError`."""
    if (server := db.get_server_version().major) < _OLDEST_SERVER:
        raise StoreError(f"{where} is version {server}, and Rollbridge needs {_OLDEST_SERVER} or newer. Upgrade it.")
    user = await db.fetchval("SELECT quote_ident(current_user)")
    async with db.transaction(isolation="read_committed"):
        await db.execute("SELECT pg_advisory_xact_lock($1, $2)", *_LOCK)
        existing = await db.fetchrow(_EXISTING)
        try:
            found = (
                await db.fetchval("SELECT version FROM rollbridge.schema_version") if existing and existing[0] else 0
            )
        except asyncpg.InsufficientPrivilegeError:
            raise StoreError(f"{where} does not let {user} read the schema rollbridge. {_grants(user)}") from None
        if found > VERSION:
            raise StoreError(
                f"{where} has version {found} of Rollbridge's schema, and this release knows up to {VERSION}. "
                "Upgrade Rollbridge."
            )
        if found < VERSION:
            await _upgrade(db, where, user, found, has_schema=existing is not None)
        check_format(int(await db.fetchval("SELECT value FROM rollbridge.settings WHERE name = 'format'") or 0), where)


async def _upgrade(db: DriverConnection, where: str, user: str, found: int, *, has_schema: bool) -> None:
    database = await db.fetchval("SELECT quote_ident(current_database())")
    try:
        if not has_schema:
            await db.execute("CREATE SCHEMA rollbridge")
        for version in range(found + 1, VERSION + 1):
            await db.execute(files(__package__).joinpath(f"schema_{version}.sql").read_text("utf-8"))
    except asyncpg.InsufficientPrivilegeError:
        grant = f"GRANT {'ALL ON SCHEMA rollbridge' if has_schema else f'CREATE ON DATABASE {database}'} TO {user}"
        raise StoreError(
            f"{where} does not let {user} set up the schema rollbridge. "
            f'Start once as its owner, or have its owner run "{grant}".'
        ) from None
    except asyncpg.DuplicateTableError:
        raise StoreError(f"{where} has another program's schema named rollbridge. Name another database.") from None
    if not found:
        await db.execute("INSERT INTO rollbridge.settings VALUES ('format', $1)", b"%d" % FORMAT)


async def check_rights(db: DriverConnection, where: str) -> None:
    """Refuse a user who could start the service, but not store a roll. Raises `StoreError`."""
    if lacking := await db.fetchrow(_LACKING, _TABLE_RIGHTS):
        relation, right, user = lacking
        raise StoreError(f"{where} gives {user} no {right} right on rollbridge.{relation}. {_grants(user)}")
