// Package memory owns a [target.Machine] that exists only in memory, on which
// the engine's order, failure, debts and revert can be tested without a host.
package memory

import (
	"context"
	"maps"
	"path"
	"slices"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/target"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/facts"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// StateDir is where the host keeps debts, undo records and backups.
const StateDir = "/var/lib/sinter"

// Host is a Debian machine on which Sinter is root. It serves one session at a time.
type Host struct {
	// Program stands in for every program. Without it, each succeeds in silence.
	Program func(change.Command) (change.Output, error)
	// Probe answers the requests of the kinds' probes. Without it, they find nothing.
	Probe func(shell.Request) (shell.Reply, bool)
	// Fault is asked before each edit. One for which it has an error fails without landing.
	// With [shell.ErrLost] in that error's chain, the session ends.
	Fault func(*change.Edit) error
	// Batches counts the round trips that checks have taken.
	Batches int
	// LoginErr is why nobody can log in, if that is so.
	LoginErr error

	files   map[string]file
	changes int
}

type file struct {
	host.Entry
	content []byte
}

// New returns a host with nothing but the given directories and those above them.
func New(dirs ...string) *Host {
	h := &Host{files: map[string]file{}}
	for _, dir := range append(dirs, StateDir) {
		h.mkdirAll(dir)
	}
	return h
}

func (h *Host) mkdirAll(dir string) {
	for ; h.files[dir].Type != host.Directory; dir = path.Dir(dir) {
		h.put(host.Entry{Path: dir, Type: host.Directory, Metadata: host.Metadata{Mode: 0o755}}, nil)
	}
}

func (h *Host) put(e host.Entry, content []byte) {
	h.changes++
	e.Stamp, e.Version, e.Size, e.Digest = strconv.Itoa(h.changes), strconv.Itoa(h.changes), 0, ""
	if e.Type == host.File {
		bytes := change.Bytes(content)
		e.Size, e.Digest, content = bytes.Size, bytes.Digest, bytes.Held()
	}
	h.files[e.Path] = file{e, content}
}

// Write puts a file on the host, with its directories.
func (h *Host) Write(name, content string) {
	h.mkdirAll(path.Dir(name))
	h.put(host.Entry{Path: name, Type: host.File, Metadata: host.Metadata{Mode: 0o644}}, []byte(content))
}

// Link puts a symbolic link on the host.
func (h *Host) Link(name, to string) {
	h.put(host.Entry{Path: name, Type: host.Link, Target: to, Metadata: host.Metadata{Mode: 0o777}}, nil)
}

// Remove takes away a path and all that is below it.
func (h *Host) Remove(name string) {
	maps.DeleteFunc(h.files, func(p string, _ file) bool { return host.Within(p, name) })
}

// Read returns a file's content, or "" if there is none.
func (h *Host) Read(name string) string { return string(h.files[name].content) }

// Below lists all paths below a directory, in order.
func (h *Host) Below(dir string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(h.files)), func(p string) bool { return p == dir || !host.Within(p, dir) })
}

// Entry implements [host.Memory].
func (h *Host) Entry(name string) (host.Entry, []byte) {
	if f, exists := h.files[name]; exists {
		return f.Entry, f.content
	}
	return host.Entry{Path: name, Type: host.Absent}, nil
}

// Names implements [host.Memory].
func (h *Host) Names(dir string) (names []string) {
	for _, p := range h.Below(dir) {
		if path.Dir(p) == dir {
			names = append(names, path.Base(p))
		}
	}
	return names
}

// Reply implements [host.Memory].
func (h *Host) Reply(r shell.Request) (shell.Reply, bool) {
	if h.Probe == nil {
		return shell.Reply{}, false
	}
	return h.Probe(r)
}

// Debts lists the names of what is owed.
func (h *Host) Debts() []string { return h.Names(path.Join(StateDir, host.DebtDir)) }

// Open implements [target.Machine].
func (h *Host) Open(_ context.Context, o target.Opening) (*target.Session, error) {
	if h.LoginErr != nil {
		return nil, h.LoginErr
	}
	s := &session{Host: h, mask: o.Mask}
	opened := &target.Session{Observer: host.InMemory(h, facts.Classify("ID=debian\nVERSION_ID=12", "x86_64", "memory")), Link: s}
	if opened.Owed, opened.Answer = h.Debts(), opened.Ask(o.Ask); o.Write {
		opened.Changer = s
	}
	if o.Write || o.Checks {
		opened.Checker = s
	}
	return opened, nil
}

// TryLogin implements [target.Machine].
func (h *Host) TryLogin(context.Context) error { return h.LoginErr }
