"""The host's page, for a host who has organisers and for an organiser."""

from playwright.sync_api import expect

from tests.browser.organiser import Organiser
from tests.browser.web.browser_state import come_back
from tests.browser.web.table_page import shown_link

KEY_FIELD = "The host’s link or key"


def host_link(service):
    return f"{service.url}/host#{service.host_key}"


def title(page):
    return page.get_by_role("heading", level=1)


def tables(page):
    return page.get_by_role("list", name="Tables").get_by_role("heading")


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def wall_link(page, which):
    group = page.get_by_role("group", name=which)
    group.get_by_role("button", name="Show").click()
    return group.get_by_label("Link", exact=True).input_value()


def test_an_organiser_is_added_limited_given_a_new_link_and_removed(start_service, open_page):
    service, name = start_service(), "<b>Ada</b>"
    service.create_table("The host’s own")
    host = open_page(host_link(service))
    press(host, "Add an organiser")
    host.get_by_label("Organiser’s name").fill(name)
    host.get_by_label("Most tables").fill("1")
    press(host, "Add and get their link")
    expect(host.get_by_role("dialog")).to_have_accessible_name("The organiser’s link")
    ada = open_page(shown_link(host))
    expect(title(ada)).to_have_text(f"{name} Organiser")
    expect(ada.get_by_text("You have 0 tables, and may make 1 more.")).to_be_visible()
    expect(ada.get_by_role("heading", name="Organisers")).to_have_count(0)

    ada.get_by_label("Name", exact=True).fill("Attic")
    press(ada, "Create table")
    gm = shown_link(ada)
    expect(tables(ada)).to_have_text(["Attic"])
    expect(ada.get_by_text("You have 1 table, and the host allows you 1.")).to_be_visible()
    ada.get_by_label("Name", exact=True).fill("Cellar")
    press(ada, "Create table")
    expect(ada.get_by_role("alert")).to_contain_text("You may have 1 table")

    come_back(host)
    expect(host.get_by_role("list", name="Organisers")).to_contain_text("1 table of 1 allowed")
    press(host, f"See tables: {name}")
    expect(tables(host)).to_have_text(["Attic"])
    expect(host.get_by_role("list", name="Tables")).to_contain_text(f"organised by {name}")
    press(host, f"Edit: {name}")
    host.get_by_label("Organiser’s name").fill("Ada")
    host.get_by_label("Most tables").fill("3")
    press(host, "Save")
    expect(host.get_by_role("list", name="Organisers")).to_contain_text("1 table of 3 allowed")
    come_back(ada)
    expect(ada.get_by_text("may make 2 more")).to_be_visible()

    press(host, "New link: Ada", "Issue the link")
    expect(host.get_by_role("dialog")).to_have_accessible_name("The organiser’s link")
    come_back(ada)
    expect(ada.get_by_role("alert")).to_contain_text("replaced or removed this organiser’s key")
    ada.get_by_label(KEY_FIELD).fill(shown_link(host))
    press(ada, "Open")
    expect(tables(ada)).to_have_text(["Attic"])
    expect(ada.get_by_text("Only this tab")).to_have_count(0)

    press(host, "Remove: Ada", "Remove the organiser")
    expect(tables(host)).to_have_text(["Attic", "The host’s own"])
    come_back(ada)
    expect(ada.get_by_label(KEY_FIELD)).to_be_visible()
    ada.goto(gm)
    expect(ada.get_by_role("heading", name="Attic")).to_be_visible()


def test_an_organiser_whose_reply_was_lost_is_not_added_twice(service, open_page):
    host = open_page(host_link(service))
    press(host, "Add an organiser")

    def lose_reply(route):
        if route.request.method != "POST":
            return route.fallback()
        route.fetch()
        return route.abort("connectionreset")

    host.route("**/v1/organisers", lose_reply)
    host.get_by_label("Organiser’s name").fill("Lost")
    press(host, "Add and get their link")
    expect(host.get_by_role("alert")).to_contain_text("Cannot reach")
    press(host, "Add and get their link")
    expect(host.get_by_role("alert")).to_contain_text("press New link")
    press(host, "Cancel")
    expect(host.get_by_role("button", name="New link: Lost")).to_have_count(1)


def test_the_walls_links_are_shown_opened_replaced_and_forgotten(service, open_page):
    organiser = Organiser(service)
    page, old = open_page(organiser.link), organiser.wall()
    assert (wall_link(page, "The page"), wall_link(page, "The overlay")) == (old["link"], old["overlay"])
    with page.context.expect_page() as opened:
        press(page, "Open the wall")
    expect(title(opened.value)).to_have_text("Dragonmeet")

    press(page, "Replace the wall’s links", "Replace both links")
    expect(opened.value.get_by_role("alert")).to_contain_text("has been replaced")
    assert wall_link(page, "The page") == organiser.wall()["link"] != old["link"]

    assert old["token"] in page.evaluate("JSON.stringify(localStorage)")
    press(page, "Forget the key", "Forget it")
    expect(page.get_by_label(KEY_FIELD)).to_be_visible()
    stored = page.evaluate("JSON.stringify(localStorage)")
    assert organiser.key not in stored and old["token"] not in stored


def test_a_second_key_stays_in_its_tab_until_it_is_chosen(service, open_page):
    organiser = Organiser(service, "Ada")
    host = open_page(host_link(service))
    expect(host.get_by_role("heading", name="Organisers")).to_be_visible()
    ada = open_page(organiser.link, beside=host)
    expect(ada.get_by_text("already remembers the host’s key")).to_be_visible()
    for page, name in ((ada, "Ada Organiser"), (host, "Host")):
        page.reload()
        expect(page.get_by_role("heading", name="New table")).to_be_visible()
        expect(title(page)).to_have_text(name)
    assert organiser.key not in ada.url + ada.evaluate("JSON.stringify(localStorage)")

    press(ada, "Remember this key instead", "Remember this key")
    expect(title(host)).to_have_text("Ada Organiser")
    expect(ada.get_by_role("button", name="Forget the key")).to_be_visible()
    assert service.host_key not in ada.evaluate("JSON.stringify(localStorage)")

    host.goto(host_link(service))
    expect(host.get_by_text("already remembers the key of the organiser “Ada”")).to_be_visible()
    press(host, "Go back to the remembered key")
    expect(title(host)).to_have_text("Ada Organiser")


def test_forgetting_the_key_closes_a_tab_that_has_another(service, open_page):
    host = open_page(host_link(service))
    expect(host.get_by_role("heading", name="Organisers")).to_be_visible()
    ada = open_page(Organiser(service, "Ada").link, beside=host)
    expect(title(ada)).to_have_text("Ada Organiser")
    press(host, "Forget the key", "Forget it")
    expect(ada.get_by_label(KEY_FIELD)).to_be_visible()
    ada.reload()
    expect(ada.get_by_label(KEY_FIELD)).to_be_visible()
