package service

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// The dimensions of a service, besides its state. A restart or a reload that is due has its own name for one.
const (
	enabledDimension  = "enabled"
	wantedByDimension = "wanted_by"
	maskedDimension   = "masked"
)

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
		boot, err := systemd.BootOf(h, s.Unit())
		if err != nil {
			return c, err
		}
		s.compareBoot(unit, boot, &c)
	}
	s.compareMask(unit, &c)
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
	case s.State != stopped && observed == running && s.due != "":
		c.Differ(s.due, "pending", "done")
	case s.State == "":
	case s.State == running && observed == stopped && !unit.Found():
		c.Differ(kind.StateDimension, "not found", running)
	case observed == "failed" && s.function == "service.dead":
	case observed != s.State:
		c.Differ(kind.StateDimension, observed, s.State)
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

func (s service) compareBoot(unit systemd.Unit, boot systemd.Boot, c *kind.Comparison) {
	switch {
	case s.unmasks(unit):
		// The mask hides whether it is enabled.
		c.Differ(enabledDimension, "unknown while it is masked", strconv.FormatBool(*s.Enabled))
	case boot.Fixed != "" && unit.Found() && (!*s.Enabled || unit.UnitFileState == "static" && s.function == "service.enabled"):
		c.Notes = append(c.Notes, fmt.Sprintf("%s can be neither enabled nor disabled, as %s", s.Unit(), boot.Fixed))
	case *s.Enabled && boot.Unlinked != nil:
		names := strings.Join(boot.Unlinked, ", ")
		c.Differ(wantedByDimension, "not "+names, names)
	case boot.Starts == *s.Enabled:
	case boot.Starts, unit.UnitFileState == "disabled", unit.UnitFileState == "":
		c.Differ(enabledDimension, strconv.FormatBool(boot.Starts), strconv.FormatBool(*s.Enabled))
	default:
		c.Differ(enabledDimension, "false ("+unit.UnitFileState+")", "true")
	}
}

func (s service) unmasks(unit systemd.Unit) bool {
	return s.Masked != nil && !*s.Masked && unit.LoadState == "masked"
}

// compareMask takes a mask that ends with the next boot for one that must go, but not for one that is there.
func (s service) compareMask(unit systemd.Unit, c *kind.Comparison) {
	if s.unmasks(unit) || s.Masked != nil && *s.Masked && unit.UnitFileState != "masked" {
		c.Differ(maskedDimension, strconv.FormatBool(!*s.Masked), strconv.FormatBool(*s.Masked))
	}
}
