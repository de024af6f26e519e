"""The names of the Redis keys, and the encoding of the Lua scripts' arguments and replies.

rollbridge:settings         hash: the format, the host key's hash, the organisers
rollbridge:tables           sorted set of ids
rollbridge:{ID}:state       hash: the head and the facts
rollbridge:{ID}:log         Stream: row number SEQ is the entry SEQ-1, as 0-0 is no valid id
rollbridge:{ID}:live:DB     channel: it has the database's number, since all databases share their channels
rollbridge:{ID}:deleted     an empty string that expires: the table was deleted a short while ago
rollbridge:{ID}.copy:...    the same, for a copy that is being built
"""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files
from typing import Any

import msgspec

from rollbridge.store.base import Append, Snapshot, TableHead

SETTINGS = "rollbridge:settings"
TABLES = "rollbridge:tables"

_pack = msgspec.msgpack.Encoder().encode


class TableKeys(msgspec.Struct, frozen=True, gc=False):
    """The names of a table's hash, Stream and channel."""

    state: str
    log: str
    channel: str


@lru_cache(maxsize=4_096)
def table_keys(table: str, db: int) -> TableKeys:
    """Return a table's keys. A copy has its table's hash tag, so that a cluster can rename the one to the other."""
    prefix = f"rollbridge:{{{table[:32]}}}{table[32:]}"
    return TableKeys(f"{prefix}:state", f"{prefix}:log", f"{prefix}:live:{db}")


def deletion_marker(table: str) -> str:
    """Return the key whose presence says that a table was deleted."""
    return f"rollbridge:{{{table[:32]}}}:deleted"


class Script:
    """A Lua file's source, with the prelude before it, and the hash by which Redis knows it."""

    def __init__(self, name: str) -> None:
        self.source = b"".join(files(__package__).joinpath(part).read_bytes() for part in ("prelude.lua", name))
        self.sha = hashlib.sha1(self.source, usedforsecurity=False).hexdigest()


READ, APPEND, PROMOTE_COPY = Script("read.lua"), Script("append.lua"), Script("promote_copy.lua")
DELETE, PING, SWAP_SETTING = Script("delete.lua"), Script("ping.lua"), Script("swap_setting.lua")

#: What append.lua returns for an append that was stored, but that Redis refused to publish.
UNPUBLISHED = 1


def pack_appends(appends: Sequence[Append], db: int) -> tuple[list[str], bytes]:
    """Return the KEYS of append.lua, and its last argument."""
    keys: list[str] = []
    packed = []
    for append in appends:
        head, names = append.head, table_keys(append.table, db)
        keys += names.state, names.log
        put: list[str | int] = ["@seq", head.seq, "@hash", head.hash, "@size", head.size]
        delete = []
        for key, value in append.facts.items():
            if value is None:
                delete.append(key)
            else:
                put += key, value.decode()
        rows, expected = [*map(bytes.decode, append.rows)], append.expected
        values = [*map(bytes.decode, expected.values())]
        packed.append(
            (append.prev, append.renew, [*expected], values, append.reads, head.seq, rows, put, delete, names.channel)
        )
    return keys, _pack(packed)


def read_snapshot(reply: list[Any], keys: Sequence[str]) -> Snapshot:
    """Decode what the prelude's `snapshot` returned for these keys."""
    seq, hash_, size, stale, *facts = reply
    head = (
        TableHead(_head_number(seq), hash_.decode(errors="replace"), _head_number(size), bool(stale)) if hash_ else None
    )
    return Snapshot(head, dict(zip(keys, facts, strict=True)))


def _head_number(field: bytes | None) -> int:
    """Read a number in a table's head. If it is damaged, return -1, so that a backup can name the table and go on."""
    return int(field) if field and field.isdigit() else -1
