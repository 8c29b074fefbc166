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

	"github.com/sinter/sinter/pkg/internal/lang/template"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// Spec is the `with` of one type: a pointer to a struct that package field decodes into.
// Only Bind may rely on fields that are not identifiers.
type Spec interface {
	// Check applies the rules between fields. Parts of with may be unknown.
	Check(with value.Value) error
	Claim() Claim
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

// Claim is what a resource owns on a host. Two equal claims conflict, unless both are shared.
type Claim struct {
	// Class is path, user or group, or empty for a resource that owns nothing.
	Class, Name string
	Shared      bool
}

// PathClass is the class of a claim on a path.
const PathClass = "path"

// Comparison is how a host departs from a resource.
type Comparison struct {
	Differences []stream.Difference
	// Content is set when a file's bytes are among the differences.
	Content *ContentChange
	Notes   []string
	// Presumes names something missing on which the verdict rests, and which
	// an earlier package or command might yet bring: "the unit nginx.service".
	Presumes string
	// Guard says why a command need not run.
	Guard string
	// Blind says that only running the steps can tell what they do, and that nothing can verify them.
	Blind bool
	// Opaque says that the steps may change more than they predict.
	Opaque bool
}

// ContentDimension is the dimension of a file's bytes.
const ContentDimension = "content"

// ContentChange holds both sides of a file's content.
type ContentChange struct {
	Old host.Entry
	New change.Content
}

// Differ adds a difference.
func (c *Comparison) Differ(dimension, observed, desired string) {
	c.Differences = append(c.Differences, stream.Difference{Dimension: dimension, Observed: observed, Desired: desired})
}

// Differs reports whether the dimension is among the differences.
func (c *Comparison) Differs(dimension string) bool {
	for _, d := range c.Differences {
		if d.Dimension == dimension {
			return true
		}
	}
	return false
}

// ErrUnknown means that a value depends on a command that has not run.
var ErrUnknown = errors.New("a value is not known before the apply")

// Inputs is what binding may draw on. Any method may return [ErrUnknown].
type Inputs interface {
	// Secret decrypts an age file.
	Secret(path string) ([]byte, error)
	// Source returns a file of the controller, the same for every host of a run.
	Source(path string) (change.Content, error)
	Render(Template) (string, error)
	// Test evaluates a condition on a command's result.
	Test(condition, result value.Value) (bool, error)
	// Sensitive reports whether the resource is, as far as it has been evaluated.
	Sensitive() bool
}

// Template is a text to render on the controller.
type Template = template.Template

// Templated is a Spec that renders a template.
type Templated interface {
	Template() Template
}

// Registering is a Spec that may offer its result to others, under the name that it returns.
type Registering interface {
	Registers() string
}

// Producing is a Spec that names a path without owning it, which keeps the path from being purged.
type Producing interface {
	Produces() string
}

// Managing is a Spec that manages a systemd unit, whose full name it returns.
type Managing interface {
	Unit() string
}

// Service is the Resource of a [Managing] Spec.
type Service interface {
	Resource
	// Declares returns "running", "stopped", or "" if it leaves that alone.
	Declares() string
	// Restarting returns the same resource, except that a unit which is
	// declared running, and is, differs until it has been restarted.
	Restarting() Service
	// Details describes the steps for a comparison, for a state file's report. A recipe's service has none.
	Details(Comparison) *stream.ServiceDetails
}
