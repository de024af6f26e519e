"""What the cards say, and what they must not."""

import json
import re

from hypothesis import given
from hypothesis import strategies as st

from rollbridge.cli.relay.embeds import CardField, DiscordCard, embed_of
from rollbridge.cli.relay.markdown import markdown
from rollbridge.client import Seat
from rollbridge.ledger.records import EndRecord
from rollbridge.ledger.roll_text import Span
from rollbridge.ledger.verifier import verify
from tests.cli.relay.stand_in import as_read, is_valid, markup_in, texts_of
from tests.harness.processes import eventually

HOSTILE = "@everyone <@1> **b** _i_ ||s|| `c` [a](http://x.example) discord.gg/x :fire: \\"
PROOF = re.compile(r"\[Check this roll\]\((\S+)\)")
VERDICTS = re.compile(r"success|fail|pass|botch|\bhit|\bmiss", re.IGNORECASE)


def follow_up(service, grant, seq, what, body=None):
    return service.call(grant, "POST", f"/records/{seq}/{what}", body)["record"]["seq"]


def test_a_card_says_who_rolled_what_and_has_a_proof_that_opens(service, gm, mara, roll, discord, start_relay):
    service.call(mara, "PUT", "/sheets/Vex", {"values": {"dex": 4}})
    start_relay(url=f"{discord.url}?thread_id=77&wait=false")
    hit = roll("2d1+@{dex}", mara, character="Vex", purpose="Stealth", label="at night", target=6)
    miss = discord.card(roll("1d1", target=2))
    card = discord.card(hit)
    assert as_read(card).splitlines()[:5] == [
        "Mara as Vex: Stealth; at night",
        "6",
        "Hit, against 6",
        "2d1+@{dex} → [1, 1] + 4",
        "Server-seeded",
    ]
    assert "Miss, against 2" in as_read(miss)
    assert card["color"] != miss["color"]
    status, receipt = service.request("GET", "/v1/proof", PROOF.search(texts_of(card)[-1])[1].partition("#p1.")[2])
    assert (status, verify(json.dumps(receipt).encode()).sound, receipt["receipt"][-1]["seq"]) == (200, True, hit)
    assert all(message["allowed_mentions"] == {"parse": []} for message in discord.messages)
    assert discord.queries[0] == {"thread_id": ["77"], "wait": ["true"]}


async def test_a_witnessed_roll_names_its_witness_when_made_and_when_revealed(gm, mara, discord, start_relay):
    relay = start_relay()
    async with Seat(gm["link"], witness=True) as roller, Seat(mara["link"], witness=True) as witness:
        await eventually(lambda: roller.witnessing and witness.witnessing)
        public = (await roller.roll("1d20")).record.seq
        discord.card(public)
        assert relay.stop() == 0
        hidden = await roller.roll("1d20", visibility="gm")
        reveal = (await roller.reveal(hidden.record.seq)).record.seq
    start_relay()
    assert all("Witnessed by Mara" in as_read(discord.card(seq)) for seq in (public, reveal))
    assert discord.seqs == [public, reveal]


def test_a_gms_link_posts_nothing_of_a_hidden_roll_but_what_it_shows(service, gm, mara, roll, discord, start_relay):
    service.call(gm, "PUT", "/sheets/Dracolich", {"values": {"bite": 70000}, "private": True})
    start_relay()
    secret = {"label": "ambush", "character": "Dracolich", "target": 60606, "visibility": "gm"}
    roll("1d1+@{bite}", purpose="unshown", **secret)
    roll("1d1+80000", mara, visibility="blind")
    shown = roll("3d1+@{bite}", purpose="A noise", show="total", **secret)
    last = roll()
    discord.card(last)
    assert discord.seqs == [shown, last]
    assert as_read(discord.card(shown)).splitlines()[:4] == [
        "GM: A noise",
        "70003",
        "A hidden roll. This is the host's word until it is revealed.",
        "Server-seeded",
    ]
    assert discord.card(shown)["color"] == discord.card(last)["color"]
    assert not re.search(
        "ambush|Dracolich|60606|70000|8000|3d1|unshown|Hit", PROOF.sub("", json.dumps(discord.messages))
    )

    opened = as_read(discord.card(follow_up(service, gm, shown, "reveal")))
    assert f"GM as Dracolich: A noise; ambush\nGM revealed roll #{shown}.\n70003\nHit, against 60606\n3d1" in opened


def test_a_keep_has_the_final_result(service, gm, mara, roll, discord, start_relay):
    start_relay()
    data = {"Valorous": 3, "Hardened Violence": 2}
    pending = roll("VaHV+100 12 keep choose", mara, system="middens", data=data)
    assert "choose 3 to keep" in as_read(discord.card(pending))
    kept = as_read(discord.card(follow_up(service, gm, pending, "keep", {"dice": [0, 1, 2]})))
    assert re.match(rf"Mara\nGM chose the dice of roll #{pending}.\n1\d\d, success\n", kept)


def test_no_answer_is_judged_until_its_sealed_target_is_revealed(service, gm, mara, roll, discord, start_relay):
    others = [service.add_seat(gm, name) for name in ("Tom", "Ann", "Bo", "Cy")]
    request = {"purpose": "Stealth", "formula": "1d1+5", "target": 4321, "sealed": True}
    call = service.call(gm, "POST", "/calls", request)["record"]["seq"]
    answers = [
        roll("1d1+5000", mara, call=call, target=3),
        roll("5 6X2", others[0], call=call, system="viscounts"),
        roll("5 6X2", others[1], call=call, system="viscounts", visibility="gm", show="total"),
        roll("1d1+5", others[2], call=call),
    ]
    reveal = follow_up(service, gm, call, "reveal")
    late = roll("1d1+5", others[3], call=call)
    plain = roll()
    start_relay("--after", 0)
    for seq in answers:
        card = discord.card(seq)
        assert not VERDICTS.search(words := PROOF.sub("", as_read(card))) and "4321" not in words
        assert "sealed" in words
        assert card["color"] == discord.card(plain)["color"]
    opened = as_read(discord.card(reveal))
    assert f"call #{call} was 4321\nMara passed (#{answers[0]})\n" in opened
    assert f"Bo failed (#{answers[3]})" in opened
    assert "Ann" not in opened
    assert "failed, against 4321" in as_read(discord.card(late))


def test_a_macro_has_its_fields(roll, discord, start_relay):
    start_relay()
    macro = "&{template:default} {{name=Sword}} {{Attack=[[1d1+5]]}} {{Damage=[[2d1]] slashing}}\nAnd [[3d1]] more"
    card = discord.card(roll(macro, system="roll20-macro"))
    assert as_read(card).replace("\u200b\n", "").splitlines()[:7] == [
        "GM",
        "Sword",
        "Attack",
        "6 (1d1+5 → [1])",
        "Damage",
        "2 (2d1 → [1, 1]) slashing",
        "And 3 (3d1 → [1, 1, 1]) more",
    ]


def test_users_text_stays_text(service, roll, discord, start_relay):
    gm = service.create_table(HOSTILE)
    player = service.add_seat(gm, "@everyone **x** <@1>")
    start_relay(link=gm["link"])
    plain = discord.card(roll("1d20", player, purpose=HOSTILE, label=HOSTILE[::-1]))
    macro = "&{template:default} {{name=# <#1>}} {{@here ~~x~~=- a [[1d1]] https://x.example}} {{b=1. c}}\n> q"
    for card in (plain, discord.card(roll(macro, player, system="roll20-macro"))):
        assert {mark for text in texts_of(card) for mark in markup_in(PROOF.sub("", text))} == {"**"}
    assert as_read(plain).startswith(f"@everyone **x** <@1>: {HOSTILE}; ")
    assert markup_in(plain["title"]) == []


def test_huge_rolls_are_cut_to_fit_and_keep_their_result_and_proof(roll, discord, start_relay):
    many = "&{template:default} " + " ".join(f"{{{{f{n}=[[1d6]]}}}}" for n in range(40))
    long = "&{template:default} " + " ".join(f"{{{{{n}{'🎲' * 200}={'@🎲' * 400}[[1d6]]}}}}" for n in range(8))
    seqs = [roll(macro, system="roll20-macro") for macro in (many, long, long)]
    seqs.append(roll("+".join(["30d1"] * 30), purpose="@" * 100, label="🎲" * 100))
    start_relay("--after", 0)
    assert as_read(discord.card(seqs[-1])).splitlines()[1] == "900"
    assert (discord.seqs, set(discord.statuses) - {200}) == (seqs, set())
    assert "… and 17 more" in as_read(discord.card(seqs[0]))
    assert all(PROOF.search(texts_of(embed)[-1]) for embed in discord.embeds)


_TEXT = st.builds(
    lambda words, times: "".join(words) * times,
    st.lists(st.sampled_from([*HOSTILE.split(), *"\n -*🎲\ud800\x1b", "1. ", "https:", "//a", "# "]), max_size=6),
    st.sampled_from([1, 1, 40, 700]),
)
_SPANS = st.lists(st.builds(Span, _TEXT, st.sampled_from(["plain", "detail", "result"])), max_size=4)


@given(_SPANS, st.integers(1, 300))
def test_text_cut_at_any_length_has_no_markup_but_whole_bold(spans, limit):
    text = markdown(spans, limit)
    assert len(text.encode("utf-16-le")) <= 2 * limit
    for line in text.split("\n"):
        assert set(marks := markup_in(line)) <= {"**"}
        assert len(marks) % 2 == 0


@given(_TEXT, _SPANS, st.lists(st.builds(CardField, _SPANS, _SPANS), max_size=3), st.integers(1, 12))
def test_any_card_fits_a_message(text, body, fields, times):
    record = EndRecord(v=1, table="", seq=2**53, prev="", time=2**53)
    card = DiscordCard(record, text, text, body, fields * times, grade=text, proof_link="https://" + "x" * 592)
    assert is_valid({"embeds": [embed_of(card, may_repeat=True)]})
