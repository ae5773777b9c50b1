// Saves a decision as the plain edit that its link would make, and takes one back.
import { asText } from "./items.js";
import { revisionOf, save } from "./wiki.js";

/** An edit summary has links, which a player's words must not make. @param {string} words */
export const asSummary = (words) =>
  words
    .replace(/[[\]{}|<>]|\/\*/g, " ")
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, 180);

/** An entry with its blank fields filled in. @param {string} text @param {Record<string, string>} values */
export const filledIn = (text, values) =>
  Object.entries(values).reduce(
    (entry, [name, value]) => entry.replace(`|${name}=|`, () => `|${name}=${asText(value)}|`),
    text,
  );

/** Add a record to the end of a page, and return a function that removes it again.
 * @param {string} title @param {string} text @param {string} words @param {Record<string, number>} [condition] */
export async function record(title, text, words, condition = {}) {
  const { newrevid, oldrevid } = await save(title, {
    appendtext: `\n${text}`,
    summary: asSummary(words),
    ...condition,
  });
  return async () => {
    const [before, after, now] = await Promise.all([
      oldrevid ? revisionOf(title, { rvstartid: oldrevid }) : undefined,
      revisionOf(title, { rvstartid: newrevid }),
      revisionOf(title),
    ]);
    const added = after?.text.slice(before?.text.length ?? 0);
    const place = added && now ? now.text.lastIndexOf(added) : -1;
    if (!added || !now || place < 0)
      throw new Error("The line has been changed since. Remove it on the page itself.");
    const without = now.text.slice(0, place) + now.text.slice(place + added.length);
    await save(title, {
      text: without,
      baserevid: now.revid,
      nocreate: 1,
      summary: `Undo: ${asSummary(words)}`,
    });
  };
}
