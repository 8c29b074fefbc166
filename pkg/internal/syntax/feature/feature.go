// Package feature lists the additions to the stream that change what runs.
//
// A stage ignores the fields and kinds that it does not know. That is wrong
// where they matter, so a stream names such additions in its begin record, and
// a stage that lacks one refuses it.
package feature

import (
	"fmt"
	"slices"
)

// Name is an entry of a begin record's `requires`. A released name is never dropped.
type Name string

var known []Name

// define adds a feature to those that this release has.
func define(name Name) Name {
	known = append(known, name)
	return name
}

// Components is the vars record with a scope, which gives resources their own vars and a condition.
var Components = define("components")

// Computed is a var that has an expression.
var Computed = define("computed")

// Partial is the record of what --tags, --skip-tags and --only have left out.
var Partial = define("partial")

// Env is a default environment in a vars record.
var Env = define("env")

// Retry is a resource's or a handler's own retry.
var Retry = define("retry")

// RestartOn is a resource's restart_on and reload_on.
var RestartOn = define("restart_on")

// Check fails if this release lacks a feature that a stream requires.
func Check(requires *[]string) error {
	if requires == nil {
		return nil
	}
	for _, name := range *requires {
		if !slices.Contains(known, Name(name)) {
			return fmt.Errorf("the stream requires the feature %q, which this release of Sinter lacks: use the release that wrote it, or a later one", name)
		}
	}
	return nil
}

// List returns the `requires` of a stream that uses these features.
func List(used []Name) *[]string {
	if len(used) == 0 {
		return nil
	}
	var names []string
	for _, name := range used {
		names = append(names, string(name))
	}
	slices.Sort(names)
	return new(slices.Compact(names))
}

// Command is the command record of sinter run.
var Command = define("command")
