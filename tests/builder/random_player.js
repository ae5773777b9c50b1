// Makes random changes to each sheet on stdin, as the builder would, and prints what it writes and works out.
import { readFileSync } from "node:fs";
import { Character } from "../../wikibot/builder/script/character.js";
import { SheetFields } from "../../wikibot/builder/script/fields.js";
import { lawfulRank, poolBalance } from "../../wikibot/builder/script/breaches.js";
import { labelOf } from "../../wikibot/builder/script/rulebook.js";

const MADE_UP = ["Iron Grip", "Night Eyes", "Old Trade", "Zephyr", "Mära's Gift"];
const { game, sheets, now, seed } = JSON.parse(readFileSync(0, "utf8"));
let state = seed;
const below = (count) => ((state = (state * 48271) % 2147483647) >> 4) % count;
const pick = (things) => things[below(things.length)];

function randomTerms(kind, build, book) {
  const terms = {};
  const named = kind.written === "power" ? { bonus: "number", scope: "text", ...kind.terms } : kind.terms;
  for (const [name, holds] of Object.entries(named).filter(() => below(3))) {
    const refers = typeof holds === "string" && book.byKey(holds);
    const held = [...build.values()].filter((trait) => trait.kind === refers?.noun).map(labelOf);
    const texts = name === "scope" ? ["holding on, or climbing", "all Combat rolls", "a|b = {{c}}"] : MADE_UP;
    terms[name] =
      holds === "number"
        ? 1 + below(6)
        : Array.isArray(holds)
          ? pick(holds).toLowerCase()
          : pick([...held, ...texts]);
  }
  for (const name of Object.keys(kind.modifiers).filter(() => !below(5))) terms[name] = 1 + below(2);
  if (kind.statedPrice && !below(5)) terms.price = below(9);
  if (kind.typeField && below(2)) terms.type = pick(Object.keys(kind.groups));
  return terms;
}

function randomChange(character, wanted) {
  const { book } = character;
  const build = character.complete(wanted);
  const numbers = character.numbers(build);
  const kind = pick([...game.kinds, ...game.kinds.filter((each) => each.ranked)]);
  const of = kind.narrows ? book.kind(kind.narrows) : kind;
  const held = numbers.traits(kind);
  let trait = held.length && (below(2) || kind.shape === "item") ? pick(held) : null;
  if (!trait) {
    const name = pick(of.isOpen && !(of.names.length && below(3)) ? MADE_UP : of.names);
    const detail =
      kind.written === "language" ? pick(["spoken", "written"]) : kind.narrows ? pick(MADE_UP) : "";
    const terms = kind.hasFields ? {} : randomTerms(kind, build, book);
    trait = { ...book.blank(kind, name), detail, terms };
    if (kind.shape !== "choice") trait = build.get(book.keyOf(trait)) ?? trait;
    if (!kind.ranked) return wanted.set(book.keyOf(trait), trait);
  }
  // The builder lets a trait below its floor only while the sheet has an error to mend.
  const floor = character.standing.hasErrors ? -Infinity : character.floor(trait, numbers);
  if (!kind.ranked) return floor > 0 && kind.shape !== "choice" ? wanted : wanted.delete(book.keyOf(trait));
  const lowest = Math.max(floor, lawfulRank(numbers, trait, false) - +!below(12));
  const highest =
    kind.words && Object.keys(kind.words).some((word) => /\d/.test(word))
      ? Math.max(...Object.values(kind.words))
      : 99;
  const level = Math.min(
    highest,
    Math.max(lowest, trait.level + pick([-2, -1, 1, 1, 2, 3]), kind.signed ? -9 : +(highest < 99)),
  );
  if (level !== trait.level) wanted.set(book.keyOf(trait), { ...trait, level });
}

const results = sheets.map(({ standing, values, count }) => {
  const character = new Character(game, standing, now);
  const fields = new SheetFields(character, new Map(Object.entries(values)), false, {});
  const wanted = new Map(fields.written);
  for (let done = 0; done < count; done++) randomChange(character, wanted);
  const keys = [...new Map([...fields.written, ...wanted]).keys()];
  const { changed } = fields.write(new Map(keys.map((key) => [key, wanted.get(key) ?? null])));
  const numbers = character.numbers(character.complete(wanted));
  const pools = Object.keys(game.pools).map((name) => [name, poolBalance(numbers, name)]);
  return {
    values: { ...values, ...Object.fromEntries(changed) },
    locked: [...fields.unchecked, ...keys.filter((key) => fields.isLocked(key))],
    isEstimate: character.isEstimate(numbers.build),
    spent: game.starting === null ? null : numbers.value(["call", "spent"]),
    pools: Object.fromEntries(
      pools.filter(([, pool]) => pool.isHad || pool.paid.length).map(([name, pool]) => [name, pool.left]),
    ),
    problems: character
      .problems(numbers)
      .filter(({ code }) => game.limits.some((limit) => limit.code === code)),
  };
});
console.log(JSON.stringify(results));
