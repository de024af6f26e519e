"""Laying cards out as Discord's embeds, within the limits of one embed and of one message."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

from rollbridge.ledger.records import Record
from rollbridge.ledger.roll_text import Span

from .markdown import length_of, markdown

Embed = dict[str, Any]

MAX_EMBEDS = 10
_MAX_MESSAGE = 6_000
_MAX_TITLE = _MAX_FIELD_NAME = 256
_MAX_FIELD_VALUE = 1_024
_MAX_FIELDS = 25
# Discord takes 4,096, but a card that long would fill the screen, and leave little for a macro's fields.
_MAX_DESCRIPTION = 2_000
_MAX_TABLE_NAME = 100
_LONGEST_INLINE_VALUE = 60
_BLANK = "\u200b"  # A field's name and value must not be empty.
_MAY_REPEAT = "Sent again, so it may repeat a card above"
# This leaves room for the footer, and for the field that says how many others were left out.
_MAX_CARD = _MAX_MESSAGE - 200


class CardField(NamedTuple):
    name: list[Span]
    value: list[Span]


@dataclass
class DiscordCard:
    """What is posted for one record, as plain text of any length."""

    record: Record
    table_name: str
    title: str
    body: list[Span]
    fields: list[CardField] = field(default_factory=list)
    colour: int | None = None
    grade: str = ""
    proof_link: str | None = None


def embed_of(card: DiscordCard, *, may_repeat: bool = False) -> Embed:
    """Return a card's embed, which fits a message by itself. Users' text goes only where an escape is understood.

    The grade and the proof are always the last field, so that a macro's text cannot pass for them. The link is not the
    embed's `url`, since Discord merges embeds that share one, as a roll and its reveal would.
    """
    links = [f"[Check this roll]({card.proof_link})"] if card.proof_link else []
    last = {
        "name": markdown([Span(card.grade)], _MAX_FIELD_NAME) or _BLANK,
        "value": " · ".join(filter(None, [*links, markdown([Span(card.table_name)], _MAX_TABLE_NAME)])) or _BLANK,
    }
    embed: Embed = {
        "title": markdown([Span(card.title)], _MAX_TITLE),
        "description": markdown(card.body, _MAX_DESCRIPTION),
        "color": card.colour,
        "fields": [last],
    }
    embed["fields"] = [*_fields_within(card.fields, _MAX_CARD - size_of(embed)), last]
    embed["footer"] = {"text": f"#{card.record.seq}" + f" · {_MAY_REPEAT}" * may_repeat}
    with suppress(OverflowError, OSError, ValueError):
        embed["timestamp"] = datetime.fromtimestamp(card.record.time // 1000, UTC).isoformat()
    return {name: value for name, value in embed.items() if value}


def _fields_within(fields: Sequence[CardField], room: int) -> list[Embed]:
    """Return as many fields as fit, and then one that counts the rest. One place is left for the card's last field."""
    shown: list[Embed] = []
    for name, value in fields[: _MAX_FIELDS - (1 if len(fields) < _MAX_FIELDS else 2)]:
        heading = markdown((Span(span.text) for span in name), _MAX_FIELD_NAME)
        text = markdown(value, _MAX_FIELD_VALUE) or _BLANK
        if (room := room - length_of((heading or _BLANK) + text)) < 0:
            break
        inline = bool(heading) and len(text) <= _LONGEST_INLINE_VALUE
        shown.append({"name": heading or _BLANK, "value": text, "inline": inline})
    if left_out := len(fields) - len(shown):
        shown.append({"name": _BLANK, "value": f"… and {left_out:,} more, which the table's own page shows."})
    return shown


def size_of(embed: Embed) -> int:
    """Count the characters that an embed adds to its message's total."""
    texts = [embed.get("title", ""), embed.get("description", ""), embed.get("footer", {}).get("text", "")]
    texts += [one["name"] + one["value"] for one in embed["fields"]]
    return sum(map(length_of, texts))


def fits_one_message(embeds: Sequence[Embed]) -> bool:
    return len(embeds) <= MAX_EMBEDS and sum(map(size_of, embeds)) <= _MAX_MESSAGE


def substitutes_for(card: DiscordCard) -> list[DiscordCard]:
    """Return what to try, in order, if Discord refuses a card. They have no user's text, and the last has no link."""
    title, body = f"Record {card.record.seq} is not shown", [Span("Discord refused its card. See the table's page.")]
    links = [card.proof_link, None] if card.proof_link else [None]
    return [DiscordCard(card.record, "Rollbridge", title, body, proof_link=link) for link in links]
