// Loads a sheet for the builder, and saves it. Choices are kept in the browser until the wiki has them.
import { Character } from "./character.js";
import { button, fill, make } from "./elements.js";
import { SheetFields, standardName } from "./fields.js";
import { asText } from "./items.js";
import { Naming } from "./naming.js";
import { isSame } from "./rulebook.js";
import { callsIn, SheetText } from "./sheet_text.js";
import { addressOf, revisionOf, save, scriptData, standingOf, WikiError } from "./wiki.js";

/** @param {string} name @param {unknown} [value] @returns {any} */
function stored(name, value) {
  const key = `wikibot ${mw.config.get("wgScriptPath")} ${name}`;
  try {
    if (value !== undefined) localStorage.setItem(key, JSON.stringify(value));
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    // A browser may keep nothing, and the builder then works without.
    return null;
  }
}

/** @param {string} id @returns {Promise<Game>} */
export async function gameCalled(id) {
  const game = await scriptData(`Game/${id}`);
  if (!game)
    throw new WikiError(
      "rules",
      "The bot has not published this game's rules yet. Edit the page's source instead.",
    );
  return game.data;
}

export class SheetPage {
  /** @param {Game} game @param {Standing | null} standing @param {string} title Blank for a new character. @param {SheetText} sheet */
  constructor(game, standing, title, sheet, revision = 0) {
    this.game = game;
    this.title = title;
    this.isNew = !title;
    this.sheet = sheet;
    this.revision = revision;
    /** Anyone can read an edit summary. */
    this.isPrivate = !!standing?.isPrivate;
    this.character = new Character(game, standing);
    this.fields = this.read(sheet);
    this.storageName = `unsaved ${mw.config.get("wgUserName")} ${title || game.id}`;
    this.naming = this.isNew ? new Naming(game, stored(this.storageName)?.name ?? "") : undefined;
  }

  /** @param {string} id */
  static async blank(id) {
    const game = await gameCalled(id);
    const text = ((await revisionOf(game.blank))?.text ?? "").replace(
      /<noinclude>[^]*|<\/?includeonly>/g,
      "",
    );
    return new SheetPage(game, null, "", new SheetText(text, await callsIn(text, "New character"), game));
  }

  /** @param {string} title @param {number} id */
  static async at(title, id) {
    const [standing, revision] = await Promise.all([standingOf(title, id), revisionOf(title)]);
    const name = standing?.game ?? stored(`game ${title}`);
    if (!revision || !name)
      throw new WikiError("unchecked", "The builder opens once the bot has checked this sheet.");
    const game = await gameCalled(name);
    const sheet = new SheetText(revision.text, await callsIn(revision.text, title), game);
    if (!sheet.calls.length)
      throw new WikiError(
        "markup",
        "The builder cannot find the sheet on this page. Edit its source instead.",
      );
    return new SheetPage(game, standing ?? null, title, sheet, revision.revid);
  }

  /** @param {SheetText} sheet */
  read(sheet) {
    return new SheetFields(
      this.character,
      sheet.values,
      sheet.isTheirs,
      stored(`readings ${this.title}`) ?? {},
    );
  }

  /** @returns {Changes} */
  unsaved() {
    return new Map(stored(this.storageName)?.changes ?? []);
  }

  /** @param {Changes} changes */
  remember(changes) {
    stored(this.storageName, { changes: [...changes], name: changes.size ? this.naming?.name.value : "" });
  }

  /** Save, and show the page. @param {Changes} changes @param {string} words @param {Element} alert */
  async save(changes, words, alert) {
    this.remember(changes);
    const title = this.naming ? this.attempted || (await this.naming.check()) : this.title;
    if (!title) {
      this.naming?.name.focus();
      throw new Error("Nothing was saved yet. See the name, above.");
    }
    if (!this.isNew) await this.catchUp(changes);
    const { changed, readings } = this.fields.write(changes);
    const nameField = [...this.sheet.values.keys()].find((name) => standardName(this.game, name) === "name");
    if (this.naming && nameField) changed.set(nameField, asText(this.naming.name.value));
    // The bot may not read the page before the builder next opens it.
    stored(`readings ${title}`, { ...stored(`readings ${this.title}`), ...readings });
    stored(`game ${title}`, this.game.id);
    const edit = {
      text: this.sheet.with(changed),
      summary: this.isNew ? `New ${this.game.title} character` : this.isPrivate ? "Edited the sheet" : words,
    };
    try {
      if (changed.size || this.isNew)
        await save(title, {
          ...edit,
          ...(this.isNew ? { createonly: 1 } : { baserevid: this.revision, nocreate: 1 }),
        });
    } catch (error) {
      if (!(await this.wasSaved(title, error))) return this.offerEditor(title, edit, error, alert);
    }
    this.remember(new Map());
    location.assign(addressOf(title));
  }

  /** Take the page as it is now. Choices carry over, unless someone has changed the same trait. @param {Changes} changes */
  async catchUp(changes) {
    const latest = await revisionOf(this.title);
    if (!latest) throw new Error("The page has been deleted. Your choices are kept.");
    if (latest.revid === this.revision) return;
    const sheet = new SheetText(latest.text, await callsIn(latest.text, this.title), this.game);
    const fields = this.read(sheet);
    const clashes = [...changes].some(([key, trait]) => {
      const now = fields.written.get(key);
      return fields.isLocked(key) || (!isSame(now, this.fields.written.get(key)) && !isSame(now, trait));
    });
    if (clashes || !sheet.calls.length) {
      throw new Error(
        `${latest.user} has just changed the same part of this sheet. Reload the page, and open the builder again: your choices are kept.`,
      );
    }
    [this.sheet, this.fields, this.revision] = [sheet, fields, latest.revid];
  }

  /** Whether an earlier try made the page, though its answer was lost. @param {string} title @param {unknown} error */
  async wasSaved(title, error) {
    const code = error instanceof WikiError && error.code;
    const wasTried = this.attempted === title;
    /** The title of a new page that may have been saved. @type {string | undefined} */
    this.attempted = this.isNew && code === "lost" ? title : undefined;
    return (
      wasTried && code === "articleexists" && (await revisionOf(title))?.user === mw.config.get("wgUserName")
    );
  }

  /** Say why the wiki refused, and offer its own editor with the text in it.
   * @param {string} title @param {{ text: string, summary: string }} edit @param {unknown} error @param {Element} alert */
  offerEditor(title, { text, summary }, error, alert) {
    const values = {
      wpTextbox1: text,
      wpSummary: summary,
      wpDiff: "1",
      wpUltimateParam: "1",
      editRevId: this.revision,
      wpUnicodeCheck: "ℳ𝒲♥𝓊𝓃𝒾𝒸ℴ𝒹ℯ",
    };
    const boxes = Object.entries(values).map(([name, value]) =>
      make("input", { type: "hidden", name, value }),
    );
    const form = make("form", { method: "post", action: addressOf(title, { action: "submit" }) }, ...boxes);
    const canRetry = error instanceof WikiError && ["lost", "login", "editconflict"].includes(error.code);
    const editor = button("Open it in the editor", () => document.body.appendChild(form).submit());
    fill(
      alert,
      `Not saved, and your choices are kept. ${error instanceof Error ? error.message : ""} `,
      !canRetry && editor,
    );
  }
}
