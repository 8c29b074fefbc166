// Package survey owns finding out how a host differs from a fresh install of
// its system: what was asked for, changed, added or deleted. It changes nothing.
package survey

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/pattern"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

//go:embed survey.sh
var script string

const (
	// MaxFile is the size past which a file counts as data.
	MaxFile = 1 << 20
	// maxReply allows for about half a million paths.
	maxReply = 128 << 20
)

// Scope widens and narrows a survey.
type Scope struct {
	// Paths are surveyed besides /etc, the crontabs and [Keyrings].
	Paths   []string
	Exclude pattern.List
}

// Survey is what sets a host apart. Each list is in order of name.
type Survey struct {
	Packages     []Package
	Files        []File
	Units        []Unit
	Users        []User
	Groups       []Group
	Keys         []Keys
	Alternatives []Alternative
	// Omissions are what was seen, and is in none of the lists above.
	Omissions []Omission

	scope    Scope
	state    *host.State
	system   shell.Reply
	database *database
	entries  map[string]*Entry
	units    map[string]Unit
	// notStopped holds the units that are active, on their way there or back, or failed.
	notStopped map[string]bool
	// everyone holds all local users that are not excluded.
	everyone []User
	// makers has the package that made each account, by name, or "" if that is the base system.
	makers map[string]string
}

// Take surveys a host in two rounds.
func Take(o *host.Observer, scope Scope) (*Survey, error) {
	s := &Survey{scope: scope, state: o.State(), entries: map[string]*Entry{}}
	manager, supported := managers[s.state.Facts.PackageManager()]
	if !supported {
		return nil, fmt.Errorf("cannot survey a host of the family %q: only apt and dnf can say what a fresh one holds", s.state.Facts.Family)
	}
	if err := s.readHost(o, manager); err != nil {
		return nil, err
	}
	s.findAccounts()
	related := s.findPackages()
	if err := s.readDetails(o); err != nil {
		return nil, err
	}
	s.findLeftOut(related)
	s.findKeys()
	s.findUnits()
	s.findAlternatives()
	s.findFiles()
	s.findData()
	return s, nil
}

func (s *Survey) roots() []string {
	return slices.Concat([]string{"/etc", crontabs, Keyrings}, s.scope.Paths)
}

// readHost is the first round.
func (s *Survey) readHost(o *host.Observer, m manager) error {
	prefixes := slices.Concat(s.roots(), dataDirs, []string{"/lib/systemd/system/", "/usr/lib/systemd/system/", "/usr/lib/sysusers.d/"})
	var above []string
	for _, root := range s.roots() {
		above = append(above, ancestors(root)...)
	}
	requests := []shell.Request{
		{Function: "survey_system"},
		{Function: m.function, Args: []string{strings.Join(prefixes, "\n")}},
		{Function: "survey_entries", Args: append([]string{"0"}, above...)},
		{Function: "survey_entries", Args: append([]string{"1"}, dataDirs...)},
	}
	const firstWalk = 4
	for _, root := range s.roots() {
		args := []string{m.digester, strconv.Itoa(MaxFile), root}
		for _, p := range s.scope.Exclude {
			if p.IsPlainPath() && (string(p) == root || Inside(string(p), root)) {
				args = append(args, string(p))
			}
		}
		requests = append(requests, shell.Request{Function: "survey_walk", Args: args})
	}
	replies, err := ask(o, requests, func(*host.Query) {})
	switch {
	case err != nil:
		return err
	case replies[firstWalk].Status != 0:
		return errors.New("cannot survey the host: it lacks find or grep (install findutils and grep there)")
	case replies[1].Status != 0:
		return fmt.Errorf("cannot survey the host: its package database did not answer (try %s there)", m.check)
	}
	s.system, s.database = replies[0], m.parse(replies[1])
	for _, reply := range replies[2:] {
		s.addEntries(reply)
	}
	if s.entries["/etc"] == nil {
		return errors.New("cannot survey the host: find did not list /etc (it must be that of GNU findutils)")
	}
	for _, p := range s.scope.Paths {
		if s.entries[p] == nil {
			return fmt.Errorf("cannot survey %s: the host has no such path, or it is out of this account's reach", p)
		}
	}
	return nil
}

// readDetails is the second round, whose questions follow from the answers of the first.
func (s *Survey) readDetails(o *host.Observer) error {
	units, homes := s.unitsOfInterest(), []string{"0"}
	for _, a := range s.keyHolders() {
		homes = append(homes, a.Home, path.Dir(a.keyFile()), a.keyFile())
	}
	requests := []shell.Request{{Function: "survey_units", Args: units}, {Function: "survey_entries", Args: homes}}
	if s.database.isDpkg {
		requests = append(requests, s.moreOfDpkg())
	}
	replies, err := ask(o, requests, func(q *host.Query) {
		for _, a := range s.keyHolders() {
			q.Content(a.keyFile())
		}
	})
	if err != nil {
		return err
	}
	s.addEntries(replies[1])
	if s.database.isDpkg {
		s.takeMoreOfDpkg(replies[2])
	}
	return s.takeUnits(units, replies[0])
}

// ask sends the requests and the questions together, and returns the replies to the former.
func ask(o *host.Observer, requests []shell.Request, questions func(*host.Query)) ([]shell.Reply, error) {
	replies := make([]shell.Reply, len(requests))
	finish := o.Ask(func(q *host.Query) {
		for i, request := range requests {
			request.Limit, request.Patience = maxReply, shell.TimeFor(maxReply)
			probe := &host.Probe[bool]{
				Script:  script,
				Request: func(*host.State, []string) shell.Request { return request },
				Parse: func(_ *host.State, r shell.Reply, _ []string, answer func(string, bool, error)) {
					replies[i] = r
					answer("", true, nil)
				},
			}
			probe.Ask(q, "")
		}
		questions(q)
	})
	if err := finish(); err != nil {
		return nil, fmt.Errorf("cannot survey the host: %w", err)
	}
	return replies, nil
}

// Text returns one of the files fstab, hosts and timezone of /etc, or "mounts" for the kernel's table.
func (s *Survey) Text(name string) string {
	data, _ := s.system.Part(name)
	return string(data)
}

// rows splits a section into lines, and those at a separator or else at blanks. It passes over a line with too few fields.
func rows(r shell.Reply, label, separator string, fields int) (all [][]string) {
	data, _ := r.Part(label)
	for line := range strings.Lines(string(data)) {
		row := strings.Fields(line)
		if separator != "" {
			row = strings.SplitN(strings.TrimSuffix(line, "\n"), separator, fields)
		}
		if len(row) >= fields {
			all = append(all, row)
		}
	}
	return all
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
