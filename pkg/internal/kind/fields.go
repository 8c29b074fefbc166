package kind

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Path is an absolute, clean path on the target.
type Path string

// ParseField refuses what would make two spellings of one path.
func (p *Path) ParseField(text string) error {
	const maxName, maxPath = 255, 4095
	switch {
	case !path.IsAbs(text):
		return errors.New("it must be an absolute path: start it with /")
	case strings.Contains(text, "\x00"):
		return errors.New("a path cannot hold a NUL byte")
	case path.Clean(text) != text:
		return errors.New("it must be a clean path: leave out . and .. and doubled or trailing slashes")
	case len(text) > maxPath || slices.ContainsFunc(strings.Split(text, "/"), func(name string) bool { return len(name) > maxName }):
		return errors.New("it is too long: Linux allows 255 bytes in a name and 4095 in a path")
	}
	*p = Path(text)
	return nil
}

// Word is text that can be an argument of a program.
type Word string

// ParseField refuses the one byte that an argument cannot hold.
func (w *Word) ParseField(text string) error {
	if strings.Contains(text, "\x00") {
		return errors.New("it cannot hold a NUL byte")
	}
	*w = Word(text)
	return nil
}

// Mode is a file mode, always read as octal.
type Mode host.Mode

// ParseField reads 644, 0644 and 0o644 alike.
func (m *Mode) ParseField(text string) error {
	bits, err := strconv.ParseUint(strings.TrimPrefix(text, "0o"), 8, 12)
	if err != nil {
		return errors.New(`it must be an octal mode up to 7777, such as "0644"`)
	}
	*m = Mode(bits)
	return nil
}

// Account is the name or the number of a user or a group.
type Account string

// ParseField refuses what no account database can hold.
func (a *Account) ParseField(text string) error {
	if text == "" || text[0] == '-' || strings.ContainsAny(text, ":,\n\x00") {
		return errors.New("it must be one name or number, with no colon, comma or leading dash")
	}
	*a = Account(text)
	return nil
}

// Presence is the `state` field that most types share. Its zero value is present.
type Presence struct {
	State string `field:"state,public" enum:"present,absent" doc:"Whether it should exist. The default is present."`
}

// Absent reports whether the resource is to be removed.
func (p Presence) Absent() bool { return p.State == "absent" }

// Secret refers to an age file on the controller.
type Secret struct {
	Path string `field:"secret,required" doc:"An age file, relative to the file that names it."`
}

// Env is extra environment for a program.
type Env map[string]Word

var envName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// CheckEnv checks the names in the `env` field of with.
func CheckEnv(with value.Value) error {
	env, _ := with.Get("env")
	var problems []error
	for _, f := range env.Fields {
		at, name := cmp.Or(f.At, env.At), value.Value{Kind: value.String, Text: f.Name, Sensitive: env.Sensitive}
		if slices.Contains([]string{"PATH", "LANG", "LC_ALL", "HOME"}, f.Name) {
			problems = append(problems, diag.Errorf(at, "env cannot set %s, which Sinter fixes: remove it, or run the program through /usr/bin/env", f.Name))
		} else if !envName.MatchString(f.Name) {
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

// Exclusive refuses a `with` that sets both fields.
func Exclusive(with value.Value, first, second string) error {
	if !with.Has(first) || !with.Has(second) {
		return nil
	}
	v, _ := with.Get(second)
	return diag.Errorf(cmp.Or(v.At, with.At), "%s and %s cannot both be set: remove one", first, second)
}

// MaxName is the length of the longest name that becomes part of a file's name. It stands
// beside a kind's pattern, since a counted repeat is slow to compile, and every start would pay for it.
const MaxName = 200
