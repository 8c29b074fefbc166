package kind

import (
	"slices"

	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// The dimensions that all kinds word alike.
const (
	// StateDimension says whether the thing exists, or runs.
	StateDimension = "state"
	// ContentDimension is that of a file's bytes. An audit never shows its values.
	ContentDimension = "content"
)

// Comparison is how a host departs from a resource.
type Comparison struct {
	Differences []stream.Difference
	// Contents holds each file whose bytes are among the differences.
	Contents []ContentChange
	// Lists names the dimensions that have a difference for each of many items.
	Lists []List
	// Pins is what else must stay the same for a saved plan to hold. No report shows it.
	Pins  []stream.Difference
	Notes []string
	// Details is what a state file's report says of a service.
	Details *stream.ServiceDetails
	// Guard says why there is no need to look further, as for a command that need not run.
	Guard string
	// Check is set if a program of the recipe's can tell what Unverifiable leaves open.
	Check *Check
	// Missing names something on whose absence the verdict rests, and which
	// an earlier package or command might yet bring: "the unit nginx.service".
	Missing string
	// Unverifiable says that only running the steps can tell what they do, and that nothing can verify them.
	Unverifiable bool
	// Generates says that the steps change a file from which systemd generates units, such as fstab.
	Generates bool
	// Obscures is a directory of which nothing can be known until the steps have run, such as a mount point.
	Obscures string
	// HasSideEffects says that the steps may change more than they predict.
	HasSideEffects bool
	// Stable says that no joined action can make it differ, so that those before and after it may run as one.
	Stable bool
}

// Check is a program whose exit code 0 says that the state holds.
type Check struct {
	Command change.Command
	// Obstacle says why it cannot be started.
	Obstacle error
}

// ContentChange holds both sides of a file's content.
type ContentChange struct {
	Old host.Entry
	New change.Content
}

// List is a dimension whose differences a report lists one to a line, and counts: "3 unmanaged".
type List struct {
	Dimension, Counted string
	// Total is the count if the differences name only the first items.
	Total int
	// Explained says that each line also gives what is desired.
	Explained bool
}

// Differ adds a difference.
func (c *Comparison) Differ(dimension, observed, desired string) {
	c.Differences = append(c.Differences, stream.Difference{Dimension: dimension, Observed: observed, Desired: desired})
}

// Differs reports whether the dimension is among the differences.
func (c *Comparison) Differs(dimension string) bool {
	return slices.ContainsFunc(c.Differences, func(d stream.Difference) bool { return d.Dimension == dimension })
}
