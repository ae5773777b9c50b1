// Adds the builder and the queue to the pages that have a place for them.
import { Builder } from "./builder.js";
import { alertBox, attempt, button, make } from "./elements.js";
import { showQueue } from "./queue.js";
import { SheetPage } from "./sheet_page.js";

/** Show the builder in place of the page's text. @param {SheetPage} page @param {HTMLElement} opener */
function openBuilder(page, opener) {
  const text = /** @type {HTMLElement} */ (opener.closest(".mw-parser-output"));
  const builder = new Builder(page, () => {
    builder.element.remove();
    text.style.display = "";
    opener.focus();
  });
  text.before(builder.element);
  text.style.display = "none";
  builder.element.querySelector("h2")?.focus();
}

/** @param {Element} place @param {string} label @param {() => Promise<SheetPage>} load */
function opener(place, label, load) {
  const alert = alertBox();
  const open = button(label, () => attempt(place, alert, async () => openBuilder(await load(), open)), {
    class: "wb-primary",
  });
  return make("span", { class: "wb wb-opener" }, open, alert);
}

function start() {
  const title = mw.config.get("wgPageName").replace(/_/g, " ");
  const isLatest =
    mw.config.get("wgAction") === "view" &&
    mw.config.get("wgRevisionId") === mw.config.get("wgCurRevisionId");
  mw.loader.addStyleTag(SITE.style);
  if (!isLatest || !mw.config.get("wgUserName")) return;
  const state = document.querySelector(".wikibot-state");
  if (state && mw.config.get("wgIsProbablyEditable")) {
    state.append(opener(state, "Open the builder", () => SheetPage.at(title, mw.config.get("wgArticleId"))));
  }
  for (const start of document.querySelectorAll(".wikibot-new")) {
    const [link, load] = [
      start.querySelector("a"),
      () => SheetPage.blank(start.getAttribute("data-game") ?? ""),
    ];
    const [plain, label] = [
      make("a", { href: link?.href, class: "wb-source" }, "or type it"),
      link?.textContent?.trim() ?? "",
    ];
    start.replaceChildren(opener(start, label, load), " ", plain, " ");
  }
  const list = document.querySelector(".wikibot-queue");
  // If the queue cannot be loaded, the links on the page still work.
  if (list && title === SITE.dashboard) showQueue(list).catch(console.error);
}

start();
