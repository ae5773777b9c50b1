// The builder: a control for each trait, with totals and problems that follow every change.
import { alertBox, attempt, button, fill, make, refill } from "./elements.js";
import { ifKnown } from "./evaluation.js";
import { objectionTo } from "./items.js";
import { pastCreation, poolBalance } from "./breaches.js";
import { absent, groupOfName, isSame, labelOf, rankText } from "./rulebook.js";
import { problemLine, Row } from "./rows.js";
import { creationArithmetic, said } from "./wording.js";
import { capitalised, counted, listed, number, quoted, withArticle } from "./words.js";

/** @typedef {import("./sheet_page.js").SheetPage} Page */

const AFTER_APPROVAL = {
  review: "Staff review each change here.",
  staff: "Staff set these in play, and review each change.",
  fixed: "These are fixed at approval.",
};

const ESTIMATE =
  "Undoing something can alter what other purchases cost. The totals are an estimate until the bot has checked the sheet.";

export class Builder {
  /** @param {Page} page @param {() => void} close */
  constructor(page, close) {
    this.page = page;
    this.character = page.character;
    this.fields = page.fields;
    /** The traits that the sheet is to state. */
    this.wanted = new Map(this.fields.written);
    for (const [key, trait] of page.unsaved()) {
      if (trait && !this.fields.isLocked(key)) this.wanted.set(key, trait);
      else if (!this.fields.isLocked(key)) this.wanted.delete(key);
    }
    this.numbers = this.character.numbers(this.character.complete(this.wanted));
    /** @type {Row[]} */
    this.rows = [];
    /** @type {string[]} */
    this.objections = [];
    /** @type {Map<Kind, { hint: HTMLElement, problems: HTMLElement, add: HTMLElement }>} */
    this.sections = new Map();
    this.totals = make("div", { class: "wb-totals", role: "status" });
    this.summary = make("div", { class: "wb-summary" });
    this.alert = alertBox();
    this.notices = make(
      "div",
      {},
      ...this.noticesOnOpening().map((text) => make("p", { class: "wb-problem wb-warning" }, text)),
    );
    const cancel = button("Cancel", () => (page.remember(new Map()), close()), { class: "wb-quiet" });
    const saveButton = make("button", { class: "wb-primary" }, page.isNew ? "Create" : "Save");
    const bar = make(
      "div",
      { class: "wb-bar" },
      this.alert,
      this.totals,
      make("div", { class: "wb-line" }, cancel, saveButton),
    );
    const heading = make(
      "h2",
      { tabindex: -1 },
      page.isNew ? `New ${page.game.title} character` : `Edit ${page.title}`,
    );
    const sections = page.game.kinds.map((kind) => this.section(kind));
    this.element = make(
      "form",
      { class: "wb wb-builder", novalidate: true, "aria-label": "Character builder" },
      heading,
      this.notices,
      page.naming?.element,
      ...sections,
      this.summary,
      bar,
    );
    // Enter in a box would save a half-made character.
    this.element.addEventListener(
      "keydown",
      (event) => event.key === "Enter" && event.target instanceof HTMLInputElement && event.preventDefault(),
    );
    this.element.addEventListener("submit", (event) => (event.preventDefault(), this.save()));
    this.update();
  }

  noticesOnOpening() {
    const { unchecked } = this.fields;
    return [
      this.page.unsaved().size ? "The changes that you had not saved are back. Cancel drops them." : "",
      unchecked.length
        ? `The bot has not read ${listed(unchecked.map(quoted))} since the last edit, so the totals may be out.`
        : "",
      this.character.standing.isWhole
        ? ""
        : "The bot could not read all of this page, so the totals may be out. That text is kept as it is.",
    ].filter(Boolean);
  }

  /** @param {Kind} kind */
  section(kind) {
    const { book, standing } = this.character;
    const isAllShown = kind.ranked && (kind.hasFields || kind.start !== 0);
    const blanks = (isAllShown ? kind.ownNames : kind.isList ? [] : [""]).map((name) =>
      book.blank(kind, name),
    );
    const held = [...this.wanted.values()].filter((trait) => trait.kind === kind.noun);
    const fixed = blanks.map(
      (blank) =>
        new Row(this, kind, (blank.name ? this.wanted.get(book.keyOf(blank)) : held[0]) ?? blank, true),
    );
    const items = held
      .filter((trait) => !fixed.some((row) => row.trait === trait))
      .map((trait) => new Row(this, kind, trait, false));
    this.rows.push(...fixed, ...items);
    const groups = [
      ...new Set(fixed.map((row) => (kind.ranked ? groupOfName(kind, row.trait.name) : ""))),
    ].map((group) => {
      const rows = fixed
        .filter((row) => !kind.ranked || groupOfName(kind, row.trait.name) === group)
        .map((row) => row.element);
      return group
        ? make("div", { role: "group", "aria-label": group }, make("h4", {}, group), ...rows)
        : rows;
    });
    const list = make("div", {}, ...items.map((row) => row.element));
    const add = button(`Add ${withArticle(kind.noun)}`, () => {
      const blank = book.blank(kind, "");
      const row = new Row(
        this,
        kind,
        { ...blank, level: blank.start + 1, detail: kind.written === "language" ? "spoken" : "" },
        false,
      );
      this.rows.push(row);
      list.append(row.element);
      this.update();
      row.element.querySelector("input, select")?.closest("label")?.control?.focus();
    });
    add.hidden = !kind.isList || (!kind.isOpen && !kind.narrows && fixed.length >= kind.names.length);
    const parts = {
      hint: make("p", { class: "wb-hint" }),
      problems: make("div", { "aria-live": "polite" }),
      add,
    };
    this.sections.set(kind, parts);
    const isFrozen = standing.isApproved && kind.afterApproval === "fixed" && !standing.hasErrors;
    const grid = make("div", { class: kind.ranked ? "wb-grid" : "" }, ...groups.flat());
    return make(
      "fieldset",
      { class: "wb-kind", disabled: isFrozen },
      make("legend", {}, kind.label),
      parts.hint,
      grid,
      list,
      parts.problems,
      add,
    );
  }

  /** @param {Row} row */
  drop(row) {
    this.rows = this.rows.filter((each) => each !== row);
    row.element.remove();
    this.sections.get(row.kind)?.add.focus();
    this.update();
  }

  /** @param {Trait} trait */
  priceOfNext(trait) {
    const raised = new Map(this.wanted).set(this.character.book.keyOf(trait), {
      ...trait,
      level: trait.level + 1,
    });
    const build = this.character.complete(raised);
    const price = this.character.priceOf(this.numbers.payments(), build);
    // The rules give no price to a step that creation forbids, so it would otherwise show as "free".
    const isDraft = !this.character.standing.isApproved;
    return isDraft && pastCreation(this.character.numbers(build)) > pastCreation(this.numbers)
      ? "more than a new character may have"
      : price;
  }

  /** What a trait adds to the totals. @param {string} key */
  priceOfHaving(key) {
    const without = new Map([...this.wanted].filter(([its]) => its !== key));
    const isNew =
      !this.character.standing.isApproved || !isSame(this.wanted.get(key), this.character.audited.get(key));
    if (!isNew) return "already paid for";
    const before = this.character.standing.isApproved && this.character.audited.get(key);
    return this.character.priceOf(
      this.character.paidFor(this.character.complete(before ? without.set(key, before) : without)),
      this.numbers.build,
    );
  }

  /** What differs from the page. @returns {Changes} */
  get changes() {
    const { written } = this.fields;
    const onPage = this.character.complete(written);
    const keys = [...new Map([...written, ...this.wanted]).keys()];
    /** @param {string} key */
    const isBlankAnyway = (key) =>
      !written.has(key) &&
      this.wanted.get(key)?.level === (onPage.get(key)?.level ?? 0) &&
      !key.endsWith(": ");
    return new Map(
      keys
        .filter((key) => !isSame(written.get(key), this.wanted.get(key)) && !isBlankAnyway(key))
        .map((key) => [key, this.wanted.get(key) ?? null]),
    );
  }

  update() {
    const stated = this.rows.flatMap((row) => (row.stated ? [{ row, trait: row.stated }] : []));
    this.wanted = new Map(stated.map(({ row, trait }) => [row.key, trait]));
    const numbers = (this.numbers = this.character.numbers(this.character.complete(this.wanted)));
    const problems = this.character.problems(numbers);
    const changes = this.changes;
    /** Why the sheet could not be saved as one row stands. @param {Row} row */
    const objection = (row) => {
      if (!row.stated) return "";
      if (stated.find((each) => each.row.key === row.key)?.row !== row)
        return `${labelOf(row.trait)} is listed twice.`;
      return changes.has(row.key) ? objectionTo(row.kind, row.trait) : "";
    };
    this.objections = this.rows.map(objection).filter(Boolean);
    const shown = new Set(this.rows.filter((row) => row.trait.name).map((row) => row.key));
    for (const row of this.rows) {
      const its = objection(row)
        ? [{ code: "", severity: "error", message: objection(row), fix: "" }]
        : problems.filter(({ key }) => key === row.key && shown.has(key));
      row.show(numbers, its);
    }
    for (const [kind, { hint, problems: box }] of this.sections) {
      fill(hint, this.aboutKind(kind));
      refill(
        box,
        ...problems.filter((each) => each.kind === kind.noun && !shown.has(each.key ?? "")).map(problemLine),
      );
    }
    fill(
      this.summary,
      ...problems.filter((each) => !each.kind).map(problemLine),
      this.character.isEstimate(numbers.build) && make("p", { class: "wb-problem wb-warning" }, ESTIMATE),
    );
    this.showTotals(problems);
    this.page.remember(changes);
  }

  /** @param {Kind} kind */
  aboutKind(kind) {
    const { isApproved } = this.character.standing;
    const free =
      !isApproved &&
      kind.creation?.applies &&
      kind.creation.hasFree &&
      creationArithmetic(kind, this.numbers);
    const spread =
      !isApproved &&
      kind.creation?.spread.length &&
      `The ranks to give out are ${listed(kind.creation.spread.map((level) => rankText(kind, level)))}.`;
    const rule =
      isApproved && Object.entries(AFTER_APPROVAL).find(([name]) => name === kind.afterApproval)?.[1];
    return [kind.about, free, spread, rule].filter(Boolean).join(" ");
  }

  /** @param {Problem[]} problems */
  showTotals(problems) {
    const {
      numbers,
      page: { game },
    } = this;
    /** @param {string} label @param {() => number} value */
    const figure = (label, value) =>
      make(
        "span",
        { class: "wb-figure" },
        make("span", {}, `${label} `),
        make(
          "b",
          {},
          ifKnown(() => number(value()), "unknown"),
        ),
        " ",
      );
    const currency = capitalised(game.currency);
    const points = [
      figure(`${currency} earned`, () => numbers.value("earned")),
      figure(`${currency} spent${this.character.isEstimate(numbers.build) ? ", about" : ""}`, () =>
        numbers.value(["call", "spent"]),
      ),
      figure(game.left, () => numbers.value(["call", "left"])),
    ];
    const pools = Object.keys(game.pools).filter((name) =>
      ifKnown(() => poolBalance(numbers, name).isHad, false),
    );
    const errors = problems.filter((each) => each.severity === "error");
    const general = errors.find((each) => !each.kind);
    const verdict = errors.length
      ? `${counted(errors.length, "thing")} to fix. ${general?.message ?? ""}`
      : ifKnown(() => capitalised(said(game.remark, numbers)), "");
    refill(
      this.totals,
      ...(game.starting === null ? [] : points),
      ...pools.map((name) => figure(`${capitalised(name)} left`, () => poolBalance(numbers, name).left)),
      make("span", { class: errors.length ? "wb-verdict wb-error" : "wb-verdict" }, verdict),
    );
  }

  /** The edit summary, such as "Combat +1 → +2; added power Grip (3 BP)". */
  get words() {
    const { character } = this;
    const onPage = character.complete(this.fields.written);
    const bought = [...this.changes.keys()].flatMap((key) => {
      const trait = this.numbers.build.get(key) ?? onPage.get(key);
      if (!trait) return [];
      const [before, after] = [onPage, this.numbers.build].map((build) => build.get(key) ?? absent(trait));
      const kind = character.book.kind(trait.kind);
      if (kind.ranked && before.level !== after.level)
        return `${labelOf(trait)} ${rankText(kind, before.level)} → ${rankText(kind, after.level)}`;
      return `${!after.level ? "removed" : before.level && before.name ? "changed" : "added"} ${kind.noun} ${labelOf(trait)}`;
    });
    return `${capitalised(bought.join("; "))} (${character.priceOf(character.paidFor(onPage), this.numbers.build)})`;
  }

  save() {
    return attempt(this.element, this.alert, async () => {
      if (this.objections.length) throw new Error(`Nothing was saved. ${this.objections[0]}`);
      await this.page.save(this.changes, this.words, this.alert);
    });
  }
}
