package eval

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/lang/builtin"
	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Reference is the start of a name: vars.db.port has the Root vars and the Name db.
// Name is empty where the whole of Root is used.
type Reference struct {
	Root, Name string
	// Optional says that it need not exist: there is a default or a test for it, or it is
	// a bare name of an Ansible template, which may or may not be a var.
	Optional bool
}

// References gathers references, once each. One is optional only if all its uses are.
type References struct {
	List  []Reference
	index map[[2]string]int
}

func (r *References) add(root, name string, optional bool) {
	key := [2]string{root, name}
	if i, seen := r.index[key]; seen {
		r.List[i].Optional = r.List[i].Optional && optional
		return
	}
	if r.index == nil {
		r.index = map[[2]string]int{}
	}
	r.index[key], r.List = len(r.List), append(r.List, Reference{root, name, optional})
}

// Collect adds what an expression of the strict dialect refers to.
func (r *References) Collect(n parse.Node) {
	u := findUses(&Source{File: &parse.File{}}, object.Strict, n)
	for _, p := range u.paths {
		if !builtin.IsFunction(p.words[0]) {
			r.add(p.head()[0], p.head()[1], u.isOptional(p))
		}
	}
}

// References lists what the template may refer to. Its own vars hide the recipe's from a bare name.
func (t *Template) References(own value.Value) []Reference {
	var r References
	for _, p := range t.uses.paths {
		first, second := p.head()[0], p.head()[1]
		_, isOwn := own.Get(first)
		if slices.Contains(roots, first) && !hidesInventory(first, own) {
			r.add(first, second, t.uses.isOptional(p))
		}
		if t.dialect != object.Ansible || isOwn || first == "vars" {
			continue
		}
		if members, ok := inventoryNames[first]; ok {
			for _, member := range members {
				r.add("inventory", member, false)
			}
		}
		for _, fact := range factsBehind(first, second) {
			r.add("facts", fact, false)
		}
		r.add("vars", first, true)
	}
	return r.List
}

// namesSensitive reports whether any name leads to something sensitive, whether or not it is ever reached.
func (r *Run) namesSensitive(u *uses) bool {
	within := func(v *value.Value, name string) bool {
		entry, _ := v.Get(name)
		return entry.HasSensitive()
	}
	seen := map[[2]string]bool{}
	return slices.ContainsFunc(u.paths, func(p path) bool {
		head := p.head()
		if seen[head] {
			return false
		}
		seen[head] = true
		switch root := r.scope.root(head[0]); {
		case root == nil || hidesInventory(head[0], r.scope.Template):
			_, isOwn := r.scope.Template.Get(head[0])
			return r.Dialect != object.Strict && within(&r.scope.Template, head[0]) || r.Dialect == object.Ansible && !isOwn && within(&r.scope.Vars, head[0])
		case head[0] == "inventory":
			return false
		case len(p.words) == 1 || root.Kind != value.Map:
			return root.HasSensitive()
		default:
			return within(root, head[1])
		}
	})
}
