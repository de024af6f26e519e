import pytest

from tests.cli.running import run, run_json


@pytest.fixture
def seq(gm):
    return run_json("roll", "1d20", gm["link"])["record"]["seq"]


def test_a_short_link_is_fetched_and_verified(service, gm, seq, tmp_path):
    link = run("receipt", seq, "--short", gm["link"]).stdout.strip()
    checked = run("verify", link, "--table", gm["table"])
    assert "Sound" in checked.stdout
    assert f"Fetched this short link's receipt from {service.url}" in checked.stderr
    run("verify", link, "--table", "a" * 32, status=1)
    run("export", tmp_path / "log.jsonl", gm["link"])
    assert "holds no record" in run("verify", tmp_path / "log.jsonl", "--head", link, status=2).stderr

    assert "not whole" in run("verify", link[:-3], status=2).stderr
    assert "opens no roll" in run("verify", link[:-8] + "a" * 8, status=2).stderr
    service.kill()
    assert "Nothing answers" in run("verify", link, status=2).stderr


def test_share_is_still_the_link_that_needs_no_service(service, gm, seq):
    links = run_json("receipt", seq, "--share", "--short", gm["link"])
    assert run_json("receipt", seq, "--share", gm["link"]) == {"link": links["link"]}
    assert run_json("verify", links["short_link"]) == run_json("verify", links["link"])
    service.kill()
    assert run("verify", links["link"]).stderr == ""
