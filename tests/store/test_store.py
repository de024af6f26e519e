"""The contract of `Store`, on every store."""

import asyncio

import pytest

from rollbridge.ledger.records import NO_HASH
from rollbridge.store import COPY, Append, Snapshot, TableHead

pytestmark = pytest.mark.both_loops

TABLE = "a" * 32


def change(seq, facts=(), *, table=TABLE, rows=1, **more):
    """The append that ends at `seq`, where record N has the hash "hN"."""
    first = seq + 1 - rows
    lines = [f'"row {n} 🎲"'.encode() for n in range(first, seq + 1)]
    return Append(table, f"h{first - 1}" if first else NO_HASH, head(seq), lines, dict(facts), **more)


def head(seq, stale=False):
    return TableHead(seq, f"h{seq}", 10 * seq, stale)


async def test_a_table_that_does_not_exist_has_nothing(store):
    assert await store.read(TABLE, ["a"]) == Snapshot(None, {"a": None})
    assert await store.heads([TABLE]) == [None]
    assert await store.rows(TABLE, 0, 5) == []
    assert await store.append(change(1)) == Snapshot(None, {})
    assert not await store.delete(TABLE)


async def test_an_append_stores_its_rows_and_facts(store):
    assert await store.append(change(2, {"a": b"1", "é\0": b"2"}, rows=3)) is None
    assert await store.append(change(3, {"a": None, "c": b"3"})) is None
    assert await store.read(TABLE, ["a", "é\0", "c"]) == Snapshot(head(3), {"a": None, "é\0": b"2", "c": b"3"})
    assert await store.rows(TABLE, 2, 9) == ['"row 2 🎲"'.encode(), '"row 3 🎲"'.encode()]


async def test_an_append_run_twice_changes_nothing_and_shows_what_won(store):
    await store.append(change(0, {"a": b"1"}))
    for _ in range(2):
        lost = await store.append(change(1, {"a": b"2"}, reads=["a"]))
    assert lost == Snapshot(head(1), {"a": b"2"})
    assert await store.append(change(0)) == Snapshot(head(1), {})
    assert len(await store.rows(TABLE, 0, 9)) == 2


async def test_of_many_appends_at_one_head_one_wins(store):
    await store.append(change(0))
    outcomes = await asyncio.gather(*(store.append(change(1, {"who": b"%d" % n})) for n in range(300)))
    assert outcomes.count(None) == 1
    assert (await store.read(TABLE, ["who"])).facts == {"who": b"%d" % outcomes.index(None)}


async def test_an_append_loses_unless_each_expected_fact_has_its_value(store):
    await store.append(change(0, {"id": "é".encode()}))
    for wrong in {"other": b"", "id": b""}, {"id": b"e"}, {"id": "é".encode(), "other": b"1"}:
        assert await store.append(change(1, expected=wrong)) == Snapshot(head(0), {})
    assert await store.append(change(1, expected={"other": b"", "id": "é".encode()})) is None


async def test_of_many_appends_without_rows_that_expect_one_value_one_wins(store):
    await store.append(change(0, {"who": b"nobody"}))
    appends = [Append(TABLE, "h0", head(0), [], {"who": b"%d" % n}, {"who": b"nobody"}) for n in range(50)]
    outcomes = await asyncio.gather(*map(store.append, appends))
    assert outcomes.count(None) == 1
    assert await store.read(TABLE, ["who"]) == Snapshot(head(0), {"who": b"%d" % outcomes.index(None)})


async def test_a_stale_table_takes_only_a_renewal(store):
    await store.append(change(0))
    await store.mark_stale(TABLE)
    assert await store.append(change(1)) == Snapshot(head(0, stale=True), {})
    assert await store.append(change(0, rows=0, renew=True)) is None
    assert await store.heads([TABLE]) == [head(0)]


async def test_thousands_of_facts_go_in_one_append_and_all_come_back(store):
    facts = {f"seat:{n}": b"%d" % n for n in range(6_000)}
    await store.append(change(0, facts))
    assert (await store.read(TABLE, list(facts))).facts == facts
    assert {key: value async for page in store.facts(TABLE) for key, value in page.items()} == facts


async def test_tables_are_listed_in_order_and_deleted_whole(store):
    for table in "cab":
        await store.append(change(0, {"a": b"1"}, table=table))
    assert (await store.tables("", 2), await store.tables("b", 2)) == (["a", "b"], ["c"])
    assert await store.delete("b")
    assert await store.tables("", 9) == ["a", "c"]
    assert (await store.read("b", ["a"]), await store.rows("b", 0, 9)) == (Snapshot(None, {"a": None}), [])
    await store.append(change(0, table="d"))
    assert await store.read("d", ["a"]) == Snapshot(head(0), {"a": None})


async def test_a_copy_is_unseen_until_it_is_adopted_and_then_is_stale(store):
    await store.append(change(1, {"a": b"1"}, table=TABLE + COPY, rows=2))
    assert await store.tables("", 9) == []
    assert not await store.promote_copy(TABLE, "h0", replace=True)
    assert await store.heads([TABLE]) == [None]
    assert await store.promote_copy(TABLE, "h1", replace=False)
    assert await store.read(TABLE, ["a"]) == Snapshot(head(1, stale=True), {"a": b"1"})
    assert (await store.tables("", 9), await store.heads([TABLE + COPY])) == ([TABLE], [None])
    assert not await store.promote_copy(TABLE, "h1", replace=True)
    assert len(await store.rows(TABLE, 0, 9)) == 2


async def test_a_copy_replaces_a_table_whole_and_only_if_asked(store):
    await store.append(change(2, {"old": b"1"}, rows=3))
    await store.append(change(0, {"new": b"2"}, table=TABLE + COPY))
    assert not await store.promote_copy(TABLE, "h0", replace=False)
    assert await store.heads([TABLE]) == [head(2)]
    assert await store.promote_copy(TABLE, "h0", replace=True)
    assert await store.read(TABLE, ["old", "new"]) == Snapshot(head(0, stale=True), {"old": None, "new": b"2"})
    assert len(await store.rows(TABLE, 0, 9)) == 1


async def test_deleting_a_table_takes_its_unfinished_copy_too(store):
    for table in TABLE, TABLE + COPY:
        await store.append(change(0, table=table))
    await store.delete(TABLE)
    assert (await store.heads([TABLE + COPY]), await store.rows(TABLE + COPY, 0, 9)) == ([None], [])


@pytest.mark.parametrize(("replace", "kept"), [(True, "second"), (False, "first")])
async def test_settings(store, replace, kept):
    assert await store.setting("name") is None
    assert await store.put_setting("name", "first", replace=replace)
    assert await store.put_setting("name", "second", replace=replace) is replace
    assert await store.setting("name") == kept


async def test_a_setting_is_swapped_only_if_it_is_as_it_was_read(store):
    await store.put_setting("other", "é 🎲")
    now = None
    for new in "é 🎲", "é 🎲", "second", None, None:
        for wrong in {None, "é 🎲", "second"} - {now}:
            assert [await store.swap_setting("name", wrong, value) for value in ("lost", None)] == [False, False]
        assert await store.setting("name") == now
        assert await store.swap_setting("name", now, new)
        now = new
    assert (await store.setting("name"), await store.setting("other")) == (None, "é 🎲")


async def test_of_many_swaps_of_one_value_one_wins(store):
    old = None
    for turn in range(2):
        won = await asyncio.gather(*(store.swap_setting("name", old, f"{turn}.{n}") for n in range(20)))
        old = await store.setting("name")
        assert [f"{turn}.{n}" for n in range(20) if won[n]] == [old]


async def test_a_deletion_is_remembered_and_spares_a_table_that_was_written_alongside(store):
    other = "b" * 32
    for seq in range(49, 3_000, 50):
        for table in TABLE, other:
            await store.append(change(seq, {f"fact {seq}": b"1" * 500}, table=table, rows=50))
    before = await store.rows(other, 0, seq), await store.read(other, ["fact 49", f"fact {seq}"])
    await store.delete(TABLE)
    assert (await store.was_deleted(TABLE), await store.was_deleted(other)) == (True, False)
    assert (await store.rows(other, 0, seq), await store.read(other, ["fact 49", f"fact {seq}"])) == before
