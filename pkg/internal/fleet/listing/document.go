package listing

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/fleet/inventory"
	"github.com/sinter/sinter/pkg/internal/fleet/sshconfig"
)

// Document is the JSON form of the list.
type Document struct {
	Command   string           `json:"command" enum:"inventory"`
	Inventory string           `json:"inventory"`
	Hosts     []InventoryHost  `json:"hosts"`
	Groups    []InventoryGroup `json:"groups"`
	Warnings  []string         `json:"warnings"`
}

// InventoryHost is one host. What it leaves null comes from the OpenSSH configuration.
type InventoryHost struct {
	Name          string   `json:"name"`
	Address       *string  `json:"address"`
	Port          *int     `json:"port"`
	User          *string  `json:"user"`
	KnownHosts    *string  `json:"known_hosts"`
	IdentityFiles []string `json:"identity_files"`
	// Unreachable says why a run that selected the host would be refused.
	Unreachable *string        `json:"unreachable"`
	Groups      []string       `json:"groups"`
	Vars        []InventoryVar `json:"vars"`
}

// InventoryVar is the winning setting of one var on one host.
type InventoryVar struct {
	Name     string          `json:"name"`
	From     string          `json:"from"`
	Value    json.RawMessage `json:"value,omitempty"`
	Withheld string          `json:"withheld,omitempty" enum:"secret,vault,password"`
}

// InventoryGroup is one group. Its hosts include those of its children.
type InventoryGroup struct {
	Name     string   `json:"name"`
	Hosts    []string `json:"hosts"`
	Children []string `json:"children"`
}

func (d *Document) fill(inv *inventory.Inventory, limit string, values bool) error {
	listed := func(string) bool { return true }
	if limit != "" {
		choice, err := inv.Limit(limit)
		if err != nil {
			return err
		}
		if len(choice) == 0 {
			return fmt.Errorf("--limit %q leaves no host", limit)
		}
		listed = func(host string) bool { return choice[host] != nil }
	}
	var problems []error
	for _, name := range keep(inv.Names(), listed) {
		host, err := describeHost(inv, name, values)
		d.Hosts, problems = append(d.Hosts, host), append(problems, err)
	}
	d.Groups = []InventoryGroup{}
	for _, name := range inv.Groups() {
		group := InventoryGroup{Name: name, Hosts: keep(inv.Members(name), listed), Children: append([]string{}, inv.Group(name).Children...)}
		if slices.Sort(group.Children); limit == "" || len(group.Hosts) > 0 {
			d.Groups = append(d.Groups, group)
		}
	}
	return errors.Join(problems...)
}

func keep(hosts []string, listed func(string) bool) []string {
	return slices.DeleteFunc(append([]string{}, hosts...), func(host string) bool { return !listed(host) })
}

func describeHost(inv *inventory.Inventory, name string, values bool) (InventoryHost, error) {
	host := InventoryHost{Name: name, Address: unlessZero(inv.Address(name)), Groups: append([]string{}, inv.GroupsOf(name)...), Vars: []InventoryVar{}}
	request, err := inv.Request(name, sshconfig.Request{})
	if unreachable, ok := errors.AsType[*inventory.UnreachableError](err); ok {
		request, host.Unreachable = sshconfig.Request{}, new(unreachable.Cause.Error())
	}
	if at := strings.LastIndexByte(request.Host, '@'); at > 0 && request.User == "" {
		request.User = request.Host[:at]
	}
	host.Port, host.User, host.KnownHosts = unlessZero(request.Port), unlessZero(request.User), unlessZero(request.KnownHosts)
	host.IdentityFiles = append([]string{}, request.IdentityFiles...)

	vars, err := inv.Describe(name)
	for _, v := range vars {
		entry := InventoryVar{Name: v.Name, From: v.From, Withheld: string(v.Withheld)}
		if values && v.Withheld == "" {
			entry.Value = v.Value.JSON()
		}
		host.Vars = append(host.Vars, entry)
	}
	return host, err
}

func unlessZero[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}
