package terminal

import (
	"bytes"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/stream"
)

var (
	web01 = stream.Execution{Recipe: "site", Host: "web01"}
	web02 = stream.Execution{Recipe: "site", Host: "web02"}
)

type follower interface {
	report.Format
	Follow(stream.Line) error
}

func asText(s Screen) follower    { return &Text{Screen: s} }
func asChanges(s Screen) follower { return &Changes{Screen: s} }

// interrupt feeds records to a format and never finishes it, as when Ctrl-C ends the process.
func interrupt(t *testing.T, open func(Screen) follower, records ...stream.Record) (run *report.Run, stdout, stderr string) {
	t.Helper()
	var in, out, errs bytes.Buffer
	w := stream.NewWriter(&in)
	for _, r := range append([]stream.Record{stream.Begin{Version: stream.Version}}, records...) {
		if err := w.Write(r); err != nil {
			t.Fatal(err)
		}
	}
	run = new(report.Run)
	format := open(Screen{Run: run, Out: Output{Writer: &out}, Err: Output{Writer: &errs}})
	run.Format = format
	if err := run.Read(&in, format.Follow); err != stream.ErrCut {
		t.Fatal(err)
	}
	return run, out.String(), errs.String()
}

func result(e stream.Execution, id string, change stream.Change) stream.Result {
	return stream.Result{
		Execution: e, Subject: stream.Subject{ID: id, Type: "file"}, Disposition: stream.Normal,
		Effect: stream.Effect{Executed: stream.Succeeded, Change: change},
	}
}

func TestAnApplyPrintsEachResultAsItArrives(t *testing.T) {
	records := []stream.Record{
		stream.Target{Execution: web01}, stream.Run{Mode: stream.ModeApply}, stream.Start{Execution: web01},
		result(web01, "a", stream.ChangeNone), result(web01, "b", stream.ChangeChanged),
		stream.HandlerResult{Execution: web01, ID: "h", Action: "reload", Service: "nginx", State: "Succeeded"},
	}
	const changed = "CHANGED  b [file] known/normal\nhandlers:\n  ok  h [reload nginx] Succeeded\n"
	if _, got, _ := interrupt(t, asText, records...); got != "== Sinter APPLY ==\nok  a [file] known/normal\n"+changed {
		t.Error(got)
	}
	if _, got, _ := interrupt(t, asChanges, records...); got != "== Sinter APPLY ==\n"+changed {
		t.Error(got)
	}
}

func fleetApply() []stream.Record {
	return []stream.Record{
		stream.Target{Execution: web01}, stream.Target{Execution: web02}, stream.Run{Mode: stream.ModeApply},
		result(web01, "a", stream.ChangeChanged), stream.Outcome{Execution: web01, Status: stream.StatusSuccess},
		stream.Start{Execution: web02}, result(web02, "same", stream.ChangeNone), result(web02, "a", stream.ChangeChanged),
	}
}

func TestAnInterruptedFleetLeavesWhatWasDoneOnEachHost(t *testing.T) {
	if _, got, _ := interrupt(t, asText, fleetApply()...); !strings.HasSuffix(got, "== site @ web02 (local) ==\n== Sinter APPLY ==\nok  same [file] known/normal\nCHANGED  a [file] known/normal\n") {
		t.Error(got)
	}
	_, stdout, stderr := interrupt(t, asChanges, fleetApply()...)
	if stdout != "" || stderr != "[site @ web01] CHANGED  a [file] known/normal\n[site @ web02] CHANGED  a [file] known/normal\n" {
		t.Errorf("stdout %q, stderr %q", stdout, stderr)
	}
}

func TestOnlyTheResultsOfOpenExecutionsAreHeld(t *testing.T) {
	run, _, _ := interrupt(t, asText, fleetApply()...)
	if ended, open := run.Find(web01), run.Find(web02); ended.Results != nil || ended.Entries != nil || len(open.Results) != 2 {
		t.Errorf("the ended execution holds %+v, and the open one %+v", ended.Body, open.Body)
	}
}
