package usage

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/jessevdk/go-flags"

	"github.com/sinter/sinter/pkg/internal/process/lifeline"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
)

// builtin holds the options of every command.
type builtin struct {
	Help    bool `short:"h" long:"help" description:"Show this help"`
	Version bool `short:"V" long:"version" description:"Show the version"`
}

// option adds our own tags to one of go-flags' options.
type option struct{ *flags.Option }

func (o option) tag(name string) string { return o.Field().Tag.Get(name) }
func (o option) long() string           { return "--" + o.LongName }
func (o option) takesValue() bool       { return o.Field().Type.Kind() != reflect.Bool }
func (o option) repeats() bool          { return o.Field().Type.Kind() == reflect.Slice }

// spellings lists the ways to type the option, the long one first.
func (o option) spellings() []string {
	names := []string{o.long()}
	if alias := o.tag("alias"); alias != "" {
		names = append(names, "--"+alias)
	}
	if o.ShortName != 0 {
		names = append(names, "-"+string(o.ShortName))
	}
	return names
}

func newParser(structs []any) (*flags.Parser, []option) {
	parser := flags.NewNamedParser("", flags.PassDoubleDash)
	var options []option
	for _, s := range structs {
		group, err := parser.AddGroup("", "", s)
		if err != nil {
			panic("usage: " + err.Error())
		}
		for _, o := range group.Options() {
			t := o.Field().Type
			if (t.Kind() == reflect.String || t.Kind() == reflect.Slice) && o.Choices == nil && o.Field().Tag.Get("unquote") != "false" {
				panic(`usage: --` + o.LongName + ` lacks the tag unquote:"false"`)
			}
			options = append(options, option{o})
		}
	}
	return parser, options
}

// visible lists the options that help shows.
func (c Command) visible() []option {
	_, options := newParser(append(slices.Clone(c.Options), new(builtin)))
	return slices.DeleteFunc(options, func(o option) bool { return o.Hidden })
}

func (c Command) parse(args []string) ([]string, error) {
	// With this set go-flags would print completions and exit 0, here and in every stage.
	os.Unsetenv("GO_FLAGS_COMPLETION")

	if len(args) > 0 && args[0] == lifeline.Flag && strings.HasPrefix(c.Name, "sinter-") {
		lifeline.Hold()
		args = args[1:]
	}

	var asked builtin
	parser, options := newParser(append(slices.Clone(c.Options), &asked))
	args, err := c.screen(args, options)
	if err != nil {
		return nil, err
	}
	operands, err := parser.ParseArgs(args)
	switch {
	case asked.Help:
		return nil, answer(c.help())
	case asked.Version:
		return nil, c.version()
	case err != nil:
		return nil, c.Errorf("%v", err)
	}
	return operands, nil
}

// screen resolves aliases, and refuses what go-flags would let through or word
// badly. An empty value is usually an unset shell variable: --host "$HOST" must
// not fall back to this machine, nor may a second --host silently win.
func (c Command) screen(args []string, options []option) ([]string, error) {
	args = slices.Clone(args)
	given := map[option]bool{}
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if !isOption(args[i]) {
			continue
		}
		name, text, attached := strings.Cut(args[i], "=")
		at := slices.IndexFunc(options, func(o option) bool { return slices.Contains(o.spellings(), name) })
		if at < 0 {
			if err := c.unknown(name); err != nil {
				return nil, err
			}
			continue
		}
		o := options[at]
		args[i] = o.long() + args[i][len(name):]
		if !o.takesValue() {
			if attached {
				return nil, c.Errorf("%s takes no value", name)
			}
			continue
		}
		if !attached && o.OptionalArgument {
			text = o.OptionalValue[0]
		} else if !attached && i+1 < len(args) && (!isOption(args[i+1]) || o.tag("range") != "") {
			i++
			text = args[i]
		}
		if given[o] && !o.repeats() {
			return nil, c.Errorf("%s is given twice", o.long())
		}
		given[o] = true
		if err := o.check(text); err != nil {
			return nil, c.Errorf("%s %v", name, err)
		}
	}
	return args, nil
}

// unknown refuses an option that no spelling matches, unless it is a run of short ones.
func (c Command) unknown(name string) error {
	var names []string
	for _, o := range c.visible() {
		names = append(names, o.spellings()...)
	}
	if slices.Contains(names, name[:2]) && !slices.Contains(names, "-"+name) {
		return nil
	}
	if len(name) > 2 {
		names = slices.DeleteFunc(names, func(n string) bool { return len(n) == 2 })
		if nearest, ok := diag.Nearest(name, names); ok {
			return fmt.Errorf("unknown option %s (did you mean %s?)", name, nearest)
		}
	}
	return c.Errorf("unknown option %s", name)
}

func (o option) check(text string) error {
	if text == "" {
		return fmt.Errorf("needs a value")
	}
	if o.Choices != nil && !slices.Contains(o.Choices, text) {
		return fmt.Errorf("cannot be %q%s", text, diag.Hint(text, o.Choices))
	}
	var least, most int
	if _, err := fmt.Sscanf(o.tag("range"), "%d,%d", &least, &most); err != nil {
		return nil
	}
	if n, err := strconv.Atoi(text); err != nil || n < least || n > most {
		return fmt.Errorf("must be a whole number from %d to %d, not %q", least, most, text)
	}
	return nil
}

func isOption(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// optionName leaves out an attached value, which may be a secret.
func optionName(arg string) string {
	name, _, _ := strings.Cut(arg, "=")
	return name
}

// Args is the inverse of parsing: the arguments that set the options of the given structs.
func Args(structs ...any) []string {
	_, options := newParser(structs)
	var args []string
	for _, o := range options {
		switch v := reflect.ValueOf(o.Value()); {
		case v.IsZero():
		case !o.takesValue():
			args = append(args, o.long())
		case o.repeats():
			for i := range v.Len() {
				args = append(args, fmt.Sprintf("%s=%v", o.long(), v.Index(i)))
			}
		default:
			args = append(args, fmt.Sprintf("%s=%v", o.long(), v))
		}
	}
	return args
}
