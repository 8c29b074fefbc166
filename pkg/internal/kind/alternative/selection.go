package alternative

import (
	"fmt"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// selection is the step that changes a choice. It holds both sides, so it is its own Undo.
type selection struct {
	Name name   `json:"name"`
	Old  choice `json:"old"`
	New  choice `json:"new"`
}

func (s *selection) Predict(h *host.State) {
	if s.New.Manual {
		h.Predict(host.Entry{Path: s.Name.link(), Type: host.Link, Target: s.New.Path}, nil)
	}
}

func (s *selection) Perform(t change.Target) (change.Report, error) {
	argv := []string{"update-alternatives", "--auto", string(s.Name)}
	if s.New.Manual {
		argv = []string{"update-alternatives", "--set", string(s.Name), s.New.Path}
	}
	out, err := t.Tool(change.Command{Argv: argv, Timeout: time.Minute}, "")
	if err == nil && out.Code != 0 {
		err = out.Failure(argv[0])
	}
	if err != nil {
		err = fmt.Errorf("cannot select for %s: %w", s.Name, err)
	}
	return change.Report{}, err
}

func (s *selection) Undo(*host.State) change.Undo { return s }

func (s *selection) Traits() change.UndoTraits {
	return change.UndoTraits{Name: "alternative", Thing: s.Name.thing()}
}

func (s *selection) Observe(q *host.Query, _ change.Revert) { s.Name.observe(q) }

func (s *selection) Reverse(h *host.State, r change.Revert) (change.Reversal, error) {
	now, _, err := s.Name.current(h)
	switch {
	case err != nil || now.satisfies(s.Old):
		return change.Reversal{}, err
	case !now.satisfies(s.New) && !r.Force:
		return change.Reversal{}, fmt.Errorf("cannot revert %s: %w (revert --force restores it)", s.Name, change.ErrChangedSince)
	}
	return change.Reversal{
		Steps: []change.Step{&selection{Name: s.Name, Old: now, New: s.Old}},
		Did:   fmt.Sprintf("set %s back from %s to %s", s.Name, now.Path, s.Old.Path),
	}, nil
}
