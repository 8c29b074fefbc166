package inventory

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

const (
	// everyHost is the group to which Ansible adds every host and group.
	everyHost = "all"
	// In its JSON, a map with one of these keys stands for encrypted text, and for text that it does not render.
	vaultTag  = "__ansible_vault"
	unsafeTag = "__ansible_unsafe"
)

// isAnsibleJSON reports whether doc is what ansible-inventory --list prints.
func isAnsibleJSON(doc value.Value) bool {
	meta, _ := doc.Get("_meta")
	return meta.Has("hostvars")
}

// ansibleGroup is a top-level entry of that JSON. It has vars only under --export.
type ansibleGroup struct {
	Hosts    []string               `field:"hosts"`
	Children []string               `field:"children"`
	Vars     map[string]value.Value `field:"vars"`
}

// decodeAnsible defines a host or a group wherever one is named, since
// ansible-inventory leaves out the hosts that have no vars and the groups that are empty.
func (inv *Inventory) decodeAnsible(doc value.Value) error {
	inv.file = File{Hosts: map[string]Host{}, Groups: map[string]Group{}}
	// An error must not repeat a value, which may be a password.
	doc.Sensitive = true
	var problems []error
	for _, entry := range doc.Fields {
		if entry.Name != "_meta" {
			problems = append(problems, inv.addAnsibleGroup(entry))
		}
	}
	meta, _ := doc.Get("_meta")
	hostvars, _ := meta.Get("hostvars")
	for _, entry := range hostvars.Fields {
		if entry.Value.Kind != value.Map {
			problems = append(problems, diag.Errorf(entry.At, "the vars of the host %s must be a map, not %s", entry.Name, entry.Value.Kind))
		}
		inv.file.Hosts[entry.Name] = Host{Vars: varsOf(entry.Value)}
	}
	switch {
	case len(inv.file.Hosts) == 0:
		problems = append(problems, diag.Errorf(doc.At, "the inventory has no hosts: check the source that ansible-inventory was given"))
	case inv.isHost(""):
		problems = append(problems, diag.Errorf(doc.At, "a host of the inventory has an empty name"))
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	inv.names = slices.Sorted(maps.Keys(inv.file.Hosts))
	inv.completeAll()
	if err := inv.nest(doc); err != nil {
		return err
	}
	inv.rankAsAnsible()
	return nil
}

func (inv *Inventory) addAnsibleGroup(entry value.Field) error {
	written := entry.Value
	if written.Kind == value.List { // an inventory script may give just the hosts
		written = value.MapOf(value.Field{Name: "hosts", At: entry.At, Value: written})
	}
	written.Sensitive = true
	var group ansibleGroup
	if err := field.Decode("the group "+entry.Name, written, &group); err != nil {
		return err
	}
	vars, _ := entry.Value.Get("vars")
	inv.file.Groups[entry.Name] = Group{Hosts: group.Hosts, Children: group.Children, Vars: varsOf(vars)}
	for _, host := range group.Hosts {
		inv.file.Hosts[host] = Host{}
	}
	for _, child := range group.Children {
		if !inv.isGroup(child) {
			inv.file.Groups[child] = Group{}
		}
	}
	return nil
}

func varsOf(written value.Value) map[string]value.Value {
	vars := make(map[string]value.Value, len(written.Fields))
	for _, f := range written.Fields {
		vars[f.Name] = f.Value
	}
	return vars
}

// completeAll makes the group all hold every host, and every group that has no other parent.
func (inv *Inventory) completeAll() {
	hasParent := map[string]bool{everyHost: true}
	for _, group := range inv.file.Groups {
		for _, child := range group.Children {
			hasParent[child] = true
		}
	}
	all := inv.file.Groups[everyHost]
	all.Hosts = inv.names
	all.Children = append(all.Children, slices.DeleteFunc(inv.Groups(), func(group string) bool { return hasParent[group] })...)
	inv.file.Groups[everyHost] = all
}

// rankAsAnsible gives each group a priority of its own, in the order in which
// Ansible merges their vars: by depth, then ansible_group_priority, then name.
func (inv *Inventory) rankAsAnsible() {
	groups := inv.Groups()
	// A parent has fewer ancestors than its child, so its depth is settled first.
	slices.SortFunc(groups, func(a, b string) int { return len(inv.ancestors[a]) - len(inv.ancestors[b]) })
	depth, priority := map[string]int{}, map[string]int{}
	for _, name := range groups {
		group := inv.file.Groups[name]
		for _, child := range group.Children {
			depth[child] = max(depth[child], depth[name]+1)
		}
		priority[name], _ = strconv.Atoi(cmp.Or(group.Vars["ansible_group_priority"].Text, "1"))
	}
	slices.SortFunc(groups, func(a, b string) int {
		return cmp.Or(depth[a]-depth[b], cmp.Compare(priority[a], priority[b]), cmp.Compare(a, b))
	})
	for rank, name := range groups {
		group := inv.file.Groups[name]
		group.Priority = rank
		inv.file.Groups[name] = group
	}
}

var (
	// loginSecret matches the vars with which Ansible logs in or becomes root.
	loginSecret = lazy.Regexp(`^ansible_(.*_)?(pass|password|passphrase|private_key)$`)
	jinja       = lazy.Regexp(`(?s)\{\{.*\}\}|\{%.*%\}`)
)

// translate turns a value of Ansible's into ours. Its error follows the var's name.
func translate(s *Setting, sensitive bool) error {
	if text, tagged := untag(s.Value, unsafeTag); tagged {
		s.Value, s.Pointer = text, s.Pointer+"/"+unsafeTag
	} else {
		switch {
		case s.Value.Kind == value.Null:
			return errors.New("has no value: give it one or remove it")
		case holds(s.Value, vaultTag):
			return errors.New("is encrypted with Ansible Vault, which Sinter does not read: put it in an age file, and set the var to {secret: PATH}")
		case isTemplated(s.Value):
			return errors.New("is a Jinja template, which only Ansible would render: write its value out, or compute it in the recipe")
		case sensitive && holds(s.Value, unsafeTag):
			// A host stage reads a sensitive value from the inventory as it stands.
			return errors.New("is sensitive and has parts that are marked unsafe: make each a var of its own")
		}
		s.Value = withoutUnsafeTags(s.Value)
	}
	if !sensitive && loginSecret().MatchString(s.Name) {
		return errors.New("is a password: only a var that is declared sensitive can take it")
	}
	return nil
}

func untag(v value.Value, tag string) (inner value.Value, tagged bool) {
	if len(v.Fields) != 1 {
		return v, false
	}
	return v.Get(tag)
}

func holds(v value.Value, tag string) bool {
	return v.Any(func(part value.Value) bool {
		_, tagged := untag(part, tag)
		return tagged
	})
}

func isTemplated(v value.Value) bool {
	if _, literal := untag(v, unsafeTag); literal {
		return false
	}
	return jinja().MatchString(v.Text) || slices.ContainsFunc(v.Items, isTemplated) ||
		slices.ContainsFunc(v.Fields, func(f value.Field) bool { return isTemplated(f.Value) })
}

func withoutUnsafeTags(v value.Value) value.Value {
	if text, tagged := untag(v, unsafeTag); tagged {
		return text
	}
	v.Items, v.Fields = slices.Clone(v.Items), slices.Clone(v.Fields)
	for i, item := range v.Items {
		v.Items[i] = withoutUnsafeTags(item)
	}
	for i, f := range v.Fields {
		v.Fields[i].Value = withoutUnsafeTags(f.Value)
	}
	return v
}
