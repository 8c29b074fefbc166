// Package exit owns the exit codes, and errors that know which one they mean.
package exit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sinter/sinter/pkg/stream"
)

// The exit codes of every command.
const (
	OK            = 0
	Invalid       = 2
	Connect       = 3
	Plan          = 4
	Apply         = 5
	Indeterminate = 6
	Drift         = 7
)

// bySeverity lists the codes from the mildest up.
var bySeverity = []int{OK, Drift, Invalid, Connect, Plan, Apply, Indeterminate}

// Worst returns the more severe of two codes.
func Worst(a, b int) int {
	if slices.Index(bySeverity, b) > slices.Index(bySeverity, a) {
		return b
	}
	return a
}

// ForOutcome returns the code of one execution. One that was not run adds nothing, so it is OK.
func ForOutcome(o stream.Outcome) int {
	switch o.Status {
	case stream.StatusSuccess, stream.StatusNoDrift, stream.StatusNotRun:
		return OK
	case stream.StatusDrift:
		return Drift
	case stream.StatusPlanError:
		return Plan
	case stream.StatusApplyFailed:
		return Apply
	case stream.StatusError:
		if o.Error != nil {
			return ForClass(o.Error.Class)
		}
	}
	return Indeterminate
}

// ForClass returns the code of a failure. A class that a custom step made up is Invalid.
func ForClass(class stream.Class) int {
	switch class {
	case stream.ClassConnect:
		return Connect
	case stream.ClassPlan:
		return Plan
	case stream.ClassApply:
		return Apply
	case stream.ClassIndeterminate:
		return Indeterminate
	}
	return Invalid
}

type classed struct {
	class stream.Class
	error
}

func (c classed) Unwrap() error { return c.error }

// Errorf is [fmt.Errorf] for an error of the given class.
func Errorf(class stream.Class, format string, args ...any) error {
	return classed{class, fmt.Errorf(format, args...)}
}

// Failure describes err for the stream. Unless it came from [Errorf], its class is otherwise.
func Failure(err error, otherwise stream.Class) stream.Failure {
	if c, ok := errors.AsType[classed](err); ok {
		otherwise = c.class
	}
	return stream.Failure{Class: otherwise, Message: err.Error()}
}

// IsCode reports whether code is one of ours.
func IsCode(code int) bool { return slices.Contains(bySeverity, code) }
