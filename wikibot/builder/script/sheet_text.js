// Finds a sheet's fields in a page's text by the wiki's own parse tree, and changes only their values.
import { ask, WikiError } from "./wiki.js";
import { withoutAsides } from "./items.js";
import { fold } from "./words.js";

/** @typedef {{ name: string, start: number, end: number }} Argument Where a field's value stands. */
/** @typedef {{ template: string, end: number, fields: Argument[] }} Call */

/** The template calls of a text, outside any other. @param {string} text @param {string} title */
export async function callsIn(text, title) {
  const reply = await ask({ action: "parse", text, title, prop: "parsetree", contentmodel: "wikitext" });
  const root = new DOMParser().parseFromString(reply.parse.parsetree, "text/xml").documentElement;
  /** @type {Call[]} */
  const calls = [];
  let written = "";
  /** Write a node out again, which tells where it stands. @param {Node} node @param {Call} [call] */
  function walk(node, call, depth = 0) {
    const isClosed =
      node.nodeName === "ext" && [...node.childNodes].some((child) => child.nodeName === "inner");
    /** @type {Record<string, string[]>} */
    const marks = {
      template: ["{{", "}}"],
      tplarg: ["{{{", "}}}"],
      part: ["|", ""],
      ext: ["<", isClosed ? "" : "/>"],
      inner: [">", ""],
    };
    const [opening, closing] = marks[node.nodeName] ?? ["", ""];
    /** @type {Call | undefined} */
    const own = node.nodeName === "template" && !depth ? { template: "", end: 0, fields: [] } : undefined;
    written += opening + (node.nodeValue ?? "");
    const start = written.length;
    for (const child of node.childNodes) {
      walk(
        child,
        own ?? (node.nodeName === "part" ? call : undefined),
        depth + +(opening === "{{" || opening === "{{{"),
      );
    }
    if (call && node.nodeName === "title") call.template = withoutAsides(written.slice(start));
    if (call && node.nodeName === "value") {
      const name = /** @type {Element} */ (node.parentNode?.firstChild);
      call.fields.push({
        name: name.getAttribute("index") ?? withoutAsides(name.textContent ?? ""),
        start,
        end: written.length,
      });
    }
    if (own) calls.push(Object.assign(own, { end: written.length }));
    written += closing;
  }
  walk(root);
  if (written !== text)
    throw new WikiError("markup", "The builder cannot follow this page's markup. Edit its source instead.");
  return calls;
}

/** One game's sheet on a page. It may be made of several of the wiki's own templates. */
export class SheetText {
  /** @param {string} text @param {Call[]} calls @param {Game} game */
  constructor(text, calls, game) {
    /** @param {Call} call */
    const known = (call) =>
      Object.keys(game.templates).find((name) => fold(name) === fold(call.template.replace(/^[^:]*:/, "")));
    this.text = text;
    this.calls = calls
      .filter(known)
      .filter((call, place, all) => all.findIndex((other) => known(other) === known(call)) === place);
    this.isTheirs = this.calls.some((call) => game.templates[known(call) ?? ""]);
    this.fields = new Map(this.calls.flatMap((call) => call.fields).map((field) => [field.name, field]));
    this.values = new Map(
      [...this.fields].map(([name, { start, end }]) => [name, text.slice(start, end).trim()]),
    );
  }

  /** The page with these values. A field that the sheet lacks goes at its end. @param {Map<string, string>} changed */
  with(changed) {
    const main = [...this.calls].sort((a, b) => b.fields.length - a.fields.length)[0];
    const edits = [...changed].map(([name, value]) => {
      const field = this.fields.get(name);
      const shown = /^[*#]/.test(value) ? `\n${value}` : value;
      if (!field) {
        const isBlock = /\n\s*$/.test(this.text.slice(0, main.end)) || !main.fields.length;
        return {
          start: main.end,
          end: main.end,
          text: isBlock ? `| ${name} = ${shown}\n` : `|${name}=${shown}`,
        };
      }
      const old = this.text.slice(field.start, field.end);
      const [, lead, trail] = (old.trim() ? /^([ \t]*)[^]*?(\s*)$/ : /^([ \t]?)(\s*)$/).exec(old) ?? [];
      return { ...field, text: lead + shown + trail };
    });
    return edits
      .reverse()
      .sort((a, b) => b.start - a.start || b.end - a.end)
      .reduce((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), this.text);
  }
}
