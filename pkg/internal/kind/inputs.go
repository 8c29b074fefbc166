package kind

import (
	"errors"
	"iter"

	"github.com/sinter/sinter/pkg/internal/lang/template"
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
)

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

// SourceError is the failure to fetch or open a source.
type SourceError struct{ Err error }

func (e SourceError) Error() string { return e.Err.Error() }
func (e SourceError) Unwrap() error { return e.Err }
