package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/stream"
)

// Verdict says in one word how an execution or a host fared. The lower, the more attention it needs.
type Verdict int

// The verdicts, the worst first.
const (
	Indeterminate Verdict = iota
	Failed
	// Unreachable is for a host that could not be reached or trusted, or lacks what Sinter needs.
	Unreachable
	NotRun
	Drifted
	Changed
	// Unconfirmed is for a host with no certain change, but with something that is not ok.
	Unconfirmed
	OK

	// Verdicts is how many there are.
	Verdicts
)

// Label words a verdict, to follow a number of hosts.
func (v Verdict) Label(mode stream.Mode) string {
	switch {
	case mode == stream.ModePlan && v == Changed:
		return "would change"
	case mode == stream.ModePlan && v == Unconfirmed:
		return "may change"
	}
	return [Verdicts]string{"indeterminate", "failed", "unreachable", "not run", "drifted", "changed", "unconfirmed", "ok"}[v]
}

// judge looks at the entries as well as the status, so that a host never seems better than its results.
func (e *Execution) judge() Verdict {
	verdict := OK
	switch code := e.Code(); {
	case e.Is(stream.StatusNotRun):
		return NotRun
	case code == exit.Indeterminate:
		return Indeterminate
	case code == exit.Connect:
		return Unreachable
	case code == exit.Drift:
		verdict = Drifted
	case code != exit.OK:
		return Failed
	}
	for _, entry := range e.Entries {
		switch {
		case entry.Quiet(), entry.Word == WordNotAuditable, entry.Word == WordUnmanaged:
		case entry.Word == WordIndet, entry.Word == WordError:
			return Indeterminate
		case entry.Word == WordFailed:
			verdict = min(verdict, Failed)
		case entry.Word == WordDrift:
			verdict = min(verdict, Drifted)
		case entry.Word == WordChanged, entry.Section == Handlers && entry.Word == WordOK:
			verdict = min(verdict, Changed)
		default:
			verdict = min(verdict, Unconfirmed)
		}
	}
	return verdict
}

// Host is all of a closed run's executions on one host.
type Host struct {
	Name       string
	Executions []*Execution
	// Verdict is the worst of theirs.
	Verdict Verdict
}

// Summary sums up a closed run.
type Summary struct {
	// Hosts and Recipes are in the order of their first executions.
	Hosts   []*Host
	Recipes []string
	// Title names the bundle, or else the recipes.
	Title string
	// ByVerdict counts hosts, and Counts resources.
	ByVerdict [Verdicts]int
	Counts    Counts
	// Status is that of an execution that has the run's exit code, or "error" if none has.
	Status stream.Status
	// Headline answers in one sentence how the run went.
	Headline string
}

// Summarize sums up a closed run in which a host stage ran.
func (r *Run) Summarize() Summary {
	s := Summary{Counts: Counts{}}
	hosts, code := map[string]*Host{}, r.Code()
	for _, e := range r.Executions {
		h := hosts[e.Target.Host]
		if h == nil {
			h = &Host{Name: e.Target.Host, Verdict: OK}
			hosts[h.Name], s.Hosts = h, append(s.Hosts, h)
		}
		h.Executions, h.Verdict = append(h.Executions, e), min(h.Verdict, e.Verdict)
		if !slices.Contains(s.Recipes, e.Target.Recipe) {
			s.Recipes = append(s.Recipes, e.Target.Recipe)
		}
		for word, n := range e.Counts {
			s.Counts[word] += n
		}
		if e.Code() == code && (s.Status == "" || s.Status == stream.StatusNotRun) {
			s.Status = e.Outcome.Status
		}
	}
	switch {
	case s.Status != "":
	case code == exit.OK: // a share with no host
		s.Status = statusesOf[r.Mode][0]
	default:
		s.Status = stream.StatusError
	}
	for _, h := range s.Hosts {
		s.ByVerdict[h.Verdict]++
	}
	s.Title = strings.Join(s.Recipes, ", ")
	if r.Invocation != nil && r.Invocation.Bundle != nil {
		s.Title = r.Invocation.Bundle.Name
	}
	s.Headline = r.headline(s)
	return s
}

var nothingToReport = map[string]string{
	"plan": "Nothing to change", "apply": "Nothing changed", "revert": "Nothing reverted", "audit": "No drift",
}

func (r *Run) headline(s Summary) string {
	hosts := Plural(len(s.Hosts), "host")
	var parts []string
	for v := range OK {
		switch n := s.ByVerdict[v]; {
		case n == 0:
		case len(parts) == 0 && n == len(s.Hosts):
			parts = append(parts, hosts+" "+v.Label(r.Mode))
		case len(parts) == 0:
			parts = append(parts, fmt.Sprintf("%d of %s %s", n, hosts, v.Label(r.Mode)))
		default:
			parts = append(parts, fmt.Sprintf("%d %s", n, v.Label(r.Mode)))
		}
	}
	switch {
	case len(r.Errors) > 0 && len(parts) > 0:
		return "The run did not end properly: " + strings.Join(parts, ", ")
	case len(r.Errors) > 0:
		return "The run did not end properly"
	case len(parts) == 0:
		return nothingToReport[r.Command()] + " on " + hosts
	}
	return strings.Join(parts, ", ")
}
