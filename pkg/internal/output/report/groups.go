package report

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// Outline is equal for executions of a recipe in which everything had the same
// status, whatever the diffs and reasons. It is empty for one with nothing to show.
func (d *Digest) Outline(e *Execution) string {
	if t := d.taken[e]; t.NotAuditable != nil || !d.isClean(e) {
		return e.signature(t.statuses[:])
	}
	return ""
}

// isClean looks at the findings too, since what is unmanaged leaves the verdict as it is.
func (d *Digest) isClean(e *Execution) bool {
	return e.Verdict == OK && e.Remarks() == nil && d.taken[e].Findings == nil
}

// signature hashes how an execution ended, with its findings in some form.
// An error's message is no part of it, since that nearly always names its host.
func (e *Execution) signature(findings []byte) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%x %q %q %d %q", findings, e.Target.Recipe, e.Outcome.Status, e.Code(), e.Remarks()))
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
		if d.isClean(e) {
			continue
		}
		signature := e.signature(fmt.Append(nil, d.taken[e].Findings))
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
