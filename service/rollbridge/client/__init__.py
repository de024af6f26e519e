"""The typed, asynchronous client. It checks every record, so it need not trust the service.

    async with Seat(link) as seat:
        entry = await seat.roll("2d20kh1 + 5")

The names below are the whole public surface.
"""

from rollbridge.dice import Die, Result
from rollbridge.importers import (
    CharacterImport,
    ImportedRollTable,
    RollTableImport,
    UnreadableImport,
    read_character,
    read_roll_tables,
)
from rollbridge.ledger.records import (
    CallRecord,
    CloseRecord,
    Combatant,
    EndRecord,
    InitiativeRecord,
    IntentRecord,
    KeepRecord,
    Opponent,
    PrivateSheetRecord,
    Record,
    RelinkRecord,
    ReseedRecord,
    ReshuffleRecord,
    RevealRecord,
    Roll,
    RollRecord,
    RollTableRecord,
    SealedOrder,
    SealedSheet,
    SealedTarget,
    SeatRecord,
    Sheet,
    SheetRecord,
    Shown,
    TableRecord,
    TurnRecord,
    UnsealRecord,
    UnseatRecord,
)
from rollbridge.protocol.calls import CalledSeat, CallInfo, OpenCall
from rollbridge.protocol.initiative import CombatantEdit, Entrant, Initiative, NewCombatant
from rollbridge.protocol.invites import InviteGrant, InviteInfo
from rollbridge.protocol.organisers import OrganiserGrant, WallLinks, WallTable
from rollbridge.protocol.replies import (
    Entry,
    Grant,
    Head,
    OrganiserInfo,
    Preview,
    RollTableInfo,
    RollTableSummary,
    SavedMacro,
    SheetInfo,
    SheetList,
    TableInfo,
)
from rollbridge.protocol.requests import ValueChange
from rollbridge.systems import Query
from rollbridge.systems.roll_tables import RollTable, RollTableRow

from .entry_text import RollGrade
from .errors import BadLink, CommitSpent, Diverged, Notice, Refused, RollbridgeError, Unavailable, Unsound
from .feed import Feed
from .game.display import natural_of, target_result
from .game.party import party_entrants
from .game.value_change import parse_value_change
from .macros.files import sheet_values
from .memory import Memory
from .seat import Seat
from .service import Host, Service
from .sharing.invite import Invite
from .sharing.proofs import ProvedRoll, open_proof
from .sharing.wall import Wall
from .sharing.wall_entries import WallEntry

__all__ = [
    "BadLink",
    "CallInfo",
    "CallRecord",
    "CalledSeat",
    "CharacterImport",
    "CloseRecord",
    "Combatant",
    "CombatantEdit",
    "CommitSpent",
    "Die",
    "Diverged",
    "EndRecord",
    "Entrant",
    "Entry",
    "Feed",
    "Grant",
    "Head",
    "Host",
    "ImportedRollTable",
    "Initiative",
    "InitiativeRecord",
    "IntentRecord",
    "Invite",
    "InviteGrant",
    "InviteInfo",
    "KeepRecord",
    "Memory",
    "NewCombatant",
    "Notice",
    "OpenCall",
    "Opponent",
    "OrganiserGrant",
    "OrganiserInfo",
    "Preview",
    "PrivateSheetRecord",
    "ProvedRoll",
    "Query",
    "Record",
    "Refused",
    "RelinkRecord",
    "ReseedRecord",
    "ReshuffleRecord",
    "Result",
    "RevealRecord",
    "Roll",
    "RollGrade",
    "RollRecord",
    "RollTable",
    "RollTableImport",
    "RollTableInfo",
    "RollTableRecord",
    "RollTableRow",
    "RollTableSummary",
    "RollbridgeError",
    "SavedMacro",
    "SealedOrder",
    "SealedSheet",
    "SealedTarget",
    "Seat",
    "SeatRecord",
    "Service",
    "Sheet",
    "SheetInfo",
    "SheetList",
    "SheetRecord",
    "Shown",
    "TableInfo",
    "TableRecord",
    "TurnRecord",
    "Unavailable",
    "UnreadableImport",
    "UnsealRecord",
    "UnseatRecord",
    "Unsound",
    "ValueChange",
    "Wall",
    "WallEntry",
    "WallLinks",
    "WallTable",
    "natural_of",
    "open_proof",
    "parse_value_change",
    "party_entrants",
    "read_character",
    "read_roll_tables",
    "sheet_values",
    "target_result",
]
