import pytest

from tests.cli.running import run, run_json, started


def rows(*args):
    return [" ".join(line.split()) for line in run("call", "show", *args).stdout.splitlines()[2:]]


def test_a_sealed_call_is_made_answered_and_revealed(mara, tom, tmp_path):
    run("sheet", "put", "Dax", "dex=14", mara)
    made = run("call", "make", "Stealth", "1d1+@{dex}", "--target", "15", "--sealed").stdout
    assert made == "#5  GM calls on Mara and Tom for Stealth: 1d1+@{dex} (against 15, which is sealed)\n"
    assert run("call", "list", tom).stdout.splitlines()[1].split() == ["#5", "Stealth", "Mara,", "Tom"]
    assert "rollbridge answer 5" in run("call", "show", tom).stderr

    assert "Mara as Dax (Stealth): " in run("answer", mara, "--no-witness").stdout
    assert "No call is waiting" in run("answer", mara, status=1).stderr
    assert run_json("answer", "5", mara, status=1)["error"]["code"] == "already_answered"
    run("roll", "1d1+2", "--call", "5", tom, "--no-witness")
    judged = ["Mara #6 15 passed", "Tom #7 3 failed changed the formula to 1d1+2"]
    assert rows() == judged
    assert rows("5", mara) == ["Mara #6 15", "Tom #7 3 changed the formula to 1d1+2"]
    assert run_json("call", "show", mara).get("target") is None

    run("call", "reveal", "5")
    assert rows(mara) == [*judged, "The target was 15, as #8 revealed."]
    run("export", tmp_path / "log")
    assert "Calls    1 (targets: 0 sealed, 1 revealed)\n" in run("verify", tmp_path / "log").stdout


def test_a_blind_call_and_an_opposed_one(mara, tom):
    run("call", "make", "Listen", "1d1", "--seat", "mara,TOM", "--blind", "--target", "1")
    run("call", "make", "Wrestle", "1d1", "--seat", "Mara", "--against", "GM", "--against-formula", "1d1+4")
    assert "rollbridge answer 5  (Wrestle)" in run("answer", mara, status=2).stderr
    assert ": hidden [answers call #4] [blind roll]" in run("answer", "#4", mara, "--no-witness").stdout
    run("answer", "5", mara, "--no-witness")
    run("answer", "--show-total", "--no-witness")
    assert rows() == ["Mara #7 1 failed", "GM #8 5 the roll to beat"]
    assert rows(tom)[1].endswith("the host's word until it is revealed")
    assert run_json("call", "close", "4")["record"]["kind"] == "close"
    assert rows("4", tom) == ["Mara #6 hidden", "Tom no answer", "It was closed in #9."]
    assert run_json("call", "list") == {"calls": []}


def test_call_reveal_opens_nothing_else(gm):
    seq = run_json("roll", "1d20", "--visibility", "gm")["record"]["seq"]
    assert "no call" in run("call", "reveal", seq, status=1).stderr
    assert "revealed" not in run("history").stdout


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        (["1d20", "--seat", "Marra"], 1, 'Did you mean "Mara"?'),
        (["1d20", "--sealed"], 2, "--target"),
        (["1d20", "--target", "3", "--against", "Mara"], 2, "just one"),
        (["1d20", "--target", "hard"], 1, "whole number"),
        (["1d20+"], 1, "       ^"),
    ],
)
def test_a_bad_call_is_explained(mara, args, status, message):
    assert message in run("call", "make", "Luck", *args, status=status).stderr


def test_a_watch_prompts_its_seat_and_leaves_out_private_sheets(mara, tom):
    run("call", "make", "Answered", "1d20", "--seat", "Mara")
    run("answer", mara, "--no-witness")
    run("call", "make", "Waiting", "1d20")
    with started("watch", mara, "--after", "3") as watch:
        assert watch.stderr.readline().startswith("Watching")
        assert watch.stderr.readline() == "You are called to roll for Waiting. To roll: rollbridge answer 6\n"
        run("sheet", "put", "Troll", "hp=84", "--private")
        run("call", "make", "Not hers", "1d20", "--seat", "Tom")
        run("call", "make", "Live", "1d20")
        assert watch.stderr.readline().endswith("for Live. To roll: rollbridge answer 9\n")
        assert [watch.stdout.readline().split()[2] for _ in range(5)] == ["#4", "#5", "#6", "#8", "#9"]
    assert "#7  GM added a private sheet." in run("history", mara).stdout
