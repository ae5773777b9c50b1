// What traits cost, in the game's currency and in each pool. It follows games/core/pricing.py.
import { about, asNumber, Evaluation } from "./evaluation.js";
import { figuresFor, groupOf, pricedAs, termsOf } from "./rulebook.js";
import { exact, own, sum } from "./words.js";

/** @typedef {import("./rulebook.js").Rulebook} Rules */
/** @typedef {{ trait: Trait, price: number, mayBeFree: boolean }} Step */

export const OVER_LIMIT = "#over the limit";

/** One payment for each line. @param {Paid[]} payments @returns {Paid} */
export function added(...payments) {
  /** @type {Map<string, Paid[0]>} */
  const lines = new Map();
  for (const [key, pool, points] of payments.flat()) {
    lines.set(`${pool} ${key}`, [key, pool, exact((lines.get(`${pool} ${key}`)?.[2] ?? 0) + points)]);
  }
  return [...lines.values()];
}

/** @param {Paid} paid @returns {Paid} */
export const negated = (paid) => paid.map(([key, pool, points]) => [key, pool, -points]);

/** The part of a build that the character has had since its creation.
 * @param {Build} build @param {Record<string, number> | null} created @returns {Build} */
function creationPart(build, created) {
  if (!created) return build;
  const part = new Map();
  for (const [key, trait] of build) {
    const level = Math.min(trait.level, created[key] ?? 0);
    if (level || trait.start) part.set(key, { ...trait, level });
  }
  return part;
}

/** @param {Creation} creation @param {Evaluation} numbers @param {Trait} trait */
function highestFree(creation, numbers, trait) {
  if (creation.freeUpTo === null) return trait.level;
  return Math.min(
    trait.level,
    Math.max(trait.start, Math.trunc(numbers.value(creation.freeUpTo, about(trait)))),
  );
}

/** For each group, the ranks that could be free, and how many are. The most go to the one that uses most.
 * @param {Kind} kind @param {Evaluation} numbers @param {Trait[]} traits */
export function allowances(kind, numbers, traits) {
  const creation = /** @type {Creation} */ (kind.creation);
  const groups = (creation.isSplit ? Object.keys(kind.groups) : [""]).map((group) => {
    const members = traits.filter((trait) => !group || groupOf(kind, trait) === group);
    return {
      group,
      members,
      free: 0,
      used: sum(members.map((t) => Math.max(0, highestFree(creation, numbers, t) - t.start))),
    };
  });
  const free = creation.free.map((each) => numbers.value(each)).sort((a, b) => b - a);
  [...groups].sort((a, b) => b.used - a.used).forEach((group, place) => (group.free = free[place]));
  return groups;
}

/** Make the dearest steps free, and return each trait that has steps with the sum of their prices.
 * @param {Step[]} steps @param {number} free */
function withFree(steps, free) {
  const dearest = steps.filter((step) => step.price > 0 && step.mayBeFree).sort((a, b) => b.price - a.price);
  const waived = new Set(dearest.slice(0, Math.max(0, Math.trunc(free))));
  /** @type {Map<Trait, number>} */
  const totals = new Map();
  for (const step of steps)
    totals.set(step.trait, (totals.get(step.trait) ?? 0) + (waived.has(step) ? 0 : step.price));
  return [...totals];
}

/** The price of some steps, after the trait's modifiers. What is paid once goes with its first step.
 * @param {Kind} kind @param {Trait} trait @param {number} origin @param {number} points */
function adjusted(kind, trait, origin, points) {
  const isFirst = +(origin === trait.start);
  if (typeof trait.terms.price === "number") return Math.max(0, trait.terms.price) * isFirst;
  const given = Object.entries(trait.terms).flatMap(([name, times]) => {
    const change = own(kind.modifiers, name);
    return change ? [{ change, times: asNumber(times) }] : [];
  });
  let changed = points + sum(given.map(({ change, times }) => change[0] * times)) * (trait.level - origin);
  for (const { change } of given) changed *= change[1];
  changed += sum(given.map(({ change, times }) => change[2] * times)) * isFirst;
  return exact(points < 0 ? Math.min(changed, 0) : Math.max(changed, 0));
}

/** Prices traits for a character with one build. */
export class Pricing {
  /** @param {Rules} book @param {Build} build @param {Record<string, number> | null} created Null for a draft. */
  constructor(book, build, created) {
    this.book = book;
    this.build = build;
    this.created = created;
    this.numbers = new Evaluation(book, build);
  }

  /** What these traits cost together. With `group`, no other group's price is worked out.
   * @param {Trait[]} traits @returns {Paid} */
  charges(traits, group = "") {
    const held = traits.filter((trait) => trait.level || trait.start);
    const kinds = this.book.kinds.filter(
      (kind) => kind.hasPrices && held.some((trait) => trait.kind === kind.noun),
    );
    return added(
      ...kinds.map((kind) => [
        ...this.ofGroups(kind, held, group),
        ...this.capped(kind, this.ofTraits(kind, held)),
      ]),
    );
  }

  /** What it costs to have one trait in place of another, beside the others of a build.
   * @param {Build} build @param {Trait} before @param {Trait} after @returns {Paid} */
  change(build, before, after) {
    const kind = this.book.kind(after.kind);
    const key = this.book.keyOf(after);
    if (kind.afterApproval === "staff") return [];
    if (kind.dropCost !== null && after.level < before.level)
      return this.drop(kind, kind.dropCost, before, after);
    const others = [...build]
      .filter(([its, t]) => kind.pricedWith.includes(t.kind) && its !== key)
      .map(([, t]) => t);
    /** @param {Pricing} prices */
    const difference = (prices) => {
      const [now, earlier] = [after, before].map((trait) =>
        prices.charges([...others, trait], groupOf(kind, after)),
      );
      return added(now, negated(earlier));
    };
    const usual = difference(this);
    if (!this.created || !before.level || !after.level || termsOf(before) === termsOf(after)) return usual;
    // New terms are a later purchase, unless that would keep what the old ones gave at creation.
    const later = difference(new Pricing(this.book, this.build, { ...this.created, [key]: after.start }));
    const [asLater, asUsual] = [later, usual].map(
      (paid) => paid.find(([k, pool]) => k === key && pool === kind.pool)?.[2] ?? 0,
    );
    return asLater >= asUsual ? later : usual;
  }

  /** @param {Kind} kind @param {Formula} cost @param {Trait} before @param {Trait} after @returns {Paid} */
  drop(kind, cost, before, after) {
    const key = this.book.keyOf(before);
    const created = kind.creation?.hasPrices ? (this.created?.[key] ?? 0) : 0;
    let points = 0;
    for (let rank = before.level; rank > after.level; rank--) {
      const price = () => this.step(kind, this.numbers, before, rank, rank <= created);
      points += this.numbers.value(cost, { trait: before, rank, functions: { price } });
    }
    return [[key, this.book.game.starting === null ? kind.pool : null, points]];
  }

  /** @param {Kind} kind @param {Trait[]} held @param {string} only @returns {Paid} */
  ofGroups(kind, held, only) {
    const formula = kind.groupCost;
    if (formula === null) return [];
    const build = new Map([...this.build].filter(([, trait]) => !kind.pricedWith.includes(trait.kind)));
    for (const trait of held.filter((t) => kind.pricedWith.includes(t.kind)))
      build.set(this.book.keyOf(trait), trait);
    const numbers = new Evaluation(this.book, build);
    const groups = only || !Object.keys(kind.groups).length ? [only] : Object.keys(kind.groups);
    return groups
      .filter((group) => numbers.traits(kind, group).some((trait) => trait.level !== trait.start))
      .map((group) => [
        `${kind.noun}: #${group}`,
        kind.pool,
        numbers.value(formula, { group: group ? `${kind.key}: ${group}` : kind.key }),
      ]);
  }

  /** What a kind gives back above its limit is charged again. @param {Kind} kind @param {Paid} paid @returns {Paid} */
  capped(kind, paid) {
    const refunds = paid.filter(([, , points]) => points < 0);
    if (kind.maxRefund === null || !refunds.length) return paid;
    const excess = -sum(refunds.map(([, , points]) => points)) - this.numbers.value(kind.maxRefund);
    return excess > 0
      ? [...paid, [`${kind.noun}: ${OVER_LIMIT}`, refunds[refunds.length - 1][1], excess]]
      : paid;
  }

  /** @param {Kind} kind @param {Trait[]} held @returns {Paid} */
  ofTraits(kind, held) {
    const creation = kind.creation?.applies ? kind.creation : null;
    if (kind.groupCost !== null && !kind.hasOwnCost && !creation) return [];
    const traits = held.filter((trait) => trait.kind === kind.noun && (trait.name || groupOf(kind, trait)));
    const created = creationPart(
      new Map(creation ? traits.map((t) => [this.book.keyOf(t), t]) : []),
      this.created,
    );
    /** @param {Trait} trait */
    const origin = (trait) => created.get(this.book.keyOf(trait))?.level ?? trait.start;
    const steps = traits.flatMap((trait) => this.steps(kind, this.numbers, trait, origin(trait), false));
    /** @type {Paid} */
    const later = withFree(steps, this.numbers.value(kind.free)).map(([trait, points]) => [
      this.book.keyOf(trait),
      kind.pool,
      adjusted(kind, trait, origin(trait), points),
    ]);
    return creation?.hasPrices
      ? [...this.atCreation(kind, creation, [...created.values()]), ...later]
      : later;
  }

  /** @param {Kind} kind @param {Creation} creation @param {Trait[]} traits @returns {Paid} */
  atCreation(kind, creation, traits) {
    const numbers = new Evaluation(this.book, creationPart(this.build, this.created));
    let budget = numbers.value(creation.freePoints);
    return allowances(kind, numbers, traits).flatMap(({ members, free }) => {
      const steps = members.flatMap((trait) => {
        const top = highestFree(creation, numbers, trait);
        const lower = this.steps(kind, numbers, { ...trait, level: top }, trait.start, true);
        const higher = this.steps(kind, numbers, trait, top, true);
        return [
          ...lower.map((step) => ({ ...step, trait })),
          ...higher.map((step) => ({ ...step, mayBeFree: false })),
        ];
      });
      return withFree(steps, free).map(([trait, price]) => {
        const points = adjusted(kind, trait, trait.start, price);
        const waived = Math.max(0, Math.min(budget, points));
        budget -= waived;
        return /** @type {Paid[0]} */ ([this.book.keyOf(trait), creation.pool || kind.pool, points - waived]);
      });
    });
  }

  /** The steps from `origin` to the trait's level. A step down has a negative price.
   * @param {Kind} kind @param {Evaluation} numbers @param {Trait} trait @param {number} origin @param {boolean} atCreation */
  steps(kind, numbers, trait, origin, atCreation) {
    const refunds = figuresFor(kind, pricedAs(kind, trait)[0]).steps[+atCreation][1];
    const [low, high, sign] = trait.level > origin ? [origin, trait.level, 1] : [trait.level, origin, -1];
    /** @type {Step[]} */
    const steps = [];
    for (let rank = (refunds ? low : Math.max(low, trait.start)) + 1; rank <= high; rank++) {
      steps.push({ trait, price: sign * this.step(kind, numbers, trait, rank, atCreation), mayBeFree: true });
    }
    return steps;
  }

  /** @param {Kind} kind @param {Evaluation} numbers @param {Trait} trait @param {number} rank @param {boolean} atCreation */
  step(kind, numbers, trait, rank, atCreation) {
    const formulas = pricedAs(kind, trait).map((name) => figuresFor(kind, name).steps[+atCreation][0]);
    return Math.max(...formulas.map((formula) => numbers.value(formula, { trait, rank })));
  }
}
