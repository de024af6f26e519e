import asyncio
import json
from pathlib import Path

import pytest

from rollbridge.operations.odds.pool import OddsPool, question_of
from rollbridge.protocol.errors import RequestError
from rollbridge.protocol.requests import OddsRequest

pytestmark = pytest.mark.parametrize("store_place", ["sqlite"], indirect=True)  # odds touch no store


def ask(api, formula, system="roll20", **more):
    return api.call("POST", "/v1/odds", json={"system": system, "formula": formula, **more})


async def test_exact_odds_come_from_a_worker_and_then_from_the_cache(api, monkeypatch):
    first = await ask(api, "2d6+@{a}", data={"a": 1})
    assert (first["exact"], first["mean"], first["totals"]["8"]) == (True, pytest.approx(8), pytest.approx(1 / 6))
    assert (await ask(api, "2d6+@{a}", data={"a": 2}))["mean"] == pytest.approx(9)
    monkeypatch.delattr(OddsPool, "_work_out")
    assert (await ask(api, "2d6+@{a}", data={"a": 1})).body == first.body


async def test_other_odds_are_sampled_and_say_so(api):
    odds = await ask(api, "(1d4)d6!!mt / (1d2-1)")
    assert odds["exact"] is False
    assert odds["margin"] == pytest.approx(0.98 / odds["samples"] ** 0.5)
    assert odds["outcomes"]["void"] == pytest.approx(0.5, abs=2 * odds["margin"])
    assert sum(odds["totals"].values()) + odds["outcomes"]["void"] == pytest.approx(1)


async def test_a_bad_formula_gets_the_error_that_a_roll_would(api, gm):
    asked, rolled = await ask(api, "1d20+5>15"), await gm.roll("1d20+5>15")
    assert (asked.status, asked.body) == (422, rolled.body)


async def test_a_flood_of_questions_is_refused_past_the_bound_while_rolls_go_on(api, gm):
    api.context.odds = OddsPool(workers=1, waiting=3, seconds=60)
    flood = [asyncio.create_task(ask(api, f"{1000 + number}d6!!mt")) for number in range(12)]
    await asyncio.wait(flood, return_when=asyncio.FIRST_COMPLETED)
    assert (await gm.roll()).status == 201
    assert sorted(reply.status for reply in await asyncio.gather(*flood)) == [200] * 3 + [429] * 9


async def test_a_worker_that_overruns_is_killed_and_replaced(store_place):
    pool = OddsPool(workers=1, seconds=0.001)
    question = question_of(OddsRequest("roll20", "1000d6!!mt"))
    with pytest.raises(RequestError, match="took too long"):
        await pool.answer(question, "address")
    pool._seconds = 60
    assert json.loads(await pool.answer(question, "address"))["samples"] >= 100
    await pool.close()


async def test_one_caller_that_fills_its_queue_neither_shuts_out_nor_delays_another(store_place):
    pool = OddsPool(workers=1, seconds=60)

    def ask_from(address, formula):
        return asyncio.create_task(pool.answer(question_of(OddsRequest("roll20", formula)), address))

    flood = [ask_from("flood", f"{1000 + number}d6!!mt") for number in range(17)]
    with pytest.raises(RequestError, match="16 of your questions"):
        await flood.pop()
    # It asks the flood's last question too, and must not wait for the flood to get to it.
    answers = await asyncio.gather(ask_from("other", "2d6"), ask_from("third", "1015d6!!mt"))
    assert json.loads(answers[0])["mean"] == pytest.approx(7)
    assert sum(task.done() for task in flood) == 1
    await pool.close()


async def test_the_callers_that_wait_are_bounded_too(store_place):
    pool = OddsPool(workers=1, callers=2)
    asking = (pool.answer(question_of(OddsRequest("roll20", f"{number}d6")), str(number)) for number in (1, 2, 3))
    assert [type(answer) for answer in await asyncio.gather(*asking, return_exceptions=True)] == [
        bytes,
        bytes,
        RequestError,
    ]
    assert not pool._callers
    await pool.close()


def run_in_workers(code, folder: Path, monkeypatch):
    (folder / "sitecustomize.py").write_text(code)
    monkeypatch.setenv("PYTHONPATH", str(folder))


async def test_a_worker_starts_where_open_files_are_unlimited(api, tmp_path, monkeypatch):
    code = "import os; real = os.sysconf; os.sysconf = lambda name: 2**63 - 1 if 'OPEN_MAX' in name else real(name)"
    run_in_workers(code, tmp_path, monkeypatch)
    assert (await ask(api, "2d6"))["mean"] == pytest.approx(7)


async def test_a_worker_that_cannot_start_is_a_fault_and_not_a_busy_service(api, tmp_path, monkeypatch, caplog):
    run_in_workers("import os; os._exit(1)", tmp_path, monkeypatch)
    assert (await ask(api, "2d6")).refused == (500, "internal")
    assert "WorkerDidNotStart" in caplog.text
