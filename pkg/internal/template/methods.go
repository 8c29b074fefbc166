package template

import (
	"strings"

	"github.com/nikolalohinski/gonja/v2/builtins"
	"github.com/nikolalohinski/gonja/v2/exec"
)

var textMethods = strings.Fields(`capitalize casefold center count endswith expandtabs find format isalnum isalpha isascii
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
			// Gonja requires arguments that Python lets one leave out, and counts parts where Python counts splits.
			switch given := len(params.Args) + len(params.KwArgs); {
			case name == "split" && given == 0:
				return strings.Fields(self), nil
			case (name == "split" || name == "rsplit") && len(params.Args) == 2 && params.Args[1].Integer() >= 0:
				params.Args[1] = exec.AsValue(params.Args[1].Integer() + 1)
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
