/** The entry point of the Foundry module. Its public API is `globalThis.rollbridge`; the files here are private. */

import { call } from "./call.js";
import { showCard } from "./cards.js";
import { forgetPosted, postAgain } from "./chat-queue.js";
import { handleCommand } from "./command.js";
import * as foundryApi from "./foundry-api.js";
import { fulfil, revealPosted } from "./fulfilment.js";
import { askForLink, resume } from "./link-dialog.js";
import { forgetReplaced, indexMessage } from "./posted-index.js";
import { showPrompts } from "./prompts.js";
import { roll, rollMany } from "./roll.js";
import { seat } from "./seat.js";
import { pauseWitnessingWhileAsleep } from "./tab-sleep.js";
import { showWarnings } from "./warnings.js";

/** @param {foundryApi.Message} message */
function handleMessage(message) {
  indexMessage(message);
  revealPosted(message);
}

foundryApi.start({
  ready() {
    foundryApi.messages().forEach(indexMessage);
    showWarnings();
    showPrompts();
    pauseWitnessingWhileAsleep();
    resume();
  },
  created(message) {
    const lost = forgetReplaced(message);
    if (lost) foundryApi.removeOlderDrawings(message.id);
    handleMessage(message);
    if (lost) postAgain(lost);
    forgetPosted();
  },
  updated: handleMessage,
  drawn: showCard,
  typed: handleCommand,
  fulfil,
  configure: askForLink,
});

Object.assign(globalThis, {
  rollbridge: Object.freeze({
    roll,
    rollMany,
    call,
    get table() {
      return seat.table;
    },
  }),
});
