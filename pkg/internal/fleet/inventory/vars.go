package inventory

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Setting is the value that an inventory gives one var.
type Setting struct {
	Name  string
	Value value.Value
	// From is "host", "group:NAME" or "defaults".
	From string
	// Pointer is the value's JSON pointer in the inventory.
	Pointer string
}

// SecretPath returns the PATH of a value that is written {secret: PATH}.
func (s *Setting) SecretPath() (path string, ok bool) {
	if len(s.Value.Fields) != 1 || !s.Value.Has("secret") {
		return "", false
	}
	return s.Value.Fields[0].Value.Text, true
}

// Place says where the value is written, as in hosts.web01.vars.token.
func (s *Setting) Place() string { return pointerToPlace.Replace(s.Pointer[1:]) }

var pointerToPlace = strings.NewReplacer("/", ".", "~1", "/", "~0", "~")

// Var returns a host's value for a var, as a recipe can use it, or nil if it has none.
// Sensitive says that the recipe keeps the value out of all output.
func (inv *Inventory) Var(host, name string, sensitive bool) (*Setting, error) {
	setting, err := inv.lookup(host, name)
	if setting == nil || !inv.ansible {
		return setting, err
	}
	if err := translate(setting, sensitive); err != nil {
		return nil, diag.Errorf(setting.Value.At, "the var %s of the host %s %v", name, host, err)
	}
	return setting, nil
}

// VarNames lists, in order, the vars that the inventory sets for a host.
func (inv *Inventory) VarNames(host string) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(inv.file.Hosts[host].Vars)), maps.Keys(inv.file.Defaults.Vars))
	for _, group := range inv.groupsOf[host] {
		names = slices.AppendSeq(names, maps.Keys(inv.file.Groups[group].Vars))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Settings lists every value that is written in the inventory, whether or not it wins on any host.
func (inv *Inventory) Settings() []*Setting {
	var all []*Setting
	for name := range inv.file.Defaults.Vars {
		all = append(all, inv.defaultSetting(name))
	}
	for group, g := range inv.file.Groups {
		for name := range g.Vars {
			all = append(all, inv.groupSetting(group, name))
		}
	}
	for host, h := range inv.file.Hosts {
		for name := range h.Vars {
			all = append(all, inv.hostSetting(host, name))
		}
	}
	slices.SortFunc(all, func(a, b *Setting) int { return strings.Compare(a.Pointer, b.Pointer) })
	return all
}

// lookup returns the winning value as it is written: the host's own, else its groups', else the default.
func (inv *Inventory) lookup(host, name string) (*Setting, error) {
	if own := inv.hostSetting(host, name); own != nil {
		return own, nil
	}
	groups := inv.decidingGroups(host, name)
	if len(groups) == 0 {
		return inv.defaultSetting(name), nil
	}
	first := inv.groupSetting(groups[0], name)
	for _, group := range groups[1:] {
		if other := inv.file.Groups[group].Vars[name]; !same(first.Value, other) {
			return nil, diag.Errorf(other.At, "the groups %s and %s disagree on the var %s for the host %s: give one a higher priority, or set the var on the host or with --var",
				groups[0], group, name, host)
		}
	}
	return first, nil
}

// decidingGroups returns those of a host's groups that set a var and that no other outranks.
func (inv *Inventory) decidingGroups(host, name string) []string {
	var groups []string
	for _, group := range inv.groupsOf[host] {
		if _, set := inv.file.Groups[group].Vars[name]; set {
			groups = append(groups, group)
		}
	}
	if len(groups) < 2 {
		return groups
	}
	parents := map[string]bool{}
	for _, group := range groups {
		if !parents[group] {
			maps.Copy(parents, inv.ancestors[group])
		}
	}
	groups = slices.DeleteFunc(groups, func(group string) bool { return parents[group] })
	byPriority := func(a, b string) int { return cmp.Compare(inv.file.Groups[a].Priority, inv.file.Groups[b].Priority) }
	highest := slices.MaxFunc(groups, byPriority)
	return slices.DeleteFunc(groups, func(group string) bool { return byPriority(group, highest) < 0 })
}

func (inv *Inventory) hostSetting(host, name string) *Setting {
	if inv.ansible {
		return setting(inv.file.Hosts[host].Vars, name, "host", "_meta", "hostvars", host)
	}
	return setting(inv.file.Hosts[host].Vars, name, "host", "hosts", host, "vars")
}

func (inv *Inventory) groupSetting(group, name string) *Setting {
	if inv.ansible {
		return setting(inv.file.Groups[group].Vars, name, "group:"+group, group, "vars")
	}
	return setting(inv.file.Groups[group].Vars, name, "group:"+group, "groups", group, "vars")
}

func (inv *Inventory) defaultSetting(name string) *Setting {
	return setting(inv.file.Defaults.Vars, name, "defaults", "defaults", "vars")
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// setting returns one of the vars that are written at path, or nil.
func setting(vars map[string]value.Value, name, from string, path ...string) *Setting {
	v, set := vars[name]
	if !set {
		return nil
	}
	s := &Setting{Name: name, Value: v, From: from}
	for _, step := range append(path, name) {
		s.Pointer += "/" + pointerEscapes.Replace(step)
	}
	return s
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
