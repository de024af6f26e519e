"""A user joins with an invite and a name, and never ends up with two seats."""

from playwright.sync_api import expect

from tests.browser.lost_replies import lose_replies


def invite_to(game, **terms):
    return game.call("gm", "POST", "/invites", terms)


def names_at(game):
    return [seat["name"] for seat in game.call("gm", "GET", "")["seats"]]


def open_unseated(game, name):
    game.grants[name] = {}
    return game.open(name)


def join_as(user, name):
    user.dialog.get_by_label("Your name").fill(name)
    user.dialog.get_by_role("button", name="Join").click()
    return user


def test_an_invite_gives_one_seat_whose_link_can_be_copied(new_game, version):
    game = new_game(version)
    invite, mara = invite_to(game, uses=1), open_unseated(game, "Mara")
    expect(mara.paste(f"<{invite['link']}>").dialog.get_by_label("Your name")).to_have_value("Mara")
    mara.dialog.get_by_role("button", name="Join").click()
    seat = mara.seated().roll("1d20")["record"]["seat"]

    mara.page.reload()
    mara.seated().type(f"/rb 1d20 # {invite['link']}")
    expect(mara.notices).to_contain_text("You already have a seat at this table")
    expect(mara.notices).to_contain_text("You sit at Friday as Mara")
    assert mara.seated().roll("1d20")["record"]["seat"] == seat
    assert names_at(game) == ["GM", "Mara"]

    mara.type("/rb join")
    mara.dialog.get_by_role("button", name="Copy my link").click()
    page, secret = mara.until("standin.copied").macro("return standin.copied").split("#")
    table, token = secret.split(".")
    assert page == f"{game.service.url}/table"
    assert (
        game.service.call({"table": table, "token": token}, "POST", "/rolls", {"formula": "1"})["record"]["seat"]
        == seat
    )
    assert token not in game.traffic
    assert invite["token"] not in game.traffic + mara.macro("return JSON.stringify(localStorage)")

    mara.type("/rb join")
    mara.dialog.get_by_role("button", name="Leave the table").click()
    assert token not in mara.until("!rollbridge.table").macro("return JSON.stringify(localStorage)")


def test_a_refused_name_spends_nothing_and_a_seat_from_the_page_can_be_used(new_game):
    game = new_game()
    invite, mara = invite_to(game), game.open("Mara")
    expect(mara.paste(invite["link"].rpartition(".")[0]).dialog).to_contain_text("not a whole invite")
    mara.paste(invite["link"])
    for name, advice in [("mara", "has that name"), (" ", "Type the name"), (mara.grant["link"], "That is a link")]:
        expect(join_as(mara, name).dialog).to_contain_text(advice)
    expect(mara.dialog).to_contain_text("Get my link")
    mara.dialog.get_by_role("button", name="Paste another link").click()
    mara.paste(mara.grant["link"]).seated()

    assert names_at(game) == ["GM", "Mara"]
    assert game.call("gm", "GET", "/invites")["invites"][0]["used"] == 0


def test_an_ended_invite_keeps_the_seat_at_another_table(new_game):
    game, other = new_game(), new_game()
    mara, used, withdrawn = game.sit("Mara"), invite_to(other, uses=1), invite_to(other)
    other.service.call({**other.grant("gm"), "token": used["token"]}, "POST", "/seats", {"name": "Mara"})
    other.call("gm", "DELETE", f"/invites/{withdrawn['invite']}")
    mara.type("/rb join")
    for invite, advice in [(used, "admitted all the people"), (withdrawn, "withdrawn")]:
        expect(join_as(mara.paste(invite["link"]), "Mara").dialog).to_contain_text(advice)
        expect(mara.dialog).to_contain_text("Get my link")

    assert mara.roll("1d20")["record"]["seat"] == mara.grant["seat"]


def test_a_lost_reply_gives_one_seat_even_after_a_reload(new_game):
    game = new_game()
    invite, mara = invite_to(game, uses=1), open_unseated(game, "Mara")
    is_cut = [True]
    lose_replies(mara.page, lambda _: is_cut[0])
    mara.macro("(await import('/modules/rollbridge/foundry/seat.js')).seat.timeout = 3000")
    expect(join_as(mara.paste(invite["link"]), "Red Mara").dialog).to_contain_text("Try again with the same name")
    assert names_at(game) == ["GM", "Red Mara"]

    is_cut[0] = False
    mara.page.reload()
    expect(mara.paste(invite["link"]).dialog.get_by_label("Your name")).to_have_value("Red Mara")
    mara.dialog.get_by_role("button", name="Join").click()
    mara.seated()
    assert names_at(game) == ["GM", "Red Mara"]


def test_a_removed_seat_or_a_spectators_can_be_replaced(new_game):
    game = new_game()
    watching, playing, mara = invite_to(game, role="spectator"), invite_to(game), open_unseated(game, "Mara")
    join_as(mara.paste(watching["link"]), "Watcher").seated().type(f"/rb {playing['link']}")
    seat = join_as(mara, "Mara").until("rollbridge.table.role === 'player'").macro("return rollbridge.table.seat")
    game.call("gm", "DELETE", f"/seats/{seat}")
    mara.until("rollbridge.table.state === 'closed'").type(f"/rb {playing['link']}")

    expect(mara.dialog).to_contain_text("no longer works")
    assert join_as(mara, "Mara").seated().macro("return rollbridge.table.seat") != seat


def test_a_seats_token_is_not_sent_to_an_invites_other_address(new_game):
    game = new_game()
    mara, reached = game.sit("Mara"), []
    mara.page.on("request", lambda request: reached.append(request.url))
    mara.page.on("websocket", lambda socket: reached.append(socket.url))
    mara.type(f"/rb {invite_to(game)['link'].replace('127.0.0.1', 'localhost')}")

    expect(mara.dialog).to_contain_text("If your GM says that the table has moved")
    assert not [url for url in reached if "localhost" in url]
