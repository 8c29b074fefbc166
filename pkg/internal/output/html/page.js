"use strict";

// All that comes from recipes and hosts reaches the page through textContent.
const { texts, hosts } = JSON.parse(document.getElementById("details").textContent);
const filter = document.getElementById("filter");
const panel = document.getElementById("panel");
// The hosts, the status and the time come before a row's resources.
const leading = 3;

const membersOf = (row) => row.dataset.hosts.trim().split(" ").map((i) => hosts[i]);
const wordOf = (cell) => cell?.querySelector("button")?.title;
const pressed = (key) => new Set([...document.querySelectorAll(`[aria-pressed=true][data-${key}]`)].map((b) => b.dataset[key]));

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function listing(text) {
  const pre = element("pre", "");
  for (const line of text.split("\n")) {
    pre.append(element("span", line + "\n", { "+": "added", "-": "removed" }[line[0]]));
  }
  return pre;
}

function timing(times) {
  const format = (ms) => (ms < 1000 ? `${ms}ms` : `${(ms / 1000).toFixed(1)}s`);
  const least = times.reduce((a, b) => Math.min(a, b));
  const most = times.reduce((a, b) => Math.max(a, b));
  if (most === 0) return "";
  return format(least) === format(most) ? `took ${format(most)}` : `took ${format(least)} – ${format(most)}`;
}

// Hosts of one row share a status, but their diffs may differ.
function describeCell(cell) {
  const column = cell.cellIndex - leading;
  const parts = [element("h2", cell.closest("table").rows[0].cells[cell.cellIndex].textContent)];
  for (const [text, alike] of Map.groupBy(membersOf(cell.parentElement), (h) => h.cells[column])) {
    parts.push(element("h3", alike.map((h) => h.name).join(", ")), listing(texts[text]), element("small", timing(alike.map((h) => h.times[column]))));
  }
  return parts;
}

function describeRow(row) {
  const members = membersOf(row);
  return [element("h2", `${members.length} host(s)`), ...members.flatMap((h) => [element("h3", h.name), listing(h.about)])];
}

function choose(cell) {
  document.querySelector(".chosen")?.classList.remove("chosen");
  panel.hidden = !cell;
  if (!cell) return;
  cell.classList.add("chosen");
  document.getElementById("shown").replaceChildren(...(cell.cellIndex < leading ? describeRow(cell.parentElement) : describeCell(cell)));
  panel.scrollTop = 0;
}

// A cell matches when each term is part of its resource's name or of one of its hosts' names.
function narrow() {
  const has = (text, term) => text.toLowerCase().includes(term);
  const terms = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  const words = pressed("word");
  const statuses = pressed("status");
  let any = false;
  for (const section of document.querySelectorAll("section")) {
    const [head, ...rows] = section.querySelector("table").rows;
    const heads = [...head.cells].slice(leading);
    const names = new Map(rows.map((row) => [row, membersOf(row).map((h) => h.name)]));
    const matches = (row, label) => terms.every((t) => has(label, t) || names.get(row).some((name) => has(name, t)));
    const wanted = new Set();
    for (const row of rows) {
      const cells = [...row.querySelectorAll(".cell")];
      const hits = cells.flatMap((cell, i) => (matches(row, heads[i].textContent) && (!words.size || words.has(wordOf(cell))) ? [i] : []));
      const found = cells.length ? hits.length > 0 : !words.size && matches(row, "");
      row.hidden = !found || (statuses.size > 0 && !statuses.has(row.dataset.status));
      if (!row.hidden) hits.forEach((i) => wanted.add(i));
    }
    for (const row of [head, ...rows]) {
      row.querySelectorAll(".cell, .resource").forEach((cell, i) => (cell.hidden = !wanted.has(i)));
    }
    section.hidden = rows.every((row) => row.hidden);
    any ||= !section.hidden;
  }
  document.getElementById("nothing").hidden = any;
}

filter.addEventListener("input", narrow);
document.addEventListener("keydown", (event) => event.key === "Escape" && choose(null));
document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.hasAttribute("aria-pressed")) {
    button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
    narrow();
  } else if (button) {
    choose(button.closest("td, th"));
  }
});
