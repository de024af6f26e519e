/** Reads and runs a table's fight: its order of initiative, its round and its turn. */

import { randomHex } from "./crypto.js";
import { isRetryable } from "./http.js";
import { moreHidden } from "./request-match.js";
import { SerialQueue } from "./retry.js";

/** @import {RollbridgeError} from "./errors.js" */
/** @import {Entrant, Initiative, InitiativeChange, NewCombatant, Seat, Sheet, Visibility} from "./types.js" */
/**
 * One of the rolls that give a fight's initiative. It has a `seq` once it is made.
 * @typedef {{formula: string, system: string, purpose: string, visibility: Visibility, combatants: NewCombatant[],
 *   id: string, seq?: number}} PlannedRoll
 */
/** @typedef {{id: string, rolls: PlannedRoll[], until: number}} Plan */

const REMEMBERED_MS = 600_000;

/**
 * Gives an entrant for each character that a player has in play, or for the player if they have none.
 * @param {Seat[]} seats
 * @param {Sheet[]} sheets
 * @returns {Entrant[]}
 */
export function partyEntrants(seats, sheets) {
  const inPlay = sheets.filter(({ shadowed, derived }) => !shadowed && !derived?.dissolute);
  return seats
    .filter(({ role }) => role === "player")
    .flatMap(({ seat, name }) => {
      /** @type {Entrant[]} Everyone sees the order, so a private sheet goes by its player's name. */
      const own = inPlay
        .filter(({ owner }) => owner === seat)
        .map((sheet) => ({ seat, character: sheet.name, ...(sheet.private && { name }) }));
      return own.length ? own : [{ seat }];
    });
}

export class Fight {
  /** @type {((fight: Initiative) => void) | undefined} It is told of each reply. */
  onReply;
  // A hidden combatant's turn has no seq, so only the order of the requests says which reply is the later.
  #queue = new SerialQueue();
  /** @type {Map<string, Plan>} The calls of `roll` that broke off, by their arguments. */
  #unfinished = new Map();
  #table;
  #routes;

  /**
   * @param {import("./table.js").Table} table
   * @param {import("./table-routes.js").RouteCaller} routes
   */
  constructor(table, routes) {
    this.#table = table;
    this.#routes = routes;
  }

  read() {
    return this.#inTurn(() => this.#routes.call("GET", "/initiative"));
  }

  /** @param {InitiativeChange} change */
  change(change) {
    return this.#inTurn(() => this.#routes.resend("/initiative", change));
  }

  /**
   * @param {"next" | "back"} step
   * @param {Pick<Initiative, "round" | "turn">} [seen]
   */
  passTurn(step, seen) {
    return this.#inTurn(async () => {
      // A request that names the turn which it ends is safe to resend.
      const { round, turn } = seen ?? (await this.#routes.call("GET", "/initiative"));
      return this.#routes.repeat("/initiative/turn", { step, round, turn });
    });
  }

  /**
   * Rolls for the entrants, and adds them. After a failure, the same call again goes on from where this one stopped.
   * @param {Entrant[]} entrants
   * @param {boolean} start
   */
  async roll(entrants, start) {
    const key = JSON.stringify([entrants, start]);
    for (const [other, { until }] of this.#unfinished) if (until < Date.now()) this.#unfinished.delete(other);
    const plan = this.#unfinished.get(key) ?? (await this.#plan(entrants));
    this.#unfinished.delete(key);
    try {
      const add = [];
      for (const planned of plan.rolls) {
        const roll = (planned.seq ??= await this.#rollPlanned(planned));
        add.push(...planned.combatants.map((combatant) => ({ ...combatant, roll })));
      }
      return await this.change({ add, start, id: plan.id });
    } catch (thrown) {
      const error = /** @type {RollbridgeError} */ (thrown);
      if (isRetryable(error) || ["timeout", "commit_spent", "table_full"].includes(error.code))
        this.#unfinished.set(key, { ...plan, until: Date.now() + REMEMBERED_MS });
      throw error;
    }
  }

  /**
   * @param {Entrant[]} entrants
   * @returns {Promise<Plan>}
   */
  async #plan(entrants) {
    /** @type {{rolls: PlannedRoll[]}} */
    const { rolls } = await this.#routes.repeat("/initiative/preview", { entrants });
    return { id: randomHex(), rolls: rolls.map((roll) => ({ ...roll, id: randomHex(), seq: undefined })), until: 0 };
  }

  /** @param {PlannedRoll} planned */
  async #rollPlanned(planned) {
    const { formula, system, purpose, combatants, id } = planned;
    const visibility = moreHidden(planned.visibility, combatants.some(({ hidden }) => hidden) ? "gm" : "public");
    try {
      return (await this.#table.roll(formula, { system, purpose, visibility, id })).seq;
    } catch (error) {
      // Nothing was rolled, and an id is never sent with another commit.
      if (/** @type {RollbridgeError} */ (error).code === "commit_spent") planned.id = randomHex();
      throw error;
    }
  }

  /** @param {() => Promise<Initiative>} request */
  #inTurn(request) {
    return this.#queue.run(async () => {
      const fight = await request();
      this.onReply?.(fight);
      return fight;
    });
  }
}
