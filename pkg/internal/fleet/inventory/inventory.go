// Package inventory owns the file that says which hosts exist, the choice of
// some of them, and the vars that they and their groups set.
package inventory

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/sinter/sinter/pkg/internal/fleet/sshconfig"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// File is the format of an inventory.
type File struct {
	Hosts  map[string]Host  `field:"hosts,required" doc:"The hosts that exist, by name."`
	Groups map[string]Group `field:"groups" doc:"Sets of those hosts, by name."`
}

// Host says how to reach one host. What it leaves out comes from the OpenSSH configuration.
type Host struct {
	Address       string                 `field:"address" doc:"Host name, IP address or ~/.ssh/config alias. Defaults to the host's name."`
	Port          int                    `field:"port" range:"1,65535" doc:"SSH port."`
	User          string                 `field:"user" doc:"SSH user."`
	KnownHosts    string                 `field:"known_hosts" doc:"File of trusted host keys, relative to the inventory."`
	IdentityFiles []string               `field:"identity_files" doc:"SSH private keys, relative to the inventory."`
	Vars          map[string]value.Value `field:"vars" doc:"Values for vars that recipes declare. They outrank those of groups."`
}

// Group is a set of hosts.
type Group struct {
	Hosts []string               `field:"hosts,required" doc:"Names of hosts of this inventory."`
	Vars  map[string]value.Value `field:"vars" doc:"Values for vars that recipes declare."`
}

// Inventory is a checked [File].
type Inventory struct {
	path string
	file File
	// names and each list of groupsOf are sorted.
	names    []string
	groupsOf map[string][]string
	hints    int
}

// maxHints is how many wrong names get the nearest right one. Each search goes
// through all names, and a renamed fleet makes every name wrong.
const maxHints = 20

func (inv *Inventory) hint(name string, valid []string) string {
	if inv.hints++; inv.hints > maxHints {
		return ""
	}
	return diag.Hint(name, valid)
}

// Is reports whether doc is plainly an inventory, and so not a state file with a state called hosts.
func Is(doc value.Value) bool {
	hosts, _ := doc.Get("hosts")
	return len(hosts.Fields) > 0 &&
		!slices.ContainsFunc(doc.Names(), func(name string) bool { return name != "hosts" && name != "groups" }) &&
		!slices.ContainsFunc(hosts.Fields, func(f value.Field) bool { return f.Value.Kind == value.List || strings.Contains(f.Name, ".") })
}

// Decode checks doc, the content of the inventory at path.
func Decode(path string, doc value.Value) (*Inventory, error) {
	inv := &Inventory{path: path, groupsOf: map[string][]string{}}
	if doc.Kind == value.Null {
		return nil, diag.Errorf(diag.Position{File: path}, "the inventory is empty: add hosts")
	}
	if err := field.Decode("the inventory", doc, &inv.file); err != nil {
		return nil, err
	}
	hosts, _ := doc.Get("hosts")
	groups, _ := doc.Get("groups")
	if len(hosts.Fields) == 0 {
		return nil, diag.Errorf(hosts.At, "the inventory has no hosts: add one")
	}
	inv.names = slices.Sorted(maps.Keys(inv.file.Hosts))

	var problems []error
	for _, host := range hosts.Fields {
		problems = append(problems, inv.checkHost(host))
	}
	for _, group := range groups.Fields {
		problems = append(problems, inv.addGroup(group))
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	for _, groups := range inv.groupsOf {
		slices.Sort(groups)
	}
	return inv, nil
}

func (inv *Inventory) checkHost(host value.Field) error {
	if err := checkName("host", host); err != nil {
		return err
	}
	problems := []error{checkVars(host.Value)}
	// An empty address would mean the host's name, and so perhaps another machine.
	for _, f := range host.Value.Fields {
		if f.Value.Any(func(v value.Value) bool { return v.Kind == value.String && v.Text == "" }) && f.Name != "vars" {
			problems = append(problems, diag.Errorf(f.At, "%s of host %s is empty: give it a value or remove it", f.Name, host.Name))
		}
	}
	if err := inv.Request(host.Name).Check(); err != nil {
		problems = append(problems, diag.Errorf(host.At, "host %s: %v", host.Name, err))
	}
	return errors.Join(problems...)
}

func (inv *Inventory) addGroup(group value.Field) error {
	problems := []error{checkName("group", group), checkVars(group.Value)}
	members, _ := group.Value.Get("hosts")
	listed := map[string]bool{}
	for _, member := range members.Items {
		switch _, defined := inv.file.Hosts[member.Text]; {
		case !defined:
			problems = append(problems, diag.Errorf(member.At, "group %s lists the host %q, which the inventory does not define%s", group.Name, member.Text, inv.hint(member.Text, inv.names)))
		case listed[member.Text]:
			problems = append(problems, diag.Errorf(member.At, "group %s lists the host %q twice: remove one", group.Name, member.Text))
		default:
			listed[member.Text] = true
			inv.groupsOf[member.Text] = append(inv.groupsOf[member.Text], group.Name)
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
			problems = append(problems, diag.Errorf(v.At, "the var %s has no value: give it one or remove it", v.Name))
		}
	}
	return errors.Join(problems...)
}

// Request returns what the inventory says about reaching a host.
func (inv *Inventory) Request(name string) sshconfig.Request {
	host := inv.file.Hosts[name]
	request := sshconfig.Request{Host: host.Address, Port: host.Port, User: host.User, KnownHosts: inv.locate(host.KnownHosts)}
	if request.Host == "" {
		request.Host = name
	}
	for _, path := range host.IdentityFiles {
		request.IdentityFiles = append(request.IdentityFiles, inv.locate(path))
	}
	return request
}

func (inv *Inventory) locate(path string) string {
	if path == "" || path[0] == '~' || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(inv.path), path)
}
