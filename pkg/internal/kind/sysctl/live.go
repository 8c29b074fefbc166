package sysctl

import (
	_ "embed"
	"fmt"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

var (
	//go:embed read.sh
	readScript string
	//go:embed write.sh
	writeScript string
)

// running asks for the value that a setting has now. It is nil if the kernel has no such setting.
var running = &host.Probe[*setting]{
	Script: readScript,
	Request: func(_ *host.State, names []string) shell.Request {
		return shell.Request{Function: "sysctl_values", Args: names}
	},
	Parse: func(_ *host.State, r shell.Reply, names []string, answer func(string, *setting, error)) {
		for i, key := range names {
			text, exists := r.Part(strconv.Itoa(i))
			if _, failed := r.Part(strconv.Itoa(i) + " failed"); failed {
				answer(key, nil, fmt.Errorf("cannot read the setting %s: %s", name(key), shell.Cause(string(text))))
			} else if exists {
				answer(key, new(settingOf(string(text))), nil)
			} else {
				answer(key, nil, nil)
			}
		}
	},
	Empty: func(string) *setting { return new(setting("unset")) },
}

// Live is a setting in the running kernel.
type Live struct {
	// Name is its path below /proc/sys.
	Name, Value string
	// Dimension is what a report calls it.
	Dimension string
}

// Observe asks what Compare needs.
func (l Live) Observe(q *host.Query) { running.Ask(q, l.Name) }

// Compare implements [kind.Resource].
func (l Live) Compare(s *host.State) (c kind.Comparison, err error) {
	now, err := running.Get(s, l.Name)
	switch {
	case err != nil:
	case now == nil:
		c.Differ(l.Dimension, "no such setting", l.Value)
	case !setting(l.Value).means(*now):
		c.Differ(l.Dimension, string(*now), l.Value)
	}
	return c, err
}

// Steps implements [kind.Resource].
func (l Live) Steps(s *host.State, _ kind.Comparison) ([]change.Step, error) {
	now, err := running.Get(s, l.Name)
	if err != nil {
		return nil, err
	} else if now == nil {
		return nil, host.Public(fmt.Errorf("cannot set %s: this kernel has no such setting (check its name, or load its module first)", name(l.Name)))
	}
	return []change.Step{&write{Name: name(l.Name), Old: *now, New: setting(l.Value)}}, nil
}

// write is the step that changes a running value. It holds both sides, so it is its own Undo.
type write struct {
	Name name    `json:"name"`
	Old  setting `json:"old"`
	New  setting `json:"new"`
}

func (w *write) Predict(s *host.State) { running.Predict(s, string(w.Name), &w.New) }

func (w *write) Perform(t change.Target) (change.Report, error) {
	reply, err := t.Call(writeScript, shell.Request{Function: "sysctl_write", Args: []string{string(w.Name), string(w.New), string(w.Old)}})()
	if err == nil && reply.Status != 0 {
		err = change.Untouched(fmt.Errorf("%s (it takes --sudo, a writable /proc/sys and a value that the kernel accepts)", shell.Cause(reply.Text(""))))
	}
	if err != nil {
		err = fmt.Errorf("cannot set %s: %w", w.Name, err)
	}
	return change.Report{}, err
}

func (w *write) Undo(*host.State) change.Undo { return w }

func (w *write) Traits() change.UndoTraits {
	return change.UndoTraits{Name: "sysctl", Thing: w.Name.thing()}
}

func (w *write) Observe(q *host.Query, _ change.Revert) { running.Ask(q, string(w.Name)) }

func (w *write) Reverse(s *host.State, r change.Revert) (change.Reversal, error) {
	now, err := running.Get(s, string(w.Name))
	switch {
	case err != nil || now == nil || *now == w.Old:
		return change.Reversal{}, err
	// Just after the apply, another value is the kernel's own spelling of what was written.
	case !w.New.means(*now) && !r.Force && !r.Immediate:
		return change.Reversal{}, fmt.Errorf("cannot revert %s: %w (revert --force restores it)", w.Name, change.ErrChangedSince)
	}
	return change.Reversal{
		Steps: []change.Step{&write{Name: w.Name, Old: *now, New: w.Old}},
		Did:   fmt.Sprintf("set %s back from %s to %s", w.Name, *now, w.Old),
	}, nil
}
