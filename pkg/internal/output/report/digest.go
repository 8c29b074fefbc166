package report

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/output/spool"
)

// Digest keeps each distinct entry of a run once, and brings together the hosts
// that have the same findings. A format calls [Digest.Take] from its own.
type Digest struct {
	// KeepAll keeps the quiet entries too, and the times.
	KeepAll bool

	// A table of hashes is small even if no two hosts agree on anything.
	ids     map[[16]byte]EntryID
	spans   []spool.Span
	entries spool.Spool
	taken   map[*Execution]Taken
}

// EntryID names a distinct entry. They count from 0, in the order of arrival.
type EntryID int32

// Taken is what a [Digest] keeps of one execution.
type Taken struct {
	// Findings are the entries that are not quiet, apart from those that could not be audited.
	Findings, NotAuditable []EntryID
	// All and its parallel TimesMS are there for [Digest.KeepAll].
	All     []EntryID
	TimesMS []int32
}

// Take keeps the entries of an ended execution.
func (d *Digest) Take(e *Execution) {
	if d.taken == nil {
		d.taken, d.ids = map[*Execution]Taken{}, map[[16]byte]EntryID{}
	}
	var t Taken
	for _, entry := range e.Entries {
		if entry.Quiet() && !d.KeepAll {
			continue
		}
		id := d.intern(entry)
		if d.KeepAll {
			t.All, t.TimesMS = append(t.All, id), append(t.TimesMS, int32(entry.DurationMS))
		}
		if entry.Word == WordNotAuditable {
			t.NotAuditable = append(t.NotAuditable, id)
		} else if !entry.Quiet() {
			t.Findings = append(t.Findings, id)
		}
	}
	d.taken[e] = t
}

func (d *Digest) intern(entry Entry) EntryID {
	data, _ := json.Marshal(entry) // strings alone cannot fail
	sum := sha256.Sum256(data)
	key := [16]byte(sum[:])
	id, known := d.ids[key]
	if !known {
		id = EntryID(len(d.spans))
		d.ids[key], d.spans = id, append(d.spans, d.entries.Put(data))
	}
	return id
}

// Of returns what was kept of an execution.
func (d *Digest) Of(e *Execution) Taken { return d.taken[e] }

// Len is the number of distinct entries.
func (d *Digest) Len() int { return len(d.spans) }

// JSON returns an entry as JSON that may stand inside an HTML script element.
func (d *Digest) JSON(id EntryID) ([]byte, error) { return d.entries.Get(d.spans[id]) }

// Entry returns an entry, without its duration.
func (d *Digest) Entry(id EntryID) (entry Entry, err error) {
	data, err := d.JSON(id)
	if err == nil {
		err = json.Unmarshal(data, &entry)
	}
	return entry, err
}

// Signature is equal for executions with the same findings, and empty for one with nothing to show.
// An error's message is no part of it, since that nearly always names its host.
func (d *Digest) Signature(e *Execution) string {
	remarks := e.Remarks()
	if e.Verdict == OK && remarks == nil {
		return ""
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %d %q %v", e.Target.Recipe, e.Outcome.Status, e.Code(), remarks, d.taken[e].Findings))
	return string(sum[:])
}

// Group is the executions of one recipe that have the same findings. The first stands for all.
type Group []*Execution

// Hosts returns the names of a group's hosts.
func (g Group) Hosts() []string {
	names := make([]string, len(g))
	for i, e := range g {
		names[i] = e.Target.Host
	}
	return names
}

// Groups returns the executions of a closed run that have something to show, the worst first.
func (d *Digest) Groups(r *Run) []Group {
	var groups []Group
	places := map[string]int{}
	for _, e := range r.Executions {
		signature := d.Signature(e)
		if signature == "" {
			continue
		}
		if _, known := places[signature]; !known {
			places[signature], groups = len(groups), append(groups, nil)
		}
		groups[places[signature]] = append(groups[places[signature]], e)
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return int(a[0].Verdict - b[0].Verdict) })
	return groups
}

// Findings returns the entries of a group, with those that were blocked folded.
func (d *Digest) Findings(g Group) (entries []Entry, err error) {
	entries = make([]Entry, len(d.taken[g[0]].Findings))
	for i, id := range d.taken[g[0]].Findings {
		if entries[i], err = d.Entry(id); err != nil {
			return nil, err
		}
	}
	return FoldBlocked(entries), nil
}

// foldedLabels is how many of the entries that are folded into one it names.
const foldedLabels = 8

// FoldBlocked makes one entry of neighbours that were blocked for the same reason.
// After an early failure they would otherwise bury it.
func FoldBlocked(entries []Entry) []Entry {
	var folded []Entry
	for len(entries) > 0 {
		first, labels := entries[0], []string{entries[0].Label}
		for _, next := range entries[1:] {
			if first.Word != WordBlocked || next.Word != WordBlocked || next.Section != first.Section || !slices.Equal(next.Notes, first.Notes) {
				break
			}
			labels = append(labels, next.Label)
		}
		if len(labels) > 1 {
			first = Entry{Section: first.Section, Word: WordBlocked, Label: Some(labels, foldedLabels), Notes: first.Notes}
		}
		folded, entries = append(folded, first), entries[len(labels):]
	}
	return folded
}

// NotAuditable returns one entry for each reason why resources could not be audited, on whichever hosts.
// They are kept apart from the groups, so that an audit of a fleet with commands can still be short.
func (d *Digest) NotAuditable(r *Run) ([]Entry, error) {
	type reason struct {
		notes, labels []string
		hasLabel      map[string]bool
		hosts         map[string]bool
	}
	var reasons []*reason
	byText, byID := map[string]*reason{}, map[EntryID]*reason{}
	for _, e := range r.Executions {
		for _, id := range d.taken[e].NotAuditable {
			if byID[id] == nil {
				entry, err := d.Entry(id)
				if err != nil {
					return nil, err
				}
				text := strings.Join(entry.Notes, "\n")
				if byText[text] == nil {
					byText[text] = &reason{notes: entry.Notes, hasLabel: map[string]bool{}, hosts: map[string]bool{}}
					reasons = append(reasons, byText[text])
				}
				why := byText[text]
				if byID[id] = why; !why.hasLabel[entry.Label] {
					why.hasLabel[entry.Label], why.labels = true, append(why.labels, entry.Label)
				}
			}
			byID[id].hosts[e.Target.Host] = true
		}
	}
	entries := make([]Entry, len(reasons))
	for i, why := range reasons {
		entries[i] = Entry{Word: WordNotAuditable, Label: Some(why.labels, foldedLabels), Type: "on " + Plural(len(why.hosts), "host"), Notes: why.notes}
	}
	return entries, nil
}
