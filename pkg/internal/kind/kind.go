// Package kind owns what every kind of resource has in common. The kinds
// are the packages beneath it.
//
// A kind decodes its fields into a [Spec], which says what to observe and
// binds into a [Resource]. That compares itself with a host, purely, and turns
// the differences into steps. Plan, audit, apply and verification all use the
// one comparison. Order, conditions and failure belong to the engine.
package kind

import (
	"errors"
	"iter"

	"github.com/sinter/sinter/pkg/internal/lang/template"
	"github.com/sinter/sinter/pkg/internal/source"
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

// Observing is a Resource whose questions depend on what it has loaded.
type Observing interface {
	// Observe asks them ahead, so that they share a round trip with those of other resources.
	Observe(*host.Query)
}

// ErrUnknown means that a value depends on a command that has not run.
var ErrUnknown = errors.New("a value is not known before the apply")

// Inputs is what binding may draw on. Any method may return [ErrUnknown].
type Inputs interface {
	// Secret decrypts an age file.
	Secret(path string) ([]byte, error)
	// Source returns a file of the controller, the same for every host of a run.
	Source(path string) (change.Content, error)
	// Fetch is Source for a field that may also be a download. It may be called after Bind, once the bytes are needed.
	Fetch(source.Ref) (change.Content, error)
	// Tree opens the source of a [TreeSourced] Spec.
	Tree(source.Ref, source.Selection) (*source.Tree, error)
	// OtherClaims lists what the recipe's other resources manage on this host.
	OtherClaims() iter.Seq[Claim]
	Render(Template) (string, error)
	// Test evaluates a condition on a command's result.
	Test(condition, result value.Value) (bool, error)
	// Env lays a resource's own environment over the recipe's.
	Env(own Env) (Env, error)
	// Sensitive reports whether the resource is, as far as it has been evaluated.
	Sensitive() bool
}

// Template is a text to render on the controller.
type Template = template.Template

// Templated is a Spec that renders a template.
type Templated interface {
	Template() Template
}

// TreeSourced is a Spec whose source is a folder, an archive or a commit.
type TreeSourced interface {
	Selection() source.Selection
}

// SourceError is the failure to fetch or open a source.
type SourceError struct{ Err error }

func (e SourceError) Error() string { return e.Err.Error() }
func (e SourceError) Unwrap() error { return e.Err }

// Registering is a Spec that may offer its result to others.
type Registering interface {
	// Registers returns the name under which it does, or "".
	Registers() string
	// Unexecuted is its result where it did not need to run.
	Unexecuted() value.Value
}

// Imperative is a Spec that says what to do and not what should be, so that an audit cannot judge it.
type Imperative interface {
	// Unaudited says why, given the comparison if there could be one.
	Unaudited(Comparison) string
	// Signature tells it from others, as claims do for a resource that manages something.
	Signature() []string
}
