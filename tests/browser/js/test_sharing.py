"""Proof links, transcripts, and the host's calls for organisers."""


def test_a_proof_link_is_short_and_opens_the_receipt_without_a_seat(open_tab, start_service):
    service = start_service("--public-url", "https://dice.example")
    gm = service.create_table()
    tab = open_tab().sit({"link": f"{service.url}/table#{gm['table']}.{gm['token']}"})
    seq = tab.roll()["seq"]
    link = tab.get("table.proofLink(seq)", seq=seq)
    assert link.startswith("https://dice.example/verify#p1.") and len(link) < 150
    opened = tab.get("new rb.Service(url).proof(rb.parseProofLink(link).token)", url=service.url, link=link)
    assert opened == tab.get("table.receipt(seq)", seq=seq)
    assert tab.get("failure(table.proofLink(99))")["code"] == "not_found"


def test_a_released_service_gives_the_long_link_and_has_only_a_host(open_tab, start_service, released_code):
    service = start_service(code=released_code)
    tab = open_tab().sit(service.create_table())
    link = tab.get("table.proofLink(seq)", seq=tab.roll()["seq"])
    assert tab.get("(await rb.decodeReceiptLink(link)).receipt.at(-1).kind", link=link) == "roll"
    assert tab.get("new rb.Host({ url, key }).organiser()", url=service.url, key=service.host_key) is None


def test_a_transcript_has_the_chosen_format_view_and_times(open_tab, gm):
    tab = open_tab().sit(gm)
    tab.roll(label="Open")
    last = tab.roll(label="Secret", visibility="gm")["record"]["time"]
    assert tab.get("(await table.transcript()).type").startswith("text/html")
    public, whole, later = (
        tab.get(f'(await table.transcript({{ format: "csv", {more} }})).text()')
        for more in ("", 'role: "gm"', f'role: "gm", since: new Date({last + 1})')
    )
    assert [("Open" in text, "Secret" in text) for text in (public, whole, later)] == [
        (True, False),
        (True, True),
        (False, False),
    ]


def test_an_organiser_is_added_edited_rekeyed_and_removed(open_tab, service):
    tab = open_tab()
    tab.run(
        """
        window.host = new rb.Host({ url, key });
        window.grant = await host.addOrganiser("Ada", { limit: 1 });
        window.ada = new rb.Host(grant.link);
        """,
        url=service.url,
        key=service.host_key,
    )
    table, id_ = tab.get('[(await ada.createTable({ name: "Den" })).table, grant.organiser]')
    described = {"organiser": id_, "name": "Ada", "limit": 1, "tables": [table]}
    assert tab.get("Promise.all([ada.organiser(), host.organiser(), host.organisers()])") == [
        described,
        None,
        [described],
    ]
    assert tab.get('failure(ada.createTable({ name: "More" }))')["code"] == "table_limit"
    assert tab.get("host.editOrganiser(grant.organiser, { limit: 2 })") == described | {"limit": 2}

    old, new, read = tab.get("[await ada.wall(), await ada.replaceWall(), await ada.wall()]")
    assert old["token"] != new["token"] and new == read

    tab.run("window.next = new rb.Host((await host.replaceOrganiserKey(grant.organiser)).link)")
    assert tab.get("[(await failure(ada.tables())).code, (await next.tables()).length]") == ["unauthorized", 1]
    tab.run("await host.removeOrganiser(grant.organiser)")
    assert tab.get("[(await failure(next.tables())).code, await host.organisers()]") == ["unauthorized", []]
