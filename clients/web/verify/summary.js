/** What a sound log or receipt proves, and what it does not, in plain words. */

import { countNotWitnessed } from "./tally.js";

/**
 * @param {number} count
 * @param {string} thing
 */
export function countOf(count, thing) {
  return `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;
}

/**
 * Lists what the report proves and what it does not. Each item is a short claim and its explanation.
 * @param {import("./verifier.js").Report} report
 */
export function summarizeProof({ form, counts, signed, relinks, openIntent, matched, hasFight, hasOpenedSheet }) {
  const isLog = form === "log";
  const { rolls, sealed, revealed, serverSeeded, pending, reseeds, witnessed, partlyWitnessed, draws } = counts;
  const { shown, sealedSheetRolls, calls, sealedTargets, openedTargets } = counts;
  const notWitnessed = countNotWitnessed(counts);
  const replaced = relinks.filter(({ seat, by }) => by !== seat).length;
  const opened = rolls - sealed;
  const last = counts.records - 1;
  const outside = matched?.byBrowser ? "that this browser saw at the table" : "that you kept";
  const sameHistory =
    matched !== undefined &&
    (isLog
      ? [`Nothing up to #${matched.seq} has changed.`, `It is the same history that led to the record ${outside}.`]
      : [`It holds the record ${outside}.`, `Its #${matched.seq} is that very record.`]);
  const proved = [
    opened > 0 && [
      "The faces were not changed.",
      `${isLog ? `In ${countOf(opened, "open roll")}, every` : "Every"} face follows from a seed that an earlier record promised${isLog ? ", and that this log uses once" : ""}.`,
    ],
    draws > 0 &&
      (isLog
        ? [
            "The drawn rows were not changed.",
            `In ${countOf(draws, "roll")} that drew from a roll table, each row follows from the faces and from the table as it stood. No deck gave a row twice between reshuffles or edits, and only a GM changed a table.`,
          ]
        : [
            "The drawn rows were not changed.",
            "Each follows from the faces, and from the roll table in this receipt.",
          ]),
    witnessed > 0 &&
      (isLog || opened > 0
        ? [
            `Nobody chose the faces${isLog ? ` of ${countOf(witnessed, "witnessed roll")}` : ""}, unless every witness helped.`,
            "They depend on a secret from each witness, another seat among them, and the roll was fixed before those were given." +
              (sealed ? " For a roll that is still sealed, only its reveal can show that its faces follow from them." : ""),
          ]
        : ["Every witness gave a secret.", "Another seat is among them, and a reveal must follow from those secrets."]),
    revealed > 0 && [
      "What was revealed is what was rolled.",
      `${isLog ? "Each revealed roll" : "It"} is the very one that its earlier record sealed.`,
    ],
    calls > 0 &&
      (isLog
        ? [
            "Nobody had a second try at a called roll.",
            `In ${countOf(calls, "call")}, only the seats that were called answered, each once at most.`,
          ]
        : ["The roll was called for.", "It answers the call in this receipt, which was made before it."]),
    openedTargets > 0 && [
      "The target was not moved.",
      `${isLog ? "Each revealed target" : "It"} is the very one that its call sealed before anyone rolled.`,
    ],
    Boolean(hasOpenedSheet) && [
      "The revealed sheets were not changed afterwards.",
      "Each is the very one that was sealed, and the open rolls that name it were made while it stood.",
    ],
    Boolean(hasFight) && [
      "The order of initiative follows its rolls.",
      "Each score that names an open roll is the total that the roll gives.",
    ],
    sealed > 0 && !isLog && ["It seals a hidden roll.", "Only one roll can match that seal."],
    [
      "The table signed it.",
      isLog
        ? `The records run from #0 to #${last} with no gap, each just as it was signed.`
        : "Each of its records is just as it was signed.",
    ],
    sameHistory,
    isLog && [
      "Every roll came from a seat that could roll.",
      "Nobody rolled as a spectator or after being removed, or opened a roll without the right.",
    ],
  ];
  const notProved = [
    !signed && [
      "That the table signed any of this.",
      `The signatures were not checked, so anyone could have written ${isLog && matched ? `what follows #${matched.seq}` : "the file"}. The top of this page says how to check them.`,
    ],
    partlyWitnessed > 0 && [
      `That the host did not drop an answer${isLog ? ` in ${countOf(partlyWitnessed, "partly witnessed roll")}` : ""}.`,
      "Each missing answer doubles the results that the host could pick from. If no other seat answered, a roller who is also the host could have chosen the faces.",
    ],
    notWitnessed > 0 && [
      `That no one steered ${isLog ? `${countOf(notWitnessed, "roll")} that no other seat witnessed` : "the roll"}.`,
      "Without a witness from another seat, whoever runs the service, such as a GM who is also the host, can choose their own dice, or a friend's.",
    ],
    serverSeeded > 0 && [
      `That the host did not choose the faces${isLog ? ` of ${countOf(serverSeeded, "roll")}` : ""}.`,
      "A server-seeded roll has no randomness in it from the roller or from a witness.",
    ],
    sealed > 0 && [
      isLog ? `The faces of ${countOf(sealed, "hidden roll")}.` : "Its faces and result.",
      "This file holds no reveal for them. A GM can make one.",
    ],
    shown > 0 && [
      `That the total shown${isLog ? ` for ${countOf(shown, "hidden roll")}` : ""} is true.`,
      "It is the host's word until the roll is revealed. A false one then fails this check.",
    ],
    sealedTargets > 0 && [
      isLog ? `The target of ${countOf(sealedTargets, "call")}.` : "The call's target.",
      "It is fixed, but still sealed in this file. A GM can reveal it.",
    ],
    sealedSheetRolls > 0 && [
      `That the values${isLog ? ` of ${countOf(sealedSheetRolls, "roll")}` : ""} were those of a private sheet.`,
      "The sheet is not revealed in this file. Once a GM reveals it, `rollbridge verify` compares them, given the whole log.",
    ],
    Boolean(hasFight) && [
      "The rest of a fight.",
      "A score that a GM typed, or took from a roll that is still sealed, is the GM's word. Hidden combatants are not in the log.",
    ],
    opened > 0 && [
      "That the total is right.",
      "This page checks only the faces. To check that they are the dice that the formula asks for, and that they give this result, work it out by hand or use `rollbridge verify`, which replays the formula. The same goes for the words on a macro's card, and for any hit, pass or score that rests on a total.",
    ],
    draws > 0 && [
      "That the draws are the ones that the macro asks for.",
      "This page does not read macros. To check which tables were drawn from, how often and with what modifier, and the totals of the rolls inside the rows, use `rollbridge verify`.",
    ],
    draws > 0 &&
      !isLog && [
        "That this was the latest version of the roll table.",
        "Only the log shows that, and that a GM wrote it, and which rows of a deck were gone.",
      ],
    pending > 0 && !isLog && ["Which dice were kept.", "The choice is not in this receipt."],
    isLog &&
      (matched
        ? [
            `That nothing after #${matched.seq} was cut off or rewritten.`,
            "That would show only against a later record that someone kept.",
          ]
        : [
            "That this is the whole log, or the real one.",
            "Anyone can cut off its last lines, and the host, who holds the table's key, can sign another history. Either shows only against a record that someone kept.",
          ]),
    !isLog && [
      "That the table's log holds this roll.",
      "The host holds the table's key, and can sign records that no one else saw. Check the log here, and compare it with this receipt.",
    ],
    !isLog && [
      "That this was the only attempt.",
      "A receipt shows one roll. The log shows the others, that no seed was used twice, and that the seat was still at the table.",
    ],
    opened > 0 && [
      "That a character's values were those on the sheet.",
      "This page does not compare a roll's values with any sheet, even a revealed one, or check who may use or edit a public sheet. `rollbridge verify` does, given the whole log.",
    ],
    reseeds > 0 && [
      `Why the seeds were replaced ${reseeds === 1 ? "once" : `${reseeds} times`}.`,
      "Every restart does that, but so could a host that disliked a roll.",
    ],
    replaced > 0 && [
      `That the right person got the new link, for ${countOf(replaced, "link")} that the host or a GM replaced.`,
      "Ask the people whose links were replaced whether they still have their seats.",
    ],
    openIntent !== undefined && [
      `That the roll fixed at #${openIntent} was ever made.`,
      "The log ends there. Export it again. If the roll is still missing, the host may be withholding it.",
    ],
    witnessed + partlyWitnessed > 0 && [
      "That the witnesses were the people named.",
      "The names are the host's word, and a host could invent a witness. Each person's own device knows which rolls it witnessed.",
    ],
    ["That this is your table.", "Anyone can make one of the same name. Compare its id, below."],
    sealed + revealed > 0 && [
      "That no one looked at a hidden roll.",
      "Whoever runs the service, such as a GM who is also the host, can see them all.",
    ],
    [
      "Who asked, or when.",
      "The host can refuse a roll or roll as any seat, which only that seat's own browser notices. The times come from the host's clock.",
    ],
  ];
  const given = (/** @type {(string[] | false)[]} */ claims) => claims.filter((claim) => claim !== false);
  // If signatures could not be checked, all that is proved is that the file is consistent with itself.
  const unsigned = [
    ["The file agrees with itself.", "Its hashes are right, and the faces that it shows follow from its seeds."],
    sameHistory,
  ];
  return { proved: given(signed ? proved : unsigned), notProved: given(notProved) };
}
