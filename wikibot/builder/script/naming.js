// Asks for a new character's name, and says first if the wiki cannot have a page of that title.
import { alertBox, fill, labelled, make } from "./elements.js";
import { ask } from "./wiki.js";
import { quoted } from "./words.js";

const NOT_IN_TITLES = /[#<>[\]|{}:]|~~~|%[0-9a-f]{2}/gi;

export class Naming {
  /** @param {Game} game @param {string} name */
  constructor(game, name) {
    this.game = game;
    this.name = make("input", {
      type: "text",
      value: name,
      maxlength: 200,
      autocomplete: "off",
      onchange: () => this.check().catch(() => {}),
    });
    this.title = make("input", {
      type: "text",
      maxlength: 200,
      autocomplete: "off",
      onchange: () => this.check().catch(() => {}),
    });
    this.titleField = labelled("Title of the page", this.title);
    this.titleField.hidden = true;
    this.alert = alertBox();
    this.element = make(
      "div",
      { class: "wb-row wb-naming" },
      make("div", { class: "wb-line" }, labelled("Name", this.name), this.titleField),
      this.alert,
    );
  }

  /** Why there can be no new page of this name, or a blank. @param {string} name */
  async objectionTo(name) {
    if (!name) return "Give your character a name.";
    const mark = /[#<>[\]|{}]/.exec(name);
    if (mark) return `A page's title cannot contain ${quoted(mark[0])}.`;
    const { pages, interwiki } = (await ask({ titles: this.game.home + name })).query ?? {};
    const page = pages?.[0];
    if (page?.invalid) return `${quoted(name)} cannot be a page's title.`;
    if (interwiki || page?.ns !== this.game.namespace)
      return `With its colon, ${quoted(name)} would be a page in another part of the wiki.`;
    return page.missing ? "" : `There is already a page called ${quoted(page.title)}.`;
  }

  /** The title to save under, or a blank after saying why there is none. */
  async check() {
    const name = this.name.value.trim();
    const objection = await this.objectionTo(name);
    const wasHidden = this.titleField.hidden;
    this.titleField.hidden = !name || !objection;
    if (this.titleField.hidden) {
      fill(this.alert, objection);
      return objection ? "" : this.game.home + name;
    }
    const plain = name.replace(NOT_IN_TITLES, " ").replace(/\s+/g, " ").trim();
    if (wasHidden) this.title.value = plain === name ? `${name} (${mw.config.get("wgUserName")})` : plain;
    const further = wasHidden ? "" : await this.objectionTo(this.title.value.trim());
    fill(
      this.alert,
      further || `${objection} The character keeps its name, and its page takes the title beside it.`,
    );
    return wasHidden || further ? "" : this.game.home + this.title.value.trim();
  }
}
