"""Finds the PostgreSQL settings that could lose an acknowledged write, or refuse rolls."""

from .connections import ConnectionPool

_NEEDED = {
    "fsync": ("on", "can lose acknowledged rolls, or the whole database, in a power cut"),
    "full_page_writes": ("on", "can be damaged by a power cut, unless its file system never tears a page"),
    "autovacuum": ("on", "will grow and slow down, and in the end refuse all writes"),
    "default_transaction_isolation": ("read committed", "refuses a roll whenever two processes write to one table"),
}
_COMMIT_RISKS = {
    "off": "can lose a deletion, an organiser or a new host key in a crash; only records are flushed regardless",
    "local": "does not wait for its synchronous standby, and a failover can lose acknowledged rolls",
}


def _warning(name: str, found: str, risk: str, safe: str) -> str:
    return f'This PostgreSQL has "{name} = {found}", so it {risk}. Set "{name} = {safe}".'


async def durability_warnings(readers: ConnectionPool) -> list[str]:
    """Return a warning for each setting that is unsafe for this user and database."""
    names = [*_NEEDED, "synchronous_commit", "synchronous_standby_names"]
    records = await readers.fetch("SELECT current_setting(name) FROM unnest($1::text[]) name", names)
    found = {name: record[0] for name, record in zip(names, records, strict=True)}
    warnings = [
        _warning(name, found[name], risk, safe) for name, (safe, risk) in _NEEDED.items() if found[name] != safe
    ]
    commit = found["synchronous_commit"]
    if commit == "off" or (commit == "local" and found["synchronous_standby_names"]):
        warnings.append(_warning("synchronous_commit", commit, _COMMIT_RISKS[commit], "on"))
    return warnings
