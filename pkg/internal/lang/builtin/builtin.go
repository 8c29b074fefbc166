// Package builtin owns the filters, tests, methods and functions that expressions can call.
//
// Each gives what Jinja 3.1, Ansible or Python gives, or fails.
package builtin

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
)

// definition is one row of a table of filters, tests or methods.
type definition struct {
	// names has the name and its aliases, with spaces between them.
	names string
	// signature lists the parameters after the input, as in "old new count?".
	// A ? marks an optional one, * takes any more, and ** any more names. With a / none may be
	// given by name, and those after a : must be.
	signature string
	run       func(*call) object.Value
}

type table map[string]*function

func tableOf(lists ...[]definition) table {
	t := table{}
	for _, d := range slices.Concat(lists...) {
		for name := range strings.FieldsSeq(d.names) {
			t[name] = newFunction(name, d)
		}
	}
	return t
}

var (
	filters, tests func() table
	methodsOf      func() map[object.Kind]methods
)

// Filters such as map look other filters up, so the tables cannot be part of a declaration.
func init() {
	filters = sync.OnceValue(func() table {
		return tableOf(choiceFilters, textFilters, layoutFilters, htmlFilters, encodingFilters, pathFilters, regexFilters,
			numberFilters, listFilters, selectFilters, sortFilters, mapFilters, setFilters, jsonFilters, yamlFilters, seededFilters)
	})
	tests = sync.OnceValue(func() table { return tableOf(typeTests, valueTests, regexTests, versionTests) })
	methodsOf = sync.OnceValue(allMethods)
}

// Family is the filters, or the tests.
type Family bool

// The two families.
const (
	Filters Family = false
	Tests   Family = true
)

func (f Family) String() string {
	if f == Tests {
		return "test"
	}
	return "filter"
}

func (f Family) table() table {
	if f == Tests {
		return tests()
	}
	return filters()
}

// Names lists the family in order.
func (f Family) Names() []string { return slices.Sorted(maps.Keys(f.table())) }

// collection may stand before the name of any filter or test.
const collection = "ansible.builtin."

// Has reports whether there is such a filter or test.
func (f Family) Has(name string) bool { return f.table()[strings.TrimPrefix(name, collection)] != nil }

// Lacks reports whether name is one that Ansible has, rather than a misspelling.
func (f Family) Lacks(name string) bool {
	return !f.Has(name) && (strings.Contains(name, ".") || Instead(name) != "")
}

// Explain says that there is no such filter or test, and what to do.
func (f Family) Explain(name string) string {
	if advice := Instead(name); advice != "" {
		return "there is no " + f.String() + " " + name + ": " + advice
	}
	if (!f).Has(name) {
		return "unknown " + f.String() + " " + name + " (it is a " + (!f).String() + ": write x " + map[Family]string{Filters: "is ", Tests: "| "}[f] + name + ")"
	}
	return "unknown " + f.String() + " " + name + diag.Hint(name, f.Names())
}

// Check says what is wrong with a use that can be told without running it, or else gives "".
func (f Family) Check(name string, hasArguments bool) string {
	switch {
	case !f.Has(name):
		return f.Explain(name)
	case !hasArguments && slices.Contains([]string{"random", "shuffle"}, strings.TrimPrefix(name, collection)):
		return name + " " + needsSeed
	}
	return ""
}

// Apply runs a filter or a test.
func (f Family) Apply(e *object.Env, name string, in object.Value, args object.Arguments) object.Value {
	found := f.table()[strings.TrimPrefix(name, collection)]
	if found == nil && e.Sensitive {
		object.Fail("this %s does not exist", f)
	} else if found == nil {
		object.Fail("%s", f.Explain(name))
	}
	if e.Dialect == object.Strict && !AsksIfDefined(name) && found.name != "mandatory" {
		in.Defined()
	}
	return found.call(e, in, args)
}

// AsksIfDefined reports whether a filter or a test is meant for a name that may not exist.
func AsksIfDefined(name string) bool {
	return slices.Contains([]string{"default", "d", "defined", "undefined"}, strings.TrimPrefix(name, collection))
}

// unavailable lists what Jinja or Ansible has and Sinter has not, with what to do instead.
var unavailable = [][2]string{
	{"lipsum now strftime", "it would differ from run to run, so the file would never converge (choose the value once, and put it in a var)"},
	{"lookup query q", "it would reach outside the recipe (pass the value in a var or a secret, or include a file of the recipe)"},
	{"fileglob realpath relpath expanduser expandvars exists file directory link mount is_dir is_file is_link is_mount link_exists same_file is_same_file", "it would read the controller's files or environment (pass the value in a var)"},
	{"password_hash vault unvault", "compute the value once, and keep it in a secret"},
	{"ipaddr ipv4 ipv6 ipwrap ipmath ipsubnet json_query to_datetime root permutations combinations from_yaml_all " +
		"win_basename win_dirname win_splitdrive undef is_abs nan isnan uri url urn vault_encrypted", "compute the value beforehand, and pass it in a var"},
	{"failed failure succeeded success successful changed change skipped skip reachable unreachable started finished", "read the register's executed, changed or exit_code"},
}

// Instead returns advice for a filter, test or function that Sinter leaves out, or else "".
func Instead(name string) string {
	for _, row := range unavailable {
		if strings.Contains(" "+row[0]+" ", " "+name[strings.LastIndexByte(name, '.')+1:]+" ") {
			return row[1]
		}
	}
	return ""
}

// InsteadOfFunction is [Instead] for a name that stands on its own.
func InsteadOfFunction(name string) string {
	if slices.Contains([]string{"lipsum", "now", "lookup", "query", "q", "undef"}, name) {
		return Instead(name)
	}
	return ""
}
