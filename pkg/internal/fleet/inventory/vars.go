package inventory

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Setting is the value that an inventory gives one var on one host.
type Setting struct {
	Value value.Value
	// From is "host" or "group:NAME".
	From string
	// Pointer is the value's JSON pointer in the inventory.
	Pointer string
}

// Var returns the host's own value for a var, else that of its groups, which must agree.
// The result is nil if neither has one.
func (inv *Inventory) Var(host, name string) (*Setting, error) {
	if v, set := inv.file.Hosts[host].Vars[name]; set {
		return &Setting{Value: v, From: "host", Pointer: pointer("hosts", host, name)}, nil
	}
	var found *Setting
	for _, group := range inv.groupsOf[host] {
		switch v, set := inv.file.Groups[group].Vars[name]; {
		case !set:
		case found == nil:
			found = &Setting{Value: v, From: "group:" + group, Pointer: pointer("groups", group, name)}
		case !same(found.Value, v):
			return nil, diag.Errorf(v.At, "the groups %s and %s disagree on the var %s for the host %s: set it on the host, or with --var",
				strings.TrimPrefix(found.From, "group:"), group, name, host)
		}
	}
	return found, nil
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

func pointer(section, entry, name string) string {
	return "/" + section + "/" + pointerEscapes.Replace(entry) + "/vars/" + pointerEscapes.Replace(name)
}

// same compares scalars by their text, since an override takes its type from the recipe.
func same(a, b value.Value) bool {
	if a.IsScalar() && b.IsScalar() {
		return a.Text == b.Text
	}
	if a.Kind != b.Kind || len(a.Fields) != len(b.Fields) || !slices.EqualFunc(a.Items, b.Items, same) {
		return false
	}
	others := make(map[string]value.Value, len(b.Fields))
	for _, f := range b.Fields {
		others[f.Name] = f.Value
	}
	return !slices.ContainsFunc(a.Fields, func(f value.Field) bool {
		other, has := others[f.Name]
		return !has || !same(f.Value, other)
	})
}
