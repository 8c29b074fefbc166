package expr

import (
	"strings"

	"github.com/sinter/sinter/pkg/internal/diag"
	"github.com/sinter/sinter/pkg/internal/value"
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
	case "staged":
		return s.Staged
	}
	return value.Value{}
}

// Lookup returns what a dotted name refers to.
func (s *Scope) Lookup(path ...string) (value.Value, error) { return s.lookup(path, 0) }

func (s *Scope) lookup(path []string, offset int) (value.Value, error) {
	v := s.Root(path[0])
	if v.Kind == value.Null {
		return v, s.undefined(path, offset)
	}
	for i := 1; i < len(path) && v.Kind != value.Unknown; i++ {
		next, ok := v.Get(path[i])
		if !ok {
			return value.Value{}, missing(v, path[:i+1], offset)
		}
		if isCut(v, path[:i+1]) {
			return value.Value{}, errorAt(offset, "cannot use %s: it was cut at 1 MiB (make the command print less)", strings.Join(path[:i+1], "."))
		}
		v = next
	}
	return v, nil
}

// isCut reports whether path names a stream of the result, and only a part of it was kept.
func isCut(result value.Value, path []string) bool {
	if (path[0] != "registers" || len(path) != 3) && (path[0] != "result" || len(path) != 2) {
		return false
	}
	stream := path[len(path)-1]
	complete, _ := result.Get(stream + "_complete")
	return complete.Kind == value.Bool && !complete.IsTrue() && result.Has(stream)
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
		depth := 2
		switch n.path[0] {
		case "item", "result":
			depth = 1
		case "facts":
			depth = len(n.path)
		}
		if _, err := s.lookup(n.path[:min(depth, len(n.path))], n.offset); err != nil {
			return err
		}
	}
	return nil
}
