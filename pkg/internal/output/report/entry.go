package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/address"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/stream"
)

// Entry is one resource, reload or handler as people read it. Each of its
// strings is one line, in which control characters are spelled out.
type Entry struct {
	Section Section `json:"section,omitempty"`
	// Word is empty for a pending handler.
	Word Word `json:"word,omitempty"`
	// Label identifies the entry within its execution.
	Label string `json:"label"`
	Type  string `json:"type,omitempty"`
	// Subject is the path, package, unit or account.
	Subject string `json:"subject,omitempty"`
	// Remark holds the finer points of the status, which only the text shows.
	Remark string `json:"remark,omitempty"`

	// These four are shown below the first line, in this order.
	Details []string `json:"details,omitempty"`
	Diff    []string `json:"diff,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	Output  []string `json:"output,omitempty"`

	// DurationMS is no part of what makes two entries the same.
	DurationMS int64 `json:"-"`
}

// Section is the title of a part of an execution's report.
type Section string

// The sections. That of the resources comes first, and has no title.
const (
	Resources       Section = ""
	Reloads         Section = "manager reloads (systemd daemon-reload)"
	Handlers        Section = "handlers"
	Reverted        Section = "reverted"
	PendingHandlers Section = "pending handlers"
	Unmanaged       Section = "in no recipe"
)

const reloadLabel = "daemon-reload"

// Quiet says that the entry is a resource that was already right, or was skipped.
func (e Entry) Quiet() bool { return e.Section == Resources && e.Word.Quiet() }

// Lines returns all that is shown below the entry's first line.
func (e Entry) Lines() []string {
	lines := slices.Concat(e.Details, e.Diff, e.Notes)
	if len(e.Output) > 0 {
		lines = append(append(lines, "output:"), prefixed("  ", e.Output)...)
	}
	return lines
}

func (e Entry) escaped() Entry {
	for _, s := range []*string{&e.Label, &e.Type, &e.Subject, &e.Remark} {
		*s = text.Escape(*s)
	}
	for _, lines := range [][]string{e.Details, e.Diff, e.Notes, e.Output} {
		for i := range lines {
			lines[i] = text.Escape(lines[i])
		}
	}
	if e.Subject == e.Label {
		e.Subject = ""
	}
	return e
}

func resultEntry(r *stream.Result, undoing, context bool) Entry {
	entry := Entry{
		Word: effectWord(r.Effect), Label: label(r.Subject), Type: r.Type, Subject: r.Name,
		Remark: "known/" + string(r.Disposition), DurationMS: r.DurationMS,
	}
	if r.Unknown {
		entry.Remark = "un" + entry.Remark
	}
	switch {
	case r.Disposition == stream.SkippedByCondition:
		entry.Word = WordSkip
	case r.Disposition == stream.GuardSatisfied:
		entry.Word = WordGuard
	case r.Disposition == stream.BlockedByDependency, r.Disposition == stream.BlockedByFailFast:
		entry.Word = WordBlocked
	case undoing && entry.Word == WordOK && r.Executed == stream.NotRun:
		entry.Word = WordNotRun
	}
	entry.showDiff(r.Diff, context)
	if d := r.Details; d != nil && r.Change != stream.ChangeNone {
		entry.Notes = append(entry.Notes, fmt.Sprintf("action: %s (%s)", d.Action, d.Manager))
	}
	entry.explain(r.Reason, r.Explanation, r.Notes)
	return entry
}

var findingWords = map[stream.Compliance]Word{
	stream.Compliant: WordPass, stream.Drift: WordDrift, stream.NotAuditable: WordNotAuditable, stream.NotApplicable: WordNotApplicable,
}

// treeDimensions list the entries of a tree. They read as they do in a plan.
var treeDimensions = []string{"add", "change", "remove"}

func findingEntry(f *stream.Finding, context bool) Entry {
	entry := Entry{Word: cmp.Or(findingWords[f.Status], WordError), Label: label(f.Subject), Type: f.Type, Subject: f.Name}
	for _, d := range f.Details {
		line := fmt.Sprintf("%s: observed=%s desired=%s", d.Dimension, d.Observed, d.Desired)
		switch {
		case d.Dimension == contentDimension && f.Diff != nil && f.Diff.Type == stream.DiffText:
			line = "content: differs (- on the host, + in the recipe)"
		case f.Sensitive, !slices.Contains(treeDimensions, d.Dimension):
		case d.Dimension == "change" && d.Desired != "":
			line = fmt.Sprintf("%s: %s (%s)", d.Dimension, d.Observed, d.Desired)
		default:
			line = d.Dimension + ": " + d.Observed
		}
		entry.Details = append(entry.Details, line)
	}
	entry.showDiff(f.Diff, context)
	entry.explain(f.Reason, f.Explanation, f.Notes)
	return entry
}

func reloadEntry(r *stream.Reload) Entry {
	entry := Entry{Section: Reloads, Word: effectWord(r.Effect), Label: reloadLabel, Type: r.Phase, Remark: "trigger=" + r.Trigger}
	if entry.Word == WordOK && r.Executed == stream.NotRun {
		entry.Word = WordNotRun
	}
	if len(r.Causes) > 0 {
		entry.Remark += " causes=" + strings.Join(r.Causes, ",")
	}
	if r.Consumer != nil {
		entry.Remark += " consumer=" + *r.Consumer
	}
	entry.explain(r.Reason, stream.Explanation{}, nil)
	return entry
}

var handlerWords = map[string]Word{"NotRun": WordNotRun, "Succeeded": WordOK, "Failed": WordFailed}

func handlerEntry(h *stream.HandlerResult) Entry {
	entry := Entry{
		Section: Handlers, Word: cmp.Or(handlerWords[h.State], WordIndet), Label: h.ID,
		Type: strings.TrimSpace(h.Action + " " + h.Service), Remark: h.State,
	}
	entry.explain(h.Reason, h.Explanation, nil)
	return entry
}

func (e *Entry) showDiff(d *stream.Diff, context bool) {
	switch {
	case d == nil:
	case d.Type == stream.DiffRedacted:
		e.Details = append(e.Details, "diff: "+redactedText)
	case d.Type == stream.DiffSummary:
		e.Details = slices.Concat(e.Details, prose("current", d.Current), prose("desired", d.Desired))
	case context && len(d.Unified) > 0:
		e.Diff = slices.Clone(d.Unified)
	case NamesFile(d.Unified, 0):
		e.Diff = withoutContext(d.Unified)
	default:
		e.Diff = append(prefixed("- ", d.Removed), prefixed("+ ", d.Added)...)
	}
}

const fileMark = "+++ "

// NamesFile reports whether line i of a unified diff opens the part of one file, as in the diff of a tree.
func NamesFile(lines []string, i int) bool {
	return i+1 < len(lines) && strings.HasPrefix(lines[i], fileMark+"/") && strings.HasPrefix(lines[i+1], "@@")
}

// withoutContext keeps the lines that differ, below the names of their files.
func withoutContext(unified []string) (lines []string) {
	for i, line := range unified {
		if NamesFile(unified, i) {
			lines = append(lines, "in "+line[len(fileMark):]+":")
		} else if strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") {
			lines = append(lines, line[:1]+" "+line[1:])
		}
	}
	return lines
}

func (e *Entry) explain(reason *string, why stream.Explanation, notes []string) {
	said := ""
	if reason != nil {
		said = *reason
		if rest, repeated := strings.CutSuffix(said, ": "+why.Output); repeated {
			said = rest
		}
		e.Notes = append(e.Notes, prose("reason", said)...)
	}
	if !strings.Contains(said, why.Cause) {
		e.Notes = append(e.Notes, prose("cause", why.Cause)...)
	}
	for _, note := range notes {
		e.Notes = append(e.Notes, prose("note", note)...)
	}
	for line := range strings.Lines(why.Output) {
		e.Output = append(e.Output, strings.TrimRight(line, "\r\n"))
	}
}

// prose indents the later lines of text, so that a command's output cannot pass for a line of ours.
func prose(title, text string) []string {
	return strings.Split(title+": "+strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n  "), "\n")
}

func prefixed(prefix string, lines []string) []string {
	all := make([]string, len(lines))
	for i, line := range lines {
		all[i] = prefix + line
	}
	return all
}

func label(s stream.Subject) string { return address.New(s.ID, s.LoopIndex).String() }
