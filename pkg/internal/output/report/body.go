package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sinter/sinter/pkg/internal/syntax/address"
	"github.com/sinter/sinter/pkg/stream"
)

// Body is the bulk of an [Execution]. It is dropped once the format has taken it.
type Body struct {
	// Entries says in words what the records below say, in the order of a report.
	// It only grows, so it can be printed while the execution goes on.
	Entries []Entry

	Results  []stream.Result
	Findings []stream.Finding
	Reloads  []stream.Reload
	Handlers []stream.HandlerResult
	Reverted []stream.Reverted

	// Unmanaged is nil unless the execution listed what no recipe declares.
	Unmanaged *stream.Unmanaged

	FactValues stream.FactValues
	// Output is that of an ad hoc command, if any came back.
	Output *stream.Output

	// Reloads happen between resources and are listed after them, so their entries are held back.
	heldReloads []Entry
	// attempts are those that no result has followed yet.
	attempts []stream.Subject
}

func (e *Execution) decode(line stream.Line) error {
	switch line.Kind {
	case stream.KindFacts:
		return line.Decode(&e.Facts)
	case stream.KindFactValues:
		return line.Decode(&e.FactValues)
	case stream.KindOutput:
		return setRecord(line, &e.Output)
	case stream.KindUnmanaged:
		if err := setRecord(line, &e.Unmanaged); err != nil {
			return err
		}
		for _, stray := range e.Unmanaged.Things {
			e.add(Entry{Section: Unmanaged, Word: WordUnmanaged, Label: stray.Subject, Type: stray.Sort, Subject: stray.Status})
		}
	case stream.KindBackupResult:
		return setRecord(line, &e.Backup)
	case stream.KindAttempt:
		var attempt stream.Attempt
		err := line.Decode(&attempt)
		e.settle(attempt.Subject) // a retry is the same attempt
		e.attempts = append(e.attempts, attempt.Subject)
		return err
	case stream.KindResult:
		if e.run.Mode == stream.ModeAudit {
			return appendRecord(line, &e.Findings, redactFinding, func(f *stream.Finding) { e.add(findingEntry(f, e.run.Context)) })
		}
		return appendRecord(line, &e.Results, func(r *stream.Result) { e.addResult(Resources, r) })
	case stream.KindReverted:
		return appendRecord(line, &e.Reverted, func(r *stream.Reverted) { e.addResult(Reverted, &r.Result) })
	case stream.KindReload:
		return appendRecord(line, &e.Reloads, redactReload, func(r *stream.Reload) {
			e.settle(stream.Subject{Type: stream.AttemptReload})
			e.heldReloads = append(e.heldReloads, reloadEntry(r))
		})
	case stream.KindHandlerResult:
		return appendRecord(line, &e.Handlers, e.redactHandler, func(h *stream.HandlerResult) {
			e.settle(stream.Subject{Type: stream.AttemptHandler, ID: h.ID})
			e.add(handlerEntry(h))
		})
	}
	return nil
}

func (e *Execution) addResult(section Section, r *stream.Result) {
	redactResult(r)
	e.settle(r.Subject)
	entry := resultEntry(r, e.run.Revert || section == Reverted, e.run.Context)
	entry.Section = section
	e.add(entry)
}

// add appends an entry. The reloads so far go before the first one that is not a resource.
func (e *Execution) add(entry Entry) {
	if entry.Section != Resources && (len(e.Entries) == 0 || e.Entries[len(e.Entries)-1].Section == Resources) {
		e.releaseReloads()
	}
	e.Entries = append(e.Entries, entry.escaped())
}

func (e *Execution) releaseReloads() {
	for _, entry := range e.heldReloads {
		e.Entries = append(e.Entries, entry.escaped())
	}
	e.heldReloads = nil
}

// settle notes that an attempt has had its result.
func (e *Execution) settle(s stream.Subject) {
	e.attempts = slices.DeleteFunc(e.attempts, func(a stream.Subject) bool {
		return a.ID == s.ID && a.Type == s.Type && label(a) == label(s)
	})
}

// reportInFlight adds an entry for each attempt that had no result, and returns their labels.
func (e *Execution) reportInFlight() (labels []string) {
	reported := map[string]bool{}
	for _, r := range e.Results {
		reported[label(r.Subject)] = true
	}
	for _, s := range e.attempts {
		entry := Entry{Word: WordIndet, Label: label(s), Type: s.Type, Subject: s.Name}
		entry.Notes = prose("reason", "it was in flight when the stream stopped: look at the host before you apply again")
		switch {
		case s.Type == stream.AttemptHandler:
			entry.Section = Handlers
		case s.Type == stream.AttemptReload:
			entry.Section, entry.Label = Reloads, reloadLabel
		case reported[entry.Label]:
			entry.Section = Reverted
		}
		e.add(entry)
		labels = append(labels, entry.Label)
	}
	e.InFlight = e.attempts
	return labels
}

// VarLines gives each var with its value and where that came from.
func (e *Execution) VarLines() []string {
	var lines []string
	for _, deferred := range e.vars {
		var record stream.Vars
		line, err := e.run.recall(deferred)
		if err == nil {
			err = line.Decode(&record)
		}
		if err != nil {
			return []string{err.Error()}
		}
		for _, v := range record.Vars {
			// A var has a value or an expression, which only the host can work out.
			shown := string(v.Value) + string(v.Expression)
			if v.Sensitive || v.Secret != "" {
				shown = redactedText
			}
			lines = append(lines, fmt.Sprintf("%s = %s (from %s)", address.Scope(record.Scope).ID(v.Name), shown, cmp.Or(v.From, "recipe")))
		}
	}
	return lines
}

// FactsLine describes the host, if the execution reached it.
func (e *Execution) FactsLine() string {
	f := e.Facts
	if f.Execution == (stream.Execution{}) {
		return ""
	}
	return fmt.Sprintf("hostname=%s os=%s family=%s version=%s arch=%s", f.Hostname, f.OSName, f.OSFamily, f.OSVersion, f.Arch)
}

// BackupLines describes the backup step, if the execution reached it.
func (e *Execution) BackupLines() []string {
	if e.Backup == nil {
		return nil
	}
	var lines []string
	for _, entry := range e.Backup.Entries {
		line := fmt.Sprintf("BACKUP %s [%s]", entry.Path, entry.Status)
		if entry.Destination != nil {
			line += " -> " + *entry.Destination
		}
		lines = append(lines, line)
	}
	return lines
}

// Remarks returns the lines that concern the whole of an ended execution, such as why it was not run.
func (e *Execution) Remarks() []string {
	switch {
	case e.Outcome.Reason == "":
		return nil
	case e.Is(stream.StatusNotRun):
		return prose("reason", e.Outcome.Reason)
	}
	return prose("note", e.Outcome.Reason)
}
