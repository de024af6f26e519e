/** The Rollbridge library. What this file exports is public; the other modules are not. */

export { describeCheck, describeEntry, describeRoll } from "./describe.js";
export { describeShown, describeTarget, describeVerdict, HOSTS_WORD } from "./describe.js";
export { RollbridgeError } from "./errors.js";
export { partyEntrants } from "./initiative.js";
export { acceptInvite } from "./invites.js";
export { isInviteLink, parseHostLink, parseInviteLink, parseLink, parseProofLink, parseWallLink } from "./links.js";
export { isSeatLost } from "./lost-seat.js";
export { describeMacro, loneRoll, macroLine, partsText } from "./macro-card.js";
export { isMacroSystem, isPlainFormula, macroKey } from "./macro-systems.js";
export { decodeReceiptLink, encodeReceiptLink } from "./receipt-links.js";
export { Host, Service } from "./service.js";
export { connect, join, Table } from "./table.js";
export { parseValueChange } from "./value-changes.js";
export { naturalOf, targetResult } from "./verdicts.js";
export { Wall } from "./wall.js";
export { GRADE_NAMES } from "./witnesses.js";

/** @typedef {import("./types.js").AnswerOptions} AnswerOptions */
/** @typedef {import("./types.js").CalledSeat} CalledSeat */
/** @typedef {import("./types.js").CallRequest} CallRequest */
/** @typedef {import("./types.js").CallStatus} CallStatus */
/** @typedef {import("./call-watcher.js").CallWatcher} CallWatcher */
/** @typedef {import("./types.js").CardDraw} CardDraw */
/** @typedef {import("./types.js").CardMessage} CardMessage */
/** @typedef {import("./types.js").CardPart} CardPart */
/** @typedef {import("./types.js").CardRoll} CardRoll */
/** @typedef {import("./types.js").CharacterImport} CharacterImport */
/** @typedef {import("./types.js").Check} Check */
/** @typedef {import("./types.js").Combatant} Combatant */
/** @typedef {import("./types.js").Contents} Contents */
/** @typedef {import("./types.js").DiceGroup} DiceGroup */
/** @typedef {import("./types.js").Die} Die */
/** @typedef {import("./types.js").Entrant} Entrant */
/** @typedef {import("./types.js").Entry} Entry */
/** @typedef {import("./types.js").FollowUps} FollowUps */
/** @typedef {import("./types.js").Grade} Grade */
/** @typedef {import("./types.js").Grant} Grant */
/** @typedef {import("./types.js").Head} Head */
/** @typedef {import("./types.js").HistoryQuery} HistoryQuery */
/** @typedef {import("./types.js").ImportedRollTable} ImportedRollTable */
/** @typedef {import("./types.js").Initiative} Initiative */
/** @typedef {import("./types.js").InitiativeChange} InitiativeChange */
/** @typedef {import("./initiative-watcher.js").InitiativeWatcher} InitiativeWatcher */
/** @typedef {import("./types.js").LogRecord} LogRecord */
/** @typedef {import("./types.js").MacroCard} MacroCard */
/** @typedef {import("./types.js").Misread} Misread */
/** @typedef {import("./types.js").NewCombatant} NewCombatant */
/** @typedef {import("./types.js").Odds} Odds */
/** @typedef {import("./types.js").OpenCall} OpenCall */
/** @typedef {import("./types.js").Opponent} Opponent */
/** @typedef {import("./types.js").Options} Options */
/** @typedef {import("./types.js").Preview} Preview */
/** @typedef {import("./types.js").Query} Query */
/** @typedef {import("./types.js").Receipt} Receipt */
/** @typedef {import("./types.js").Result} Result */
/** @typedef {import("./types.js").Role} Role */
/** @typedef {import("./types.js").Roll} Roll */
/** @typedef {import("./types.js").Rolled} Rolled */
/** @typedef {import("./types.js").RollOptions} RollOptions */
/** @typedef {import("./types.js").RollTable} RollTable */
/** @typedef {import("./types.js").RollTableInfo} RollTableInfo */
/** @typedef {import("./types.js").RollTableRequest} RollTableRequest */
/** @typedef {import("./types.js").RollTableSummary} RollTableSummary */
/** @typedef {import("./types.js").SavedMacro} SavedMacro */
/** @typedef {import("./types.js").Seat} Seat */
/** @typedef {import("./types.js").SeatLink} SeatLink */
/** @typedef {import("./types.js").Sheet} Sheet */
/** @typedef {import("./types.js").Shown} Shown */
/** @typedef {import("./types.js").State} State */
/** @typedef {import("./types.js").Storage} Storage */
/** @typedef {import("./types.js").SystemInfo} SystemInfo */
/** @typedef {import("./types.js").TableSummary} TableSummary */
/** @typedef {import("./types.js").TextOptions} TextOptions */
/** @typedef {import("./types.js").ValueChange} ValueChange */
/** @typedef {import("./types.js").Verdict} Verdict */
/** @typedef {import("./types.js").Visibility} Visibility */
/** @typedef {import("./types.js").Warning} Warning */
/** @typedef {import("./types.js").Witnessing} Witnessing */

/** @typedef {import("./sharing-types.js").Invite} Invite */
/** @typedef {import("./sharing-types.js").InviteGrant} InviteGrant */
/** @typedef {import("./sharing-types.js").InviteRequest} InviteRequest */
/** @typedef {import("./sharing-types.js").Organiser} Organiser */
/** @typedef {import("./sharing-types.js").OrganiserGrant} OrganiserGrant */
/** @typedef {import("./sharing-types.js").TranscriptQuery} TranscriptQuery */
/** @typedef {import("./sharing-types.js").WallLinks} WallLinks */
/** @typedef {import("./sharing-types.js").WallRoll} WallRoll */
/** @typedef {import("./sharing-types.js").WallState} WallState */
/** @typedef {import("./sharing-types.js").WallTable} WallTable */
