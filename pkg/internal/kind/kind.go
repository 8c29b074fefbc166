// Package kind owns what every kind of resource has in common. The kinds
// are the packages beneath it.
//
// A kind decodes its fields into a [Spec], which says what to observe and
// binds into a [Resource]. That compares itself with a host, purely, and turns
// the differences into steps. Plan, audit, apply and verification all use the
// one comparison. Order, conditions and failure belong to the engine.
package kind

import (
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Kind is one resource type, as the registry lists it.
type Kind struct {
	// Name is what a recipe gives as the type.
	Name string
	// Functions are those of state files that load into this type.
	Functions []string
	// New returns an empty Spec for one of the functions, or for "" in a recipe.
	New func(function string) Spec
	// NewUndo returns an empty Undo of the kind's actions, if they have one.
	NewUndo func() change.Undo
}

// Spec is the `with` of one type: a pointer to a struct that package field decodes into.
// Only Bind may rely on fields that are not identifiers.
type Spec interface {
	// Check applies the rules between fields. Parts of with may be unknown.
	Check(with value.Value) error
	// Claims lists what the resource manages. Reports name the first.
	Claims() []Claim
	// Observe asks, for the first batch, what the comparison will need.
	Observe(*host.Query)
	// Bind loads what the resource needs from the controller.
	Bind(Inputs) (Resource, error)
}

// Resource is a desired state with every value known.
// Both methods pass on [host.ErrUnobserved], and are then called again.
type Resource interface {
	// Compare fails only where it cannot observe.
	Compare(*host.State) (Comparison, error)
	// Steps fails where the differences cannot be put right.
	Steps(*host.State, Comparison) ([]change.Step, error)
}
