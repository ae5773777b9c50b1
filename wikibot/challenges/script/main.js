// Makes each link that asks, answers or ends a challenge open a small form in its place.
import {
  alertBox,
  attempt,
  button,
  choice,
  fill,
  labelled,
  make,
  suggesting,
} from "../../builder/script/elements.js";
import { gameCalled } from "../../builder/script/sheet_page.js";
import { addressOf, findCharacter, save, scriptData, standingOf } from "../../builder/script/wiki.js";
import { quoted } from "../../builder/script/words.js";

/** @typedef {Characters[number]} Sheet */
/** The controls of a form, by the field that each fills.
 * @typedef {Record<string, HTMLInputElement | HTMLSelectElement>} Controls */

/** @type {Record<string, string>} */
const VERBS = {
  "": "Ask",
  answers: "Answer",
  follows: "Ask",
  cancel: "Call it off",
  close: "Close the conflict",
};
/** @type {Record<string, string>} */
const LABELS = {
  against: "The creature's value",
  cost: "Cost, if any",
  tenacity: "Pays for a loss",
  kind: "Kind of contest",
};

/** A control for each field of a character's move. It offers names alone, and never a value or a chance.
 * @param {Sheet} sheet @param {boolean} isAnswer @param {Characters} characters @returns {Promise<[Controls, Node[]]>} */
async function moveControls([title, , gameId, id], isAnswer, characters) {
  const [game, standing] = await Promise.all([gameCalled(gameId), standingOf(title, id)]);
  if (!game.challenge) throw new Error(`The bot has no dice for ${game.title}.`);
  /** @type {Controls} */
  const controls = {};
  for (const [name, choices, kinds] of game.challenge.fields) {
    const own = (standing?.build ?? []).filter((trait) => kinds.includes(trait.kind ?? ""));
    const names = [...choices, ...own.map((trait) => trait.detail || trait.name || "")];
    if (name === "difficulty" && isAnswer) continue;
    if (names.length)
      controls[name] = choice(
        ["", ...names].map((each) => [each, each]),
        "",
      );
    else if (!kinds.length) controls[name] = make("input", { type: "text", maxlength: 100 });
  }
  if (isAnswer) return [controls, []];
  const others = characters.filter((other) => other[2] === gameId && other[0] !== title);
  const [opponent, list] = suggesting(
    others.map(([name]) => name),
    { maxlength: 100 },
  );
  if (game.challenge.hasOpponents) controls.opponent = opponent;
  controls.kind = make("input", { type: "text", maxlength: 100 });
  return [controls, [list]];
}

/** @param {boolean} isAnswer @param {Characters} characters @returns {[Controls, Node[]]} */
function creatureControls(isAnswer, characters) {
  const against = make("input", { type: "number", min: 1, required: true });
  const [opponent, list] = suggesting(
    characters.map(([name]) => name),
    { required: true },
  );
  const kind = make("input", { type: "text", maxlength: 100 });
  return isAnswer ? [{ against }, []] : [{ against, opponent, kind }, [list]];
}

/** @param {string[][]} fields @param {Characters} characters */
function challengeText(fields, characters) {
  const parts = fields.flatMap(([name, typed]) => {
    const sheet = ["character", "opponent"].includes(name) && findCharacter(characters, typed);
    if (!sheet && /[{}[\]<>|~]/.test(typed)) throw new Error(`Use plain words in place of ${quoted(typed)}.`);
    return typed.trim() ? `${name}=${sheet ? `[[${sheet[0]}]]` : typed.trim()}` : [];
  });
  return `{{Challenge|${parts.join("|")}}}`;
}

/** @param {HTMLElement} link @param {string} field The one that names another challenge, if any does. */
async function challengeForm(link, field) {
  /** @type {Characters} */
  const characters = (await scriptData("Characters"))?.data ?? [];
  const sides = (link.dataset.sides ?? "").split(" ").map((n) => characters.find((sheet) => sheet[4] === +n));
  const own = characters.filter((sheet) => sheet[5] === mw.config.get("wgUserName"));
  const here = characters.find((sheet) => sheet[3] === mw.config.get("wgArticleId"));
  const first = field ? (sides.find((side) => side && own.includes(side)) ?? own[0]) : here;
  const [who, names] = suggesting(
    [...new Set([...own, ...characters])].map(([title]) => title),
    {
      value: first?.[0],
      required: true,
    },
  );
  const heading = make("input", { type: "text", maxlength: 100, required: true });
  const [line, alert, isAnswer] = [make("div", { class: "wb-line" }), alertBox(), field === "answers"];
  const isMove = !["cancel", "close"].includes(field);
  /** @type {Controls} */
  let controls = {};

  const showMove = async () => {
    const sheet = isAnswer ? sides[1] : findCharacter(characters, who.value);
    const [made, lists] = sheet
      ? await moveControls(sheet, isAnswer, characters)
      : creatureControls(isAnswer, characters);
    controls = made;
    const label = (/** @type {string} */ name) => LABELS[name] ?? name[0].toUpperCase() + name.slice(1);
    fill(line, ...Object.entries(made).map(([name, control]) => labelled(label(name), control)), ...lists);
    const other = sides.find((side) => side && side !== sheet);
    if (made.opponent && other && sides.includes(sheet)) made.opponent.value = other[0];
    // A difficulty takes the place of an opponent.
    made.difficulty?.addEventListener("change", () => made.opponent && (made.opponent.value = ""));
  };
  const submit = async () => {
    const fields = [
      [field, link.dataset.id ?? ""],
      ["character", isMove && !isAnswer ? who.value : ""],
      ...Object.entries(controls).map(([name, control]) => [name, control.value]),
    ];
    const text = challengeText(fields, characters);
    if (field) {
      await save(mw.config.get("wgPageName"), {
        appendtext: `\n${text}`,
        nocreate: 1,
        summary: "A challenge",
      });
      fill(
        form,
        make("p", { role: "status" }, "Saved. The bot answers here at its next run; reload to see."),
      );
    } else {
      await save(`${SITE.dashboard}/Scenes`, { section: "new", sectiontitle: heading.value, text });
      location.href = addressOf(`${SITE.dashboard}/Scenes`);
    }
  };
  const dismiss = () => {
    form.remove();
    link.querySelector("a")?.focus();
  };
  const form = make(
    "form",
    { class: "wb wb-challenge", "aria-label": VERBS[field] },
    isMove &&
      !isAnswer &&
      make(
        "div",
        { class: "wb-line" },
        labelled("Who acts", who, names),
        !field && labelled("Scene", heading),
      ),
    line,
    make("p", {}, make("button", { class: "wb-primary" }, VERBS[field]), " ", button("Cancel", dismiss)),
    alert,
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, alert, submit);
  });
  who.addEventListener("change", () => attempt(form, alert, showMove));
  if (isMove) await showMove();
  return form;
}

/** @param {HTMLElement} link */
function offerForm(link) {
  // Anyone can put such a link on a page, so nothing but an id is taken from it.
  const field = link.dataset.field ?? "";
  const isSound = field ? /^\d+-\d+$/.test(link.dataset.id ?? "") : !link.dataset.id;
  if (!Object.hasOwn(VERBS, field) || !isSound) return;
  const anchor = link.querySelector("a");
  anchor?.addEventListener("click", async (event) => {
    event.preventDefault();
    try {
      const [form, box] = [
        await challengeForm(link, field),
        link.closest(".wikibot-challenge, .wikibot-sheet"),
      ];
      box?.querySelector(".wb-challenge")?.remove();
      (box ?? link).append(form);
      /** @type {HTMLElement} */ (form.elements[0]).focus();
    } catch {
      // The plain edit form does the same job.
      location.href = anchor.href;
    }
  });
}

if (mw.config.get("wgUserName") && mw.config.get("wgAction") === "view") {
  for (const link of document.querySelectorAll("span.wikibot-ask"))
    offerForm(/** @type {HTMLElement} */ (link));
}
