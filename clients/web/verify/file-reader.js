/**
 * Reads a log or a receipt one record at a time, with little of it in memory. It accepts JSON Lines, an array or a
 * receipt link, in UTF-8 or UTF-16, and pasted with chat text around it.
 */

import { unpackReceiptLink } from "../../js/receipt-links.js";
import { VerificationError, quoted } from "./errors.js";

const CHUNK = 2 ** 18;
const MAX_RECORD_LENGTH = 2 ** 22;
const MAX_LINK_LENGTH = 2 ** 23;

const RECEIPT = /\{\s*"receipt"\s*:\s*\[/y;
const BARE = /^\s*(?=(\[\s*)?\{\s*")/;
const IN_CHAT = /(?:`|~~~)\w*\s*(?=(\[\s*)?\{\s*")|(?=\{\s*"receipt"\s*:\s*\[)/;
const LINK = /#r\d+\.[\w-]*/;
const MORE_RECORDS = /"(?:sig|hash)"\s*:|#r\d+\.[\w-]{99}/;
// Matches a bracket or a string. It takes in the colon after a key, and also matches a string that is cut off.
const TOKEN = /[{}[\]]|("[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*)(?:(")(\s*:)?)?/g;

const CUT_OFF = "The file is cut off in the middle. Download or copy all of it again.";
const SEVERAL = "There are more records outside the log or receipt. Check one at a time.";

/** @type {[RegExp, string][]} Patterns that recognise other kinds of file, each with a message for the user. */
const MISTAKES = [
  [/^\s*(\[\s*\]\s*)?$/, "There is nothing in it. Export the log again, or copy all of the receipt."],
  // eslint-disable-next-line no-control-regex
  [/^(\x1f\ufffd\x08|PK\x03\x04)/, "This is a compressed file, or an office document. Take the log out of it first."],
  [/^SQLite format 3/, "This is a database. Export a log from the table's page."],
  [/^(%PDF|\{\\rtf)/, "This is a document. Ask for the log itself, or save it as plain text."],
  [
    /^\s*\S*\/(table|host|join|overlay|wall|wall-overlay)\/?#/,
    "That link opens a seat or a service, so keep it to yourself. Use a roll's receipt link.",
  ],
  [/^\s*</, "This is a web page, not a log or a receipt. Download the log itself."],
  [/\{\s*[“”]/, "The quotation marks have been made curly, as by a word processor. Use the original file."],
  [MORE_RECORDS, "It does not start with a record: its start is cut off, or other text comes first."],
  [/^/, "This is not a log or a receipt. Get one from the table's page."],
];

/** @param {string} message */
const unreadable = (message) => new VerificationError("unreadable", message);

/**
 * Detects the encoding. JSON starts with ASCII, so UTF-16 has a zero byte there even without a byte order mark.
 * @param {Uint8Array} bytes
 */
function encodingOf([first, second]) {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  return (first === 0xfe && second === 0xff) || (first === 0 && second) ? "utf-16be" : "utf-8";
}

export class RecordReader {
  /** @type {"log" | "receipt"} */
  form = "log";
  /** The line on which the latest record starts, or on which reading failed. */
  line = 1;
  #file;
  /** @type {TextDecoder | undefined} */
  #decoder;
  #offset = 0;
  #text = "";
  #at = 0;
  #counted = 0;

  /** @param {Blob} file */
  constructor(file) {
    this.#file = file;
  }

  /** How much has been read, from 0 to 1. */
  get progress() {
    return Math.min(1, this.#offset / this.#file.size);
  }

  /** Yields each record, as unchecked JSON. */
  async *records() {
    const inChat = await this.#open();
    RECEIPT.lastIndex = this.#at;
    if (RECEIPT.test(this.#text)) {
      this.form = "receipt";
      this.#at = RECEIPT.lastIndex;
      yield* this.#array();
      if ((await this.#peek()) === ",")
        throw unreadable("There is something beside “receipt”, which no signature covers. Take it out.");
      await this.#expect("}");
    } else if ((await this.#peek()) === "[") {
      this.#at++;
      yield* this.#array();
    } else {
      for (let next; (next = await this.#peek()) && !(inChat && "`~".includes(next));) yield await this.#object();
    }

    if (!(await this.#peek())) return;
    while (this.#text.length < MAX_RECORD_LENGTH && (await this.#readChunk()));
    if (MORE_RECORDS.test(this.#text.slice(this.#at))) throw unreadable(SEVERAL);
    if (this.progress < 1 || !(inChat || this.form === "receipt"))
      throw unreadable("Something follows the last record. Take it out.");
  }

  /** Moves to the start of the JSON, and returns whether there is chat text around it. */
  async #open() {
    await this.#readChunk();
    const text = this.#text;
    const bare = BARE.exec(text);
    const start = bare ?? IN_CHAT.exec(text) ?? LINK.exec(text);
    if (!start) throw unreadable(MISTAKES.find(([sign]) => sign.test(text))?.[1] ?? "");
    if (MORE_RECORDS.test(text.slice(0, start.index))) throw unreadable(SEVERAL);
    this.#at = start.index + start[0].length;
    if (start[0].startsWith("#")) await this.#unpackLink(start.index);
    return !bare;
  }

  /**
   * Puts a link's receipt in its place. A link that holds large roll tables can be longer than one chunk.
   * @param {number} start
   */
  async #unpackLink(start) {
    const linkSoFar = () => LINK.exec(this.#text.slice(start))?.[0] ?? "";
    while (start + linkSoFar().length === this.#text.length && this.#text.length < MAX_LINK_LENGTH)
      if (!(await this.#readChunk())) break;
    const link = linkSoFar();
    const unpacked = await unpackReceiptLink(link).catch((error) => Promise.reject(unreadable(error.message)));
    [this.#text, this.#at] = [unpacked.trimStart() + this.#text.slice(start + link.length), 0];
  }

  async *#array() {
    if ((await this.#peek()) !== "]") yield await this.#object();
    while ((await this.#peek()) === ",") {
      this.#at++;
      yield await this.#object();
    }
    await this.#expect("]");
  }

  async #object() {
    if ((await this.#peek()) !== "{") throw this.#damageError();
    let end;
    while (!(end = endOfObject(this.#text, this.#at))) {
      if (this.#text.length - this.#at > MAX_RECORD_LENGTH)
        throw unreadable("This is not a log or a receipt: no record is so long.");
      if (!(await this.#readChunk())) throw unreadable(CUT_OFF);
    }
    const record = parse(this.#text.slice(this.#at, end));
    this.#at = end;
    return record;
  }

  /** @param {string} mark */
  async #expect(mark) {
    if ((await this.#peek()) !== mark) throw this.#damageError();
    this.#at++;
  }

  #damageError() {
    const [found] = this.#text.slice(this.#at, this.#at + 20).split(/[\r\n]/);
    return unreadable(
      /^($|[`~])/.test(found)
        ? CUT_OFF
        : `The file is damaged: ${quoted(found)} is not a record. Use the original file.`,
    );
  }

  /** Skips white space, and returns the next character, or "" at the end of the file. */
  async #peek() {
    do {
      while (/\s/.test(this.#text.charAt(this.#at))) this.#at++;
      for (; this.#counted < this.#at; this.#counted++) if (this.#text.charCodeAt(this.#counted) === 10) this.line++;
    } while (this.#at === this.#text.length && (await this.#readChunk()));
    return this.#text.charAt(this.#at);
  }

  /** Reads the next chunk of the file into the buffer. Returns false at the end of the file. */
  async #readChunk() {
    if (this.#offset >= this.#file.size) return false;
    const piece = this.#file.slice(this.#offset, (this.#offset += CHUNK));
    const buffer = await piece.arrayBuffer().catch(() => undefined);
    if (!buffer) throw unreadable("The file could not be read. Choose it again.");
    const bytes = new Uint8Array(buffer);
    this.#decoder ??= new TextDecoder(encodingOf(bytes));
    this.#text = this.#text.slice(this.#counted) + this.#decoder.decode(bytes, { stream: this.progress < 1 });
    this.#at -= this.#counted;
    this.#counted = 0;
    return true;
  }
}

/**
 * Returns the offset at which the object at `start` ends, or 0 if the text ends first. It also rejects a repeated key,
 * which JSON.parse would accept.
 * @param {string} text
 * @param {number} start
 */
function endOfObject(text, start) {
  /** @type {Set<string>[]} */
  const open = [];
  TOKEN.lastIndex = start;
  for (let token; (token = TOKEN.exec(text));) {
    const [whole, string, closed, colon] = token;
    if (whole === "{" || whole === "[") {
      if (open.push(new Set()) > 100) throw unreadable("This is not a record: it is nested too deep.");
    } else if (!string) {
      open.pop();
      if (!open.length) return TOKEN.lastIndex;
    } else if (!closed) {
      if (text.length - TOKEN.lastIndex <= 1) return 0;
      throw unreadable("A line is cut off, or was broken in two by an editor or a mail. Use the original file.");
    } else if (colon) {
      const [key, keys] = [string.includes("\\") ? parse(`${string}"`) : string.slice(1), open[open.length - 1]];
      if (keys.has(key))
        throw new VerificationError(
          "unsound",
          `It has the key ${quoted(key)} twice, so two programs could read it in two ways.`,
        );
      keys.add(key);
    }
  }
  return 0;
}

/** @param {string} json */
function parse(json) {
  try {
    return JSON.parse(json);
  } catch {
    const hint = json.includes("\u00a0") ? "its spaces were changed on the way" : "a record is not JSON";
    throw unreadable(`The file is damaged: ${hint}. Use the original file.`);
  }
}
