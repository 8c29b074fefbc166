package statefile

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// longForm rewrites Salt's short form, in which a module's list has the function
// as a bare word: pkg: [installed, {name: vim}] is pkg.installed: [{name: vim}].
func longForm(call value.Field) (value.Field, error) {
	module := call.Name
	i := slices.IndexFunc(functionNames, func(f string) bool { return moduleOf(f) == module })
	if i < 0 {
		return call, nil
	}
	switch words := slices.DeleteFunc(slices.Clone(call.Value.Items), isParameter); {
	case len(words) == 0:
		_, example, _ := strings.Cut(functionNames[i], ".")
		return call, diag.Errorf(call.At, "%s needs a function: write %s, or %s: [%s]", module, functionNames[i], module, example)
	case len(words) > 1:
		return call, diag.Errorf(words[1].At, "%s takes one function, and its other entries must be - name: value, with a space after the colon", module)
	default:
		call.Name, call.At = module+"."+words[0].Text, words[0].At
	}
	call.Value.Items = slices.DeleteFunc(slices.Clone(call.Value.Items), func(item value.Value) bool { return !isParameter(item) })
	return call, nil
}

func isParameter(item value.Value) bool { return item.Kind != value.String }
