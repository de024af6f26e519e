"""A host that lies about what it sealed, showed or was asked."""

import pytest

from rollbridge.client import CommitSpent, Opponent, Refused, Unsound
from rollbridge.ledger.canonical import digest
from tests.client.dishonest_host import error

SALT = "5" * 64
TARGET = {"type": "target", "salt": SALT, "target": 15}
SHEET = {"type": "sheet", "salt": SALT, "name": "Troll", "sheet": {"owner": "me", "values": {"hp": 84}}}
ORC = {"id": "a", "name": "Orc", "score": 12}
ORDER = {"type": "order", "salt": SALT, "order": [ORC]}
CALL = {"id": "c", "purpose": "Luck", "formula": "1d1", "system": "roll20", "seats": ["me", "other"]}
FIELDS = {"call": CALL, "privatesheet": {}, "initiative": {"id": "i", "order": [ORC], "round": 1, "turn": "a"}}


def seal(crook, kind, contents):
    return crook.append(kind, seat="other", sealed=digest(contents), **FIELDS[kind])


@pytest.mark.parametrize(
    ("kind", "sealed", "shown", "caught"),
    [
        ("call", TARGET, TARGET | {"target": 16}, "not those that were sealed"),
        ("privatesheet", SHEET, SHEET | {"name": "Ogre"}, "not those that were sealed"),
        ("privatesheet", TARGET, TARGET, "not those that were sealed"),
        ("initiative", ORDER, ORDER | {"order": []}, "not those that were sealed"),
        ("initiative", ORDER | {"order": []}, ORDER | {"order": []}, "does not agree"),
    ],
)
async def test_false_contents_are_caught(crook, victim, kind, sealed, shown, caught):
    seal(crook, kind, sealed)["contents"] = shown
    with pytest.raises(Unsound, match=caught):
        await victim.catch_up()


async def test_contents_of_a_newer_release_pass_and_those_without_a_seal_are_left_off(crook, victim):
    newer = TARGET | {"aura": 1}
    seal(crook, "call", newer)["contents"] = newer
    crook.append("unseal", seat="other", opens=3, contents=newer)["contents"] = TARGET | {"target": 1}
    crook.append("relink", seat="other")["contents"] = TARGET
    assert [entry.contents and entry.contents.target async for entry in victim.records(after=2)] == [15, 15, None]


@pytest.mark.parametrize(
    ("kind", "sealed", "opens", "contents", "caught"),
    [
        ("call", TARGET, 3, TARGET | {"target": 16}, "not the target that record 3 sealed"),
        ("privatesheet", SHEET, 3, SHEET | {"name": "Ogre"}, "not the sheet that record 3 sealed"),
        ("call", SHEET, 3, SHEET, "not the target"),
        ("initiative", ORDER, 3, ORDER, "no sealed target or sheet"),
        ("call", TARGET, 2, TARGET, "no sealed target or sheet"),
        ("call", TARGET, 4, TARGET, "not an earlier record"),
    ],
)
async def test_a_false_unseal_is_caught(crook, victim, kind, sealed, opens, contents, caught):
    seal(crook, kind, sealed)
    await victim.catch_up()
    crook.append("unseal", seat="other", opens=opens, contents=contents)
    with pytest.raises(Unsound, match=caught):
        await victim.catch_up()


async def test_a_false_total_is_caught_by_the_roller_at_once(crook, victim):
    crook.answers.append(lambda asked: crook.roll(asked, shown={"total": 19}))
    with pytest.raises(Unsound, match='shown "19", but the roll came to "1"'):
        await victim.roll("1d1", visibility="gm", show="total")


async def test_a_false_total_is_caught_by_the_others_at_the_reveal(crook, victim):
    crook.roll({"formula": "1d1", "visibility": "blind"}, seat="other", shown={"total": 19})
    await victim.catch_up()
    crook.append("reveal", seat="other", of=3, roll=crook.last_roll)
    with pytest.raises(Unsound, match='shown "19"'):
        await victim.catch_up()


@pytest.mark.parametrize(
    ("sent", "lie", "part"),
    [
        ({"call": 1}, {"call": 2}, "call"),
        ({}, {"call": 2}, "call"),
        ({"target": 15}, {"target": 10}, "target"),
        ({}, {"target": 10}, "target"),
        ({"show": "total"}, {"show": None}, "choice to show the total"),
        ({}, {"show": "total"}, "choice to show the total"),
    ],
)
async def test_a_roll_with_other_options_is_caught(crook, victim, sent, lie, part):
    await victim.roll("1d20", visibility="gm", **sent)
    crook.answers.append(lambda asked: crook.roll(asked | lie))
    with pytest.raises(Unsound, match=f"Its {part} is not what was sent"):
        await victim.roll("1d20", visibility="gm", **sent)


async def test_asking_for_a_visibility_buys_no_other_faces(crook, victim):
    crook.answers.append(lambda asked: crook.reseed() and error(400, "visibility_needed"))
    with pytest.raises(CommitSpent):
        await victim.roll("1d20")
    first, second = crook.asked
    assert second == first | {"id": second["id"], "visibility": "gm"}


async def test_a_visibility_that_was_given_is_never_changed(crook, victim):
    crook.answers.append(lambda asked: error(400, "visibility_needed"))
    with pytest.raises(Refused):
        await victim.roll("1d20", visibility="public")
    assert len(crook.asked) == 1


@pytest.mark.parametrize(
    ("sent", "lie", "part"),
    [
        ({}, {"formula": "1d4"}, "formula"),
        ({}, {"purpose": "Doom"}, "purpose"),
        ({}, {"system": "foundry"}, "system"),
        ({}, {"id": "another"}, "id"),
        ({}, {"target": 5}, "target"),
        ({}, {"under": True}, "direction"),
        ({"seats": ["me", "other"]}, {"seats": ["me"]}, "list of seats"),
        ({"target": 15}, {"target": 16}, "target"),
        ({"target": Opponent(roll=1)}, {"target": {"roll": 2}}, "target"),
        ({"target": 15, "sealed": True}, {"target": 15}, "seal"),
        ({"target": 16, "sealed": True}, {"sealed": digest(TARGET)}, "target"),
        ({"blind": True}, {}, "blindness"),
    ],
)
async def test_a_call_that_is_not_the_one_sent_is_caught(crook, victim, sent, lie, part):
    contents = {"contents": TARGET} if "sealed" in lie else {}
    crook.on_call = lambda asked: crook.append("call", seat="me", **CALL | {"id": asked["id"]} | lie) | contents
    with pytest.raises(Unsound, match=f"Its {part} is not what was sent"):
        await victim.call("Luck", "1d1", **sent)


async def test_a_verdict_is_not_the_hosts_word(crook, victim):
    crook.append("call", seat="other", target=15, **CALL)
    crook.roll({"formula": "1d1", "call": 3}, seat="other")
    claims = {"seq": 3, "open": True, "target": 1, "seats": [{"seat": "other", "name": "Other", "verdict": "pass"}]}
    crook.on_call = lambda _: claims | {"entries": crook.entries[3:]}
    status = await victim.read_call(3)
    assert (status.target, [one.verdict for one in status.seats]) == (15, [None, "fail"])

    crook.roll({"formula": "1d1+19", "call": 3}, seat="other")
    with pytest.raises(Unsound, match="had answered already"):
        await victim.read_call(3)
    with pytest.raises(Unsound, match="not the call at record 4"):
        await victim.read_call(4)
