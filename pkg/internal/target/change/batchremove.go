package change

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// removedWith returns the next removals in the same directory, if one process may make them after the first.
func removedWith(first *batched, next []*batched) []*batched {
	followers := mayGoWith(first, next, func(b *batched) bool { return b.Old.Dir() == first.Old.Dir() })
	if len(followers) < minFollowers {
		return nil
	}
	return followers
}

// sendRemovals sends each removal, and offers the first of a run the others to take along.
func (c *Changer) sendRemovals(edits []*batched) {
	c.sendContents(nil)
	for i, followed := 0, 0; i < len(edits); i++ {
		b, operation := edits[i], []string{"remove_file"}
		if i >= followed {
			if followers := removedWith(b, edits[i+1:]); followers != nil {
				stamps := each(followers, func(b *batched) string { return b.Old.Stamp })
				operation = slices.Concat([]string{"remove_files", strings.Join(stamps, "\n")}, each(followers, (*batched).staged))
				followed = i + 1 + len(followers)
			}
		}
		b.call = c.session.Send(shell.Request{Function: "batch_edit", Patience: b.patience(), Args: slices.Concat(editArgs(b.Edit, b.ledger, 0), operation)})
	}
}
