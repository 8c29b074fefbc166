package eval

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
)

// Ansible copies a var each time that Jinja asks for it, and roles append to that copy. Jinja asks once for a name
// that the top of the file mentions, and anew in each loop, macro, block and file otherwise. So only in the first
// case does a change last as its author expects, and in the others it stays an error.

var changingMethods = strings.Fields("append clear extend insert pop remove reverse setdefault sort update __setitem__")

// changeableNames returns the names that get one copy, in a template that may change one.
func (t *Template) changeableNames() (names map[string]bool) {
	if t.dialect != object.Ansible || len(t.sources) > 1 || len(t.main.Blocks) > 0 {
		return nil
	}
	parse.Walk(t.main.Body, func(n parse.Node) bool {
		if call, ok := n.(*parse.Call); ok {
			if method, ok := call.X.(*parse.Attribute); ok && slices.Contains(changingMethods, method.Name) {
				names = t.main.AtTop
			}
		}
		return names == nil
	})
	return names
}

// isVar reports whether a bare name of an Ansible template stands for the user's own data.
func (r *Run) isVar(name string) bool {
	_, isOwn := r.scope.Template.Get(name)
	_, isRecipes := r.scope.Vars.Get(name)
	return isOwn || isRecipes && name != "vars" || name == "item"
}

func (r *Run) deepCopy(v object.Value) object.Value {
	r.Enter()
	defer r.Leave()
	switch v.Kind {
	case object.List:
		list := &object.Items{}
		for _, item := range r.Elements(v) {
			list.Append(r.deepCopy(item))
		}
		return list.Value()
	case object.Map:
		m, values := &object.Entries{}, v.Entries().Values()
		for i, key := range v.Entries().Keys() {
			m.Put(key, r.deepCopy(values[i]))
		}
		return m.Value()
	}
	return v
}
