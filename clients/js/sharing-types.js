/** The types of invites, organisers, walls and transcripts. This module has no code. */

/** @import {Entry, LogRecord, Role} from "./types.js" */

/**
 * @typedef {object} InviteRequest
 * @property {number} [uses] How many people it admits. By default, any number.
 * @property {"player" | "spectator"} [role]
 * @property {number | Date} [expires] In Unix milliseconds. By default, in a day.
 * @property {string} [id]
 */

/**
 * @typedef {object} Invite
 * @property {string} invite Its id.
 * @property {"player" | "spectator"} role
 * @property {string} by The seat of the GM who made it.
 * @property {number} expires In Unix milliseconds.
 * @property {number} used How many people it has admitted.
 * @property {number} [uses] How many it admits in all, if that is limited.
 */

/** @typedef {Invite & {token: string, link: string}} InviteGrant */

/**
 * @typedef {object} Organiser
 * @property {string} organiser Their id.
 * @property {string} name
 * @property {number} limit How many tables they may have at once.
 * @property {string[]} tables The ids of the tables that they made.
 */

/** @typedef {Organiser & {key: string, link: string}} OrganiserGrant */
/** @typedef {{token: string, link: string, overlay: string}} WallLinks */
/** @typedef {{table: string, name: string, system: string, key: string}} WallTable */
/** @typedef {{table: WallTable, entry: Entry}} WallRoll */
/** @typedef {"connecting" | "live" | "reconnecting" | "closed"} WallState */
/** @typedef {{record: LogRecord, text: string, who: string, original?: LogRecord, intent?: LogRecord}} RawWallRoll */

/**
 * @typedef {object} TranscriptQuery
 * @property {"html" | "markdown" | "csv"} [format]
 * @property {Role} [role] Whose view to write. By default, a spectator's.
 * @property {number | Date} [since] In Unix milliseconds.
 * @property {number | Date} [until]
 * @property {number} [after] A seq.
 * @property {number} [before]
 * @property {string} [zone] A time zone, such as `Europe/Oslo`. By default, UTC.
 */

export {};
