package systemd

import (
	"cmp"
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

//go:embed unit.sh
var unitScript string

// Unit is what systemd says of a unit, in its own words.
type Unit struct {
	LoadState, ActiveState, UnitFileState string
	NeedDaemonReload                      bool
}

// Found reports whether systemd has a definition of the unit.
func (u Unit) Found() bool { return u.LoadState != "not-found" }

// Running reports whether the unit is up, or on its way up or down.
func (u Unit) Running() bool { return u.ActiveState != "inactive" && u.ActiveState != "failed" }

// Units asks for the state of a unit, by its full name.
var Units = &host.Probe[Unit]{
	Script: unitScript,
	// This bounds the systemctl processes that run side by side.
	Batch: 8,
	Request: func(_ *host.State, names []string) shell.Request {
		return shell.Request{Function: "units", Args: names}
	},
	Parse: func(_ *host.State, r shell.Reply, names []string, answer func(string, Unit, error)) {
		byPlace := map[string]string{}
		for line := range strings.SplitSeq(r.Text(""), "\n") {
			place, said, _ := strings.Cut(line, "\t")
			byPlace[place] = strings.ReplaceAll(said, "\t", "\n")
		}
		for i, name := range names {
			unit, err := parseUnit(name, byPlace[strconv.Itoa(i)])
			answer(name, unit, err)
		}
	},
	Empty: func(string) Unit { return Unit{LoadState: "not-found", ActiveState: "inactive"} },
}

// UnitPath asks where systemd looks for unit files. Its only key is "".
var UnitPath = &host.Probe[[]string]{
	Script: unitScript,
	Request: func(*host.State, []string) shell.Request {
		return shell.Request{Function: "unit_path", Limit: 64 << 10}
	},
	Parse: func(_ *host.State, r shell.Reply, _ []string, answer func(string, []string, error)) {
		var err error
		roots, ok := strings.CutPrefix(r.Text(""), "UnitPath=")
		if !ok || r.Status != 0 || roots == "" {
			err = fmt.Errorf("cannot ask systemd for its UnitPath: %.300s", r.Text(""))
		}
		answer("", strings.Fields(roots), err)
	},
	Empty: func(string) []string {
		return []string{"/etc/systemd/system", "/run/systemd/system", "/usr/local/lib/systemd/system", "/usr/lib/systemd/system"}
	},
}

func parseUnit(name, text string) (Unit, error) {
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
		return Unit{}, fmt.Errorf("cannot ask systemd about %s: %.300s", name, cmp.Or(text, "systemctl gave no answer"))
	}
	// A masked unit that has a drop-in says yes for ever, however often the manager reloads.
	unit.NeedDaemonReload = stale == "yes" && unit.LoadState != "masked"
	return unit, nil
}
