package inventory

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// maxMemberships bounds the pairs of a group and what it holds, once children are expanded.
const maxMemberships = 2_000_000

func (inv *Inventory) checkGroup(group value.Field) error {
	problems := []error{checkName("group", group), checkVars(group.Value)}
	if !group.Value.Has("hosts") && !group.Value.Has("children") {
		problems = append(problems, diag.Errorf(group.At, `group %s needs the field "hosts" or "children": add one, even if it is []`, group.Name))
	}
	hosts, _ := group.Value.Get("hosts")
	children, _ := group.Value.Get("children")
	return errors.Join(append(problems,
		inv.checkListed(group.Name, "host", hosts, inv.isHost, inv.Names),
		inv.checkListed(group.Name, "child", children, inv.isGroup, inv.Groups),
	)...)
}

func (inv *Inventory) isHost(name string) bool {
	_, defined := inv.file.Hosts[name]
	return defined
}

func (inv *Inventory) isGroup(name string) bool {
	_, defined := inv.file.Groups[name]
	return defined
}

// checkListed checks the hosts or the children of a group.
func (inv *Inventory) checkListed(group, what string, list value.Value, defined func(string) bool, valid func() []string) error {
	var problems []error
	listed := map[string]bool{}
	for _, item := range list.Items {
		switch name := item.Text; {
		case listed[name]:
			problems = append(problems, diag.Errorf(item.At, "group %s lists the %s %q twice: remove one", group, what, name))
		case defined(name):
			listed[name] = true
		case inv.isGroup(name):
			problems = append(problems, diag.Errorf(item.At, "group %s lists the host %q, which is a group: move it to children", group, name))
		case inv.isHost(name):
			problems = append(problems, diag.Errorf(item.At, "group %s lists the child %q, which is a host: move it to hosts", group, name))
		default:
			problems = append(problems, diag.Errorf(item.At, "group %s lists the %s %q, which the inventory does not define%s", group, what, name, inv.hint(name, valid)))
		}
	}
	return errors.Join(problems...)
}

// nest works out which groups hold which groups and hosts. The map written is only for positions.
func (inv *Inventory) nest(written value.Value) error {
	inv.ancestors = make(map[string]map[string]bool, len(inv.file.Groups))
	inv.groupsOf, inv.members = map[string][]string{}, map[string][]string{}
	n := nesting{inv: inv, written: written, parents: map[string][]string{}, open: map[string]bool{}}
	direct := map[string][]string{}
	groups := inv.Groups()
	for _, group := range groups {
		for _, child := range inv.file.Groups[group].Children {
			n.parents[child] = append(n.parents[child], group)
		}
		for _, host := range inv.file.Groups[group].Hosts {
			direct[host] = append(direct[host], group)
		}
	}
	for _, group := range groups {
		if err := n.findAncestors(group); err != nil {
			return err
		}
	}
	for _, host := range inv.names {
		holders, err := n.withAncestors(direct[host])
		if err != nil {
			return err
		}
		inv.groupsOf[host] = slices.Sorted(maps.Keys(holders))
		for group := range holders {
			inv.members[group] = append(inv.members[group], host)
		}
	}
	return nil
}

// nesting is the search for each group's ancestors.
type nesting struct {
	inv     *Inventory
	written value.Value
	parents map[string][]string
	// path leads from a group up to the one that is being searched. open has the same groups.
	path        []string
	open        map[string]bool
	memberships int
}

func (n *nesting) findAncestors(group string) (err error) {
	if n.open[group] {
		return n.cycle(group)
	}
	if n.inv.ancestors[group] != nil {
		return nil
	}
	n.path, n.open[group] = append(n.path, group), true
	for _, parent := range n.parents[group] {
		if err := n.findAncestors(parent); err != nil {
			return err
		}
	}
	n.path, n.open[group] = n.path[:len(n.path)-1], false
	n.inv.ancestors[group], err = n.withAncestors(n.parents[group])
	return err
}

func (n *nesting) withAncestors(groups []string) (map[string]bool, error) {
	all := map[string]bool{}
	for _, group := range groups {
		if all[group] {
			continue
		}
		all[group] = true
		maps.Copy(all, n.inv.ancestors[group])
		if n.memberships += 1 + len(n.inv.ancestors[group]); n.memberships > maxMemberships {
			return nil, diag.Errorf(n.written.At, "the groups hold more than the limit of %d hosts and groups once children are expanded: nest fewer of them", maxMemberships)
		}
	}
	return all, nil
}

func (n *nesting) cycle(group string) error {
	cycle := append(slices.Clone(n.path[slices.Index(n.path, group):]), group)
	slices.Reverse(cycle)
	entry, _ := n.written.Get(group)
	children, _ := entry.Get("children")
	return diag.Errorf(children.At, "children form a cycle: %s (remove one of these)", strings.Join(cycle, " -> "))
}
