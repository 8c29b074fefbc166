package template

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/nikolalohinski/gonja/v2/builtins"
	"github.com/nikolalohinski/gonja/v2/exec"
)

// filterNames leaves out random, with which a file would never converge.
var filterNames = strings.Fields(`abs attr batch capitalize center count d default dictsort e escape filesizeformat
	first float forceescape format groupby indent int items join last length list lower map max min pprint reject
	rejectattr replace reverse round safe select selectattr slice sort string striptags sum title tojson trim
	truncate unique upper urlencode urlize wordcount wordwrap xmlattr`)

var environment = sync.OnceValue(func() *exec.Environment {
	functions := map[string]any{"range": rangeOf, "none": nil}
	for _, name := range []string{"cycler", "dict", "joiner", "namespace"} {
		functions[name], _ = builtins.GlobalFunctions.Get(name)
	}
	return &exec.Environment{Context: exec.NewContext(functions), Filters: filters(), Tests: builtins.Tests, Methods: methods()}
})

var filters = sync.OnceValue(func() *exec.FilterSet {
	all := map[string]exec.FilterFunction{}
	for _, name := range filterNames {
		builtin, _ := builtins.Filters.Get(name)
		all[name] = strict(name, builtin)
	}
	own := map[string]ownFilter{"items": items, "reverse": reverse, "format": format}
	maps.Copy(own, checks)
	for name, filter := range own {
		all[name] = func(e *exec.Evaluator, in *exec.Value, params *exec.VarArgs) *exec.Value {
			if in.IsError() {
				panic(halt{in})
			}
			r := runOf(e.Environment)
			r.handle(in)
			return filter(r, in, params.Args)
		}
	}
	return exec.NewFilterSet(all)
})

// ownFilter is never given an error.
type ownFilter func(r *run, in *exec.Value, args []*exec.Value) *exec.Value

func elements(in *exec.Value) (all []*exec.Value) {
	in.Iterate(func(_, _ int, element, _ *exec.Value) bool {
		all = append(all, element)
		return true
	}, func() {})
	return all
}

// reverse keeps the order that it reverses. Gonja's own sorts a list first.
func reverse(_ *run, in *exec.Value, _ []*exec.Value) *exec.Value {
	if in.IsString() {
		letters := []rune(in.String())
		slices.Reverse(letters)
		return exec.AsValue(string(letters))
	}
	if !in.IsList() {
		stop("reverse needs a list or text")
	}
	reversed := []any{}
	for _, element := range slices.Backward(elements(in)) {
		reversed = append(reversed, element.Interface())
	}
	return exec.AsValue(reversed)
}

var placeholder = regexp.MustCompile(`%[-+ #0]*\d{0,5}(\.\d{1,5})?.?`)

// format reads Python's placeholders. Gonja's own reads Go's, and writes %!s(int=80) into the file.
func format(_ *run, in *exec.Value, args []*exec.Value) *exec.Value {
	size := 0
	text := placeholder.ReplaceAllStringFunc(in.String(), func(spec string) string {
		if spec == "%%" {
			return "%"
		}
		if len(args) == 0 {
			stop("format has more placeholders than arguments")
		}
		var arg any
		switch verb := spec[len(spec)-1:]; {
		case verb == "s" && !args[0].IsNil():
			arg = args[0].String()
		case strings.Contains("doxX", verb) && args[0].IsNumber():
			arg = args[0].Integer()
		case strings.Contains("feE", verb) && args[0].IsNumber():
			arg = args[0].Float()
		default:
			stop("format takes %%s for any value, and %%d, %%o, %%x, %%f or %%e for a number")
		}
		formatted := fmt.Sprintf(spec, arg)
		args, size = args[1:], size+len(formatted)
		checkSize(size)
		return formatted
	})
	if len(args) > 0 {
		stop("format has more arguments than placeholders")
	}
	return exec.AsValue(text)
}

// items sorts by key. Gonja's own gives Go's random order.
func items(_ *run, in *exec.Value, _ []*exec.Value) *exec.Value {
	if !in.IsDict() {
		stop("items needs a map")
	}
	byName := map[string]*exec.Value{}
	for _, key := range in.Keys() {
		byName[key.String()] = key
	}
	pairs := []any{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		entry, _ := in.GetItem(name)
		pairs = append(pairs, []any{byName[name].Interface(), entry.Interface()})
	}
	return exec.AsValue(pairs)
}

// rangeOf gives a list. Gonja's own gives a channel, which has no bound and can be read only once.
func rangeOf(params *exec.VarArgs) *exec.Value {
	bounds := []int{0, 0, 1}
	args := params.Args
	if len(args) == 1 {
		args = []*exec.Value{exec.AsValue(0), args[0]}
	}
	if len(args) < 2 || len(args) > 3 || slices.ContainsFunc(args, func(v *exec.Value) bool { return !v.IsInteger() }) {
		stop("range needs one to three whole numbers")
	}
	for i, arg := range args {
		bounds[i] = arg.Integer()
	}
	numbers := []int{}
	for n, end, step := bounds[0], bounds[1], bounds[2]; step >= 0 && n < end || step < 0 && n > end; n += step {
		numbers = append(numbers, n)
		checkLength(len(numbers))
	}
	return exec.AsValue(numbers)
}
