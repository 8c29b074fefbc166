package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

// Inventory is what one recipe's expressions can read of the inventory. All hosts share it.
type Inventory struct {
	groups, hosts value.Value
	byName        map[string]value.Value
	exports       []string
	// results is kept by [Inventory.once].
	results sync.Map // expression → func() (value.Value, error)
}

// InventoryView is an [Inventory] as one host sees it. In the zero value it is unknown.
type InventoryView struct {
	Inventory *Inventory
	Host      string
	// Thorough checks fields and templates against other hosts' data too.
	// That takes time for each host of the inventory, so it cannot be done for each.
	Thorough bool
}

// NewInventory reads a record for one of the recipes that it serves.
func NewInventory(record *stream.Inventory, recipe string) (*Inventory, error) {
	inv := &Inventory{groups: value.MapOf(), hosts: value.MapOf(), byName: make(map[string]value.Value, len(record.Hosts)), exports: record.Exports[recipe]}
	members := map[string][]value.Value{}
	for _, group := range record.Groups {
		members[group] = nil
	}
	byName := func(a, b stream.InventoryHost) int { return strings.Compare(a.Name, b.Name) }
	for _, host := range slices.SortedFunc(slices.Values(record.Hosts), byName) {
		entry, err := hostEntry(host, recipe)
		if _, twice := inv.byName[host.Name]; twice {
			err = errors.New("it is listed twice")
		}
		if err != nil {
			return nil, fmt.Errorf("the host %q of the inventory record: %w", host.Name, err)
		}
		inv.byName[host.Name], inv.hosts.Fields = entry, append(inv.hosts.Fields, value.Field{Name: host.Name, Value: entry})
		for _, group := range host.Groups {
			members[group] = append(members[group], entry)
		}
	}
	for group, hosts := range members {
		inv.groups.Fields = append(inv.groups.Fields, value.Field{Name: group, Value: value.ListOf(hosts...)})
	}
	slices.SortFunc(inv.groups.Fields, func(a, b value.Field) int { return strings.Compare(a.Name, b.Name) })
	return inv, nil
}

func hostEntry(host stream.InventoryHost, recipe string) (value.Value, error) {
	vars, err := new(decoder).decode(host.Vars[recipe])
	if vars.Kind == value.Null {
		vars = value.MapOf()
	}
	if err == nil && vars.Kind != value.Map {
		err = errors.New("its vars must be an object")
	}
	entry := value.MapOf(value.Field{Name: "name", Value: value.Text(host.Name)})
	if host.Address != "" {
		entry.Fields = append(entry.Fields, value.Field{Name: "address", Value: value.Text(host.Address)})
	}
	entry.Fields = append(entry.Fields,
		value.Field{Name: "groups", Value: value.ListOf(texts(slices.Sorted(slices.Values(host.Groups)))...)},
		value.Field{Name: "vars", Value: vars})
	return entry, err
}

// hostInventory is a view with the values that expressions get of it, which are too large to build for each.
type hostInventory struct {
	InventoryView
	// In own, all but the host's own entry is unknown.
	whole, own value.Value
}

var unknownInventory = InventoryView{}.open()

func (v InventoryView) open() *hostInventory { return &hostInventory{v, v.value(true), v.value(false)} }

// value returns what the name inventory stands for. Without others, only the host's own entry is known.
func (v InventoryView) value(others bool) value.Value {
	groups, hosts, own, listed := unknown, unknown, unknown, true
	if v.Inventory != nil {
		own, listed = v.Inventory.byName[v.Host]
	}
	if v.Inventory != nil && others {
		groups, hosts = v.Inventory.groups, v.Inventory.hosts
	}
	all := value.MapOf(value.Field{Name: "groups", Value: groups}, value.Field{Name: "hosts", Value: hosts})
	if listed {
		all.Fields = append(all.Fields, value.Field{Name: "host", Value: own})
	}
	return all
}

func (v InventoryView) exports() []string {
	if v.Inventory == nil {
		return nil
	}
	return v.Inventory.exports
}

// inventoryUse says what a recipe names of the inventory.
type inventoryUse struct{ any, ownHost bool }

// noteHostData keeps track of what must be sent for a name, or gathered.
func (c *compiler) noteHostData(r expr.Reference) {
	switch r.Root {
	case "facts":
		if i, listed := slices.BinarySearch(c.program.Facts, r.Name); !listed {
			c.program.Facts = slices.Insert(c.program.Facts, i, r.Name)
		}
	case "inventory":
		c.inventoryUse.any, c.inventoryUse.ownHost = true, c.inventoryUse.ownHost || r.Name == "" || r.Name == "host"
		c.incomplete = c.incomplete || c.static.inventory.Inventory == nil
	}
}

// namesOtherHosts reports whether a name leads to the inventory's data about other hosts.
func (n *Node) namesOtherHosts(r expr.Reference) bool {
	return r.Root == "inventory" && r.Name != "host" || slices.ContainsFunc(n.scope.named(r), func(v *variable) bool { return v.ofOtherHosts })
}

// withoutOtherHosts returns what a node sees before connecting, with all that comes from other hosts' data unknown.
// Working that into each host's records would make the stream, and the time to check it, grow with the square of the fleet.
func (c *compiler) withoutOtherHosts(n *Node) expr.Scope {
	scope := c.static.of(n)
	scope.Inventory = c.static.inventory.own
	if n.scope.hasOtherHosts {
		scope.Vars.Fields = slices.Clone(scope.Vars.Fields)
		for i, f := range scope.Vars.Fields {
			if v := n.scope.variables[f.Name]; v.ofOtherHosts {
				scope.Vars.Fields[i].Value = value.Value{Kind: value.Unknown, Sensitive: v.sensitive}
			}
		}
	}
	return scope
}

// contentScope is the scope in which to check what is no identifier and no condition.
func (c *compiler) contentScope(n *Node) expr.Scope {
	if c.static.inventory.Thorough {
		return c.static.of(n)
	}
	return c.withoutOtherHosts(n)
}

// NamesInventory reports whether the recipe reads the inventory. It then has records only if it was expanded with one.
func (x *Expansion) NamesInventory() bool { return x.inventoryUse.any }

// NamesOwnHost reports whether it reads inventory.host, so that no other host can share it.
func (x *Expansion) NamesOwnHost() bool { return x.inventoryUse.ownHost }

var errNoInventory = errors.New("they name the inventory, but the stream has no inventory record: a filter must pass that on")
