package kind

import (
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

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
