package schedule

import (
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/target"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/memory"
	"github.com/sinter/sinter/pkg/internal/target/shell"
	"github.com/sinter/sinter/pkg/stream"
)

func TestAPanicFailsOnlyItsExecution(t *testing.T) {
	const (
		onHost  = `{"record":"target","recipe":"r","host":"HOST","run_id":"run","ssh":{"address":"HOST","port":22,"user":"u","known_hosts":"/dev/null"}}` + "\n"
		command = `{"record":"resource","recipe":"r","host":"HOST","id":"c","type":"command","with":{"program":"/bin/do"}}` + "\n"
		service = `{"record":"resource","recipe":"r","host":"HOST","id":"s","type":"service","with":{"name":"s","state":"running"}}` + "\n"
	)
	written := strings.Replace(file("/srv", "f", ""), "localhost", "HOST", 1)
	for name, c := range map[string]struct {
		mode      stream.Mode
		resources string
		code      int
		results   string
	}{
		"in a change":     {stream.ModeApply, written + command, 6, "f=succeeded c=indeterminate "},
		"before any":      {stream.ModeApply, service, 5, ""},
		"during a plan":   {stream.ModePlan, service, 4, ""},
		"during an audit": {stream.ModeAudit, service, 6, ""},
	} {
		t.Run(name, func(t *testing.T) {
			// The sound host is in the middle of its command when the other panics.
			begun, crashed := make(chan struct{}), make(chan struct{})
			hosts := map[string]*memory.Host{"bad": memory.New("/srv"), "good": memory.New("/srv")}
			explode := func() {
				if c.mode == stream.ModeApply {
					<-begun
				}
				defer close(crashed)
				panic("CANARY")
			}
			hosts["bad"].Program = func(change.Command) (out change.Output, _ error) { explode(); return }
			hosts["bad"].Probe = func(shell.Request) (r shell.Reply, _ bool) { explode(); return }
			hosts["good"].Program = func(change.Command) (out change.Output, _ error) { close(begun); <-crashed; return }
			o := Options{Mode: c.mode, machine: func(t stream.Target) target.Machine { return hosts[t.Host] }}
			o.Parallel = 2
			code, out := run(t, begin+strings.ReplaceAll(onHost+c.resources, "HOST", "bad")+strings.ReplaceAll(onHost+command+written, "HOST", "good")+end, o)

			var results string
			if c.mode == stream.ModeApply {
				for _, r := range records[stream.Result](t, out) {
					if r.Host == "bad" {
						results += r.ID + "=" + string(r.Executed) + " "
					}
				}
			}
			if code != c.code || results != c.results || strings.Contains(out, "CANARY") || !strings.Contains(out, "internal error in schedule.TestAPanic") {
				t.Errorf("exit %d, results %q:\n%s", code, results, out)
			}
			if len(records[stream.Outcome](t, out)) != 2 || c.mode == stream.ModeApply && hosts["good"].Read("/srv/f") != "x" {
				t.Errorf("the sound host was not finished:\n%s", out)
			}
		})
	}
}
