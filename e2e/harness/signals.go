package harness

import (
	"os"
	"os/signal"
)

// A shell starts a background job with SIGINT ignored, and programs inherit that. A signal
// that is handled is reset for them, so the tests that interrupt a run work there too.
func init() {
	if signal.Ignored(os.Interrupt) {
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	}
}
