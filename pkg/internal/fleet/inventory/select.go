package inventory

import (
	"errors"
	"fmt"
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
		return nil, fmt.Errorf("targets select no host of %s: name a host, or a group that has one", inv.source.Name())
	}
	return choice, nil
}

// Limit returns the hosts of a list of host globs and group names, less those of
// the terms that start with "!". Exclusions alone start from all hosts. Each term
// must match something, so that a misspelled one does not pass in silence.
func (inv *Inventory) Limit(list string) (Choice, error) {
	choice, includes := Choice{}, false
	var excluded []string
	for term := range strings.SplitSeq(list, ",") {
		term = strings.TrimSpace(term)
		hosts, err := inv.expand(term)
		name, excludes := strings.CutPrefix(term, "!")
		// A host's own name may start with "!".
		if excludes = excludes && len(hosts) == 0; excludes {
			name = strings.TrimSpace(name)
			hosts, err = inv.expand(name)
		}
		switch {
		case err != nil:
			return nil, fmt.Errorf("--limit %w", err)
		case excludes && (len(hosts) > 0 || inv.isGroup(name)):
			excluded = append(excluded, hosts...)
			continue
		case len(hosts) == 0:
			return nil, fmt.Errorf("--limit %q matches no host of %s%s", term, inv.source.Name(), inv.limitHint(name))
		}
		includes = true
		choice.addAll(hosts, "limit:"+term)
	}
	if !includes {
		choice.addAll(inv.names, "limit:*")
	}
	for _, host := range excluded {
		delete(choice, host)
	}
	return choice, nil
}

// expand returns the hosts of one term of --limit.
func (inv *Inventory) expand(term string) ([]string, error) {
	hosts, err := inv.glob(term)
	if inv.isGroup(term) {
		return append(hosts, inv.members[term]...), nil
	}
	return hosts, err
}

func (inv *Inventory) limitHint(term string) string {
	switch {
	case inv.isGroup(term):
		return " (the group is empty)"
	case strings.ContainsAny(term, ":&"):
		return " (separate terms with commas, as in 'web,!web02')"
	}
	return inv.hint(term, func() []string { return append(inv.Groups(), inv.names...) })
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
	choice.addAll(hosts, "match:"+target)
	if err == nil && len(choice) == 0 {
		err = fmt.Errorf("%q matches no host of %s%s", target, inv.source.Name(), inv.hint(target, inv.Names))
	}
	return choice, err
}

// IsCompound reports whether an ad hoc target starts with a capital and @, as L@a,b does.
func IsCompound(target string) bool {
	return len(target) > 1 && target[1] == '@' && 'A' <= target[0] && target[0] <= 'Z'
}

func (inv *Inventory) chooseHost(choice Choice, name string) error {
	if !inv.isHost(name) {
		return fmt.Errorf("the target host %q is not defined in %s%s", name, inv.source.Name(), inv.hint(name, inv.Names))
	}
	choice.addAll([]string{name}, "host:"+name)
	return nil
}

func (inv *Inventory) chooseGroup(choice Choice, name string) error {
	if !inv.isGroup(name) {
		return fmt.Errorf("the target group %q is not defined in %s%s", name, inv.source.Name(), inv.hint(name, inv.Groups))
	}
	choice.addAll(inv.members[name], "group:"+name)
	return nil
}

// A name from Ansible may hold a slash, at which path.Match would stop a star.
// Shells and Salt negate a class with !, which it would take as a member.
var forMatch = strings.NewReplacer("/", "\x00", "[!", "[^")

func (inv *Inventory) glob(pattern string) ([]string, error) {
	if inv.isHost(pattern) {
		return []string{pattern}, nil
	}
	goPattern := forMatch.Replace(pattern)
	var hosts []string
	for _, name := range inv.names {
		matched, err := path.Match(goPattern, forMatch.Replace(name))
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

func (c Choice) addAll(hosts []string, reason string) {
	for _, host := range hosts {
		if !slices.Contains(c[host], reason) {
			c[host] = append(c[host], reason)
		}
	}
}
