package inventory

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/stream"
)

// Choice maps each chosen host to the reasons for choosing it.
type Choice map[string][]string

// Targets returns the hosts that a recipe's targets select. There is at least one.
func (inv *Inventory) Targets(targets stream.Targets) (Choice, error) {
	choice := Choice{}
	var problems []error
	for _, host := range targets.Hosts {
		problems = append(problems, inv.chooseHost(choice, host))
	}
	for _, group := range targets.Groups {
		problems = append(problems, inv.chooseGroup(choice, group))
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	if len(choice) == 0 {
		return nil, fmt.Errorf("targets select no host of %s: name a host, or a group that has one", inv.path)
	}
	return choice, nil
}

// Limit returns the hosts of a list of host globs and group names. Each must
// match something, so that a misspelled one does not leave a host out in silence.
func (inv *Inventory) Limit(list string) (Choice, error) {
	choice := Choice{}
	for term := range strings.SplitSeq(list, ",") {
		term = strings.TrimSpace(term)
		hosts, err := inv.glob(term)
		if err != nil {
			return nil, fmt.Errorf("--limit %w", err)
		}
		hosts = append(hosts, inv.file.Groups[term].Hosts...)
		if len(hosts) == 0 {
			return nil, fmt.Errorf("--limit %q matches no host of %s%s", term, inv.path, inv.hint(term, append(inv.groupNames(), inv.names...)))
		}
		for _, host := range hosts {
			choice.add(host, "limit:"+term)
		}
	}
	return choice, nil
}

// Match returns the hosts of an ad hoc target: a glob, L@a,b, E@regex or N@group.
// There is at least one.
func (inv *Inventory) Match(target string) (Choice, error) {
	choice := Choice{}
	var hosts []string
	var err error
	switch form, rest, _ := strings.Cut(target, "@"); {
	case !IsCompound(target):
		hosts, err = inv.glob(target)
	case form == "E":
		hosts, err = inv.search(rest)
	case form == "N":
		err = inv.chooseGroup(choice, rest)
	case form == "L":
		for host := range strings.SplitSeq(rest, ",") {
			err = errors.Join(err, inv.chooseHost(choice, strings.TrimSpace(host)))
		}
	default:
		err = fmt.Errorf("the target form %s@ is not supported: use a glob, L@a,b, E@regex or N@group", form)
	}
	for _, host := range hosts {
		choice.add(host, "match:"+target)
	}
	if err == nil && len(choice) == 0 {
		err = fmt.Errorf("%q matches no host of %s%s", target, inv.path, inv.hint(target, inv.names))
	}
	return choice, err
}

// IsCompound reports whether an ad hoc target starts with a capital and @, as L@a,b does.
func IsCompound(target string) bool {
	return len(target) > 1 && target[1] == '@' && 'A' <= target[0] && target[0] <= 'Z'
}

// Names lists the hosts in order.
func (inv *Inventory) Names() []string { return inv.names }

func (inv *Inventory) groupNames() []string { return slices.Sorted(maps.Keys(inv.file.Groups)) }

func (inv *Inventory) chooseHost(choice Choice, name string) error {
	if _, defined := inv.file.Hosts[name]; !defined {
		return fmt.Errorf("the target host %q is not defined in %s%s", name, inv.path, inv.hint(name, inv.names))
	}
	choice.add(name, "host:"+name)
	return nil
}

func (inv *Inventory) chooseGroup(choice Choice, name string) error {
	group, defined := inv.file.Groups[name]
	if !defined {
		return fmt.Errorf("the target group %q is not defined in %s%s", name, inv.path, inv.hint(name, inv.groupNames()))
	}
	for _, host := range group.Hosts {
		choice.add(host, "group:"+name)
	}
	return nil
}

func (inv *Inventory) glob(pattern string) ([]string, error) {
	// Shells and Salt negate a class with !, which path.Match would take as a member.
	goPattern := strings.ReplaceAll(pattern, "[!", "[^")
	var hosts []string
	for _, name := range inv.names {
		matched, err := path.Match(goPattern, name)
		if err != nil {
			return nil, fmt.Errorf("%q is not a valid glob: check its brackets", pattern)
		}
		if matched {
			hosts = append(hosts, name)
		}
	}
	return hosts, nil
}

// search anchors the expression at the start of a name, as Salt does.
func (inv *Inventory) search(expression string) ([]string, error) {
	if expression == "" {
		return nil, errors.New("the target E@ needs a regular expression")
	}
	pattern, err := regexp.Compile(expression)
	if err != nil {
		return nil, fmt.Errorf("cannot use E@%s: %w", expression, err)
	}
	return slices.DeleteFunc(slices.Clone(inv.names), func(name string) bool {
		at := pattern.FindStringIndex(name)
		return at == nil || at[0] != 0
	}), nil
}

func (c Choice) add(host, reason string) {
	if !slices.Contains(c[host], reason) {
		c[host] = append(c[host], reason)
	}
}
