package model

import (
	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/pin"
	"github.com/sinter/sinter/pkg/internal/syntax/address"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/pattern"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

// Program is a valid recipe, ready for any host. Nothing changes it, so runs may share it.
type Program struct {
	// Facts lists the facts that it names, in order. An empty name stands for all.
	Facts []string
	// Nodes are in execution order, Handlers in declaration order.
	Nodes    []*Node
	Handlers []*Handler
	Backup   []string
	// Named lists the paths that a purge must leave: those of the nodes, and of resources that were left out.
	Named []string
	// LeftOut holds the claims of the resources that were left out, and Ignore what else is not to be listed as unmanaged.
	LeftOut []kind.Claim
	Ignore  pattern.List
	// leftOutSensitive holds the paths of the sensitive resources that a partial run leaves out.
	leftOutSensitive []kind.Claim

	// scopes holds the recipe itself, and then each use of a component.
	scopes []*scope
	rivals []rivalry
	// readings are the controller's files that it needs, pins what resolve saw of them, and store their content.
	readings []reading
	pins     map[string]stream.File
	store    *pin.Store

	inventory *hostInventory
	// commits holds, by label, what resolve found for each git source.
	commits map[string]stream.Commit
}

// Node is one resource, or one item of a looped one.
type Node struct {
	// Subject is sensitive if the resource is declared so, or draws on anything that is.
	stream.Subject
	// Index is the node's place in [Program.Nodes].
	Index int
	// Spec is decoded before connecting, so only its identifiers can be relied on.
	Spec  kind.Spec
	Edges []Edge
	// OnChange says that it runs only if the far end of an [OnChange] edge
	// changed. If all it names is an empty loop, it has no such edge and never runs.
	OnChange bool
	Notify   []*Handler
	State    *stream.State
	// Retry is nil unless a failure is to be tried again.
	Retry *stream.Retry
	// Keys name a node in the debts that it causes or is owed, whatever the order of a loop's items. They may hold
	// a digest of a sensitive item, so they are never shown. Owes holds those of the resources that were
	// left out of a partial run, and that a change to this node makes due.
	Keys, Owes []string
	// Work is a digest of all that such a node does, if it is owed or runs a program, and is not sensitive.
	Work string
	// OwesServices holds the restarts and reloads of the services that were left out, likewise.
	OwesServices []*kind.Handler
	// Secrets lists the age files that it needs, unless it is skipped. For a
	// resource that is declared absent, they are those that it needs even so.
	Secrets []string
	// Fetches says that it has a source that is a download or a commit.
	Fetches bool
	// tree is set for a tree with a source, unless it is off. Its ref is zero if that is not known before connecting.
	tree *treeSource

	scope      *scope
	at         diag.Position
	when, item Optional
	// In a compiled program the fields of with may be packed, so it is read through [Node.fields].
	with   value.Value
	packed []packedField
	shape  *field.Shape
	// root is the folder that a jinja template may read.
	root string
	// register is the name under which it offers its result.
	register string
	// reads holds the nodes that offer it their results, and registersUsed those whose results it names.
	reads, registersUsed []*Node
	// Duplicates lists the resources that declare exactly its state of one thing, itself among them, if there are others.
	Duplicates []*Node
	// state is set for a node that has a rival: see [compiler.stateIdentity].
	state string
}

// Label returns "id", or "id[N]" for an item of a loop.
func (n *Node) Label() string { return address.New(n.ID, n.LoopIndex).String() }

// Edge ties a node to another.
type Edge struct {
	Kind EdgeKind
	To   *Node
}

// EdgeKind says how a node depends on the far end of an [Edge].
type EdgeKind uint8

// The far end comes earlier, unless said otherwise.
const (
	// Require needs it to have succeeded.
	Require EdgeKind = iota
	// OnChange also needs it to have changed.
	OnChange
	// Watch is Require, and restarts a running service if it changed.
	Watch
	// ReloadOn is Watch, with a reload in place of the restart.
	ReloadOn
	// OnFail needs it to have failed.
	OnFail
	// Prereq needs it to be about to change. It comes later, and has a Require edge back.
	Prereq
	// Listen restarts a running service at the end if it changed. It sets no order.
	Listen
)

// Handler restarts or reloads a service, or runs a command.
type Handler struct {
	ID, Service, Action string
	Sensitive           bool
	// Work is as that of a [Node], for a command.
	Work string

	// user has its place and its scope. For a command it is a node of that type, which is not in the order.
	user          *Node
	check, verify value.Value
}
