// Package address owns the names of resources: conf, root[0], shop/conf, extra[1]/conf.
//
// An id may hold slashes and brackets of its own, as a state's /etc/motd does.
// So only those who know a recipe's scopes can take an id apart: see [Parse].
package address

import (
	"strconv"
	"strings"
)

// Scope is the address of one use of a component. The recipe itself is [Root].
type Scope string

// Root is the scope of what the recipe and its includes declare.
const Root Scope = ""

const separator = "/"

// Address names one resource, or one use of a component. Addresses can be compared.
type Address struct {
	Scope Scope
	// Name is the id that it has within its scope.
	Name string

	index  int
	looped bool
}

// New returns the address that a record's id and loop_index spell. It does not look for a scope in the id.
func New(id string, loopIndex *int) Address { return Root.Address(id, loopIndex) }

// Parse is [New] for one who can tell the scopes. The longest that leads the id is taken.
func Parse(id string, loopIndex *int, isScope func(Scope) bool) Address {
	for end := strings.LastIndex(id, separator); end > 0; end = strings.LastIndex(id[:end], separator) {
		if scope := Scope(id[:end]); isScope(scope) {
			return scope.Address(id[end+1:], loopIndex)
		}
	}
	return New(id, loopIndex)
}

// Address returns the address of what s calls name.
func (s Scope) Address(name string, loopIndex *int) Address {
	a := Address{Scope: s, Name: name}
	if loopIndex != nil {
		a.index, a.looped = *loopIndex, true
	}
	return a
}

// ID returns the full id of what s calls name.
func (s Scope) ID(name string) string {
	if s == Root {
		return name
	}
	return string(s) + separator + name
}

// Use returns the address of the use that opens s. It reports false if no use can have that address.
func (s Scope) Use() (Address, bool) {
	a := Parse(string(s), nil, func(Scope) bool { return true })
	if name, number, looped := strings.Cut(a.Name, "["); looped {
		index, _ := strconv.Atoi(strings.TrimSuffix(number, "]"))
		a = a.Scope.Address(name, &index)
	}
	return a, FitsUse(a.Name) && a.index >= 0 && a.Inside() == s
}

// FitsUse reports whether a use may have this id. It must be possible to find it again in a scope.
func FitsUse(name string) bool { return name != "" && !strings.ContainsAny(name, "/[]") }

// ID returns the id of the address's records, which all items of a loop share.
func (a Address) ID() string { return a.Scope.ID(a.Name) }

// LoopIndex returns the number of a loop's item, or nil.
func (a Address) LoopIndex() *int {
	if !a.looped {
		return nil
	}
	return new(a.index)
}

// String returns the name in reports and in depends_on: the id, and "[N]" for an item of a loop.
func (a Address) String() string {
	if !a.looped {
		return a.ID()
	}
	return a.ID() + "[" + strconv.Itoa(a.index) + "]"
}

// Inside returns the scope that the use at this address opens.
func (a Address) Inside() Scope { return Scope(a.String()) }
