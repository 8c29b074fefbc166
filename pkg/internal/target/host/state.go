// Package host owns what is known of a target: the questions that can be asked
// of it, the read-only [Observer] that asks them in batches, and the [State]
// that answers them afterwards without any I/O.
//
// A State has two layers. Under what was observed lies what steps are
// predicted to make of it, which is how a plan accounts for earlier resources
// and how an apply goes on without waiting for them.
package host

import (
	"errors"
	"maps"
	"path"

	"github.com/sinter/sinter/pkg/internal/target/facts"
)

// ErrUnobserved is the answer to a question that has not been put to the host.
// The State remembers the question, and the next [Observer.Ask] asks it.
var ErrUnobserved = errors.New("not observed yet")

// Identity is the account that Sinter acts as.
type Identity struct {
	UID, GID int
	Home     string
	// Login is the user that logged in, before any sudo.
	Login string
	// LoginKeys are the SSH keys that it was let in by, in their wire form.
	LoginKeys []string
	Sudo      bool
}

// StateDir is where Sinter keeps its own files on the host.
func (id Identity) StateDir() string {
	if id.Sudo {
		return sudoStateDir
	}
	return path.Join(id.Home, homeStateDir)
}

const (
	sudoStateDir = "/var/lib/sinter"
	homeStateDir = ".sinter"
)

// State is a host as far as it has been observed and predicted.
type State struct {
	Facts facts.Facts
	Self  Identity
	// Systemd says that systemd is the host's running service manager.
	Systemd bool

	seen      observed
	predicted *Predictions
	wanted    Query
	// managed holds the paths that the recipe names, by their last element.
	managed map[string][]string
	spared  spared
	// digested holds the files that are digested even when their size already shows that they differ.
	digested map[string]bool
}

// observed holds answers. Paths have no link in their directories.
type observed struct {
	entries  map[string]*Entry
	listings map[string]listing
	mounts   []string
	accounts *accounts
	probes   probeTables
}

// Predictions is what steps that have not run, or not been verified, will do to a host.
// The zero value is empty.
type Predictions struct {
	// entries is keyed by directory, then by name.
	entries  map[string]map[string]*Entry
	accounts predictedAccounts
	probes   probeTables
}

func newState(f facts.Facts, self Identity, systemd bool) *State {
	s := &State{Facts: f, Self: self, Systemd: systemd, predicted: &Predictions{}}
	s.Forget()
	return s
}

// Assume lays p over what is observed, and adds further predictions to it.
func (s *State) Assume(p *Predictions) { s.predicted = p }

// Forget drops every observation, for after a change that may have altered anything.
func (s *State) Forget() {
	s.seen = observed{entries: map[string]*Entry{}, listings: map[string]listing{}}
}

// Settle drops the predictions, and the observations that they stood in for.
func (s *State) Settle() {
	maps.DeleteFunc(s.seen.probes, func(p prober, _ any) bool { return p.readsFiles() })
	for dir, entries := range s.predicted.entries {
		delete(s.seen.listings, dir)
		for _, e := range entries {
			if old := s.seen.entries[e.Path]; old != nil && old.Type == Directory && (e.Type != Directory || e.fresh) {
				s.Forget() // whatever was below it went with it
			}
			delete(s.seen.entries, e.Path)
		}
	}
	s.predicted = &Predictions{}
}

// Manage declares the paths that the recipe names.
func (s *State) Manage(paths []string) { s.managed = byLastElement(paths) }

// IsManaged reports whether the recipe names e, by this path or through a link.
func (s *State) IsManaged(e Entry) (bool, error) { return s.anyLeadsTo(s.managed[e.Name()], e) }
