"""Plays the campaign that the golden files hold, over plain HTTP: every kind of record, and every system.

    python -m tests.golden.campaign FOLDER

writes its logs and receipts into a new folder. Those of a release are never made again: they stand for users' files.
"""

import json
import secrets
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

from tests.harness.game_night import GameNight
from tests.harness.service import Service
from tests.harness.witness import play_witnessed_rolls

HADLEY = {"Physique": 4, "Spirit": 1, "Luck": 2, "Wealth": 3, "Parley": 3, "Horse": 3, "Flirt": 2}
HADLEY |= {"vice.Gambling": 3, "taint.Horse": 1, "relationship.Arabella": 2, "relationship.Lord Ash": -3}
MARA = {"Cruel": 7, "Valorous": 5, "Failed Isolation": 3, "Hardened Violence": 2, "Intimidate": 14, "level": 8}

FORMULAS = {
    "roll20": [
        "/r 2d20kh1 + 5 [Stealth]",
        "4d6dl1",
        "8d6!>5",
        "5d6!!",
        "5d6!p",
        "6d10>7f1",
        "4d6r<2",
        "4d6ro1sd",
        "6d6mt",
        "1d20cs>19cf<2",
        "4dF+1",
        "{1d20+3, 2d8}kh1",
        "(1d4)d6",
        "floor(3d6/2) + 1d6/3",
        "2**(1d6/7)",
        "1d1000000000",
        "1d20 + @{dex}",
        "1d6/(1d1-1)",
    ],
    "foundry": [
        "/r 2d20kh + @dex",
        "8d6x>=5",
        "5d10cs>=6df1",
        "4d6rr<3",
        "4d6min2max5",
        "3dc",
        "4df",
        "{2d6, 1d12}kl",
        "max(1d4, 1d6) + 1d8[fire]",
        "1d100ms<=50",
        "1d6/(1d1-1)",
    ],
    "middens": ["CrFI+Intimidate 60", "VaHV+2 vs Easy inspire 2 free 1 ease 1", "Cruel/Failed Isolation keep lowest"],
    "viscounts": ["5 6X2", "Parley+Flirt 7×3 with Arabella with Lord Ash feud 3 joined", "resist Gambling by sum"],
}
MACROS = [
    ("roll20-macro", "&{template:default} {{name=**Bite**}} {{Hit=#Bite }} {{Again=$[[0]]}} {{Bonus=[[?{Bonus|2}]]}}"),
    ("roll20-macro", "/em searches\n/r 4dF+1 \\ quietly\n2t[Loot] 1t[Deck] 2t[Mood]"),
    ("roll20-macro", "6x 4d6kh3"),
    ("roll20-macro", "[[1d6]] [[1/(1d1-1)]]"),
    ("foundry-macro", "[[1d20adv]]{Hit}, then [[/r 2d6]]\n/r 3dc"),
    ("roll20", "1d20＋@{selected|hp|max} \\ +2 from cover"),
    ("foundry", "floor(log2(1d20dis)) + sin(1d6)"),
]
DATA = {"middens": MARA, "viscounts": HADLEY}


class Player:
    """A seat, or with no table the host."""

    def __init__(self, service, token, table=None, seat=None, **_):
        self.service, self.token, self.table, self.seat = service, token, table, seat

    def fetch(self, method, path, body=None):
        url = f"{self.service.url}/v1/tables{f'/{self.table}' if self.table else ''}{path}"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        request = Request(url, None if body is None else json.dumps(body).encode(), headers, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=60) as reply:
            return reply.read()

    def call(self, method, path, body=None):
        return json.loads(self.fetch(method, path, body) or "null")

    def invite(self, name, role):
        return Player(self.service, **self.call("POST", "/seats", {"name": name, "role": role}))

    def roll(self, formula, **request):
        fair = {"commit": self.call("GET", "")["you"]["commit"], "nonce": secrets.token_hex(16)}
        return self.call("POST", "/rolls", {"formula": formula, **fair, **request})["record"]

    def roll_until(self, outcome, formula, **request):
        while self.roll(formula, **request)["roll"]["result"]["outcome"] != outcome:
            pass

    def settle(self, record, deed, body=None):
        return self.call("POST", f"/records/{record['seq']}/{deed}", body)

    def put_sheet(self, name, values, **request):
        self.call("PUT", f"/sheets/{quote(name)}", {"values": values, **request})

    def receipt(self, record):
        return self.fetch("GET", f"/records/{record['seq']}/receipt")


def play(service):
    """Play at a running `Service`.

    Gives the seats by name, and the files by name. The table "ended" is over. The table "open" goes on, with a sealed
    roll and a pending one, and as `GameNight` leaves it.
    """
    host = Player(service, service.host_key)
    seats, files = {}, {}
    for name, system, act in (("ended", "viscounts", _play_to_the_end), ("open", "middens", _play_on)):
        gm = Player(service, **host.call("POST", "", {"name": f"Zoë’s {name} table 🎲", "system": system}))
        player = gm.invite("Åsa", "player")
        seats |= {f"{name} gm": gm, f"{name} player": player}
        files |= act(host, gm, player)
    for name in ("ended", "open"):
        files[f"{name}.jsonl"] = seats[f"{name} gm"].fetch("GET", "/log")
    return seats, files


def _play_to_the_end(host, gm, player):
    guest, watcher = gm.invite("Guest", "player"), gm.invite("Stream", "spectator")
    player.put_sheet("Sir Hadley", HADLEY, new=True, notes="Owes money\nto everyone.")
    early = player.roll("/gmroll Phys + Horse 7X3", character="Sir Hadley", label="the hedge", purpose="a jump")
    player.roll_until("botch", "Phys + Horse 10X2 taint 3", character="Sir Hadley")
    player.roll("Phys + Horse", character="Sir Hadley", data={"phys": 6})
    player.settle(early, "reveal")
    blind = guest.roll("/blindroll 1d20", system="roll20")
    gm.call("DELETE", f"/seats/{guest.seat}")
    gm.settle(blind, "reveal")
    gm.roll("6 7X2", visibility="gm", purpose="the troll’s attack")
    gm.put_sheet("Sir Hadley", HADLEY | {"Spirit": 0})
    gm.settle(player.roll("/gmroll resist Gambling", character="Sir Hadley"), "apply")
    gm.put_sheet("Sir Hadley", HADLEY | {"vice.Gambling": 9})
    player.roll_until("dissolute", "resist Gambling stake Wealth", character="Sir Hadley")
    gm.call("DELETE", "/sheets/Sir%20Hadley")
    gm.call("POST", f"/seats/{watcher.seat}/token")
    gm.call("POST", "/end", {"reveal_all": True})
    host.call("POST", f"/{gm.table}/seats/{watcher.seat}/token")
    return {"revealed.json": gm.receipt(early)}


def _play_on(host, gm, player):
    gm.put_sheet("Mara", MARA, owner=player.seat)
    for system, formulas in FORMULAS.items():
        for formula in formulas:
            player.roll(formula, system=system, data=DATA.get(system, {"dex": 2.5}))
    player.call("POST", "/rolls", {"formula": "1d20", "system": "foundry"})
    _play_macros(gm, player)
    grants = [{"table": seat.table, "seat": seat.seat, "token": seat.token} for seat in (player, gm)]
    witnessed = play_witnessed_rolls(host.service.url, *grants)
    answer = GameNight(host.service, gm=grants[1], player=grants[0]).play()
    host.service.stop()
    host.service.start()
    chosen = player.roll("VaHV 18 keep choose", character="Mara")
    player.settle(chosen, "keep", {"dice": [4, 0, 2]})
    player.roll("CrFI+Intimidate vs Heroic keep choose", character="Mara")
    gm.roll("1d100", system="roll20", visibility="gm", label="wandering monsters")
    receipts = {"kept.json": chosen, "witnessed.json": witnessed[1], "answered.json": {"seq": answer}}
    return {name: player.receipt(record) for name, record in receipts.items()}


def _play_macros(gm, player):
    loot = [{"text": "[[2d6]] coppers", "weight": 3}, {"text": "A card: [[1t[Deck]]]"}]
    gm.call("PUT", "/rolltables/Loot", {"rows": loot})
    gm.call("PUT", "/rolltables/Deck", {"rows": [{"text": f"{n} of cups"} for n in range(1, 11)], "deck": True})
    gm.call(
        "PUT",
        "/rolltables/Mood",
        {"formula": "2d6", "rows": [{"low": 2, "high": 5, "text": "Wary"}, {"low": 9, "high": 12, "text": "Warm"}]},
    )
    gm.call("PUT", "/macros/Bite", {"formula": "[[1d20+@{Mara|Cruel}]] for [[ [[1d4]]d6 ]]", "shared": True})
    player.call("PUT", "/macros/Stats", {"formula": "6x 4d6kh3"})
    for system, formula in MACROS:
        player.roll(formula, system=system, data={"hp|max": 9})
    gm.call("POST", "/rolltables/Deck/reshuffle", {})
    hidden = gm.roll("/gmroll 1t[Mood|+1]", system="roll20-macro")
    player.roll("3t[Deck]", system="foundry-macro")
    gm.call("DELETE", "/rolltables/Mood")
    gm.settle(hidden, "reveal")


def main(folder):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        service = Service(Path(scratch))
        service.start()
        try:
            _, files = play(service)
        finally:
            service.stop()
    for name, contents in files.items():
        (folder / name).write_bytes(contents)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
