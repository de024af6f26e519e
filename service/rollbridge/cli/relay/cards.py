"""Deciding what is said of each record.

A GM's link is sent hidden rolls and sealed targets beside the records. None of that can reach a card, because this
module takes only an entry's `record` and `intent`, which every seat is sent.
"""

from urllib.parse import quote

from msgspec.structs import replace

from rollbridge.cli.output.card import has_card
from rollbridge.cli.output.terminal import warn
from rollbridge.client import Seat, Unsound
from rollbridge.ledger.calls import answer_note, verdict_of
from rollbridge.ledger.record_reader import is_follow_up, roll_in
from rollbridge.ledger.records import (
    CallRecord,
    IntentRecord,
    Record,
    RevealRecord,
    Roll,
    RollRecord,
    SealedTarget,
    UnsealRecord,
)
from rollbridge.ledger.roll_text import (
    HOSTS_WORD,
    VERDICT_WORDS,
    Span,
    breakdown,
    overrides_note,
    shown_text,
    target_note,
    target_text,
)
from rollbridge.ledger.witnesses import grade_text
from rollbridge.systems import Target, TargetVerdict
from rollbridge.systems.base import total_verdict

from .embeds import DiscordCard
from .macro_card import MacroLayout

_COLOURS: dict[TargetVerdict | None, int] = {"pass": 0x2E9E5B, "tainted": 0xD9A520, "fail": 0xD1403F}
_PLAIN_COLOUR = 0x5B7FD6
_MAX_PROOF_LINK = 600
_UNJUDGED_OUTCOMES = (None, "pending", "void")


def _lines(*texts: str | None) -> list[Span]:
    return [Span(f"\n{text[0].upper()}{text[1:]}") for text in texts if text]


def _title(who: str, *reasons: str | None) -> str:
    why = "; ".join(dict.fromkeys(filter(None, reasons)))
    return f"{who}: {why}" if why else who


class CardWriter:
    """Writes one table's cards. It asks the service for proof links, and for the earlier records that a card needs."""

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._name = seat._describer.name_of
        self._told_of_no_proof = False

    async def card_for(self, record: Record, intent: IntentRecord | None) -> DiscordCard | None:
        """Return the card of a checked record, or None if it is not to be posted."""
        if isinstance(record, UnsealRecord) and isinstance(record.contents, SealedTarget):
            return await self._target_card(record, record.contents.target)
        original = record
        if is_follow_up(record):
            original, intent = await self._record_at(record.of)
        if not isinstance(original, RollRecord):
            return None
        roll = roll_in(record, original=original)
        if not (roll or original.shown):
            return None
        call = None if original.call is None else await self._call_as_of(original.call, record.seq)
        who = await self._name(original.seat)
        card = DiscordCard(record, self._seat.info.name, _title(who, original.purpose), [], colour=_PLAIN_COLOUR)
        if roll:
            who = who if roll.character in (None, who) else f"{who} as {roll.character}"
            card.title = _title(who, original.purpose or (call.purpose if call else None), roll.label)
            await self._add_roll(card, original, roll, call)
        elif shown := original.shown:
            if call and call.sealed and shown.outcome not in _UNJUDGED_OUTCOMES:
                card.body = [Span("A hidden roll, against a sealed target")]
            else:
                card.body = [Span(shown_text(shown), "result"), Span(f"\nA hidden roll. This is {HOSTS_WORD}.")]
        if is_follow_up(record):
            did = "revealed roll" if isinstance(record, RevealRecord) else "chose the dice of roll"
            card.body.insert(0, Span(f"{await self._name(record.seat)} {did} #{record.of}.\n"))
        card.grade = grade_text(original, intent)
        card.proof_link = await self._proof_link(original.seq)
        return card

    async def _add_roll(self, card: DiscordCard, record: RollRecord, roll: Roll, call: CallRecord | None) -> None:
        """Put the result and the notes before the dice, so that it is only dice that a long card loses."""
        result, is_sealed = roll.result, bool(call and call.sealed)
        plan = await self._seat._checker.plan_of(record, roll)
        notes = _lines(
            None if is_sealed else target_note(roll),
            answer_note(call, record.seat, roll) if call else None,
            overrides_note(roll.overrides, roll.data),
            None if plan else "made under newer rules, so only its dice were checked",
        )
        if plan and has_card(plan, result):
            body, card.fields = MacroLayout(result).body_and_fields()
            card.body = [*notes, Span("\n"), *body]
        else:
            ending = ", ".join(str(part) for part in (result.total, result.outcome) if part is not None)
            faces = " ".join(str(die.face) for die in result.dice)
            steps, *rest = breakdown(
                plan.describe(result) if plan else f"{roll.formula} -> {faces} -> {ending}", result
            )
            headline = rest[0].text if rest else ending
            if is_sealed and result.outcome not in _UNJUDGED_OUTCOMES:
                # A game's roll has an outcome by its own difficulty, which would be taken for the call's verdict.
                headline = str(result.total or "")
            dice = steps.text.removesuffix(" = ").removesuffix(" -> ")
            card.body = [Span(headline, "result"), *notes, Span(f"\n{dice}")]
        if not is_sealed:
            card.colour = _COLOURS.get(_verdict(roll, call), _PLAIN_COLOUR)

    async def _target_card(self, record: UnsealRecord, target: Target) -> DiscordCard:
        """Give a call's target, and the verdict on each answer that everyone can see by now."""
        call = await self._call_as_of(record.opens, record.seq)
        answers: dict[int, RollRecord] = {}
        rolls: dict[int, Roll | None] = {}
        async for entry in self._seat.records(after=call.seq, before=record.seq, kinds=["roll", "keep", "reveal"]):
            if isinstance(earlier := entry.record, RollRecord) and earlier.call == call.seq:
                answers[earlier.seq], rolls[earlier.seq] = earlier, earlier.roll
            elif is_follow_up(earlier) and earlier.of in answers:
                rolls[earlier.of] = roll_in(earlier, original=answers[earlier.of])
        body = [Span(f"The target of call #{call.seq} was "), Span(target_text(target, under=call.under), "result")]
        for seq, roll in rolls.items():
            if roll and (verdict := verdict_of(roll, target, under=call.under)):
                body.append(Span(f"\n{await self._name(answers[seq].seat)} {VERDICT_WORDS[verdict]} (#{seq})"))
        title = _title(f"{await self._name(record.seat)} revealed a target", call.purpose)
        return DiscordCard(record, self._seat.info.name, title, body, colour=_PLAIN_COLOUR)

    async def _record_at(self, seq: int) -> tuple[Record, IntentRecord | None]:
        async for entry in self._seat.records(after=seq - 1, before=seq + 1, limit=1):
            if entry.record.seq == seq:
                return entry.record, entry.intent
        raise Unsound(f"The service withholds record {seq}, or it needs a newer Rollbridge.")

    async def _call_as_of(self, seq: int, now: int) -> CallRecord:
        """Return a call, with its sealed target in the open only if a record before `now` revealed that."""
        call, _ = await self._record_at(seq)
        if not isinstance(call, CallRecord):
            raise Unsound(f"Record {now} is not sound. Record {seq} is not a call.")
        if call.sealed:
            async for entry in self._seat.records(after=seq, before=now, kinds=["unseal"]):
                match entry.record:
                    case UnsealRecord(opens=opens, contents=SealedTarget(target=target)) if opens == seq:
                        return replace(call, sealed=None, target=target)
        return call

    async def _proof_link(self, seq: int) -> str | None:
        """Return a link that cannot end its Markdown early, or None if the service has none to give."""
        link = quote(await self._seat.proof_link(seq), safe=":/#%[]", errors="replace")
        if link.startswith(("http://", "https://")) and len(link) <= _MAX_PROOF_LINK:
            return link
        if not self._told_of_no_proof:
            self._told_of_no_proof = True
            warn("The service gives no short proof links, so cards go without. Ask its host to upgrade it.")
        return None


def _verdict(roll: Roll, call: CallRecord | None) -> TargetVerdict | None:
    """Judge a roll by its call's target, or else by its own, or else by its outcome. An opposed roll is not judged."""
    if call and call.target is not None:
        return verdict_of(roll, call.target, under=call.under) if isinstance(call.target, int | str) else None
    return verdict_of(roll, None) if roll.target is None else total_verdict(roll.result.total, roll.target)
