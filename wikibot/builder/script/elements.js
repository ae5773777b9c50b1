// Makes the script's elements. Text is only ever given as text, never as HTML.
import { addressOf } from "./wiki.js";

/** @typedef {Node | string | false | null | undefined} Child */

/** @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Record<string, any>} attributes A name that starts with "on" is an event. @param {Child[]} children */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : value);
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
export const fill = (element, ...children) =>
  element.replaceChildren(...children.flatMap((child) => child || []));

/** Change a live region only if its words differ, so that a screen reader does not repeat them.
 * @param {Element} element @param {Child[]} children */
export function refill(element, ...children) {
  if (make("div", {}, ...children).textContent !== element.textContent) fill(element, ...children);
}

/** @param {string} label @param {() => unknown} onclick @param {Record<string, any>} [attributes] */
export const button = (label, onclick, attributes = {}) =>
  make("button", { type: "button", onclick, ...attributes }, label);

/** @param {string} title */
export const linkTo = (title, label = title) => make("a", { href: addressOf(title) }, label);

/** @param {string} label @param {Child[]} controls */
export const labelled = (label, ...controls) =>
  make("label", { class: "wb-field" }, make("span", {}, label), ...controls);

let idsGiven = 0;
export const newId = () => `wikibot-${++idsGiven}`;

/** @param {[string, string][]} options Each value with its label. @param {string} chosen @param {Record<string, any>} [attributes] */
export const choice = (options, chosen, attributes = {}) =>
  make(
    "select",
    attributes,
    ...options.map(([value, label]) => make("option", { value, selected: value === chosen }, label)),
  );

/** A box for text, and the list of what it suggests. @param {string[]} names @param {Record<string, any>} attributes
 * @returns {[HTMLInputElement, HTMLDataListElement]} */
export function suggesting(names, attributes) {
  const list = make("datalist", { id: newId() }, ...names.map((value) => make("option", { value })));
  return [make("input", { type: "text", autocomplete: "off", list: list.id, ...attributes }), list];
}

/** Do something that may fail, with its buttons off meanwhile, and say in `alert` why if it does.
 * @param {Element} box @param {Element} alert @param {() => Promise<unknown>} work */
export async function attempt(box, alert, work) {
  if (box.getAttribute("aria-busy")) return;
  box.setAttribute("aria-busy", "true");
  fill(alert);
  try {
    await work();
  } catch (error) {
    fill(alert, error instanceof Error ? error.message : String(error));
  } finally {
    box.removeAttribute("aria-busy");
  }
}

export const alertBox = () => make("div", { class: "wb-problem wb-error", role: "alert" });
