package harness

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sinter/sinter/e2e/lab"
)

// Scripts runs every .txtar file in dir as a parallel subtest.
func Scripts(t *testing.T, dir string) {
	testscript.RunT(scriptT{t}, testscript.Params{
		Dir:                dir,
		RequireUniqueNames: true,
		UpdateScripts:      os.Getenv("SINTER_TEST_UPDATE") != "",
		Condition: func(name string) (bool, error) {
			system, ok := strings.CutPrefix(name, "system:")
			if !ok {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return lab.System(system) == lab.DefaultSystem(), nil
		},
		Setup: func(env *testscript.Env) error {
			w := New(env.T().(scriptT).T)
			w.Dir = env.WorkDir
			env.Vars = append(env.Vars, w.Env...)
			env.Setenv("CHECKOUT", Checkout())
			env.Values[scriptKey{}] = &script{Workspace: w, links: map[string]*lab.Link{}, hosts: map[string]*Host{}}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   command((*script).exits, 2, "exits CODE PROGRAM [ARG...]"),
			"sinter":  command((*script).sinter, 0, "sinter [ARG...] (for a failure: exits CODE sinter ...)"),
			"host":    command((*script).host, 0, "host [python] [SYSTEM]"),
			"network": command((*script).network, 2, "network HOST HOST..."),
			"link":    command((*script).link, 2, "link NAME cut|silence [BYTES], link NAME restore, link NAME connections N"),
			"expand":  command((*script).expand, 1, "expand FILE..."),
			"need":    command((*script).need, 1, "need root|PROGRAM..."),
			"on":      on,
		},
	})
}

// scriptT hands each script's own *testing.T to Setup.
type scriptT struct{ *testing.T }

func (t scriptT) Verbose() bool { return testing.Verbose() }

func (t scriptT) Run(name string, f func(testscript.T)) {
	t.T.Run(name, func(t *testing.T) { f(scriptT{t}) })
}

type scriptKey struct{}

// script is the state of one running script.
type script struct {
	*Workspace
	hosts map[string]*Host
	links map[string]*lab.Link
}

// command adapts a method that cannot be negated and takes at least some arguments.
func command(run func(*script, *testscript.TestScript, []string), least int, usage string) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < least {
			ts.Fatalf("usage: %s", usage)
		}
		run(ts.Value(scriptKey{}).(*script), ts, args)
	}
}

func (s *script) exits(ts *testscript.TestScript, args []string) {
	want, got := number(ts, args[0]), 0
	err := ts.Exec(args[1], args[2:]...)
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		got = failed.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("want exit %d, got %d", want, got)
	}
	ts.Check(checkReport(args[1:], ts.ReadFile("stdout")))
}

func (s *script) sinter(ts *testscript.TestScript, args []string) {
	s.exits(ts, append([]string{"0", "sinter"}, args...))
}

func (s *script) host(ts *testscript.TestScript, args []string) {
	var c lab.Config
	for _, arg := range args {
		if arg == "python" {
			c.Python = true
		} else {
			c.System = lab.System(arg)
		}
	}
	h := s.HostWith(c)
	near, far := h.Name, strings.Replace(h.Name, "lab", "far", 1)
	s.hosts[near], s.links[near], s.links[far] = h, h.Near, h.Far
	for _, name := range []string{near, far} {
		ts.Setenv(strings.ToUpper(name)+"_PORT", strconv.Itoa(s.links[name].Port))
	}
	prefix := strings.ToUpper(near)
	ts.Setenv(prefix, h.Root())
	ts.Setenv(prefix+"_UPPER", h.Upper())
	ts.Setenv(prefix+"_KNOWN_HOSTS", h.KnownHosts)
	ts.Setenv("LAB_KEY", h.Key)
}

func (s *script) network(ts *testscript.TestScript, names []string) {
	var hosts []*Host
	for _, name := range names {
		hosts = append(hosts, s.named(ts, name))
	}
	s.Network(hosts...)
	for _, h := range hosts {
		ts.Setenv(strings.ToUpper(h.Name)+"_ADDRESS", h.Address)
	}
}

func (s *script) named(ts *testscript.TestScript, name string) *Host {
	h := s.hosts[name]
	if h == nil {
		ts.Fatalf("no host %s (start it with host)", name)
	}
	return h
}

func on(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) < 2 {
		ts.Fatalf("usage: on HOST SCRIPT")
	}
	h := ts.Value(scriptKey{}).(*script).named(ts, args[0])
	cmd := h.Command(strings.Join(args[1:], " "))
	cmd.Stdout, cmd.Stderr = ts.Stdout(), ts.Stderr()
	err := cmd.Run()
	if !negated {
		ts.Check(err)
	} else if err == nil {
		ts.Fatalf("unexpected success")
	}
}

func (s *script) link(ts *testscript.TestScript, args []string) {
	l := s.links[args[0]]
	if l == nil {
		ts.Fatalf("no link %s (start its host with host)", args[0])
	}
	action := map[string]func(){"cut": l.Cut, "silence": l.Silence, "restore": l.Restore}[args[1]]
	switch {
	case args[1] == "connections" && len(args) == 3:
		if want, got := number(ts, args[2]), l.Traffic().Connections; got != want {
			ts.Fatalf("want %d connections, got %d", want, got)
		}
	case action != nil && len(args) == 2:
		action()
	case action != nil && len(args) == 3:
		l.After(int64(number(ts, args[2])), action)
	default:
		ts.Fatalf("cannot understand link %s", strings.Join(args, " "))
	}
}

// expand replaces ${NAME} in files. A bare $NAME and an unset name are left
// alone, since recipes hold shell code.
func (s *script) expand(ts *testscript.TestScript, files []string) {
	for _, file := range files {
		text := variable.ReplaceAllStringFunc(ts.ReadFile(file), func(use string) string {
			return cmp.Or(ts.Getenv(use[2:len(use)-1]), use)
		})
		s.Write(ts.MkAbs(file), text)
	}
}

var variable = regexp.MustCompile(`\$\{\w+\}`)

func (s *script) need(_ *testscript.TestScript, needs []string) {
	for _, need := range needs {
		if need == "root" {
			NeedRoot(s.t)
		} else {
			Need(s.t, need)
		}
	}
}

func number(ts *testscript.TestScript, word string) int {
	n, err := strconv.Atoi(word)
	ts.Check(err)
	return n
}
