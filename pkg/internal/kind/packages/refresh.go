package packages

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// listTimes says how fresh a host's package lists are.
type listTimes struct {
	// missing says that there are none.
	missing bool
	age     time.Duration
	// refreshed is the time of the last refresh, as touch reads it.
	refreshed string
	// reconfigured says that the manager's sources have changed since.
	reconfigured bool
}

// freshness asks when the lists were refreshed. Its only key is "".
var freshness = &host.Probe[listTimes]{
	Script: databaseScript, ReadsFiles: true,
	Request: func(h *host.State, _ []string) shell.Request { return timesRequest(h.Facts.PackageManager()) },
	Parse: func(h *host.State, r shell.Reply, _ []string, answer func(string, listTimes, error)) {
		if guessedRight(h, r) {
			answer("", parseTimes(r), nil)
		}
	},
}

func timesRequest(manager string) shell.Request {
	return shell.Request{Function: "list_times", Args: []string{manager}}
}

func parseTimes(r shell.Reply) listTimes {
	nowText, stat, _ := strings.Cut(r.Text("times"), "\n")
	thenText, refreshed, _ := strings.Cut(stat, " ")
	now, err1 := strconv.Atoi(nowText)
	then, err2 := strconv.Atoi(thenText)
	if cmp.Or(err1, err2) != nil {
		return listTimes{missing: true}
	}
	return listTimes{age: time.Duration(now-then) * time.Second, refreshed: refreshed, reconfigured: r.Text("changed") != ""}
}

// sourceDirs hold what decides the lists.
var sourceDirs = []string{"/etc/apt", "/etc/yum.repos.d"}

// refreshDue reports whether an apply refreshes the lists before it compares, and whether a mirror that cannot be reached then fails it.
func (r resource) refreshDue(h *host.State) (due, strict bool, err error) {
	if r.State == absent || r.State != latest && r.Refresh == nil {
		return false, false, nil
	}
	times, err := freshness.Get(h, "")
	strict = r.Refresh != nil && (times.missing || times.age >= time.Duration(*r.Refresh)*time.Second)
	return strict || r.State == latest && (times.missing || times.reconfigured || slices.ContainsFunc(sourceDirs, h.PredictsWithin)), strict, err
}

func (r runner) listTimes() (listTimes, error) {
	reply, err := r.target.Call(databaseScript, timesRequest(r.before.manager))()
	return parseTimes(reply), err
}

// The events that the package lists go through in one login.
const (
	refreshed = "package lists: refreshed"
	// These two are about a strict refresh.
	refreshedAll    = "package lists: refreshed from every mirror"
	refreshAllTried = "package lists: refresh from every mirror tried"
)

// sourcesEdited reports whether this run has changed a repository since the last refresh.
func (r runner) sourcesEdited() bool {
	return slices.ContainsFunc(sourceDirs, func(dir string) bool { return r.target.Log.WroteSince(refreshed, dir) })
}

// refresh fails for a mirror that cannot be reached only if it is strict.
func (r runner) refresh(strict bool) error {
	times, err := r.listTimes()
	if err == nil {
		err = r.do(r.manager.refresh(strict))
	}
	if strict {
		r.target.Log.Mark(refreshAllTried)
	}
	if err != nil {
		if r.before.manager == "apt" && !times.missing {
			// A refresh that failed must not make the lists look new to the next run.
			r.target.Tool(r.command([]string{"touch", "-m", "-d", times.refreshed, "/var/lib/apt/lists/partial"}), "")
		}
		return fmt.Errorf("cannot refresh the package lists: %w", err)
	}
	if r.target.Log.Mark(refreshed); strict {
		r.target.Log.Mark(refreshedAll)
	}
	return nil
}
