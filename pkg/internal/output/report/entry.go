package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/stream"
)

// Entry is one resource, reload or handler as people read it, in text and on the page.
// Its text is not escaped.
type Entry struct {
	Word Word
	// Label identifies the entry within its execution, and Remark follows it on the line.
	Label, Remark string
	Lines         []string
	DurationMS    int64
}

// Word is the status that opens an [Entry].
type Word string

// The words of plan, apply and revert, then those of audit.
const (
	WordOK       Word = "ok"
	WordChanged  Word = "CHANGED"
	WordPossible Word = "POSSIBLE"
	WordFailed   Word = "FAILED"
	WordIndet    Word = "INDET"
	WordSkip     Word = "skip"
	WordGuard    Word = "guard"
	WordBlocked  Word = "blocked"
	WordUnknown  Word = "?"
	WordNotRun   Word = "not_run"

	WordPass          Word = "PASS"
	WordDrift         Word = "DRIFT"
	WordNotAuditable  Word = "NOT_AUDITABLE"
	WordNotApplicable Word = "NOT_APPLICABLE"
	WordError         Word = "ERROR"
)

// Words lists every [Word], in the order that totals show them.
var Words = []Word{
	WordOK, WordPass, WordChanged, WordDrift, WordPossible, WordUnknown, WordNotAuditable,
	WordSkip, WordGuard, WordNotApplicable, WordBlocked, WordNotRun, WordFailed, WordError, WordIndet,
}

// Section is a titled list of entries that follows an execution's resources.
type Section struct {
	Title   string
	Entries []Entry
}

// Resources returns an entry for each resource. With context, diffs are unified ones.
func (r *Run) Resources(e *Execution, context bool) []Entry {
	if r.Mode == stream.ModeAudit {
		return each(e.Findings, findingEntry)
	}
	return each(e.Results, func(result stream.Result) Entry { return resultEntry(result, r.Revert, context) })
}

// Sections returns those of an ended execution's sections that have entries.
func (e *Execution) Sections(context bool) []Section {
	var sections []Section
	add := func(title string, entries []Entry) {
		if len(entries) > 0 {
			sections = append(sections, Section{title, entries})
		}
	}
	add("manager reloads (systemd daemon-reload)", each(e.Reloads, reloadEntry))
	add("handlers", each(e.Handlers, handlerEntry))
	add("pending handlers", each(e.Outcome.HandlersPending, func(id string) Entry { return Entry{Label: id} }))
	add("reverted", each(e.Reverted, func(r stream.Reverted) Entry { return resultEntry(r.Result, true, context) }))
	return sections
}

func resultEntry(r stream.Result, undoing, context bool) Entry {
	known := "known"
	if r.Unknown {
		known = "unknown"
	}
	entry := Entry{
		Word: effectWord(r.Effect), Label: label(r.Subject), Remark: fmt.Sprintf("[%s] %s/%s", r.Type, known, r.Disposition),
		Lines: diffLines(r.Diff, context), DurationMS: r.DurationMS,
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
	if d := r.Details; d != nil && r.Change != stream.ChangeNone {
		entry.Lines = append(entry.Lines, fmt.Sprintf("action: %s (%s)", d.Action, d.Manager))
	}
	entry.explain(r.Reason, r.Notes)
	return entry
}

func effectWord(e stream.Effect) Word {
	switch {
	case e.Executed == stream.Indeterminate:
		return WordIndet
	case e.Executed == stream.Failed, e.Verification == stream.VerificationFailed:
		return WordFailed
	case e.Unknown:
		return WordUnknown
	case e.Change == stream.ChangeChanged:
		return WordChanged
	case e.Change == stream.ChangeNone:
		return WordOK
	}
	return WordPossible
}

func diffLines(d *stream.Diff, context bool) []string {
	switch {
	case d == nil:
		return nil
	case d.Type == stream.DiffRedacted:
		return []string{"diff: " + redactedText}
	case d.Type == stream.DiffSummary:
		return append(prose("current", d.Current), prose("desired", d.Desired)...)
	case context && len(d.Unified) > 0:
		return slices.Clone(d.Unified)
	}
	removed := each(d.Removed, func(line string) string { return "- " + line })
	return append(removed, each(d.Added, func(line string) string { return "+ " + line })...)
}

var findingWords = map[stream.Compliance]Word{
	stream.Compliant: WordPass, stream.Drift: WordDrift, stream.NotAuditable: WordNotAuditable, stream.NotApplicable: WordNotApplicable,
}

func findingEntry(f stream.Finding) Entry {
	entry := Entry{Word: cmp.Or(findingWords[f.Status], WordError), Label: label(f.Subject), Remark: "[" + f.Type + "]"}
	for _, d := range f.Details {
		entry.Lines = append(entry.Lines, fmt.Sprintf("%s: observed=%s desired=%s", d.Dimension, d.Observed, d.Desired))
	}
	entry.explain(f.Reason, f.Notes)
	return entry
}

func reloadEntry(r stream.Reload) Entry {
	entry := Entry{Word: effectWord(r.Effect), Label: "daemon-reload", Remark: fmt.Sprintf("[%s] trigger=%s", r.Phase, r.Trigger)}
	if entry.Word == WordOK && r.Executed == stream.NotRun {
		entry.Word = WordNotRun
	}
	if len(r.Causes) > 0 {
		entry.Remark += " causes=" + strings.Join(r.Causes, ",")
	}
	if r.Consumer != nil {
		entry.Remark += " consumer=" + *r.Consumer
	}
	entry.explain(r.Reason, nil)
	return entry
}

var handlerWords = map[string]Word{"NotRun": WordNotRun, "Succeeded": WordOK, "Failed": WordFailed}

func handlerEntry(h stream.HandlerResult) Entry {
	entry := Entry{Word: cmp.Or(handlerWords[h.State], WordIndet), Label: h.ID, Remark: fmt.Sprintf("[%s %s] %s", h.Action, h.Service, h.State)}
	entry.explain(h.Reason, nil)
	return entry
}

func (e *Entry) explain(reason *string, notes []string) {
	if reason != nil {
		e.Lines = append(e.Lines, prose("reason", *reason)...)
	}
	for _, note := range notes {
		e.Lines = append(e.Lines, prose("note", note)...)
	}
}

// prose indents the later lines of text, so that a command's output cannot pass for a line of ours.
func prose(title, text string) []string {
	return strings.Split(title+": "+strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n  "), "\n")
}

func label(s stream.Subject) string {
	if s.LoopIndex == nil {
		return s.ID
	}
	return fmt.Sprintf("%s[%d]", s.ID, *s.LoopIndex)
}
