package engine_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/engine"
	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/recipe/statefile"
	"github.com/sinter/sinter/pkg/internal/syntax/address"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/memory"
	"github.com/sinter/sinter/pkg/internal/target/shell"
	"github.com/sinter/sinter/pkg/stream"
)

// machine is a host in memory with a pretend systemd, whose units all exist and start out running.
// Its programs succeed unless their first argument is among the broken, and /bin/cat prints a file and fails.
type machine struct {
	*memory.Host
	t   testing.TB
	dir string
	// ran lists each program's first argument, and each job as "restart a.service".
	ran              []string
	broken           map[string]error
	stopped, enabled map[string]bool
	// loaded holds the text of each unit's file when systemd last read it.
	loaded map[string]string
	runs   int
}

var errBroken = errors.New("it is broken")

func newMachine(t testing.TB) *machine {
	m := &machine{
		Host: memory.New("/srv", "/etc/systemd/system"), t: t, dir: t.TempDir(),
		broken: map[string]error{}, stopped: map[string]bool{}, enabled: map[string]bool{}, loaded: map[string]string{},
	}
	m.Program, m.Probe = m.program, m.probe
	m.Fault = func(e *change.Edit) error { return m.broken[e.Old.Path] }
	return m
}

func (m *machine) unitFile(unit string) string { return m.Read("/etc/systemd/system/" + unit) }

func (m *machine) program(cmd change.Command) (change.Output, error) {
	did, argv := cmd.Argv[len(cmd.Argv)-1], cmd.Argv
	var verb, unit string
	switch {
	case argv[0] == "/bin/cat":
		return change.Output{Code: 1, Stdout: change.Stream{Text: m.Read(argv[1])}}, nil
	case argv[0] == "sh":
		verb, unit = argv[4], argv[5]
		did = verb + " " + unit
	}
	if m.ran = append(m.ran, did); m.broken[did] == errBroken {
		return change.Output{Code: 1}, nil
	} else if m.broken[did] != nil {
		return change.Output{}, m.broken[did]
	}
	switch verb {
	case "start", "restart", "stop":
		m.stopped[unit] = verb == "stop"
	case "enable", "disable":
		m.enabled[unit] = verb == "enable"
	}
	if did == "daemon-reload" {
		clear(m.loaded)
		for _, name := range m.Names("/etc/systemd/system") {
			m.loaded[name] = m.unitFile(name)
		}
	}
	return change.Output{Stdout: change.Stream{Text: "Id=" + unit}}, nil
}

func (m *machine) probe(r shell.Request) (shell.Reply, bool) {
	var lines strings.Builder
	word := func(condition bool, yes, no string) string { return map[bool]string{true: yes, false: no}[condition] }
	for i, unit := range r.Args {
		fmt.Fprintf(&lines, "%d\tLoadState=loaded\tActiveState=%s\tUnitFileState=%s\tNeedDaemonReload=%s\n", i,
			word(m.stopped[unit], "inactive", "active"), word(m.enabled[unit], "enabled", "disabled"), word(m.loaded[unit] != m.unitFile(unit), "yes", "no"))
	}
	return shell.Reply{Parts: []shell.Part{{Data: []byte(lines.String())}}}, r.Function == "units"
}

// job loads a recipe's resources and whatever follows them, or a state file if the text starts with a colon.
func (m *machine) job(name, text string) engine.Job {
	m.t.Helper()
	path, files := filepath.Join(m.dir, name+".yaml"), new(document.Files)
	states, isState := strings.CutPrefix(text, ":")
	var loaded *model.Recipe
	var err error
	if isState {
		m.must(os.WriteFile(path, []byte(states), 0o644))
		loaded, err = statefile.Load(files, path, "")
	} else {
		m.must(os.WriteFile(path, []byte("version: 1\nresources:\n"+text), 0o644))
		loaded, err = recipe.Load(files, path)
	}
	m.must(err)
	expansion, err := model.Expand(loaded, nil)
	m.must(err)
	execution := stream.Execution{Recipe: name, Host: "memory"}
	program, err := model.Compile(files, expansion.Records(execution))
	m.must(err)
	m.runs++
	target := stream.Target{Execution: execution, RunID: fmt.Sprintf("run%03d", m.runs), SSH: &stream.SSH{}}
	return engine.Job{Target: target, Machine: m, Program: program}
}

func (m *machine) must(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

// report is all that one execution said.
type report struct {
	stream.Outcome
	job     engine.Job
	records []stream.Record
}

func (m *machine) run(job engine.Job, run func(context.Context, engine.Job) stream.Outcome) *report {
	r := &report{job: job}
	job.Emit = func(record stream.Record) error { r.records = append(r.records, record); return nil }
	m.ran = nil
	r.Outcome = run(context.Background(), job)
	return r
}

func (m *machine) plan(text string) *report  { return m.run(m.job("r", text), engine.Plan) }
func (m *machine) audit(text string) *report { return m.run(m.job("r", text), engine.Audit) }
func (m *machine) apply(text string) *report {
	return m.applyWith(m.job("r", text), engine.ApplyOptions{Journal: true})
}

func (m *machine) applyWith(job engine.Job, o engine.ApplyOptions) *report {
	return m.run(job, func(ctx context.Context, job engine.Job) stream.Outcome { return engine.Apply(ctx, job, o) })
}

func (m *machine) applyPlan(plan *report) *report {
	reviewed := engine.Reviewed{Job: plan.job, Results: recordsOf[stream.Result](plan), HandlersPending: plan.HandlersPending}
	return m.applyWith(plan.job, engine.ApplyOptions{Journal: true, Reviewed: []engine.Reviewed{reviewed}})
}

func (m *machine) revert(applied *report, force bool) *report {
	return m.run(engine.Job{Target: applied.job.Target, Machine: m, Force: force}, engine.Revert)
}

func recordsOf[R stream.Record](r *report) (all []R) {
	for _, record := range r.records {
		if wanted, is := record.(R); is {
			all = append(all, wanted)
		}
	}
	return all
}

func wordFor(r stream.Result) string {
	switch {
	case r.Disposition != stream.Normal:
		return strings.NewReplacer("_by_condition", "", "_satisfied", "", "_by_dependency", "", "_by_fail_fast", "").Replace(string(r.Disposition))
	case r.Executed == stream.Failed, r.Executed == stream.Indeterminate:
		return string(r.Executed)
	case r.Unknown:
		return "?"
	case r.Change == stream.ChangeChanged:
		return "changed"
	case r.Executed == stream.NotRun:
		return "not_run"
	}
	return "ok"
}

// summary is the report in one line, such as "a=changed b=failed pending:h apply_failed".
func (r *report) summary() string {
	var words []string
	for _, record := range r.records {
		switch record := record.(type) {
		case stream.Result:
			words = append(words, address.New(record.ID, record.LoopIndex).String()+"="+wordFor(record))
		case stream.Reverted:
			words = append(words, "reverted:"+record.ID+"="+wordFor(record.Result))
		case stream.Finding:
			words = append(words, record.ID+"="+string(record.Status))
		case stream.HandlerResult:
			words = append(words, record.ID+"="+record.State)
		case stream.Reload:
			words = append(words, "reload:"+record.Trigger+"="+string(record.Executed))
		}
	}
	for _, id := range r.HandlersPending {
		words = append(words, "pending:"+id)
	}
	return strings.Join(append(words, string(r.Status)), " ")
}

// text is the whole of it, as the stream would carry it.
func (r *report) text() string {
	all, _ := json.Marshal(append(slices.Clone(r.records), r.Outcome))
	return string(all)
}

func (m *machine) want(r *report, summary string, says ...string) *report {
	m.t.Helper()
	if r.summary() != summary {
		m.t.Fatalf("got  %s\nwant %s\n%s", r.summary(), summary, r.text())
	}
	for _, part := range says {
		if !strings.Contains(r.text(), part) {
			m.t.Fatalf("%q is missing from %s", part, r.text())
		}
	}
	return r
}

func (m *machine) wantRan(ran string) {
	m.t.Helper()
	if got := strings.Join(m.ran, ", "); got != ran {
		m.t.Fatalf("it ran %q, want %q", got, ran)
	}
}

// contents describes all that is below /srv.
func (m *machine) contents() string {
	var all []string
	for _, p := range m.Below("/srv") {
		e, content := m.Entry(p)
		all = append(all, fmt.Sprintf("%s %s %v %q", p, e.Type, e.Mode, string(content)+e.Target))
	}
	return strings.Join(all, "\n")
}

// The lines of a recipe. More is what else the resource has, such as "notify: [h]".

func file(id, content, more string) string {
	return fmt.Sprintf("- {id: %s, type: file, with: {path: /srv/%[1]s, content: %q}, %s}\n", id, content, more)
}

func command(id, more string) string {
	return fmt.Sprintf("- {id: %s, type: command, with: {program: /bin/do, args: [%[1]s]}, %s}\n", id, more)
}

func service(id, with string) string {
	return fmt.Sprintf("- {id: %s, type: service, with: {name: %[1]s, %s}}\n", id, with)
}

const restartsA = "handlers: [{id: h, service: a, action: restart}]\n"
