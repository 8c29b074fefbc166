package cli

import (
	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

func factsVerb() verb {
	var o options
	var own struct {
		//lint:ignore SA5008 go-flags takes one tag for each choice
		Format string `long:"format" choice:"text" choice:"json" default:"text" description:"Form of the report"`
	}
	command := usage.Command{
		Name:    "sinter facts",
		Summary: "Print all that expressions can know of hosts, changing nothing",
		Details: "With an inventory it asks every host, or those of --limit. Without --host or an inventory it describes this machine.",
		Example: `sinter facts --host web01
			sinter facts --inventory hosts.yaml --limit web --parallel 20 --format json`,
		Options: []any{&o.target, &o.hosts, &o.filters, &own},
	}
	return newVerb(command, func([]string) (int, error) {
		if len(o.target.Vars) > 0 {
			return 0, command.Errorf("sinter facts reads no recipe, so it takes no --var")
		}
		o.output.Format = own.Format
		return o.pipeline(o.resolve(usage.Resolve{Facts: true}, nil), o.observe(stream.ModeFacts)).run()
	})
}
