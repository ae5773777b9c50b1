const DAY = 86400000;
const isoDay = (time) => new Date(time).toISOString().slice(0, 10);

// The running totals of these sheets, from their first BP to the report's day.
function totalsOverTime(sheets) {
  const days = new Map([[report.as_of, [0, 0]]]);
  for (const [day, earned, spent] of sheets.flatMap((sheet) => sheet.changes)) {
    const sums = days.get(day) ?? [0, 0];
    days.set(day, [sums[0] + earned, sums[1] + spent]);
  }
  let earned = 0;
  let spent = 0;
  return [...days.keys()].sort().map((day) => ({
    time: Date.parse(day),
    earned: (earned += days.get(day)[0]),
    spent: (spent += days.get(day)[1]),
  }));
}

function pointTicks(values) {
  const low = Math.min(0, ...values);
  const high = Math.max(1, ...values);
  const rough = Math.max(1, (high - low) / 4);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((times) => times * unit).find((size) => size >= rough);
  const ticks = [Math.floor(low / step) * step];
  while (ticks.at(-1) < high) ticks.push(ticks.at(-1) + step);
  return ticks;
}

function dateTicks(start, end, most) {
  const months = [];
  const first = new Date(start);
  for (let month = first.getUTCFullYear() * 12 + first.getUTCMonth(); ; month++) {
    const time = Date.UTC(Math.floor(month / 12), month % 12);
    if (time > end) break;
    if (time >= start) months.push({ month, time });
  }
  if (months.length < 2) return [start, end].map((time) => ({ time, label: isoDay(time) }));
  const rough = months.length / most;
  const step = [1, 2, 3, 6].find((size) => size >= rough) ?? 12 * Math.ceil(rough / 12);
  const format = new Intl.DateTimeFormat("en", { month: step < 12 ? "short" : undefined, year: "numeric", timeZone: "UTC" });
  return months.filter(({ month }) => month % step === 0).map(({ time }) => ({ time, label: format.format(time) }));
}

function drawing(points, series, width, onPoint) {
  const svg = byId("canvas").content.firstElementChild.cloneNode();
  const draw = (tag, attributes, ...text) =>
    svg.appendChild(filled(document.createElementNS(svg.namespaceURI, tag), attributes, text));
  const ticks = pointTicks(points.flatMap((point) => series.map((name) => point[name])));
  const height = 170;
  const [left, right, top, bottom] = [14 + 8 * Math.max(...ticks.map((t) => number(t).length)), width - 8, 8, height - 24];
  const end = points.at(-1).time;
  const start = Math.min(points[0].time, end - DAY);
  const x = (time) => +(left + ((time - start) / (end - start)) * (right - left)).toFixed(1);
  const y = (value) => +(bottom - ((value - ticks[0]) / (ticks.at(-1) - ticks[0])) * (bottom - top)).toFixed(1);
  const stories = series.map((name) => `${name} from ${number(points[0][name])} to ${number(points.at(-1)[name])}`);
  filled(svg, { height, "aria-label": `Since ${isoDay(points[0].time)}: ${stories.join(", ")}` }, []);

  for (const tick of ticks) {
    draw("line", { class: "grid", x1: left, x2: right, y1: y(tick), y2: y(tick) });
    draw("text", { x: left - 6, y: y(tick) + 4, "text-anchor": "end" }, number(tick));
  }
  for (const { time, label } of dateTicks(start, end, Math.max(2, (right - left) / 90))) {
    const anchor = x(time) < left + 10 ? "start" : x(time) > right - 30 ? "end" : "middle";
    draw("line", { class: "grid", x1: x(time), x2: x(time), y1: bottom, y2: bottom + 5 });
    draw("text", { x: x(time), y: height - 5, "text-anchor": anchor }, label);
  }
  for (const name of series) {
    const steps = points.map((point) => `H${x(point.time)}V${y(point[name])}`).join("");
    const line = `M${x(points[0].time)} ${y(points[0][name])}${steps}`;
    if (name === "earned") draw("path", { class: "area", d: `${line}V${y(0)}H${x(points[0].time)}Z` });
    draw("path", { class: `line ${name}`, d: line });
  }
  const dots = series.map((name) => draw("circle", { class: name, r: 4 }));
  const select = (time) => {
    const point = points.findLast((candidate) => candidate.time <= time) ?? points[0];
    series.forEach((name, index) => filled(dots[index], { cx: x(point.time), cy: y(point[name]) }, []));
    onPoint(point);
  };
  const pointermove = (event) => {
    const across = (event.clientX - svg.getBoundingClientRect().left - left) / (right - left);
    select(start + across * (end - start));
  };
  select(end);
  return filled(svg, { pointermove, pointerleave: () => select(end) }, []);
}

// Charts are drawn at their real width, which keeps their labels readable on a phone.
const redraws = new WeakMap();
const resizing = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (!target.isConnected) resizing.unobserve(target);
    else if (contentRect.width) redraws.get(target)(contentRect.width);
  }
});

function chart(sheets, heading) {
  const points = totalsOverTime(sheets);
  const series = sheets.every((sheet) => sheet.spent !== null) ? ["earned", "spent"] : ["earned"];
  const legend = element("span", { class: "legend" });
  const frame = element("div", { class: "frame" });
  const read = (point) =>
    legend.replaceChildren(
      ...series.map((name) => element("span", { class: name }, `${number(point[name])} ${name}`)),
      element("time", {}, isoDay(point.time)),
    );
  read(points.at(-1));
  redraws.set(frame, (width) => frame.replaceChildren(drawing(points, series, width, read)));
  resizing.observe(frame);
  return element("figure", {}, element("figcaption", {}, heading, legend), frame);
}
