// The dashboard's queue, made live. It shows only what the bot published, and never a link that stands on the page.
import { entryForm, plotForm } from "./award_forms.js";
import { asSummary, filledIn, record } from "./decisions.js";
import { alertBox, attempt, button, fill, labelled, linkTo, make } from "./elements.js";
import { ask, scriptData } from "./wiki.js";
import { capitalised, counted } from "./words.js";

/** @param {People} people */
const isAmong = ({ groups, names }) =>
  names.includes(mw.config.get("wgUserName")) ||
  groups.some((group) => mw.config.get("wgUserGroups").includes(group));

/** Who has saved which edit summary since the bot published the queue, by page and summary. @param {string} since */
async function editsSince(since) {
  const reply = await ask({
    list: "recentchanges",
    rcend: since,
    rcprop: "title|comment|user",
    rclimit: "max",
  });
  /** @type {Map<string, string>} */
  const saved = new Map();
  for (const { title, comment = "", user } of reply.query.recentchanges.reverse()) {
    if (comment.startsWith("Undo: ")) saved.delete(`${title} ${comment.slice(6)}`);
    else saved.set(`${title} ${comment}`, user);
  }
  return saved;
}

class LiveQueue {
  /** @param {Queue} queue @param {Characters} characters @param {Map<string, string>} saved @param {boolean} isStaff */
  constructor(queue, characters, saved, isStaff) {
    this.saved = saved;
    this.count = make("p", { role: "status", tabindex: -1 });
    this.done = make("ul", { class: "wb-done", "aria-label": "Done" });
    const sections = (isStaff ? queue.sections : []).map(({ heading, total, items }) => {
      const more =
        total > items.length && make("p", {}, `${total - items.length} more appear as these are settled.`);
      return make(
        "section",
        {},
        make("h3", {}, heading),
        make("ul", {}, ...items.map((item) => this.item(item))),
        more,
      );
    });
    /** @type {import("./award_forms.js").OnSaved} */
    const onSaved = (words, title, undo) => this.noteDone(words, title, undo, () => {});
    const entries = isStaff
      ? [entryForm("grant", queue, characters, onSaved), entryForm("dock", queue, characters, onSaved)]
      : [];
    const forms = make("div", { class: "wb-forms" }, ...entries, plotForm(queue, characters, onSaved));
    this.element = make(
      "div",
      { class: "wb wb-queue" },
      isStaff && this.count,
      ...sections,
      this.done,
      forms,
    );
    this.recount();
  }

  /** @param {QueueItem} item */
  item({ title, said, details, decisions, diff, page }) {
    const alert = alertBox();
    const names = [...new Set(decisions.flatMap((decision) => decision.blanks))];
    const boxes = new Map(names.map((name) => [name, make("input", { type: "text", maxlength: 500 })]));
    const element = make("li", { class: "wb-waiting", tabindex: -1 });
    /** @param {Decision} decision */
    const decide = async (decision) => {
      const values = Object.fromEntries(
        decision.blanks.map((name) => [name, boxes.get(name)?.value.trim() ?? ""]),
      );
      const missing = decision.blanks.find((name) => name !== "note" && !values[name]);
      if (missing) {
        boxes.get(missing)?.focus();
        throw new Error(
          missing === "reason"
            ? "Give a reason first. The player is told it."
            : `Fill in “${missing}” first.`,
        );
      }
      const mayBeNew = decision.page === `${SITE.dashboard}/Decisions`;
      const undo = await record(
        decision.page,
        filledIn(decision.text, values),
        decision.words,
        mayBeNew ? {} : { nocreate: 1 },
      );
      const waiting = this.waiting();
      element.hidden = true;
      this.noteDone(decision.words, decision.page, undo, () => ((element.hidden = false), element.focus()));
      (waiting[waiting.indexOf(element) + 1] ?? this.count).focus({ preventScroll: true });
    };
    const verbs = decisions.map((decision) => decision.verb);
    const buttons = decisions.map((decision, place) => {
      const label =
        verbs.indexOf(decision.verb) === verbs.lastIndexOf(decision.verb) ? decision.verb : decision.words;
      const attributes = {
        class: place || decision.blanks.includes("reason") ? "" : "wb-primary",
        "aria-label": decision.words,
        title: decision.words,
      };
      return button(label, () => attempt(element, alert, () => decide(decision)), attributes);
    });
    const by = decisions
      .map((decision) => this.saved.get(`${decision.page} ${asSummary(decision.words)}`))
      .find(Boolean);
    const links = [page && linkTo(page), diff && linkTo(diff, "See the edit")].flatMap((link) =>
      link ? [" · ", link] : [],
    );
    const controls = make(
      "div",
      { class: "wb-line" },
      ...buttons,
      ...[...boxes].map(([name, box]) =>
        labelled(name === "reason" ? "Reason, if not" : capitalised(name), box),
      ),
    );
    fill(
      element,
      make("div", {}, make("b", {}, linkTo(title)), ...links),
      make("div", {}, said),
      ...details.map((text) => make("div", { class: "wb-hint" }, text)),
      controls,
      alert,
    );
    if (by) {
      element.hidden = true;
      const show = button(
        "Show it",
        () => ((element.hidden = false), show.parentElement?.remove(), this.recount()),
        { class: "wb-quiet" },
      );
      this.done.append(make("li", {}, `${by} has decided an item on `, linkTo(title), ". ", show));
    }
    return element;
  }

  waiting() {
    return [...this.element.querySelectorAll("li")].filter((item) =>
      item.matches(".wb-waiting:not([hidden])"),
    );
  }

  recount() {
    const left = this.waiting().length;
    fill(
      this.count,
      left ? `${counted(left, "item waits", "items wait")} for you.` : "Nothing is waiting for staff.",
    );
    for (const section of this.element.querySelectorAll("section"))
      section.hidden = !section.querySelector("li:not([hidden])");
  }

  /** @param {string} words @param {string} title @param {() => Promise<void>} undo @param {() => void} restore */
  noteDone(words, title, undo, restore) {
    const [line, alert] = [make("li"), alertBox()];
    const takeBack = async () => {
      await undo();
      line.remove();
      this.element.querySelectorAll("section").forEach((section) => (section.hidden = false));
      restore();
      this.recount();
    };
    fill(
      line,
      "Saved: ",
      linkTo(title, words),
      " ",
      button("Undo", () => attempt(line, alert, takeBack), { "aria-label": `Undo: ${words}` }),
      alert,
    );
    this.done.prepend(line);
    this.recount();
  }
}

/** Put the live queue in the place of the dashboard's own list, for staff. Narrators get the form for plots. @param {Element} list */
export async function showQueue(list) {
  const queue = await scriptData("Queue");
  const isStaff = queue && isAmong(queue.data.staff);
  if (!queue || !(isStaff || isAmong(queue.data.narrators))) return;
  const [characters, saved] = await Promise.all([scriptData("Characters"), editsSince(queue.time)]);
  const { element } = new LiveQueue(queue.data, characters?.data ?? [], saved, !!isStaff);
  if (isStaff) fill(list, element);
  else list.prepend(element);
}
