import pytest
from aiohttp import web

from rollbridge.client import BadLink, Refused, Seat, Unavailable, Unsound, open_proof
from rollbridge.client.sharing import proofs
from rollbridge.ledger.verifier import verify


async def test_a_short_link_opens_a_checked_receipt_with_any_later_reveal(gm):
    seq = (await gm.roll("1d20+100", visibility="gm")).record.seq
    link = await gm.proof_link(seq)
    assert len(link) < 100
    assert "1d20+100" not in str((await open_proof(link)).receipt)
    await gm.reveal(seq)
    proved = await open_proof(link)
    assert "1d20+100" in proved.report.roll
    assert proved.receipt == await gm.receipt(seq)
    assert verify(await gm.receipt_link(seq)).roll == proved.report.roll


async def test_what_opens_no_roll(gm):
    link = await gm.proof_link((await gm.roll("1d6")).record.seq)
    with pytest.raises(BadLink, match="not whole"):
        await open_proof(link[:-8])
    with pytest.raises(Refused, match="opens no roll"):
        await open_proof(link[:-8] + "a" * 8)
    with pytest.raises(Refused, match="is no roll"):
        await gm.proof_link(0)


async def test_a_host_can_neither_edit_the_roll_nor_send_another(gm, answering, monkeypatch):
    first, second = [(await gm.roll("1d6")).record.seq for _ in range(2)]
    link, edited = await gm.proof_link(first), await gm.receipt(first)

    async def opened(answer):
        return await open_proof(link.replace(gm.url, await answering(answer)))

    assert (await opened(edited)).report.sound
    edited["receipt"][-1]["roll"]["result"]["total"] = 7
    with pytest.raises(Unsound, match="not sound"):
        await opened(edited)
    with pytest.raises(Unsound, match="another roll"):
        await opened(await gm.receipt(second))
    with pytest.raises(Unavailable, match="not a receipt"):
        await opened({"hello": 1})
    monkeypatch.setattr(proofs, "MAX_RECEIPT_BYTES", 1 << 20)
    with pytest.raises(Unavailable, match="over 1 MiB"):
        await opened("x" * (1 << 20))


async def test_a_released_service_gives_the_long_link(start_service, released_code):
    async with Seat(start_service(code=released_code).create_table()["link"]) as gm:
        link = await gm.proof_link((await gm.roll("1d6")).record.seq)
    assert "/verify#r1." in link
    assert verify(link).sound


async def test_a_transcript_has_what_its_role_may_see(gm):
    await gm.roll("1d6", label="open")
    hidden = await gm.roll("1d6", label="secret", visibility="gm")

    async def text(**options):
        return b"".join([piece async for piece in gm.transcript(**options)]).decode()

    assert "secret" not in await text()
    later = await text(format="markdown", role="gm", after=hidden.record.seq - 1, zone="Asia/Tokyo")
    assert ("secret" in later, "open" in later, "Asia/Tokyo" in later) == (True, False, True)


async def test_a_transcript_that_breaks_off_raises(aiohttp_server):
    async def half(request):
        response = web.StreamResponse()
        await response.prepare(request)
        await response.write(b"<html>")
        request.transport.close()
        return response

    app = web.Application()
    app.router.add_get("/{path:.*}", half)
    seat = Seat(f"http://127.0.0.1:{(await aiohttp_server(app)).port}/table#{'a' * 32}.token")
    with pytest.raises(Unavailable, match="transcript broke off"):
        [piece async for piece in seat.transcript()]
    await seat._transport.close()
