package eval

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/builtin"
	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// inventoryNames has Ansible's names for the inventory, with the members of Scope.Inventory that each reads.
var inventoryNames = map[string][]string{
	"inventory_hostname": {"host"}, "inventory_hostname_short": {"host"}, "group_names": {"host"}, "ansible_host": {"host"},
	"groups": {"groups", "hosts"}, "hostvars": {"host", "hosts"},
}

// playNames are defined in every Ansible template, and mean nothing here.
var playNames = strings.Fields(`environment inventory_dir inventory_file omit play_hosts playbook_dir role_name role_names role_path
	template_destpath template_fullpath template_host template_mtime template_path template_run_date template_uid`)

// ansibleName returns what a bare name means, or Missing. A name that Ansible would
// define and Sinter cannot is an error, since a default would hide the difference.
func (r *Run) ansibleName(name string) (v object.Value) {
	if v = r.entry(&r.scope.Template, name); v.Kind != object.Missing {
		return v
	}
	if name == "vars" && r.scope.Vars.Kind == value.Map {
		v = r.View(&r.scope.Vars, nil)
		v.Entries().Fallback = r.ansibleName
		return v
	}
	if name != "item" || r.scope.root(name) == nil {
		v = r.entry(&r.scope.Vars, name)
	}
	switch _, ofInventory := inventoryNames[name]; {
	case v.Kind != object.Missing:
		return v
	case ofInventory:
		return r.inventoryName(name)
	case name == "ansible_managed":
		return object.Text("Managed by Sinter")
	case strings.HasPrefix(name, factPrefix):
		return r.ansibleFact(strings.TrimPrefix(name, factPrefix))
	case slices.Contains(playNames, name):
		object.Fail("Ansible defines %s, and Sinter does not (set a var of that name)", name)
	case builtin.InsteadOfFunction(name) != "":
		r.undefined(name, false).Defined()
	}
	return r.readRoot(name)
}

// part returns a member of the inventory, or of one of its hosts.
func (r *Run) part(of *value.Value, name string) *value.Value {
	r.Touch(of)
	for i := range of.Fields {
		if v := &of.Fields[i].Value; of.Fields[i].Name == name {
			r.Touch(v)
			return v
		}
	}
	object.Fail("cannot use the inventory here: it needs --inventory, and a name that is spelled out")
	return nil
}

func (r *Run) inventoryName(name string) object.Value {
	all := &r.scope.Inventory
	switch name {
	case "groups":
		return r.groups(r.part(all, "groups"), r.part(all, "hosts"))
	case "hostvars":
		return r.View(r.part(all, "hosts"), func(f *value.Field) object.Value { return r.hostvars(&f.Value) })
	}
	return r.hostName(r.part(all, "host"), name)
}

// hostName returns one of the names that describe a host, or Missing.
func (r *Run) hostName(host *value.Value, name string) object.Value {
	switch name {
	case "inventory_hostname":
		return object.Text(r.part(host, "name").Text)
	case "inventory_hostname_short":
		short, _, _ := strings.Cut(r.part(host, "name").Text, ".")
		return object.Text(short)
	case "ansible_host":
		return object.Text(r.part(host, "address").Text)
	case "group_names":
		if names := r.groupNames(host); len(names) > 0 {
			return object.Texts(names)
		}
		return object.Texts([]string{"ungrouped"})
	}
	return object.Value{}
}

func (r *Run) groupNames(host *value.Value) (names []string) {
	for _, group := range r.part(host, "groups").Items {
		if group.Text != "all" && group.Text != "ungrouped" {
			names = append(names, group.Text)
		}
	}
	return names
}

// groups gives the names of each group's hosts. Every Ansible inventory has the groups all and ungrouped.
func (r *Run) groups(groups, hosts *value.Value) object.Value {
	m := &object.Entries{}
	m.Put(object.Text("all"), object.LazyList(len(hosts.Fields), func(i int) object.Value { return object.Text(hosts.Fields[i].Name) }))
	m.Put(object.Text("ungrouped"), object.DeferredList(func() (names []object.Value) {
		for i := range hosts.Fields {
			if len(r.groupNames(&hosts.Fields[i].Value)) == 0 {
				names = append(names, object.Text(hosts.Fields[i].Name))
			}
		}
		return names
	}))
	for i := range groups.Fields {
		members := groups.Fields[i].Value.Items
		m.Put(object.Text(groups.Fields[i].Name), object.LazyList(len(members), func(i int) object.Value { return r.hostName(&members[i], "inventory_hostname") }))
	}
	return m.Value()
}

func (r *Run) hostvars(host *value.Value) object.Value {
	return partial("an entry of hostvars", func(name string) object.Value {
		if v := r.entry(r.part(host, "vars"), name); v.Kind != object.Missing {
			return v
		}
		if v := r.hostName(host, name); v.Kind != object.Missing || slices.Contains(r.scope.Exports, name) {
			return v
		}
		if !strings.HasPrefix(name, factPrefix) {
			object.Fail("hostvars does not hold %s: list that var under exports", r.Show(name))
		}
		if r.part(host, "name").Text != r.part(r.part(&r.scope.Inventory, "host"), "name").Text {
			object.Fail("hostvars holds no facts of other hosts, such as %s (use ansible_host, or export a var)", r.Show(name))
		}
		return r.ansibleFact(strings.TrimPrefix(name, factPrefix))
	})
}

// partial returns a map that can only be asked for single keys.
func partial(name string, get func(key string) object.Value) object.Value {
	return (&object.Entries{Partial: name, Fallback: get}).Value()
}
