package capture

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/capture/survey"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

// reasons has first what never needs attention, so that the list ends with what does.
var reasons = []survey.Reason{
	survey.Generated, survey.Identity, survey.Derived, survey.Excluded, leftovers, survey.LoginAccess, survey.Data,
	expired, tooLarge, undeclarable, survey.ACL, notOffered, withoutMaker, withoutUnit, needsMore, ownAddress, survey.Unreadable, noRecipients,
}

// summary says what was written, and then all that was left out.
func (c *capture) summary(r *recipe) string {
	var out strings.Builder
	var counts []string
	for _, typeName := range slices.Sorted(maps.Keys(r.counts)) {
		counts = append(counts, fmt.Sprintf("%d %s", r.counts[typeName], typeName))
	}
	if counts == nil {
		counts = []string{"no resources"}
	}
	fmt.Fprintf(&out, "Wrote %s: %s.\n", text.Escape(filepath.Join(c.folder.dir, recipeName)), strings.Join(counts, ", "))
	if slices.ContainsFunc(c.folder.pending, func(f pendingFile) bool { return f.secret }) {
		fmt.Fprintf(&out, "Its secrets are encrypted to %s.\n", text.Escape(c.folder.recipientsFile))
	}
	for _, why := range reasons {
		var things []string
		for _, o := range c.omissions {
			if o.Why == why && (why == survey.ACL || !c.declared[o.What]) {
				things = append(things, text.Escape(o.What))
			}
		}
		if slices.Sort(things); things != nil {
			fmt.Fprintf(&out, "\nLeft out: %s\n  %s\n", why, strings.Join(slices.Compact(things), "\n  "))
		}
	}
	return out.String()
}
