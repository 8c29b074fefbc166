package template

import (
	"strings"

	"github.com/nikolalohinski/gonja/v2/builtins"
	"github.com/nikolalohinski/gonja/v2/exec"
)

var textMethods = strings.Fields(`capitalize casefold center count endswith find format isalnum isalpha isascii
	isdecimal isdigit islower isnumeric isprintable isspace istitle isupper join ljust lower lstrip partition removeprefix
	removesuffix replace rfind rjust rpartition rsplit rstrip split splitlines startswith strip swapcase title upper zfill`)

// methods leaves out those that change a list or a map. Gonja changes a copy, and the change is lost.
func methods() exec.Methods {
	all := builtins.Methods
	all.List = readOnly(all.List, "copy", "append extend insert pop remove reverse sort")
	all.Dict = readOnly(all.Dict, "copy get items keys values", "clear pop setdefault update")
	text := map[string]exec.Method[string]{}
	for _, name := range textMethods {
		builtin, _ := all.Str.Get(name)
		text[name] = func(self string, in *exec.Value, params *exec.VarArgs) (any, error) {
			checkGrowth(name, in, params)
			// Gonja requires arguments that Python lets one leave out, and errs in count and in a split with a limit.
			switch given := len(params.Args) + len(params.KwArgs); {
			case name == "split" && given == 0:
				return strings.Fields(self), nil
			case (name == "split" || name == "rsplit") && len(params.Args) == 2:
				return splitSome(self, params.Args[0], params.Args[1], name == "rsplit"), nil
			case given == 0 && (name == "lstrip" || name == "rstrip"):
				params.Args = append(params.Args, exec.AsValue(" \t\r\n"))
			case name == "count" && len(params.Args) == 1:
				return strings.Count(self, params.Args[0].String()), nil
			case name == "replace" && given == 2:
				params.Args = append(params.Args, exec.AsValue(-1))
			case given == 1 && (name == "center" || name == "ljust" || name == "rjust"):
				params.Args = append(params.Args, exec.AsValue(" "))
			}
			return builtin(self, in, params)
		}
	}
	all.Str = exec.NewMethodSet(text)
	return all
}

func splitSome(text string, separator, limit *exec.Value, fromEnd bool) []string {
	if !separator.IsString() || separator.String() == "" || !limit.IsInteger() {
		stop("split needs a separator and a whole number")
	}
	parts, n := strings.Split(text, separator.String()), limit.Integer()
	switch {
	case n < 0 || n >= len(parts):
		return parts
	case fromEnd:
		return append([]string{strings.Join(parts[:len(parts)-n], separator.String())}, parts[len(parts)-n:]...)
	}
	return strings.SplitN(text, separator.String(), n+1)
}

func readOnly[T any](builtin *exec.MethodSet[T], reading, changing string) *exec.MethodSet[T] {
	set := map[string]exec.Method[T]{}
	for name := range strings.FieldsSeq(reading) {
		set[name], _ = builtin.Get(name)
	}
	for name := range strings.FieldsSeq(changing) {
		set[name] = func(T, *exec.Value, *exec.VarArgs) (any, error) {
			stop("%s cannot change a list or a map in place (collect in a namespace, as in {%% set ns.all = ns.all + [x] %%})", name)
			return nil, nil
		}
	}
	return exec.NewMethodSet(set)
}
