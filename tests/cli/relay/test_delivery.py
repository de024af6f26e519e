"""Each card is posted once and in order, whichever process stops and whenever."""

import shutil
import signal
from datetime import datetime

import pytest

from tests.cli.relay.stand_in import PATH, Discord, as_read
from tests.harness.processes import PATIENCE, press_ctrl_c, wait_for


def test_the_first_run_starts_from_now_and_later_ones_go_on(roll, discord, start_relay):
    roll()
    start_relay().kill()
    missed = [roll() for _ in range(25)]
    relay = start_relay("--after", 0)
    discord.card(missed[-1])
    assert relay.stop() == 0
    assert "not the first run" in relay.output
    last = roll()
    start_relay()
    discord.card(last)
    assert discord.seqs == [*missed, last]


def test_an_earlier_start(service, gm, roll, discord, start_relay):
    first, second = roll(), roll()
    relay = start_relay("--after", first)
    discord.card(second)
    relay.stop()
    made = service.call(gm, "GET", "/records")["entries"][second]["record"]["time"]
    wait_for(lambda: datetime.now().timestamp() * 1000 > made + 1)
    third = roll()
    start_relay("--reset", "--since", made + 1)
    discord.card(third)
    assert discord.seqs == [second, third]


def test_a_second_relay_is_kept_out_but_another_thread_is_not(roll, discord, start_relay):
    start_relay()
    second = start_relay(url=f"{discord.url}?wait=true", ready_text="")
    assert second.ended() == 7
    assert "Another relay" in second.output
    start_relay(url=f"{discord.url}?thread_id=5")
    roll()
    wait_for(lambda: len(discord.messages) == 2)
    assert sorted("thread_id" in query for query in discord.queries) == [False, True]


@pytest.mark.parametrize("posted", [True, False])
def test_a_relay_killed_with_a_message_in_flight_sends_it_again_marked(posted, roll, discord, start_relay):
    relay = start_relay()
    discord.card(before := roll())
    discord.faults.append(discord.hold(posted=posted))
    in_flight = roll()
    assert discord.holding.wait(PATIENCE)
    after = roll()
    relay.kill()
    start_relay()
    discord.card(after)
    assert discord.seqs == [before, *[in_flight] * posted, f"{in_flight}?", after]


@pytest.mark.parametrize("ctrl_c", [True, False])
def test_a_relay_that_is_asked_to_stop_waits_for_the_reply(ctrl_c, roll, discord, start_relay):
    relay = start_relay()
    discord.faults.append(discord.hold(posted=True))
    in_flight = roll()
    assert discord.holding.wait(PATIENCE)
    press_ctrl_c(relay.process) if ctrl_c else relay.process.send_signal(signal.SIGTERM)
    wait_for(lambda: "Stopping" in relay.output)
    discord.release.set()
    assert relay.ended() == (130 if ctrl_c else 0)
    start_relay()
    discord.card(after := roll())
    assert discord.seqs == [in_flight, after]


def test_a_lost_reply_and_a_failure_that_may_have_posted_are_marked(roll, discord, start_relay):
    relay = start_relay()
    discord.faults.append(discord.lose_reply)
    lost = roll()
    wait_for(lambda: len(discord.seqs) == 2)
    discord.faults.extend([discord.answer(502, f"<html>{PATH}".encode()), discord.answer(503)])
    discord.card(failed := roll())
    discord.faults.append(discord.answer(503))
    discord.card(unsent := roll())
    assert discord.seqs == [lost, f"{lost}?", f"{failed}?", unsent]
    assert "may have been posted" in relay.output


def test_a_reply_that_is_not_http_does_not_show_the_url(roll, discord, start_relay):
    relay = start_relay()
    discord.faults.append(lambda request: request.wfile.write(f"{request.path}\r\n\r\n".encode()))
    discord.card(roll())
    assert "No reply came" in relay.output


def test_it_catches_up_after_discord_was_away_within_the_rate_limit(roll, discord, start_relay):
    discord.limit, discord.window = 2, 0.5
    relay = start_relay()
    discord.stop()
    seqs = [roll() for _ in range(130)]
    wait_for(lambda: "cannot be reached" in relay.output)
    discord.start()
    discord.card(seqs[-1])
    assert discord.seqs == seqs
    assert set(discord.statuses) == {200}
    assert len(discord.messages) < len(seqs) / 3


def test_a_429_is_waited_out_even_across_a_restart(roll, discord, start_relay):
    relay = start_relay()
    discord.faults.append(discord.global_limit(1.5))
    discord.card(first := roll())
    discord.faults.append(discord.global_limit(6))
    second = roll()
    wait_for(lambda: "Waiting 6 seconds" in relay.output)
    relay.kill()
    start_relay()
    discord.card(second)
    assert (discord.seqs, discord.statuses.count(429)) == ([first, second], 2)


def test_waits_that_are_nonsense_do_not_stop_it(roll, discord, start_relay):
    start_relay()
    discord.faults.extend(
        [discord.answer(429, {"retry_after": "NaN"}, **{"Retry-After": "-1"}), discord.answer(429, [])]
    )
    discord.card(seq := roll())
    assert discord.seqs == [seq]


def test_it_outlasts_the_service_and_waits_for_it_at_a_later_start(service, roll, discord, start_relay):
    relay = start_relay()
    discord.card(first := roll())
    service.kill()
    wait_for(lambda: "no connection" in relay.output or "Trying again" in relay.output)
    service.start()
    discord.card(second := roll())
    relay.stop()
    third = roll()
    service.kill()
    start_relay(ready_text="Trying again")
    service.start()
    discord.card(third)
    assert discord.seqs == [first, second, third]


def test_a_refused_card_gives_way_to_a_notice_and_spares_the_others_in_its_message(roll, discord, start_relay):
    discord.limit = 1  # The cards after the first must wait, and so share a message.
    discord.blocked_words.append("forbidden")
    seqs = [roll(purpose=purpose) for purpose in ("one", "two", "forbidden", "four")]
    relay = start_relay("--after", 0)
    discord.card(seqs[-1])
    assert (discord.seqs, discord.statuses.count(400)) == (seqs, 2)
    assert [embed["title"] for embed in discord.embeds][1:3] == ["GM: two", f"Record {seqs[2]} is not shown"]
    assert "Check this roll" in as_read(discord.embeds[2])
    assert f"refused the card of record {seqs[2]} (HTTP 400, code 200000" in relay.output


@pytest.mark.parametrize(
    ("status", "body", "words"),
    [
        (404, {"message": "Unknown Webhook", "code": 10015}, "It was deleted"),
        (401, {"message": f"Invalid {PATH}", "code": 50027}, "not copied whole"),
        (400, {"code": 220001}, "thread_id"),
        (403, b"<html>", "even a plain notice"),
        (307, None, "redirects"),
    ],
)
def test_a_webhook_that_does_not_work_ends_it_and_loses_nothing(status, body, words, roll, discord, start_relay):
    elsewhere = Discord().start()
    try:
        relay = start_relay()
        discord.faults.extend([discord.answer(status, body, Location=elsewhere.url)] * 5)
        seq = roll()
        assert relay.ended() == 5
    finally:
        elsewhere.stop()
    assert words in relay.output
    assert f"--after {seq - 1}" in relay.output
    assert (len(discord.statuses), elsewhere.statuses) == (3 if status == 403 else 1, [])
    discord.faults.clear()
    start_relay()
    discord.card(seq)
    assert discord.seqs == [seq]


def test_a_removed_seat_ends_it_and_another_link_goes_on(service, gm, roll, discord, start_relay):
    spectator = service.add_seat(gm, "Discord", "spectator")
    relay = start_relay(link=spectator["link"])
    discord.card(first := roll())
    service.call(gm, "DELETE", f"/seats/{spectator['seat']}")
    assert (relay.ended(), start_relay(link=spectator["link"], ready_text="").ended()) == (6, 6)
    assert "removed" in relay.output
    second = roll()
    start_relay()
    discord.card(second)
    assert discord.seqs == [first, second]


def test_a_log_that_went_back_ends_it_until_it_is_reset(service, roll, discord, start_relay, tmp_path):
    service.stop()
    shutil.copytree(service.data_dir, tmp_path / "old")
    service.start()
    relay = start_relay()
    lost = [roll(), roll()]
    discord.card(lost[-1])
    service.stop()
    shutil.rmtree(service.data_dir)
    shutil.copytree(tmp_path / "old", service.data_dir)
    service.start()
    assert relay.ended() == 4
    assert "no longer holds" in relay.output
    assert start_relay(ready_text="").ended() == 4
    for _ in range(4):  # The new log is now the longer one.
        roll()
    assert start_relay(ready_text="").ended() == 4
    start_relay("--reset")
    discord.card(last := roll())
    assert discord.seqs == [*lost, last]
