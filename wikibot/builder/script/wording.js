// Says what is wrong with a build, in the audit's words. It follows games/wording/, and a test compares the two.
import { about, asNumber } from "./evaluation.js";
import { lacking, lawfulRank, poolBalance, spreadLimits } from "./limits.js";
import { allowances, OVER_LIMIT } from "./pricing.js";
import { labelOf, rankText } from "./rulebook.js";
import {
  amount,
  capitalised,
  counted,
  exact,
  fold,
  listed,
  nearest,
  number,
  quoted,
  signed,
  withArticle,
} from "./words.js";

/** @typedef {import("./evaluation.js").Evaluation} Figures */
/** @typedef {import("./limits.js").Breach} Broken */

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
 * @param {Sentences} sentences @param {Figures} numbers @param {Trait} [trait] */
export function said(sentences, numbers, trait, excess = 0) {
  const scope = { ...about(trait), functions: { ...IN_SENTENCES, excess: () => excess } };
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

/** @param {Broken} breach @param {Kind} kind @param {Trait} trait @returns {[string, string]} */
function aboutATrait({ rule, numbers, extent: excess }, kind, trait) {
  const [label, extent] = [labelOf(trait), Math.ceil(excess)];
  /** @param {number} level */
  const text = (level) => rankText(kind, level);
  switch (rule.name) {
    case "needs": {
      const undo = kind.ranked ? `Set it to ${text(trait.start)}` : "Remove it";
      return [
        `${label} needs ${requirementInWords(lacking(numbers, trait))}.`,
        `${undo}, or take what it needs.`,
      ];
    }
    case "fields": {
      const [of] = numbers.book.collection(String(kind.terms[rule.about]));
      const named = String(trait.terms[rule.about] ?? "");
      const meant = nearest(named, numbers.traits(of).map(labelOf));
      return [
        named
          ? `${trait.name} belongs to ${quoted(named)}, which is not among your ${of.field}.`
          : `The ${kind.noun} ${trait.name} names no ${rule.about}.`,
        meant
          ? `Put one of your ${of.field} in brackets, like “${trait.name} (${meant})”.`
          : `List your ${of.field}; if the sheet is already approved, ask staff to add them.`,
      ];
    }
    case "minimum":
    case "maximum": {
      const bound = text(lawfulRank(numbers, trait, rule.name === "maximum") ?? trait.level);
      const verb = rule.name === "minimum" && !kind.signed ? "starts" : "stops";
      return [
        `${label} is ${text(trait.level)}, but ${kind.signed ? withArticle(kind.noun) : "it"} ${verb} at ${bound}.`,
        `Set it to ${bound}.`,
      ];
    }
    case "creation.maximum": {
      const bound = text(trait.level - extent);
      return [
        `${label} is ${text(trait.level)} at creation, but a new character stops at ${bound}.`,
        `Set it to ${bound}.`,
      ];
    }
    case "max_each": {
      const held = numbers.taken(kind).filter((each) => fold(each.name) === fold(trait.name));
      const has = `${several(held.length, kind)}, ${listed(held.map((each) => each.detail))}`;
      return [`${trait.name} has ${has}, but may have ${held.length - extent}.`, `Remove ${extent}.`];
    }
  }
  const here = numbers.taken(kind).filter((each) => each.level === trait.level).length;
  const [upper, lower] = [text(trait.level), text(trait.level - 1)];
  return [
    `The sheet has ${several(here, kind)} at ${upper} and ${here - extent} at ${lower}, but each rank needs at least as many at the rank below it.`,
    `Add ${extent} at ${lower}, or have fewer at ${upper}.`,
  ];
}

/** @param {Broken} breach @param {Kind} kind @returns {[string, string]} */
function aboutAKind({ rule, numbers, scope, extent: excess }, kind) {
  const [count, extent] = [numbers.taken(kind, scope.group).length, Math.ceil(excess)];
  switch (rule.name) {
    case "max_count":
      return [`The sheet has ${several(count, kind)}, but may have ${count - extent}.`, `Remove ${extent}.`];
    case "min_count":
      if (!kind.isList) return [`The sheet has no ${kind.noun}.`, `Fill in “${kind.field}”.`];
      return [`The sheet has ${several(count, kind)}, but needs ${count + extent}.`, `Add ${extent}.`];
    case "max_refund": {
      const [most, unit] = [numbers.value(kind.maxRefund ?? 0), kind.pool ?? numbers.book.game.currency];
      return [
        `The sheet gets back ${amount(most + excess, unit)} for its ${kind.field}, but the most is ${most}.`,
        `Give up ${amount(excess, unit)} of that.`,
      ];
    }
    case "creation.spread": {
      const limits = spreadLimits(numbers, kind);
      const ranks = listed(limits.map(({ trait }) => rankText(kind, trait.level)));
      const given = listed((kind.creation?.spread ?? []).map((level) => rankText(kind, level)));
      const over = limits.filter(({ trait, most }) => trait.level > most);
      return [
        `At creation the ${kind.field} are ${ranks}, but the ranks to give out are ${given}.`,
        `Lower ${listed(over.map(({ trait, most }) => `${labelOf(trait)} to ${rankText(kind, most)}`))}.`,
      ];
    }
  }
  return [creationArithmetic(kind, numbers), `Take ${extent} from ${scope.group || `your ${kind.field}`}.`];
}

/** What a payment is for. @param {Figures} numbers @param {string} key */
function itemOf(numbers, key) {
  const [noun, name] = key.split(/: (.*)/);
  const [trait, label] = [numbers.build.get(key), numbers.book.kind(noun)?.label ?? capitalised(noun)];
  if (trait) return labelOf(trait) || label;
  return name === OVER_LIMIT ? `${label} over their limit` : capitalised(name.replace(/^#/, "")) || label;
}

/** @param {Broken} breach @returns {[string, string]} */
function aboutAPool({ rule: { about: name }, numbers, extent }) {
  const { isHad, size, minimum, paid, left } = poolBalance(numbers, name);
  const giver = isHad ? said(numbers.book.game.pools[name].source, numbers) : "For this character the game";
  const on = listed(paid.map(([key, , points]) => `${number(points)} on ${itemOf(numbers, key)}`));
  const keeps = minimum ? ` At least ${number(minimum)} must be left.` : "";
  return [
    `${giver} gives ${amount(size, name)}, and the sheet spends ${on ? `${number(size - left)}: ${on}` : "none"}.${keeps}`,
    `Spend ${amount(extent, name.split(" ").pop() ?? "")} less, starting with what you raised last.`,
  ];
}

/** @param {Broken} breach @returns {[string, string]} */
function usualWords(breach) {
  const { rule, numbers, scope, extent } = breach;
  if (rule.about === "own") {
    const fix =
      rule.severity === "review"
        ? "Nothing to do: staff will look at it."
        : "Change the sheet, or ask staff to allow it.";
    return [`${scope.trait ? labelOf(scope.trait) : "The sheet"} breaks a rule. ${rule.explanation}`, fix];
  }
  if (rule.name === "pool") return aboutAPool(breach);
  if (rule.kind) {
    const kind = numbers.book.kind(rule.kind);
    return scope.trait ? aboutATrait(breach, kind, scope.trait) : aboutAKind(breach, kind);
  }
  const [spent, earned, { currency }] = [
    numbers.value(["call", "spent"]),
    numbers.value("earned"),
    numbers.book.game,
  ];
  const overdraft = exact(spent - earned - extent);
  const message = `The sheet spends ${amount(spent, currency)}, and has ${number(earned)}.`;
  return [
    overdraft ? `${message} It may go ${overdraft} over.` : message,
    `Spend ${amount(extent, currency)} less.`,
  ];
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
  const { rule, numbers, scope, extent } = breach;
  const [message, fix] = usualWords(breach);
  return {
    code: rule.code,
    severity: rule.severity,
    message: said(rule.message, numbers, scope.trait, extent) || message,
    fix: said(rule.fix, numbers, scope.trait, extent) || fix,
    key: scope.trait && numbers.book.keyOf(scope.trait),
    kind: rule.kind ?? (rule.about === "own" ? kindIn(rule.formula, numbers)?.noun : undefined),
  };
}
