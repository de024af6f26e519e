"""Says in plain words what a sound log or receipt proves, and what it does not."""

from .report import Counts, Findings

_SEED = "follow from a seed that an earlier record promised"
_WITNESSED = (
    "depend on a secret from each witness, another seat among them, whose lock was logged when the roll was fixed. "
    "Nobody chose those faces, unless every witness helped."
)
_UNTIL_REVEALED = " For a roll that is still sealed, only its reveal can show that its faces follow from them."
_NAMES = (
    "That the witnesses were the people named. The names are the host's word, and a host could invent a witness. "
    "Each person's own device knows which rolls it witnessed."
)
_DROPPED = (
    "Each missing answer doubles the results that the host could pick from. If no other seat answered, a roller who "
    "can read the host's store could have chosen the faces."
)
_STEERED = (
    "Whoever can read the host's store, such as a GM who is also the host, can foresee and steer their own rolls, or "
    "a friend's."
)
_PEEKED = "That no one looked at a hidden roll. Whoever can read the host's store sees them all."
_HOST = (
    "Who really asked for a roll, or when. The host can refuse a roll or roll as any seat, which only that seat's "
    "own client notices, and times are the host's word."
)
_UNPINNED = "That this is your table: anyone can make one of the same name. Check its id, or give it with --table."
_CAVEATS = (
    (
        "sealed",
        "hidden roll",
        "The faces of {} not revealed in this log. A GM can open a sealed roll, and the reveal must match its seal.",
    ),
    ("shown", "hidden roll", "That the total shown for {} is true. It is the host's word until the roll is revealed."),
    ("sealed_targets", "call", "The target of {}. It is fixed in the log, and a GM can reveal it."),
    ("sealed_sheet_rolls", "roll", "That the values of {} were those of a private sheet. A GM can reveal the sheet."),
    ("partly_witnessed", "partly witnessed roll", "That the host did not drop an answer in {}. " + _DROPPED),
    ("not_witnessed", "roll", "That no one steered {} that no other seat witnessed. " + _STEERED),
    (
        "server_seeded",
        "server-seeded roll",
        "That the host did not choose the faces of {}, made without a nonce or a witness's secret.",
    ),
    ("repeated", "roll", "That the host could not foresee or retry {} with the nonce or the id of an earlier one."),
    ("reseeds", "reseed", "The reason for {}. A restart makes one, but so could a host that disliked a roll."),
    ("overridden", "roll", "That the table agreed to the values that replaced a sheet's in {}."),
    ("odd_sheets", "sheet edit", "That the game's rules allowed {} that this release would refuse."),
)


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def of_log(
    findings: Findings, *, table: bool, head: int | None, open_intent: int | None
) -> tuple[list[str], list[str]]:
    """Return what a log proves, and what it does not.

    `table` says whether the caller gave the table's id, and `head` is the seq of the head that they gave.
    `open_intent` is the seq of the log's last record, if that is an intent.
    """
    counts = findings.counts
    proved = [
        f"The records run from seq 0 to seq {counts.records - 1} with no gap, each just as the table's key signed it.",
        "Every seat that acted was at the table, and allowed to.",
    ]
    if opened := counts.rolls - counts.sealed:
        proved.append(
            f"The faces of {_counted(opened, 'open roll')} {_SEED}, and that this log uses once. Each result "
            "follows from them, from the formula and from any sheet that it names."
        )
    if counts.draws:
        proved.append(
            f"In {_counted(counts.draws, 'roll')} that drew from a roll table, each row follows from the faces and "
            "from the table as it stood. No deck gave a row twice between reshuffles or edits."
        )
    if counts.witnessed:
        unless = _UNTIL_REVEALED if counts.sealed else ""
        proved.append(f"The faces of {_counted(counts.witnessed, 'witnessed roll')} {_WITNESSED}{unless}")
    if counts.revealed:
        proved.append(f"Each revealed roll ({counts.revealed:,}) is the very one that its earlier record sealed.")
    if counts.calls:
        proved.append(
            f"In {_counted(counts.calls, 'call')}, only the seats that were called answered, each once at most."
        )
    if counts.opened_targets:
        proved.append(f"Each revealed target ({counts.opened_targets:,}) is the very one that its call sealed.")
    if findings.has_opened_sheet:
        proved.append("Each revealed private sheet is the very one that was sealed, and its open rolls agree with it.")
    if findings.has_fight:
        proved.append("Each initiative score that names an open roll is what that roll came to.")
    not_proved = [
        text.format(_counted(count, thing)) for field, thing, text in _CAVEATS if (count := getattr(counts, field))
    ]
    if findings.has_fight:
        not_proved.append(
            "An initiative score that a GM typed, or took from a roll that is still sealed, or anything about a hidden "
            "combatant."
        )
    if replaced := sum(relink.by != relink.seat for relink in findings.relinks):
        not_proved.append(
            f"That the right person got the new link, for {_counted(replaced, 'link')} that the host or a GM replaced. "
            "Whoever replaces a seat's link can then roll and witness as that seat."
        )
    if open_intent is not None:
        not_proved.append(
            f"That the roll fixed at seq {open_intent} was ever made: the log ends at its intent. Export the log "
            "again. If the roll is still missing, the host may be withholding it."
        )
    if head is None:
        not_proved.append(
            "That the log was not cut off or rewritten. Anyone can drop its last lines, and the host, who holds the "
            "key, can sign another history. Give a receipt or a record that someone kept with --head."
        )
    else:
        proved.append(f"Up to seq {head}, this is the same log that the head you gave was taken from.")
        not_proved.append(f"That nothing after seq {head} was cut off, or rewritten by the host.")
    return _with_trust(proved, not_proved, counts, table)


def of_receipt(counts: Counts, *, table: bool, head: int | None) -> tuple[list[str], list[str]]:
    """Return what a receipt proves, and what it does not. The options are those of `of_log`."""
    proved = ["Each of its records is just as the table's key signed it."]
    not_proved = []
    if counts.sealed:
        proved.append("It seals a hidden roll for this seat, and only one roll can match that seal.")
        not_proved.append("Its faces and result. Ask a GM to reveal it, and for a new receipt.")
    else:
        proved.append(f"The faces {_SEED}, and the result follows from them and from the formula.")
    if counts.draws:
        proved.append("Each row that was drawn follows from the faces, and from the roll table in this receipt.")
        not_proved.append(
            "That the roll table had not been replaced by then, or which rows of a deck were gone. The log shows that."
        )
    if counts.witnessed and counts.sealed:
        proved.append("Every witness gave a secret, another seat among them. A reveal must follow from those secrets.")
    elif counts.witnessed:
        proved.append(f"The faces {_WITNESSED}")
    if counts.revealed:
        proved.append("The revealed roll is the very one that its earlier record sealed.")
    if counts.calls:
        proved.append("The roll answers the call in this receipt, which was made before it.")
    if counts.opened_targets:
        proved.append("The revealed target is the very one that the call sealed.")
    if counts.sealed_targets:
        not_proved.append("The call's target, which is still sealed. Ask a GM to reveal it, and for a new receipt.")
    if counts.sealed_sheet_rolls:
        not_proved.append("That the values were its private sheet's. The log shows that once a GM reveals the sheet.")
    if counts.shown:
        not_proved.append("That the total shown is true. It is the host's word until the roll is revealed.")
    if head is not None:
        proved.append(f"Seq {head} is the record that you gave as the head.")
    if counts.server_seeded:
        not_proved.append(
            "That the host did not choose the faces: the roll is server-seeded, made without a nonce or a witness's "
            "secret."
        )
    if counts.partly_witnessed:
        not_proved.append(f"That the host did not drop an answer: the roll is only partly witnessed. {_DROPPED}")
    if counts.not_witnessed:
        not_proved.append(f"That no one steered the roll: no other seat witnessed it. {_STEERED}")
    if counts.pending:
        not_proved.append("Which dice were kept: the choice is not in this receipt.")
    not_proved += [
        "That the table's log holds this roll. The host holds the key, and can sign records that no one else saw. To "
        "check, verify the log with this receipt as --head.",
        "That this was the only attempt. A receipt shows one roll, and the log shows the others.",
        "That the seed was used only once, the seats were still there and allowed to act, and the values were the "
        "sheet's. The whole log shows that.",
    ]
    return _with_trust(proved, not_proved, counts, table)


def _with_trust(proved: list[str], not_proved: list[str], counts: Counts, table: bool) -> tuple[list[str], list[str]]:
    """Add what a log and a receipt both leave to trust."""
    if counts.witnessed or counts.partly_witnessed:
        not_proved.append(_NAMES)
    if counts.sealed or counts.revealed:
        not_proved.append(_PEEKED)
    if table:
        return ["This is the table whose id you gave.", *proved], [*not_proved, _HOST]
    return proved, [*not_proved, _UNPINNED, _HOST]
