package cli

import (
	"errors"
	"slices"

	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

// filters holds the user's own steps.
type filters struct {
	Through []string `long:"through" value-name:"CMD" unquote:"false" description:"Pass the stream through a shell command before any host is contacted; repeatable"`
}

// options holds what the commands that reach hosts have in common.
type options struct {
	target  usage.Target
	hosts   usage.Hosts
	changes usage.Changes
	audit   usage.Audit
	checks  usage.Checks
	filters filters
	output  usage.Output
	// saves says that the stream is to be kept, as a plan.
	saves bool
}

func (o *options) observing(own ...any) []any {
	return slices.Concat([]any{&o.target, &o.hosts}, own, []any{&o.filters, &o.output})
}

func (o *options) applying(own ...any) []any {
	return o.observing(append([]any{&o.changes}, own...)...)
}

func (o *options) resolve(own usage.Resolve, operands []string) *stage {
	own.Quiet, own.Unsaved = o.hosts.AskSudoPassword, !o.saves
	return &stage{name: "resolve", args: slices.Concat(usage.Args(&o.target, &own), []string{"--"}, operands)}
}

func (o *options) observe(mode stream.Mode) *stage {
	return &stage{name: "observe", command: string(mode), args: usage.Args(&usage.Observe{Mode: string(mode), Audit: o.audit, Checks: o.checks}, &o.hosts)}
}

func (o *options) apply(own usage.Apply) *stage {
	s := &stage{name: "apply", command: "apply", args: usage.Args(&own, &o.hosts, &o.changes)}
	if own.Revert {
		s.command = "revert"
	}
	return s
}

// pipeline returns resolve | host | render. Either of the first two may be nil.
func (o *options) pipeline(resolve, host *stage) *pipeline {
	var own usage.Render
	if host != nil {
		own.Command = host.command
	}
	return &pipeline{resolve: resolve, through: o.filters.Through, host: host, render: &stage{name: "render", args: usage.Args(&o.output, &own)}}
}

func (o *options) hasTarget() bool { return len(usage.Args(&o.target)) > 0 }

func validateVerb() verb {
	var o options
	return newVerb(usage.Command{
		Name: "sinter validate", Operands: "FILE", Min: 1, Max: 1,
		Summary: "Check a recipe, bundle or state file, contacting no host",
		Details: "The result depends on FILE alone. So that one command line serves every phase, the other options are accepted, and all but --format, --verbose and --state-root ignored.",
		Example: "sinter validate site.yaml",
		Options: o.applying(&o.checks, &o.audit),
	}, func(operands []string) (int, error) {
		if name, unfit := map[string]string{"html": "HTML", "markdown": "Markdown"}[o.output.Format]; unfit {
			return 0, errors.New("validate has no " + name + " report: give --format text or json")
		}
		o = options{target: usage.Target{StateRoot: o.target.StateRoot}, output: o.output}
		return o.pipeline(o.resolve(usage.Resolve{Validate: true}, operands), nil).run()
	})
}

func planVerb() verb {
	var o options
	var own struct {
		Out string `long:"out" value-name:"FILE" complete:"file" unquote:"false" description:"Save the plan in FILE, for 'sinter apply --plan'"`
	}
	return newVerb(usage.Command{
		Name: "sinter plan", Operands: "FILE", Min: 1, Max: 1,
		Summary: "Show what an apply would change, changing nothing",
		Example: `sinter plan site.yaml --host web01 --sudo
			sinter plan site.yaml --inventory hosts.yaml --sudo --out site.plan`,
		Options: o.observing(&o.checks, &own),
	}, func(operands []string) (int, error) {
		o.saves = own.Out != ""
		p := o.pipeline(o.resolve(usage.Resolve{}, operands), o.observe(stream.ModePlan))
		p.out = own.Out
		return p.run()
	})
}

func auditVerb() verb {
	var o options
	return newVerb(usage.Command{
		Name: "sinter audit", Operands: "FILE", Min: 1, Max: 1,
		Summary: "Check that hosts still satisfy a recipe, changing nothing",
		Details: "The exit code is 7 if a host has drifted, and 6 if something could not be observed.",
		Example: "sinter audit site.yaml --inventory hosts.yaml --sudo --parallel 20",
		Options: o.observing(&o.checks, &o.audit),
	}, func(operands []string) (int, error) {
		return o.pipeline(o.resolve(usage.Resolve{}, operands), o.observe(stream.ModeAudit)).run()
	})
}

func applyVerb() verb {
	var o options
	var own struct {
		Plan string `long:"plan" value-name:"FILE" complete:"file" unquote:"false" description:"Apply a saved plan, on the hosts where it still holds"`
	}
	command := usage.Command{
		Name: "sinter apply", Operands: "[FILE]", Max: 1,
		Summary: "Bring hosts to the state that a recipe describes",
		Details: "Give either FILE or --plan. Without --host or --inventory, FILE is applied to this machine.",
		Example: `sinter apply site.yaml --host web01 --sudo --revert-on-failure
			sinter apply --plan site.plan`,
		Options: o.applying(&own),
	}
	return newVerb(command, func(operands []string) (int, error) {
		switch {
		case own.Plan == "" && len(operands) == 0:
			return 0, command.Errorf("sinter apply needs FILE or --plan")
		case own.Plan == "":
			return o.pipeline(o.resolve(usage.Resolve{}, operands), o.apply(usage.Apply{})).run()
		case len(operands) > 0 || o.hasTarget():
			return 0, command.Errorf("--plan takes no recipe and no target options: the plan holds them")
		}
		p := o.pipeline(nil, o.apply(usage.Apply{}))
		p.saved = savedPlan(own.Plan)
		return p.run()
	})
}

func revertVerb() verb {
	var o options
	var own struct {
		Journal string `long:"journal" value-name:"FILE" complete:"file" unquote:"false" description:"The journal that the apply kept"`
		usage.Forced
	}
	command := usage.Command{
		Name: "sinter revert", Operands: "[FILE]", Max: 1,
		Summary: "Undo what one journalled apply changed",
		Details: "Only a journal says what to undo. Given a recipe in its place, revert says so and touches nothing.",
		Example: `sinter apply site.yaml --host web01 --sudo --journal run.journal
			sinter revert --journal run.journal`,
		Options: o.observing(&own),
	}
	return newVerb(command, func(operands []string) (int, error) {
		undo := o.apply(usage.Apply{Revert: true, Forced: own.Forced})
		switch {
		case own.Journal == "" && len(operands) == 0:
			return 0, command.Errorf("sinter revert needs --journal")
		case own.Journal == "":
			return o.pipeline(o.resolve(usage.Resolve{}, operands), undo).run()
		case len(operands) > 0 || o.hasTarget():
			return 0, command.Errorf("--journal takes no recipe and no target options: the journal names the hosts")
		}
		p := o.pipeline(nil, undo)
		p.saved = savedJournal(own.Journal)
		return p.run()
	})
}

func adHocVerb() verb {
	var o options
	var own struct {
		Test bool `long:"test" description:"Plan, and change nothing"`
	}
	command := usage.Command{
		Name: "sinter", Operands: "TARGET module.function [NAME] [key=value...]", Min: 2, Max: usage.Many,
		Summary: "Apply one state, or with state.apply one file, to the hosts that TARGET matches",
		Details: "TARGET is a glob over the inventory's host names, L@a,b, E@regex or N@group. Without an inventory " +
			"it is localhost or one SSH host. SINTER_INVENTORY names a default inventory, for this form only.",
		Example: `sinter 'web*' service.enabled nginx --inventory hosts.yaml --sudo
			sinter localhost service.running nginx enable=true --test`,
		Options: o.applying(&o.checks, &own),
	}
	return newVerb(command, func(operands []string) (int, error) {
		host := o.apply(usage.Apply{})
		switch {
		case operands[0] == "":
			return 0, errors.New("TARGET is empty: name the hosts, or localhost")
		case own.Test && o.changes != usage.Changes{}:
			return 0, errors.New("--test changes nothing, so it takes no --journal, --max-failures, --revert-on-failure or --batch")
		case own.Test:
			host = o.observe(stream.ModePlan)
		}
		return o.pipeline(o.resolve(usage.Resolve{Match: operands[0]}, operands[1:]), host).run()
	})
}
