// Writes one trait as a sheet states it, and finds the items in a list's text.
import { hasField, labelOf } from "./rulebook.js";
import { own, squashed } from "./words.js";

/** Comments, footnotes and struck-out text, which stay on the page whatever becomes of the value. */
const ASIDE = /<!--.*?-->|<(ref|s|del|strike)\b[^<>]*?(?:\/>|>.*?<\/\1>)/gis;

/** @param {string} text */
export const withoutAsides = (text) => text.replace(ASIDE, "").trim();

/** @param {string} text */
export const asidesIn = (text) => (text.match(ASIDE) ?? []).map((aside) => ` ${aside}`).join("");

/** A person's words as wikitext that shows exactly those, in a template's value. @param {string} text */
export const asText = (text) =>
  text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/[&<>[\]{}|~=]|^[*#:;]|'(?=')|_(?=_)/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** @param {Kind} kind @param {number} level */
export const rankWritten = (kind, level) =>
  (!kind.signed && Object.keys(kind.words).find((word) => kind.words[word] === level)) || String(level);

/** The brackets that follow a rank, if the trait has a description. @param {Trait | null} trait */
export const describing = (trait) => (trait?.description ? ` (${asText(trait.description)})` : "");

/** The trait as an item of a list, or as the value of its own field. @param {Game} game @param {Kind} kind @param {Trait} trait */
export function itemText(game, kind, trait, withRank = true) {
  const { bonus, scope, price, kind: nature } = trait.terms;
  if (kind.written === "power") {
    const given = Object.entries({ name: trait.name, bonus, scope, cost: price, kind: nature }).filter(
      ([, value]) => value !== undefined,
    );
    return `{{${game.powerTemplate}${given.map(([name, value]) => `|${name}=${asText(String(value))}`).join("")}}}`;
  }
  const terms = Object.entries(kind.written === "race" ? {} : trait.terms).map(([name, value]) => {
    if (name === "price") return `${value} ${game.currency}`;
    if (own(kind.modifiers, name) && value === 1) return name;
    return typeof value === "number" ? `${name} ${value}` : value;
  });
  const inside = [trait.detail, ...terms].filter(Boolean).join(", ");
  const name = `${trait.name}${inside && ` (${inside})`}`;
  if (!kind.ranked) return asText(name + (trait.description && `: ${trait.description}`));
  return withRank ? `${asText(name)} ${rankWritten(kind, trait.level)}${describing(trait)}` : asText(name);
}

/** Why the bot would not read a name or a detail as one thing, if it would not. @param {Kind} kind @param {Trait} trait */
export function objectionTo(kind, trait) {
  if (hasField(kind, trait.name) || kind.names.includes(labelOf(trait))) return "";
  const texts = [
    trait.detail,
    ...Object.keys(kind.terms).map((name) => String(own(trait.terms, name) ?? "")),
  ];
  const name =
    kind.written === "race" || kind.written === "text" ? trait.name.replace(/[()]/g, "") : trait.name;
  const mark = /[[\]{}|<>=~#*,;:()]/.exec([name, ...texts].join(" "));
  if (mark) return `A name cannot contain “${mark[0]}”.`;
  if (/\d$|^\d+ /.test(trait.name) && kind.written !== "text")
    return "A name cannot start or end with a number.";
  if (!/\p{L}/u.test(trait.name)) return "A name needs a letter.";
  return kind.narrows && !trait.detail ? `Name the ${kind.noun}.` : "";
}

/** @typedef {{ before: string, text: string, traits: Trait[] }} Piece */

/** Cut a list at each comma, semicolon and line end that no bracket or tag encloses. @param {string} raw @returns {Piece[]} */
function cut(raw) {
  /** @type {Piece[]} */
  const pieces = [];
  const marks = new RegExp(
    `${ASIDE.source}|<nowiki>.*?</nowiki>|&#?\\w+;|[([{]|[)\\]}]|((?:[ \\t]*(?:^|[,;\\n]|<br ?/?>)[\\s*#:]*)+)`,
    "gis",
  );
  let [depth, start, before] = [0, 0, ""];
  for (const mark of raw.matchAll(marks)) {
    if (/^[([{]$/.test(mark[0])) depth++;
    else if (/^[)\]}]$/.test(mark[0])) depth = Math.max(0, depth - 1);
    else if (mark[2] && !depth) {
      if (mark.index > start) pieces.push({ before, text: raw.slice(start, mark.index), traits: [] });
      [start, before] = [mark.index + mark[0].length, mark[0]];
    }
  }
  return [...pieces, { before, text: raw.slice(start), traits: [] }].filter(
    (piece) => piece.before || piece.text,
  );
}

/** Give each of the traits that the bot read in a list to the piece of it that names that trait.
 * A trait that no piece names, as when it is written by an alias, is left out. @param {string} raw @param {Trait[]} traits */
export function piecesOf(raw, traits) {
  const pieces = cut(raw);
  /** @param {Piece} piece @param {string[]} words */
  const names = (piece, ...words) =>
    words.every((word) => squashed(withoutAsides(piece.text)).includes(squashed(word)));
  let last = 0;
  for (const trait of traits) {
    const later = pieces.slice(last).filter((piece) => names(piece, trait.name));
    const free = later.filter((piece) => !piece.traits.length);
    const shared = later.find(
      (piece) => piece.traits[0]?.name === trait.name && !free.some((each) => names(each, trait.detail)),
    );
    const piece = shared ?? free.find((each) => names(each, trait.detail)) ?? free[0] ?? later[0];
    piece?.traits.push(trait);
    last = piece ? pieces.indexOf(piece) : last;
  }
  // A comma inside a description cut that off from its item.
  return pieces.reduce((/** @type {Piece[]} */ joined, piece) => {
    const earlier = joined[joined.length - 1];
    const words = squashed(
      earlier?.traits.map((trait) => trait.description + (trait.terms.scope ?? "")).join("") ?? "",
    );
    const rest = squashed(withoutAsides(piece.text));
    if (piece.traits.length || !rest || !words.includes(rest)) return [...joined, piece];
    earlier.text += piece.before + piece.text;
    return joined;
  }, []);
}
