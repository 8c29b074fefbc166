// Package inventory owns the file that says which hosts exist, in Sinter's own
// format or as the JSON of ansible-inventory; the choice of some of those
// hosts; and the vars that they and their groups set.
package inventory

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Inventory is a checked [File].
type Inventory struct {
	source Source
	file   File
	// ansible says that file was translated from the JSON of ansible-inventory.
	ansible bool
	// names is sorted.
	names []string
	// groupsOf has the groups of each host and members the hosts of each group.
	// Both are sorted, and take account of children.
	groupsOf, members map[string][]string
	// ancestors has the groups that take each group in, directly or through others.
	ancestors map[string]map[string]bool
	hints     int
}

// maxHints is how many wrong names get the nearest right one. Each search goes
// through all names, and a renamed fleet makes every name wrong.
const maxHints = 20

func (inv *Inventory) hint(name string, valid func() []string) string {
	if inv.hints++; inv.hints > maxHints {
		return ""
	}
	return diag.Hint(name, valid())
}

// Names lists the hosts in order.
func (inv *Inventory) Names() []string { return inv.names }

// Groups lists the groups in order.
func (inv *Inventory) Groups() []string { return slices.Sorted(maps.Keys(inv.file.Groups)) }

// Group returns a group as it is written.
func (inv *Inventory) Group(name string) Group { return inv.file.Groups[name] }

// GroupsOf lists, in order, the groups that hold a host, directly or through their children.
func (inv *Inventory) GroupsOf(host string) []string { return inv.groupsOf[host] }

// Members lists, in order, the hosts of a group and of its children.
func (inv *Inventory) Members(group string) []string { return inv.members[group] }

// Is reports whether doc is plainly an inventory, and so not a state file with a state called hosts.
func Is(doc value.Value) bool {
	hosts, _ := doc.Get("hosts")
	sections := field.ShapeOf(File{}).Names()
	return isAnsibleJSON(doc) || len(hosts.Fields) > 0 &&
		!slices.ContainsFunc(doc.Names(), func(name string) bool { return !slices.Contains(sections, name) }) &&
		!slices.ContainsFunc(hosts.Fields, isState)
}

var stateFunction = lazy.Regexp(`^(cmd|file|group|pkg|service|user)\.[a-z]+$`)

// isState tells a state, such as file.managed, from a host, whose name may hold a dot too.
func isState(f value.Field) bool {
	return f.Value.Kind == value.List || f.Value.Kind != value.Map && stateFunction().MatchString(f.Name)
}

// Decode checks doc, which was read from source.
func Decode(source Source, doc value.Value) (*Inventory, error) {
	inv := &Inventory{source: source, ansible: isAnsibleJSON(doc)}
	decode := inv.decodeOwn
	if inv.ansible {
		decode = inv.decodeAnsible
	}
	if err := decode(doc); err != nil {
		return nil, err
	}
	return inv, nil
}

func (inv *Inventory) decodeOwn(doc value.Value) error {
	if doc.Kind == value.Null {
		return diag.Errorf(diag.Position{File: inv.source.Name()}, "the inventory is empty: add hosts")
	}
	if doc.Has("version") && !doc.Has("hosts") && (doc.Has("resources") || doc.Has("recipes")) {
		return diag.Errorf(diag.Position{File: inv.source.Name()}, `unknown field "version": this is a recipe or a bundle, but an inventory is needed here (name the file that lists the hosts)`)
	}
	if err := field.Decode("the inventory", doc, &inv.file); err != nil {
		return err
	}
	defaults, _ := doc.Get("defaults")
	hosts, _ := doc.Get("hosts")
	groups, _ := doc.Get("groups")
	if len(hosts.Fields) == 0 {
		return diag.Errorf(hosts.At, "the inventory has no hosts: add one")
	}
	inv.names = slices.Sorted(maps.Keys(inv.file.Hosts))

	problems := []error{inv.checkDefaults(defaults)}
	for _, host := range hosts.Fields {
		problems = append(problems, inv.checkHost(host))
	}
	for _, group := range groups.Fields {
		problems = append(problems, inv.checkGroup(group))
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	return inv.nest(groups)
}

func (inv *Inventory) checkDefaults(defaults value.Value) error {
	problems := []error{checkVars(defaults), checkFilled("defaults", defaults)}
	if err := checkUser(inv.file.Defaults.User); err != nil {
		problems = append(problems, diag.Errorf(defaults.At, "defaults: %v", err))
	}
	return errors.Join(problems...)
}

func (inv *Inventory) checkHost(host value.Field) error {
	if err := checkName("host", host); err != nil {
		return err
	}
	problems := []error{checkVars(host.Value), checkFilled("host "+host.Name, host.Value)}
	if err := inv.ownRequest(host.Name).Check(); err != nil {
		problems = append(problems, diag.Errorf(host.At, "host %s: %v", host.Name, err))
	}
	return errors.Join(problems...)
}

// checkFilled refuses empty text. An empty address would mean the host's name, and so perhaps another machine.
func checkFilled(what string, entry value.Value) error {
	var problems []error
	for _, f := range entry.Fields {
		if f.Name != "vars" && f.Value.Any(func(v value.Value) bool { return v.Kind == value.String && v.Text == "" }) {
			problems = append(problems, diag.Errorf(f.At, "%s of %s is empty: give it a value or remove it", f.Name, what))
		}
	}
	return errors.Join(problems...)
}

// checkName keeps names apart from the patterns that choose among them.
func checkName(what string, entry value.Field) error {
	unfit := func(r rune) bool { return !unicode.IsPrint(r) || strings.ContainsRune(` ,*?[]\/`, r) }
	if entry.Name == "" || strings.ContainsFunc(entry.Name, unfit) {
		return diag.Errorf(entry.At, "%q cannot name a %s: use no spaces, commas, slashes or pattern characters (ranges are not expanded)", entry.Name, what)
	}
	return nil
}

func checkVars(entry value.Value) error {
	vars, _ := entry.Get("vars")
	var problems []error
	for _, v := range vars.Fields {
		if v.Value.Kind == value.Null {
			problems = append(problems, diag.Errorf(v.At, "this var has no value: give it one or remove it (%s)", diag.CommaAdvice))
		}
	}
	return errors.Join(problems...)
}
