package kind

import (
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Handler is work that a change makes necessary, and that is owed until it has run.
type Handler struct {
	// Debt is the name under which it is owed: see [change.DebtName].
	Debt  string
	Steps []change.Step
	// Thing is what it acts on, if anything. It does not run for a [Service] that is declared stopped.
	Thing host.Thing
	// Type, Service and Action are what a report says of it.
	Type, Service, Action string
}

// The actions that make a [Service] read its files again.
const (
	Restart = "restart"
	Reload  = "reload"
)

// Service is the Spec of something that runs, and that handlers can act on.
// It is compared only with nothing in flight, since any edit may matter to it.
type Service interface {
	Spec
	// Handler returns the handler for [Restart] or [Reload].
	Handler(action string, sensitive bool) Handler
	// Restartable reports whether a change that it watches restarts it.
	Restartable() bool
}

// BoundService is the Resource of a [Service].
type BoundService interface {
	Resource
	// Stopped reports whether it must not run, and whether the resource has a say in that.
	Stopped() (stopped, declared bool)
	// Restarting returns the same resource, except that one which is declared
	// running, and is, differs until it has been restarted.
	Restarting() Resource
}
