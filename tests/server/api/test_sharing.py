"""Short proof links, and transcripts."""

import csv
import html
import io
import json
import re
from datetime import UTC, datetime

import pytest
from markdown_it import MarkdownIt

from rollbridge.ledger.verifier import verify
from rollbridge.protocol.links import ProofLink

NASTY = [
    "<script>alert(1)</script> &amp; <b>",
    "**a** _b_ `c` [d](http://e.example) ![f](g) ~~h~~ \\* www.i.example <http://j.example> a@k.example",
    '=HYPERLINK("http://e.example")',
    "+1;=2+3;@SUM(A1)",
    " -1\n=2",
]


async def transcript(seat, **query):
    reply = await seat.call("GET", "/transcript", params=query)
    assert reply.status == 200, reply.body
    return reply.body.decode("utf-8-sig")


async def test_a_short_link_opens_one_receipt_without_a_seat(api):
    gm = await api.table()
    mara = await gm.seat()
    await mara.roll(label="Another")
    seq = (await gm.roll("100x 4d6kh3", system="roll20-macro", visibility="gm"))["record"]["seq"]
    proof = await mara.call("GET", f"/records/{seq}/proof")
    assert ProofLink.parse(f"({proof['link']}).") == ProofLink(api.url, proof["token"])
    assert len(proof["link"]) < 100

    async def opened():
        return (await api.call("GET", "/v1/proof", proof["token"])).body

    assert verify(await opened()).counts.sealed == 1
    reveal = (await gm.call("POST", f"/records/{seq}/reveal"))["record"]["seq"]
    assert (await gm.call("GET", f"/records/{reveal}/proof")).body == proof.body
    assert await opened() == (await gm.call("GET", f"/records/{seq}/receipt")).body
    assert (verify(await opened()).counts.revealed, "Another" in json.dumps(await opened())) == (1, False)
    assert (await gm.call("GET", "/records/1/proof")).refused == (404, "not_found")
    assert (await api.call("GET", f"/v1/tables/{gm.table}/log", proof["token"])).status == 401


async def test_no_other_token_opens_anything_and_each_gets_the_same_answer(api):
    gm = await api.table()
    records = [(await gm.roll())["record"] for _ in range(3)]
    token = (await gm.call("GET", "/records/3/proof"))["token"]
    changed = [token[:at] + new + token[at + 1 :] for at in range(len(token)) for new in "ab" if token[at] != new]
    wrong = [*changed, token[:-1], token + "a" * 8, "=" * 56, records[1]["hash"], gm.token]
    replies = [await api.call("GET", "/v1/proof", one) for one in wrong]
    await api.host("DELETE", f"/{gm.table}")
    replies.append(await api.call("GET", "/v1/proof", token))
    assert {(reply.status, reply.message) for reply in replies} == {(401, replies[0].message)}


@pytest.mark.parametrize("format_", ["html", "markdown", "csv"])
async def test_a_transcript_has_only_what_the_role_may_see(api, format_):
    gm = await api.table()
    mara, fan = await gm.seat(), await gm.seat("Fan", "spectator")
    await mara.roll(label="Openly")
    await mara.roll(label="Whispered", visibility="gm")
    await mara.roll(label="Blindly", visibility="blind")
    await gm.call("PUT", "/sheets/Gnarlbeard", {"values": {}, "private": True})
    await gm.call("POST", "/calls", {"purpose": "Stealth", "formula": "1d20", "target": -987654321, "sealed": True})
    await gm.call("POST", "/initiative", {"add": [{"name": "Lurker", "score": 1, "hidden": True}]})
    words = ["Openly", "Whispered", "Blindly", "Gnarlbeard", "-987654321", "Lurker"]
    for seat, role, count in (gm, "gm", 6), (gm, "player", 1), (gm, "", 1), (mara, "player", 2), (fan, "player", 1):
        text = await transcript(seat, format=format_, role=role)
        assert [word for word in words if word in text] == words[:count]
        assert "Stealth" in text
    assert (await mara.call("GET", "/transcript?role=gm")).refused == (403, "forbidden")


async def test_users_text_stays_text_in_each_format(api):
    gm = await api.table(name=NASTY[0])
    texts = [(await gm.roll("-1d1", label=label))["text"] for label in NASTY]

    page = await transcript(gm)
    assert [html.unescape(text) for text in re.findall('class="roll">([^<]*)</bdi>', page)] == texts
    assert "<script" not in page

    tokens = MarkdownIt("commonmark").enable("strikethrough").parse(await transcript(gm, format="markdown"))
    lines = [
        [child for child in token.children if child.content or child.type != "text"]
        for token in tokens
        if token.children
    ]
    assert [child.content for child in lines[0]] == [NASTY[0]]
    for line, text in zip(lines[-len(texts) :], texts, strict=True):
        assert [child.type for child in line] == [
            "strong_open",
            "text",
            "strong_close",
            "text",
            "link_open",
            "text",
            "link_close",
            "text",
        ]
        assert line[3].content == f" {text} ("

    file = await transcript(gm, format="csv", after=1)
    rows = list(csv.DictReader(io.StringIO(file)))
    assert [(row["total"], row["formula"], row["dice"]) for row in rows] == [("-1", "'-1d1", "d1:1")] * len(NASTY)
    assert [row["label"] for row in rows] == [*NASTY[:2], f"'{NASTY[2]}", "'+1;'=2+3;'@SUM(A1)", "' -1 =2"]
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(file), delimiter=separator) for cell in row]
        assert {cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))} <= {"-1"}


async def test_a_transcript_covers_a_time_in_a_zone_and_its_links_open(api):
    gm = await api.table()
    first = (await gm.roll())["record"]
    while (second := (await gm.roll())["record"])["time"] == first["time"]:
        pass
    [row] = csv.DictReader(io.StringIO(await transcript(gm, format="csv", since=second["time"], zone="Asia/Kolkata")))
    assert row["time"] == f"{datetime.fromtimestamp(second['time'] // 1000 + 19_800, UTC):%Y-%m-%d %H:%M:%S}"
    opened = await api.call("GET", "/v1/proof", ProofLink.parse(row["proof"]).token)
    assert opened["receipt"][-1] == second
    assert "Nothing happened" in await transcript(gm, until=1)
    for zone in "Mars/Olympus", "../../etc/passwd", "Europe", "a\x00b", "__init__/x", "tzdata.zi":
        assert (await gm.call("GET", "/transcript", params={"zone": zone})).refused == (400, "bad_request")
