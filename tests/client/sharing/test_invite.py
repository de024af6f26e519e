import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from rollbridge.client import BadLink, Invite, Refused, Seat
from tests.client.test_resending import with_reply_lost


async def refusal_of(link, name):
    async with Invite(link) as invite:
        with pytest.raises(Refused) as refused:
            await invite.accept(name)
    return refused.value


async def test_an_invite_from_making_to_withdrawal(gm):
    end = datetime.now(UTC).replace(microsecond=0) + timedelta(hours=2)
    made = await gm.invite(uses=3, role="spectator", expires=end)
    async with Invite(made.link) as invite, Seat((await invite.accept("Mara")).link) as mara:
        assert mara.info.you.role == "spectator"
    (listed,) = await gm.invites()
    assert (listed.invite, listed.used, listed.uses, listed.expires) == (made.invite, 1, 3, end.timestamp() * 1000)
    assert (await refusal_of(made.link, "mara")).code == "name_taken"

    await gm.withdraw_invite(made.invite)
    assert await gm.invites() == []
    assert "withdrawn" in str(await refusal_of(made.link, "Tom"))


async def test_a_length_of_time_counts_from_now(gm):
    before = datetime.now(UTC)
    made = await gm.invite(expires=timedelta(days=3))
    start = datetime.fromtimestamp(made.expires / 1000, UTC) - timedelta(days=3)
    assert before - timedelta(milliseconds=1) <= start <= datetime.now(UTC)


async def test_lost_replies_make_one_invite_and_spend_its_last_use_once(service, relay):
    async with Seat(relay.link(service.create_table())) as gm:
        made = await with_reply_lost(relay, gm.invite(uses=1))
        assert len(await gm.invites()) == 1
        async with Invite(made.link) as invite:
            grant = await with_reply_lost(relay, invite.accept("Mara"))
        assert [seat.seat for seat in (await gm.refresh()).seats][1:] == [grant.seat]
        assert (await refusal_of(made.link, "Tom")).reason == "used_up"


async def test_accepting_again_after_a_cancellation_gets_the_same_seat(service, relay):
    made = service.call(service.create_table(), "POST", "/invites", {"uses": 1})
    async with Invite(made["link"].replace(service.url, relay.url)) as invite:
        relay.lose("replies", b"201 Created")
        accepting = asyncio.create_task(invite.accept("Mara"))
        await relay.lost.wait()
        accepting.cancel()
        await asyncio.wait([accepting])
        async with Seat((await invite.accept("Mara")).link) as mara:
            assert [seat.name for seat in mara.info.seats] == ["GM", "Mara"]


async def test_the_seat_has_the_address_that_worked(start_service):
    service = start_service("--public-url", "https://dice.example")
    made = service.call(service.create_table(), "POST", "/invites", {})
    async with Invite(made["link"].replace("https://dice.example", service.url)) as invite:
        assert (await invite.accept("Mara")).link.startswith(f"{service.url}/table#")


def test_an_invite_and_a_seats_link_are_told_apart():
    rest = f"#{'a' * 32}.{'b' * 64}"
    with pytest.raises(BadLink, match="That is a seat's link"):
        Invite(f"http://dice.example/table{rest}")
    with pytest.raises(BadLink, match="That is an invite"):
        Seat(f"http://dice.example/join{rest}")
    with pytest.raises(BadLink, match="not an invite"):
        Invite("http://dice.example/join")
