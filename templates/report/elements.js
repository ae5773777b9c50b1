"use strict";

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);

// Strings become text nodes, so nothing that a player wrote is ever read as markup.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

const element = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

const thousands = new Intl.NumberFormat("en");
const number = (value) => (value === null ? "unknown" : thousands.format(value).replace("-", "−"));
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const badge = (word) => element("span", { class: `badge ${word}` }, word);
const linked = (url, text) => (url ? element("a", { href: url, rel: "noreferrer" }, text) : text);
const joined = (...facts) => facts.filter(Boolean).join(" · ");
