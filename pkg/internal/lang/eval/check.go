package eval

import (
	"errors"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/builtin"
	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// check finds the faults in what an evaluation did not reach, because it skipped it or met an unknown value first.
func (r *Run) check(u *uses, unknown bool) error {
	// Checking a name is not using it. But a message may follow, which must heed what has been read.
	defer func(sensitive bool) { r.Sensitive, r.spelling = sensitive, false }(r.Sensitive)
	return r.try(func() {
		for _, n := range u.filters {
			if fault := builtin.Family(n.IsTest).Check(n.Name, !n.IsEmpty()); fault != "" {
				r.at = n.NameAt
				object.Fail("%s", fault)
			}
		}
		for _, p := range u.paths {
			if depth := r.depthToCheck(u, p, unknown); depth > 0 {
				r.checkPath(p, depth)
			}
		}
		for _, c := range u.comparisons {
			if !u.assigned["facts"] && (r.Dialect == object.Strict || strings.ContainsAny(c.Operator, "<>")) {
				r.checkComparison(u, c, unknown)
			}
		}
	})
}

// depthToCheck says how many words of a name must exist. Behind a condition that is only the start of
// an item or a var, whose shape the condition may have tested. Facts have the same names on every host.
func (r *Run) depthToCheck(u *uses, p path, unknown bool) int {
	head := p.head()
	switch {
	case u.isOptional(p) || u.assigned[head[0]]:
		return 0
	case p.certain && unknown && r.changeable[head[0]]:
		return 1 // what was not reached may add the key
	case p.certain && (unknown || r.Dialect == object.Strict):
		return len(p.words)
	case head == [2]string{"facts", "interfaces"}:
		return 2
	case head[0] == "facts" && r.Dialect != object.Ansible:
		return len(p.words)
	case r.Dialect != object.Strict:
		return 0
	case head[0] == "item":
		return 1
	case head[0] == "registers" || head[0] == "result":
		return len(p.words)
	}
	return min(len(p.words), 2)
}

// scalarDepth returns the length from which a name of a fixed shape is a scalar, even while it is unknown, or 0.
func scalarDepth(p path) int {
	switch head := p.head(); {
	case head == [2]string{"facts", "interfaces"}:
		return 0
	case head == [2]string{"facts", "os"} || head[0] == "registers":
		return 3
	case head[0] == "facts" || head[0] == "result":
		return 2
	}
	return 0
}

// known computes n with none of a template's own names. It gives Missing if n is unknown.
func (r *Run) known(source *Source, n parse.Node) (v object.Value) {
	f := &frame{source: source}
	if err := r.try(func() { v = r.eval(f, n) }); err != nil && !errors.Is(err, object.ErrUnknown) {
		object.Fail("%v", err)
	}
	r.mark(f, n.Where().Start)
	return v
}

func (r *Run) checkPath(p path, depth int) {
	r.spelling = !p.certain
	v := r.known(p.source, p.nodes[depth-1]).Defined()
	if v.Kind != object.Missing {
		return
	}
	scalar := scalarDepth(p)
	if r.Dialect == object.Strict {
		checkHostMember(p)
		if _, isScalar := inputSamples[r.scope.VarKinds[p.head()[1]]]; isScalar && p.head()[0] == "vars" {
			scalar, depth = 2, len(p.words)
		}
	}
	if scalar > 0 && depth > scalar {
		object.Fail("undefined name %s: %s is not a map", strings.Join(p.words, "."), strings.Join(p.words[:scalar], "."))
	}
}

// checkHostMember holds a host of the inventory to the members that each has, even while the inventory is unknown.
func checkHostMember(p path) {
	members := []string{"name", "address", "groups", "vars"}
	at, isHost := map[[2]string]int{{"inventory", "host"}: 2, {"inventory", "hosts"}: 3}[p.head()]
	if isHost && len(p.words) > at && !slices.Contains(members, p.words[at]) {
		object.Fail("undefined name %s%s", strings.Join(p.words[:at+1], "."), diag.Hint(p.words[at], members))
	}
}

// sampleOf returns a value of the type of the fact that n names, or Missing if it names none with a fixed type.
func sampleOf(n parse.Node) (sample object.Value) {
	switch p, start := pathOf(n); {
	case start != nil || p.head()[0] != "facts" || len(p.words) != scalarDepth(p):
		return sample
	case slices.Contains([]string{"cpus", "memory_mb"}, p.words[1]):
		return object.Integer(1)
	case p.words[len(p.words)-1] == "version_major":
		return object.Value{Kind: object.String, Mark: object.Numeral, Text: "1"}
	}
	return object.Text("text")
}

// inputSamples stand in for inputs that have no value.
var inputSamples = map[value.Kind]object.Value{value.String: object.Text("text"), value.Number: object.Integer(1), value.Bool: object.Boolean(true)}

// varPath returns the name that n is, and whether that is a whole var.
func varPath(n parse.Node) (path, bool) {
	p, start := pathOf(n)
	return p, start == nil && len(p.words) == 2 && p.words[0] == "vars"
}

// mayBeTyped reports whether n may have a type while it has no value.
func mayBeTyped(n parse.Node) bool {
	_, isVar := varPath(n)
	return isVar || sampleOf(n).Kind != object.Missing
}

// sample is [sampleOf], and in the strict dialect also for an input that is unknown.
func (r *Run) sample(u *uses, n parse.Node) object.Value {
	if p, isVar := varPath(n); isVar && u.dialect == object.Strict && r.scope.VarKinds[p.words[1]] != value.Null {
		if v, _ := r.scope.Vars.Get(p.words[1]); v.Kind == value.Unknown {
			return inputSamples[r.scope.VarKinds[p.words[1]]]
		}
	}
	return sampleOf(n)
}

// checkComparison tries a comparison with a sample of the fact or the unknown input in it, if the other side is fixed too.
// A var counts as fixed only while the outcome is unknown: behind a condition that is false it may be a mere placeholder.
func (r *Run) checkComparison(u *uses, c comparison, unknown bool) {
	operands := [2]parse.Node{c.left, c.Right}
	sides := [2]object.Value{r.sample(u, c.left), r.sample(u, c.Right)}
	if sides[0].Kind == object.Missing && sides[1].Kind == object.Missing {
		return
	}
	for i, n := range operands {
		p, isVar := varPath(n)
		if sides[i].Kind == object.Missing && (isVar && unknown && !u.isOptional(p) && !u.assigned["vars"] || isConstant(n)) {
			sides[i] = r.known(c.source, n)
		}
		if sides[i].Kind <= object.Undefined {
			return
		}
	}
	r.source, r.at = c.source, c.At
	if err := r.Try(func() { r.compare(sides[0], c.Operator, sides[1]) }); err != nil && !errors.Is(err, object.ErrUnknown) {
		object.Fail("%v", err)
	}
}

func isConstant(n parse.Node) bool {
	switch n := n.(type) {
	case *parse.Literal:
		return true
	case *parse.List:
		return !slices.ContainsFunc(n.Items, func(item parse.Node) bool { return !isConstant(item) })
	}
	return false
}
