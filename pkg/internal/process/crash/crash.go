// Package crash turns a panic into an error, so that a fault of Sinter's own fails only the work that met it.
package crash

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// Error is a panic. It says where that was raised, and nothing of its value, which may be sensitive.
type Error struct{ place string }

func (e Error) Error() string {
	return "internal error in " + e.place + " (this is a bug in Sinter: please report it)"
}

// Contain runs work, and returns an [Error] if it panics.
func Contain(work func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = Error{origin()}
		}
	}()
	return work()
}

// origin names the innermost function that is not the runtime's, on the stack of a panic that is being recovered.
func origin() string {
	const callersOriginAndDeferred = 3
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(callersOriginAndDeferred, callers)])
	for {
		frame, more := frames.Next()
		if name := path.Base(frame.Function); !more || !strings.HasPrefix(name, "runtime.") && !strings.HasPrefix(frame.Function, "internal/") {
			return fmt.Sprintf("%s at %s:%d", name, path.Base(frame.File), frame.Line)
		}
	}
}
