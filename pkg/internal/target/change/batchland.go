package change

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/target/host"
)

// minFollowers is how many renames must be saved to pay for the processes that move entries together.
const minFollowers = 4

// mayGoWith returns the next edits for as long as they fit, and need nothing on the disk that the first does not.
func mayGoWith(first *batched, next []*batched, fits func(*batched) bool) []*batched {
	if first.ledger.Undo != "" {
		return nil
	}
	end := slices.IndexFunc(next, func(b *batched) bool {
		return !fits(b) || b.ledger.Undo != "" || len(b.ledger.Debts) > 0 && !slices.Equal(b.ledger.Debts, first.ledger.Debts)
	})
	if end < 0 {
		return next
	}
	return next[:end]
}

// mayLandWith is [mayGoWith] for entries that are all new.
func mayLandWith(first *batched, next []*batched, fits func(*batched) bool) []*batched {
	if first.Old.Exists() {
		return nil
	}
	return mayGoWith(first, next, func(b *batched) bool { return fits(b) && !b.Old.Exists() })
}

// nest finds the new directories that the very next edits fill. Those are staged inside, and one rename lands them all or none.
func nest(edits []*batched) {
	for i := 0; i < len(edits); i += 1 + edits[i].filledBy {
		if top := edits[i]; top.New.Type == host.Directory {
			for _, b := range mayLandWith(top, edits[i+1:], func(b *batched) bool { return host.Within(b.Old.Path, top.Old.Path) }) {
				b.inside = top
				top.filledBy++
			}
		}
	}
}

// followersOf returns the next edits in the same directory, if one process may land them after the first.
func followersOf(first *batched, next []*batched) []*batched {
	followers := mayLandWith(first, next, func(b *batched) bool { return b.Old.Dir() == first.Old.Dir() && b.filledBy == 0 })
	if first.inside != nil || len(followers) < minFollowers {
		return nil
	}
	return followers
}
