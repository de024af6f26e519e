/** Draws a QR code. It is black on white in both themes, because many cameras cannot read an inverted one. */

import { svg } from "../../shared/dom.js";

const BORDER = 4;

/**
 * @param {string[]} rows Each has `1` for a dark square and `0` for a light one.
 * @param {string} label
 */
export function drawQrCode(rows, label) {
  const size = rows.length + 2 * BORDER;
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(({ 0: { length }, index }) => `M${index} ${y}h${length}v1h-${length}z`),
  );
  return svg(
    "svg",
    { viewBox: `-${BORDER} -${BORDER} ${size} ${size}`, role: "img", "aria-label": label },
    svg("rect", { x: -BORDER, y: -BORDER, width: size, height: size, fill: "#fff" }),
    svg("path", { d: runs.join(""), fill: "#000", "shape-rendering": "crispEdges" }),
  );
}
