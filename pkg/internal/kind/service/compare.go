package service

import (
	"fmt"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// The dimensions of a service.
const (
	stateDimension   = "state"
	enabledDimension = "enabled"
	restartDimension = "restart"
)

// fixedAtBoot explains the states of a unit file that neither enable nor disable changes.
var fixedAtBoot = map[string]string{
	"static":    "it is static: it has no [Install] section, and starts only when another unit wants it",
	"indirect":  "it is indirect: it is enabled through other units, such as its socket",
	"generated": "it is generated: its source, such as fstab or an init script, decides whether it starts at boot",
	"transient": "it is transient: it has no unit file, and is gone at the next boot",
	"alias":     "it is an alias: it is enabled through the unit that it stands for",
	"":          "it has no unit file",
}

func (s service) Compare(h *host.State) (kind.Comparison, error) {
	var c kind.Comparison
	unit, err := systemd.Units.Get(h, s.Unit())
	if err != nil {
		return c, err
	}
	if !unit.Found() {
		c.Missing = "the unit " + s.Unit()
	}
	s.compareState(unit, &c)
	if s.Enabled != nil {
		s.compareBoot(unit, &c)
	}
	if !unit.Found() && len(c.Differences) == 0 {
		c.Notes = append(c.Notes, "the unit "+s.Unit()+" does not exist")
	}
	// A start makes directories and starts other units, and enabling makes aliases.
	c.HasSideEffects = len(c.Differences) > 0
	c.Details = s.details(c)
	return c, nil
}

func (s service) compareState(unit systemd.Unit, c *kind.Comparison) {
	switch observed := activity(unit); {
	case s.State == "":
	case s.State == running && observed == running && s.restart:
		c.Differ(restartDimension, "pending", "done")
	case s.State == running && observed == stopped && !unit.Found():
		c.Differ(stateDimension, "not found", running)
	case observed == "failed" && s.function == "service.dead":
	case observed != s.State:
		c.Differ(stateDimension, observed, s.State)
	}
}

// activity is running, stopped, or systemd's word for what is neither.
func activity(unit systemd.Unit) string {
	switch unit.ActiveState {
	case "active", "reloading", "refreshing":
		return running
	case "inactive":
		return stopped
	}
	return unit.ActiveState
}

func (s service) compareBoot(unit systemd.Unit, c *kind.Comparison) {
	// Enabled-runtime does not count: it ends with the next boot.
	enabled := unit.UnitFileState == "enabled"
	why, fixed := fixedAtBoot[unit.UnitFileState]
	switch {
	case fixed && unit.Found() && (!*s.Enabled || unit.UnitFileState == "static" && s.function == "service.enabled"):
		c.Notes = append(c.Notes, fmt.Sprintf("%s can be neither enabled nor disabled, as %s", s.Unit(), why))
	case enabled == *s.Enabled:
	case enabled, unit.UnitFileState == "disabled", unit.UnitFileState == "":
		c.Differ(enabledDimension, strconv.FormatBool(enabled), strconv.FormatBool(*s.Enabled))
	default:
		c.Differ(enabledDimension, "false ("+unit.UnitFileState+")", "true")
	}
}
