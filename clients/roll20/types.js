/** The types of the messages between the extension's parts, and of what it stores. Stored names must not change. */

/** @import {LogRecord, Query, Role, SeatLink, State} from "../js/rollbridge.js" */

/**
 * The text after `rollbridge` or `/rb`. Its id is the same in every tab that sees it. It was "typed" after `/rb`, or it
 * appeared in the chat log: as a macro's public "marker", in a "whisper", or with a time in the "past". Or it is
 * only a formula, from the "prompt" of a call.
 * @typedef {object} Line
 * @property {string} id
 * @property {string} text It has several lines if it is a macro that was typed.
 * @property {"typed" | "marker" | "whisper" | "past" | "prompt"} from
 * @property {number} [call] The call whose prompt it came from.
 * @property {string} [character] The seat's only sheet, if its answer to a call needs one.
 * @property {boolean} [hasRoll20Dice] Roll20 threw dice for its inline rolls, and the text has only their totals.
 * @property {Record<string, string | number>} [attributes] What Roll20 gave for the attributes that the text names.
 * @property {Record<string, string>} [answers] The user's answers to its queries, by prompt.
 * @property {string[]} [corrections] The suggestions that the user took in place of a formula that would be misread.
 * @property {boolean} [asTyped] The user chose to roll it even though it may be misread.
 */

/**
 * A chat message to post. `proof` is text by which to find it in the chat log, and `key` identifies one attempt to post
 * it. A macro's line that is left to Roll20 is posted in the same way, with an empty `proof`.
 * @typedef {{key: string, seq: number, proof: string, text: string, isAnnouncement?: boolean}} Card
 */

/**
 * A line that is waiting to be rolled. Once it has been `sent`, only the service knows whether the roll was made.
 * @typedef {{line: Line, asked: number, sent?: boolean}} QueuedRoll
 */

/**
 * A button of a notice, and what it does.
 * @typedef {{label: string} & (
 *   {does: "open"} | {does: "roll", line: Line} | {does: "post", card: Card} | {does: "reveal", seq: number} |
 *   {does: "keep", seq: number, faces: number[], count: number} | {does: "cancel"} | {does: "hush"} |
 *   {does: "save", name: string, text: string} | {does: "answer", line: Line, queries: Query[]} |
 *   {does: "answer-call", seq: number, formula: string} | {does: "close" | "unseal", seq: number}
 * )} Action
 */

/**
 * A message that only this user sees, shown over the game.
 * @typedef {object} Notice
 * @property {string} key A later notice with the same key takes its place.
 * @property {"plain" | "warn" | "bad" | "hidden"} tone
 * @property {string} title
 * @property {string[]} lines
 * @property {string} [result]
 * @property {Action[]} [actions]
 * @property {boolean} [stays] It cannot be dismissed.
 * @property {boolean} [isWarning] It holds a witness's evidence, so nothing but its own Dismiss button removes it.
 */

/**
 * All that is stored of a campaign.
 * @typedef {object} Saved
 * @property {string} title
 * @property {SeatLink & {seat: string, name: string, who: string, role: Role}} [pairing] `name` is the table's.
 * @property {import("../js/guest.js").Invited} [invited] What became of the last invite.
 * @property {boolean} relay
 * @property {number} after The number of the last record that was handled.
 * @property {number} [hushed] Until this time, the user is not warned of rolls made on their seat from elsewhere.
 * @property {number[]} [unsealing] The calls whose targets were revealed from a notice here, and are yet to be posted.
 * @property {string[]} seen The ids of the latest lines.
 * @property {QueuedRoll[]} orders The roll queue.
 * @property {Card[]} cards The cards that are waiting to be posted.
 * @property {Notice[]} notices
 */

/**
 * @typedef {{type: "game", id: string, title: string, lastUsed: number} | {type: "used", lastUsed: number} |
 *   {type: "line", line: Line} | {type: "posted", key: string, shown: boolean} |
 *   {type: "player", name: string} |
 *   {type: "attributes", key: string, values: string[], hasRoll20Dice: boolean}} FromPage
 */
/**
 * @typedef {{type: "press", key: string, action: number, dice?: number[], answers?: string[]} |
 *   {type: "dismiss", keys: string[]}} FromNotice
 */
/**
 * @typedef {{type: "notices", notices: Notice[]} | {type: "taken", id: string} | {type: "post", card: Card} |
 *   {type: "ask", key: string, names: string[]}} ToTab
 */

/**
 * A campaign as the popup shows it, with no token.
 * @typedef {object} Summary
 * @property {string} id
 * @property {string} title
 * @property {boolean} open
 * @property {boolean} relay
 * @property {{url: string, name: string, who: string, role: Role}} [seat]
 * @property {boolean} hasLink There is a seat whose link the user can copy.
 * @property {State} [state]
 * @property {string} [problem]
 * @property {LogRecord} [lastSeen]
 */

/**
 * @typedef {{id: string} & (
 *   {type: "pair", link: string, name?: string} | {type: "relay", on: boolean} | {type: "accept" | "forget" | "link"}
 * )} FromPopup
 */

/**
 * The answer to a request from the popup.
 * @typedef {object} ToPopup
 * @property {string} [problem]
 * @property {string} [note]
 * @property {string} [name] The invite needs a name, and this is the one to offer.
 * @property {string} [link] The seat's own link.
 */

export {};
