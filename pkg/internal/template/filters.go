package template

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/nikolalohinski/gonja/v2/builtins"
	"github.com/nikolalohinski/gonja/v2/exec"
)

// The filters that [guarding] adds. No template can spell their names.
const (
	defined      = "is defined"
	printable    = "is printable"
	iterable     = "is iterable"
	leftOperand  = "left operand"
	rightOperand = "right operand"
)

// filterNames leaves out random, with which a file would never converge.
var filterNames = strings.Fields(`abs attr batch capitalize center count d default dictsort e escape filesizeformat
	first float forceescape format groupby indent int items join last length list lower map max min pprint reject
	rejectattr replace reverse round safe select selectattr slice sort string striptags sum title tojson trim
	truncate unique upper urlencode urlize wordcount wordwrap xmlattr`)

var environment = sync.OnceValue(func() *exec.Environment {
	functions := map[string]any{"range": rangeOf}
	for _, name := range []string{"cycler", "dict", "joiner", "namespace"} {
		functions[name], _ = builtins.GlobalFunctions.Get(name)
	}
	return &exec.Environment{Context: exec.NewContext(functions), Filters: filters(), Tests: builtins.Tests, Methods: builtins.Methods}
})

var filters = sync.OnceValue(func() *exec.FilterSet {
	all := map[string]exec.FilterFunction{}
	for _, name := range filterNames {
		all[name], _ = builtins.Filters.Get(name)
	}
	for name, filter := range map[string]func(*run, *exec.Value, []*exec.Value) *exec.Value{
		defined: func(_ *run, in *exec.Value, _ []*exec.Value) *exec.Value { return in },
		"items": items, printable: checkPrintable, iterable: checkIterable, leftOperand: keepLeft, rightOperand: checkOperands,
	} {
		all[name] = func(e *exec.Evaluator, in *exec.Value, params *exec.VarArgs) *exec.Value {
			if in.IsError() {
				panic(halt{in})
			}
			if in.IsString() {
				checkSize(len(in.String()))
			}
			return filter(runOf(e.Environment), in, params.Args)
		}
	}
	return exec.NewFilterSet(all)
})

func checkPrintable(_ *run, in *exec.Value, _ []*exec.Value) *exec.Value {
	if in.IsNil() {
		stop("this value is null (use the default filter, or test it first)")
	}
	return in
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

func checkIterable(r *run, in *exec.Value, args []*exec.Value) *exec.Value {
	if !in.IsIterable() {
		stop("for needs a list, a map or text")
	}
	r.spend(in.Len() / 2) // an item that the loop's condition drops costs time too
	entries, isMap := in.Interface().(map[string]any)
	switch wantsPairs := args[0].Bool(); {
	case isMap && wantsPairs:
		return items(r, in, nil)
	case isMap:
		return exec.AsValue(slices.Sorted(maps.Keys(entries)))
	}
	return in
}

func keepLeft(r *run, in *exec.Value, _ []*exec.Value) *exec.Value {
	r.lefts = append(r.lefts, in)
	return in
}

// checkOperands refuses what Jinja refuses and gonja would give a wrong answer to.
func checkOperands(r *run, right *exec.Value, args []*exec.Value) *exec.Value {
	left, operator := r.lefts[len(r.lefts)-1], args[0].String()
	r.lefts = r.lefts[:len(r.lefts)-1]
	fits := left.IsNumber() && right.IsNumber()
	switch operator {
	case "+":
		if fits = fits || left.IsString() && right.IsString(); left.IsList() && right.IsList() {
			fits = true
			checkLength(left.Len() + right.Len())
		}
	case "<", "<=", ">", ">=":
		fits = fits || left.IsString() && right.IsString()
	case "*":
		if left.IsString() && right.IsInteger() && !isFraction(left.String()) {
			fits = true
			checkSize(len(left.String()) * min(right.Integer(), 1<<30))
		}
	case "/", "//", "%":
		if fits && right.Float() == 0 {
			stop("cannot divide by zero")
		}
	case "-", "**":
	default:
		fits = true
	}
	if !fits {
		stop("%s cannot combine these types (convert with the int, float or string filter, or join text with ~)", operator)
	}
	return right
}

// isFraction recognises a number such as 0.50 that was kept as text.
func isFraction(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && strings.Contains(text, ".")
}

func checkLength(n int) {
	const maxLength = maxSteps / 2
	if n > maxLength {
		stop("a list grows past the limit of %d items", maxLength)
	}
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
