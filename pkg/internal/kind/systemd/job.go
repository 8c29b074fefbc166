package systemd

import (
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

//go:embed job.sh
var jobScript string

// The verbs of a [Job].
const (
	Start   = "start"
	Stop    = "stop"
	Restart = "restart"
	Reload  = "reload"
	Enable  = "enable"
	Disable = "disable"
	// Reenable replaces the links that enable a unit by those that its file now asks for.
	Reenable = "reenable"
	Mask     = "mask"
	Unmask   = "unmask"
	// ResetFailed stops nothing, so there is nothing to undo.
	ResetFailed = "reset-failed"
)

const (
	// jobTimeout is far above systemd's own limits, which are the ones meant to apply.
	jobTimeout    = time.Hour
	reloadTimeout = 5 * time.Minute
)

// Job is one change to a unit. It succeeds only if the unit ends up as the verb promises.
type Job struct {
	Verb, Unit string
	// Sensitive keeps the unit's log on the target.
	Sensitive bool
	// KeepName refuses to disable a unit through an alias that would not survive it.
	KeepName bool
}

// Predict tells the state what the job will make of the unit.
func (j Job) Predict(s *host.State) {
	name := UnitName(j.Unit).Full()
	unit, err := Units.Get(s, name)
	if err != nil {
		return // a unit that was never observed has no state to carry forward
	}
	switch j.Verb {
	case Start, Restart:
		unit.ActiveState = "active"
	case Stop, ResetFailed:
		unit.ActiveState = "inactive"
	case Enable, Reenable:
		unit.UnitFileState = "enabled"
		installs.Predict(s, name, install{})
	case Mask:
		unit.LoadState, unit.UnitFileState = "masked", "masked"
	case Unmask:
		unit.LoadState, unit.UnitFileState = "loaded", "disabled"
	case Disable:
		unit.UnitFileState = "disabled"
	}
	Units.Predict(s, name, unit)
}

// Perform runs the job and waits for its end.
func (j Job) Perform(c change.Target) (change.Report, error) {
	j.Unit = UnitName(j.Unit).Full()
	flag := map[bool]string{true: "yes"}
	argv := []string{"sh", "-c", jobScript, "sinter", j.Verb, j.Unit, flag[!j.Sensitive], flag[j.KeepName]}
	out, err := c.Tool(change.Command{Argv: argv, Timeout: jobTimeout}, "")
	if err != nil {
		return change.Report{}, fmt.Errorf("cannot %s %s: %w", j.Verb, j.Unit, err)
	}
	o := parseJobOutput(out.Stdout.Text)
	if out.Code != 0 {
		return change.Report{}, j.failure(o, out.Mask)
	}
	var report change.Report
	switch id := o.properties["Id"]; {
	case id == j.Unit, j.Verb == Mask, j.Verb == Unmask:
	case j.Verb == Enable, j.Verb == Disable:
		report.Notes = append(report.Notes, fmt.Sprintf("%sd %s, which %s stands for", j.Verb, id, j.Unit))
	default:
		report.Notes = append(report.Notes, j.Unit+" is an alias of "+id)
	}
	for _, trigger := range o.triggers {
		report.Notes = append(report.Notes, fmt.Sprintf("%s is active and can start %s again", trigger, j.Unit))
	}
	return report, nil
}

// DaemonReload has the manager read its input again.
func DaemonReload(c change.Runner) error {
	out, err := c.Tool(change.Command{Argv: []string{"systemctl", "--no-ask-password", "daemon-reload"}, Timeout: reloadTimeout}, "")
	switch {
	case err != nil:
		return err
	case out.Code != 0 && denied(out.Stdout.Text):
		return change.Untouched(errors.New("cannot reload the systemd manager: " + needsRoot))
	case out.Code != 0:
		return fmt.Errorf("cannot reload the systemd manager: %w", out.Failure("systemctl daemon-reload"))
	}
	return nil
}

const needsRoot = "this account is not allowed to (use --sudo)"

func denied(messages string) bool {
	first, _, _ := strings.Cut(messages, "\n")
	return strings.HasPrefix(first, "Failed to ") &&
		(strings.Contains(first, "Access denied") || strings.Contains(first, "authentication required"))
}
