/** Words a number of tables. */

/** The most tables that the service lets an organiser have, which is their limit unless the host sets a lower one. */
export const MAX_TABLES = 1000;

/** @param {number} count */
export function countTables(count) {
  return `${count.toLocaleString()} table${count === 1 ? "" : "s"}`;
}
