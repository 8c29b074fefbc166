package expr

import (
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// availability says where each root may be used.
var availability = map[string]string{
	"vars":      "no vars are declared",
	"item":      "it needs a loop",
	"facts":     "this must be known before connecting, so it may use only vars and item",
	"registers": "it needs a command with register in depends_on, and cannot be part of an id, a path or a name",
	"result":    "it belongs in changed_when",
	"template":  "it belongs in a template that has vars",
	"staged":    "it belongs in the args of validate",
	"inventory": "it needs --inventory",
}

// Root returns what the first word of a name refers to.
func (s *Scope) Root(name string) value.Value {
	switch name {
	case "vars":
		return s.Vars
	case "item":
		return s.Item
	case "facts":
		return s.Facts
	case "registers":
		return s.Registers
	case "result":
		return s.Result
	case "template":
		return s.Template
	case "inventory":
		return s.Inventory
	case "staged":
		return s.Staged
	}
	return value.Value{}
}

// Lookup returns what a dotted name refers to.
func (s *Scope) Lookup(path ...string) (value.Value, error) { return s.lookup(path, 0) }

func (s *Scope) lookup(path []string, offset int) (value.Value, error) {
	v, err := s.find(path, offset)
	if err != nil || v.Kind != value.String || path[0] == "facts" || len(path) != scalarDepth[path[0]] {
		return v, err
	}
	result, _ := s.find(path[:len(path)-1], offset)
	if complete, _ := result.Get(path[len(path)-1] + "_complete"); complete.Kind == value.Bool && !complete.IsTrue() {
		return value.Value{}, errorAt(offset, "cannot use %s: it was cut at 1 MiB (make the command print less)", strings.Join(path, "."))
	}
	return v, nil
}

// scalarDepth holds the roots whose shape is fixed, and the length of a name from which an unknown part of one is a scalar.
var scalarDepth = map[string]int{"facts": 2, "result": 2, "registers": 3}

// find is lookup for a name that need not be fit for use.
func (s *Scope) find(path []string, offset int) (value.Value, error) {
	v := s.Root(path[0])
	if v.Kind == value.Null {
		return v, s.undefined(path, offset)
	}
	for i := 1; i < len(path); i++ {
		next, ok := v.Get(path[i])
		switch {
		case ok:
			v = next
		case v.Kind != value.Unknown:
			return value.Value{}, missing(v, path[:i+1], offset)
		case scalarDepth[path[0]] > 0 && i >= scalarDepth[path[0]]:
			return value.Value{}, errorAt(offset, "undefined name %s: %s is not a map", strings.Join(path, "."), strings.Join(path[:i], "."))
		default:
			return v, nil
		}
	}
	return v, nil
}

func (s *Scope) undefined(path []string, offset int) error {
	root := path[0]
	if why, ok := availability[root]; ok {
		return errorAt(offset, "cannot use %s here: %s", strings.Join(path, "."), why)
	}
	for _, holder := range []string{"template", "vars", "facts"} {
		if s.Root(holder).Has(root) {
			return errorAt(offset, "undefined name %s (did you mean %s.%s?)", root, holder, root)
		}
	}
	if meant, ok := diag.Nearest(root, []string{"vars", "item", "facts", "registers", "result", "template", "staged"}); ok {
		return errorAt(offset, "undefined name %s (did you mean %q?)", root, meant)
	}
	return errorAt(offset, `undefined name %s (start a name with vars, item, facts or registers; quote a string; write \{{ for a literal {{)`, root)
}

func missing(holder value.Value, path []string, offset int) error {
	name, last := strings.Join(path, "."), len(path)-1
	switch {
	case holder.Kind != value.Map:
		return errorAt(offset, "undefined name %s: %s is %s, not a map", name, strings.Join(path[:last], "."), holder.Kind)
	case holder.Sensitive:
		return errorAt(offset, "undefined name %s", name)
	case path[0] == "registers" && last == 1:
		return errorAt(offset, "undefined name %s: list the command that registers it in depends_on%s", name, diag.Hint(path[1], holder.Names()))
	}
	return errorAt(offset, "undefined name %s%s", name, diag.Hint(path[last], holder.Names()))
}

// checkSpelling finds undefined names in operands that were cut short. It does
// not look into an item or a var, whose shape the earlier operand may have tested.
func (s *Scope) checkSpelling(skipped []*node) error {
	for _, n := range skipped {
		if err := s.checkSpelling(n.operands); err != nil {
			return err
		}
		if n.path == nil {
			continue
		}
		depth := len(n.path)
		switch n.path[0] {
		case "item":
			depth = 1
		case "vars", "template":
			depth = 2
		}
		if _, err := s.find(n.path[:min(depth, len(n.path))], n.offset); err != nil {
			return err
		}
	}
	return nil
}
