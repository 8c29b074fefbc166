package host

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// unitsAtOnce bounds the systemctl processes that run side by side.
const unitsAtOnce = 8

// Unit is what systemd says of a unit, in its own words.
type Unit struct {
	LoadState, ActiveState, UnitFileState string
	NeedDaemonReload                      bool
}

// Found reports whether systemd has a definition of the unit.
func (u Unit) Found() bool { return u.LoadState != "not-found" }

type unitAnswer struct {
	Unit
	err error
}

type unitPathAnswer struct {
	roots []string
	err   error
}

// Unit asks for the state of a unit.
func (q *Query) Unit(name string) { q.system.units = append(q.system.units, name) }

// UnitPath asks where systemd looks for unit files.
func (q *Query) UnitPath() { q.system.unitPath = true }

// Unit returns the state of a unit.
func (s *State) Unit(name string) (Unit, error) {
	if unit, ok := s.predicted.system.units[name]; ok {
		return unit, nil
	}
	seen, ok := s.seen.system.units[name]
	if !ok {
		s.wanted.Unit(name)
		return Unit{}, ErrUnobserved
	}
	return seen.Unit, seen.err
}

// UnitPath returns the directories in which systemd looks for unit files.
func (s *State) UnitPath() ([]string, error) {
	if s.seen.system.unitPath == nil {
		s.wanted.UnitPath()
		return nil, ErrUnobserved
	}
	return s.seen.system.unitPath.roots, s.seen.system.unitPath.err
}

// PredictUnit records a unit as it will be.
func (s *State) PredictUnit(name string, unit Unit) {
	put(&s.predicted.system.units, name, unit)
}

func (o *Observer) askUnits(q *systemQuery) []answer {
	seen := &o.state.seen.system
	slices.Sort(q.units)
	q.units = slices.DeleteFunc(slices.Compact(q.units), func(name string) bool { _, ok := seen.units[name]; return ok })
	var answers []answer
	for names := range slices.Chunk(q.units, unitsAtOnce) {
		answers = append(answers, o.send(shell.Request{Function: "units", Args: names}, func(r shell.Reply) error {
			byPlace := map[string]string{}
			for line := range strings.SplitSeq(r.Text(""), "\n") {
				place, said, _ := strings.Cut(line, "\t")
				byPlace[place] = strings.ReplaceAll(said, "\t", "\n")
			}
			for i, name := range names {
				put(&seen.units, name, parseUnit(name, byPlace[strconv.Itoa(i)]))
			}
			return nil
		}))
	}
	if q.unitPath && seen.unitPath == nil {
		answers = append(answers, o.send(shell.Request{Function: "unit_path", Limit: 64 << 10}, func(r shell.Reply) error {
			roots, ok := strings.CutPrefix(r.Text(""), "UnitPath=")
			seen.unitPath = &unitPathAnswer{roots: strings.Fields(roots)}
			if !ok || r.Status != 0 || roots == "" {
				seen.unitPath.err = fmt.Errorf("cannot ask systemd for its UnitPath: %.300s", r.Text(""))
			}
			return nil
		}))
	}
	return answers
}

func parseUnit(name, text string) unitAnswer {
	var unit Unit
	var stale string
	for line := range strings.Lines(text) {
		switch key, word, _ := strings.Cut(strings.TrimSpace(line), "="); key {
		case "LoadState":
			unit.LoadState = word
		case "ActiveState":
			unit.ActiveState = word
		case "UnitFileState":
			unit.UnitFileState = word
		case "NeedDaemonReload":
			stale = word
		}
	}
	if unit.LoadState == "" || unit.ActiveState == "" || stale != "yes" && stale != "no" {
		return unitAnswer{err: fmt.Errorf("cannot ask systemd about %s: %.300s", name, cmp.Or(text, "systemctl gave no answer"))}
	}
	// A masked unit that has a drop-in says yes for ever, however often the manager reloads.
	unit.NeedDaemonReload = stale == "yes" && unit.LoadState != "masked"
	return unitAnswer{Unit: unit}
}
