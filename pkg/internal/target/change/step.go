package change

import (
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/internal/target/shell"
)

// Step is an [*Edit] or an [Action]. A resource may ask for any sequence of them.
type Step interface {
	// Predict tells the state what the step will make of the host.
	Predict(*host.State)
}

// Action is a step that runs programs.
type Action interface {
	Step
	// Undo says how to take the action back, given the host as it is before.
	// It returns nil if that cannot be done, and [Harmless] if there is no need.
	Undo(*host.State) Undo
	// Perform's failure means that the host may have changed, unless it is [Untouched].
	Perform(Target) (Report, error)
}

// Joinable is an Action that offers to run as one with those of the resources after it.
type Joinable interface {
	Action
	// Join returns an action that does the work of both, if there is one.
	// Should that fail [Untouched], each runs by itself.
	Join(next Action) (Joinable, bool)
}

// Writer is an Action that writes files by its own means. Those who read files, such as systemd, are then told.
type Writer interface {
	Action
	// Writes lists the paths that it makes, changes or removes.
	Writes() []string
}

// Report is what an [Action] has to say of its work.
type Report struct {
	// Unchanged says that it ran, and changed nothing.
	Unchanged bool
	// BringsUnits says that it may have installed services.
	BringsUnits bool
	Notes       []string
	// Result is what a command offers to its register.
	Result value.Value
}

// Runner runs things on a host.
type Runner interface {
	// Run runs any program. See [Changer.Run].
	Run(Command) (Output, error)
	// Tool runs a system tool. See [Changer.Tool].
	Tool(cmd Command, input string) (Output, error)
	// Call sends a request for a function that the script defines, and returns the function that waits for the reply.
	Call(script string, r shell.Request) func() (shell.Reply, error)
}

// Target is what an [Action] works with.
type Target struct {
	Runner
	// Saved is a free path on the host at which to keep what the action replaces,
	// for its [Undo]. It is empty if the run keeps no undo records.
	Saved string
	// Log lasts as long as the login.
	Log *Log
	// Interrupted says why a wait should end early, if it should.
	Interrupted func() error
}

// Log lets an action find out what earlier steps have done. The zero value is empty.
type Log struct {
	written []string
	// marks holds how many paths had been written when each was last set.
	marks map[string]int
}

// Wrote notes a change to a path.
func (l *Log) Wrote(path string) { l.written = append(l.written, path) }

// Mark notes that something has happened, such as a refresh of the package lists.
func (l *Log) Mark(event string) {
	if l.marks == nil {
		l.marks = map[string]int{}
	}
	l.marks[event] = len(l.written)
}

// Marked reports whether the event has happened.
func (l *Log) Marked(event string) bool {
	_, marked := l.marks[event]
	return marked
}

// WroteSince reports whether anything in dir has changed since the event, or at all if that never happened.
func (l *Log) WroteSince(event, dir string) bool {
	for _, path := range l.written[l.marks[event]:] {
		if host.Within(path, dir) {
			return true
		}
	}
	return false
}
