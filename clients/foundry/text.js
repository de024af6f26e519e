/** Converts between plain text and Foundry's HTML. */

const JOINER = "\u2060";

/**
 * Return HTML that shows this text and does nothing else.
 *
 * Foundry turns `[[1d20]]`, `@UUID[…]` and web addresses into rolls and links after it has parsed the HTML, so escaping
 * them is not enough. An invisible word joiner inside each one stops Foundry from recognising it.
 * @param {string} text
 */
export function toHtml(text) {
  return text.replace(/(?=[[{])|(?<=@|:(?=\/)|www(?=\.))/gi, JOINER).replace(/[&<>"']/g, entity);
}

/** @param {string[]} lines */
export function paragraphs(lines) {
  return lines.map((line) => `<p>${toHtml(line)}</p>`).join("");
}

/** @param {string} character */
function entity(character) {
  return `&#${character.charCodeAt(0)};`;
}

/**
 * Return the lines of text that some HTML shows, without loading or running anything in it.
 * @param {string} html
 */
export function toLines(html) {
  const { body } = new DOMParser().parseFromString(html, "text/html");
  for (const end of body.querySelectorAll("p, br, div")) end.after("\n");
  return (body.textContent ?? "").split("\n").map(oneLine).filter(Boolean);
}

/**
 * Remove word joiners, and collapse spaces and control characters, so that text compares equal after a trip through
 * HTML.
 * @param {string} text
 */
export function oneLine(text) {
  return text
    .replaceAll(JOINER, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}
