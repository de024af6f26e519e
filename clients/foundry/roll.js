/** The functions `roll` and `rollMany`, which macros and the chat command call. */

import { isMacroSystem, isPlainFormula, macroKey, RollbridgeError } from "../js/rollbridge.js";
import { onOneCard } from "./chat-queue.js";
import * as foundryApi from "./foundry-api.js";
import { errorMessage } from "./link-dialog.js";
import { MAX_ROLLS_PER_CARD } from "./message-data.js";
import { dialogsForOneCard } from "./questions.js";
import { seat } from "./seat.js";
import { lacksFoundryNames, lacksRoll20Names, namedValues } from "./values.js";

/** @import {Entry, RollOptions, Sheet, Table} from "../js/rollbridge.js" */
/** @typedef {foundryApi.Character | null} MaybeActor */
/**
 * A `target` is the actor whose values fill a target's names, or else the total that hits.
 * @typedef {Omit<RollOptions, "id" | "target"> &
 *   {actor?: MaybeActor, target?: MaybeActor | number, ask?: boolean}} OneRoll
 */
/** @typedef {OneRoll & import("./chat-queue.js").Heading} Options */

const NOTATIONS = ["foundry", "roll20"];
const DICE = /(?<![\p{L}\p{N}])\d*d(\d|[%(]|[fc]\b)|\dt\[/iu;
const CALL = /(?<![&\w])#[^\s#]/;

/** @type {Promise<Sheet[]> | undefined} */
let sheets;
seat.on("reset", () => (sheets = undefined));
seat.on("entry", ({ record }) => ["sheet", "privatesheet", "unseal"].includes(record.kind) && (sheets = undefined));

/**
 * Make one roll, and post its card. With `ask`, it gives undefined if the user cancels.
 * @param {string} formula
 * @param {Options} [options]
 */
export async function roll(formula, options) {
  return (await rollMany([{ formula }], options))[0];
}

/**
 * Make the rolls in order, and post them on one card. At the first failure, show the error to the user and reject. If
 * the user cancels a dialog, stop there.
 * @param {(string | OneRoll & {formula: string})[]} rolls
 * @param {Options} [options] These apply to the card, and are the defaults for each roll.
 * @returns {Promise<Entry[]>}
 */
export async function rollMany(rolls, options = {}) {
  /** @type {Entry[]} */
  const entries = [];
  const add = (/** @type {Entry} */ entry) => (seat.addEntry(entry), entries.push(entry));
  try {
    const requests = requestsFor(rolls, options);
    const table = seat.requireTable();
    const visibility = foundryApi.chosenVisibility();
    const { actor, flavor = "", speaker = foundryApi.speakerFor(actor ?? undefined) } = options;
    if (table.state === "connecting" || table.state === "reconnecting")
      foundryApi.notify("info", "Waiting for the service…");
    await onOneCard({ speaker, flavor: String(flavor) }, async (nextId) => {
      await waitForSystem(table);
      const dialogs = dialogsForOneCard();
      for (const { formula, ask, ...request } of requests) {
        // Only a hidden roll can show just its total.
        request.visibility ??= visibility ?? (request.show ? "gm" : undefined);
        const rolling = makeRoll(table, formula, { ...request, id: nextId() }, ask ? dialogs : undefined);
        const made = await rolling.catch((error) => {
          error.rolled?.forEach(add);
          if (error.entry) seat.addEntry(error.entry);
          throw error;
        });
        if (!made.length) break;
        made.forEach(add);
      }
    });
    return entries;
  } catch (error) {
    foundryApi.notify("error", explain(error, entries.length, rolls?.length));
    throw error;
  }
}

/**
 * Complete a request, and make its rolls. An answer to a call that has no formula takes the one that was asked for.
 * @param {Table} table
 * @param {string} formula
 * @param {OneRoll & {id: string}} request
 * @param {ReturnType<typeof dialogsForOneCard>} [dialogs]
 * @returns {Promise<Entry[]>}
 */
async function makeRoll(table, formula, request, dialogs) {
  if (request.call !== undefined) {
    const { record, seats } = await seat.loadCall(request.call);
    const text = formula || (seats.find((one) => one.seat === table.seat) ?? record).formula || "";
    const options = await completeRequest(table, text, { ...request, system: request.system ?? record.system });
    const entry = await table.answer(request.call, { ...options, ...dialogs, formula: text });
    return entry ? [entry] : [];
  }
  const options = await completeRequest(table, formula, request);
  if (!dialogs && isCommentedFormula(formula, options.system)) return [await table.roll(formula, options)];
  return table.rollText(formula, { ...options, ...dialogs });
}

/**
 * Roll what the user typed or pressed, for the selected token, and ask them whatever it needs. Return whether it was
 * rolled. Any error has been shown to them.
 * @param {string} text
 * @param {Options & {times?: number}} options
 */
export async function rollTyped(text, { times = 1, ...options }) {
  const forToken = { actor: foundryApi.speakingActor(), speaker: foundryApi.speakerFor() };
  const entries = await rollMany(Array(times).fill(text), { ...options, ...forToken, ask: true }).catch(() => []);
  return entries.length >= times;
}

/**
 * @param {Parameters<typeof rollMany>[0]} rolls
 * @param {Options} options
 */
function requestsFor(rolls, options) {
  const wrong = (/** @type {string} */ advice) => new RollbridgeError("bad_request", advice);
  if (typeof options !== "object" || !options) throw wrong('Give options like {actor, label: "Stealth"}.');
  if (!Array.isArray(rolls)) throw wrong('Give rollMany a list, like ["1d20", {formula: "1d20+2", label: "Wolf"}].');
  if (rolls.length > MAX_ROLLS_PER_CARD) throw wrong(`A card holds at most ${MAX_ROLLS_PER_CARD} rolls.`);
  const { speaker, flavor, ...shared } = options;
  const requests = Array.from(rolls, (one) => ({ ...shared, ...(typeof one === "string" ? { formula: one } : one) }));
  if (requests.some(({ formula }) => typeof formula !== "string")) throw wrong('A formula is text, like "1d20+2".');
  const actors = requests.flatMap(({ actor, target }) => (typeof target === "number" ? [actor] : [actor, target]));
  if (actors.some((one) => one && !("getRollData" in Object(one))))
    throw wrong("That is not an actor. For a token, give token.actor.");
  return requests;
}

/**
 * Whether a text is one formula and its comment. A script may put any text in that comment, even `[[1d6]]`.
 * @param {string} text
 * @param {string} [system]
 */
function isCommentedFormula(text, system = "") {
  const [, formula] = /^(.*?)#.*$/.exec(text) ?? [];
  return system === "foundry" && formula !== undefined && DICE.test(formula) && isPlainFormula(formula, system);
}

/**
 * Wait until the table's system is known. It is not yet known when a macro rolls while the page is loading.
 * @param {Table} table
 */
export async function waitForSystem(table) {
  if (table.system) return;
  await Promise.race([table.ready, new Promise((resolve) => setTimeout(resolve, seat.timeout))]);
  if (!table.system)
    throw new RollbridgeError("unreachable", `Nothing was rolled. ${table.error?.message ?? "Try again."}`);
}

/**
 * Dice typed in Foundry are in Foundry's notation, whatever the table's default.
 * @param {Table} table
 * @param {string} text
 */
export function defaultSystem(table, text) {
  return NOTATIONS.includes(table.system) || DICE.test(text) ? "foundry" : table.system;
}

/**
 * Complete a request with its system, and with either the actor's values or the name of a sheet.
 * @param {Table} table
 * @param {string} formula
 * @param {OneRoll} request
 * @returns {Promise<RollOptions>}
 */
async function completeRequest(table, formula, { actor, target: actorOrTotal, ...rest }) {
  const isTotal = typeof actorOrTotal === "number";
  const request = { ...rest, target: isTotal ? actorOrTotal : undefined };
  const target = isTotal || actorOrTotal === undefined ? foundryApi.targetedActor() : actorOrTotal;
  const saved = await savedMacrosIn(table, formula);
  const text = [formula, ...saved.map((macro) => macro.formula)].join("\n");
  const [called] = formula.trim().startsWith("#") ? saved : [];
  // A saved macro keeps the meaning that it has on the table's page.
  const system = called?.system ?? request.system ?? (called ? table.system : defaultSystem(table, text));
  const isAnswer = request.call !== undefined;
  const [own, other] = [actor, target].map((one) => (one ? foundryApi.readActor(one) : undefined));
  if (NOTATIONS.includes(system) || isMacroSystem(system) || (called && DICE.test(text))) {
    // A saved macro that has its own sheet or values keeps them.
    const given = { ...called?.data, ...request.data };
    const named = namedValues(text, { actor: called?.character ? undefined : own, target: other, given });
    const data = { ...named, ...request.data };
    // What the actor lacks, such as a Roll20 macro's attributes and abilities, may be on the sheet that has its name.
    // A call's formula is written for the whole party, so any name in it may be one of the table's sheets.
    const known = { ...given, ...named };
    const lacksNames = lacksRoll20Names(text, known) ? own || isAnswer : isAnswer && lacksFoundryNames(text, known);
    const needsSheet = request.character === undefined && lacksNames;
    const character = needsSheet ? await sheetFor(table, own?.name, isAnswer) : request.character;
    return { ...request, system, character, data: Object.keys(data).length ? data : undefined };
  }
  const needsSheet = request.character === undefined && !request.data;
  const character = needsSheet ? await sheetFor(table, own?.name, isAnswer || table.role === "player") : undefined;
  return { ...request, system, character: character ?? request.character };
}

/**
 * List the saved macros that a text may call, directly or through one another, since they name values too.
 * @param {Table} table
 * @param {string} text
 */
async function savedMacrosIn(table, text) {
  if (!CALL.test(text)) return [];
  // An older service has no saved macros. Any other failure will come again with the roll, and be shown then.
  const all = await table.macros().catch(() => []);
  const find = (/** @type {string} */ name) => all.find((macro) => macroKey(macro.name) === macroKey(name));
  const callsIn = (/** @type {string} */ one) =>
    [one.trim().slice(1), ...(one.match(/(?<=#)[^\s#]+/g) ?? [])].flatMap((name) => find(name) ?? []);
  const found = new Set(callsIn(text));
  for (const { formula } of found) for (const macro of callsIn(formula)) found.add(macro);
  return [...found];
}

/**
 * Find the name of the sheet to roll with, which is the one named after the actor.
 * @param {Table} table
 * @param {string | undefined} name
 * @param {boolean} orOnlySheet Whether the seat's only sheet will do, whatever its name.
 */
async function sheetFor(table, name, orOnlySheet) {
  const all = await (sheets ??= table.sheets()).catch((error) => {
    sheets = undefined;
    throw error;
  });
  const usable = all.filter(({ owner, shadowed }) => !shadowed && (table.role === "gm" || owner === table.seat));
  const owned = usable.filter(({ owner }) => owner === table.seat);
  const named = usable.find((sheet) => sheet.name.toLowerCase() === name?.toLowerCase());
  return (named ?? (orOnlySheet && owned.length === 1 ? owned[0] : undefined))?.name;
}

/**
 * @param {unknown} error
 * @param {number} made
 * @param {number} wanted
 */
function explain(error, made, wanted) {
  const code = error instanceof RollbridgeError ? error.code : "";
  const message =
    code === "timeout"
      ? "The service did not answer. If the roll was made, its card will appear when the service is back."
      : errorMessage(error) + (seat.table?.error === error ? " Then type /rb join." : "");
  const count = made < wanted ? `${made} of ${wanted}` : made;
  return made ? `Only ${count} rolls were made. ${message.replace("Nothing was", "No more were")}` : message;
}
