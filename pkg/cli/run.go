package cli

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/usage"
)

func runVerb() verb {
	var o options
	var own usage.Run
	var output struct {
		//lint:ignore SA5008 go-flags takes one tag for each choice
		Format string `long:"format" choice:"text" choice:"json" default:"text" description:"Form of the report"`
	}
	command := usage.Command{
		Name: "sinter run", Operands: "-- PROGRAM [ARG...]", Min: 1, Max: usage.Many,
		Summary: "Run one command on hosts, and show what each printed",
		Details: "With an inventory, --limit says where; --limit '*' means all hosts. Hosts with the same output and exit code are shown once. " +
			"The exit code is 5 if the command failed on a host, 3 if one was not reached, and 6 after a timeout or a lost connection.",
		Example: `sinter run --inventory hosts.yaml --limit web --sudo --parallel 20 -- df -h /
			sinter run --host web01 --shell -- 'journalctl -u nginx | tail -3'`,
		Options: []any{&o.target, &o.hosts, &own, &o.filters, &output},
	}
	return verb{command, func(args []string) int {
		return newVerb(command, func(words []string) (int, error) {
			// An option after the program's name could be the program's or ours.
			if !slices.Equal(words, args[len(args)-len(words):]) {
				return 0, command.Errorf("put the command last, after --")
			}
			o.output.Format = output.Format
			host := &stage{name: "apply", command: "run", args: usage.Args(&o.hosts)}
			return o.pipeline(o.resolve(usage.Resolve{Command: true, Run: own}, words), host).run()
		}).main(args)
	}}
}
