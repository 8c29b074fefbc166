// Package cli is the umbrella command: it composes the stages into pipelines,
// and holds the few commands that are not one.
package cli

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/fleet/listing"
	"github.com/sinter/sinter/pkg/internal/mcp"
	"github.com/sinter/sinter/pkg/internal/recipe/statefile"
	"github.com/sinter/sinter/pkg/internal/secret/command"
	"github.com/sinter/sinter/pkg/internal/usage"
)

// verb is one command of the umbrella.
type verb struct {
	usage.Command
	main func(args []string) int
}

// newVerb makes a verb of a command line and what to do with its operands.
// An error from run means that nothing was started.
func newVerb(command usage.Command, run func(operands []string) (int, error)) verb {
	return verb{command, func(args []string) int {
		operands, err := command.Parse(args)
		if err != nil {
			return usage.Exit(err)
		}
		code, err := run(operands)
		if err != nil {
			return usage.Exit(err)
		}
		return code
	}}
}

func verbs() []verb {
	return []verb{
		validateVerb(), planVerb(), applyVerb(), auditVerb(), revertVerb(),
		{command.Command(), command.Main},
		{mcp.Command(), mcp.Main},
		{listing.Command(), listing.Main},
		factsVerb(), runVerb(), captureVerb(),
		schemaVerb(), initVerb(),
	}
}

func umbrella(verbs []verb) usage.Command {
	command := usage.Command{
		Name:    "sinter",
		Summary: "Bring Linux hosts to the state that a recipe describes, over SSH",
		Details: "To run one state without a file: sinter TARGET module.function [NAME] [key=value...] [options]. " +
			"Add --help to that form for its options.",
		Example: `sinter init demo
			sinter plan site.yaml --host web01 --sudo
			sinter 'web*' service.running nginx --inventory hosts.yaml --sudo --test`,
	}
	for _, v := range verbs {
		command.Commands = append(command.Commands, v.Command)
	}
	return command
}

// reserved holds the commands whose names have never been free for hosts in the ad hoc form.
var reserved = []string{"validate", "plan", "apply", "audit", "revert", "secrets", "mcp", "schema", "init"}

// Main runs sinter with the given arguments, and returns its exit code.
func Main(args []string) int {
	verbs := verbs()
	i, err := umbrella(verbs).Choose(args)
	switch {
	case err == nil && !slices.Contains(reserved, args[0]) && len(args) > 1 && statefile.IsKnownFunction(args[1]):
		// Any other command's name may be a host's, as in: sinter run service.running nginx.
		return adHocVerb().main(args)
	case err == nil:
		return verbs[i].main(args[1:])
	case len(args) > 0 && args[0] == "manual":
		return manualVerb().main(args[1:])
	case len(args) > 0 && args[0] == "completion":
		return completionVerb().main(args[1:])
	case len(args) > 1 && args[0] != "help" && statefile.IsFunction(args[1]):
		return adHocVerb().main(args)
	}
	return usage.Exit(err)
}
