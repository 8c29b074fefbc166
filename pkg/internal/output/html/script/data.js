// The run's data, and the filter over it. ../data.go writes the data.

const { legend, hosts } = JSON.parse(document.getElementById("data").textContent);
const entryLines = document.getElementById("entries").textContent.split("\n");
const entryAt = (number) => JSON.parse(entryLines[number]);

// A head is an entry without its diff and reasons. Each exists once, however many hosts have it.
const heads = new Map();
function headAt(number) {
  if (!heads.has(number)) {
    const head = entryAt(number);
    head.quiet = !head.section && legend.words[head.word].quiet;
    head.search = `${head.label}\n${head.subject ?? ""}\n${head.section === "handlers" ? head.type : ""}`.toLowerCase();
    heads.set(number, head);
  }
  return heads.get(number);
}

// A layout's found holds the places of the heads that are not quiet.
const layouts = legend.layouts.map((numbers) => {
  const all = numbers.map(headAt);
  return { heads: all, found: [...all.keys()].filter((place) => !all[place].quiet) };
});
for (const host of hosts) {
  host.search = `${host.name}\n${host.address}`.toLowerCase();
  for (const run of host.runs) run.layout = layouts[run.layout];
}

// lookOf says how an entry appears. Outside the resources, its word alone would mislead: a handler that is "ok" restarted something.
function lookOf(entry) {
  const { mark, tone } = legend.words[entry.word] ?? {};
  if (!entry.word) return { mark: "…", tone: legend.plan ? "changed" : "held", name: "pending handler", noun: "pending " };
  switch (entry.section) {
    case undefined:
      return { mark, tone, name: entry.word, noun: "" };
    case "handlers":
      return entry.word === "ok"
        ? { mark: "↻", tone: "changed", name: "handler ran", noun: "handler " }
        : { mark, tone, name: `handler ${entry.word}`, noun: "handler " };
    case "reverted":
      return tone === "good" || tone === "changed"
        ? { mark: "↩", tone: "held", name: "reverted", noun: "reverted " }
        : { mark, tone: "bad", name: entry.word === "not_run" ? "not reverted" : `revert ${entry.word}`, noun: "not reverted " };
    default:
      return { mark, tone, name: entry.word, noun: "" };
  }
}

const urgencies = ["bad", "held"];
// byUrgency puts failures first, then what was held back or undone, and leaves the rest in their order.
const byUrgency = (a, b) => urgency(a) - urgency(b);
function urgency(entry) {
  const { tone } = lookOf(entry);
  return urgencies.includes(tone) ? urgencies.indexOf(tone) : tone === "idle" ? 3 : 2;
}

const headsOf = (host) => host.runs.flatMap((run) => run.layout.heads);

// newFilter takes the typed text, and the verdicts and words that are pressed. A host passes if each
// term is in its name or address, or else if one of its entries has all the other terms and a pressed word.
function newFilter(text, verdicts, words) {
  const terms = text.toLowerCase().split(/\s+/).filter(Boolean);
  const known = new Map();

  // matchesOn returns the heads that match in each of a host's runs, or null if the host passes without any.
  function matchesOn(host) {
    const wanted = terms.filter((term) => !host.search.includes(term));
    if (!wanted.length && !words.size) return null;
    const matches = (head) => wanted.every((term) => head.search.includes(term)) && (!words.size || (!head.section && words.has(head.word)));
    const key = wanted.join(" ");
    const byLayout = known.get(key) ?? known.set(key, new Map()).get(key);
    return host.runs.map(({ layout }) => byLayout.get(layout) ?? byLayout.set(layout, layout.heads.filter(matches)).get(layout));
  }
  return {
    active: terms.length + verdicts.size + words.size > 0,
    named: hosts.find((host) => terms.includes(host.name.toLowerCase())),
    passes: (host) => (!verdicts.size || verdicts.has(host.verdict)) && (matchesOn(host)?.some((found) => found.length) ?? true),
    // hits returns the heads by which these hosts passed.
    hits: (some) => new Set([...new Set(some.flatMap((host) => matchesOn(host) ?? []))].flat()),
  };
}

function duration(ms) {
  const seconds = Math.round(ms / 1000);
  return ms < 1000 ? `${ms} ms` : seconds < 60 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

// timeOf gives the least and the most that these hosts took.
function timeOf(some) {
  const times = some.map((host) => host.runs.reduce((sum, run) => sum + (run.ms ?? 0), 0)).sort((a, b) => a - b);
  const [least, most] = [duration(times[0]), duration(times.at(-1))];
  return times.at(-1) === 0 ? "" : least === most ? most : `${least} – ${most}`;
}

function slowest(count) {
  const longest = new Map();
  for (const run of hosts.flatMap((host) => host.runs)) {
    run.times?.forEach((ms, i) => {
      const { label } = run.layout.heads[i];
      if (ms > (longest.get(label) ?? 0)) longest.set(label, ms);
    });
  }
  return [...longest].sort((a, b) => b[1] - a[1]).slice(0, count);
}

