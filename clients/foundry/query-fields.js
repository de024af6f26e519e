/** Writes the fields in which a dialog asks a macro's queries, and finds them again. */

import { toHtml } from "./text.js";

/** @import {Query} from "../js/rollbridge.js" */

/**
 * @param {Query} query
 * @param {number} index
 * @param {string} id It must be unique in the page.
 */
export function queryHtml({ prompt, choices }, index, id) {
  const options = choices?.map((choice, place) => `<option value="${place}">${toHtml(choice)}</option>`);
  const names = `id="${id}" name="query-${index}"`;
  const field = options ? `<select ${names}>${options.join("")}</select>` : `<input type="text" ${names}>`;
  const label = `<label for="${id}">${toHtml(prompt)}</label>`;
  return `<div class="form-group">${label}<div class="form-fields">${field}</div></div>`;
}

/** @param {Element | null} within */
export function queryFields(within) {
  const fields = within?.querySelectorAll('[name^="query-"]') ?? [];
  return /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ ([...fields]);
}
