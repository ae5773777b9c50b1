function findingCard(finding) {
  const isOpen = !finding.waived;
  const severity = isOpen ? finding.severity : "waived";
  const place = [finding.page, finding.line && `line ${finding.line}`].filter(Boolean).join(", ");
  return element(
    "div",
    { class: `finding ${severity}` },
    element("p", {}, badge(severity), " ", element("b", {}, finding.message)),
    isOpen && element("p", {}, finding.fix),
    isOpen && finding.paste && element("p", {}, "For staff to paste: ", element("code", {}, finding.paste)),
    element("p", { class: "quiet" }, joined(place, finding.code), finding.url && " · ", finding.url && linked(finding.url, "diff")),
  );
}

// Each row is [what, a remark on it, points].
function account(heading, rows, total) {
  const row = (what, remark, points) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, what, element("small", {}, remark)),
      element("td", { class: "number" }, points === null ? "" : number(points)),
    );
  if (!rows.length) return null;
  return element(
    "table",
    { class: "account" },
    element("caption", {}, element("h3", {}, heading)),
    element("tbody", {}, rows.map((cells) => row(...cells))),
    total !== null && element("tfoot", {}, row("Total", "", total)),
  );
}

function arithmetic(sheet) {
  const figure = (value, label) => element("div", {}, element("b", { class: value === null ? "unknown" : "" }, number(value)), ` ${label}`);
  const sign = (text) => element("span", {}, ` ${text} `);
  const terms = [figure(sheet.earned, "earned"), sign("−"), figure(sheet.spent, "spent"), sign("="), figure(sheet.fortune, sheet.currency.left.replace(/^Left$/, "left"))];
  return element("div", { class: "arithmetic" }, terms);
}

function statement(sheet, close) {
  const who = (day, verb, user, url) => [linked(url, day), user && ` · ${verb} ${user}`];
  const earnings = sheet.ledger.map(({ date, reason, points, vouched_by, url }) => [reason, who(date, "vouched by", vouched_by, url), points]);
  const purchases = sheet.purchases.map(({ date, item, points, user, url, affordable, state }) => [
    item,
    [...who(date, "by", user, url), affordable === false && " · not affordable then", state && ` · ${state}`],
    points,
  ]);
  const about = joined(
    sheet.name !== sheet.title && sheet.name,
    sheet.system,
    sheet.description,
    sheet.player && `played by ${sheet.player}`,
    sheet.owner !== sheet.player && sheet.owner && `owned by ${sheet.owner}`,
    sheet.status,
  );
  const advice = [sheet.next_award && `The next ${sheet.currency.unit} arrives on ${sheet.next_award}.`, ...sheet.advice].filter(Boolean);
  return element(
    "article",
    {},
    element(
      "header",
      {},
      element("h2", { id: "statement-title" }, linked(sheet.url, sheet.title)),
      badge(sheet.verdict),
      element("button", { type: "button", autofocus: "", click: close }, "Close"),
    ),
    element("p", { class: "quiet" }, about),
    sheet.findings.map(findingCard),
    sheet.has_totals && arithmetic(sheet),
    advice.map((sentence) => element("p", {}, sentence)),
    sheet.changes.length > 0 && chart([sheet], element("h3", {}, `${sheet.currency.label} over time`)),
    element(
      "div",
      { class: "accounts" },
      account("Earned", earnings, sheet.earned),
      account("Spent", sheet.costs.map(({ item, detail, points }) => [item, detail, points]), sheet.spent),
      account("Purchases since approval", purchases, null),
    ),
  );
}

// The address names the open statement, so it can be shared, and Back closes it.
const dialog = byId("statement");
const titles = new Map();
for (const sheet of report.sheets) {
  // Two files may share a title.
  const earlier = titles.get(sheet.title) ?? 0;
  titles.set(sheet.title, earlier + 1);
  sheet.address = `#${new URLSearchParams({ sheet: sheet.title, ...(earlier && { n: earlier + 1 }) })}`;
}

function followAddress() {
  const sheet = report.sheets.find(({ address }) => address === location.hash);
  if (!sheet) return dialog.close();
  dialog.replaceChildren(statement(sheet, () => dialog.close()));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
// Closing undoes the step that opened the statement. One that was opened by a shared address has no such step.
dialog.addEventListener("close", () => {
  if (dialog.open || !location.hash) return;
  if (history.state?.openedHere) history.back();
  else history.replaceState(null, "", location.href.split("#")[0]);
});
addEventListener("hashchange", (event) => {
  if (location.hash && !new URL(event.oldURL).hash) history.replaceState({ openedHere: true }, "");
  followAddress();
});
followAddress();
