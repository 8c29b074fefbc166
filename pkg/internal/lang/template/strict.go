package template

import (
	"slices"

	"github.com/nikolalohinski/gonja/v2/builtins"
	"github.com/nikolalohinski/gonja/v2/exec"
)

// testArgument says which argument of a filter names a test.
var testArgument = map[string]int{"select": 0, "reject": 0, "selectattr": 1, "rejectattr": 1}

// strict makes a filter of gonja's fail where it would pass over what is undefined, or outgrow the limits.
func strict(name string, filter exec.FilterFunction) exec.FilterFunction {
	return func(e *exec.Evaluator, in *exec.Value, params *exec.VarArgs) *exec.Value {
		if in.IsError() {
			return filter(e, in, params)
		}
		if in.IsNil() && !slices.Contains([]string{"default", "d", "tojson", "pprint"}, name) {
			stop("%s is given null (use the default filter, or test it first)", name)
		}
		checkGrowth(name, in, params)
		if name == "length" && !in.IsIterable() {
			stop("length needs a list, a map or text")
		}
		if !in.IsList() {
			return filter(e, in, params)
		}
		if i, tests := testArgument[name]; tests && i < len(params.Args) && !builtins.Tests.Exists(params.Args[i].String()) {
			stop("%s is given an unknown test", name)
		}
		if in.Len() == 0 && slices.Contains([]string{"first", "last", "min", "max"}, name) {
			return exec.AsValue(nil) // only the default filter accepts this
		}
		read := in
		if attribute := requiredAttribute(name, params); attribute != nil {
			pick, _ := builtins.Filters.Get("map")
			read = pick(e, in, &exec.VarArgs{KwArgs: map[string]*exec.Value{"attribute": attribute}})
			if slices.ContainsFunc(elements(read), (*exec.Value).IsNil) {
				stop("an item lacks the attribute that %s names (check its spelling, or first use selectattr with 'defined')", name)
			}
		}
		if name == "sum" && slices.ContainsFunc(elements(read), func(v *exec.Value) bool { return !v.IsNumber() }) {
			stop("sum needs numbers (convert them with map('int') or map('float'))")
		}
		out := filter(e, in, params)
		if (name == "min" || name == "max") && read != in && !out.IsError() {
			return in.Index(slices.IndexFunc(elements(read), out.EqualValueTo)) // gonja gives the attribute, not its item
		}
		if name == "map" && out.IsList() {
			for _, element := range elements(out) {
				if element.IsError() {
					return element
				}
			}
		}
		return out
	}
}

// requiredAttribute returns the attribute that a filter needs every item to have, or nil.
func requiredAttribute(name string, params *exec.VarArgs) *exec.Value {
	args := params.Args
	switch {
	case params.KwArgs["default"] != nil:
		return nil
	case len(args) > 1 && slices.Contains([]string{"defined", "undefined", "none"}, args[1].String()):
		return nil
	case len(args) > 0 && (name == "selectattr" || name == "rejectattr" || name == "groupby"):
		return args[0]
	}
	return params.KwArgs["attribute"]
}
