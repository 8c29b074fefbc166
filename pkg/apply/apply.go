// Package apply is the stage that brings hosts to the state that a stream
// describes, or undoes the apply that a journal records.
package apply

import (
	"github.com/sinter/sinter/pkg/internal/fleet/schedule"
	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

// Main runs sinter-apply with the given arguments, and returns its exit code.
func Main(args []string) int {
	var own usage.Apply
	options := schedule.Options{Mode: stream.ModeApply}
	command := usage.ApplyCommand(&own, &options.Hosts, &options.Changes)
	if _, err := command.Parse(args); err != nil {
		return usage.Exit(err)
	}
	if own.Revert && (options.Journal != "" || options.RevertOnFailure) {
		return usage.Exit(command.Errorf("--revert reads a journal on standard input, and takes neither --journal nor --revert-on-failure"))
	}
	if own.Force && !own.Revert {
		return usage.Exit(command.Errorf("--force goes with --revert"))
	}
	options.Revert, options.Forced = own.Revert, own.Forced
	return schedule.Main(options)
}
