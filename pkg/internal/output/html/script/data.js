// The run's data, and the filter over it. ../data.go writes the data.

const { legend, hosts, entries } = JSON.parse(document.getElementById("data").textContent);

// Entries of one kind differ at most in their diffs and reasons. The filter looks at each kind once, however many hosts have it.
const kinds = new Map();
const searched = [];
for (const entry of entries) {
  const text = `${entry.label}\n${entry.subject ?? ""}\n${entry.section === "handlers" ? entry.type : ""}`;
  const key = `${entry.section}\n${entry.word}\n${text}`;
  if (!kinds.has(key)) kinds.set(key, searched.push(text.toLowerCase()) - 1);
  entry.kind = kinds.get(key);
  entry.quiet = !entry.section && legend.words[entry.word].quiet;
}
for (const host of hosts) host.search = `${host.name}\n${host.address}`.toLowerCase();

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
        : { mark, tone: "bad", name: `revert ${entry.word}`, noun: "not reverted " };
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

const foundIn = (run) => (run.found ??= run.entries.map((i) => entries[i]).filter((entry) => !entry.quiet));
const entriesOf = (host) => host.runs.flatMap((run) => run.entries.map((i) => entries[i]));

// newFilter takes the typed text, and the verdicts and words that are pressed. A host passes if each
// term is in its name or address, or else if one of its entries has all the other terms and a pressed word.
function newFilter(text, verdicts, words) {
  const terms = [...new Set(text.toLowerCase().split(/\s+/).filter(Boolean))].slice(0, 30);
  const termsIn = (within) => terms.reduce((bits, term, i) => (within.includes(term) ? bits | (1 << i) : bits), 0);
  const all = (1 << terms.length) - 1;
  const found = terms.length ? Int32Array.from(searched, termsIn) : [];

  // testFor returns null if the host passes whatever its entries are.
  function testFor(host) {
    const wanted = all & ~termsIn(host.search);
    if (!wanted && !words.size) return null;
    return (i) => (found[entries[i].kind] & wanted) === wanted && (!words.size || (!entries[i].section && words.has(entries[i].word)));
  }
  return {
    active: terms.length + verdicts.size + words.size > 0,
    named: hosts.find((host) => terms.includes(host.name.toLowerCase())),
    passes(host) {
      if (verdicts.size && !verdicts.has(host.verdict)) return false;
      const test = testFor(host);
      return !test || host.runs.some((run) => run.entries.some(test));
    },
    // hits returns an entry of each kind by which these hosts passed.
    hits(some) {
      const hits = new Map();
      for (const host of some) {
        const test = testFor(host);
        for (const run of test ? host.runs : []) {
          for (const i of run.entries) if (test(i) && !hits.has(entries[i].kind)) hits.set(entries[i].kind, entries[i]);
        }
      }
      return hits;
    },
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
      const { label } = entries[run.entries[i]];
      if (ms > (longest.get(label) ?? 0)) longest.set(label, ms);
    });
  }
  return [...longest].sort((a, b) => b[1] - a[1]).slice(0, count);
}

