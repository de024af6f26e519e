"""Short proof links and transcripts, on the pages."""

import csv
import io
from datetime import UTC, datetime, timedelta, timezone

import pytest
from playwright.sync_api import expect

from rollbridge.ledger.verifier import verify
from rollbridge.server.static.offline_verifier import verifier_page
from tests.browser.web.table_page import SMALL_PHONE, fair_roll, overflows, record


def proof_link(service, gm, formula="1d20"):
    return service.call(gm, "GET", f"/records/{fair_roll(service, gm, formula)}/proof")["link"]


def paste(page, text):
    page.get_by_label("Or paste").fill(text)


def saved(page, press):
    with page.expect_download() as download:
        press()
    return download.value.suggested_filename, download.value.path().read_bytes()


def test_a_short_link_shows_one_roll_to_a_stranger(service, sit, open_page):
    grant = service.create_table()
    gm = sit(grant, permissions=["clipboard-read", "clipboard-write"])
    gm.roll("1d4 + 4444")
    seq = gm.roll("2d20kh1 + 5")
    gm.card(seq).get_by_role("button", name="Verified").click()
    gm.confirm("Copy link")
    expect(gm.page.get_by_text("Proof link copied")).to_be_visible()
    link = gm.page.evaluate("navigator.clipboard.readText()")
    assert len(link) < 100

    page = open_page(link, viewport=SMALL_PHONE)
    expect(page.get_by_role("heading", name="These dice check out")).to_be_visible()
    expect(page.locator(".thrown .formula")).to_have_text(["2d20kh1 + 5"])
    expect(page.locator("main")).not_to_contain_text("4444")
    assert not overflows(page)
    name, receipt = saved(page, page.get_by_role("button", name="Save the receipt").click)
    assert name == f"receipt-{seq}.json"
    assert verify(receipt, table=grant["table"]).sound


def test_a_link_that_opens_nothing_says_why(service, open_page):
    gm = service.create_table()
    link, page = proof_link(service, gm), open_page(f"{service.url}/verify")
    title = page.locator(".verdict h2")
    page.route("**/v1/proof", lambda route: route.abort(), times=1)
    paste(page, f"Look at this ({link}).")
    expect(title).to_have_text("The roll could not be fetched")
    page.get_by_role("button", name="Try again").click()
    expect(title).to_have_text("These dice check out")
    paste(page, link[:-9])
    expect(title).to_have_text("This link opens no roll")
    paste(page, link.partition("p1.")[0] + "p1.")
    expect(title).to_have_text("This link is not complete")
    page.get_by_label("Something that you kept").fill(link)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("A short link holds no record")
    assert service.request("DELETE", f"/v1/tables/{gm['table']}", service.host_key)[0] == 204
    page.goto(link)
    expect(title).to_have_text("This link opens no roll")


def test_a_sound_receipt_of_another_roll_is_refused(service, open_page):
    gm, page = service.create_table(), open_page()
    link = proof_link(service, gm)
    later = service.call(gm, "GET", f"/records/{fair_roll(service, gm, '1d20')}/receipt")
    page.route("**/v1/proof", lambda route: route.fulfill(json=later))
    page.goto(link)
    expect(page.locator(".verdict h2")).to_have_text("The service sent another roll")


def test_a_hidden_rolls_link_opens_once_it_is_revealed(service, open_page):
    gm = service.create_table()
    seq = fair_roll(service, gm, "1d4 + 555", visibility="gm")
    page = open_page(service.call(gm, "GET", f"/records/{seq}/proof")["link"])
    expect(page.locator(".thrown")).to_contain_text("not revealed")
    fair_roll(service, gm, "1d6")
    service.call(gm, "POST", f"/records/{seq}/reveal", {})
    page.reload()
    expect(page.locator(".thrown .formula")).to_have_text("1d4 + 555")


@pytest.mark.parametrize(("where", "title"), [("saved", "needs its service"), ("served", "for another address")])
def test_a_link_is_fetched_only_by_its_own_services_page(service, start_service, open_page, tmp_path, where, title):
    link, file = proof_link(service, service.create_table()), tmp_path / "verifier.html"
    file.write_text(verifier_page(), "utf-8")
    page, requests = open_page(file.as_uri() if where == "saved" else f"{start_service().url}/verify"), []
    page.on("request", lambda request: requests.append(request.url))
    paste(page, link)
    expect(page.locator(".verdict h2")).to_contain_text(title)
    expect(page.get_by_role("link", name="Open the link")).to_have_attribute("href", link)
    assert not [url for url in requests if "/v1/" in url]


def transcript(seat, **choices):
    seat.click("Table")
    seat.click("Save a transcript")
    for label, choice in choices.items():
        control = seat.dialog.get_by_label(label.replace("_", " "), exact=True)
        control.fill(choice) if label == "Day" else control.select_option(choice)
    is_warned = seat.dialog.get_by_role("alert").is_visible()
    name, content = saved(seat.page, lambda: seat.confirm("Save"))
    return name, content.decode("utf-8-sig"), is_warned


def test_a_transcript_hides_what_is_hidden_unless_asked(service, sit):
    grant = service.create_table("The Den")
    mara = service.add_seat(grant)
    for seat, formula, visibility in (grant, "1d4+111", "public"), (grant, "1d4+222", "gm"), (mara, "1d4+333", "gm"):
        fair_roll(service, seat, formula, visibility=visibility)
    gm, player = sit(grant), sit(mara, viewport=SMALL_PHONE)

    def seen(seat, **choices):
        name, text, is_warned = transcript(seat, What_to_save="all", **choices)
        return name, [bonus for bonus in (111, 222, 333) if f"d4+{bonus}" in text], is_warned

    assert seen(gm) == ("The-Den.html", [111], False)
    assert seen(gm, Who_will_read_it="gm", Format="csv") == ("The-Den-private.csv", [111, 222, 333], True)
    assert seen(player, Who_will_read_it="player", Format="markdown") == ("The-Den-private.md", [111, 333], True)


def test_a_roll_after_midnight_belongs_to_the_evening_before(service, sit):
    grant = service.create_table()
    seq = fair_roll(service, grant, "1d20")
    rolled = datetime.fromtimestamp(record(service, grant, seq)["time"] // 1000, UTC)
    # In this zone the roll was made between one and two in the morning. Its name has the opposite sign.
    offset = (1 - rolled.hour + 12) % 24 - 12
    local = rolled.astimezone(timezone(timedelta(hours=offset)))
    evening = str(local.date() - timedelta(days=1))
    gm = sit(grant, timezone_id=f"Etc/GMT{-offset:+}")

    def times(**choices):
        name, text, _ = transcript(gm, Format="csv", **choices)
        return name, [row["time"] for row in csv.DictReader(io.StringIO(text)) if row["kind"] == "roll"]

    whole = f"Friday-{evening}.csv", [f"{local:%Y-%m-%d %H:%M:%S}"]
    assert times() == times(What_to_save="day", Day=evening) == whole
    assert times(What_to_save="day", Day=str(local.date()))[1] == []
    gm.page.clock.set_fixed_time(rolled + timedelta(hours=10))
    assert times() == whole
