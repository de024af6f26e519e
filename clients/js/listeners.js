/** Keeps the listeners of an object's events. */

/** @template {Record<string, unknown>} Events What each event gives its listeners, by the event's name. */
export class Listeners {
  /** @type {Map<keyof Events, Set<(value: any) => void>>} */
  #byEvent;
  #advice;

  /**
   * @param {(keyof Events)[]} events
   * @param {string} advice What to tell a caller who names another event.
   */
  constructor(events, advice) {
    this.#byEvent = new Map(events.map((event) => [event, new Set()]));
    this.#advice = advice;
  }

  /**
   * Adds a listener, and returns a function that removes it.
   * @template {keyof Events} Name
   * @param {Name} event
   * @param {(value: Events[Name]) => void} listener
   * @returns {() => void}
   */
  add(event, listener) {
    const listeners = this.#byEvent.get(event);
    if (!listeners) throw new TypeError(this.#advice);
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  /** @param {keyof Events} event */
  has(event) {
    return Boolean(this.#byEvent.get(event)?.size);
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} event
   * @param {Events[Name]} value
   */
  emit(event, value) {
    for (const listener of [...(this.#byEvent.get(event) ?? [])]) {
      try {
        listener(value);
      } catch (error) {
        // A listener's error is reported, but stops neither the other listeners nor the stream.
        (globalThis.reportError ?? console.error)(error);
      }
    }
  }
}
