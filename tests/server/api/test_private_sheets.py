"""Private sheets: who sees them, what their rolls show, and revealing them."""

import json
import re

import pytest

TROLL = {"values": {"hp": 84017, "claw": 7731, "bite": 5519}, "notes": "Fears embers.", "private": True}
SECRETS = "Gnarlbeard", "84017", "7731", "5519", "embers"


@pytest.fixture
async def table(api):
    gm = await api.table()
    mara, tom, fan = await gm.seat(), await gm.seat("Tom"), await gm.seat("Fan", "spectator")
    return gm, mara, tom, fan


async def all_that_it_can_read(seat):
    """Every answer that a seat can get without knowing a secret, as one text."""
    last = (await seat.head())["seq"]
    paths = ["", "/log", "/records", "/stats", "/sheets", "/sheets?limit=1", "/calls", "/initiative", "/macros"]
    paths += [path for seq in range(last + 1) for path in (f"/records/{seq}/receipt", f"/calls/{seq}")]
    replies = [await seat.call("GET", path) for path in [*paths, "/sheets/Gnarlbear"]]
    replies += [
        await seat.call("POST", f"/records/{seq}/{deed}") for seq in range(last + 1) for deed in ("reveal", "apply")
    ]
    return " ".join(one.body.decode() if isinstance(one.body, bytes) else json.dumps(one.body) for one in replies)


def leaks(text):
    # Hashes are random, so digits count only where no hex digit is beside them.
    return [one for one in SECRETS if re.search(rf"(?<![0-9a-f]){one}(?![0-9a-f])" if one.isdigit() else one, text)]


async def test_only_the_gms_and_its_owner_see_it(table):
    gm, mara, tom, fan = table
    second_gm = await gm.seat("Ines", "gm")
    put = await gm.call("PUT", "/sheets/Gnarlbeard", TROLL | {"owner": mara.id})
    assert (put["private"], put["values"]["hp"]) == (True, 84017)
    for seat in gm, second_gm, mara:
        assert (await seat.call("GET", "/sheets/Gnarlbeard")).body == put.body
        assert (await seat.call("GET", "/sheets"))["sheets"] == [put.body]
        [entry] = await seat.entries(character="gnarlbeard")
        assert entry["contents"]["sheet"]["notes"] == "Fears embers."
    for seat in tom, fan:
        assert (await seat.call("GET", "/sheets/Gnarlbeard")).refused == (404, "not_found")
        assert await seat.entries(character="gnarlbeard") == []
        assert leaks(await all_that_it_can_read(seat)) == []
    assert leaks(await all_that_it_can_read(mara)) == list(SECRETS)


async def test_nothing_of_it_reaches_other_seats_through_a_whole_fight(table):
    gm, mara, _, fan = table
    sockets = [await seat.join() for seat in (mara, fan)]
    await gm.call("PUT", "/sheets/Gnarlbeard", TROLL)
    hidden = await gm.roll("1d20 + @{claw}", character="Gnarlbeard", visibility="gm")
    await gm.roll("[[1d4 + @{Gnarlbeard|bite}]]", system="roll20-macro", visibility="blind")
    await gm.call("POST", "/sheets/Gnarlbeard/changes", {"value": "hp", "roll": hidden["record"]["seq"], "times": -1})
    added = [
        {"name": "A shape", "character": "Gnarlbeard", "score": 3},
        {"name": "Gnarlbeard", "score": 9, "hidden": True},
    ]
    assert (await gm.call("POST", "/initiative", {"add": added})).status == 200
    await gm.call("POST", "/initiative/turn")
    assert (await gm.call("DELETE", "/sheets/Gnarlbeard")).status == 204
    last = (await gm.head())["seq"]
    for seat, socket in zip((mara, fan), sockets, strict=True):
        await socket.up_to(last)
        late = await seat.join(after=-1)
        await late.up_to(last)
        assert leaks(json.dumps([socket.entries, late.entries]) + await all_that_it_can_read(seat)) == []
        for word in SECRETS:
            assert await seat.entries(q=word) == []
    assert leaks((await gm.api.host("GET", f"/{gm.table}/log")).body.decode()) == []
    await gm.verified()


async def test_its_owner_gets_each_version_live_and_another_player_does_not(table):
    gm, mara, tom, _ = table
    sockets = [await seat.join() for seat in (tom, mara, gm)]
    seq = (await gm.call("PUT", "/sheets/Gnarlbeard", TROLL | {"owner": mara.id}))["seq"]
    for socket in sockets:
        await socket.up_to(seq)
    assert ["contents" in socket.entries[-1] for socket in sockets] == [False, True, True]
    assert sockets[0].entries[-1]["text"] == "GM added a private sheet."


async def test_every_answer_to_another_seat_is_the_same_as_if_it_did_not_exist(api):
    async def probe(with_troll):
        gm = await api.table()
        mara = await gm.seat()
        await gm.call("PUT", "/sheets/Gnarlbeard" if with_troll else "/sheets/Other", TROLL)
        macro = {"formula": "[[@{Gnarlbeard|hp}]]", "system": "roll20-macro"}
        replies = [
            await mara.call("GET", "/sheets/Gnarlbeard"),
            await mara.call("GET", f"/sheets/Gnarlbeard?owner={gm.id}"),
            await mara.call("DELETE", "/sheets/Gnarlbeard"),
            await mara.call("PUT", "/sheets/Gnarlbeard", {"values": {}, "seq": 3}),
            await mara.call("POST", "/sheets/Gnarlbeard/changes", {"value": "hp", "by": -1}),
            await mara.roll("1d20", character="Gnarlbeard", visibility="gm"),
            await mara.send(macro),
            await mara.call("POST", "/preview", {"formula": macro["formula"]}),
        ]
        created = await mara.call("PUT", "/sheets/gnarlbeard", {"values": {"hp": 1}, "new": True})
        return [(reply.status, reply.body) for reply in replies], created.status, created.body | {"owner": None}

    assert await probe(True) == await probe(False)


async def test_a_players_sheet_of_the_same_name_does_not_take_the_gms_place(table):
    gm, mara, tom, _ = table
    await gm.call("PUT", "/sheets/Troll", TROLL)
    await tom.call("PUT", "/sheets/Troll", {"values": {"hp": 2}, "private": True})
    await mara.call("PUT", "/sheets/Troll", {"values": {"hp": 1}})
    for seat, hp in (gm, 84017), (mara, 1), (tom, 2):
        assert (await seat.call("GET", "/sheets/Troll"))["values"]["hp"] == hp
        own = await seat.roll("@{hp}", character="Troll", visibility="public")
        named = await seat.roll("[[@{troll|hp}]]", system="roll20-macro", visibility="public")
        assert [one["record"]["roll"]["result"]["total"] for one in (own, named)] == [hp, hp]
    page = (await gm.call("GET", "/sheets?limit=1"))["sheets"]
    assert {one["owner"]: one.get("shadowed", False) for one in page} == {gm.id: False, mara.id: True, tom.id: True}

    given = await gm.call("PUT", "/sheets/Troll", TROLL | {"owner": tom.id})
    assert given.refused == (409, "sheet_exists")
    version = (await gm.call("GET", "/sheets/Troll"))["seq"]
    assert (await gm.call("POST", f"/records/{version}/reveal")).refused == (409, "sheet_exists")
    assert (await gm.call("DELETE", f"/sheets/Troll?owner={mara.id}")).status == 204
    assert (await gm.call("POST", f"/records/{version}/reveal")).status == 201
    assert [(await seat.call("GET", "/sheets/Troll"))["values"]["hp"] for seat in (mara, tom)] == [84017, 2]
    await gm.verified()


async def test_a_roll_that_reads_it_must_say_who_may_see(table):
    gm = table[0]
    await gm.call("PUT", "/sheets/Troll", TROLL)
    head = await gm.head()
    for request in (
        {"formula": "/r 1d20", "character": "Troll"},
        {"formula": "[[@{Troll|hp}]]", "system": "roll20-macro"},
    ):
        assert (await gm.send(request)).refused == (400, "visibility_needed")
        assert (
            await gm.call("POST", "/preview", {"formula": request["formula"], "character": request.get("character")})
        )["private"]
    assert await gm.head() == head
    assert (await gm.roll("/gmroll 1d20", character="Troll"))["record"]["visibility"] == "gm"
    assert (await gm.roll("1d20", character="Troll", visibility="public"))["record"]["visibility"] == "public"


async def test_a_revealed_roll_shows_only_the_name_and_the_values_that_it_used(table):
    gm, mara, *_ = table
    version = (await gm.call("PUT", "/sheets/Gnarlbeard", TROLL))["seq"]
    seq = (await gm.roll("1d20 + @{claw}", character="Gnarlbeard", visibility="gm"))["record"]["seq"]
    revealed = await gm.call("POST", f"/records/{seq}/reveal")
    assert revealed["record"]["roll"]["private"] == {"Gnarlbeard": version}
    assert leaks(await all_that_it_can_read(mara)) == ["Gnarlbeard", "7731"]
    report = await gm.verified()
    assert report.counts.sealed_sheet_rolls == 1
    assert any("private sheet" in line for line in report.not_proved)


async def test_revealing_it_opens_every_version_and_makes_it_public(table):
    gm, mara, *_ = table
    await gm.call("PUT", "/sheets/Troll", TROLL)
    rolls = []
    for _ in range(20):
        rolls.append(await gm.roll("@{hp}", character="Troll", visibility="gm" if len(rolls) % 2 else "public"))
        sheet = await gm.call("POST", "/sheets/Troll/changes", {"value": "hp", "by": -1})
    await gm.call("POST", f"/records/{rolls[1]['record']['seq']}/reveal")
    assert (await gm.verified()).counts.sealed_sheet_rolls == 11
    assert (await mara.call("POST", f"/records/{sheet['seq']}/reveal")).refused == (403, "forbidden")

    first, again = [await gm.call("POST", f"/records/{sheet['seq']}/reveal") for _ in range(2)]
    assert (first.status, again.status, again.body) == (201, 200, first.body)
    assert (first["record"]["public"], first["text"]) == (True, "GM revealed the sheet of Troll.")
    assert len(await mara.entries(kind="unseal")) == 21
    public = await mara.call("GET", "/sheets/Troll")
    assert (public["values"]["hp"], "private" in public.body) == (83997, False)
    await gm.call("POST", f"/records/{rolls[3]['record']['seq']}/reveal")
    assert "private" not in (await gm.roll("@{hp}", character="Troll"))["record"]["roll"]
    assert (await gm.verified()).counts.sealed_sheet_rolls == 0


async def test_a_deleted_one_can_be_revealed_even_after_the_end(table):
    gm, mara, *_ = table
    await gm.call("PUT", "/sheets/Gnarlbeard", TROLL)
    await gm.roll("@{hp}", character="Gnarlbeard", visibility="gm")
    await gm.call("DELETE", "/sheets/Gnarlbeard")
    deletion = (await gm.head())["seq"]
    await gm.call("POST", "/end", {"reveal_all": True})
    assert "embers" not in await all_that_it_can_read(mara)
    assert "public" not in (await gm.call("POST", f"/records/{deletion}/reveal"))["record"]
    assert (await mara.call("GET", "/sheets"))["sheets"] == []
    assert (await gm.verified()).counts.sealed_sheet_rolls == 0


async def test_it_stays_as_it_was_unless_the_request_says_otherwise(table):
    gm, mara, tom, _ = table
    await mara.call("PUT", "/sheets/Mara", {"values": {"hp": 9}})
    for hp, private, status in (8, True, 404), (7, None, 404), (6, False, 200), (5, None, 200), (4, True, 404):
        assert (await mara.call("PUT", "/sheets/Mara", {"values": {"hp": hp}, "private": private})).status == 200
        assert (await tom.call("GET", "/sheets/Mara")).status == status
    await gm.call("DELETE", f"/seats/{mara.id}")
    assert (await gm.call("PUT", "/sheets/Mara", {"values": {}, "private": False}))["owner"] == gm.id
    await gm.verified()


async def test_two_equal_versions_have_different_seals(table):
    gm = table[0]
    for hp in 1, 2, 1:
        await gm.call("PUT", "/sheets/Troll", {"values": {"hp": hp}, "private": True})
    entries = await gm.entries(kind="privatesheet")
    assert len({one["record"]["sealed"] for one in entries}) == len({one["contents"]["salt"] for one in entries}) == 3


async def test_effects_change_it_in_a_sealed_version(api):
    gm = await api.table("viscounts")
    mara = await gm.seat()
    await gm.call("PUT", "/sheets/Baron", {"values": {"Spirit": 0, "vice.Gambling": 2}, "private": True})
    await gm.roll("resist Gambling", character="Baron", visibility="public")
    assert (await gm.entries())[-1]["text"].endswith("Gambling (Vice) 2 → 3.")
    seq = (await gm.roll("resist Gambling", character="Baron", visibility="gm"))["record"]["seq"]
    applied = await gm.call("POST", f"/records/{seq}/apply")
    assert (applied["contents"]["applies"], applied["contents"]["sheet"]["values"]["vice.Gambling"]) == (seq, 4)
    follow_ups = [(await seat.entries(after=seq - 1))[0].get("follow_ups") for seat in (gm, mara)]
    assert follow_ups == [{"apply": applied["record"]["seq"]}, None]
    await gm.call("POST", f"/records/{seq}/reveal")
    await gm.call("POST", f"/records/{applied['record']['seq']}/reveal")
    assert (await gm.verified()).counts.sealed_sheet_rolls == 0


async def test_its_new_owner_is_not_told_what_it_held_before(table):
    gm, mara, *_ = table
    await gm.call("PUT", "/sheets/Troll", TROLL)
    await gm.call("PUT", "/sheets/Troll", {"values": {"hp": 1}, "owner": mara.id})
    assert (await mara.entries())[-1]["text"] == "GM gave the private sheet of Troll to Mara."
    assert leaks(await all_that_it_can_read(mara)) == []
    assert "bite" not in await all_that_it_can_read(mara)


async def test_a_roll_for_a_public_sheet_does_not_read_a_private_one_in_another_case(table):
    gm, mara, *_ = table
    await gm.call("PUT", "/sheets/Gnarlbeard", TROLL)
    await mara.call("PUT", "/sheets/gnarlbeard", {"values": {"hp": 1}})
    request = {"system": "roll20-macro", "character": "gnarlbeard", "visibility": "public"}
    assert (await gm.roll("[[@{gnarlbeard|hp}]]", **request))["record"]["roll"]["result"]["total"] == 1
    assert leaks(await all_that_it_can_read(mara)) == []
    await gm.verified()


async def test_the_partys_initiative_does_not_read_a_private_sheet_in_another_case(table):
    gm, mara, *_ = table
    await gm.call("PUT", "/sheets/Gnarlbeard", {"values": {"init": 7731}, "private": True})
    await mara.call("PUT", "/sheets/gnarlbeard", {"values": {"init": 2}})
    entrants = [{"character": "gnarlbeard", "seat": mara.id, "dice": "1d1", "value": "init"}]
    [planned] = (await gm.call("POST", "/initiative/preview", {"entrants": entrants}))["rolls"]
    rolled = await gm.send({field: planned[field] for field in ("formula", "system", "visibility")})
    assert rolled["record"]["roll"]["result"]["total"] == 3
    assert leaks(await all_that_it_can_read(mara)) == []


async def test_a_gm_can_use_a_name_that_very_many_seats_have_taken(gm):
    for number in range(120):
        await (await gm.seat(f"Player {number}")).call("PUT", "/sheets/Troll", {"values": {}, "private": True})
    gm.api.context.service.write_queues.forget(gm.table)
    assert (await gm.roll(character="Troll", visibility="gm")).status == 201


async def test_a_removed_seats_sheet_does_not_become_a_gms_second_of_that_name(table):
    gm, mara, *_ = table
    for seat in gm, mara:
        await seat.call("PUT", "/sheets/Troll", TROLL)
    await gm.call("DELETE", f"/seats/{mara.id}")
    reply = await gm.call("PUT", f"/sheets/Troll?owner={mara.id}", {"values": {}, "private": False})
    assert reply.refused == (409, "sheet_exists")
    changed = await gm.call("POST", f"/sheets/Troll/changes?owner={mara.id}", {"value": "hp", "by": -1})
    assert (changed["values"]["hp"], changed["shadowed"]) == (84016, True)
