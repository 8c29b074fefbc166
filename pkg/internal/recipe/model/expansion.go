package model

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/feature"
	"github.com/sinter/sinter/pkg/stream"
)

// Expansion is a valid recipe under one set of overrides. Any number of hosts may share it.
type Expansion struct {
	records  Records
	summary  stream.Validated
	secrets  []SecretUse
	features []feature.Name
	missing  []Var
	warnings []diag.Problem

	inventoryUse inventoryUse
}

func (e *expander) expansion() *Expansion {
	x := &Expansion{
		secrets: e.secretUses, missing: e.missing, warnings: e.warnings, inventoryUse: e.inventoryUse,
		summary: stream.Validated{
			Recipe: e.recipe.Name, Path: e.recipe.Path, Targets: e.recipe.Targets,
			Resources: len(e.drafts), Handlers: len(e.program.Handlers), Vars: len(e.recipe.Vars) + len(e.recipe.Computed),
		},
	}
	if e.recipe.Selection != nil {
		e.features[feature.Partial] = true
	}
	if e.incomplete {
		e.noteNames()
	} else {
		x.records = e.records()
	}
	x.features = slices.Collect(maps.Keys(e.features))
	return x
}

// Summary counts what the recipe holds, each item of a loop as a resource.
func (x *Expansion) Summary() stream.Validated { return x.summary }

// Secrets lists the recipe's references to age files.
func (x *Expansion) Secrets() []SecretUse { return x.secrets }

// Features lists what a stage must have to run the recipe.
func (x *Expansion) Features() []feature.Name { return x.features }

// Warnings lists what deserves a look, and stops nothing.
func (x *Expansion) Warnings() []diag.Problem { return x.warnings }

// Missing lists the inputs that have no value. With any, the recipe is valid as far as can be told, but has no records.
func (x *Expansion) Missing() []Var { return x.missing }

// Complete reports whether all was known that the records take.
func (x *Expansion) Complete() bool { return x.records.Vars != nil }

// Records returns the recipe's records for one execution.
// The resources are too many to copy, so they are shared, and get the execution's name only from [Records.All].
func (x *Expansion) Records(execution stream.Execution) Records {
	r := x.records
	r.Vars = new(*r.Vars)
	r.Vars.Execution = execution
	r.Uses, r.Handlers = slices.Clone(r.Uses), slices.Clone(r.Handlers)
	for i := range r.Uses {
		r.Uses[i].Execution = execution
	}
	for i := range r.Handlers {
		r.Handlers[i].Execution = execution
	}
	if r.Backup != nil {
		r.Backup = &stream.Backup{Execution: execution, Paths: r.Backup.Paths}
	}
	if r.Ignore != nil {
		r.Ignore = &stream.Ignore{Execution: execution, Patterns: r.Ignore.Patterns}
	}
	if r.Files != nil {
		r.Files = new(*r.Files)
		r.Files.Execution = execution
	}
	if r.Partial != nil {
		r.Partial = new(*r.Partial)
		r.Partial.Execution = execution
	}
	return r
}

// Records is what the stream says of one execution, its target aside.
type Records struct {
	Vars *stream.Vars
	// Uses holds the vars of each use of a component, after those of its caller.
	Uses []stream.Vars
	// Backup and Ignore are nil if the recipe declares none.
	Backup    *stream.Backup
	Ignore    *stream.Ignore
	Resources []stream.Resource
	Handlers  []stream.Handler
	// Files is nil if the recipe reads and names no file, and Partial if all of it runs.
	Files   *stream.Files
	Partial *stream.Partial
	// Inventory is for [Compile]. Its record is shared by all executions, and is not among these.
	Inventory InventoryView
}

// All returns the records in the order in which they go into the stream.
func (r Records) All() iter.Seq[stream.Record] {
	before, after := []stream.Record{r.Vars}, []stream.Record{}
	for i := range r.Uses {
		before = append(before, &r.Uses[i])
	}
	if r.Backup != nil {
		before = append(before, r.Backup)
	}
	if r.Ignore != nil {
		before = append(before, r.Ignore)
	}
	for i := range r.Handlers {
		after = append(after, &r.Handlers[i])
	}
	if r.Files != nil {
		after = append(after, r.Files)
	}
	if r.Partial != nil {
		after = append(after, r.Partial)
	}
	return func(yield func(stream.Record) bool) {
		for _, record := range before {
			if !yield(record) {
				return
			}
		}
		for _, resource := range r.Resources {
			if resource.Execution = r.Vars.Execution; !yield(&resource) {
				return
			}
		}
		slices.Values(after)(yield)
	}
}

// Add takes in a line that holds one of the records.
func (r *Records) Add(l stream.Line) error {
	switch {
	case l.Kind == stream.KindResource:
		r.Resources = append(r.Resources, stream.Resource{})
		return l.Decode(&r.Resources[len(r.Resources)-1])
	case l.Kind == stream.KindHandler:
		r.Handlers = append(r.Handlers, stream.Handler{})
		return l.Decode(&r.Handlers[len(r.Handlers)-1])
	case l.Kind == stream.KindVars:
		var vars stream.Vars
		if err := l.Decode(&vars); err != nil || vars.Scope != "" {
			r.Uses = append(r.Uses, vars)
			return err
		}
		if r.Vars == nil {
			r.Vars = &vars
			return nil
		}
	case l.Kind == stream.KindBackup && r.Backup == nil:
		r.Backup = new(stream.Backup)
		return l.Decode(r.Backup)
	case l.Kind == stream.KindIgnore && r.Ignore == nil:
		r.Ignore = new(stream.Ignore)
		return l.Decode(r.Ignore)
	case l.Kind == stream.KindFiles && r.Files == nil:
		r.Files = new(stream.Files)
		return l.Decode(r.Files)
	case l.Kind == stream.KindPartial && r.Partial == nil:
		r.Partial = new(stream.Partial)
		return l.Decode(r.Partial)
	}
	return fmt.Errorf("stream line %d is a second %s record: edit the first one", l.Number, l.Kind)
}
