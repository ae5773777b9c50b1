// Works out a game's formulas for one build. It follows games/core/evaluation.py and functions.py.
import { asTrait, groupOf, groupOfName, hasField, labelOf, listedName, pricedAs } from "./rulebook.js";
import { exact, fold, own, squashed, sum } from "./words.js";

/** @typedef {import("./rulebook.js").Rulebook} Book */

/** A formula uses what the character has earned or spent, which is unknown. */
export class TotalUnknown extends Error {}

/** What `work` gives, or `otherwise` if that depends on a total that is unknown.
 * @template T @param {() => T} work @param {T} otherwise */
export function ifKnown(work, otherwise) {
  try {
    return work();
  } catch (error) {
    if (error instanceof TotalUnknown) return otherwise;
    throw error;
  }
}

/** @param {Value} value */
export const asNumber = (value) => (typeof value === "string" ? 0 : value);

/** @param {Trait | undefined} trait @returns {Scope} */
export const about = (trait) => (trait ? { trait, rank: trait.level } : {});

/** @param {number} value */
const bounded = (value) => exact(Math.max(-1e9, Math.min(value, 1e9)));

/** @param {number} a @param {number} b */
const divided = (a, b) => (b ? Math.floor(Math.round((a / b) * 1e9) / 1e9) : 0);

/** @type {Record<string, (a: number, b: number) => number | boolean>} */
const OPERATORS = {
  Add: (a, b) => exact(a + b),
  Sub: (a, b) => exact(a - b),
  Mult: (a, b) => bounded(a * b),
  Div: divided,
  FloorDiv: divided,
  Mod: (a, b) => (b ? exact(a - b * divided(a, b)) : 0),
  USub: (a) => 0 - a,
  UAdd: (a) => a,
  Lt: (a, b) => a < b,
  LtE: (a, b) => a <= b,
  Gt: (a, b) => a > b,
  GtE: (a, b) => a >= b,
};

/** @param {Value[]} texts */
const wordsIn = (texts) => texts.flatMap((text) => fold(String(text)).match(/[\p{L}\p{N}_]+/gu) ?? []);

const NEXT_ITEM = /[,;](?! ?(?:against|at|but|if|in|on|only|using|vs|when|while|with)\b|[^,;]* only\b)/;

/** @type {Record<string, (numbers: Evaluation, ...given: any[]) => Value | boolean>} */
const ABOUT_THE_BUILD = {
  min: (_, ...values) => Math.min(...values.map(asNumber)),
  max: (_, ...values) => Math.max(...values.map(asNumber)),
  abs: (_, value) => Math.abs(asNumber(value)),
  pick: (_, place, ...values) => values[place - 1] ?? 0,
  mentions(_, text, ...words) {
    const singular = wordsIn([text]).map((word) => word.replace(/s$/, ""));
    return words.some((word) => singular.includes(fold(String(word)).replace(/s$/, "")));
  },
  only_words: (_, text, ...words) => wordsIn([text]).every((word) => wordsIn(words).includes(word)),
  is_broad(numbers, text, ...fillers) {
    const ranked = numbers.book.kinds.filter((kind) => kind.ranked);
    const names = [...ranked.flatMap((kind) => [...kind.names, ...Object.keys(kind.groups)]), ...fillers];
    const longestFirst = names.map((name) => fold(String(name))).sort((a, b) => b.length - a.length);
    const escaped = longestFirst.map((name) => name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
    const broad = new RegExp(`\\b(?:${escaped.join("|")})\\b`, "g");
    const items = fold(String(text)).split(NEXT_ITEM);
    return items.some((item) => /\p{L}/u.test(item) && !/\p{L}/u.test(item.replace(broad, "")));
  },
  has: (numbers, ...names) => names.some((name) => numbers.rankOf(name) > 0),
  rank_of: (numbers, name) => numbers.rankOf(name),
  rank_in: (numbers, key, name) => numbers.rankOf(`${key}: ${name}`),
  holds: (numbers, key, name, detail) =>
    numbers.levels.has(`${numbers.book.collection(key)[0].noun} ${squashed(`${name} ${detail || ""}`)}`),
  count(numbers, of, which) {
    if (which === undefined) return numbers.taken(...numbers.book.collection(of)).length;
    return numbers
      .within(of)
      .filter((t) => (typeof which === "string" ? fold(t.name) === fold(which) : t.level >= which)).length;
  },
  sum: (numbers, of, formula) =>
    sum(numbers.within(of).map((trait) => asNumber(numbers.of(formula, about(trait))))),
  total: (numbers, of) => sum(numbers.within(of).map((trait) => trait.level)),
  highest: (numbers, of) =>
    numbers.within(of).length ? Math.max(...numbers.within(of).map((t) => t.level)) : 0,
  lowest(numbers, of) {
    const [kind, group] = numbers.book.collection(of);
    const fielded = kind.ownNames.filter(
      (name) => kind.hasFields && (!group || groupOfName(kind, name) === group),
    );
    const levels = [
      ...numbers.within(of).map((trait) => trait.level),
      ...fielded.map((name) => numbers.level(kind, name)),
    ];
    return levels.length ? Math.min(...levels) : 0;
  },
  spent(numbers, of) {
    if (!of) return sum(numbers.payments().map(([, pool, points]) => (pool === null ? points : 0)));
    const [kind, group] = numbers.book.collection(of);
    const keys = [`${kind.noun}: #${group}`, ...numbers.within(of).map((trait) => numbers.book.keyOf(trait))];
    const paid = numbers
      .payments()
      .filter(([key]) => (group ? keys.includes(key) : key.startsWith(`${kind.noun}: `)));
    return sum(paid.map(([, , points]) => points));
  },
  left: (numbers) => numbers.value(["Sub", "earned", ["call", "spent"]]),
};

/** @type {Record<string, (numbers: Evaluation, trait: Trait, ...given: any[]) => Value | boolean>} */
const ABOUT_A_TRAIT = {
  named(numbers, trait, ...names) {
    const its = [trait.name, groupOf(numbers.book.kind(trait.kind), trait)].map(squashed);
    return names.some((name) => its.includes(squashed(name.split(":").pop())));
  },
  field: (_, { name, detail, description, terms }, field) =>
    own(terms, fold(field)) ?? own({ name, detail, description }, field) ?? "",
  given: (numbers, trait, field) => ABOUT_A_TRAIT.field(numbers, trait, field) !== "",
  favoured: (numbers, trait) =>
    numbers.book.kinds.some((kind) =>
      Object.entries(kind.favours).some(
        ([name, names]) => numbers.level(kind, name) > 0 && ABOUT_A_TRAIT.named(numbers, trait, ...names),
      ),
    ),
  listed(numbers, trait) {
    const kind = numbers.book.kind(trait.kind);
    const hasList = kind.ownNames.length || (kind.written === "race" && kind.names.length);
    return !hasList || !!groupOf(kind, trait) || pricedAs(kind, trait).some((name) => listedName(kind, name));
  },
};

export class Evaluation {
  /** @param {Book} book @param {Build} build @param {number | null} [earned] @param {Paid | null} [paid] */
  constructor(book, build, earned = null, paid = null) {
    this.book = book;
    this.build = build;
    this.earned = earned;
    this.paid = paid;
    /** A trait answers to its label, and to its bare name. @type {Map<string, number>} */
    this.levels = new Map();
    for (const trait of [...build.values()].sort((a, b) => a.level - b.level)) {
      for (const name of [trait.name, labelOf(trait)])
        this.levels.set(`${trait.kind} ${squashed(name)}`, trait.level);
    }
  }

  payments() {
    if (!this.paid) throw new TotalUnknown();
    return this.paid;
  }

  /** @param {Kind} kind */
  traits(kind, group = "") {
    return [...this.build.values()].filter(
      (t) => t.kind === kind.noun && t.name && (!group || groupOf(kind, t) === group),
    );
  }

  /** The items that the character holds, or the ranks that are above their start. @param {Kind} kind */
  taken(kind, group = "") {
    return this.traits(kind, group).filter((trait) => trait.level > trait.start);
  }

  /** @param {string} collection */
  within(collection) {
    return this.traits(...this.book.collection(collection));
  }

  /** @param {Kind} kind @param {string} name */
  level(kind, name) {
    if (hasField(kind, name)) return this.build.get(`${kind.noun}: ${fold(name)}`)?.level ?? 0;
    return this.levels.get(`${kind.noun} ${squashed(name)}`) ?? 0;
  }

  /** @param {string} name */
  rankOf(name) {
    const found = this.book.reference(String(name));
    return found ? this.level(...found) : 0;
  }

  /** @param {Requirement} requirement @param {Trait} [trait] */
  unmet(requirement, trait) {
    return requirement.filter(({ formula }) => !this.value(formula, about(trait)));
  }

  /** @param {Formula} formula @param {Scope} [scope] @returns {number} */
  value(formula, scope = {}) {
    return bounded(asNumber(this.of(formula, scope)));
  }

  /** True and false come out as 1 and 0. @param {Formula} formula @param {Scope} scope @returns {Value} */
  of(formula, scope) {
    if (typeof formula === "number") return formula;
    if (typeof formula === "string") return this.variable(formula, scope);
    const [operator, ...parts] = formula;
    /** @param {Formula} part */
    const of = (part) => this.of(part, scope);
    switch (operator) {
      case "text":
        return parts[0];
      case "call":
        return this.call(parts[0], parts.slice(1), scope);
      case "if":
        return of(parts[0]) ? of(parts[1]) : of(parts[2]);
      case "And":
        return parts.reduce((value, part) => value && of(part), 1);
      case "Or":
        return parts.reduce((value, part) => value || of(part), 0);
      case "Not":
        return +!of(parts[0]);
      case "Eq":
      case "NotEq": {
        const [a, b] = parts.map(of).map((value) => (typeof value === "string" ? fold(value) : value));
        return +((a === b) === (operator === "Eq"));
      }
    }
    const [a, b] = parts.map(of).map(asNumber);
    return +OPERATORS[operator](a, b);
  }

  /** @param {string} word @param {Scope} scope @returns {Value} */
  variable(word, { trait, rank = 0, group = "" }) {
    if (["rank", "start", "name", "group"].includes(word)) {
      if (trait && word === "group") return groupOf(this.book.kind(trait.kind), trait);
      if (trait) return { rank, start: trait.start }[word] ?? trait.name;
      if (!this.book.listed.has(word)) return word === "group" ? group : "";
    }
    if (word === "earned") {
      if (this.earned === null) throw new TotalUnknown();
      return this.earned;
    }
    const named = own(this.book.game.values, squashed(word));
    return named === undefined ? this.rankOf(word) : this.value(named);
  }

  /** @param {string} name @param {Formula[]} parts @param {Scope} scope @returns {Value} */
  call(name, parts, scope) {
    // The second argument of these two is worked out for each trait.
    const given = parts.map((part, place) =>
      place && ["sum", "names"].includes(name) ? part : this.of(part, scope),
    );
    /** @type {Value | boolean} */
    let value = 0;
    if (own(ABOUT_THE_BUILD, name)) value = ABOUT_THE_BUILD[name](this, ...given);
    else if (!own(ABOUT_A_TRAIT, name)) value = scope.functions?.[name](this, scope, ...given) ?? "";
    else if (scope.trait) value = ABOUT_A_TRAIT[name](this, scope.trait, ...given);
    return typeof value === "boolean" ? +value : value;
  }
}

/** Add what each blank field stands for, and give each rank its start. It follows `Game.complete`.
 * @param {Book} book @param {Build} written @param {Build} [created] An approved build, whose starts stay. */
export function completed(book, written, created) {
  /** @type {Build} */
  const build = new Map();
  for (const kind of book.kinds.filter((each) => each.shape === "choice"))
    build.set(`${kind.noun}: `, book.blank(kind, ""));
  for (const [key, trait] of written) build.set(key, trait);
  const starts = book.kinds.map((kind) =>
    own(kind.starts, squashed(build.get(`${kind.noun}: `)?.name ?? "")),
  );
  /** @type {Record<string, number>} */
  const chosen = Object.assign({}, ...starts);
  const hasStarts = book.kinds.some((kind) => Object.keys(kind.starts).length);
  const starting = book.kinds.filter((kind) => kind.ranked && (kind.start || hasStarts));
  const blanks = starting.flatMap((kind) => kind.names.map((name) => book.blank(kind, name)));
  const narrowed = [...build.values()].filter(
    (t) => t.detail && blanks.some((b) => b.kind === t.kind && fold(b.name) === fold(t.name)),
  );
  for (const blank of [...blanks, ...narrowed]) {
    const key = book.keyOf(blank);
    let start = own(chosen, fold(blank.name)) ?? book.kind(blank.kind).start;
    if (typeof start !== "number" && created)
      start = created.get(`${blank.kind}: ${fold(blank.name)}`)?.start ?? 0;
    if (typeof start !== "number") start = Math.trunc(new Evaluation(book, build).value(start, about(blank)));
    if (build.has(key)) build.set(key, asTrait({ ...build.get(key), start }));
    else if (start) build.set(key, { ...blank, level: start, start });
  }
  return build;
}
