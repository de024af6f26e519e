import pytest

from tests.cli.running import run, run_json


def names(*args):
    return [one["name"] for one in run_json("initiative", *args)["order"]]


def test_a_fight_from_start_to_end(mara, tom):
    run("sheet", "put", "Dax", "init=200", mara)
    run("sheet", "put", "Cave Troll", "init=100", "--private")
    who = ["Goblin x2 1d1 -5", "cave troll", "Assassin", "+50", "hidden", "Lair =30"]
    everyone = ["Dax", "Cave Troll", "Assassin", "Lair", "Tom", "Goblin 1", "Goblin 2"]
    assert names("start", "--party", *who) == everyone
    assert names("show", tom) == ["Dax", *everyone[3:]]

    lines = run("initiative", "next").stdout.splitlines()
    assert lines[0] == "Round 1: it is the turn of Cave Troll."
    assert (lines[2][:16], lines[2][-6:]) == ("> 2.  Cave Troll", "hidden")
    assert run("initiative", "back").stdout.startswith("Round 1: it is the turn of Dax.")

    run("initiative", "add", "Goblin x2 =-9")
    run("initiative", "show", "cave", "troll")
    run("initiative", "hide", "Lair")
    run("initiative", "remove", "goblin", "1", "Goblin", "3")
    run("initiative", "set", "1", "-20")
    assert names("show", mara) == ["Cave Troll", "Tom", "Goblin 2", "Goblin 4", "Dax"]
    assert "No player is left" in run("initiative", "add", "--party", status=1).stderr
    assert "Only a GM" in run("initiative", "next", mara, status=1).stderr

    assert run("initiative", "end").stdout == "The fight is over.\n"
    assert run_json("initiative", "next", status=1)["error"]["code"] == "no_fight"
    assert "No fight" in run("initiative", "show").stderr


def test_no_number_gives_a_hidden_one_away_or_removes_another(mara):
    run("initiative", "start", "Orc x2 =5", "--hidden")
    run("initiative", "add", "Orc =9", "Elf =8")
    assert names("show", mara) == ["Orc", "Elf"]
    assert 'called "Elf 1"' in run("initiative", "remove", "Elf", "1", status=1).stderr


def test_a_player_who_is_named_is_not_rolled_for_twice(mara, tom):
    run("sheet", "put", "Dax", "wits=100", mara)
    assert names("start", "--party", "tom =50", "--dice", "1d1", "--value", "wits") == ["Dax", "Tom"]
    assert names("start", "--party", "Mara =50") == ["Mara", "Tom"]


@pytest.mark.parametrize(
    ("who", "message"),
    [
        ([], "Give --party"),
        (["+2"], "has no name"),
        (["Goblin", "3"], "x3"),
        (["Goblin +2 +3"], "clashes"),
        (["Goblin +2 =3"], "does not roll"),
        (["Goblin x0"], "at least 1"),
        (["Goblin x999999999"], "at most 500"),
    ],
)
def test_a_bad_list_of_fighters_is_explained(who, message):
    assert message in run("initiative", "start", *who, status=2).stderr
