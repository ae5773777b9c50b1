// Finds the limits that a build breaks. It follows games/core/breaches.py.
import { about, ifKnown } from "./evaluation.js";
import { allowances, OVER_LIMIT } from "./pricing.js";
import { figuresFor } from "./rulebook.js";
import { exact, own, squashed, sum } from "./words.js";

/** @typedef {import("./evaluation.js").Evaluation} Numbers */
/** @typedef {{ limit: Limit, place: number, numbers: Numbers, scope: Scope, excess: number }} Breach */

/** What a trait needs, and what its whole kind does, that the build lacks. @param {Numbers} numbers @param {Trait} trait */
export function lacking(numbers, trait) {
  const kind = numbers.book.kind(trait.kind);
  return numbers.unmet([...kind.needs, ...(own(kind.requires, squashed(trait.name)) ?? [])], trait);
}

/** The lowest or the highest rank that a trait may have, or null if the game sets none.
 * @param {Numbers} numbers @param {Trait} trait @param {boolean} isHighest */
export function lawfulRank(numbers, trait, isHighest) {
  const bound = figuresFor(numbers.book.kind(trait.kind), trait.name).bounds[+isHighest];
  if (bound === null) return isHighest ? null : trait.start;
  return Math.trunc(numbers.value(bound, about(trait)));
}

/** Each trait that was raised, highest first, with the rank that the spread leaves it. @param {Numbers} numbers @param {Kind} kind */
export function spreadLimits(numbers, kind) {
  const raised = numbers.taken(kind).sort((a, b) => b.level - a.level);
  return raised.map((trait, place) => ({ trait, most: kind.creation?.spread[place] ?? trait.start }));
}

/** @param {Numbers} numbers @param {string} name */
export function poolBalance(numbers, name) {
  const { size, minimum, needs } = numbers.book.game.pools[name];
  const isHad = !numbers.unmet(needs).length;
  const paid = numbers.payments().filter(([key, pool, points]) => {
    const trait = numbers.build.get(key);
    // The traits of a kind that the character may not take are errors already.
    return (
      pool === name &&
      points &&
      (isHad || (trait && !numbers.unmet(numbers.book.kind(trait.kind).needs, trait).length))
    );
  });
  const total = isHad ? numbers.value(size) : 0;
  return {
    isHad,
    size: total,
    minimum: isHad ? minimum : 0,
    paid,
    left: exact(total - sum(paid.map((line) => line[2]))),
  };
}

/** @type {Record<string, (numbers: Numbers, scope: Required<Scope>, name: string) => number>} */
const IN_LIMITS = {
  lacking: (numbers, { trait, rank }) =>
    rank > trait.start && lacking(numbers, trait).length ? rank - trait.start : 0,
  minimum: (numbers, { trait }) => lawfulRank(numbers, trait, false) ?? 0,
  maximum: (numbers, { trait }) => lawfulRank(numbers, trait, true) ?? trait.level,
  room(numbers, _, name) {
    const { left, minimum } = poolBalance(numbers, name);
    return left - minimum;
  },
  withheld(numbers, _, key) {
    const over = `${numbers.book.collection(key)[0].noun}: ${OVER_LIMIT}`;
    return sum(numbers.payments().map(([its, , points]) => (its === over ? points : 0)));
  },
  past_free(numbers, scope, key) {
    const [kind] = numbers.book.collection(key);
    const allowed = allowances(kind, numbers, numbers.taken(kind)).filter(
      ({ group }) => group === scope.group,
    );
    return allowed[0].used - allowed[0].free;
  },
  past_spread: (numbers, _, key) =>
    sum(
      spreadLimits(numbers, numbers.book.collection(key)[0]).map(({ trait, most }) =>
        Math.max(0, trait.level - most),
      ),
    ),
};

/** @param {Limit} limit @param {Numbers} numbers @returns {Scope[]} */
function scopesOf(limit, numbers) {
  if (!limit.kind || !limit.ofEach) return [{}];
  const kind = numbers.book.kind(limit.kind);
  if (limit.ofEach === "group")
    return (kind.creation?.isSplit ? Object.keys(kind.groups) : [""]).map((group) => ({ group }));
  return (limit.ofEach === "taken" ? numbers.taken(kind) : numbers.traits(kind)).map(about);
}

/** @param {Numbers} numbers @param {(limit: Limit) => boolean} isChecked @returns {Breach[]} */
export function breaches(numbers, isChecked) {
  return numbers.book.game.limits.flatMap((limit, place) =>
    (isChecked(limit) ? scopesOf(limit, numbers) : []).flatMap((each) => {
      const scope = { ...each, functions: IN_LIMITS };
      if (ifKnown(() => numbers.of(limit.formula, scope), 1)) return [];
      const [operator, left, right] = Array.isArray(limit.formula) ? limit.formula : [""];
      const isComparison = /^(?:Lt|Gt|Eq|NotEq)E?$/.test(operator);
      return [
        {
          limit,
          place,
          numbers,
          scope,
          excess: isComparison ? Math.abs(numbers.value(["Sub", left, right], scope)) : 0,
        },
      ];
    }),
  );
}

/** How far a build is past the limits for a new character, in all. @param {Numbers} numbers */
export const pastCreation = (numbers) =>
  sum(breaches(numbers, (limit) => limit.atCreation).map(({ excess }) => excess));
