/** The types of calls, fights and sealed contents. There is no code here, and types.js has their names too. */

/** @import {LogRecord, TextOptions, Values} from "./types.js" */

/** @typedef {"pass" | "tainted" | "fail" | "tie"} Verdict */
/** @typedef {{seat?: string, formula?: string, roll?: number}} Opponent An earlier `roll`, or the answer of `seat`. */
/** @typedef {{seq: number, purpose: string, waiting: string[]}} OpenCall */
/** @typedef {TextOptions & {formula?: string}} AnswerOptions */

/**
 * What a record that is no roll has sealed.
 * @typedef {{salt: string} & (
 *   {type: "sheet", name: string, sheet?: {owner: string, values: Values, notes?: string}, applies?: number} |
 *   {type: "target", target: number | string} |
 *   {type: "order", order: Combatant[]}
 * )} Contents
 */

/**
 * @typedef {object} CallRequest
 * @property {string} purpose
 * @property {string} formula
 * @property {string[]} [seats] Seats' ids. By default, every player's.
 * @property {number | string | Opponent} [target]
 * @property {boolean} [sealed] Only the GMs see the target, until one reveals it.
 * @property {boolean} [blind] Every answer must be a blind roll.
 * @property {boolean} [under] A lower total is better.
 * @property {string} [system]
 * @property {string} [id]
 */

/**
 * One seat of a call, with as much of its answer as this seat may see.
 * @typedef {object} CalledSeat
 * @property {string} seat
 * @property {string} name
 * @property {string} formula What it is asked to roll.
 * @property {number} [roll] The seq of its answer.
 * @property {number} [total]
 * @property {string} [outcome]
 * @property {boolean} changed Whether it rolled another formula.
 * @property {Verdict} [verdict]
 * @property {boolean} [hostsWord] Whether the total or outcome is only what a sealed roll shows.
 * @property {boolean} [failed] Whether the answer failed its check. It then has no total and no verdict.
 */

/**
 * @typedef {object} CallStatus
 * @property {number} seq
 * @property {LogRecord} record
 * @property {boolean} open Whether a seat can still answer.
 * @property {number | string | Opponent} [target] It is absent while it is sealed to this seat.
 * @property {number} [closed] The seq of the record that closed it.
 * @property {number} [unsealed] The seq of the record that opened its target.
 * @property {CalledSeat[]} seats
 * @property {boolean} waitingForYou
 * @property {string} [problem] What is wrong, if one of its records failed its check.
 */

/**
 * @typedef {object} Combatant
 * @property {string} id
 * @property {string} name
 * @property {number} score
 * @property {number} [roll] The seq of the roll that gave the score.
 * @property {number} [part] Which of that roll's totals it is.
 * @property {string} [seat]
 * @property {string} [character]
 * @property {boolean} [hidden]
 * @property {boolean} [private] Whether its sheet is private.
 */

/**
 * A fight as one seat sees it. `turn` is a combatant's id, and round 0 means that there is no fight.
 * @typedef {{round: number, order: Combatant[], turn?: string, seq?: number}} Initiative
 */

/**
 * One who is to roll initiative, or `count` of a kind.
 * @typedef {object} Entrant
 * @property {string} [name]
 * @property {string} [character]
 * @property {string} [seat]
 * @property {number} [count]
 * @property {string} [dice]
 * @property {number} [bonus]
 * @property {string} [value] The name of the sheet's value to add.
 * @property {boolean} [hidden]
 */

/** @typedef {Omit<Combatant, "id" | "score" | "private"> & {score?: number}} NewCombatant */

/**
 * @typedef {object} InitiativeChange
 * @property {NewCombatant[]} [add]
 * @property {{id: string, name?: string, score?: number, hidden?: boolean}[]} [edit]
 * @property {string[]} [remove]
 * @property {boolean} [start]
 * @property {boolean} [end]
 * @property {string} [id]
 */

export {};
