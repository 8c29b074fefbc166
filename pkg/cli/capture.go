package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/capture"
	"github.com/sinter/sinter/pkg/internal/capture/survey"
	"github.com/sinter/sinter/pkg/internal/fleet/resolver"
	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/process/prompt"
	"github.com/sinter/sinter/pkg/internal/syntax/pattern"
	"github.com/sinter/sinter/pkg/internal/target"
	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

type captureOptions struct {
	Paths           []string `long:"path" value-name:"PATH" unquote:"false" description:"Also take this file or directory of the host; repeatable"`
	Exclude         []string `long:"exclude" value-name:"PATTERN" unquote:"false" description:"Leave out the paths that match, or package:NAME, user:NAME, group:NAME, key:USER or unit:NAME; repeatable"`
	AskSudoPassword bool     `long:"ask-sudo-password" description:"Ask once, on the terminal, for the password that sudo wants"`
}

// captureVerb is no pipeline, since what it reads holds secrets that no stream may carry.
func captureVerb() verb {
	var where usage.Target
	var own captureOptions
	command := usage.Command{
		Name: "sinter capture", Operands: "DIR", Min: 1, Max: 1,
		Summary: "Write a recipe that describes a live host, changing nothing there",
		Details: "It writes DIR/recipe.yaml and the files that it needs, and lists what it left out. DIR must be new or empty. " +
			"Secrets are encrypted to the recipients.txt in DIR or above it in its repository, and without one are left out.",
		Example: `sinter capture --host web01 --sudo web01
			sinter capture --host web01 --sudo --path /opt/shop --exclude '/etc/letsencrypt' web01`,
		Options: []any{&where, &own},
	}
	return newVerb(command, func(operands []string) (int, error) {
		switch {
		case operands[0] == "":
			return 0, errors.New("DIR is empty: name a folder")
		case len(where.Vars) > 0 || where.Shard != "" || where.StateRoot != "":
			return 0, command.Errorf("sinter capture reads one host and no recipe, so it takes no --var, --shard or --state-root")
		case own.AskSudoPassword && !where.Sudo:
			return 0, errors.New("--ask-sudo-password has no use without sudo: add --sudo")
		}
		scope, err := own.scope()
		if err != nil {
			return 0, err
		}
		if err := runCapture(where, own, scope, operands[0]); err != nil {
			usage.Complain(err)
			return exit.ForClass(exit.Failure(err, stream.ClassSchema).Class), nil
		}
		return exit.OK, nil
	})
}

func (o captureOptions) scope() (scope survey.Scope, err error) {
	for _, p := range o.Paths {
		top, _, _ := strings.Cut(strings.TrimPrefix(path.Clean(p), "/"), "/")
		if !path.IsAbs(p) || strings.Contains(p, "\n") || slices.Contains([]string{"", "proc", "sys", "dev"}, top) {
			return scope, fmt.Errorf("cannot use --path %q: it must be an absolute path of the host, below / and outside /proc, /sys and /dev", p)
		}
		scope.Paths = append(scope.Paths, path.Clean(p))
	}
	for _, text := range o.Exclude {
		var p pattern.Pattern
		if err := p.ParseField(text); err != nil {
			return scope, fmt.Errorf("cannot use --exclude %q: %w", text, err)
		}
		scope.Exclude = append(scope.Exclude, p)
	}
	return scope, nil
}

func runCapture(where usage.Target, own captureOptions, scope survey.Scope, dir string) error {
	folder, err := capture.OpenFolder(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	ctx := context.Background()
	var hosts []stream.Target
	err = resolver.Resolve(ctx, resolver.Request{Target: where, Job: "capture", Quiet: true, Unsaved: true}, func(r stream.Record) error {
		switch r := r.(type) {
		case stream.Target:
			hosts = append(hosts, r)
		case stream.Warning:
			usage.Complain(errors.New("warning: " + r.Message))
		}
		return nil
	})
	if err != nil {
		return err
	} else if len(hosts) != 1 {
		return fmt.Errorf("a capture is of one host, and %d are selected: name one with --limit", len(hosts))
	}
	machine := target.Real{SSH: hosts[0].SSH, Sudo: hosts[0].Sudo}
	if own.AskSudoPassword {
		if machine.SudoPassword, err = prompt.Password("sudo password"); err != nil {
			return fmt.Errorf("cannot ask for the sudo password: %w (run this in a terminal, or allow the user NOPASSWD in sudoers)", err)
		}
	}
	return capture.Run(ctx, machine, scope, folder, os.Stdout)
}
