"""The document's examples, which come from one short game at one table whose log passes the verifier."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from rollbridge import __version__
from rollbridge.importers import read_character, read_roll_tables
from rollbridge.protocol import frames
from rollbridge.protocol.calls import CallRequest, summarize_call
from rollbridge.protocol.errors import Code, Problem, RequestError
from rollbridge.protocol.initiative import (
    Entrant,
    InitiativePreviewRequest,
    InitiativeRequest,
    NewCombatant,
    TurnRequest,
)
from rollbridge.protocol.invites import InviteGrant, NewInvite, QrRequest
from rollbridge.protocol.links import InviteLink
from rollbridge.protocol.replies import Head, Health, Page, Receipt, SheetList, SystemList, TableList
from rollbridge.protocol.requests import (
    EndRequest,
    KeepRequest,
    NewLink,
    NewSeat,
    NewTable,
    OddsRequest,
    PreviewRequest,
    ReplayRequest,
    ReshuffleRequest,
    RollRequest,
    RollTableRequest,
    RowRequest,
    SavedMacroRequest,
    SheetQuery,
    SheetRequest,
    ValueChange,
)
from rollbridge.server.api.invites import qr_code
from rollbridge.server.api.systems import system_info
from rollbridge.server.context import unavailable
from rollbridge.server.request_parser import decode_json
from rollbridge.systems import SYSTEMS, Odds
from rollbridge.tables import calls, formulas, invites, rolls, seats
from rollbridge.tables.access import Caller, unauthorized
from rollbridge.tables.follow_ups.effects import apply_roll
from rollbridge.tables.follow_ups.keep import keep_dice
from rollbridge.tables.follow_ups.reveal import HiddenRolls, reveal_roll
from rollbridge.tables.follow_ups.unseal import unseal
from rollbridge.tables.initiative import order, preview, turns
from rollbridge.tables.macros import roll_tables, saved_macros
from rollbridge.tables.replay import replay
from rollbridge.tables.sheets import editing, reading, values
from rollbridge.tables.stats import FaceCounts
from rollbridge.tables.transaction import Limits

from .example_table import URL, ExampleTable
from .sharing_examples import ORGANISER, sharing_examples

WRONG_ORIGIN = Problem("forbidden", "Pages of this origin may not use the service. The host can add --allow-origin.")

_STEALTH = "/r 2d20kh1 + 5 [Stealth]"
_MIDDENS_SHEET = {"level": 1, "Valorous": 3, "Hardened Violence": 1, "hp": 12}
_METRICS = """\
# HELP rollbridge_sockets Open WebSockets.
# TYPE rollbridge_sockets gauge
rollbridge_sockets 5.0
"""
# These come from the transport or the store, which a table in memory lacks.
_TRANSPORT_REFUSALS = (
    RequestError("too_large", "A request may have 65,536 bytes. Send only the values that the formula uses."),
    RequestError(
        "rate_limited",
        "Too many requests: the limit is 20 a second. Wait a moment, and send it again.",
        retry_after=0.05,
    ),
    RequestError("table_limit", "You may have 20 tables. Delete one, or ask the host to allow more."),
    RequestError("internal", "The service has a fault. Tell the host, whose log shows where."),
)


class Examples:
    """All the examples.

    `requests` and `replies` are keyed by operation, and then by title. `path` has each path parameter's value.
    """

    def __init__(self) -> None:
        self.requests: defaultdict[str, dict[str, Struct]] = defaultdict(dict)
        self.replies: defaultdict[str, dict[str, Struct | str]] = defaultdict(dict)
        self.queries: dict[str, Struct] = {}
        self.files: dict[str, str] = {}
        self.frames: list[Struct] = []
        given = *_TRANSPORT_REFUSALS, unauthorized(), unavailable("The store is unavailable")
        self.problems: dict[Code, Problem] = {refusal.code: refusal.problem for refusal in given}

        table = NewTable("Friday night", gm="Ines")
        self._table = example = ExampleTable(table)
        self._gm, self._player = example.add_seat(table.gm, "gm"), example.add_seat("Tom", "player")
        self.path: dict[str, object] = {
            "table": example.state.table,
            "seat": self._player.seat,
            "organiser": ORGANISER,
            "name": "Mara",
            "macro": "Bite",
            "rolltable": "Loot",
            "system": "viscounts",
        }
        self._show("create_table", "A table and its GM", example.grant(table.gm), table)
        self._invites()
        self._seats()
        self._rolls()
        self._witnessed_roll()
        self._follow_ups()
        self._sheets()
        self._effects()
        self._macros()
        self._roll_tables()
        self._private_sheets()
        self._calls()
        self._fight()
        self._ending()
        for shown in sharing_examples(example):
            self._show(*shown)
        self._systems()
        for operation in "check_health", "check_readiness":
            self._show(operation, "Up", Health("ok", __version__))
        self._show("read_metrics", "One of the metrics", _METRICS)

    def _show(self, operation: str, title: str, reply: Struct | str, request: Struct | None = None) -> None:
        self.replies[operation][title] = reply
        if request is not None:
            self.requests[operation][title] = request

    def _refuse(self, decision: Callable[..., object], *inputs: Any) -> None:
        try:
            decision(*inputs)
        except RequestError as refusal:
            self.problems[refusal.code] = refusal.problem

    def _invites(self) -> None:
        example, gm, request = self._table, self._gm, NewInvite(uses=5)
        info, token, _ = invites.make_invite(example, gm, request)
        link, self.path["invite"] = str(InviteLink(URL, gm.table, token)), info.invite
        self._show("make_invite", "For five players", InviteGrant(**asdict(info), token=token, link=link), request)
        self._show("list_invites", "One invite", invites.list_invites(example, gm, example.now))
        self._show("draw_qr_code", "An address", qr_code(URL), QrRequest(URL))
        self._refuse(invites.take_seat, example, Caller.from_token(gm.table, token), NewSeat("tom"))

    def _seats(self) -> None:
        example, gm, player, seat = self._table, self._gm, self._player, NewSeat("Tom", "player")
        self._show("add_seat", "A player", example.grant(seat.name), seat)
        resendable = replace(seat, id="5f0c1d7e-3b52-4a86-9d41-c27e80b6a913")
        self._show("add_seat", "Safe to resend", example.grant(seat.name), resendable)
        self._show("relink_seat", "A new link", example.grant(seat.name, issue=2), NewLink())
        self._show("read_table", "As a player sees it", seats.describe_table(example, player))
        self._show("list_tables", "The only page", TableList([seats.summary(example)]))
        self._refuse(seats.add_seat, example, player, seat)
        self._refuse(seats.remove_seat, example, gm, gm.seat)
        example.limits = Limits(seats=2)
        self._refuse(seats.add_seat, example, gm, seat)

    def _rolls(self) -> None:
        example, player, table = self._table, self._player, self._table.state.table
        info = seats.describe_table(example, player)
        request = example.roll_request(player, _STEALTH)
        entry = example.roll(player, request)
        self._show("roll", "A fair roll, with a commit and a nonce", entry, request)
        # The service would choose a random id, which would make the document differ each time.
        bare = RollRequest("4d6dl1", system="roll20", id="9b1f6c0e52d74a38b6e0c4f17a2d8e53")
        seeded = example.roll(player, bare)
        self._show("roll", "Server-seeded: the host could choose the dice", seeded, replace(bare, id=None))
        self._refuse(decode_json, b'{"formula": "1d20", "visiblity": "gm"}', RollRequest)
        self._refuse(rolls.roll, example, player, RollRequest("2d20kh1 +"))
        self._refuse(rolls.roll, example, player, replace(bare, formula="1d20"))
        self._refuse(rolls.roll, example, player, replace(request, id="stealth-2"))
        self._refuse(reveal_roll, example, player, example.rows[-1], HiddenRolls())
        self._refuse(keep_dice, example, player, example.rows[-1], [0])

        you, head = info.you, info.head
        self.frames += [
            frames.JoinFrame(table, example.grant("Tom").token, head.seq, head.hash),
            frames.JoinedFrame(table, you.seat, you.role, head, info.name, info.system, info.key, you.commit),
            frames.LiveFrame(table),
            frames.RollFrame(request.formula, request.system, table=table, commit=request.commit, nonce=request.nonce),
            frames.RolledFrame(entry.record, text=entry.text, table=table, id=request.nonce or ""),
            frames.EntryFrame(entry.record, text=entry.text, table=table),
            frames.ErrorFrame(self.problems["commit_spent"], table, "stealth-2"),
            frames.PingFrame(),
            frames.PongFrame(),
            frames.LeaveFrame(table),
            frames.LeftFrame(table, "asked"),
        ]

    def _witnessed_roll(self) -> None:
        example, player, table = self._table, self._player, self._table.state.table
        assert player.seat
        example.offer_lock(self._gm)
        lock, request = example.offer_lock(player), example.roll_request(player, "1d20 + 3", witnessed=True)
        self._show("roll", "Witnessed", example.roll(player, request), request)
        answer = example.answer_of(player.seat)
        self.frames += [
            frames.WitnessFrame(table, lock),
            frames.WitnessingFrame(table, lock),
            frames.AnswerFrame(table, example.seq - 1, answer.secret, answer.lock),
        ]

    def _follow_ups(self) -> None:
        example, gm, player = self._table, self._gm, self._player
        hidden = example.roll_request(gm, "1d20 + 7", purpose="the troll's attack", visibility="gm")
        self._show("roll", "Hidden, as its roller sees it", example.roll(gm, hidden), hidden)
        sealed, around = example.rows[-1], HiddenRolls()
        page = Page([example.entry(player)], Head(example.seq, example.hash))
        self._show("find_records", "A hidden roll, as another player sees it", page)
        around.add(sealed)
        reveal_roll(example, gm, sealed, around)
        self._show("reveal", "The troll's attack", example.entry(gm))
        proof = [example.rows[seq].record() for seq in (0, 1, sealed.seq, example.seq)]
        self._show("read_receipt", "A roll that was revealed", Receipt(proof))
        self.path["seq"] = sealed.seq

        traits = {"Valorous": 3, "Hardened Violence": 1}
        choose = example.roll_request(player, "VaHV 12 keep choose", system="middens", data=traits)
        self._show("roll", "With dice to choose, by keep", example.roll(player, choose), choose)
        pending, choice = example.rows[-1], KeepRequest([0, 2])
        keep_dice(example, player, pending, choice.dice)
        self._show("keep", "The first and the third", example.entry(player), choice)
        self._refuse(keep_dice, example, player, pending, [0, 1])

    def _sheets(self) -> None:
        example, player = self._table, self._player
        # With `new`, trying the example cannot replace a real character of the same name.
        sheet = SheetRequest({"hp": 31, "dex": 3, "skills": {"stealth": 5}}, notes="Owes the ferryman.", new=True)
        self._refuse(reading.read_sheet, example, player, "Mara")
        info = editing.put_sheet(example, player, "Mara", sheet)
        self._show("put_sheet", "A new sheet, at a roll20 or foundry table", info, sheet)
        self.requests["put_sheet"]["A new sheet, at a middens table"] = SheetRequest(_MIDDENS_SHEET, new=True)
        self._show("read_sheet", "Mara", info)
        viewer, refs, _ = reading.list_refs(example, player, SheetQuery())
        self._show("list_sheets", "One sheet", SheetList(reading.read_sheets(example, player, viewer, refs)))
        wound = ValueChange("hp", by=-7, limit=0)
        self._show("change_value", "Seven damage", values.change_value(example, player, "Mara", wound), wound)
        self._refuse(editing.put_sheet, example, player, "mara", sheet)
        self._refuse(editing.put_sheet, example, player, "Mara", SheetRequest({"hp": 6}, seq=0))

    def _effects(self) -> None:
        example, gm = self._table, self._gm
        self._refuse(apply_roll, example, gm, example.rows[-1])
        # With no Spirit, she cannot resist.
        sheet = SheetRequest({"Spirit": 0, "vice.Gambling": 3, "hp": 12})
        info = editing.put_sheet(example, gm, "Mara", sheet)
        self._show("put_sheet", "A viscounts sheet, which replaces any of that name", info, sheet)
        resist = example.roll_request(gm, "resist Gambling", system="viscounts", character="Mara", visibility="gm")
        self._show(
            "roll", "Hidden, with effects to apply; put Mara's viscounts sheet first", example.roll(gm, resist), resist
        )
        apply_roll(example, gm, example.rows[-1])
        self._show("apply", "A Vice gains a box", example.entry(gm))

    def _macros(self) -> None:
        example, player = self._table, self._player
        text = "&{template:default} {{name=Bite}} {{Hit=[[1d20+?{Bonus|0}]]}} {{Damage=[[2d6]]}}"
        bite = SavedMacroRequest(text, new=True)
        self._show("put_macro", "A seat's own", saved_macros.put_macro(example, player, "Bite", bite), bite)
        self._show("list_macros", "One macro", saved_macros.list_macros(example, player))
        self._refuse(saved_macros.put_macro, example, player, "Bite", SavedMacroRequest("1d4", new=True))
        typed = PreviewRequest(bite.formula)
        self._show("preview_roll", "A macro that asks a question", formulas.preview(example, player, typed), typed)
        request = example.roll_request(player, bite.formula, system="roll20-macro", data={"Bonus": 4})
        self._show("roll", "A whole macro", example.roll(player, request), request)

    def _roll_tables(self) -> None:
        example, gm = self._table, self._gm
        rows = [RowRequest("A silver ring"), RowRequest("[[2d6]] coppers", weight=3)]
        loot = RollTableRequest(rows, deck=True, new=True)
        table = roll_tables.build_roll_table(loot)
        self._show("put_roll_table", "A deck, by weights", roll_tables.put_roll_table(example, gm, "Loot", table), loot)
        draw = example.roll_request(gm, "1t[Loot]", system="roll20-macro")
        self._show("roll", "A draw; put the roll table Loot first", example.roll(gm, draw), draw)
        self._show("read_roll_table", "After one draw", roll_tables.read_roll_table(example, gm, "Loot"))
        self._show("list_roll_tables", "One deck", roll_tables.list_roll_tables(example, gm))
        self._show("reshuffle_deck", "Whole again", roll_tables.reshuffle(example, gm, "Loot"), ReshuffleRequest())
        for check in {"new": True}, {"seq": 0}:
            self._refuse(partial(roll_tables.put_roll_table, **check), example, gm, "Loot", replace(table, deck=False))

        pasted = self.files["read_roll_table_file"] = "d6 Weather\n1-4 Clear\n5 Rain\n6 Fog\n"
        self._show("read_roll_table_file", "A pasted list", read_roll_tables(pasted.encode()))
        sheet = self.files["read_character_file"] = '{"name": "Mara", "dex": 3}'
        self._show("read_character_file", "A small sheet", read_character(sheet.encode()))

    def _private_sheets(self) -> None:
        example, gm = self._table, self._gm
        sheet = SheetRequest({"hp": 84, "claw": 7}, new=True, private=True)
        self._show("put_sheet", "A private sheet", editing.put_sheet(example, gm, "Troll", sheet), sheet)
        self._refuse(rolls.roll, example, gm, RollRequest("1d20 + @{claw}", character="Troll"))
        claw = example.roll_request(gm, "1d20 + 7", purpose="the troll's claw", visibility="gm", show="total")
        self._show("roll", "Hidden, but for its total", example.roll(gm, claw), claw)

    def _calls(self) -> None:
        example, gm, player = self._table, self._gm, self._player
        request = CallRequest("Perception", "1d20 + 2", target=15, sealed=True, system="roll20")
        seq = self.path["call"] = calls.make_call(example, gm, request).seq
        self._show("make_call", "Every player, against a sealed target", example.entry(gm), request)
        self._show("list_calls", "One call", calls.list_calls(example, player))
        example.roll(player, example.roll_request(player, request.formula, call=seq))
        self._refuse(calls.check_answer, example, player.seat, seq)
        seqs, names = calls.related_records(example, gm, seq)
        self._show(
            "read_call", "As the GM sees it", summarize_call(seq, [example.entry(gm, one) for one in seqs], names)
        )
        unseal(example, gm, example.rows[seq])
        self._show("reveal", "A call's target", example.entry(gm))
        seq = calls.make_call(example, gm, replace(request, sealed=False)).seq
        calls.close_call(example, gm, seq)
        self._show("close_call", "Before anyone answered", example.entry(gm))
        self._refuse(calls.check_answer, example, player.seat, seq)

    def _fight(self) -> None:
        example, gm = self._table, self._gm
        self._refuse(turns.pass_turn, example, gm, TurnRequest())
        entrants = InitiativePreviewRequest([Entrant("Goblin", count=2, bonus=2), Entrant("Lurker", hidden=True)])
        self._show("preview_initiative", "Three monsters", preview.preview_initiative(example, gm, entrants), entrants)
        start = InitiativeRequest([NewCombatant("Mara", 17), NewCombatant("Lurker", 9, hidden=True)], start=True)
        fight = order.change_initiative(example, gm, start, {})
        self._show("change_initiative", "A new fight, with given scores", fight, start)
        self._show("read_initiative", "As a player sees it", turns.read_initiative(example, self._player))
        self._show("pass_turn", "To a hidden combatant", turns.pass_turn(example, gm, TurnRequest()), TurnRequest())

    def _ending(self) -> None:
        example, gm, counts = self._table, self._gm, FaceCounts()
        seats.end_table(example, gm)
        self._show("end_table", "Hidden rolls stay hidden", example.entry(gm), EndRequest())
        self.requests["end_table"]["Every hidden roll is revealed"] = EndRequest(reveal_all=True)
        self._refuse(rolls.roll, example, self._player, RollRequest("1d20"))
        for row in example.rows:
            counts.add(row.record())
        self._show("read_stats", "Early days", counts.report())
        self._show("export_log", "A whole table", "".join(f"{bytes(row.json).decode()}\n" for row in example.rows))

    def _systems(self) -> None:
        seeded = ReplayRequest("roll20", _STEALTH, seed="00" * 31 + "2a", nonce="any text")
        for title, request in ("Faces", ReplayRequest("roll20", _STEALTH, faces=[4, 17])), ("A seed", seeded):
            self._show("replay_roll", title, replay(request), request)
        # These odds are written out, since odds are never worked out in the process that serves rolls.
        odds = Odds(True, {"success": 0.14, "tainted": 0.0, "failure": 0.832, "botch": 0.028})
        self._show("work_out_odds", "Exact", odds, OddsRequest("viscounts", "3 6X2"))
        viscounts = system_info(SYSTEMS["viscounts"])
        self._show("read_system", viscounts.title, viscounts)
        self._show(
            "list_systems", "Cut to one system", SystemList([replace(viscounts, examples=viscounts.examples[:1])])
        )
        for system in SYSTEMS.values():
            for lookup in system.lookups:
                operation = f"{system.name}_{lookup.name}"
                self.queries[operation] = lookup.example
                self._show(operation, system.title, lookup.answer(lookup.example))
