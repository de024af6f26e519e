/** Reads the words that stand before the formula of an `/rb` command. */

const WORD = /^(?:(\d+)[x×]|(public|gm|blind)|(foundry|roll20|middens|viscounts):?)(?:\s+|$)/i;
// These are in lower case and have no space after the colon, so that a macro may still begin "Target: the troll".
const NAMED_WORD = /^(show|target|call|purpose|seats|against):(?:["“]([^"”]*)["”]|(\S+))(?:\s+|$)/;
const CALL_WORD = /^(sealed|under)(?:\s+|$)/i;
const WHOLE_NUMBER = /^-?\d{1,15}$/;
const ROLL_NUMBER = /^#?(\d{1,15})$/;

/**
 * For each word, a function that gives its options, or else what is wrong with its value.
 * @typedef {Record<string, (value: string) => object | string>} Readers
 */

/** @type {Readers} */
const FOR_ROLLS = {
  purpose: (purpose) => ({ purpose }),
  visibility: (visibility) => ({ visibility }),
  show: (show) => (show === "total" ? { show } : "Write show:total."),
  target: (value) => (WHOLE_NUMBER.test(value) ? { target: Number(value) } : "Give a whole number, as in target:15."),
  call: (value) => (ROLL_NUMBER.test(value) ? { call: numberIn(value) } : "Give the call's number, as in call:12."),
};

/** @type {Readers} */
const FOR_CALLS = {
  purpose: FOR_ROLLS.purpose,
  visibility: (value) => (value === "blind" ? { blind: true } : `A call can be blind, but not ${value}.`),
  target: (value) => ({ target: WHOLE_NUMBER.test(value) ? Number(value) : value }),
  against: (value) => ({ target: ROLL_NUMBER.test(value) ? { roll: numberIn(value) } : { seat: value } }),
  seats: (value) => ({ seats: value.split(",").flatMap((name) => name.trim() || []) }),
};

/** @param {string} value */
function numberIn(value) {
  return Number(value.replace("#", ""));
}

/**
 * Return the options that a command's first words give, and the rest of it. If a word is given twice, the first counts.
 * @param {string} command
 * @param {boolean} isCall
 * @returns {{times: number, options: Record<string, any>, rest: string, problem?: string}}
 */
export function readWords(command, isCall) {
  const readers = isCall ? FOR_CALLS : FOR_ROLLS;
  let [rest, times, options] = [command, 1, {}];
  for (;;) {
    const [word, named, flag] = [WORD.exec(rest), NAMED_WORD.exec(rest), isCall ? CALL_WORD.exec(rest) : null];
    const [text] = word ?? named ?? flag ?? [];
    if (!text) return { times, options, rest };
    /** @type {object | string} */
    let read = {};
    if (flag) read = { [flag[1].toLowerCase()]: true };
    else if (named) read = readers[named[1]]?.(named[2] ?? named[3]) ?? misplaced(`${named[1]}:`, isCall);
    else if (word?.[2]) read = readers.visibility(word[2].toLowerCase());
    else if (word?.[3]) read = { system: word[3].toLowerCase() };
    else if (isCall) read = misplaced(text.trim(), isCall);
    else times *= Number(word?.[1]);
    if (typeof read === "string") return { times, options, rest, problem: read };
    [options, rest] = [{ ...read, ...options }, rest.slice(text.length)];
  }
}

/**
 * @param {string} word
 * @param {boolean} isCall
 */
function misplaced(word, isCall) {
  return isCall ? `A call does not take "${word}". Leave it out.` : `Only /rb call takes "${word}".`;
}
