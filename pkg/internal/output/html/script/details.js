// What the panel shows of a row or a host, and what is printed for each row.

// element is the only maker of nodes. Strings among the children become text, never markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

function button(className, label, onclick) {
  return Object.assign(element("button", className, label), { onclick: (event) => (event.stopPropagation(), onclick()) });
}

const plural = (n, thing) => `${n} ${thing}${n === 1 ? "" : "s"}`;
const listing = (className, lines) => lines?.length && element("pre", className, lines.join("\n"));
const badge = ({ tone, label }) => element("span", `word ${tone}`, label);

// folded builds its content when it is first opened.
function folded(title, build) {
  const details = element("details", "", element("summary", "", title));
  details.addEventListener("toggle", () => details.append(build()), { once: true });
  return details;
}

// firstOf shows some items, and a button that shows the others.
function firstOf(items, count, show) {
  const rest = items.slice(count);
  const more = button("more", `Show ${rest.length} more`, () => {
    const shown = rest.map(show);
    more.replaceWith(element("div", "details", shown));
    Object.assign(shown[0], { tabIndex: -1 }).focus();
  });
  return [...items.slice(0, count).map(show), rest.length && more];
}

function diffOf(lines) {
  const pre = element("pre", "diff");
  let span;
  for (const line of lines) {
    const tone = { "+": "good", "-": "bad", "@": "idle", "\\": "idle" }[line[0]] ?? "";
    if (span?.className !== tone) pre.append((span = element("span", tone)));
    span.append(line + "\n");
  }
  pre.normalize();
  return pre;
}

function cardOf(entry, hit, ms) {
  const { tone, name } = lookOf(entry);
  const remark = entry.section?.startsWith("manager") && entry.remark;
  const card = element("div", hit ? "entry hit" : "entry",
    element("div", "line", badge({ tone, label: name }), element("code", "", entry.label), element("small", "", entry.type), ms && element("small", "time", duration(ms))),
    (entry.subject || remark) && element("code", "subject", entry.subject || remark),
    listing("", entry.details), entry.diff && diffOf(entry.diff), listing("", entry.notes), listing("output", entry.output));
  return Object.assign(card, { entry });
}

// pileOf makes one card of entries that have only their word and their reason to tell.
function pileOf(pile) {
  const { tone, name } = lookOf(pile[0]);
  return element("div", "entry",
    element("div", "line", badge({ tone, label: name }), element("small", "", plural(pile.length, "resource"))),
    element("code", "subject", pile.map((entry) => entry.label).join(", ")), listing("", pile[0].notes));
}

// errorsOf gives each distinct error of a recipe on these hosts, under the names of those that had it.
function errorsOf(some, recipe) {
  const errorOf = (host) => host.runs.find((run) => run.recipe === recipe)?.error;
  return [...Map.groupBy(some.filter(errorOf), errorOf)].map(([error, alike]) =>
    some.length === 1 ? error : `${alike.map((host) => host.name).join(", ")}: ${error}`);
}

// findingsOf shows all that is not ok in one run, which stands for that recipe's on all these hosts.
function findingsOf(run, some, hits, limit) {
  const times = new Map(some.length === 1 ? run.times?.map((ms, i) => [entries[run.entries[i]], ms]) : []);
  const found = run.entries.map((i) => entries[i]).filter((entry) => !entry.quiet).sort((a, b) => hits.has(b) - hits.has(a) || byUrgency(a, b));
  const piles = Map.groupBy(found, (entry, i) => (lookOf(entry).tone === "idle" && !hits.has(entry) ? `${entry.word} ${entry.notes}` : i));
  return [
    ...firstOf(errorsOf(some, run.recipe), limit, (error) => listing("error bad", [error])),
    listing("", run.remarks),
    ...firstOf([...piles.values()], limit, (pile) => (pile.length > 1 ? pileOf(pile) : cardOf(pile[0], hits.has(pile[0]), times.get(pile[0])))),
  ].filter(Boolean);
}

// detailsOf describes hosts that have the same findings. Without hostButton it is for paper, where nothing is folded.
function detailsOf(some, hits, hostButton) {
  const [first] = some;
  const limit = hostButton ? 200 : Infinity;
  const verdict = legend.verdicts[first.verdict];
  const parts = [element("h2", "", some.length === 1 ? first.name : plural(some.length, "host"), " ", badge(verdict))];
  if (some.length === 1) {
    parts.push(element("p", "", element("small", "", [first.address, timeOf(some)].filter(Boolean).join(" · "))));
  } else if (!hostButton) {
    parts.push(element("p", "", element("code", "", some.map((host) => host.name).join(", "))));
  } else {
    const names = () => element("div", "line", some.map(hostButton));
    parts.push(some.length > 24 ? folded(`Choose one of the ${some.length}`, names) : names());
  }
  const quietHits = [...hits].filter((entry) => entry.quiet);
  const findings = first.runs.flatMap((run) => {
    const found = findingsOf(run, some, hits, limit);
    return found.length && first.runs.length > 1 ? [element("h3", "", run.recipe, " ", badge(legend.verdicts[run.verdict])), ...found] : found;
  });
  parts.push(...firstOf(quietHits, Math.min(limit, 5), (entry) => cardOf(entry, true)));
  parts.push(...(findings.length ? findings : [element("p", "", "Every resource was ok or skipped.")]));
  if (some.length === 1) parts.push(...restOf(first, !hostButton));
  return element("div", `details ${verdict.tone}`, parts);
}

// restOf gives a host's facts and backups, and the resources that needed nothing.
function restOf(host, onPaper) {
  const about = [...new Set(host.runs.flatMap((run) => run.about ?? []))];
  const quiet = entriesOf(host).filter((entry) => entry.quiet);
  const lineOf = (entry) => [entry.word.padEnd(5), entry.label, entry.subject, ...(entry.notes ?? [])].filter(Boolean).join("  ");
  return [
    about.length && element("div", "entry", listing("subject", about)),
    quiet.length && !onPaper && folded(`${quiet.length} ok or skipped`, () => listing("", quiet.map(lineOf))),
  ];
}

