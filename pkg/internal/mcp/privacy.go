package mcp

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/stream"
)

const hidden = "[hidden]"

// privacyFilter takes a target's address, user and key paths out of text.
type privacyFilter struct{ pattern *regexp.Regexp }

// socket matches an address and port as package net prints them, which is how the address behind a name would show.
const socket = `\b\d{1,3}(?:\.\d{1,3}){3}:\d+|\[[[:xdigit:]:.]+(?:%\w+)?\]:\d+`

func newPrivacyFilter(s *stream.SSH) privacyFilter {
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
	return privacyFilter{regexp.MustCompile(strings.Join(choices, "|"))}
}

func boundary(edge byte) string {
	if edge == '_' || '0' <= edge && edge <= '9' || 'a' <= edge|0x20 && edge|0x20 <= 'z' {
		return `\b`
	}
	return ""
}

func (f privacyFilter) text(s string) string { return f.pattern.ReplaceAllLiteralString(s, hidden) }

func (f privacyFilter) reason(s *string) *string {
	if s == nil {
		return nil
	}
	return new(f.text(*s))
}

func (f privacyFilter) explanation(e stream.Explanation) stream.Explanation {
	return stream.Explanation{Cause: f.text(e.Cause), Output: f.text(e.Output)}
}

func (f privacyFilter) notes(notes []string) []string {
	notes = slices.Clone(notes)
	for i := range notes {
		notes[i] = f.text(notes[i])
	}
	return notes
}

func (f privacyFilter) differences(all []stream.Difference) []stream.Difference {
	all = slices.Clone(all)
	for i := range all {
		all[i].Observed, all[i].Desired = f.text(all[i].Observed), f.text(all[i].Desired)
	}
	return all
}

// record filters the fields that can hold what a host said. Ids and the
// contract's own words stay as they are, even for a user called "file".
func (f privacyFilter) record(record stream.Record) stream.Record {
	switch r := record.(type) {
	case stream.Facts:
		r.Hostname = f.text(r.Hostname)
		return r
	case stream.Result:
		r.Reason, r.Notes, r.Changes = f.reason(r.Reason), f.notes(r.Notes), f.differences(r.Changes)
		r.Name, r.Explanation = f.text(r.Name), f.explanation(r.Explanation)
		if r.Diff != nil && r.Diff.Type == stream.DiffSummary {
			r.Diff = &stream.Diff{Type: stream.DiffSummary, Current: f.text(r.Diff.Current), Desired: f.text(r.Diff.Desired)}
		}
		return r
	case stream.Finding:
		r.Reason, r.Notes, r.Details = f.reason(r.Reason), f.notes(r.Notes), f.differences(r.Details)
		r.Name, r.Explanation = f.text(r.Name), f.explanation(r.Explanation)
		return r
	case stream.Unmanaged:
		r.Things = slices.Clone(r.Things)
		for i := range r.Things {
			r.Things[i].Subject = f.text(r.Things[i].Subject)
		}
		return r
	case stream.Warning:
		r.Message = f.text(r.Message)
		return r
	case stream.Reload:
		r.Reason = f.reason(r.Reason)
		return r
	case stream.Outcome:
		r.Reason = f.text(r.Reason)
		return r
	}
	return record
}
