"""Hidden rolls that show their total, and rolls against a target."""

import pytest

from rollbridge.ledger.verifier import verify


async def test_everyone_sees_the_total_and_nothing_else(api):
    gm = await api.table()
    mara = await gm.seat()
    rolled = await gm.roll("1d1 + 18", visibility="gm", show="total", purpose="the troll's claw", label="Rend")
    [entry] = await mara.entries(kind="roll")
    assert entry["record"]["shown"] == {"total": 19}
    assert entry["text"].startswith("GM made a hidden roll: 19 (the host's word until it is revealed; for: the troll's")
    assert "roll" not in entry and "roll" not in entry["record"]
    assert (await gm.verified()).counts.shown == 1
    seq = rolled["record"]["seq"]
    assert verify((await mara.call("GET", f"/records/{seq}/receipt")).body).counts.shown == 1
    await gm.call("POST", f"/records/{seq}/reveal")
    assert (await gm.verified()).counts.shown == 0


@pytest.mark.parametrize(
    ("system", "formula", "shown"),
    [
        ("middens", "VaHV 0", {"outcome": "success"}),
        ("viscounts", "resist Gambling", {"outcome": "succumbed"}),
        ("roll20", "1/(1d1-1)", {"outcome": "void"}),
        ("roll20", "1d1-1", {"total": 0}),
        ("roll20-macro", "Bite [[1d1+[[2]]]]", {"total": 3}),
    ],
)
async def test_a_roll_with_an_outcome_shows_that(api, system, formula, shown):
    gm = await api.table()
    data = {"Valorous": 3, "HV": 1, "Spirit": 0, "vice.Gambling": 1}
    record = (await gm.roll(formula, system=system, data=data, visibility="blind", show="total"))["record"]
    assert record["shown"] == shown
    await gm.call("POST", f"/records/{record['seq']}/reveal")
    await gm.verified()


async def test_what_cannot_be_shown_or_aimed_is_refused_before_any_draw(api):
    gm = await api.table()
    mara, two = await gm.seat(), {"formula": "[[1d20]] [[1d6]]", "system": "roll20-macro"}
    head = await gm.head()
    assert (await mara.roll(visibility="blind", show="total")).refused == (403, "forbidden")
    assert (await mara.roll("/br 1d20", show="total")).refused == (403, "forbidden")
    for fields in (
        {"formula": "1d20", "show": "total"},
        {"formula": "1d20", "show": "dice", "visibility": "gm"},
        two | {"show": "total", "visibility": "gm"},
        two | {"target": 5},
        {"formula": "5 6X2", "system": "viscounts", "target": 2},
    ):
        assert (await gm.send(fields)).refused == (400, "bad_request")
    assert await gm.head() == head
    assert (await mara.roll(visibility="gm", show="total")).status == 201


async def test_a_target_says_hit_or_miss_and_changes_no_result(api):
    gm = await api.table()
    hit, miss, plain = [await gm.roll("1d1 + 14", **more) for more in ({"target": 15}, {"target": 16}, {})]
    assert "(hit, against 15;" in hit["text"]
    assert "(miss, against 16;" in miss["text"]
    assert hit["record"]["roll"]["result"] == plain["record"]["roll"]["result"]
    await gm.verified()


@pytest.mark.parametrize("other", [{"show": "total"}, {"target": 5}])
async def test_a_resend_must_repeat_them(api, other):
    gm = await api.table()
    request = await gm.fair(visibility="gm")
    assert [(await gm.send(request | other)).status for _ in range(2)] == [201, 200]
    assert (await gm.send(request)).refused == (409, "id_reused")
