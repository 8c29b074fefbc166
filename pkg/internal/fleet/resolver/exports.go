package resolver

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/sinter/sinter/pkg/internal/fleet/inventory"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

const (
	// maxExported leaves room, in a line of the stream, for the hosts' names and groups.
	maxExported = 24 << 20
	// thoroughEntries bounds the hosts' entries that checking one recipe goes through, so that
	// the time does not grow with the square of the fleet. Up to 100 hosts, each is checked in full.
	thoroughEntries = 10_000
)

// sharedInventory is the inventory's data for the recipes that name it. Its record is nil until one does.
type sharedInventory struct {
	record *stream.Inventory
	size   int
}

// view returns the inventory as a recipe sees it on one host.
func (o *overrides) view(p *part, host string) (_ model.InventoryView, err error) {
	if o.shared.record == nil {
		o.shared.record = describeHosts(o.inventory, host)
	}
	if p.inventory == nil {
		if err := o.export(p.recipe); err != nil {
			return model.InventoryView{}, err
		}
		if p.inventory, err = model.NewInventory(o.shared.record, p.recipe.Name); err != nil {
			return model.InventoryView{}, err
		}
	}
	thorough := p.checkedEntries < thoroughEntries
	p.checkedEntries += len(o.shared.record.Hosts)
	return model.InventoryView{Inventory: p.inventory, Host: host, Thorough: thorough}, nil
}

// describeHosts lists every host, whatever is selected. Without an inventory there is only the target.
func describeHosts(inv *inventory.Inventory, target string) *stream.Inventory {
	record := &stream.Inventory{Groups: []string{}, Exports: map[string][]string{}}
	if inv == nil {
		record.Hosts = []stream.InventoryHost{{Name: target, Address: inventory.BareAddress(target), Groups: []string{}}}
		return record
	}
	record.Groups = append(record.Groups, inv.Groups()...)
	for _, name := range inv.Names() {
		record.Hosts = append(record.Hosts, stream.InventoryHost{Name: name, Address: inv.Address(name), Groups: append([]string{}, inv.GroupsOf(name)...)})
	}
	return record
}

// export adds to the record the vars that a recipe exports.
func (o *overrides) export(recipe *model.Recipe) error {
	names, record := recipe.AllExports(), o.shared.record
	var problems []error
	for _, name := range names {
		record.Exports[recipe.Name] = append(record.Exports[recipe.Name], name.Text)
		problems = append(problems, o.checkExport(recipe, name))
	}
	if err := errors.Join(problems...); err != nil || names == nil {
		return err
	}
	for i := range record.Hosts {
		host := &record.Hosts[i]
		vars, err := o.exportedBy(recipe, names, host.Name)
		if err != nil {
			return err
		}
		if o.shared.size += len(vars); o.shared.size > maxExported {
			return diag.Errorf(names[0].At, "the exported vars of all hosts come to more than the limit of %d MiB: export only what differs between hosts", maxExported>>20)
		}
		if vars == nil {
			continue
		}
		if host.Vars == nil {
			host.Vars = map[string]json.RawMessage{}
		}
		host.Vars[recipe.Name] = vars
	}
	return nil
}

func (o *overrides) checkExport(recipe *model.Recipe, name value.Value) error {
	if o.sensitive[name.Text] {
		return diag.Errorf(name.At, "cannot export %s: a recipe of this run declares it sensitive", name.Text)
	}
	if o.inventory == nil || declares(recipe, name.Text) {
		return nil
	}
	// A misspelled name would leave every host without the var, and a default would hide that.
	var set []string
	for _, setting := range o.inventory.Settings() {
		set = append(set, setting.Name)
	}
	slices.Sort(set)
	if meant, near := diag.NearMiss(name.Text, slices.Compact(set)); near && !slices.Contains(set, name.Text) {
		return diag.Errorf(name.At, "cannot export %s: neither the recipe nor the inventory has that var (did you mean %q?)", name.Text, meant)
	}
	return nil
}

func declares(recipe *model.Recipe, name string) bool {
	return slices.ContainsFunc(recipe.Vars, func(v model.Var) bool { return v.Name == name })
}

func (o *overrides) exportedBy(recipe *model.Recipe, names []value.Value, host string) (json.RawMessage, error) {
	given := map[string]model.Override{}
	for _, name := range names {
		override, err := o.find(host, name.Text, false)
		switch {
		case err != nil:
			return nil, err
		case override == nil, override.From == model.FromFlag && !declares(recipe, name.Text):
		case len(override.Value.Fields) == 1 && override.Value.Has("secret"):
			return nil, diag.Errorf(name.At, "cannot export %s: for the host %s it is a secret", name.Text, host)
		default:
			given[name.Text] = *override
		}
	}
	vars, err := model.Exported(recipe, names, given)
	return vars, onHost(host, err)
}

var (
	aboutHostVar    = lazy.Regexp(`undefined name \S+\.vars\b`)
	aboutOtherHosts = lazy.Regexp(`\b(groups|hostvars|inventory\.hosts)\b`)
)

// advise adds the likely cause to each problem with the inventory's data.
func (o *overrides) advise(err error) error {
	var problems []error
	for _, p := range diag.Problems(err) {
		switch {
		case o.inventory == nil && aboutOtherHosts().MatchString(p.Message):
			p.Message += "; there are no groups and no other hosts here: give --inventory, with --limit for one host"
		case aboutHostVar().MatchString(p.Message):
			p.Message += "; a host has only the vars that are listed under exports, and set for it"
		}
		problems = append(problems, &p)
	}
	return errors.Join(problems...)
}
