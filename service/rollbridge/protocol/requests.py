"""The requests that clients send.

An unknown field is an error, so that a misspelt `visibility` cannot make a roll public.
"""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta, Struct

from rollbridge.dice import MAX_NUMBER
from rollbridge.ledger.records import Hex64, Role, Show
from rollbridge.systems import Visibility

MAX_PAGE = 500

Name = Annotated[str, Meta(min_length=1, max_length=100)]
Label = Annotated[str, Meta(max_length=500)]
PrintableAscii = Annotated[str, Meta(pattern="^[ -~]+$(?!\\n)", max_length=128)]
IdPrefix = Annotated[str, Meta(pattern="^[0-9a-f]*$(?!\\n)", max_length=32)]
Whole = Annotated[int, Meta(ge=0, le=MAX_NUMBER)]
Integer = Annotated[int, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)]
After = Annotated[int, Meta(ge=-1, le=MAX_NUMBER)]
Limit = Annotated[int, Meta(ge=1, le=MAX_NUMBER)]
Formula = Annotated[
    str, Meta(description="As typed, with any chat command; up to 2,000 characters, or 10,000 for a macro.")
]
Data = Annotated[dict[str, Any], Meta(description="Values by name: nested objects, or dotted keys.")]
Strict = Annotated[bool, Meta(description="Refuse a formula that probably does not say what was meant.")]
Finite = Integer | Annotated[float, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)]
PublicId = Annotated[PrintableAscii, Meta(description="Random text that makes the request safe to resend. Public.")]
PartIndex = Annotated[Whole, Meta(description="Which of a macro's `totals`, from 0.")]
GrantId = Annotated[PrintableAscii, Meta(description="Random text that makes the request safe to resend.")]

# A roll's visibility is None only if it was left out. A `null` is refused, since it may be a caller's failed attempt to
# hide the roll.
if TYPE_CHECKING:
    _VisibilityOrNone = Visibility | None
else:
    _VisibilityOrNone = Visibility


class Request(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The base class of everything that a client sends."""


class NewTable(Request, frozen=True):
    """A table to create. `system` is the default for its rolls, and sets its sheets' rules. `gm` names the GM."""

    name: Name
    system: str = "roll20"
    gm: Name = "GM"
    id: GrantId | None = None


class NewSeat(Request, frozen=True):
    """A seat to add. By default it is a player's, or has its invite's role.

    With an invite, `id` must be a secret of at least 32 random characters.
    """

    name: Name
    role: Role | None = None
    id: GrantId | None = None


class NewLink(Request, frozen=True, forbid_unknown_fields=False):  # Released programs may send any field.
    """A request to replace a seat's link.

    For a seat's own link, `id` must be a secret of at least 32 random characters.
    """

    id: GrantId | None = None


class RollRequest(Request, frozen=True):
    """A request to roll.

    `commit` and `nonce` come together, and without them the roll is server-seeded. `id` makes the request safe to
    resend. Without `visibility` the roll is public, unless it reads a private sheet: then it is refused.
    """

    formula: Formula
    system: Annotated[str, Meta(description="By default, the table's.")] | None = None
    label: Annotated[Label, Meta(description="Shown with the roll, and hidden with it.")] | None = None
    purpose: Annotated[Label, Meta(description="Shown to everyone, even for a hidden roll.")] | None = None
    character: Annotated[Name, Meta(description="The sheet whose values to use; `data` overrides them.")] | None = None
    data: Data | None = None
    visibility: Annotated[_VisibilityOrNone, Meta(description="GMs see every roll; a roller, all but `blind`.")] = None
    id: Annotated[PrintableAscii, Meta(description="Public. By default the nonce, or else random.")] | None = None
    commit: Annotated[Hex64, Meta(description="The seat's pending commit.")] | None = None
    nonce: Annotated[PrintableAscii, Meta(description="Random, and the same until the commit is spent.")] | None = None
    witnessed: Annotated[bool, Meta(description="Have the table's witnesses add their secrets to the nonce.")] = False
    strict: Strict = False
    call: Annotated[Whole, Meta(description="The seq of the call that this roll answers.")] | None = None
    show: Annotated[Show, Meta(description="Let everyone see a hidden roll's total, or its outcome.")] | None = None
    target: Annotated[Integer, Meta(description="The total that hits. It changes no result.")] | None = None


class PreviewRequest(Request, frozen=True):
    """A text as someone typed or pasted it, with the fields that its roll would have."""

    formula: Formula
    system: Annotated[str, Meta(description="For a single formula. By default, the table's.")] | None = None
    character: Name | None = None
    data: Annotated[Data, Meta(description="As in a roll, with the answers given so far.")] | None = None
    strict: Strict = False


class SavedMacroRequest(Request, frozen=True):
    """A macro or formula to save, with the fields that its roll will have.

    A `shared` one is a GM's, for the whole table. `new` says that it must not replace a different one of that name.
    """

    formula: Annotated[str, Meta(min_length=1, max_length=10_000)]
    system: Annotated[str, Meta(description="For a single formula. By default, the table's.")] | None = None
    label: Label | None = None
    purpose: Label | None = None
    character: Name | None = None
    data: Data | None = None
    visibility: Visibility = "public"
    shared: bool = False
    new: bool = False


class SavedMacroQuery(Request, frozen=True):
    """Which of two macros of one name is meant."""

    shared: Annotated[bool, Meta(description="The table's, and not this seat's own.")] = False


class RowRequest(Request, frozen=True):
    """A row of a roll table. Give every row a range from `low` to `high`, or give none of them one.

    Rows without a range follow one another from 1, and each is as wide as its `weight`.
    """

    text: str
    low: Integer | None = None
    high: Annotated[Integer, Meta(description="By default, `low`.")] | None = None
    weight: Annotated[int, Meta(ge=1, le=1_000_000, description="By default, 1.")] | None = None


class RollTableRequest(Request, frozen=True):
    """A whole roll table. `new` says that it must not replace a different one of that name.

    With the `seq` that the roll table was read at, the edit is refused if another edit has changed it since.
    """

    rows: list[RowRequest]
    formula: Annotated[str, Meta(description="By default, one die that covers the rows.")] | None = None
    deck: Annotated[bool, Meta(description="Give no row twice until it is reshuffled.")] = False
    system: Annotated[Literal["roll20", "foundry"], Meta(description="For the inline rolls in rows.")] = "roll20"
    description: str | None = None
    new: bool = False
    seq: Whole | None = None


class ReshuffleRequest(Request, frozen=True):
    """A request to make a deck whole again."""

    after: Annotated[Whole, Meta(description="A seq. If the deck was reshuffled since, nothing is done.")] | None = None


class FileQuery(Request, frozen=True):
    """What is known of a file besides its contents."""

    file: Annotated[Label, Meta(description="The file's name, which can tell its format and name it.")] | None = None
    name: Annotated[Name, Meta(description="The name to give a roll table.")] | None = None


class KeepRequest(Request, frozen=True):
    """The dice to keep, by index from 0."""

    dice: list[Whole]


class EndRequest(Request, frozen=True):
    """A request to end a table. With `reveal_all`, every hidden roll and sealed target is revealed."""

    reveal_all: bool = False


class SheetRequest(Request, frozen=True):
    """A whole sheet. `new` says that it must not exist yet, and applies the rules for a starting character.

    With the `seq` that the sheet was read at, the edit is refused if a roll or another edit changed it since.
    """

    values: Data
    notes: str | None = None
    new: bool = False
    owner: Annotated[Name, Meta(description="A seat's id. Only a GM may change it.")] | None = None
    seq: Whole | None = None
    private: Annotated[bool, Meta(description="Only the GMs and its owner see it. By default, as it was.")] | None = (
        None
    )


class ValueChange(Request, frozen=True):
    """A change to one number on a sheet. Give one of `by`, `to` and `roll`.

    With `roll`, the change is that roll's total multiplied by `times`, without any fraction: -1 is damage, -0.5 half
    damage and 1 healing. `to` may add a value that the sheet lacks.
    """

    value: Annotated[str, Meta(min_length=1, max_length=200, description="The value's name, such as `hp`.")]
    by: Finite | None = None
    to: Finite | None = None
    roll: Annotated[Whole, Meta(description="The seq of a roll, or of its reveal or keep.")] | None = None
    part: PartIndex | None = None
    times: Finite | None = None
    limit: Annotated[Finite, Meta(description="Where the change stops, such as 0 or the most hit points.")] | None = (
        None
    )
    id: GrantId | None = None


class OwnerQuery(Request, frozen=True, forbid_unknown_fields=False):  # Released programs may send any parameter.
    """Which of several sheets of one name is meant."""

    owner: Annotated[Name, Meta(description="Its owner's seat id. Only a `shadowed` sheet needs it.")] | None = None


class FormulaRequest(Request, frozen=True):
    """A formula and its values, for a request that needs no table."""

    system: str
    formula: Formula
    data: Data | None = None


class OddsRequest(FormulaRequest, frozen=True):
    """A request for a formula's odds."""

    character: Annotated[Name, Meta(description="Whose values `data` holds, as in a roll.")] | None = None
    strict: Strict = False


class ReplayRequest(FormulaRequest, frozen=True):
    """A formula to replay, either with `seed` and `nonce`, or with `faces` in the order in which they were drawn."""

    rules: Limit | None = None
    seed: Hex64 | None = None
    nonce: Annotated[str, Meta(pattern="^[ -~]*$(?!\\n)", max_length=128)] | None = None
    faces: list[int] | None = None
    strict: Strict = False
    rolltables: Annotated[dict[Name, RollTableRequest], Meta(description="Those that a macro draws from.")] | None = (
        None
    )


_WORDS = "Rolls that have all these words in their formula, label, purpose, character or roller's name."


class RecordQuery(Request, frozen=True):
    """Which records to read. A filter looks only at what the asking seat may see."""

    after: Annotated[After, Meta(description="Only records past this seq.")] = -1
    before: Annotated[Whole, Meta(description="Only records before this seq.")] | None = None
    limit: Annotated[Limit, Meta(description="How many entries; more than 500 means 500.")] = MAX_PAGE
    order: Annotated[Literal["oldest", "newest"], Meta(description="Which come first.")] = "oldest"
    since: Annotated[Whole, Meta(description="From this time, in Unix milliseconds.")] | None = None
    until: Annotated[Whole, Meta(description="Before this time, in Unix milliseconds.")] | None = None
    seat: Annotated[Name, Meta(description="The id of the seat that the record names.")] | None = None
    character: Annotated[Name, Meta(description="Rolls for, and edits of, this sheet; in any case.")] | None = None
    visibility: Annotated[Visibility, Meta(description="Rolls of this visibility.")] | None = None
    q: Annotated[Label, Meta(description=_WORDS)] | None = None
    kind: (
        Annotated[Name, Meta(description="Records of these kinds, with commas between, as in `roll,reveal`.")] | None
    ) = None


class TableQuery(Request, frozen=True):
    """A page of the host's tables, in the order of their ids."""

    after: Annotated[IdPrefix, Meta(description="The last page's `next`.")] = ""
    limit: Annotated[Limit, Meta(description="How many tables; more than 100 means 100.")] = 100


class SheetQuery(Request, frozen=True, forbid_unknown_fields=False):  # Released programs may send any parameter.
    """Which sheets to list.

    With neither parameter, all are listed, oldest first. With either, one page is listed, in name order.
    """

    after: Annotated[Name, Meta(description="Only names past this one: the last page's `next`.")] | None = None
    limit: Annotated[Limit, Meta(description="How many sheets, at most.")] | None = None
