// Package observe is the stage that compares hosts with a stream's resources,
// as a plan or an audit. It changes nothing.
package observe

import (
	"github.com/sinter/sinter/pkg/internal/fleet/schedule"
	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

// Main runs sinter-observe with the given arguments, and returns its exit code.
func Main(args []string) int {
	var own usage.Observe
	var options schedule.Options
	if _, err := usage.ObserveCommand(&own, &options.Hosts).Parse(args); err != nil {
		return usage.Exit(err)
	}
	options.Mode, options.Audit, options.Checks = stream.Mode(own.Mode), own.Audit, own.Checks
	return schedule.Main(options)
}
