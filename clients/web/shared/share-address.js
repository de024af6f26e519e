/** Finds the address to put in a link that another device will open. */

import { isLocal } from "./saved-seats.js";

/** @import {Table} from "../../js/rollbridge.js" */

/**
 * Lists the service's addresses, the likeliest to work first. They are asked for each time, as a laptop may have moved
 * to another network. If the first is local, the service listens on no network.
 * @param {Table} table
 * @returns {Promise<string[]>}
 */
export async function shareAddresses(table) {
  const info = await table.info().catch(() => undefined);
  const [own, network] = [info ? (info.public_url ?? table.url) : table.publicUrl, info?.network_urls ?? []];
  if (isLocal(own)) return network.length ? network : [own];
  return network.includes(own) ? [...new Set([own, ...network])] : [own];
}

/**
 * Returns a link to one of the service's pages at the best address.
 * @param {Table} table
 * @param {string} link
 */
export async function reachableLink(table, link) {
  if (!isLocal(link)) return link;
  const [address] = await shareAddresses(table);
  return address + link.slice(link.lastIndexOf("/", link.indexOf("#")));
}

/**
 * Whether an address is one that only a home or office network can reach.
 * @param {string} address
 */
export function isOnPrivateNetwork(address) {
  return /^((10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+|.+\.local)$/.test(new URL(address).hostname);
}
