package template

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/nikolalohinski/gonja/v2/exec"
)

// The filters that [guarding] adds. No template can spell their names.
const (
	defined      = "is defined"
	printable    = "is printable"
	truth        = "is true"
	iterable     = "is iterable"
	leftOperand  = "left operand"
	rightOperand = "right operand"
)

var checks = map[string]ownFilter{
	defined: func(_ *run, in *exec.Value, _ []*exec.Value) *exec.Value { return in },
	truth:   isTrue, printable: checkPrintable, iterable: checkIterable, leftOperand: keepLeft, rightOperand: checkOperands,
}

// isTrue gives a boolean. Left alone, gonja negates a number to a number, and takes {} for true.
func isTrue(_ *run, in *exec.Value, _ []*exec.Value) *exec.Value {
	return exec.AsValue(in.IsTrue() && !(in.IsDict() && len(in.Keys()) == 0))
}

func checkPrintable(_ *run, in *exec.Value, _ []*exec.Value) *exec.Value {
	if in.IsNil() {
		stop("this value is null (use the default filter, or test it first)")
	}
	return in
}

func checkIterable(r *run, in *exec.Value, args []*exec.Value) *exec.Value {
	if !in.IsIterable() {
		stop("for needs a list, a map or text")
	}
	r.spend(in.Len()) // an item that the loop's condition drops costs time too
	entries, isMap := in.Interface().(map[string]any)
	switch wantsPairs := args[0].Bool(); {
	case isMap && wantsPairs:
		return items(r, in, nil)
	case isMap:
		return exec.AsValue(slices.Sorted(maps.Keys(entries)))
	}
	return in
}

func keepLeft(r *run, in *exec.Value, args []*exec.Value) *exec.Value {
	r.lefts = append(r.lefts, in)
	if slices.Contains(miscomputed, args[0].String()) {
		return exec.AsValue(false)
	}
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
	if slices.Contains(miscomputed, operator) {
		return compute(left, operator, right)
	}
	return right
}

// isFraction recognises a number such as 0.50 that was kept as text.
func isFraction(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && strings.Contains(text, ".")
}

// miscomputed lists the operators that gonja gets wrong for negative numbers, fractions or whole results.
var miscomputed = []string{"//", "%", "**"}

func compute(left *exec.Value, operator string, right *exec.Value) *exec.Value {
	if left.IsInteger() && right.IsInteger() && operator != "**" {
		a, b := left.Integer(), right.Integer()
		rest := (a%b + b) % b
		if operator == "%" {
			return exec.AsValue(rest)
		}
		return exec.AsValue((a - rest) / b)
	}
	a, b := left.Float(), right.Float()
	switch operator {
	case "//":
		return exec.AsValue(math.Floor(a / b))
	case "%":
		return exec.AsValue(a - b*math.Floor(a/b))
	}
	power := math.Pow(a, b)
	if !left.IsInteger() || !right.IsInteger() || b < 0 {
		return exec.AsValue(power)
	}
	if math.Abs(power) > 1<<53 {
		stop("this power is too large to compute exactly")
	}
	return exec.AsValue(int(power))
}
