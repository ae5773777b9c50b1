// Joins a sheet's fields to the traits that the bot read in them, and writes changes back into those fields.
import { asidesIn, describing, itemText, piecesOf, rankWritten, withoutAsides } from "./items.js";
import { groupOf, hasField, isSame, labelOf } from "./rulebook.js";
import { fold, own, squashed } from "./words.js";

/** @typedef {import("./character.js").Character} Audited */

/** Split "disc1dots" into "disc#dots" and "1". @param {string} name @returns {[string, string]} */
function unnumbered(name) {
  const found = /^(\D+)(\d{1,3})(\D*)$/.exec(name);
  return found ? [`${found[1]}#${found[3]}`, found[2]] : [name, ""];
}

/** The bot's name for a field, or a blank if it does not read that one. @param {Game} game @param {string} written */
export function standardName(game, written) {
  const [pattern] = unnumbered(fold(written));
  const spellings = [fold(written), pattern, pattern.replace(/ ?#$/, "")];
  const loosely = Object.keys(game.fields).find(
    (name) => !name.includes("#") && squashed(name) === squashed(written),
  );
  return (
    spellings.map((name) => own(game.fields, name)).find(Boolean) ?? (loosely ? game.fields[loosely] : "")
  );
}

export class SheetFields {
  /** @param {Audited} character @param {Map<string, string>} values Each field's text, trimmed.
   * @param {boolean} isTheirs Whether the template is the wiki's own. @param {Readings} remembered From earlier saves. */
  constructor(character, values, isTheirs, remembered) {
    this.character = character;
    this.game = character.book.game;
    this.values = values;
    this.isTheirs = isTheirs;
    /** The traits in each field. @type {Map<string, Trait[]>} */
    this.traits = new Map();
    /** The fields that were edited by hand since the bot read them. They are left as they are. @type {string[]} */
    this.unchecked = [];
    for (const name of [...values.keys()].filter(
      (each) => standardName(this.game, each) && standardName(this.game, each) !== "name",
    )) {
      const read = this.read(name) ?? own(remembered, this.signature(name, values));
      if (!read) this.unchecked.push(name);
      this.traits.set(name, read ?? this.audited(name));
    }
    /** @type {Build} */
    this.written = new Map(
      [...this.traits.values()].flat().map((trait) => [character.book.keyOf(trait), trait]),
    );
  }

  /** The field that holds the rank of what this one names, if there is one. @param {string} name */
  rankField(name) {
    const [pattern, figure] = unnumbered(fold(name));
    const rank =
      own(this.game.rankFields, fold(name)) ?? own(this.game.rankFields, pattern)?.replace("#", figure);
    return rank && ([...this.values.keys()].find((each) => fold(each) === fold(rank)) ?? rank);
  }

  /** @param {string} name @param {Map<string, string>} values */
  signature(name, values) {
    return [name, values.get(name) ?? "", values.get(this.rankField(name) ?? "") ?? ""].join("\n");
  }

  /** @param {string} name */
  audited(name) {
    const keys = own(this.character.standing.readings, name)?.[1] ?? [];
    return keys.flatMap((key) => this.character.audited.get(key) ?? []);
  }

  /** The traits in a field that is as the bot saw it, is blank, or holds a plain rank. @param {string} name */
  read(name) {
    const seen = new Map(
      Object.entries(this.character.standing.readings).map(([field, [text]]) => [field, text]),
    );
    const text = withoutAsides(this.values.get(name) ?? "");
    if (this.signature(name, seen) === this.signature(name, this.values)) return this.audited(name);
    if (!text) return [];
    const standard = standardName(this.game, name);
    const kind = this.game.kinds.find((each) => hasField(each, standard));
    const spelling = kind?.ownNames.find((each) => fold(each) === standard);
    if (kind && spelling && /^[-+]?\d{1,3}$/.test(text))
      return [this.character.book.blank(kind, spelling, +text)];
    return this.game.kinds.some((each) => each.typeField === standard) ? [] : undefined;
  }

  /** The field that holds a trait, if one does. @param {string} key */
  fieldOf(key) {
    return [...this.traits].findLast(([, traits]) =>
      traits.some((trait) => this.character.book.keyOf(trait) === key),
    )?.[0];
  }

  /** Whether a trait is written in a way that the builder cannot change without touching other text. @param {string} key */
  isLocked(key) {
    const [field, trait] = [this.fieldOf(key), this.written.get(key)];
    if (!field || !trait) return false;
    if (this.unchecked.includes(field)) return true;
    const kind = this.character.book.kind(trait.kind);
    if (standardName(this.game, field) !== kind.field) return !kind.ranked;
    return (
      kind.isList &&
      !piecesOf(this.values.get(field) ?? "", this.traits.get(field) ?? []).some((piece) =>
        piece.traits.includes(trait),
      )
    );
  }

  /** The field for a trait that the sheet does not have yet. @param {Kind} kind @param {Trait} trait @param {Map<string, string>} values */
  placeFor(kind, trait, values) {
    const known = [...values.keys(), ...(this.isTheirs ? this.game.theirFields : [])];
    /** @param {string} standard */
    const namesOf = (standard) =>
      known.filter((name) => standardName(this.game, name.replace("#", "1")) === standard);
    const lists = namesOf(kind.field).filter((name) => !this.unchecked.includes(name));
    const hasOwn = hasField(kind, trait.name) && !trait.detail && !Object.keys(trait.terms).length;
    if (hasOwn && (namesOf(fold(trait.name)).length || !this.isTheirs || !lists.length))
      return namesOf(fold(trait.name))[0] ?? fold(trait.name);
    if (!kind.isList) return namesOf(kind.field)[0] ?? kind.field;
    const whole = lists.filter((name) => !/[\d#]/.test(name) && !this.rankField(name));
    const ofItsGroup = whole.find((name) => squashed(name) === squashed(groupOf(kind, trait)));
    const pattern = lists.map((name) => unnumbered(name)[0]).find((name) => name.includes("#"));
    if (ofItsGroup ?? whole[0]) return ofItsGroup ?? whole[0];
    if (!pattern && !this.unchecked.includes(kind.field)) return kind.field;
    const numbered = Array.from({ length: 200 }, (_, place) =>
      (pattern ?? `${kind.singular}#`).replace("#", String(place + 1)),
    );
    return numbered.find((name) => !withoutAsides(values.get(name) ?? "")) ?? kind.field;
  }

  /** The new text of each field that these changes touch, and what each is then read as. @param {Changes} changes */
  write(changes) {
    const { book } = this.character;
    const values = new Map(this.values);
    const traits = new Map(this.traits);
    for (const [key, after] of changes) {
      const before = this.written.get(key);
      const trait = after ?? before;
      if (!trait || isSame(before, after)) continue;
      const kind = book.kind(trait.kind);
      const field = this.fieldOf(key) ?? this.placeFor(kind, trait, values);
      const [held, text] = [traits.get(field) ?? [], values.get(field) ?? ""];
      const rankField = this.rankField(field);
      /** @param {string} name @param {string} value */
      const set = (name, value) => values.set(name, (value + asidesIn(values.get(name) ?? "")).trim());
      if (rankField) {
        if (!before || !after || !isSame(before, { ...after, level: before.level }))
          set(field, after ? itemText(this.game, kind, after, false) : "");
        const described = values.get(rankField)?.includes("(") ? describing(after) : "";
        set(rankField, after ? rankWritten(kind, after.level) + described : "");
      } else if (hasField(kind, standardName(this.game, field))) {
        // A specialty in brackets after the rank stays there.
        const kept = held.filter((each) => each !== before).map((each) => ` (${each.detail})`);
        set(field, (after ? rankWritten(kind, after.level) : "") + kept.join(""));
      } else if (kind.isList) {
        values.set(field, this.changedList(kind, text, held, before, after));
      } else {
        set(field, after?.name ? itemText(this.game, kind, after) : "");
        for (const beside of kind.typeField ? [kind.typeField, "bloodline"] : []) {
          const name = [...values.keys()].find((each) => standardName(this.game, each) === beside) ?? beside;
          set(name, beside === kind.typeField ? String(after?.terms.type ?? "") : "");
        }
      }
      const others = held.flatMap((each) => (each === before ? (after ?? []) : each));
      traits.set(field, before || !after ? others : [...others, after]);
    }
    const changed = [...values].filter(([name, text]) => text !== (this.values.get(name) ?? ""));
    /** @type {Readings} */
    const readings = Object.fromEntries(
      [...traits]
        .filter(([name]) => !this.unchecked.includes(name))
        .map(([name, held]) => [this.signature(name, values), held]),
    );
    return { changed: new Map(changed), readings };
  }

  /** @param {Kind} kind @param {string} raw @param {Trait[]} held @param {Trait | undefined} before @param {Trait | null} after */
  changedList(kind, raw, held, before, after) {
    const pieces = piecesOf(raw, held);
    const piece = before && pieces.find((each) => each.traits.includes(before));
    /** @param {Trait} trait */
    const textOf = (trait) => itemText(this.game, this.character.book.kind(trait.kind), trait);
    const isBulleted = /^[*#]/m.test(raw);
    const joint = isBulleted
      ? "\n* "
      : pieces.some((each) => /:| [-–—] /.test(each.text))
        ? "<br>"
        : (pieces[1]?.before ?? ", ");
    if (!before || !piece) {
      const isEmpty = !held.length && /^(?:none|n\/a|[-–—*])?$/i.test(withoutAsides(raw));
      return after
        ? isEmpty
          ? textOf(after) + asidesIn(raw)
          : raw.replace(/[\s,;]+$/, "") + joint + textOf(after)
        : raw;
    }
    // Where only the rank changes, the item keeps its own form, such as a template of the wiki's.
    const figure = new RegExp(`(?<![\\w+−–-])\\+?${before.level}(?!\\w)`, "g");
    const isOnlyRank =
      after && isSame(before, { ...after, level: before.level }) && !Object.keys(kind.words).length;
    if (
      after &&
      isOnlyRank &&
      piece.text.match(figure)?.length === 1 &&
      withoutAsides(piece.text).match(figure) &&
      !labelOf(before).match(figure)
    ) {
      piece.text = piece.text.replace(figure, String(after.level));
    } else {
      const now = piece.traits.flatMap((each) => (each === before ? (after ?? []) : each));
      piece.text = (now.map(textOf).join(joint) + asidesIn(piece.text)).trim();
    }
    const place = pieces.indexOf(piece);
    if (!piece.text) {
      if (pieces[place + 1] && (!place || piece.before.includes("\n")))
        pieces[place + 1].before = piece.before;
      pieces.splice(place, 1);
    }
    return pieces.map((each) => each.before + each.text).join("");
  }
}
