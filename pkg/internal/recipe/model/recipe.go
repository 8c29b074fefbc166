// Package model owns what a recipe means, whichever way it was written.
//
// A loader gives a [Recipe]. [Expand] unrolls its loops and components, validates it and turns
// it into the [Records] of the stream. On the other side of the stream,
// [Compile] validates those by the same rules and orders them into a [Program].
// A [Run] evaluates that program for one host.
package model

import (
	"github.com/sinter/sinter/pkg/internal/recipe/pin"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

// Recipe is a file and all that it includes, with nothing evaluated yet.
type Recipe struct {
	// Name is the file's name less its ending. Path is the file as the user named it.
	Name, Path string
	Targets    *stream.Targets
	TargetsAt  diag.Position
	// Vars holds the inputs too. The Value of one of Computed is its expression.
	Vars, Computed []Var
	Resources      []Resource
	Handlers       []HandlerDeclaration
	Backup, Ignore []value.Value
	Env            value.Value
	// EnvFiles holds the absolute path of the file in which each entry of Env is written.
	EnvFiles map[string]string
	// Exports names the vars that expressions can read of any host of the inventory.
	Exports []value.Value
	// Bundle is the path of the bundle that lists the recipe, if one does.
	Bundle string
	// BesidePurge says that another recipe of the bundle [Recipe.SparesNamed].
	BesidePurge bool
	// Confined says that the recipe may read no file of the controller.
	Confined bool
	// Problems holds the faults that the loader could read past. [Expand]
	// reports them with those that it finds, so that one attempt shows all.
	Problems error
	// Partial says that an included file is among those faults, so that any name may seem undefined.
	Partial bool
	// Store pins what the recipe reads, for a host stage to check. Without one nothing is pinned.
	Store *pin.Store
	// Selection is nil unless only part of the recipe is to run.
	Selection *Selection
}

// Place says where something is written.
type Place struct {
	At diag.Position
	// File is the absolute path of the document, or the name under which it is
	// held. Relative paths start at its folder, or without it at the working directory.
	File string
	// Pointer is a JSON pointer into File, by which the stream refers to what it
	// must not show. It is empty for what cannot be sensitive.
	Pointer string
	// Entry is the id, as it is written, of the resource or handler that Pointer leads to.
	Entry string
}

// Var is a declared variable. Its Pointer leads to the value.
type Var struct {
	Place
	Name string
	// Input is nil for a plain var.
	Input *Input
	// Value is null for a secret, and for an input that has no default.
	Value value.Value
	// Secret is the path of an age file as it was written, or null.
	Secret    value.Value
	Sensitive bool
}

// Resource is a resource as it is declared. Its Pointer leads to the map that
// holds `with`. One that lacks a Type or a With is a fault that the loader has reported.
type Resource struct {
	Place
	ID           value.Value
	Type         string
	TypeAt       diag.Position
	Sensitive    bool
	When, Loop   Optional
	With         value.Value
	Links        []Link
	Notify, Tags []value.Value
	Retry        *stream.Retry
	// Use is set in place of a Type for the use of a component.
	Use *Use

	// State is set for a state of a state file, in which all text is literal.
	// Its lists of requisites are left empty: they are among the Links.
	State *stream.State
	// TemplateFolder, if set, takes the place of the recipe's folder for what its template includes.
	TemplateFolder string
	// LoopIndex numbers the states that `names` or `pkgs` made of one.
	LoopIndex *int
}

// Use names a component. That is nil after a fault that the loader has reported.
type Use struct {
	At        diag.Position
	Component *Recipe
}

// Optional is a value that most resources leave null, which then takes little memory.
type Optional struct{ set *value.Value }

// Maybe returns v as an [Optional].
func Maybe(v value.Value) Optional {
	if v.Kind == value.Null {
		return Optional{}
	}
	return Optional{new(v)}
}

func (o Optional) get() value.Value {
	if o.set == nil {
		return value.Value{}
	}
	return *o.set
}

// Link is an [Edge] as it is declared. To is "id" or "id[N]".
type Link struct {
	Kind EdgeKind
	To   value.Value
	// scope is the one in which it is written, or nil if To is a full name.
	scope *scope
}

func (l Link) signals() bool { return l.Kind == Watch || l.Kind == ReloadOn }

// name returns the full name of the far end.
func (l Link) name() string {
	if l.scope == nil {
		return l.To.Text
	}
	return l.scope.address.ID(l.To.Text)
}

// HandlerDeclaration is a handler as it is declared. Its Pointer leads to its map.
type HandlerDeclaration struct {
	Place
	ID, Service value.Value
	Action      string
	Sensitive   bool
	// Check, Verify and Command are null if unset.
	Check, Verify, Command value.Value
	Retry                  *stream.Retry
}

// Override replaces the value of a declared var. One that the recipe does not
// declare is ignored, and of several for one var the last counts.
type Override struct {
	Name string
	// Value is text if it comes from the flag.
	Value value.Value
	// From is "group:NAME", "host" or [FromFlag]. File, which is absolute, and
	// Pointer say where an inventory has the value.
	From, File, Pointer string
}

// FromFlag is the From of an [Override] given by --var.
const FromFlag = "flag"

// SecretUse says that User, a resource's id or "vars.NAME", refers to the age file at Path.
type SecretUse struct {
	Path, User string
}
