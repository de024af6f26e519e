import pytest

from tests.cli.running import run, run_json

CLAW = ("roll", "1d1+@{claw}", "--character", "cave troll", "--no-witness")


@pytest.fixture(autouse=True)
def troll(mara):
    run("sheet", "put", "Cave", "Troll", "hp=84", "claw=7", "--private")


def test_a_private_sheet_hides_its_rolls_until_it_is_revealed(mara, tmp_path):
    assert run("sheet", "list").stdout.splitlines()[1].split()[-1] == "private"
    assert "= 8 [hit, against 8] [gm roll]" in run(*CLAW, "--target", "8").stdout
    run(*CLAW, "--show-total")
    assert "[gm roll]" in run("roll", "Hits [[1d1+@{Cave Troll|claw}]]", "--no-witness").stdout
    seen = run("history", mara).stdout
    assert "#5  GM: 8 [the host's word until it is revealed]" in seen
    assert "Troll" not in seen + run("history", mara, "--json").stdout
    assert run_json(*CLAW, "--visibility", "public")["record"]["visibility"] == "public"

    run("export", tmp_path / "log")
    report = run("verify", tmp_path / "log").stdout
    assert "Shown    1 of" in report
    assert "Private  1 of" in report

    for command in (["sheet", "reveal", "cave troll"], ["reveal", "3"]):
        assert "Add --yes" in run(*command, status=2).stderr
    assert run_json("sheet", "list", mara) == {"sheets": []}
    assert run("sheet", "reveal", "cave troll", "--yes").stdout == "#8  GM revealed the sheet of Cave Troll.\n"
    assert run_json("sheet", "show", "Cave Troll", mara)["values"] == {"hp": 84, "claw": 7}


def test_a_sheet_is_public_only_when_that_is_asked_for(mara):
    saved = run("sheet", "show", "Cave Troll", "--json").stdout
    assert run_json("sheet", "load", "-", "--name", "Ogre", input=saved)["private"]
    assert run_json("sheet", "put", "cave troll", "HP=9")["values"] == {"hp": 9, "claw": 7}
    assert "Put quotes" in run("sheet", "put", "Ogre", "Club", "Swing=3", status=2).stderr
    assert run_json("sheet", "list", mara) == {"sheets": []}
    assert "It is public now." in run("sheet", "put", "Ogre", "--public").stdout
    assert [sheet["name"] for sheet in run_json("sheet", "list", mara)["sheets"]] == ["Ogre"]


def test_a_value_is_changed():
    def hp(*args):
        return run_json("sheet", "change", "cave", "troll", *args)["values"]["hp"]

    assert run("sheet", "change", "Cave Troll", "hp", "-7").stdout == "Cave Troll: hp 84 -> 77\n"
    assert [hp("hp", "+3"), hp("hp", "=12"), hp("HP=-2"), hp("hp", "+99", "--limit", "40")] == [80, 12, -2, 40]
    seq = run_json("roll", "[[1d1]] for [[9]]")["record"]["seq"]
    assert hp("--damage", seq, "--part", "2", "--half") == 36
    assert hp("hp", "--heal", seq, "--part", "1") == 37
    assert [hp("hp", "-1", "--id", "once") for _ in range(2)] == [36, 36]
    for bad in (["hp", "7"], ["-7"], ["hp", "-7", "--half"], ["hp", "-7", "--damage", seq]):
        run("sheet", "change", "Cave Troll", *bad, status=2)


def test_a_sheet_with_a_taken_name_is_picked_by_its_owner(mara):
    run("sheet", "put", "Cave Troll", "hp=1", mara)
    assert "needs --owner" in run("sheet", "list").stdout
    assert run_json("sheet", "change", "cave troll", "hp", "+1", "--owner", "mara")["values"] == {"hp": 2}
    run("sheet", "delete", "cave troll", "--owner", "mara")
    assert [sheet["values"]["hp"] for sheet in run_json("sheet", "list")["sheets"]] == [84]


def test_naturals_stand_out(mara):
    run("roll", "1000d20kh1 + 1000d20kl1")  # The chance that either is missing is below 1 in 10^21.
    assert "= 21 [natural 20] [natural 1] [" in run("history", mara).stdout
