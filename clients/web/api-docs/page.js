/** The page at `/docs`: Swagger UI, under a field that takes a link and two snippets that make a fair roll. */

import {
  isInviteLink,
  parseHostLink,
  parseInviteLink,
  parseLink,
  parseProofLink,
  parseWallLink,
} from "../../js/links.js";
import { copy, messageOf } from "../shared/dialogs.js";
import { byId, fill, h } from "../shared/dom.js";
import { addPlaceholders, Placeholders, readTable } from "./placeholders.js";

/** @import {SwaggerRequest} from "./placeholders.js" */

const SERVICE = new URL(".", location.href).href.slice(0, -1);
const LINK_IN_SNIPPET = "YOUR_SEAT_LINK";
/** @type {[string, RegExp, string][]} The requests that cannot be undone: a method, a path, and what is lost. */
const LOSSES = [
  ["DELETE", /\/tables\/\w+$/, "This deletes the table and all its rolls, for good."],
  ["DELETE", /\/seats\/[^/]+$/, "This removes the seat, for good."],
  ["DELETE", /\/invites\/[^/]+$/, "This withdraws the invite, so that nobody else can join with it."],
  ["DELETE", /\/v1\/organisers\//, "This removes the organiser for good, and stops their key and their wall."],
  ["PUT", /\/v1\/organisers\//, "This changes the real organiser's name or limit."],
  ["POST", /\/v1\/organisers\/[^/]+\/key$/, "This stops the organiser's present key and wall from working."],
  ["POST", /\/v1\/wall\/token$/, "This stops the wall's present links from working."],
  ["DELETE", /./, "This deletes it from the real table."],
  ["POST", /\/end$/, "This ends the table for good. Nobody can roll at it again."],
  ["POST", /\/initiative$/, "This changes the table's real fight, and may replace it."],
  ["POST", /\/token$/, "This stops the seat's present link from working."],
];

const input = /** @type {HTMLInputElement} */ (byId("link"));
const placeholders = new Placeholders(SERVICE);
/** @type {string | undefined} The link of the seat in use, at this service's address. */
let seatLink;

const viewer = fetch("openapi.json").then(async (reply) =>
  /** @type {any} */ (globalThis).SwaggerUIBundle({
    spec: forViewer(await reply.json()),
    dom_id: "#viewer",
    deepLinking: true,
    validatorUrl: null,
    plugins: [{ statePlugins: { spec: { wrapSelectors: { allowTryItOutFor } } } }],
    requestInterceptor: interceptRequest,
    responseInterceptor: (/** @type {any} */ response) => (placeholders.note(response), response),
  }),
);

/** @param {any} spec */
function forViewer(spec) {
  // "Try it out" sends tokens, so it may reach only this service.
  spec.servers = [{ url: SERVICE }];
  spec.externalDocs = { description: "openapi.yaml", url: `${SERVICE}/openapi.yaml` };
  addPlaceholders(spec);
  for (const { requestBody } of Object.values(spec.paths).flatMap(Object.values)) {
    // For a file, Swagger UI shows a picker and no example. The service takes any type, so text is offered first.
    const examples = requestBody?.content["application/octet-stream"]?.examples;
    if (examples)
      requestBody.content = { "text/plain": { schema: { type: "string" }, examples }, ...requestBody.content };
  }
  return spec;
}

/** Takes "Try it out" away from the WebSocket, which a plain request cannot open. */
function allowTryItOutFor() {
  return (/** @type {unknown} */ _state, /** @type {string} */ path) => path !== "/v1/ws";
}

/** @param {SwaggerRequest} request */
async function interceptRequest(request) {
  try {
    await prepareRequest(request);
    return request;
  } catch (error) {
    // Swagger UI cannot draw an error that is thrown here, but it shows one that comes in place of the reply.
    return Object.assign(request, { userFetch: () => Promise.reject(error) });
  }
}

/** @param {SwaggerRequest} request */
async function prepareRequest(request) {
  if (!new URL(request.url, location.href).href.startsWith(`${SERVICE}/`))
    throw new Error("This page sends requests only to its own service.");
  await placeholders.fill(request);
  const { pathname } = new URL(request.url, location.href);
  const [, , loss] = LOSSES.find(([method, path]) => method === request.method && path.test(pathname)) ?? [];
  if (loss && !confirm(`${loss} Send it?`)) throw new Error("Nothing was sent.");
}

/**
 * Authorizes "Try it out" with a link's token or key, and returns what to tell the user. Only the secret is taken from
 * the link, and never its address.
 * @param {string} text
 */
async function useLink(text) {
  if (/\/host\/?#/.test(text)) {
    const { key } = parseHostLink(text);
    (await viewer).preauthorizeApiKey("hostKey", key);
    placeholders.secrets.organiser = key; // An organiser's link looks like the host's.
    return "The host's routes will use that key. To roll, paste a seat's link too.";
  }
  if (/\/wall(-overlay)?\/?#/.test(text)) {
    placeholders.secrets.wall = parseWallLink(text).token;
    return "Reading a wall's rolls will use that link.";
  }
  const proof = parseProofLink(text);
  if (proof) {
    placeholders.secrets.proof = proof.token;
    return "Opening a short proof link will use that one.";
  }
  if (isInviteLink(text)) {
    const invite = parseInviteLink(text);
    (await viewer).preauthorizeApiKey("inviteToken", invite.token);
    placeholders.useTable(invite.table);
    return "Adding a seat will use that invite. To roll, paste the link that it gives you.";
  }
  const { table, token } = parseLink(text);
  const { name, you, seats, system } = await readTable(`${SERVICE}/v1/tables/${table}`, `Bearer ${token}`);
  (await viewer).preauthorizeApiKey("seatToken", token);
  (await viewer).authActions.logout(["inviteToken"]); // Otherwise adding a seat would still use the invite.
  placeholders.useTable(table);
  seatLink = `${SERVICE}/table#${table}.${token}`;
  for (const button of document.querySelectorAll("[data-copies]")) fill(button, "Copy with my link");
  const own = seats.find(({ seat }) => seat === you.seat);
  return [
    ["You are ", h("bdi", {}, own?.name), ` (${you.role}) at `, h("bdi", {}, name), `, a ${system} table. `],
    you.role === "spectator"
      ? "A spectator can read, but cannot roll."
      : [h("a", { href: "#viewer", onclick: openRoll }, "Open Roll"), ", and press Try it out and then Execute."],
  ].flat();
}

/** @param {Event} event */
function openRoll(event) {
  event.preventDefault();
  const control = document.querySelector(".opblock[id$='-roll'] .opblock-summary-control");
  if (!(control instanceof HTMLElement)) return;
  if (control.getAttribute("aria-expanded") !== "true") control.click();
  control.scrollIntoView();
  control.focus();
}

byId("link-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    fill(byId("link-status"), h("p", { class: "good" }, await useLink(input.value)));
    input.value = "";
  } catch (error) {
    fill(byId("link-status"), h("p", { class: "bad" }, messageOf(error)));
  }
});

for (const button of document.querySelectorAll("[data-copies]")) {
  const snippet = byId(button.getAttribute("data-copies") ?? "").textContent ?? "";
  button.addEventListener("click", () =>
    copy(
      snippet.replace(LINK_IN_SNIPPET, () => seatLink ?? LINK_IN_SNIPPET),
      "Snippet",
    ),
  );
}
