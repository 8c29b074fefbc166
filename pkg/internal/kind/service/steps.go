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
	var boot systemd.Boot
	if s.Enabled != nil {
		if boot, err = systemd.BootOf(h, s.Unit()); err != nil {
			return nil, err
		}
	}
	var steps []change.Step
	for _, verb := range s.verbs(c) {
		if err := s.obstacle(verb, unit, boot); err != nil {
			return nil, fmt.Errorf("cannot %s %s: %w", verb, s.Unit(), err)
		}
		steps = append(steps, systemd.Job{Verb: verb, Unit: s.Unit(), Sensitive: s.sensitive, KeepName: s.State == running})
	}
	return steps, nil
}

// verbs puts the mask and boot enablement before a start, and after a stop.
func (s service) verbs(c kind.Comparison) []string {
	var verbs []string
	for _, d := range c.Differences {
		switch {
		case d.Dimension == systemd.Restart, d.Dimension == systemd.Reload:
			verbs = append(verbs, d.Dimension)
		case d.Dimension == maskedDimension && *s.Masked:
			verbs = append(verbs, systemd.Mask)
		case d.Dimension == maskedDimension:
		case d.Dimension == wantedByDimension:
			verbs = append(verbs, systemd.Reenable)
		case d.Dimension == enabledDimension && *s.Enabled:
			verbs = append(verbs, systemd.Enable)
		case d.Dimension == enabledDimension:
			verbs = append(verbs, systemd.Disable)
		case d.Dimension != kind.StateDimension:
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
	if slices.Contains(verbs, systemd.Stop) && slices.Contains(verbs, systemd.Mask) {
		// A socket or a timer may start it again before the mask is there. Masking first would lose its ExecStop.
		verbs = append(verbs, systemd.Stop)
	}
	if c.Differs(maskedDimension) && !*s.Masked {
		verbs = slices.Insert(verbs, 0, systemd.Unmask)
	}
	return verbs
}

func (s service) obstacle(verb string, unit systemd.Unit, boot systemd.Boot) error {
	switch {
	case verb != systemd.Start && verb != systemd.Restart && verb != systemd.Enable, s.unmasks(unit):
		return nil
	case !unit.Found():
		return systemd.ErrMissing
	case unit.LoadState == "masked":
		return systemd.ErrMasked
	case verb == systemd.Enable && boot.Fixed != "":
		return fmt.Errorf("%s (leave its enablement undeclared)", boot.Fixed)
	}
	return nil
}

var pastTense = map[string]string{
	systemd.Start: "started", systemd.Stop: "stopped", systemd.Restart: "restarted",
	systemd.Enable: "enabled", systemd.Disable: "disabled", systemd.Reenable: "enabled",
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
