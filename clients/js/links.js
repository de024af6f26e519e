/** Parses the links that the service gives out. A secret comes after the `#`, and no error message repeats it. */

import { RollbridgeError } from "./errors.js";

const SEAT = /^(https?:\/\/[^\s#]+?)\/table\/?#([0-9a-f]{32})\.([\w-]+)$/;
const INVITE = /^(https?:\/\/[^\s#]+?)\/join\/?#([0-9a-f]{32})\.([\w-]+)$/;
const WALL = /^(https?:\/\/[^\s#]+?)\/wall(?:-overlay)?\/?(?:\?[^\s#]*)?#([0-9a-f]+)$/;
const PROOF = /^(https?:\/\/[^\s#]+?)\/verify\/?#p1\.([A-Za-z0-9]+)$/;
const HOST = /^(https?:\/\/[^\s#]+?)\/host\/?#(\S+)$/;
const WRAPPING = /^[\s<>"'`([“‘«]+|(?<![\s<>"'`])[\s<>"'`]+$/g;
const PUNCTUATION = /(?<![\s<>"'`)\]”’».,;:!?…。])[\s<>"'`)\]”’».,;:!?…。]+$/;

/**
 * Strips the quotes, brackets, spaces and punctuation that come with a link which is copied out of a sentence.
 * @param {string} text
 */
export function trimLink(text) {
  const link = String(text).replace(WRAPPING, "");
  const bare = link.replace(PUNCTUATION, "");
  // A key that the host chose may itself end in a full stop, so only a key that the service made loses punctuation.
  return HOST.test(link) && !/#[0-9a-f]{48}$/.test(bare) ? link : bare;
}

/**
 * @param {string} text
 * @returns {import("./types.js").SeatLink}
 */
export function parseLink(text) {
  const [, url, table, token] = SEAT.exec(trimLink(text)) ?? [];
  if (url) return { url: normalizeUrl(url), table, token };
  if (isInviteLink(text))
    throw new RollbridgeError("bad_link", "That is an invite. Open it and give your name, to get a seat's link.");
  throw new RollbridgeError(
    "bad_link",
    HOST.test(trimLink(text))
      ? "That is the host's link. Open it, create a table, and use the link of a seat there."
      : "That is not a seat's link. Copy all of it; it looks like http://HOST/table#TABLE.TOKEN.",
  );
}

/**
 * Whether a text is meant as an invite. It may still be cut short, which `parseInviteLink` reports.
 * @param {string} text
 */
export function isInviteLink(text) {
  return /^https?:\/\/[^\s#]+\/join\/?#/.test(trimLink(text));
}

/**
 * @param {string} text
 * @returns {import("./types.js").SeatLink}
 */
export function parseInviteLink(text) {
  const [, url, table, token] = INVITE.exec(trimLink(text)) ?? [];
  if (url) return { url: normalizeUrl(url), table, token };
  throw new RollbridgeError(
    "bad_link",
    SEAT.test(trimLink(text))
      ? "That is a seat's link, so it needs no name. Open it as it is."
      : "That is not a whole invite. Copy all of it; it looks like http://HOST/join#TABLE.TOKEN.",
  );
}

/**
 * Reads the link of a wall, or of its overlay.
 * @param {string} text
 */
export function parseWallLink(text) {
  const [, url, token] = WALL.exec(trimLink(text)) ?? [];
  if (url) return { url: normalizeUrl(url), token };
  throw new RollbridgeError(
    "bad_link",
    "That is not a wall's link. Copy all of it; it looks like http://HOST/wall#TOKEN.",
  );
}

/**
 * Reads a short proof link. It gives undefined for any other text, such as a receipt link.
 * @param {string} text
 */
export function parseProofLink(text) {
  const [, url, token] = PROOF.exec(trimLink(text)) ?? [];
  return url ? { url: normalizeUrl(url), token } : undefined;
}

/** @param {string} text */
export function parseHostLink(text) {
  const [, url, key = ""] = HOST.exec(trimLink(text)) ?? [];
  try {
    return { url: normalizeUrl(url), key: decodeURIComponent(key) };
  } catch {
    throw new RollbridgeError(
      "bad_link",
      "That is not the host's link. Copy all of it; it looks like http://HOST/host#KEY.",
    );
  }
}

/**
 * Returns a service's address in one standard form, without the credentials, query or fragment that could hold a
 * secret.
 * @param {string} url
 */
export function normalizeUrl(url) {
  try {
    const { protocol, origin, pathname } = new URL(url);
    if (/^https?:$/.test(protocol)) return origin + pathname.replace(/\/+$/, "");
  } catch {
    // The browser's own error is not passed on, because it would repeat the text, which may hold a secret.
  }
  throw new RollbridgeError("bad_link", "That is not a web address. It looks like http://HOST:8765.");
}
