"""A macro's result as the body and the fields of a card."""

from rollbridge.cli.output.card import TerminalCard
from rollbridge.ledger.roll_text import Span

from .embeds import CardField


class MacroLayout(TerminalCard):
    """Words each roll as the terminal does, but keeps a template's fields apart."""

    def body_and_fields(self) -> tuple[list[Span], list[CardField]]:
        """An embed's fields come after its body, so any text that follows a field becomes a field without a name."""
        body: list[Span] = []
        fields: list[CardField] = []

        def add_text(message: dict[str, object]) -> None:
            spans = [*self._message(message), Span("\n")]
            if not fields:
                body.extend(spans)
            elif any(span.text.strip() for span in spans):
                fields.append(CardField([], spans))

        for message in self._detail["messages"]:
            add_text({"title": message.get("title", ())})
            for field in message.get("fields", ()):
                fields.append(CardField(list(self._parts(field["name"])), list(self._parts(field["value"]))))
            add_text({"text": message.get("text", ())})
        return body, fields
