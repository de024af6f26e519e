"""The GM's invites, under Table."""

import base64

import pytest
import zxingcpp
from playwright.sync_api import expect

from rollbridge.server.runtime.urls import urls_at
from tests.browser.web.browser_state import come_back
from tests.browser.web.table_page import SMALL_PHONE, overflows, shown_link

GREYS = """async (png) => {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (one) => one.charCodeAt(0))]));
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const greens = canvas.getImageData(0, 0, image.width, image.height).data.filter((_, at) => at % 4 === 1);
  return [image.height, image.width, btoa(Array.from(greens, (one) => String.fromCharCode(one)).join(""))];
}"""
PUBLIC = "https://dice.example/play"


def scan(page):
    """What a camera would read from the screen."""
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    height, width, greys = page.evaluate(GREYS, base64.b64encode(page.screenshot()).decode())
    image = memoryview(base64.b64decode(greys)).cast("B", (height, width))
    return [code.text for code in zxingcpp.read_barcodes(image, zxingcpp.BarcodeFormat.QRCode, try_invert=False)]


def invite_link(gm):
    expect(gm.dialog.get_by_role("img", name="QR code")).to_be_visible()
    return gm.dialog.get_by_label("Invite link").input_value()


def join(service, link, name):
    table, token = link.partition("#")[2].split(".")
    return service.request("POST", f"/v1/tables/{table}/seats", token, {"name": name})[0]


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("viewport", [SMALL_PHONE, {"width": 1280, "height": 720}], ids=["phone", "laptop"])
def test_one_tap_shows_a_code_that_scans(start_service, sit, theme, viewport):
    service = start_service("--public-url", PUBLIC)
    link = service.create_table()["link"].replace(PUBLIC, service.url)
    gm = sit({"link": link}, color_scheme=theme, viewport=viewport, permissions=["clipboard-read", "clipboard-write"])
    gm.click("Make an invite")
    [scanned] = scan(gm.page)
    assert scanned.startswith(f"{PUBLIC}/join#")
    assert not overflows(gm.page)
    gm.confirm("Copy link")
    expect(gm.page.get_by_text("Invite copied")).to_be_visible()
    assert gm.page.evaluate("navigator.clipboard.readText()") == scanned
    assert join(service, scanned, "Mara") == 201
    expect(gm.dialog).to_contain_text("Just joined: Mara")


def test_an_invite_keeps_its_terms_outlasts_a_reload_and_ends(service, sit):
    grant = service.create_table()
    gm = sit(grant)
    gm.page.get_by_text("Invite options").click()
    gm.page.get_by_label("People admitted").fill("2")
    gm.page.get_by_label("They join as").select_option("Spectators")
    gm.page.get_by_label("It lasts").select_option("A week")
    gm.click("Make an invite")
    link = invite_link(gm)
    [made] = service.call(grant, "GET", "/invites")["invites"]
    created = service.call(grant, "GET", "/records?limit=1")["entries"][0]["record"]["time"]
    assert (made["uses"], made["role"], (made["expires"] - created) // 3_600_000) == (2, "spectator", 7 * 24)

    gm.page.reload()
    assert join(service, link, "Cam") == 201
    gm.click("Table")
    expect(gm.page.get_by_label("Invites")).to_contain_text("1 of 2 joined")
    gm.click("Show invite 1")
    assert invite_link(gm) == link
    assert join(service, link, "Dee") == 201
    expect(gm.dialog).to_contain_text("admits nobody more")
    expect(gm.dialog).to_contain_text("Just joined: Dee")
    expect(gm.page.get_by_label("Invites").locator("li")).to_have_count(0)


def test_share_hands_the_link_to_the_device(service, sit):
    gm = sit(service.create_table())
    gm.page.evaluate("() => void (navigator.share = async (data) => void (window.shared = data))")
    gm.click("Make an invite")
    link = invite_link(gm)
    gm.confirm("Share")
    assert gm.page.evaluate("shared") == {"title": "Join Friday", "url": link}


def test_withdrawing_and_forgetting(service, sit):
    grant = service.create_table()
    gm, player = sit(grant), sit(service.add_seat(grant))
    player.click("Table")
    expect(player.page.get_by_role("button", name="Get my link")).to_be_visible()
    expect(player.page.get_by_role("heading", name="Invite")).to_have_count(0)
    links = []
    for words in "Make an invite", "Make another invite":
        gm.click(words)
        links.append(invite_link(gm))
        gm.confirm("Close")
    service.call(grant, "POST", "/invites", {})
    come_back(gm.page)
    expect(gm.page.get_by_label("Invites").locator("li").nth(2)).to_contain_text("made elsewhere")
    gm.click("Withdraw invite 1")
    gm.confirm("Withdraw the invite")
    expect(gm.page.get_by_label("Invites").locator("li")).to_have_count(2)
    assert [join(service, link, "Tom") for link in links] == [401, 201]

    token = links[1].rpartition(".")[2]
    assert token in gm.page.evaluate("JSON.stringify(localStorage)")
    gm.click("Forget it here")
    gm.confirm("Forget it")
    expect(gm.page.get_by_role("link", name="Host a table")).to_be_visible()
    assert token not in gm.page.evaluate("JSON.stringify(localStorage)")


def test_a_local_invite_says_what_to_do_and_follows_the_service_onto_the_network(start_service, sit):
    service = start_service()
    if not (network := urls_at("0.0.0.0", service.port)[1:]):
        pytest.skip("needs a network address")
    grant = service.create_table()
    gm = sit(grant)
    gm.click("Make an invite")
    expect(gm.dialog).to_contain_text('make run ARGS="--host 0.0.0.0"')
    moved = invite_link(gm).replace(service.url, network[0])

    service.stop()
    service.command += ["--host", "0.0.0.0"]
    service.start()
    expect(gm.dialog.get_by_label("Invite link")).to_have_value(moved)
    expect(gm.dialog).not_to_contain_text("only on this computer")
    assert scan(gm.page) == [moved]
    assert join(service, moved, "Mara") == 201
    gm.confirm("Close")
    gm.click("Get my link")
    assert shown_link(gm.page) == grant["link"].replace(service.url, network[0])
