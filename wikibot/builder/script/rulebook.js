// A game's kinds of trait, and the traits of a build. It follows games/core/kinds.py and rulebook.py.
import { fold, number, own, signed, squashed } from "./words.js";

/** @param {Trait} trait */
export const labelOf = (trait) => (trait.detail ? `${trait.name} (${trait.detail})` : trait.name);

/** @param {Partial<Trait>} given @returns {Trait} */
export const asTrait = (given) => ({
  ...{ kind: "", name: "", level: 1, detail: "", description: "", terms: {}, start: 0 },
  ...given,
});

/** @param {Trait} trait @returns {Trait} */
export const absent = (trait) => ({ ...trait, level: 0, start: 0 });

/** @param {Trait} trait */
export const termsOf = (trait) => JSON.stringify(Object.entries(trait.terms).sort());

/** @param {Trait | null | undefined} a @param {Trait | null | undefined} b */
export function isSame(a, b) {
  /** @param {Trait} t */
  const parts = (t) => JSON.stringify([t.name, t.level, t.detail, t.description, t.start, termsOf(t)]);
  return a && b ? parts(a) === parts(b) : !a && !b;
}

/** A rank as messages give it. @param {Kind} kind @param {number} level */
export function rankText(kind, level) {
  if (kind.signed) return signed(level);
  const words = Object.keys(kind.words);
  const word = words.find((each) => kind.words[each] === level) ?? "";
  if (!word && !level && words.some((each) => /\d/.test(each))) return "none";
  if (/\d/.test(word)) return word;
  return word ? `${number(level)} (${word})` : number(level);
}

/** The game's spelling of a listed name. @param {Kind} kind @param {string} name */
export const listedName = (kind, name) => kind.names.find((each) => squashed(each) === squashed(name));

/** Whether a name has a field of its own on the sheet. @param {Kind} kind @param {string} name */
export const hasField = (kind, name) =>
  kind.hasFields && kind.ownNames.some((each) => fold(each) === fold(name));

/** @param {Kind} kind @param {string} name */
export const groupOfName = (kind, name) =>
  Object.keys(kind.groups).findLast((group) =>
    kind.groups[group].some((each) => fold(each) === fold(name)),
  ) ?? "";

/** A race that no list has may be a variety of one, or state its own group. @param {Kind} kind @param {Trait} trait */
export function groupOf(kind, trait) {
  const group = groupOfName(kind, trait.name);
  if (group || kind.written !== "race") return group;
  const [head, variety = ""] = fold(trait.name).split(/\((.*)/);
  const hints = [...Object.entries(kind.groups).flat(2), "true", "half"].map(fold);
  const words = ` ${variety.replace(/[^\p{L}\p{N}]+/gu, " ")} `;
  const isPlain = variety.endsWith(")") && !hints.some((hint) => words.includes(` ${hint} `));
  const stated = String(trait.terms.type ?? "") || (trait.name ? "" : Object.keys(kind.groups)[0]);
  return (isPlain && groupOfName(kind, head)) || stated;
}

/** The folded names whose prices apply, where a blank is the usual price. @param {Kind} kind @param {Trait} trait */
export function pricedAs(kind, trait) {
  const name = fold(trait.name);
  if (kind.written !== "race" || kind.pricedNames.includes(name) || groupOfName(kind, name)) return [name];
  const parts = name.split(/[()]/).map((part) => part.trim().replace(/ bloodline$/, ""));
  const priced = parts.filter((part) => kind.pricedNames.includes(part));
  return priced.every((part) => groupOfName(kind, part) !== groupOf(kind, trait)) ? [...priced, ""] : priced;
}

/** The prices and the range of one name. @param {Kind} kind @param {string} name */
export const figuresFor = (kind, name) => own(kind.byName, fold(name)) ?? kind.byName[""];

/** Finds what a game's formulas refer to by name. */
export class Rulebook {
  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.kinds = game.kinds;
    /** @type {Map<string, [Kind, string]>} */
    this.listed = new Map();
    for (const kind of game.kinds) {
      for (const name of kind.names) this.listed.set(squashed(name), [kind, name]);
    }
  }

  /** @param {string} noun */
  kind(noun) {
    return /** @type {Kind} */ (this.kinds.find((kind) => kind.noun === noun));
  }

  /** @param {string} key */
  byKey(key) {
    return this.kinds.find((kind) => squashed(kind.key) === squashed(key));
  }

  /** A character has one of each choice, so a new name makes that no other trait. @param {Trait} trait */
  keyOf(trait) {
    return `${trait.kind}: ${this.kind(trait.kind).shape === "choice" ? "" : fold(labelOf(trait))}`;
  }

  /** @param {Kind} kind @param {string} name @param {number} [level] */
  blank(kind, name, level) {
    const start = typeof kind.start === "number" ? kind.start : 0;
    return asTrait({ kind: kind.noun, name, start, level: level ?? (kind.ranked ? start : 1) });
  }

  /** Find "Strength" or "skills: Lore". @param {string} text @returns {[Kind, string] | undefined} */
  reference(text) {
    const [key, name] = text.split(/:(.*)/).map((part) => part.trim());
    const kind = name === undefined ? undefined : this.byKey(key);
    return kind ? [kind, listedName(kind, name) ?? name] : this.listed.get(squashed(text));
  }

  /** Find a kind, or one group of a kind. @param {string} text @returns {[Kind, string]} */
  collection(text) {
    const whole = this.byKey(text);
    if (whole) return [whole, ""];
    const [name, key] = text.split(":").reverse();
    for (const kind of this.kinds.filter((each) => !key || each === this.byKey(key))) {
      const group = Object.keys(kind.groups).find((each) => squashed(each) === squashed(name));
      if (group) return [kind, group];
    }
    throw new Error(`The game has no ${text}.`);
  }
}
