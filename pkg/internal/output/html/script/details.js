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

function namesOf(some, most) {
  const names = some.slice(0, most).map((host) => host.name).join(", ");
  return some.length > most ? `${names} and ${some.length - most} more` : names;
}

function bodyOf(entry) {
  const about = entry.subject || (entry.section?.startsWith("manager") && entry.remark);
  return [
    about && element("code", "subject", about),
    listing("", entry.details), entry.diff && diffOf(entry.diff), listing("", entry.notes), listing("output", entry.output),
  ];
}

function cardOf(entry, hit, ms, body = bodyOf(entry)) {
  const { tone, name } = lookOf(entry);
  const title = element("div", "line", badge({ tone, label: name }), element("code", "", entry.label), element("small", "", entry.type), ms && element("small", "time", duration(ms)));
  return Object.assign(element("div", hit ? "entry hit" : "entry", title, body), { head: entry });
}

// variantsOf shows a finding once for each way in which it reads on these hosts, the rarest first.
function variantsOf(some, numberOn, onPaper) {
  const variants = [...Map.groupBy(some, numberOn)].sort((a, b) => a[1].length - b[1].length);
  if (variants.length === 1) return bodyOf(entryAt(variants[0][0]));
  return firstOf(variants, onPaper ? Infinity : 2, ([number, alike]) =>
    element("div", "variant", element("p", "", element("small", "", `On ${namesOf(alike, onPaper ? Infinity : 12)}`)), bodyOf(entryAt(number))));
}

// pileOf makes one card of entries that have only their word and their reason to tell.
function pileOf(pile) {
  const { tone, name } = lookOf(pile[0]);
  return element("div", "entry",
    element("div", "line", badge({ tone, label: name }), element("small", "", plural(pile.length, "resource"))),
    element("code", "subject", pile.map((entry) => (entry.subject ? `${entry.label} (${entry.subject})` : entry.label)).join(", ")), listing("", pile[0].notes));
}

// findingsOf shows all that is not ok in one recipe. The hosts of a row have the same findings in the same order, though not in the same words.
function findingsOf(recipe, some, hits, onPaper) {
  const runs = new Map(some.map((host) => [host, host.runs.find((run) => run.recipe === recipe)]));
  const run = runs.get(some[0]);
  const found = run.layout.found.map((place) => run.layout.heads[place]);
  const numberIn = (run, i) => run.entries[run.layout.found[i]];
  const whole = (i) => entryAt(numberIn(run, i));
  const isHit = (i) => hits.has(found[i]);
  const order = [...found.keys()].sort((i, j) => isHit(j) - isHit(i) || byUrgency(found[i], found[j]));
  const piles = Map.groupBy(order, (i) => (lookOf(found[i]).tone === "idle" && !isHit(i) ? `${found[i].word} ${whole(i).notes}` : i));
  const show = ([i, ...others]) => (others.length ? pileOf([i, ...others].map(whole))
    : cardOf(found[i], isHit(i), some.length === 1 && run.times?.[run.layout.found[i]], variantsOf(some, (host) => numberIn(runs.get(host), i), onPaper)));
  const errors = [...Map.groupBy(run.error ? some : [], (host) => runs.get(host).error)];
  const limit = onPaper ? Infinity : some.length === 1 ? 200 : 30;
  return [
    ...firstOf(errors, limit, ([error, alike]) => listing("error bad", [some.length === 1 ? error : `${namesOf(alike, Infinity)}: ${error}`])),
    listing("", run.remarks),
    ...firstOf([...piles.values()], limit, show),
  ].filter(Boolean);
}

// detailsOf describes the hosts of a row, or one of them. Without hostButton it is for paper, where nothing is folded.
function detailsOf(some, hits, hostButton) {
  const [first] = some;
  const onPaper = !hostButton;
  const verdict = legend.verdicts[first.verdict];
  const parts = [element("div", "",
    element("h2", "", some.length === 1 ? first.name : plural(some.length, "host"), " ", badge(verdict)),
    element("small", "", [some.length === 1 && first.address, timeOf(some)].filter(Boolean).join(" · ")))];
  if (some.length > 1) {
    const names = () => (onPaper ? element("code", "subject", namesOf(some, Infinity)) : element("div", "line", some.map(hostButton)));
    parts.push(some.length > 24 && !onPaper ? folded(`Choose one of the ${some.length}`, names) : names());
  }
  const findings = first.runs.flatMap((run) => {
    const found = findingsOf(run.recipe, some, hits, onPaper);
    return found.length && first.runs.length > 1 ? [element("h3", "", run.recipe, " ", badge(legend.verdicts[run.verdict])), ...found] : found;
  });
  parts.push(...firstOf([...hits].filter((entry) => entry.quiet), onPaper ? Infinity : 3, (entry) => cardOf(entry, true)));
  parts.push(...(findings.length ? findings : [element("p", "", "Every resource was ok or skipped.")]));
  if (some.length === 1) parts.push(...restOf(first, onPaper));
  return element("div", `details ${verdict.tone}`, parts);
}

// restOf gives a host's facts and backups, and the resources that needed nothing.
function restOf(host, onPaper) {
  const about = [...new Set(host.runs.flatMap((run) => run.about ?? []))];
  const quiet = host.runs.flatMap((run) => run.entries.filter((_, place) => run.layout.heads[place].quiet));
  const lineOf = (entry) => [entry.word.padEnd(5), entry.label, entry.subject, ...(entry.notes ?? [])].filter(Boolean).join("  ");
  return [
    about.length && element("div", "entry", listing("subject", about)),
    quiet.length && !onPaper && folded(`${quiet.length} ok or skipped`, () => listing("", quiet.map(entryAt).map(lineOf))),
  ];
}

