package engine

import (
	"errors"
	"fmt"
	"time"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/stream"
)

// guardTimeout is the default of a command, which onlyif and unless have no way to change.
const guardTimeout = 300 * time.Second

// hasGuards reports whether a state has shell conditions.
func hasGuards(n *model.Node) bool {
	return n.State != nil && len(n.State.OnlyIf)+len(n.State.Unless) > 0
}

// guardError is a shell condition that gave no answer.
type guardError struct{ error }

func (g guardError) Unwrap() error { return g.error }

// effectBeforeSteps is that of a failure before a node's own steps.
func effectBeforeSteps(err error) stream.Effect {
	if _, ran := errors.AsType[guardError](err); ran && change.IsIndeterminate(err) {
		return failedEffect(err, false)
	}
	return refused(err)
}

// guards runs a state's shell conditions, and says which of them stops it, if one does.
func (w *walk) guards(n *model.Node) (string, error) {
	if !hasGuards(n) {
		return "", nil
	}
	if pass, err := w.allPass(n.State.OnlyIf); err != nil || !pass {
		return "onlyif does not hold", err
	}
	if pass, err := w.allPass(n.State.Unless); err != nil || pass && len(n.State.Unless) > 0 {
		return "unless holds", err
	}
	return "", nil
}

func (w *walk) allPass(conditions []string) (bool, error) {
	for _, condition := range conditions {
		out, err := w.session.Checker.Run(change.Command{Argv: []string{"/bin/sh", "-c", condition}, Timeout: guardTimeout})
		if err != nil {
			return false, guardError{fmt.Errorf("cannot test a condition: %w", err)}
		}
		if out.Code != 0 {
			return false, nil
		}
	}
	return true, nil
}

// wouldChange settles for a prereq what a plan has to leave open.
func (a *applier) wouldChange(n *model.Node) (answer, error) {
	if about, err := a.walk.wouldChange(n); err != nil || about == no {
		return no, err
	}
	if stop, err := a.guards(n); err != nil || stop != "" {
		return no, err
	}
	return yes, nil
}
