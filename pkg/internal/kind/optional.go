package kind

import (
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// A Spec or a Resource implements these only where it has something to add.

// Observing is a Resource whose questions depend on what it has loaded.
type Observing interface {
	// Observe asks them ahead, so that they share a round trip with those of other resources.
	Observe(*host.Query)
}

// Templated is a Spec that renders a template.
type Templated interface {
	Template() Template
}

// TreeSourced is a Spec whose source is a folder, an archive or a commit.
type TreeSourced interface {
	Selection() source.Selection
}

// Registering is a Spec that may offer its result to others.
type Registering interface {
	// Registers returns the name under which it does, or "".
	Registers() string
	// Unexecuted is its result where it did not need to run.
	Unexecuted() value.Value
}

// Inheriting is a Spec whose field env is laid over the recipe's, by [Inputs.Env].
type Inheriting interface {
	InheritsEnv()
}

// Imperative is a Spec that says what to do and not what should be, so that an audit cannot judge it.
type Imperative interface {
	// Unaudited says why, given the comparison if there could be one.
	Unaudited(Comparison) string
}

// Housekeeper is a Resource with work that is no change: a plan and an audit say nothing of it, and it triggers nothing.
type Housekeeper interface {
	Resource
	// Chores returns what an apply does before it compares. It passes on [host.ErrUnobserved].
	Chores(*host.State) ([]change.Action, error)
}

// KeysClass is that of the claim on a user's authorized keys.
const KeysClass = "keys of the user"

// KeyHolder is a Resource that declares some of a user's authorized keys.
type KeyHolder interface {
	Resource
	// Keys returns the user, and the keys' SHA256 fingerprints.
	Keys() (user string, fingerprints []string)
}

// Doubtful is a Resource whose comparison a plan cannot always vouch for.
type Doubtful interface {
	Resource
	// Doubt says why an apply may come out otherwise, or "". It passes on [host.ErrUnobserved].
	Doubt(*host.State) (string, error)
}

// DoubtfulSpec is the Spec of a [Doubtful]. Its questions go out only once some Doubt has needed one, and then for all.
type DoubtfulSpec interface {
	Spec
	ObserveDoubt(*host.Query)
}
