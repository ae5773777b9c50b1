// The builder's controls for one trait, made from its kind.
import { button, choice, fill, labelled, make, newId, refill, suggesting } from "./elements.js";
import { ifKnown } from "./evaluation.js";
import { lacking, lawfulRank } from "./breaches.js";
import { groupOfName, labelOf, listedName, rankText } from "./rulebook.js";
import { requirementInWords } from "./wording.js";
import { capitalised, fold, own } from "./words.js";

/** @typedef {import("./builder.js").Builder} Owner */
/** @typedef {import("./evaluation.js").Evaluation} Totals */

const RANKS_OFFERED = 20;
const SEVERITY_WORDS = { error: "To fix", review: "For staff", warning: "Tip" };

/** @param {Problem} problem */
export const problemLine = ({ severity, message, fix }) =>
  make(
    "div",
    { class: `wb-problem wb-${severity}` },
    make("b", {}, `${own(SEVERITY_WORDS, severity)}: `),
    `${message} ${fix}`,
  );

export class Row {
  /** @param {Owner} builder @param {Kind} kind @param {Trait} trait @param {boolean} isFixed Whether the row stays when it is blank. */
  constructor(builder, kind, trait, isFixed) {
    this.builder = builder;
    this.kind = kind;
    this.trait = trait;
    this.isFixed = isFixed;
    /** Until its player sets it, a rank that the sheet leaves blank follows its start. */
    this.isStated = !isFixed || builder.wanted.has(this.key);
    this.isLocked = builder.fields.isLocked(this.key);
    this.hint = make("div", { class: "wb-hint", id: newId() });
    this.problems = make("div", { id: newId(), "aria-live": "polite" });
    this.described = { "aria-describedby": `${this.hint.id} ${this.problems.id}` };
    this.rank = choice([], "", { ...this.described, onchange: () => this.set({ level: +this.rank.value }) });
    this.steps = [-1, 1].map((by) =>
      button(by < 0 ? "−" : "+", () => this.set({ level: this.trait.level + by }), {
        tabindex: -1,
        "aria-hidden": "true",
      }),
    );
    this.remove = button("Remove", () => builder.drop(this), { class: "wb-quiet" });
    const stepper =
      kind.ranked && make("span", { class: "wb-stepper" }, this.steps[0], this.rank, this.steps[1]);
    const name = isFixed && kind.ranked ? [make("span", { class: "wb-name" }, trait.name)] : this.names();
    const controls = make(
      "fieldset",
      { disabled: this.isLocked },
      ...name,
      ...this.terms(),
      stepper,
      !isFixed && this.remove,
    );
    this.element = make(
      "div",
      { class: isFixed ? "wb-row" : "wb-row wb-item" },
      controls,
      this.hint,
      this.problems,
    );
  }

  get key() {
    return this.builder.character.book.keyOf(this.trait);
  }

  /** The trait, unless the sheet is to leave it out. */
  get stated() {
    return this.isStated && this.trait.name ? this.trait : null;
  }

  /** @param {Partial<Trait>} parts */
  set(parts) {
    this.trait = { ...this.trait, ...parts };
    this.isStated = true;
    this.builder.update();
  }

  /** A control for some words: a choice if they are all listed, or else a box that suggests those.
   * @param {string} label @param {string} value @param {string[]} names @param {boolean} isOpen @param {(value: string) => void} change */
  words(label, value, names, isOpen, change) {
    /** @param {Event} event */
    const oninput = (event) =>
      change(/** @type {HTMLInputElement} */ (event.target).value.trim().replace(/\s+/g, " "));
    if (isOpen)
      return labelled(label, ...suggesting(names, { value, oninput, maxlength: 200, ...this.described }));
    const options = [...new Set(["", ...names, value])].map(
      (name) => /** @type {[string, string]} */ ([name, name || "–"]),
    );
    return labelled(label, choice(options, value, { oninput, ...this.described }));
  }

  names() {
    const { kind, trait } = this;
    const of = kind.narrows ? this.builder.character.book.kind(kind.narrows) : kind;
    /** @param {string} typed */
    const rename = (typed) =>
      this.set({ name: listedName(of, typed) ?? own(of.aliases, fold(typed)) ?? typed });
    const controls = [this.words(capitalised(of.noun), trait.name, of.names, of.isOpen, rename)];
    /** @param {string} detail */
    const narrow = (detail) => this.set({ detail });
    if (kind.written === "language")
      controls.push(
        this.words("Form", trait.detail, ["spoken", "written"], false, (form) => narrow(form || "spoken")),
      );
    else if (kind.narrows || trait.detail)
      controls.push(
        this.words(kind.narrows ? capitalised(kind.noun) : "Detail", trait.detail, [], true, narrow),
      );
    return controls;
  }

  terms() {
    const { kind, trait } = this;
    /** @param {string} name @param {Value} value */
    const setTerm = (name, value) => {
      const others = Object.entries(this.trait.terms).filter(([each]) => each !== name);
      this.set({ terms: Object.fromEntries(value === "" ? others : [...others, [name, value]]) });
    };
    /** @param {string} name @param {string | string[]} holds */
    const control = (name, holds) => {
      const value = String(own(trait.terms, name) ?? "");
      if (holds === "number") {
        const box = make("input", {
          type: "number",
          value,
          min: 0,
          step: name === "price" && kind.written !== "power" ? "any" : 1,
          ...this.described,
        });
        box.addEventListener("input", () =>
          setTerm(
            name,
            box.value === "" || !box.validity.valid || (own(kind.modifiers, name) && !+box.value)
              ? ""
              : +box.value,
          ),
        );
        return labelled(name === "price" ? "Stated price" : capitalised(name), box);
      }
      const refers = typeof holds === "string" && this.builder.character.book.byKey(holds);
      const held = [...this.builder.wanted.values()]
        .filter((each) => refers && each.kind === refers.noun)
        .map(labelOf);
      return this.words(
        capitalised(name),
        value,
        Array.isArray(holds) ? holds.map(fold) : held,
        !Array.isArray(holds),
        (text) => setTerm(name, text),
      );
    };
    if (this.isFixed && kind.ranked) return [];
    const usual = Object.entries({
      ...(kind.written === "power" ? { bonus: "number", scope: "text" } : {}),
      ...kind.terms,
    });
    this.raceType = kind.typeField ? control("type", Object.keys(kind.groups)) : undefined;
    const rare = [...Object.keys(kind.modifiers), ...(kind.statedPrice ? ["price"] : [])].map((name) =>
      control(name, "number"),
    );
    const more =
      rare.length > 2
        ? [make("details", {}, make("summary", {}, "Modifiers"), make("div", { class: "wb-line" }, ...rare))]
        : rare;
    return [this.raceType, ...usual.map(([name, holds]) => control(name, holds)), ...more];
  }

  /** Bring the row's range, price and problems up to date. @param {Totals} numbers @param {Problem[]} problems */
  show(numbers, problems) {
    const { kind, builder } = this;
    const { character } = builder;
    const trait =
      numbers.build.get(this.key) ??
      (this.isStated ? this.trait : character.book.blank(kind, this.trait.name, 0));
    if (!this.isStated && kind.ranked) this.trait = trait;
    const floor = trait.name ? character.floor(trait, numbers) : -Infinity;
    const lowest = character.standing.hasErrors ? -Infinity : floor;
    const hints = kind.ranked ? this.showRank(trait, numbers, lowest) : [];
    if (!kind.ranked && kind.hasPrices && trait.name)
      hints.push(capitalised(builder.priceOfHaving(this.key)));
    const isKept = kind.ranked
      ? floor > (lawfulRank(numbers, trait, false) ?? 0)
      : floor > 0 && kind.shape !== "choice";
    if (isKept) hints.push(kind.ranked ? `may not go below ${rankText(kind, floor)}` : "may not be removed");
    const needs =
      kind.ranked && trait.level === trait.start ? ifKnown(() => lacking(numbers, trait), []) : [];
    if (needs.length) hints.push(`needs ${requirementInWords(needs)}`);
    if (this.isLocked) hints.push("change this one in the page's source");
    if (this.raceType) this.raceType.hidden = !trait.name || !!groupOfName(kind, trait.name);
    this.remove.disabled = lowest > 0;
    this.remove.setAttribute("aria-label", `Remove ${labelOf(trait) || kind.noun}`);
    fill(this.hint, capitalised(hints.join(" · ")));
    refill(this.problems, ...problems.map(problemLine));
    for (const control of this.element.querySelectorAll("input, select")) {
      control.setAttribute("aria-invalid", String(problems.some((problem) => problem.severity === "error")));
    }
  }

  /** @param {Trait} trait @param {Totals} numbers @param {number} floor */
  showRank(trait, numbers, floor) {
    const { kind } = this;
    const [least, most] = [false, true].map((isHighest) =>
      ifKnown(() => lawfulRank(numbers, trait, isHighest), null),
    );
    const low = Math.min(trait.level, Math.max(least ?? trait.start, floor, trait.level - RANKS_OFFERED));
    const high = Math.max(trait.level, Math.min(most ?? Infinity, trait.level + RANKS_OFFERED));
    const levels = Array.from({ length: high - low + 1 }, (_, place) => String(low + place));
    /** @param {number} level */
    const label = (level) =>
      [
        rankText(kind, level),
        kind.signed && Object.keys(kind.words).find((word) => kind.words[word] === level),
      ]
        .filter(Boolean)
        .join(" ");
    if (levels.join() !== [...this.rank.options].map((option) => option.value).join()) {
      fill(this.rank, ...levels.map((value) => make("option", { value }, label(+value))));
    }
    this.rank.value = String(trait.level);
    this.rank.setAttribute("aria-label", labelOf(trait) || "Rank");
    this.steps[0].disabled = trait.level <= low;
    this.steps[1].disabled = trait.level >= high;
    const next =
      trait.name && kind.hasPrices && trait.level < high && `next: ${this.builder.priceOfNext(trait)}`;
    return [next || "", most === null ? "" : `at most ${rankText(kind, most)}`].filter(Boolean);
  }
}
