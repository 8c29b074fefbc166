package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sinter/sinter/pkg/stream"
)

// reportMarkup is text from a host that each format must show as it is.
const reportMarkup = "</script></summary><img src=x onerror=\"document.title='ran'\"> @everyone #12 | `` ``` **b** [l](http://a.test) &amp; \\|"

// reportStream builds the stream of a run that never took place.
type reportStream struct {
	request, ran []stream.Record
}

func newReportStream(mode stream.Mode) *reportStream {
	run := stream.Run{Mode: mode, ID: "20260314T020507Z-5f3a9c1e", Started: time.Date(2026, 3, 14, 2, 5, 7, 0, time.UTC)}
	return &reportStream{
		request: []stream.Record{stream.Begin{Version: stream.Version}, stream.Invocation{Inventory: "hosts.yaml"}},
		ran:     []stream.Record{run},
	}
}

func (s *reportStream) host(recipe, name string) stream.Execution {
	e := stream.Execution{Recipe: recipe, Host: name}
	s.request = append(s.request, stream.Target{Execution: e, SSH: &stream.SSH{Address: name + ".test", Port: 22, User: "ops"}})
	return e
}

func (s *reportStream) add(records ...stream.Record) { s.ran = append(s.ran, records...) }

func (s *reportStream) text(t *testing.T) string {
	var text strings.Builder
	w := stream.NewWriter(&text)
	for _, r := range append(append(s.request, s.ran...), stream.End{}) {
		if err := w.Write(r); err != nil {
			t.Fatal(err)
		}
	}
	return text.String()
}

func reportResult(e stream.Execution, id, kind, subject string) stream.Result {
	return stream.Result{
		Execution: e, Subject: stream.Subject{ID: id, Type: kind, Name: subject}, Disposition: stream.Normal,
		Effect: stream.Effect{Executed: stream.Succeeded, Change: stream.ChangeNone},
	}
}

const reportLongID = "customers/north-europe/a-shop-with-a-rather-long-name/frontend/virtual-host-configuration-"

// reportBadNight is an apply of 40 resources on 200 hosts, in which the hosts with trouble come last.
// Up to web019 they change, web190 fails and is reverted, web191 fails in a
// handler, web192 cannot be reached, and the rest after it are not run.
func reportBadNight(t *testing.T) string {
	s := newReportStream(stream.ModeApply)
	s.add(stream.Warning{Message: `the var "legacy_port" is never used`, File: "site.yaml", Line: 12, Column: 3})
	for h := range 200 {
		e := s.host("site", fmt.Sprintf("web%03d", h))
		end := stream.Outcome{Execution: e, Status: stream.StatusSuccess, DurationMS: 1500}
		switch {
		case h == 192:
			end.Status, end.Error = stream.StatusError, &stream.Failure{Class: stream.ClassConnect, Message: "cannot connect to web192.test:22: " + reportMarkup}
		case h > 192:
			end = stream.Outcome{Execution: e, Status: stream.StatusNotRun, Reason: "site @ web192 failed with exit 3"}
		default:
			s.add(stream.Facts{Execution: e, Hostname: e.Host, OSName: "Debian GNU/Linux", OSFamily: "debian", OSVersion: "12", Arch: "x86_64"})
			s.badNightOn(e, h, &end)
		}
		s.add(end)
	}
	return s.text(t)
}

func (s *reportStream) badNightOn(e stream.Execution, h int, end *stream.Outcome) {
	changes := h < 20 || h >= 190
	conf := reportResult(e, "app-config", "template", "/etc/app/app.conf")
	if changes {
		conf.Change = stream.ChangeChanged
		conf.Diff = &stream.Diff{Type: stream.DiffText, Removed: []string{"workers = 2"}, Added: []string{"workers = 8"},
			Unified: []string{"@@ -1,3 +1,3 @@", " [server]", "-workers = 2", "+workers = 8", " timeout = 30"}}
	}
	migrate := reportResult(e, "migrate", "command", "")
	migrate.DurationMS = int64(400 + h)
	if h == 190 {
		migrate.Executed, migrate.Change, migrate.Reason = stream.Failed, stream.ChangePossible, new("/opt/app/migrate exited with code 1")
		migrate.Output = "applying 0042_orders\n" + reportMarkup + "\n" + strings.Repeat("long", 60) + "-the-end"
	}
	s.add(conf)
	for i := range 39 {
		r := reportResult(e, fmt.Sprint("file", i), "file", fmt.Sprintf("/srv/data/part%d.txt", i))
		switch {
		case i < 2:
			if r.ID = fmt.Sprint(reportLongID, i); h == 5 {
				r.Change, r.Diff = stream.ChangeChanged, &stream.Diff{Type: stream.DiffText, Added: []string{reportMarkup}}
			}
		case i == 20:
			r = migrate
		case i > 20 && h == 190:
			r.Executed, r.Disposition, r.Reason = stream.NotRun, stream.BlockedByFailFast, new("an earlier resource failed")
		}
		s.add(r)
	}
	restart := stream.HandlerResult{Execution: e, ID: "restart-app", Service: "app", Action: "restart", State: "Succeeded"}
	switch {
	case h == 190:
		conf.Diff = nil
		s.add(stream.Reverted{Result: conf})
		end.Status, end.HandlersPending = stream.StatusApplyFailed, []string{"restart-app"}
	case h == 191:
		restart.State, restart.Reason, end.Status = "Failed", new("app.service did not start"), stream.StatusApplyFailed
		fallthrough
	case changes:
		s.add(restart)
	}
}
