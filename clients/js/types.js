/** The library's types. There is no code here. */

/** @typedef {"gm" | "player" | "spectator"} Role */
/** @typedef {"public" | "gm" | "blind"} Visibility */
/** @typedef {"connecting" | "live" | "reconnecting" | "diverged" | "closed"} State */
/** @typedef {Record<string, number | string>} Values */
/** @typedef {{seq: number, hash: string}} Head */
/** @typedef {{seat: string, name: string, role: Role}} Seat */
/** @typedef {{url: string, table: string, token: string}} SeatLink */
/** @typedef {{table: string, seat: string, token: string, link: string}} Grant */
/** @typedef {{seat: string, name: string, lock: string}} Witness A device that an intent names. */
/** @typedef {"witnessed" | "partly_witnessed" | "not_witnessed" | "server_seeded"} Grade */
/** @typedef {{receipt: LogRecord[]}} Receipt */
/** @typedef {{sides: number, face: number, term?: number, value?: number, marks?: string[]}} Die */
/** @typedef {Die & {index: number, shown: string, marks: string[], kind?: "fate" | "coin"}} ShownDie */
/** @typedef {{name: string, text: string, dice: ShownDie[]}} DiceGroup The dice of one term. */
/** @typedef {{total?: number, outcome?: string}} Shown What a hidden roll shows to everyone. */

/**
 * @typedef {object} Sheet
 * @property {string} name
 * @property {string} owner
 * @property {Values} values
 * @property {Record<string, any>} derived
 * @property {string} [notes]
 * @property {number} seq
 * @property {boolean} [private] Whether only the GMs and its owner see it.
 * @property {boolean} [shadowed] Whether its name means another sheet, so that it can be reached only with its `owner`.
 */

/**
 * A change to one number on a sheet. It has one of `by`, `to` and `roll`.
 * @typedef {object} ValueChange
 * @property {string} value The value's name.
 * @property {number} [by]
 * @property {number} [to]
 * @property {number} [roll] The seq of a roll, whose total is multiplied by `times`.
 * @property {number} [part] Which of a macro's totals, from 0.
 * @property {number} [times]
 * @property {number} [limit] Where the change stops.
 * @property {string} [id]
 */

/**
 * @typedef {object} Result
 * @property {Die[]} dice Every face, in draw order.
 * @property {number} [total]
 * @property {string} [outcome]
 * @property {string} [reason] Why a roll is void.
 * @property {Record<string, any>} [detail]
 * @property {Record<string, number>} [effects]
 */

/**
 * @typedef {object} Roll
 * @property {string} system
 * @property {number} rules
 * @property {string} formula
 * @property {string} seed
 * @property {Result} result
 * @property {string} [label]
 * @property {string} [character]
 * @property {Values} [data]
 * @property {string[]} [overrides]
 * @property {Record<string, number>} [private] The seq of each private sheet that it read, by the sheet's name.
 * @property {number} [target] The total that hits.
 */

/**
 * @typedef {object} RollTable
 * @property {string} formula
 * @property {{low: number, high: number, text: string}[]} rows
 * @property {boolean} [deck] A deck gives no row twice until it is reshuffled.
 * @property {string} [system] The notation of the inline rolls in its rows. It is `roll20` if absent.
 * @property {string} [description]
 */

/** @typedef {typeof import("./records.js").KINDS} Kinds */
/** @typedef {{[Kind in keyof Kinds]: keyof Kinds[Kind]}[keyof Kinds]} FieldName */
/**
 * The type of a field, in whichever kinds of record have it.
 * @template {FieldName} Name
 * @typedef {NonNullable<Extract<Kinds[keyof Kinds], Record<Name, {type?: unknown}>>[Name]["type"]>} FieldType
 */

/**
 * The fields that every record has.
 * @typedef {object} Envelope
 * @property {number} v
 * @property {string} table
 * @property {number} seq
 * @property {string} prev
 * @property {number} time
 * @property {keyof Kinds} kind
 * @property {string} hash
 * @property {string} sig
 */

/**
 * A signed record. `KINDS` in records.js lists the other fields of each kind.
 * @typedef {Envelope & {[Name in FieldName]?: FieldType<Name>}} LogRecord
 */

/**
 * How far a roll was out of the host's hands.
 * @typedef {object} Witnessing
 * @property {Grade | "unchecked"} grade It is `unchecked` if the roll's intent is not at hand, or does not match.
 * @property {string} mark A few words, such as "Witnessed by you and Tom".
 * @property {string} explanation What the grade means for this roll, in a few sentences.
 * @property {"good" | "warn" | "plain"} tone
 * @property {boolean} byYou Whether this device knows that the roll has a secret of its own.
 */

/**
 * An entry as the service sends it.
 * @typedef {{record: LogRecord, roll?: Roll, contents?: Contents, text?: string, intent?: LogRecord,
 *   follow_ups?: FollowUps}} RawEntry
 */
/**
 * The seqs of the records that revealed a roll, kept its dice, and applied its effects to a sheet.
 * @typedef {{reveal?: number, keep?: number, apply?: number}} FollowUps
 */
/** @typedef {"ok" | "failed" | "unchecked"} Finding */
/**
 * @typedef {"hash" | "signature" | "chain" | "published" | "seal" | "commit" | "faces" | "draws" | "witnesses"
 *   | "shown" | "contents" | "echo"} Part
 */
/** @typedef {Partial<Record<Part, Finding>>} Findings */
/** @typedef {"verified" | "partial" | "sealed" | "server-seeded" | "failed"} Status */
/** @typedef {Findings & {status: Status, serverSeeded: boolean, newer?: boolean, problem?: string}} Check */

/**
 * @typedef {object} Entry
 * @property {LogRecord} record
 * @property {number} seq
 * @property {Check} check What this browser has checked.
 * @property {boolean} live Whether the entry arrived as it happened, rather than while catching up or from history.
 * @property {string} [who] The name of the seat that the record names.
 * @property {{seat: string, name: string}} [roller] For a roll, a reveal or a keep, the seat that made the roll.
 * @property {FollowUps} [followUps] From `history` and `entry`: what has become of the roll, by the service's word.
 * @property {Roll} [roll] The roll, if the record is a reveal, a keep, or a roll that this seat may see.
 * @property {Contents} [contents] What the record sealed, if this seat may see it, or what an `unseal` opened.
 * @property {number} [total]
 * @property {string} [outcome]
 * @property {Witnessing} [witnessing] For a roll, a reveal or a keep, the grade of the roll and its words.
 * @property {LogRecord} [intent] The intent of that roll, if it has one.
 * @property {string} [text] The service's line for chat, which is not signed.
 */

/** @typedef {Entry & {repeat: boolean}} Rolled `repeat` is true if another call was already given this roll. */

/**
 * @typedef {object} RollOptions
 * @property {string} [system]
 * @property {string} [label]
 * @property {string} [purpose]
 * @property {string} [character]
 * @property {Record<string, unknown>} [data]
 * @property {Visibility} [visibility]
 * @property {string} [id]
 * @property {boolean} [strict] Refuse a formula that probably does not say what was meant.
 * @property {number} [call] The seq of the call that the roll answers.
 * @property {"total"} [show] Let everyone see a hidden roll's total.
 * @property {number} [target] The total that hits.
 */

/** @typedef {{prompt: string, default?: string, choices?: string[]}} Query A question that a macro asks. */
/** @typedef {{formula: string, message: string, position: number, suggestion?: string}} Misread */
/**
 * @template T
 * @typedef {T | undefined | Promise<T | undefined>} Decision It is undefined if the user cancels.
 */

/**
 * @typedef {object} TextCallbacks
 * @property {(queries: Query[]) => Decision<string[]>} [ask] Gives an answer for each query, in order.
 * @property {(misread: Misread) => Decision<"suggestion" | "typed">} [onMisread] Says which formula to roll.
 */
/** @typedef {RollOptions & TextCallbacks} TextOptions */

/**
 * @typedef {object} SavedMacro
 * @property {string} name
 * @property {string} formula
 * @property {string} [system]
 * @property {string} [label]
 * @property {string} [purpose]
 * @property {string} [character]
 * @property {Record<string, unknown>} [data]
 * @property {Visibility} [visibility]
 * @property {boolean} [shared] Whether it is the whole table's.
 */

/**
 * @typedef {object} Preview
 * @property {string} formula
 * @property {string} system
 * @property {Visibility} visibility
 * @property {Query[]} queries
 * @property {SavedMacro} [macro]
 * @property {number} [repeat]
 * @property {boolean} [private] Whether the text reads a private sheet.
 */

/** @typedef {{name: string, formula: string, size: number, seq: number, deck?: boolean, left?: number}} RollTableSummary */
/** @typedef {RollTable & {name: string, seq: number, drawn?: number[], notes?: string[]}} RollTableInfo */
/** @typedef {{text: string, low?: number, high?: number, weight?: number}} RowRequest */
/** @typedef {Partial<Omit<RollTable, "rows">> & {rows: RowRequest[], new?: boolean, seq?: number}} RollTableRequest */
/** @typedef {{name: string, rolltable: RollTable, notes?: string[]}} ImportedRollTable */
/** @typedef {{tables: ImportedRollTable[], notes?: string[]}} RollTableImport */

/**
 * @typedef {object} CharacterImport
 * @property {Values} values
 * @property {string} [name]
 * @property {string} [system]
 * @property {string} [notes]
 * @property {string[]} [left_out] Sentences on how the sheet differs from the file.
 * @property {boolean} [exported] Whether a VTT wrote the file. Otherwise it is meant only for its `system`.
 */

/** @typedef {{messages: CardMessage[], isCut: boolean}} MacroCard `isCut` says that some of it did not fit. */

/**
 * @typedef {object} CardMessage
 * @property {boolean} emote Whether the roller's name belongs before the text.
 * @property {CardPart[]} title
 * @property {{name: CardPart[], value: CardPart[]}[]} fields
 * @property {CardPart[]} text
 */

/**
 * @typedef {{bold: boolean, italic: boolean} & (
 *   {kind: "text", text: string} |
 *   {kind: "roll", roll: CardRoll, again: boolean} |
 *   {kind: "button", text: string, formula: string}
 * )} CardPart
 */

/**
 * @typedef {object} CardRoll
 * @property {number} index Its place in the result's `detail.rolls`.
 * @property {string} total
 * @property {string} formula
 * @property {string} label It may be empty.
 * @property {DiceGroup[]} groups Its own dice.
 * @property {CardRoll[]} inner The rolls that are directly inside it.
 * @property {CardDraw[]} draws
 * @property {boolean} onlyDraws Whether its rows are shown in place of its total, rather than beside it.
 * @property {"set" | "add" | "subtract"} [tracker]
 */

/**
 * @typedef {object} CardDraw
 * @property {string} table
 * @property {boolean} missing Whether no table has that name. It then has no rows.
 * @property {string} total
 * @property {number} modifier
 * @property {DiceGroup[]} groups
 * @property {{row: number, text: CardPart[]}[]} rows
 */

/**
 * @typedef {RollOptions & {formula: string, id: string, commit: string, nonce: string, witnessed?: true}} RollRequest
 */

/**
 * Something that a witness saw, and that its user must be told.
 * @typedef {object} Warning
 * @property {"answer_dropped" | "left_out" | "witnesses_skipped" | "intent_stalled" | "lock_reused"} kind
 * @property {number} seq The seq of the roll that it is about. A stalled intent's roll does not exist yet.
 * @property {"bad" | "warn"} tone It is `warn` if an honest table can cause it.
 * @property {string} title
 * @property {string} message It can tell of a hidden roll's dice, so show it only to this seat.
 * @property {LogRecord[]} records The signed records that are the evidence.
 * @property {string} [secret] The secret that was dropped. It is spent, and opens this device's lock in the intent.
 * @property {number[]} [faces] What the roll's dice would have shown with that secret, as worked out here.
 * @property {Result} [result] What the service says those faces come to.
 */

/**
 * @typedef {object} Storage
 * @property {(key: string) => any} get
 * @property {(key: string, value: any) => unknown} set
 */

/**
 * @typedef {object} Options
 * @property {number} [recent]
 * @property {number} [after]
 * @property {Storage} [storage]
 * @property {number} [timeout]
 * @property {boolean} [acceptHistory]
 * @property {boolean} [witness]
 */

/**
 * @typedef {object} HistoryQuery
 * @property {number} [after]
 * @property {number} [before]
 * @property {number} [limit]
 * @property {"oldest" | "newest"} [order]
 * @property {number} [since]
 * @property {number} [until]
 * @property {string} [seat]
 * @property {string} [character]
 * @property {Visibility} [visibility]
 * @property {string} [q]
 * @property {string} [kind] Kinds of record, with commas between.
 */

/**
 * @typedef {object} TableSummary
 * @property {string} table
 * @property {string} name
 * @property {string} system
 * @property {string} key
 * @property {Head} head
 * @property {Seat[]} seats
 * @property {boolean} [ended]
 */

/**
 * @typedef {TableSummary & {you: {seat: string, role: Role, commit?: string}, public_url?: string,
 *   network_urls?: string[]}} TableInfo
 */

/**
 * @typedef {object} SystemInfo
 * @property {string} system
 * @property {string} title
 * @property {number} rules
 * @property {{formula: string, about: string, data?: Values}[]} examples
 * @property {string[]} lookups
 * @property {boolean} [macros] Whether it reads whole macros. People never choose such a system.
 */

/**
 * @typedef {object} Odds
 * @property {boolean} exact
 * @property {Record<string, number>} [outcomes]
 * @property {number} [mean]
 * @property {Record<string, number>} [totals]
 * @property {Record<string, number>} [inspirations]
 * @property {number} [samples]
 * @property {number} [margin]
 */

/** @typedef {import("./game-types.js").AnswerOptions} AnswerOptions */
/** @typedef {import("./game-types.js").CalledSeat} CalledSeat */
/** @typedef {import("./game-types.js").CallRequest} CallRequest */
/** @typedef {import("./game-types.js").CallStatus} CallStatus */
/** @typedef {import("./game-types.js").Combatant} Combatant */
/** @typedef {import("./game-types.js").Contents} Contents */
/** @typedef {import("./game-types.js").Entrant} Entrant */
/** @typedef {import("./game-types.js").Initiative} Initiative */
/** @typedef {import("./game-types.js").InitiativeChange} InitiativeChange */
/** @typedef {import("./game-types.js").NewCombatant} NewCombatant */
/** @typedef {import("./game-types.js").OpenCall} OpenCall */
/** @typedef {import("./game-types.js").Opponent} Opponent */
/** @typedef {import("./game-types.js").Verdict} Verdict */

export {};
