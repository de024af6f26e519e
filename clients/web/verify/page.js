/** The verifier's page: it takes a file, some text or a link. Only a short proof link makes it ask the service. */

import { byId, fill } from "../shared/dom.js";
import { KeptField } from "./kept-field.js";
import { readKeptRecord } from "./kept-record.js";
import { drawDetails } from "./report.js";
import { seenRecords } from "./seen-records.js";
import { drawSaveReceipt, drawUnopened, openShortLink, shortLinkIn } from "./short-link.js";
import { drawVerdict } from "./verdict.js";
import { verifyFile, findRoll } from "./verifier.js";

/**
 * A file, and its name or words such as "Pasted text". `isFetched` says that a short link led to it.
 * @typedef {{file: Blob, source: string, isFetched?: boolean}} Given
 */

// A saved record, or the file of a warning, is no larger than this.
const MAX_EVIDENCE_BYTES = 2 ** 22;

const picker = /** @type {HTMLInputElement} */ (byId("file"));
const box = /** @type {HTMLTextAreaElement} */ (byId("text"));
const bar = /** @type {HTMLProgressElement} */ (byId("progress"));
const report = byId("report");

/** @type {Given | undefined} What is being checked. When it changes, work on the earlier file stops. */
let current;
/** @type {Given | undefined} The latest log or receipt, which is checked again when the kept record changes. */
let shown;
const kept = new KeptField(() => shown && check(shown.file, shown.source, shown.isFetched));

/**
 * Updates the progress bar, and lets the page paint and handle input. It waits for a message rather than a timer,
 * because timers are slowed in a hidden tab.
 * @param {Given} given
 * @param {number} progress
 */
async function onProgress(given, progress) {
  await new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
  if (given !== current) throw new DOMException("Another file was chosen.", "AbortError");
  bar.value = progress;
}

/**
 * @param {Blob} file
 * @param {string} source
 * @param {boolean} [isFetched]
 * @returns {Promise<void>}
 */
async function check(file, source, isFetched) {
  const given = (current = { file, source, isFetched });
  byId("ways-in").after(kept.element);
  fill(report);
  bar.value = 0;
  byId("working").hidden = byId("intro").hidden = false;
  try {
    const link = await shortLinkIn(file);
    if (link) return await checkShortLink(given, link);
    const step = (/** @type {number} */ progress) => onProgress(given, progress);
    const found = await verifyFile(file, step, { kept: kept.record, findSeen: seenRecords });
    const evidence = !found.table && !found.mismatch && (await asEvidence(file));
    if (given !== current) return;
    if (evidence) return kept.set(evidence, file instanceof File ? file.name : undefined);
    shown = given;
    const isSound = found.verdict === "sound";
    showReport(
      drawVerdict(found, source),
      isFetched && drawSaveReceipt(file, found.roll?.record.seq),
      ((isSound && found.form === "log") || found.mismatch) && kept.element,
      isSound && drawDetails(found, (seq) => findRoll(file, seq, step)),
    );
  } catch (error) {
    if (given === current) throw error;
  } finally {
    if (given === current) byId("working").hidden = true;
  }
}

/**
 * @param {Given} given
 * @param {string} link The short proof link that it holds.
 */
async function checkShortLink(given, link) {
  const opened = await openShortLink(link);
  if (given !== current) return;
  // The check of the receipt is not awaited here, as it takes this one's place.
  if ("receipt" in opened) return void check(opened.receipt, given.source, true);
  shown = undefined;
  showReport(drawUnopened(opened, () => check(given.file, given.source)));
}

/** @param {...import("../shared/dom.js").Child} parts */
function showReport(...parts) {
  fill(report, ...parts);
  byId("intro").hidden = true;
  report.querySelector("h2")?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/**
 * Reads a file that is only of use to compare a log with, such as a saved record. As a log, it would be called unsound.
 * @param {Blob} file
 */
async function asEvidence(file) {
  const record = file.size <= MAX_EVIDENCE_BYTES ? await readKeptRecord(file).catch(() => undefined) : undefined;
  return record?.provesNothingAlone ? record : undefined;
}

/**
 * Checks the file or text that was dropped or pasted, and returns whether there was any.
 * @param {DataTransfer | null} given
 * @param {boolean} isKept Whether it was put in the field for a kept record.
 */
function checkTransferred(given, isKept) {
  const [files, text] = [given?.files ?? [], given?.getData("text/plain")];
  if (isKept && (files.length || text)) kept.read(files[0] ?? new Blob([text ?? ""]));
  else if (files.length)
    check(files[0], files[0].name + (files.length > 1 ? " only: check the other files one at a time" : ""));
  else if (text) check(new Blob([text]), "Pasted text");
  return Boolean(files.length || text);
}

function checkAddress() {
  if (location.hash.length > 1) check(new Blob([location.hash]), "From the link that you opened");
}

byId("choose").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  const [file] = picker.files ?? [];
  if (file) check(file, file.name);
  picker.value = "";
});
// Pasted text never goes into the box, where a long log would freeze the page.
addEventListener("paste", (event) => {
  const isKept = event.target === byId("kept-text");
  if (event.target instanceof HTMLInputElement && !isKept) return;
  if (checkTransferred(event.clipboardData, isKept)) event.preventDefault();
});
// A phone's keyboard may deliver a paste as an input event, with no paste event.
box.addEventListener("input", (event) => {
  const isKeystroke =
    event instanceof InputEvent && (event.data ?? "").length < 20 && event.inputType !== "insertFromPaste";
  if (isKeystroke || !box.value.trim()) return;
  check(new Blob([box.value]), "Pasted text");
  box.value = "";
});
addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  checkTransferred(event.dataTransfer, event.target instanceof Node && kept.element.contains(event.target));
});
addEventListener("hashchange", checkAddress);
checkAddress();
