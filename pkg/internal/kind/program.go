package kind

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
)

// Staged is what {{ staged }} evaluates to, until the staged file has a path.
const Staged = change.Staged

// Program is something to run on the target, with no shell.
type Program struct {
	Program        Path   `field:"program,required" doc:"The absolute path of the program."`
	Args           []Word `field:"args" doc:"Its arguments, each taken literally."`
	TimeoutSeconds int    `field:"timeout_seconds,public" range:"1,86400" doc:"How long it may take. The default is 300."`
}

// Command returns the program as a step runs it.
func (p Program) Command() change.Command {
	c := change.Command{Argv: []string{string(p.Program)}, Timeout: time.Duration(cmp.Or(p.TimeoutSeconds, 300)) * time.Second}
	for _, arg := range p.Args {
		c.Argv = append(c.Argv, string(arg))
	}
	return c
}

// Env is extra environment for a program.
type Env map[string]Word

// IsEnvName reports whether text can be the name of a variable.
var IsEnvName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`).MatchString

// CheckEnv checks the names in the `env` field of with.
func CheckEnv(with value.Value) error {
	env, _ := with.Get("env")
	var problems []error
	for _, f := range env.Fields {
		at, name := cmp.Or(f.At, env.At), value.Value{Kind: value.String, Text: f.Name, Sensitive: env.Sensitive}
		if slices.Contains([]string{"PATH", "LANG", "LC_ALL", "HOME"}, f.Name) {
			problems = append(problems, diag.Errorf(at, "env cannot set %s, which Sinter fixes: remove it, or run the program through /usr/bin/env", f.Name))
		} else if !IsEnvName(f.Name) {
			problems = append(problems, diag.Errorf(at, "env cannot set %s: use letters, digits and _ in a name, and no digit first", name.Describe()))
		}
	}
	return errors.Join(problems...)
}

// Assignments returns the environment as NAME=VALUE, by name.
func (e Env) Assignments() []string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(e)) {
		all = append(all, name+"="+string(e[name]))
	}
	return all
}
