"""The arguments and the results of the schema's functions `append` and `snapshots`, which each take a batch."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from rollbridge.store.base import Append, Snapshot, TableHead

APPEND = f"SELECT * FROM rollbridge.append({', '.join(f'${number}' for number in range(1, 18))})"
SNAPSHOTS = "SELECT * FROM rollbridge.snapshots($1, $2, $3)"

#: A table, and the keys of the facts to read.
Read = tuple[str, list[bytes]]
#: A snapshot as it is returned, after its place. A missing table has no columns, or only nulls.
Columns = Sequence[Any]


def read_arrays(reads: Sequence[Read]) -> tuple[list[str], list[int], list[bytes]]:
    """Return the arguments of `SNAPSHOTS`."""
    ends = list(accumulate(len(keys) for _, keys in reads))
    return [table for table, _ in reads], ends, [key for _, keys in reads for key in keys]


def append_arrays(appends: Sequence[Append]) -> list[list[Any]]:
    """Return the arguments of `APPEND`, for appends that are sorted by table and name none twice."""
    arrays: list[list[Any]] = [[] for _ in range(17)]
    ids, prevs, renews, seqs, hashes, sizes, expected_of, expected_keys, expected_values = arrays[:9]
    row_of, row_seqs, row_values, fact_of, fact_keys, fact_values, read_ends, read_keys = arrays[9:]
    for place, append in enumerate(appends, 1):
        head = append.head
        ids.append(append.table)
        prevs.append(append.prev)
        renews.append(append.renew)
        seqs.append(head.seq)
        hashes.append(head.hash)
        sizes.append(head.size)
        for key, expected in append.expected.items():
            expected_of.append(place)
            expected_keys.append(key.encode())
            expected_values.append(expected)
        for seq, row in enumerate(append.rows, head.seq + 1 - len(append.rows)):
            row_of.append(place)
            row_seqs.append(seq)
            row_values.append(row)
        for key, value in append.facts.items():
            fact_of.append(place)
            fact_keys.append(key.encode())
            fact_values.append(value)
        read_keys += map(str.encode, append.reads)
        read_ends.append(len(read_keys))
    return arrays


def snapshot_of(columns: Columns, keys: Sequence[str]) -> Snapshot:
    """Decode what was returned for these keys."""
    if not columns or columns[0] is None:
        return Snapshot(None, dict.fromkeys(keys))
    *head, facts = columns
    return Snapshot(TableHead(*head), dict(zip(keys, facts, strict=True)))
