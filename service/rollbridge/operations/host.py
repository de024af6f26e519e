"""The host's operations: making and checking the host key, and creating, listing and deleting tables."""

import asyncio
import contextlib
import hmac
import secrets
from functools import partial

from rollbridge.ledger.signing import TableKey
from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.replies import TableList, TableSummary
from rollbridge.protocol.requests import NewTable, TableQuery
from rollbridge.store import Store, StoreUnavailable
from rollbridge.tables import seats
from rollbridge.tables.access import hash_secret
from rollbridge.tables.grants import Issued, RequestId
from rollbridge.tables.transaction import no_such_table

from .organisers import accounts
from .organisers.state import OrganiserState
from .service import TableService

HOST_KEY = "host_key"  # This names the setting that holds the key's hash.

_MOST_TABLES = 100
_PENDING = "pending:"


async def make_host_key(store: Store, *, replace: bool) -> str | None:
    """Return a new host key, and store its hash. Without `replace`, return None if the store already has one."""
    key = secrets.token_hex(24)
    return key if await store.put_setting(HOST_KEY, hash_secret(key), replace=replace) else None


async def is_host_key(store: Store, key: str, configured: str | None = None) -> bool:
    """Whether this is the configured key, or if there is none, the stored one.

    The stored hash is read each time, so that a reset takes effect in every process at once.
    """
    wanted = hash_secret(configured) if configured else await store.setting(HOST_KEY)
    return hmac.compare_digest(hash_secret(key), wanted or "")


async def create_table(
    service: TableService,
    request: NewTable,
    request_id: RequestId | None = None,
    organiser: OrganiserState | None = None,
) -> Issued:
    """Create a table and its GM's seat, or find the table that this request created before.

    A setting maps the request's id to its table. At first it holds the signing key that the table is to have. Before
    any reply is sent, that is replaced by the table's id, so that a resend cannot create a deleted table again.
    """
    seats.check_new_table(request)  # A refused request must store nothing.
    setting = request_id and f"grant:{organiser.id + ':' if organiser else ''}{hash_secret(request_id.id)}"
    table, pending = await _reserve_table(service.store, setting) if setting else seats.new_table_key()
    create = partial(seats.create_table, secret=pending, request=request, request_id=request_id)
    async with (
        accounts.place_for_table(service.store, organiser, table) if organiser and pending else contextlib.nullcontext()
    ):
        issued = await service.write_queues.decide(table, create)
    if setting and pending:
        await service.store.put_setting(setting, table)
    return issued


async def _reserve_table(store: Store, setting: str) -> tuple[str, bytes | None]:
    """Return the id of this setting's table, and its signing key unless the table is known to have been created."""
    if (held := await store.setting(setting)) is None:
        table, secret = seats.new_table_key()
        if await store.put_setting(setting, _PENDING + secret.hex(), replace=False):
            return table, secret
        if (held := await store.setting(setting)) is None:
            raise StoreUnavailable("The store lost a setting that it had just held.")
    if not held.startswith(_PENDING):
        return held, None
    secret = bytes.fromhex(held.removeprefix(_PENDING))
    return TableKey(secret).table, secret


async def list_tables(service: TableService, query: TableQuery, organiser: OrganiserState | None = None) -> TableList:
    """Return a page of all the tables, or of an organiser's, with their seats."""

    async def summary(table: str) -> TableSummary | None:
        with contextlib.suppress(RequestError):  # The table is being created or deleted.
            return await service.write_queues.read(table, seats.summary, renew=False)
        return None

    limit = min(query.limit, _MOST_TABLES)
    own = await accounts.describe(service.store, organiser) if organiser else None
    ids = (
        [table for table in own.tables if table > query.after]
        if own
        else await service.store.tables(query.after, limit + 1)
    )
    found = await asyncio.gather(*map(summary, ids[:limit]))
    return TableList([table for table in found if table], ids[limit - 1] if len(ids) > limit else None, own)


async def delete_table(service: TableService, table: str) -> None:
    """Delete a table with all its data, and end its subscriptions."""
    with service.broadcasts.deleting(table):
        deleted = await service.store.delete(table)
    if not deleted:
        raise no_such_table()
    service.broadcasts.deleted(table)
    service.write_queues.forget(table)
    service.stats_cache.forget(table)
