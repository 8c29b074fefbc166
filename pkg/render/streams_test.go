package render

import (
	"bytes"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/output/terminal"
	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

var (
	web01 = stream.Execution{Recipe: "site", Host: "web01"}
	web02 = stream.Execution{Recipe: "site", Host: "web02"}
	web03 = stream.Execution{Recipe: "site", Host: "web03"}

	planning = stream.Run{Mode: stream.ModePlan}
	applying = stream.Run{Mode: stream.ModeApply}
	auditing = stream.Run{Mode: stream.ModeAudit}
)

type records = []stream.Record

// cut returns a stream that has no end record.
func cut(t *testing.T, all ...stream.Record) string {
	t.Helper()
	var text strings.Builder
	w := stream.NewWriter(&text)
	for _, r := range append(records{stream.Begin{Version: stream.Version}}, all...) {
		if err := w.Write(r); err != nil {
			t.Fatal(err)
		}
	}
	return text.String()
}

func whole(t *testing.T, all ...stream.Record) string {
	t.Helper()
	return cut(t, append(all, stream.End{})...)
}

func target(e stream.Execution) stream.Target {
	return stream.Target{Execution: e, SSH: &stream.SSH{Address: e.Host + ".test", Port: 22, User: "ops"}}
}

func facts(e stream.Execution) stream.Facts {
	return stream.Facts{Execution: e, Hostname: e.Host, OSName: "Debian", OSFamily: "debian", OSVersion: "12", Arch: "x86_64"}
}

func result(e stream.Execution, id string, executed stream.Executed, change stream.Change) stream.Result {
	return stream.Result{
		Execution: e, Subject: stream.Subject{ID: id, Type: "file", Origin: "site.yaml:3"}, Disposition: stream.Normal,
		Effect: stream.Effect{Executed: executed, Change: change, Verification: stream.VerificationNotPerformed},
	}
}

func outcome(e stream.Execution, status stream.Status) stream.Outcome {
	return stream.Outcome{Execution: e, Status: status}
}

func refused(e stream.Execution) stream.Outcome {
	return stream.Outcome{Execution: e, Status: stream.StatusError, Error: &stream.Failure{Class: stream.ClassConnect, Message: "cannot connect: refused"}}
}

type rendered struct {
	code           int
	stdout, stderr string
}

func renderAs(options usage.Output, in string) rendered {
	var out, errs bytes.Buffer
	code := render(options, strings.NewReader(in), terminal.Output{Writer: &out}, terminal.Output{Writer: &errs}, nil)
	return rendered{code, out.String(), errs.String()}
}

var (
	asText     = usage.Output{Format: "text"}
	asVerbose  = usage.Output{Format: "text", Verbose: true}
	asJSON     = usage.Output{Format: "json"}
	asHTML     = usage.Output{Format: "html"}
	asChanges  = usage.Output{Format: "text", Changes: true}
	asMarkdown = usage.Output{Format: "markdown"}

	everyForm = []usage.Output{asText, asVerbose, asJSON, asHTML, asChanges, asMarkdown}
)

func (r rendered) want(t *testing.T, want rendered) {
	t.Helper()
	if r != want {
		t.Errorf("got exit %d\n%s\nstderr:\n%s\nwant exit %d\n%s\nstderr:\n%s", r.code, r.stdout, r.stderr, want.code, want.stdout, want.stderr)
	}
}

// fleet is an apply on three hosts, of which the second is down. Its last records are the host stage's, one list a host.
func fleet(run stream.Run) (head records, hosts []records) {
	head = records{
		stream.Invocation{Inventory: "hosts.yaml"},
		stream.Selection{Recipe: "site", Path: "site.yaml", Hosts: []stream.HostMatch{
			{Name: "db"},
			{Name: "web01", Selected: true, Reasons: []string{"group:web"}},
			{Name: "web02", Selected: true, Reasons: []string{"group:web"}},
			{Name: "web03", Selected: true, Reasons: []string{"host:web03", "group:web"}},
		}},
	}
	for _, e := range []stream.Execution{web01, web02, web03} {
		head = append(head, target(e), stream.Backup{Execution: e, Paths: []string{"/etc/motd"}})
	}
	backup := stream.BackupResult{Execution: web01, Status: "completed", RunID: new("r1"), Directory: new("/b/r1"), Entries: []stream.BackupEntry{
		{Path: "/etc/motd", Status: "backed_up", Kind: new("file"), Destination: new("/b/r1/etc/motd")},
	}}
	return append(head, run), []records{
		{stream.Start{Execution: web01}, facts(web01), backup, result(web01, "motd", stream.Succeeded, stream.ChangeChanged), outcome(web01, stream.StatusSuccess)},
		{stream.Start{Execution: web02}, refused(web02)},
		{stream.Outcome{Execution: web03, Status: stream.StatusNotRun, Reason: "site @ web02 failed"}},
	}
}
