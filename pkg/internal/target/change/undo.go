package change

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Undo says how to take back one step. It is stored on the host as JSON before
// the step, which may never have run, so its fields must keep their meaning in every release.
type Undo interface {
	Traits() UndoTraits
	// Observe asks in advance what Reverse will need.
	Observe(*host.Query, Revert)
	// Reverse returns no steps if the host is as it was before. It passes on [host.ErrUnobserved].
	Reverse(*host.State, Revert) (Reversal, error)
}

// UndoTraits is what a revert must know to put an [Undo] in its place.
type UndoTraits struct {
	// Name tells a stored Undo's type.
	Name string
	// Thing is what the step acted on.
	Thing host.Thing
	// Late puts it after all others, as for a service that needs its files back first.
	Late bool
	// Debt is set if the step made something read its files again. Once those are back, that is owed once more.
	Debt string
}

// Revert holds the circumstances in which a step is taken back.
type Revert struct {
	// Saved is where the step kept what it replaced.
	Saved string
	// Force allows restoring over a later change.
	Force bool
	// Immediate says that the apply has only just failed, so nobody else has been at work since.
	Immediate bool
	// Owed says that the debt in the traits is owed.
	Owed bool
	// First is the apply's first step on the same thing, which may be this one.
	First Undo
}

// Reversal is what takes a step back.
type Reversal struct {
	Steps []Step
	// Did is what the report says once the steps have run.
	Did string
	// Overwrites says that the steps go over a later change, which must then be kept.
	Overwrites bool
	// SelfVerifying says that the steps succeed only if they had their effect.
	SelfVerifying bool
	// Pays says that afterwards the debt in the traits is not owed.
	Pays bool
}

// ErrChangedSince is in the chain of the error for something that only [Revert.Force] may touch.
var ErrChangedSince = errors.New("it has been changed since the apply, so it is left alone")

// Harmless is the Undo of a step that leaves nothing to take back, such as a test.
var Harmless Undo = harmless{}

type harmless struct{}

func (harmless) Traits() UndoTraits                            { return UndoTraits{} }
func (harmless) Observe(*host.Query, Revert)                   {}
func (harmless) Reverse(*host.State, Revert) (Reversal, error) { return Reversal{}, nil }

// DebtName is the name of the file that records a debt with the given key.
// It is a hash because a unit's name can fill a file name by itself.
func DebtName(key ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(key, "\x00")))
	return "v1-" + hex.EncodeToString(sum[:16])
}
