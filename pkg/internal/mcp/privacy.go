package mcp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/stream"
)

const hidden = "[hidden]"

// veil takes a target's address, user and key paths out of text.
type veil struct{ pattern *regexp.Regexp }

// socket matches an address and port as package net prints them, which is how the address behind a name would show.
const socket = `\b\d{1,3}(?:\.\d{1,3}){3}:\d+|\[[[:xdigit:]:.]+(?:%\w+)?\]:\d+`

func newVeil(s *stream.SSH) veil {
	// Cloud images name a host after its address: ip-10-0-0-11.
	dashed := strings.ReplaceAll(s.Address, ".", "-")
	private := append([]string{s.Address, strings.ToLower(s.Address), dashed, s.User, s.KnownHosts}, s.IdentityFiles...)
	slices.SortFunc(private, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	choices := []string{socket}
	for _, text := range private {
		if text != "" {
			// Whole words only: the user "app" is not part of "happy".
			choices = append(choices, boundary(text[0])+regexp.QuoteMeta(text)+boundary(text[len(text)-1]))
		}
	}
	return veil{regexp.MustCompile(strings.Join(choices, "|"))}
}

func boundary(edge byte) string {
	if edge == '_' || '0' <= edge && edge <= '9' || 'a' <= edge|0x20 && edge|0x20 <= 'z' {
		return `\b`
	}
	return ""
}

func (v veil) text(s string) string { return v.pattern.ReplaceAllLiteralString(s, hidden) }

func (v veil) reason(s *string) *string {
	if s == nil {
		return nil
	}
	return new(v.text(*s))
}

func (v veil) explanation(e stream.Explanation) stream.Explanation {
	return stream.Explanation{Cause: v.text(e.Cause), Output: v.text(e.Output)}
}

func (v veil) notes(notes []string) []string {
	notes = slices.Clone(notes)
	for i := range notes {
		notes[i] = v.text(notes[i])
	}
	return notes
}

func (v veil) differences(all []stream.Difference) []stream.Difference {
	all = slices.Clone(all)
	for i := range all {
		all[i].Observed, all[i].Desired = v.text(all[i].Observed), v.text(all[i].Desired)
	}
	return all
}

// record veils the fields that can hold what a host said. Ids and the
// contract's own words stay as they are, even for a user called "file".
func (v veil) record(record stream.Record) stream.Record {
	switch r := record.(type) {
	case stream.Facts:
		r.Hostname = v.text(r.Hostname)
		return r
	case stream.Result:
		r.Reason, r.Notes, r.Changes = v.reason(r.Reason), v.notes(r.Notes), v.differences(r.Changes)
		r.Name, r.Explanation = v.text(r.Name), v.explanation(r.Explanation)
		if r.Diff != nil && r.Diff.Type == stream.DiffSummary {
			r.Diff = &stream.Diff{Type: stream.DiffSummary, Current: v.text(r.Diff.Current), Desired: v.text(r.Diff.Desired)}
		}
		return r
	case stream.Finding:
		r.Reason, r.Notes, r.Details = v.reason(r.Reason), v.notes(r.Notes), v.differences(r.Details)
		r.Name, r.Explanation = v.text(r.Name), v.explanation(r.Explanation)
		return r
	case stream.Warning:
		r.Message = v.text(r.Message)
		return r
	case stream.Reload:
		r.Reason = v.reason(r.Reason)
		return r
	case stream.Outcome:
		r.Reason = v.text(r.Reason)
		return r
	}
	return record
}
