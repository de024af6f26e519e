"""Invites, and the links that the library tells apart."""

import pytest
import segno

from tests.browser.lost_replies import lose_replies

TABLE = "ab" * 16


def names_at(service, gm):
    return [seat["name"] for seat in service.call(gm, "GET", "")["seats"]]


def test_each_kind_of_link_is_read_and_no_error_repeats_its_secret(open_tab):
    tab, url = open_tab(), "https://dice.example/dice"
    invite, seat = f"{url}/join#{TABLE}.s3cret", f"{url}/table#{TABLE}.s3cret"
    assert tab.get("rb.parseInviteLink(text)", text=f"<{invite}>.") == {"url": url, "table": TABLE, "token": "s3cret"}
    cut_short = f"{url}/join#abc"
    assert tab.get("texts.map(rb.isInviteLink)", texts=[invite, cut_short, seat, "join"]) == [True, True, False, False]
    assert tab.get("rb.parseProofLink(text)", text=f"({url}/verify#p1.Ab9)") == {"url": url, "token": "Ab9"}
    assert tab.get("rb.parseProofLink(text)", text=f"{url}/verify#r1.Ab9") is None
    for link in (f"{url}/wall#0f", f"{url}/wall-overlay?fade=5#0f."):
        assert tab.get("rb.parseWallLink(link)", link=link) == {"url": url, "token": "0f"}
    for parser, text, advice in [
        ("parseLink", invite, "That is an invite"),
        ("parseInviteLink", seat, "That is a seat's link"),
        ("parseInviteLink", f"{url}/join#s3cret", "not a whole invite"),
        ("parseWallLink", seat, "not a wall's link"),
    ]:
        error = tab.get("failure((async () => rb[parser](text))())", parser=parser, text=text)
        assert (error["code"], advice in error["message"], "s3cret" in error["message"]) == ("bad_link", True, False)


def test_an_invite_is_made_once_listed_drawn_and_withdrawn(open_tab, gm):
    tab = open_tab().sit(gm)
    statuses = lose_replies(tab.page, lambda number: number == 0)
    expires = tab.get("Date.now() + 60_000")
    made = tab.get('table.invite({ uses: 2, role: "spectator", expires: new Date(expires) })', expires=expires)
    assert statuses == [201, 200]
    assert tab.get("table.invites()") == [
        {"invite": made["invite"], "role": "spectator", "by": gm["seat"], "expires": expires, "used": 0, "uses": 2}
    ]
    drawn = segno.make_qr(made["link"], error="m", mask=2, encoding="utf-8").matrix
    assert tab.get("table.qrCode(link)", link=made["link"]) == ["".join(map(str, row)) for row in drawn]

    assert tab.get("(await table.withdrawInvite(id), table.invites())", id=made["invite"]) == []
    refusal = tab.get('failure(rb.acceptInvite(link, "Mara"))', link=made["link"])
    assert (refusal["code"], "withdrawn" in refusal["message"]) == ("unauthorized", True)


def test_a_guest_gets_a_link_at_the_invites_own_address_or_is_told_why_not(open_tab, start_service):
    service = start_service("--public-url", "https://dice.example")
    gm = service.create_table()
    invite = service.call(gm, "POST", "/invites", {"uses": 2})
    tab, parts = open_tab(), {"url": service.url, "table": gm["table"], "token": invite["token"]}
    grant = tab.get('rb.acceptInvite(parts, " Mara ")', parts=parts)
    assert grant["link"] == f"{service.url}/table#{gm['table']}.{grant['token']}"
    assert tab.sit(grant).get("[table.role, table.seats.at(-1).name]") == ["player", "Mara"]

    def refusal(name):
        error = tab.get("failure(rb.acceptInvite(parts, name))", parts=parts, name=name)
        return error["code"], error["reason"]

    assert (refusal("Mara"), refusal(" ")) == (("name_taken", None), ("bad_request", None))
    tab.get('rb.acceptInvite(parts, "Tom")', parts=parts)
    assert refusal("Ines") == ("unauthorized", "used_up")


def leave_unanswered(tab, link):
    """Take a seat as Mara, lose every reply, and reload."""
    statuses = lose_replies(tab.page, lambda _: outage)
    outage = [True]
    error = tab.get('failure(rb.acceptInvite(link, "Mara", { timeout: 3000 }))', link=link)
    assert (error["code"], statuses[0]) == ("unreachable", 201)
    outage.clear()
    tab.reload()


@pytest.mark.parametrize("subtle", [True, False])
def test_a_seat_whose_reply_was_lost_is_found_after_a_reload(open_tab, service, gm, subtle):
    tab, link = open_tab(subtle=subtle), service.call(gm, "POST", "/invites", {"uses": 1})["link"]
    leave_unanswered(tab, link)
    grant = tab.get('rb.acceptInvite(link, "mara")', link=link)
    assert service.call(grant, "GET", "")["you"]["role"] == "player"
    assert names_at(service, gm) == ["GM", "Mara"]
    # Once it has been answered, the browser keeps nothing that would give the seat to its next user.
    assert tab.get('failure(rb.acceptInvite(link, "Mara"))', link=link)["reason"] == "used_up"


def test_a_guest_can_join_again_once_their_lost_seat_is_removed(open_tab, service, gm):
    tab, link = open_tab(), service.call(gm, "POST", "/invites", {})["link"]
    leave_unanswered(tab, link)
    lost = service.call(gm, "GET", "")["seats"][-1]["seat"]
    service.call(gm, "DELETE", f"/seats/{lost}")
    assert tab.get('rb.acceptInvite(link, "Mara")', link=link)["seat"] != lost
    assert names_at(service, gm) == ["GM", "Mara"]


def test_a_callers_own_id_resends_and_broken_storage_keeps_nobody_out(open_tab, service, gm):
    tab, link = open_tab(), service.call(gm, "POST", "/invites", {})["link"]
    first, again = (tab.get('rb.acceptInvite(link, "Mara", { id })', link=link, id="5" * 32) for _ in range(2))
    assert first == again
    tab.get('rb.acceptInvite(link, "Tom", { storage: { get() { throw new Error("full"); } } })', link=link)
    assert names_at(service, gm) == ["GM", "Mara", "Tom"]
