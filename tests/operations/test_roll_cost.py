"""A roll reads and writes no more at a table with many calls and private sheets than at a fresh one."""

import pytest

SHEET = {"values": {"dex": 3}, "private": True}
ROLLS = {
    "plain": {"formula": "1d1"},
    "for a private sheet": {"formula": "1d1 + @{dex}", "character": "Troll 0", "visibility": "gm"},
    "a macro that names one": {"formula": "[[@{troll 0|dex}]]", "system": "roll20-macro", "visibility": "gm"},
    "an answer": {"formula": "1d1"},
}


@pytest.fixture
def traffic(store, monkeypatch):
    """The key and the size of each fact that is read from the store or written to it, in order."""
    facts, read, submit = [], store.read, store.submit

    async def counted_read(table, keys):
        snapshot = await read(table, keys)
        facts.extend((key, len(value or b"")) for key, value in snapshot.facts.items())
        return snapshot

    def counted_submit(append, done):
        facts.extend((key, len(value or b"")) for key, value in append.facts.items())
        facts.extend((key, 0) for key in append.reads)
        submit(append, done)

    monkeypatch.setattr(store, "read", counted_read)
    monkeypatch.setattr(store, "submit", counted_submit)
    return facts


async def test_the_facts_of_a_roll_do_not_grow_with_the_table(api, traffic):
    async def costs(size):
        gm, found = await api.table(), {}
        for number in range(size):
            await gm.call("PUT", f"/sheets/Troll {number}", SHEET)
            call = await gm.call("POST", "/calls", {"purpose": "Stealth", "formula": "1d1", "seats": [gm.id]})
        await gm.call("POST", "/initiative", {"add": [{"name": "Imp", "score": 1}] * size})
        for kind, request in ROLLS.items():
            api.context.service.write_queues.forget(gm.table)  # Otherwise the cache would hide what it needs.
            traffic.clear()
            answers = call["record"]["seq"] if kind == "an answer" else None
            assert (await gm.send(request | {"call": answers})).status == 201
            found[kind] = sorted(key.partition(":")[0] for key, _ in traffic), max(size for _, size in traffic)
        return found

    fresh, busy = await costs(1), await costs(300)
    for kind in ROLLS:
        (fresh_keys, fresh_size), (busy_keys, busy_size) = fresh[kind], busy[kind]
        assert busy_keys == fresh_keys, kind
        assert busy_size <= fresh_size + 12, kind  # The largest fact grows only by the digits of its seqs.
    assert "privatesheet" in busy["for a private sheet"][0] and "call" in busy["an answer"][0]
