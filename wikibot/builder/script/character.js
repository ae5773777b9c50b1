// A character as the bot last audited it, and what any other build would come to.
import { about, completed, Evaluation, ifKnown } from "./evaluation.js";
import { breaches } from "./breaches.js";
import { added, negated, Pricing } from "./pricing.js";
import { absent, asTrait, isSame, labelOf, rankText, Rulebook, termsOf } from "./rulebook.js";
import { problemOf } from "./wording.js";
import { amount, fold, listed, sum } from "./words.js";

/** @param {Game} game @returns {Standing} */
const newcomer = (game) => ({
  ...{
    earned: game.starting,
    isApproved: false,
    isWhole: true,
    hasErrors: false,
    readings: {},
    build: [],
    paid: [],
  },
  ...{ created: {}, floors: {}, corrections: {}, changed: [], excused: {}, notes: [], lessons: [] },
});

export class Character {
  /** @param {Game} game @param {Standing | null} standing Null if the bot has yet to see the sheet. */
  constructor(game, standing, now = Date.now() / 1000) {
    this.book = new Rulebook(game);
    this.standing = standing ?? newcomer(game);
    this.now = now;
    /** @type {Build} */
    this.audited = new Map(this.standing.build.map(asTrait).map((trait) => [this.book.keyOf(trait), trait]));
  }

  /** @param {Build} written The traits that the sheet states. */
  complete(written) {
    return completed(this.book, written, this.standing.isApproved ? this.audited : undefined);
  }

  /** Each trait that differs from the audited build, as it was and as it is. @param {Build} build */
  differences(build) {
    return [...new Map([...this.audited, ...build])]
      .filter(([key]) => !isSame(this.audited.get(key), build.get(key)))
      .map(([key, trait]) => ({
        key,
        before: this.audited.get(key) ?? absent(trait),
        after: build.get(key) ?? absent(trait),
      }));
  }

  /** @param {Build} build @returns {Paid} */
  paidFor(build) {
    const { isApproved, created, paid, corrections } = this.standing;
    const prices = new Pricing(this.book, build, isApproved ? created : null);
    if (!isApproved) return prices.charges([...build.values()]);
    const others = new Map(this.audited);
    const changes = this.differences(build).map(({ key, before, after }) => {
      // Another choice returns what was paid for the old one, and is then a new purchase.
      const isAnother = before.level && after.level && fold(before.name) !== fold(after.name);
      const legs = isAnother
        ? [
            [before, absent(before)],
            [absent(before), after],
          ]
        : [[before, after]];
      const usual = legs.map(([from, to]) => prices.change(others, from, to));
      others.set(key, after);
      return added(...usual, corrections[key]?.[isAnother ? 0 : after.level] ?? []);
    });
    return added(paid, ...changes);
  }

  /** Whether a build takes back what was paid for, or undoes a change since approval. @param {Build} build */
  isEstimate(build) {
    const { isApproved, changed, corrections } = this.standing;
    return this.differences(build).some(({ key, before, after }) =>
      changed.includes(key)
        ? after.level <= before.level || !before.level || corrections[key]?.[before.level + 1]
        : isApproved && after.level < before.level && !this.book.kind(after.kind).isFinal,
    );
  }

  /** @param {Build} build */
  numbers(build) {
    return new Evaluation(this.book, build, this.standing.earned, this.paidFor(build));
  }

  /** What it costs to go from one build to another, such as "3 XP" or "free". @param {Paid} paid @param {Build} build */
  priceOf(paid, build) {
    const change = added(this.paidFor(build), negated(paid));
    const pools = [...new Set(change.map(([, pool]) => pool))];
    const totals = pools.map((pool) => ({
      pool,
      points: sum(change.map((line) => (line[1] === pool ? line[2] : 0))),
    }));
    return (
      listed(
        totals
          .filter(({ points }) => points)
          .map(({ pool, points }) => amount(points, pool ?? this.book.game.currency)),
      ) || "free"
    );
  }

  /** The level below which only staff may let a trait go. @param {Trait} trait @param {Evaluation} numbers */
  floor(trait, numbers) {
    const kind = this.book.kind(trait.kind);
    if (!this.standing.isApproved || kind.afterApproval === "any" || kind.isFinal) return -Infinity;
    const isReset = () =>
      kind.ranked && trait.level === trait.start && numbers.unmet(kind.needs, trait).length;
    if (ifKnown(() => isReset() || numbers.value(kind.mayLower, about(trait)), 0)) return -Infinity;
    const settled = (this.standing.floors[this.book.keyOf(trait)] ?? [[0, 0]]).filter(
      ([, time]) => time <= this.now,
    );
    return Math.max(...settled.map(([level]) => level));
  }

  /** @param {Evaluation} numbers @returns {Problem[]} */
  problems(numbers) {
    const { isApproved, excused, notes } = this.standing;
    const broken = breaches(numbers, (limit) => !(isApproved && limit.atCreation)).filter(
      ({ place, scope, excess }) => {
        const allowed =
          excused[`${place} ${scope.trait ? this.book.keyOf(scope.trait) : (scope.group ?? "")}`];
        return allowed === undefined || excess > allowed;
      },
    );
    const changed = this.differences(numbers.build);
    const standing = notes.filter(([keys]) => !changed.some(({ key }) => keys.includes(key)));
    const found = [
      ...broken.flatMap((breach) => ifKnown(() => [problemOf(breach)], [])),
      ...standing.map(([[key], , severity, message]) => ({
        code: "",
        severity,
        message,
        fix: "",
        key,
        kind: key?.split(": ")[0],
      })),
      ...(isApproved
        ? changed.flatMap(({ key, before, after }) =>
            this.aboutChange(before, after, numbers).map((each) => ({ ...each, key, kind: after.kind })),
          )
        : []),
    ];
    return found.filter(
      (problem, place) =>
        found.findIndex((other) => other.message + other.fix === problem.message + problem.fix) === place,
    );
  }

  /** What the rules on change say of one trait. @param {Trait} before @param {Trait} after @param {Evaluation} numbers @returns {Problem[]} */
  aboutChange(before, after, numbers) {
    const [kind, floor, label] = [
      this.book.kind(after.kind),
      this.floor(after, numbers),
      labelOf(after) || labelOf(before),
    ];
    const ask = "or ask staff to approve the change.";
    if (after.level < floor) {
      const lowered = { code: "trait-lowered", severity: this.standing.hasErrors ? "warning" : "error" };
      const unless = this.standing.hasErrors ? " It is allowed only as far as it mends an error." : "";
      if (!kind.ranked)
        return [
          {
            ...lowered,
            message: `The ${kind.noun} ${label} is no longer on the sheet.`,
            fix: `Put it back, ${ask}${unless}`,
          },
        ];
      const [was, now] = [floor, after.level].map((level) => rankText(kind, level));
      return [
        {
          ...lowered,
          message: `${label} went down from ${was} to ${now}.`,
          fix: `Put it back to ${was}, ${ask}${unless}`,
        },
      ];
    }
    const isMore =
      after.level > Math.max(before.level, after.start) ||
      (after.level && (before.name !== after.name || termsOf(before) !== termsOf(after)));
    if (isMore && kind.afterApproval === "fixed") {
      return [
        {
          code: "change-forbidden",
          severity: "error",
          message: `The ${kind.noun} is fixed at approval.`,
          fix: `Put it back, ${ask}`,
        },
      ];
    }
    const isWatched =
      kind.afterApproval === "review" || (kind.afterApproval === "add" && "price" in after.terms);
    if (kind.afterApproval === "staff" || (isMore && isWatched)) {
      return [
        { code: "change-needs-review", severity: "review", message: `Staff will review ${label}.`, fix: "" },
      ];
    }
    return isMore && kind.waits
      ? [
          {
            code: "wait",
            severity: "warning",
            message: `${label} takes time to learn.`,
            fix: this.standing.lessons.join(" "),
          },
        ]
      : [];
  }
}
