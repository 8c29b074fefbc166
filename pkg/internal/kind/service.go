package kind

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
	// Restartable reports whether a change that it watches restarts or reloads it.
	Restartable() bool
}

// BoundService is the Resource of a [Service].
type BoundService interface {
	Resource
	// Stopped reports whether it must not run, and whether the resource has a say in that.
	Stopped() (stopped, declared bool)
	// Due returns the same resource, except that one which runs, and may, differs until it has had the action.
	Due(action string) Resource
}
