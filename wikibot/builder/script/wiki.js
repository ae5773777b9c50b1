// Talks to the wiki that the page is on, and to nothing else.
import { fold } from "./words.js";

/** The wiki refused a request, or could not be reached. The message is for the person who asked. */
export class WikiError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @param {string} title @param {Record<string, string>} [query] */
export const addressOf = (title, query = {}) =>
  `${mw.config.get("wgScript")}?${new URLSearchParams({ title, ...query })}`;

/** @param {Record<string, string | number | undefined>} parameters @returns {Promise<any>} */
export async function ask(parameters) {
  const all = { action: "query", format: "json", formatversion: 2, errorformat: "plaintext", ...parameters };
  const body = new URLSearchParams(
    Object.entries(all).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]])),
  );
  const reply = await fetch(`${mw.config.get("wgScriptPath")}/api.php`, { method: "POST", body })
    .then((response) => response.json())
    .catch(() => ({
      errors: [
        { code: "lost", text: "The wiki could not be reached. Check your connection, and try again." },
      ],
    }));
  const error = reply.errors?.[0];
  if (error?.code.startsWith("assert")) {
    throw new WikiError("login", "You are not logged in. Log in, in another tab, and then try again here.");
  }
  if (error) throw new WikiError(error.code, error.text);
  return reply;
}

/** Save an edit under the name of the person at the browser, and return the wiki's answer.
 * @param {string} title @param {Record<string, string | number | undefined>} edit */
export async function save(title, edit) {
  const login = { assert: "user", assertuser: mw.config.get("wgUserName") ?? undefined };
  const token = (await ask({ meta: "tokens", ...login })).query.tokens.csrftoken;
  const result = (await ask({ action: "edit", title, ...edit, ...login, token })).edit;
  if (result.result !== "Success")
    throw new WikiError(
      "refused",
      "The wiki wants this saved in its own editor, perhaps to ask a question first.",
    );
  return result;
}

/** A page's latest revision, or the latest that meets a further condition.
 * @param {string} title @param {Record<string, string | number>} [condition]
 * @returns {Promise<{ text: string, revid: number, user: string, timestamp: string } | undefined>} */
export async function revisionOf(title, condition = {}) {
  const query = {
    titles: title,
    prop: "revisions",
    rvprop: "content|ids|user|timestamp",
    rvslots: "main",
    rvlimit: 1,
  };
  const revision = (await ask({ ...query, ...condition })).query.pages?.[0].revisions?.[0];
  return revision && { ...revision, text: revision.slots.main.content };
}

/** The data that the bot last saved on a page, whatever anyone has done to it since. @param {string} title */
export async function published(title) {
  let revision = await revisionOf(title);
  if (revision && !SITE.bots.includes(revision.user)) {
    const bots = await Promise.all(SITE.bots.map((rvuser) => revisionOf(title, { rvuser })));
    revision = bots.flatMap((each) => each ?? []).sort((a, b) => b.revid - a.revid)[0];
  }
  const found = revision && /<!-- wikibot data (.*?) -->/.exec(revision.text.split("<!-- wikibot end")[0]);
  return revision && found ? { data: JSON.parse(found[1]), time: revision.timestamp } : undefined;
}

/** @param {string} name */
export const scriptData = (name) => published(`${SITE.dashboard}/Script/${name}`);

/** What the bot published of a character. A private sheet's is on its own subpage.
 * @param {string} title @param {number} id @returns {Promise<Standing | undefined>} */
export async function standingOf(title, id) {
  const open = await published(`${SITE.dashboard}/Statement/${id}`);
  const found = open ?? (await published(`${title}/Statement`));
  return found && { ...found.data, isPrivate: !open };
}

/** @param {Characters} characters The list that the bot published. @param {string} typed */
export const findCharacter = (characters, typed) => characters.find(([title]) => fold(title) === fold(typed));
