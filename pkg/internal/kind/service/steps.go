package service

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// Steps refuses before the first job what a later one is sure to fail at.
func (s service) Steps(h *host.State, c kind.Comparison) ([]change.Step, error) {
	unit, err := systemd.Units.Get(h, s.Unit())
	if err != nil {
		return nil, err
	}
	var steps []change.Step
	for _, verb := range s.verbs(c) {
		if err := obstacle(verb, unit); err != nil {
			return nil, fmt.Errorf("cannot %s %s: %w", verb, s.Unit(), err)
		}
		steps = append(steps, systemd.Job{Verb: verb, Unit: s.Unit(), Sensitive: s.sensitive, KeepName: s.State == running})
	}
	return steps, nil
}

// verbs puts boot enablement before a start, and after a stop.
func (s service) verbs(c kind.Comparison) []string {
	var verbs []string
	for _, d := range c.Differences {
		switch {
		case d.Dimension == restartDimension:
			verbs = append(verbs, systemd.Restart)
		case d.Dimension == enabledDimension && *s.Enabled:
			verbs = append(verbs, systemd.Enable)
		case d.Dimension == enabledDimension:
			verbs = append(verbs, systemd.Disable)
		case d.Dimension != stateDimension:
		case s.State == running:
			verbs = append(verbs, systemd.Start)
		case d.Observed == "failed":
			verbs = append(verbs, systemd.ResetFailed)
		default:
			verbs = append(verbs, systemd.Stop)
		}
	}
	if s.State == running {
		slices.Reverse(verbs)
	}
	return verbs
}

func obstacle(verb string, unit systemd.Unit) error {
	why, fixed := fixedAtBoot[unit.UnitFileState]
	switch {
	case verb != systemd.Start && verb != systemd.Restart && verb != systemd.Enable:
		return nil
	case !unit.Found():
		return systemd.ErrMissing
	case unit.LoadState == "masked":
		return systemd.ErrMasked
	case verb == systemd.Enable && fixed:
		return fmt.Errorf("%s (leave its enablement undeclared)", why)
	}
	return nil
}

var pastTense = map[string]string{
	systemd.Start: "started", systemd.Stop: "stopped", systemd.Restart: "restarted",
	systemd.Enable: "enabled", systemd.Disable: "disabled",
}

// details describes the steps for a state file's report.
func (s service) details(c kind.Comparison) *stream.ServiceDetails {
	if s.function == "" {
		return nil
	}
	var done []string
	for _, verb := range s.verbs(c) {
		done = append(done, pastTense[verb])
	}
	if done == nil {
		done = []string{"none"}
	}
	return &stream.ServiceDetails{Name: string(s.Name), Action: strings.Join(done, ", "), Manager: "systemd"}
}
