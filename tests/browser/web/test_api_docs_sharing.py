"""The routes of invites, organisers and sharing at `/docs`, in a browser."""

from tests.browser.web.test_api_docs import DocsPage
from tests.harness.service import HOST_KEY


def test_their_examples_work_as_given_and_ask_before_they_stop_anything(service, open_page):
    gm = service.create_table("Den", "roll20")
    docs = DocsPage(open_page(), service.url)

    def send(name, *, asks=False):
        if asks:
            docs.page.once("dialog", lambda dialog: dialog.dismiss())
            docs.expect_refusal(name, "Nothing was sent.")
            docs.page.once("dialog", lambda dialog: dialog.accept())
        reply = docs.execute(name)
        docs.page.locator(f".opblock[id$='-{name}'] .opblock-summary-control").click()
        return reply

    docs.use(gm["link"], "You are GM")
    docs.expect_refusal("open_proof_link", "Get a short link on this page first")
    for name in "roll", "make_proof_link", "open_proof_link", "write_transcript":
        send(name)
    invite = send("make_invite").json()
    docs.use(invite["link"], "will use that invite")
    assert send("add_seat").request.headers["authorization"] == f"Bearer {invite['token']}"
    docs.use(gm["link"], "You are GM")
    assert send("withdraw_invite", asks=True).url.endswith(invite["invite"])

    docs.use(f"{service.url}/host#{HOST_KEY}", "The host's routes")
    send("add_organiser")
    for name in "replace_organiser_key", "replace_wall_token":
        send(name, asks=True)
    assert send("read_wall").json()["name"] == "Saturday morning"
    send("remove_organiser", asks=True)
