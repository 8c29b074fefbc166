// The grid of hosts. The state below decides all that is on the screen, and draw() is the only
// function that changes the grid or the panel, so the two cannot fall out of step.

const [grid, input, printed] = ["grid", "filter", "printed"].map((id) => document.getElementById(id));
const rowsAtATime = 30;
const namesInARow = 4;
const chipsInARow = 8;

const allRows = legend.rows.map((members) => members.map((i) => hosts[i]));
const state = {
  filter: null,
  // rows holds the hosts that pass the filter. Row is the chosen one of those or null, and host one of its hosts or null.
  rows: [],
  row: null,
  host: null,
  limit: rowsAtATime,
};

const pressed = (key) => [...document.querySelectorAll(`[aria-pressed=true][data-${key}]`)].map((b) => b.dataset[key]);
const besideRows = () => getComputedStyle(grid).display === "grid";

// refilter keeps the choice if it still passes. Otherwise it takes the first row, which needs the most attention.
function refilter() {
  const { row, host } = state;
  state.filter = newFilter(input.value, new Set(pressed("verdict").map(Number)), new Set(pressed("word")));
  state.rows = allRows.map((all) => all.filter(state.filter.passes)).filter((some) => some.length);
  const rowWith = (wanted) => state.rows.find((some) => some.includes(wanted));
  state.host = [state.filter.named, host].find(rowWith) ?? null;
  state.row = rowWith(state.host) ?? rowWith(row?.[0]) ?? state.rows[0] ?? null;
  // A choice that was kept must not lie below the rows that are drawn.
  if (state.rows.indexOf(state.row) >= rowsAtATime) {
    if (state.host && state.host === state.filter.named) state.rows.unshift(...state.rows.splice(state.rows.indexOf(state.row), 1));
    else [state.row, state.host] = [state.rows[0], null];
  }
  state.limit = rowsAtATime;
  draw();
}

function choose(row, host = null, entry = null) {
  [state.row, state.host] = [row, host];
  draw();
  const chosen = grid.querySelector(".chosen");
  (chosen.querySelector(".host[aria-current=true]") ?? chosen.querySelector(".choose")).focus({ preventScroll: true });
  chosen.scrollIntoView({ block: "nearest" });
  if (entry) [...grid.querySelectorAll(".entry")].find((card) => card.head === entry)?.scrollIntoView({ block: "nearest" });
}

// toggle also folds the panel away, where it lies between the rows.
function toggle(row) {
  if (row !== state.row || state.host || besideRows()) return choose(row);
  state.row = null;
  draw();
  grid.querySelectorAll(".choose")[state.rows.indexOf(row)].focus();
}

function hostButton(row, host) {
  const node = button("host", host.name, () => choose(row, host));
  node.ariaCurrent = row === state.row && (host === state.host || row.length === 1);
  return node;
}

// chipsOf names what the filter found and what is not ok. Past the first few, each status is still named once.
function chipsOf(row, hits) {
  const found = [...hits, ...headsOf(row[0]).filter((entry) => !entry.quiet && !hits.has(entry))];
  const [idle, named] = [true, false].map((wanted) => found.filter((entry) => (lookOf(entry).tone === "idle" && !hits.has(entry)) === wanted));
  const rank = (entry) => (hits.size <= chipsInARow && hits.has(entry) ? -1 : urgency(entry));
  const names = new Set();
  const shown = named.sort((a, b) => rank(a) - rank(b)).filter((entry, i) => {
    const first = !names.has(lookOf(entry).name);
    names.add(lookOf(entry).name);
    return i < chipsInARow || first;
  });
  const chips = shown.map((entry) => {
    const { mark, tone, noun, name } = lookOf(entry);
    const chip = button(`chip ${tone}${hits.has(entry) ? " hit" : ""}`, [element("i", "", mark), noun + entry.label], () => choose(row, null, entry));
    // The panel holds the same, so the keyboard need not stop here.
    return Object.assign(chip, { tabIndex: -1, title: [name, entry.subject].filter(Boolean).join(" "), ariaLabel: `${name} ${entry.label}` });
  });
  const rest = [...Map.groupBy(idle, (entry) => entry.word)].map(([word, all]) => `${all.length} ${word}`);
  if (named.length > shown.length) rest.unshift(`${named.length - shown.length} more`);
  return [...chips, rest.length && element("small", "", rest.join(", "))].filter(Boolean);
}

// stripOf draws a host's resources in their order, to show how much is affected and where an apply stopped.
function stripOf(host) {
  const runs = [];
  for (const entry of headsOf(host).filter((entry) => !entry.section)) {
    const { tone } = lookOf(entry);
    if (runs.at(-1)?.tone === tone) runs.at(-1).length++;
    else runs.push({ tone, length: 1 });
  }
  const strip = element("div", "strip", runs.map(({ tone, length }) => {
    const span = element("span", tone);
    span.style.flexGrow = length;
    return span;
  }));
  strip.ariaHidden = true;
  if (runs.length > 60) strip.style.gap = 0;
  return runs.length && strip;
}

function rowOf(row, hits) {
  const { tone, label } = legend.verdicts[row[0].verdict];
  const head = button("choose", `${row.length} ${label}`, () => toggle(row));
  head.ariaExpanded = row === state.row;
  const named = row.slice(0, row.length > namesInARow + 1 ? namesInARow : row.length);
  if (row === state.row && state.host && !named.includes(state.host)) named.push(state.host);
  const chips = chipsOf(row, hits);
  const why = row[0].runs.find((run) => run.error || run.remarks);
  const node = element("div", `row ${tone}${row === state.row ? " chosen" : ""}`,
    element("div", "line", head, named.map((host) => hostButton(row, host)),
      row.length > named.length && element("small", "", `and ${row.length - named.length} more`), element("small", "time", timeOf(row))),
    why && element("p", "", why.error ? (row.length > 1 ? `${row[0].name}: ` : "") + why.error : why.remarks.join(" ")),
    chips.length && element("div", "line", chips), stripOf(row[0]));
  return Object.assign(node, { onclick: () => toggle(row) });
}

function panelOf(row, hits) {
  const details = detailsOf(state.host ? [state.host] : row, state.host ? state.filter.hits([state.host]) : hits, (host) => hostButton(row, host));
  return Object.assign(element("section", "", details), { id: "panel", tabIndex: 0, ariaLabel: "Details of the chosen hosts" });
}

function draw() {
  const { rows, limit, filter } = state;
  const nodes = rows.slice(0, limit).flatMap((row) => {
    const hits = filter.hits(row);
    return row === state.row ? [rowOf(row, hits), panelOf(row, hits)] : [rowOf(row, hits)];
  });
  if (rows.length > limit) nodes.push(button("more", `Show more (${plural(rows.length - limit, "row")} left)`, () => step(limit)));
  grid.style.setProperty("--rows", Math.max(1, nodes.length));
  grid.replaceChildren(...nodes);
  const count = rows.reduce((sum, row) => sum + row.length, 0);
  document.getElementById("showing").textContent = !count ? "Nothing matches the filter."
    : filter.active ? `Filtered: ${count} of ${plural(hosts.length, "host")}`
    : hosts.length > 1 ? "Hosts with the same results are shown together." : "";
}

// step chooses a row by its place, and draws more rows if it lies past the last.
function step(place) {
  if (!state.rows[place]) return;
  if (place >= state.limit) state.limit = 2 * place;
  choose(state.rows[place]);
}

input.addEventListener("input", refilter);
for (const total of document.querySelectorAll("[aria-pressed]")) {
  total.onclick = () => {
    total.ariaPressed = total.ariaPressed !== "true";
    refilter();
  };
}
document.addEventListener("keydown", (event) => {
  const row = event.target.closest(".row");
  const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (row && direction) step([...grid.querySelectorAll(".row")].indexOf(row) + direction);
  else if (event.target === input && state.rows.length && (event.key === "Enter" || direction > 0)) choose(state.row ?? state.rows[0], state.host);
  else if (event.target !== input && event.key === "/") input.select(), input.focus();
  else return;
  event.preventDefault();
});

// Print styles can come into force with or without the event.
function fillPaper() {
  printed.replaceChildren(element("div", "", state.rows.map((row) => detailsOf(row, state.filter.hits(row)))));
  for (const notice of document.querySelectorAll("details.notice")) notice.open = true;
}
addEventListener("beforeprint", fillPaper);
addEventListener("afterprint", () => printed.replaceChildren());
matchMedia("print").addEventListener("change", (event) => event.matches && fillPaper());

for (const [label, ms] of slowest(5)) {
  Object.assign(document.getElementById("slowest"), { hidden: false }).append(element("span", "chip idle", `${label} ${duration(ms)}`));
}
document.getElementById("tools").hidden = false;
refilter();
if (matchMedia("print").matches) fillPaper();
