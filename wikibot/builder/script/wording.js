// Says what is wrong with a build, in the audit's words. It follows games/wording/, and a test compares the two.
import { about, asNumber } from "./evaluation.js";
import { lacking, poolBalance, spreadLimits } from "./breaches.js";
import { allowances, OVER_LIMIT } from "./pricing.js";
import { labelOf, rankText } from "./rulebook.js";
import { amount, capitalised, counted, fold, listed, nearest, number, quoted, signed } from "./words.js";

/** @typedef {import("./evaluation.js").Evaluation} Figures */
/** @typedef {import("./breaches.js").Breach} Broken */

/** @type {Record<string, (numbers: Figures, scope: Scope, ...given: any[]) => Value>} */
const IN_SENTENCES = {
  names: (numbers, _, of, test = 1) =>
    listed(
      numbers
        .within(of)
        .filter((t) => numbers.of(test, about(t)))
        .map(labelOf),
    ),
  nearest: (numbers, { trait }) => (trait ? nearest(trait.name, numbers.book.kind(trait.kind).names) : ""),
  noun: (_, { trait }) => trait?.kind ?? "",
  signed: (_, __, value) => signed(asNumber(value)),
  counted: (_, __, count, noun, plural) => counted(count, noun, plural),
  either: (_, __, ...words) => listed(words.map(String), "or"),
  lower: (_, __, text) => fold(String(text)),
};

/** The sentences of a game's file that apply, filled in.
 * @param {Sentences} sentences @param {Figures} numbers @param {Trait} [trait] @param {Scope["functions"]} [more] */
export function said(sentences, numbers, trait, more = {}) {
  const scope = { ...about(trait), functions: { ...IN_SENTENCES, ...more } };
  /** @param {[string, Formula]} placeholder */
  const filled = ([letters, formula]) => {
    if (trait && formula === "name") return labelOf(trait);
    if (trait && formula === "rank") return rankText(numbers.book.kind(trait.kind), trait.level);
    const kind = numbers.book.byKey(letters);
    if (kind && ["choice", "item"].includes(kind.shape))
      return listed(numbers.traits(kind).map((held) => held.name));
    const value = numbers.of(formula, scope);
    return typeof value === "string" ? value : number(value);
  };
  return sentences
    .filter(({ when }) => numbers.of(when, scope))
    .map(({ parts }) => parts.map((part) => (typeof part === "string" ? part : filled(part))).join(""))
    .map((text) =>
      text
        .replace(/\s+/g, " ")
        .replace(/(?: ?,){2,}| ,/g, ",")
        .replace(/^[, ]+|[, ]+$/g, ""),
    )
    .filter(Boolean)
    .join(" ");
}

/** @param {number} count @param {Kind} kind */
function several(count, kind) {
  const plural = kind.noun === kind.singular && kind.singular !== kind.field ? kind.field : `${kind.noun}s`;
  return `${count} ${count === 1 ? kind.noun : plural}`;
}

/** @param {Requirement} items */
export function requirementInWords(items) {
  const [traits, conditions] = [false, true].map((is) =>
    items.filter((item) => item.isCondition === is).map((item) => item.words),
  );
  return [listed(traits), ...conditions].filter(Boolean).join(", and ");
}

/** @param {Kind} kind @param {Figures} numbers */
export function creationArithmetic(kind, numbers) {
  const allowed = allowances(kind, numbers, numbers.taken(kind));
  const { group, used, free } = allowed[0];
  if (!group) {
    const what = kind.ranked
      ? `${kind.label} get ${counted(free, "free rank")}`
      : `${several(free, kind)} ${free === 1 ? "is" : "are"} free`;
    return `${what} at creation, and the sheet takes ${used}.`;
  }
  const given = listed(
    allowed
      .map((each) => each.free)
      .sort((a, b) => b - a)
      .map(String),
  );
  const takes = listed(allowed.map((each) => `${each.used} for ${each.group}`));
  return `At creation the groups of ${kind.field} get ${given} ranks, in any order. The sheet takes ${takes}.`;
}

/** What a payment is for. @param {Figures} numbers @param {string} key */
function itemOf(numbers, key) {
  const [noun, name] = key.split(/: (.*)/);
  const [trait, label] = [numbers.build.get(key), numbers.book.kind(noun)?.label ?? capitalised(noun)];
  if (trait) return labelOf(trait) || label;
  return name === OVER_LIMIT ? `${label} over their limit` : capitalised(name.replace(/^#/, "")) || label;
}

/** @param {Figures} numbers @param {string} name */
function poolArithmetic(numbers, name) {
  const { isHad, size, minimum, paid, left } = poolBalance(numbers, name);
  const giver = isHad ? said(numbers.book.game.pools[name].source, numbers) : "For this character the game";
  const on = listed(paid.map(([key, , points]) => `${number(points)} on ${itemOf(numbers, key)}`));
  const keeps = minimum ? ` At least ${number(minimum)} must be left.` : "";
  return `${giver} gives ${amount(size, name)}, and the sheet spends ${on ? `${number(size - left)}: ${on}` : "none"}.${keeps}`;
}

/** What only a limit's message may call.
 * @param {Broken} breach @returns {Record<string, (...given: any[]) => Value>} */
function inMessages({ limit, numbers, scope, excess }) {
  const [kind, trait] = [numbers.book.kind(limit.kind ?? ""), /** @type {Trait} */ (scope.trait)];
  const taken = () => numbers.taken(kind, scope.group);
  return {
    excess: () => excess,
    over: () => Math.ceil(excess),
    taken: () => taken().length,
    several: (count) => several(count, kind),
    as_rank: (rank) => rankText(kind, rank),
    amount: (points, pool) => amount(points, pool ?? numbers.book.game.currency),
    quoted: (text) => quoted(String(text)),
    group_name: () => scope.group ?? "",
    explanation: () => limit.explanation,
    what_is_lacking: () => requirementInWords(lacking(numbers, trait)),
    nearest_held: (key, name) => nearest(String(name), numbers.within(key).map(labelOf)),
    details: () =>
      listed(taken().flatMap((each) => (fold(each.name) === fold(trait.name) ? [each.detail] : []))),
    most_refunded: () => numbers.value(kind.maxRefund ?? 0),
    ranks: () => listed(spreadLimits(numbers, kind).map((each) => rankText(kind, each.trait.level))),
    lowerings: () =>
      listed(
        spreadLimits(numbers, kind)
          .filter((each) => each.trait.level > each.most)
          .map((each) => `${labelOf(each.trait)} to ${rankText(kind, each.most)}`),
      ),
    creation_arithmetic: () => creationArithmetic(kind, numbers),
    pool_arithmetic: () => poolArithmetic(numbers, limit.pool),
    ways_out: () => "",
  };
}

/** The first kind that a formula names. @param {Formula} formula @param {Figures} numbers @returns {Kind | undefined} */
function kindIn(formula, numbers) {
  const { book } = numbers;
  if (typeof formula === "number") return undefined;
  if (typeof formula === "string") {
    const named = formula.startsWith("_") && book.game.values[formula.replace(/_/g, "").toLowerCase()];
    return named ? kindIn(named, numbers) : book.reference(formula)?.[0];
  }
  if (formula[0] === "text") return book.byKey(formula[1]);
  return formula
    .slice(formula[0] === "call" ? 2 : 1)
    .map((part) => kindIn(part, numbers))
    .find(Boolean);
}

/** @param {Broken} breach @returns {Problem} */
export function problemOf(breach) {
  const { limit, numbers, scope } = breach;
  /** @type {Scope["functions"]} */
  const functions = { ...scope.functions };
  for (const [name, work] of Object.entries(inMessages(breach)))
    functions[name] = (_, __, ...given) => work(...given);
  const [message, fix] = [limit.messages, limit.fixes].map(
    (choices) => choices.map((each) => said(each, numbers, scope.trait, functions)).find(Boolean) ?? "",
  );
  return {
    code: limit.code,
    severity: limit.severity,
    message,
    fix,
    key: scope.trait && numbers.book.keyOf(scope.trait),
    kind: limit.kind ?? (limit.explanation ? kindIn(limit.formula, numbers)?.noun : undefined),
  };
}
