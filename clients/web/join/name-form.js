/** The form that turns an invite and a name into a seat, and opens the table. */

import { acceptInvite } from "../../js/rollbridge.js";
import { codeOf, field, form, messageOf } from "../shared/dialogs.js";
import { fill, h } from "../shared/dom.js";
import { isSameName } from "../shared/same-name.js";
import { knownSeats, openSeat, rememberSeat, SERVICE } from "../shared/saved-seats.js";
import { loadStored, saveStored } from "../shared/storage.js";

/** @import {SeatKey} from "../shared/saved-seats.js" */

const NO_ANSWER =
  "The table did not answer. Check your connection, and press Join again. The same name gets only one seat.";
const UNANSWERED = ["unreachable", "store_unavailable", "not_rollbridge", "internal"];

/**
 * @param {SeatKey} invite
 * @param {(why: string) => void} onRefused Called if the invite admits nobody, whatever their name.
 */
export function nameForm(invite, onRefused) {
  // A request that got no answer may have made a seat, which only the same name gets back, so it is stored.
  const unansweredKey = `joining.${invite.table}`;
  const name = h("input", {
    class: "large",
    required: true,
    maxlength: 100,
    autocomplete: "nickname",
    autocapitalize: "words",
    enterkeyhint: "go",
    value: loadStored(unansweredKey, ""),
  });
  const submit = h("button", { class: "button primary large" }, "Join");

  const takeSeat = async (/** @type {string} */ who) => {
    const own = knownSeats().find((seat) => seat.table === invite.table && isSameName(seat.name, who));
    if (own) return own;
    saveStored(unansweredKey, who);
    const { table, seat, token } = await acceptInvite({ url: SERVICE, ...invite }, who);
    // This is stored at once, in case the table's page never loads. That page corrects the role and the table's name.
    rememberSeat({ table, seat, token, name: who, role: "player", tableName: "the table" });
    saveStored(unansweredKey, null);
    return { table, token };
  };

  const join = async () => {
    fill(submit, "Joining…");
    try {
      openSeat(await takeSeat(name.value.trim()));
      // The form stays busy until the table's page replaces it.
      await new Promise(() => {});
    } catch (error) {
      const code = String(codeOf(error));
      fill(submit, "Join");
      if (UNANSWERED.includes(code)) throw new Error(NO_ANSWER, { cause: error });
      saveStored(unansweredKey, null);
      if (code === "unauthorized") return onRefused(messageOf(error));
      if (code === "table_ended") return onRefused("This table has ended, so nobody can join it.");
      name.focus();
      throw error;
    }
  };

  const element = form(
    join,
    field("Your name", name, ""),
    h("p", { class: "hint" }, "The table sees it beside your rolls. There is nothing to sign up for."),
    submit,
  );
  element.classList.add("card");
  return element;
}
