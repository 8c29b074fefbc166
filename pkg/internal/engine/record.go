package engine

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind/registry"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/stream"
)

// undoVersion is the version of an [undoRecord] on a target's disk.
const undoVersion = 2

// undoRecord says how to take back one step. With neither Step nor Staging, that cannot be done.
type undoRecord struct {
	Version int            `json:"version"`
	Subject stream.Subject `json:"subject"`
	// Step names the type of Undo, which belongs to the step's kind.
	Step string          `json:"step,omitempty"`
	Undo json.RawMessage `json:"undo,omitempty"`
	// Causes are the resources whose change called for the step.
	Causes []string `json:"causes,omitempty"`
	// Debts are those that the step incurs, and that no earlier run had left.
	Debts []string `json:"debts,omitempty"`
	// Hidden says that the path it acts on holds a sensitive value, such as the target of a link on the way.
	Hidden bool `json:"hidden,omitempty"`
	// Staging is no step. It lists the directories in which a killed apply may have left something staged.
	Staging [][]byte `json:"staging,omitempty"`

	undo change.Undo
	// name is its path in the state directory, once it has been read from there.
	name string
}

// encode cannot fail, since an Undo is plain data.
func (r undoRecord) encode() []byte {
	if r.Version = undoVersion; r.undo != nil {
		r.Step = r.undo.Traits().Name
		r.Undo, _ = json.Marshal(r.undo)
	}
	encoded, _ := json.Marshal(r)
	return encoded
}

func decodeRecord(data []byte) (r undoRecord, err error) {
	if err = json.Unmarshal(data, &r); err == nil && r.Version == 1 {
		err = r.migrate(data)
	}
	switch {
	case err != nil:
		return r, err
	case r.Version != undoVersion:
		return r, fmt.Errorf("its version is %d", r.Version)
	case r.Step == "":
		return r, nil
	}
	var known bool
	if r.undo, known = registry.NewUndo(r.Step); !known {
		return r, fmt.Errorf("its step is a %q", r.Step)
	}
	return r, json.Unmarshal(r.Undo, r.undo)
}

// migrate reads version 1, which had a field for each of its two sorts of step.
func (r *undoRecord) migrate(data []byte) error {
	var old struct{ Edit, Job json.RawMessage }
	if err := json.Unmarshal(data, &old); err != nil {
		return err
	}
	switch r.Version = undoVersion; {
	case old.Edit != nil:
		r.Step, r.Undo = "edit", old.Edit
	case old.Job != nil:
		r.Step, r.Undo = "job", old.Job
		// The causes stood among the job's fields.
		return json.Unmarshal(old.Job, r)
	}
	return nil
}

func (r undoRecord) traits() change.UndoTraits {
	if r.undo == nil {
		return change.UndoTraits{}
	}
	return r.undo.Traits()
}

// key tells a handler from a resource with the same id.
func (r undoRecord) key() string { return r.Subject.Origin + " " + label(r.Subject) }

// recall returns the run's records whose names start with the series, last first.
// Whole says that the run has no others.
func (x *execution) recall(series string) (records []undoRecord, whole bool, err error) {
	dir := change.UndoDir(x.Target.RunID)
	parts, err := x.session.Changer.Recall(x.Target.RunID, keptRuns)
	whole = true
	for _, part := range parts {
		if whole = whole && strings.HasPrefix(part.Label, series); len(part.Data) == 0 || !strings.HasPrefix(part.Label, series) {
			continue
		}
		r, err := decodeRecord(part.Data)
		if r.name = path.Join(dir, path.Base(part.Label)); err != nil {
			return nil, false, fmt.Errorf("cannot read the undo record %s: it is damaged, or from a later release (revert with the release that applied)", path.Join(x.state.Self.StateDir(), r.name))
		}
		records = append(records, r)
	}
	slices.SortFunc(records, func(a, b undoRecord) int { return strings.Compare(b.name, a.name) })
	return records, whole, err
}
