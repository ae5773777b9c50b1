const PAGE = 100;
const VERDICTS = { "": "In all", error: "With errors", review: "For review", ok: "Ok" };
const COLUMNS = [
  { key: "title", heading: "Character" },
  { key: "verdict", heading: "Verdict", value: (sheet) => Object.keys(VERDICTS).indexOf(sheet.verdict) },
  { key: "player", heading: "Player", style: "minor" },
  { key: "status", heading: "Status", style: "minor" },
  { key: "earned", heading: "Earned", style: "number minor" },
  { key: "spent", heading: "Spent", style: "number minor" },
  { key: "fortune", heading: report.currency.left, style: "number" },
  { key: "next_award", heading: "Next award", style: "minor" },
];
const view = { verdict: "", column: COLUMNS[1], direction: 1, matches: [] };
const roster = byId("characters").tBodies[0];

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const findingWords = (finding) => joined(finding.page, finding.code, finding.message);
const searchable = (sheet) =>
  (sheet.words ??= folded(joined(sheet.title, sheet.name, sheet.player, sheet.description, ...sheet.findings.map(findingWords))));

const alphabet = new Intl.Collator(undefined, { numeric: true });
function inOrder(first, second) {
  const value = view.column.value ?? ((sheet) => sheet[view.column.key]);
  const [a, b] = [value(first), value(second)];
  const [lacksA, lacksB] = [a === null || a === "", b === null || b === ""];
  // What is unknown comes last, whichever way the column is sorted.
  if (lacksA || lacksB) return lacksA - lacksB;
  return view.direction * (typeof a === "number" ? a - b : alphabet.compare(a, b));
}

// A game in which nothing is earned has no totals, which differs from a total that is unknown.
const total = (sheet, key) => (sheet[key] === null && !sheet.has_totals ? "–" : number(sheet[key]));

function rosterRow(sheet) {
  const open = sheet.findings.filter((finding) => !finding.waived);
  const why = open.length ? open[0].message + (open.length > 1 ? ` (+${open.length - 1} more)` : "") : sheet.description;
  const link = element("a", { href: sheet.address }, sheet.title);
  const cells = COLUMNS.slice(2).map(({ key, style }) =>
    element("td", { class: `${style} ${key}-cell` }, style.includes("number") ? total(sheet, key) : sheet[key] || "–"),
  );
  return element(
    "tr",
    { click: (event) => event.target !== link && getSelection().isCollapsed && link.click() },
    element("th", { scope: "row" }, link, element("small", {}, why)),
    element("td", {}, badge(sheet.verdict)),
    cells,
  );
}

// Rows are made a page at a time, so that thousands of sheets filter as fast as a dozen.
function showMore() {
  const rows = view.matches.slice(roster.rows.length, roster.rows.length + PAGE).map(rosterRow);
  roster.append(...rows);
  const left = view.matches.length - roster.rows.length;
  byId("more").hidden = !left;
  byId("more").textContent = `Show more (${number(left)} left)`;
  return rows;
}

// A search opens the list, which is otherwise folded, so that its matches are seen.
function showPlotFindings(words) {
  const matches = report.findings.filter((finding) => words.every((word) => folded(findingWords(finding)).includes(word)));
  const plots = byId("plots");
  plots.replaceChildren(element("summary", {}, `${counted(matches.length, "finding")} about plots`), ...matches.map(findingCard));
  plots.hidden = !matches.length;
  plots.open ||= words.length > 0;
}

function refresh() {
  const words = folded(byId("search").value).split(/\s+/).filter(Boolean);
  const wanted = Object.entries({ verdict: view.verdict, status: byId("status").value, system: byId("system").value });
  view.matches = report.sheets
    .filter((sheet) => wanted.every(([key, value]) => !value || sheet[key] === value))
    .filter((sheet) => words.every((word) => searchable(sheet).includes(word)))
    .sort(inOrder);
  roster.replaceChildren();
  showMore();
  showPlotFindings(words);
  byId("count").textContent = `${number(view.matches.length)} of ${counted(report.sheets.length, "character")}`;
  for (const tile of byId("verdicts").children) tile.ariaPressed = tile.value === view.verdict;
  for (const column of COLUMNS) {
    column.cell.ariaSort = column !== view.column ? null : view.direction > 0 ? "ascending" : "descending";
  }
  const charted = view.matches.filter((sheet) => sheet.fortune !== null);
  byId("trend").replaceChildren(
    charted.length
      ? chart(charted, element("h2", {}, `${report.currency.label} of ${counted(charted.length, "character")}`))
      : element("p", { class: "quiet" }, "Nothing to chart."),
  );
}

for (const [verdict, label] of Object.entries(VERDICTS)) {
  const count = report.sheets.filter((sheet) => !verdict || sheet.verdict === verdict).length;
  const click = () => {
    view.verdict = view.verdict === verdict ? "" : verdict;
    refresh();
  };
  const attributes = { type: "button", class: `card ${verdict}`, value: verdict, click };
  byId("verdicts").append(element("button", attributes, element("b", {}, number(count)), ` ${label}`));
}
for (const column of COLUMNS) {
  const click = () => {
    view.direction = view.column === column ? -view.direction : 1;
    view.column = column;
    refresh();
  };
  const button = element("button", { type: "button", click }, column.heading);
  column.cell = element("th", { scope: "col", class: column.style ?? "" }, button);
  byId("characters").tHead.rows[0].append(column.cell);
}
for (const key of ["status", "system"]) {
  const values = [...new Set(report.sheets.map((sheet) => sheet[key]))].filter(Boolean).sort();
  filled(byId(key), { change: refresh }, values.map((value) => element("option", {}, value)));
  byId(key).parentElement.hidden = values.length < 2;
}
byId("search").addEventListener("input", refresh);
byId("more").addEventListener("click", () => showMore()[0].querySelector("a").focus());
byId("notices").append(...report.notices.map((notice) => element("p", {}, notice)));
refresh();
