// Staff's small forms: a grant, a dock and a plot.
import { filledIn, record } from "./decisions.js";
import { alertBox, attempt, labelled, make, suggesting } from "./elements.js";
import { asText } from "./items.js";
import { ask, findCharacter } from "./wiki.js";
import { quoted } from "./words.js";

/** @typedef {(words: string, title: string, undo: () => Promise<void>) => void} OnSaved */

/** @param {Characters} characters @param {string} typed */
function characterCalled(characters, typed) {
  const found = findCharacter(characters, typed);
  if (!found) throw new Error(`There is no character ${quoted(typed)}. Choose one from the list.`);
  return found;
}

/** @param {string} label @param {(form: HTMLFormElement) => Promise<void>} submit @param {Node[]} controls */
function smallForm(label, submit, ...controls) {
  const alert = alertBox();
  const form = make(
    "form",
    { "aria-label": label },
    ...controls,
    make("button", { class: "wb-primary" }, label),
    alert,
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, alert, () => submit(form).then(() => form.reset()));
  });
  return make("details", {}, make("summary", {}, label), form);
}

/** @param {"grant" | "dock"} kind @param {Queue} queue @param {Characters} characters @param {OnSaved} onSaved */
export function entryForm(kind, queue, characters, onSaved) {
  const [label, joint] = kind === "grant" ? ["Grant", "to"] : ["Dock", "from"];
  const [name, names] = suggesting(
    characters.map(([title]) => title),
    { required: true },
  );
  const points = make("input", { type: "number", min: 0, step: "any", required: true });
  const note = make("input", { type: "text", maxlength: 300 });
  const submit = async () => {
    const [title, created] = characterCalled(characters, name.value);
    const entry = queue.entries[kind].replace("CREATED", created);
    const words = `${label} ${+points.value} ${queue.currency} ${joint} ${title}`;
    const text = filledIn(entry, { [queue.amountField]: String(+points.value), note: note.value });
    // Anyone can read an edit summary, even that of a private sheet.
    onSaved(
      words,
      title,
      await record(title, text, `${label} ${queue.currency} ${joint} ${title}`, { nocreate: 1 }),
    );
  };
  return smallForm(
    label,
    submit,
    make(
      "div",
      { class: "wb-line" },
      labelled("Character", name, names),
      labelled("Amount", points),
      labelled("Reason", note),
    ),
  );
}

/** @param {Queue} queue @param {Characters} characters @param {OnSaved} onSaved */
export function plotForm(queue, characters, onSaved) {
  const name = make("input", {
    type: "text",
    maxlength: 200,
    required: true,
    pattern: "[^#<>\\[\\]\\|\\{\\}]+",
    title: "A title has none of # < > [ ] | { }",
  });
  const day = make("input", { type: "date" });
  const cast = make("div");
  const [, names] = suggesting(
    characters.map(([title]) => title),
    {},
  );
  /** @type {HTMLInputElement[][]} */
  const members = [];
  const addMember = () => {
    const who = make("input", { type: "text", list: names.id, autocomplete: "off" });
    const points = make("input", { type: "number", min: 0, step: "any", placeholder: "usual" });
    // There is always a spare line.
    who.addEventListener("input", () => members.every(([each]) => each.value) && addMember());
    members.push([who, points]);
    cast.append(
      make(
        "div",
        { class: "wb-line" },
        labelled(`Character ${members.length}`, who),
        labelled(`Amount ${members.length}`, points),
      ),
    );
  };
  addMember();
  const submit = async () => {
    const paid = members
      .filter(([who]) => who.value)
      .map(
        ([who, points]) =>
          `[[${characterCalled(characters, who.value)[0]}]]${points.value && ` (${+points.value})`}`,
      );
    if (!paid.length) throw new Error("Name at least one character.");
    const page = (await ask({ titles: name.value })).query.pages?.[0];
    if (!page?.missing)
      throw new Error(
        `The wiki has a page called ${quoted(name.value)}, or cannot have one. Give the plot another name.`,
      );
    const [template, ...fields] = queue.plot;
    const lines = [asText(name.value), day.value, paid.join(", ")].map(
      (value, place) => `| ${fields[place]} = ${value}\n`,
    );
    const words = `Record the plot ${name.value}`;
    onSaved(
      words,
      page.title,
      await record(page.title, `{{${template}\n${lines.join("")}}}`, words, { createonly: 1 }),
    );
  };
  return smallForm(
    "Record a plot",
    submit,
    make(
      "div",
      { class: "wb-line" },
      labelled("Name of the plot", name),
      labelled("Date, if not today", day),
    ),
    cast,
    names,
  );
}
