package resolver

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/fleet/inventory"
	"github.com/sinter/sinter/pkg/internal/fleet/sshconfig"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/stream"
)

// localhost names the controller in records.
const localhost = "localhost"

// fleet says which hosts each recipe runs on.
type fleet struct {
	// inventory is nil for a run on one target.
	inventory *inventory.Inventory
	source    inventory.Source
	// selected and selections go by the index of the part.
	selected   [][]string
	selections []stream.Selection
}

// source returns where the inventory comes from, if one is in use.
func (r *Request) source() inventory.Source {
	source := inventory.Source{File: r.Inventory, Command: r.InventoryFrom}
	if r.Match != "" && source.Name() == "" {
		source.File = os.Getenv("SINTER_INVENTORY")
	}
	return source
}

// settle turns an ad hoc target into options, and refuses options that contradict each other.
func (r *Request) settle() error {
	hasInventory := r.source().Name() != ""
	if r.Match != "" {
		if r.Host != "" {
			return errors.New("the ad hoc form takes no --host: its first word names the hosts")
		}
		switch {
		case hasInventory, r.Match == localhost:
		case inventory.IsCompound(r.Match) || strings.ContainsAny(r.Match, "*?,") || strings.Contains(r.Match, "[") && !strings.Contains(r.Match, ":"):
			return fmt.Errorf("the pattern %q needs an inventory to match against: give --inventory or set SINTER_INVENTORY", r.Match)
		default:
			r.Host = r.Match
		}
	}
	switch {
	case r.Inventory != "" && r.InventoryFrom != "":
		return errors.New("--inventory and --inventory-from are mutually exclusive: a run has one inventory")
	case r.Host != "" && r.InventoryFrom != "":
		return errors.New("--host and --inventory-from are mutually exclusive: to run on one host of an inventory, give --limit")
	case r.Host != "" && hasInventory:
		return errors.New("--host and --inventory are mutually exclusive: to run on one host of an inventory, give --limit")
	case r.Limit != "" && !hasInventory:
		return errors.New("--limit needs --inventory: it narrows the hosts that a recipe's targets select")
	case r.Host == "" && !hasInventory && (r.Port != 0 || r.User != ""):
		// Whoever gives these has another machine in mind.
		return errors.New("--port and --user are for SSH, but the target is this machine: name a host or an inventory")
	}
	return nil
}

func (r *Request) choose(files *document.Files, w *work, emit Emit) (_ *fleet, err error) {
	f := &fleet{source: r.source()}
	if f.source.Name() == "" {
		f.selected = slices.Repeat([][]string{{cmp.Or(r.Host, localhost)}}, len(w.parts))
		return f, nil
	}
	// If the output is closed, the records that matter will say so.
	warn := func(message string) { _ = emit(stream.Warning{Message: message}) }
	if f.inventory, err = inventory.Load(files, f.source, warn); err != nil {
		return nil, err
	}
	var matched, limit inventory.Choice
	if r.Match != "" || r.Job != "" {
		if matched, err = f.inventory.Match(cmp.Or(r.Match, "*")); err != nil {
			return nil, err
		}
	}
	if r.Limit != "" {
		if limit, err = f.inventory.Limit(r.Limit); err != nil {
			return nil, err
		}
	}
	var problems []error
	for _, p := range w.parts {
		problems = append(problems, f.add(p, matched, limit))
	}
	switch err := errors.Join(problems...); {
	case err != nil:
		return nil, err
	case len(f.hosts()) > 0:
		return f, nil
	case r.Limit != "":
		return nil, fmt.Errorf("--limit %q leaves no host: it only narrows what the targets select", r.Limit)
	}
	return nil, fmt.Errorf("%q matches none of the hosts that the file's targets select", r.Match)
}

// add selects the hosts of one recipe. Matched and limit are nil when not given.
func (f *fleet) add(p *part, matched, limit inventory.Choice) error {
	choice, targets := matched, p.recipe.Targets
	if targets != nil {
		var err error
		if choice, err = f.inventory.Targets(*targets); err != nil {
			return diag.Place(p.recipe.TargetsAt, err)
		}
	} else if matched == nil {
		return diag.Errorf(diag.Position{File: p.recipe.Path},
			"the recipe has no targets, and being in an inventory never makes a host one: add targets with hosts or groups, or give --host")
	}

	selection := stream.Selection{Recipe: p.recipe.Name, Path: p.recipe.Path}
	var selected []string
	for _, name := range f.inventory.Names() {
		verdict := stream.HostMatch{Name: name}
		switch {
		case choice[name] == nil:
			verdict.Reasons = []string{"no matching target"}
		case matched != nil && matched[name] == nil:
			verdict.Reasons = []string{"outside the ad hoc target"}
		case limit != nil && limit[name] == nil:
			verdict.Reasons = []string{"outside --limit"}
		case targets != nil && targets.Once && len(selected) > 0:
			verdict.Reasons = []string{"runs once, on " + selected[0]}
		default:
			verdict.Selected, verdict.Reasons = true, choice[name]
			selected = append(selected, name)
		}
		selection.Hosts = append(selection.Hosts, verdict)
	}
	f.selected, f.selections = append(f.selected, selected), append(f.selections, selection)
	return nil
}

// hosts lists, in order, the hosts that any recipe selects.
func (f *fleet) hosts() []string {
	all := map[string]bool{}
	for _, selected := range f.selected {
		for _, host := range selected {
			all[host] = true
		}
	}
	return slices.Sorted(maps.Keys(all))
}

// requests says how to reach each selected host. Given is what the command line says.
func (f *fleet) requests(given sshconfig.Request) (map[string]sshconfig.Request, error) {
	requests := map[string]sshconfig.Request{}
	var problems []error
	for _, host := range f.hosts() {
		request, err := f.inventory.Request(host, given)
		requests[host], problems = request, append(problems, err)
	}
	return requests, errors.Join(problems...)
}

// holdsSensitive reports whether the inventory has a value, not a secret's path, for any sensitive var.
func (f *fleet) holdsSensitive(w *work) bool {
	sensitive := w.sensitiveVars()
	return slices.ContainsFunc(f.inventory.Settings(), func(s *inventory.Setting) bool {
		_, isSecret := s.SecretPath()
		return sensitive[s.Name] && !isSecret
	})
}

// describe emits the records about the invocation as a whole.
func (f *fleet) describe(w *work, emit Emit) error {
	if f.inventory == nil && w.bundle == nil {
		return nil
	}
	invocation := stream.Invocation{Inventory: f.source.Name(), Bundle: w.bundle}
	// The stream holds no sensitive value, so a host stage has to run the command again.
	if f.source.Command != "" && f.holdsSensitive(w) {
		folder, err := absolute(".")
		if err != nil {
			return err
		}
		invocation.InventoryFrom = &stream.InventoryCommand{Command: f.source.Command, Folder: folder}
	}
	if err := emit(invocation); err != nil {
		return err
	}
	for _, selection := range f.selections {
		if err := emit(selection); err != nil {
			return err
		}
	}
	return nil
}
