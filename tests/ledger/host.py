"""A host who holds the table's key. It writes honest records, and will sign any lie that a test hands it."""

import hashlib
import json

import msgspec

from rollbridge.dice import SeededFaces, commit_of
from rollbridge.ledger.canonical import digest
from rollbridge.ledger.signing import TableKey
from rollbridge.ledger.verifier import verify
from rollbridge.systems import SYSTEMS, ReadOptions, Sources
from rollbridge.systems.values import apply_effects, overlay, overrides

HADLEY = {"Physique": 3, "Horse": 2, "Spirit": 2, "vice.Gambling": 2, "taint.Horse": 1}
CRUEL = {"Cruel": 5, "Failed Isolation": 1}


def present(fields):
    return {name: value for name, value in fields.items() if value is not None}


def plain(value):
    return json.loads(msgspec.json.encode(value))


class Host:
    """A table with the seats gm, ann, bob and (a spectator) eve, so that the next record is seq 5."""

    def __init__(self, system="roll20", key=b"k" * 32, name="Zoë's table"):
        self.key = TableKey(key)
        self.system = system
        self.records = []
        self.seeds = {}
        self.sheets = {}
        self.hidden = {}
        self._drawn = 0
        self.write("table", name=name, system=system, key=self.key.public.hex())
        for seat, role in {"gm": "gm", "ann": "player", "bob": "player", "eve": "spectator"}.items():
            self.seat(seat, role)

    def random(self):
        self._drawn += 1
        return hashlib.sha256(b"%d" % (self._drawn - 1)).digest()

    def new_commit(self, seat):
        self.seeds[seat] = self.random()
        return commit_of(self.seeds[seat])

    def sign(self, record):
        return json.loads(self.key.sign({k: v for k, v in record.items() if k not in ("hash", "sig")})[1])

    def write(self, kind, **fields):
        seq, prev = (self.records[-1]["seq"] + 1, self.records[-1]["hash"]) if self.records else (0, "0" * 64)
        envelope = {"v": 1, "table": self.key.table, "seq": seq, "prev": prev, "time": 1_800_000_000_000 + 1000 * seq}
        self.records.append(self.sign(present(envelope | {"kind": kind} | fields)))
        return self.records[-1]

    def forge(self, path, value):
        """Set a dotted path of the last record, or delete it with `...`, and sign it again."""
        *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
        part = self.records[-1]
        for step in steps:
            part = part[step]
        if value is ...:
            del part[last]
        else:
            part[last] = value
        self.records[-1] = self.sign(self.records[-1])

    def seat(self, seat, role):
        commit = None if role == "spectator" else self.new_commit(seat)
        return self.write("seat", seat=seat, name=seat.title(), role=role, next=commit)

    def reseed(self):
        return self.write("reseed", seats={seat: self.new_commit(seat) for seat in self.seeds})

    def unseat(self, seat, by="gm"):
        return self.write("unseat", seat=seat, by=by)

    def sheet(self, seat, name, values, owner=None, applies=None):
        self.sheets[name] = values
        sheet = None if values is None else {"owner": owner or seat, "values": values}
        return self.write("sheet", seat=seat, name=name, sheet=sheet, applies=applies)

    def roll(self, seat, formula="2d20kh1+5", visibility="public", *, outcome=None, lie=None, fields=(), **request):
        """With `outcome`, nonces are tried until it comes up. `lie` changes the roll before it is signed or sealed.

        With `witnesses`, a list of seat ids, an intent comes first. The witnesses whose indices are in `silent` do not
        answer, and `intent` holds fields that replace the intent's. `inputs` are further fields of the `roll` object,
        `values` stand in for the sheet's, and `call` and `show` are as in a request.
        """
        seed = self.seeds.get(seat) or self.random()
        system, data, character = (
            SYSTEMS[request.get("system", self.system)],
            request.get("data", {}),
            request.get("of"),
        )
        sheet = request.get("values") or self.sheets.get(character) or {}
        inputs = request.get("inputs", {})
        options = ReadOptions(inputs.get("rules", 1), sources=request.get("sources", Sources()))
        plan = system.read(formula, overlay(system, sheet, data), options)
        witnesses = request.get("witnesses")
        secrets = [self.random().hex() for _ in witnesses or ()]
        given = ["" if index in request.get("silent", ()) else secret for index, secret in enumerate(secrets)]
        while True:
            nonce = own_nonce = request.get("nonce", self.random().hex()[:32])
            if witnesses is not None:
                nonce = digest({"nonce": own_nonce, "secrets": given})
            result = plan.roll(SeededFaces(seed, nonce))
            if outcome in (None, result.outcome):
                break
        replaced = overrides(system, sheet, data, plan.used)
        roll = {"system": system.name, "rules": 1, "formula": formula, "seed": seed.hex(), "result": plain(result)}
        roll |= present({"character": character, "data": dict(plan.used) or None, "overrides": replaced or None})
        roll |= inputs
        head = {"seat": seat, "id": own_nonce or self.random().hex(), "commit": commit_of(seed), "nonce": nonce}
        head["call"] = request.get("call")
        if witnesses is not None:
            locks = [hashlib.sha256(bytes.fromhex(secret)).hexdigest() for secret in secrets]
            intent = head | {
                "nonce": own_nonce,
                "visibility": visibility,
                "purpose": dict(fields).get("purpose"),
                "show": "total" if request.get("show") else None,
                "request": digest({name: value for name, value in roll.items() if name != "result"}),
                "witnesses": [
                    {"seat": id_, "name": id_.title(), "lock": lock} for id_, lock in zip(witnesses, locks, strict=True)
                ],
            }
            self.write("intent", **intent | request.get("intent", {}))
            head["secrets"] = given
        if lie:
            lie(roll)
        body = {"roll": roll} if visibility == "public" else {"sealed": digest(roll)}
        if request.get("show"):
            body["shown"] = {"outcome": result.outcome} if result.outcome else {"total": result.total}
        record = self.write(
            "roll", **head | body | {"next": self.new_commit(seat), "visibility": visibility} | dict(fields)
        )
        if visibility != "public":
            self.hidden[record["seq"]] = roll
        elif character and result.effects and "values" not in request:
            self.sheets[character] = apply_effects(system, sheet, result.effects, replaced)
        return record

    def reveal(self, seat, record):
        return self.write("reveal", seat=seat, of=record["seq"], roll=self.hidden[record["seq"]])

    def choice(self, seat):
        return self.roll(seat, "CrFI 12 keep choose", system="middens", data=CRUEL)

    def keep(self, seat, record, dice=(0, 1)):
        roll = record["roll"]
        plan = SYSTEMS[roll["system"]].prepare(roll["formula"], roll["data"])
        pending = plan.roll(SeededFaces(bytes.fromhex(roll["seed"]), record["nonce"]))
        return self.write("keep", seat=seat, of=record["seq"], dice=list(dice), result=plain(plan.keep(pending, dice)))

    def text(self):
        return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in self.records)

    def exported(self):
        """The log as the service writes it, without spaces."""
        lines = (json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n" for record in self.records)
        return "".join(lines).encode()

    def receipt(self, *seqs):
        return {"receipt": [self.records[seq] for seq in seqs]}

    def assert_sound(self, **options):
        report = verify(self.text(), **options)
        assert report.sound, report.problem
        return report

    def assert_caught(self, words, verdict="unsound"):
        """The last record is the first bad one, for a reason that has these words."""
        report = verify(self.text())
        assert (report.verdict, report.seq) == (verdict, len(self.records) - 1), report.problem
        assert words in report.problem
