// Package interrupt lets a signal that is on its way end the program.
//
// Ctrl-C goes to every process of a pipeline at once, but Go's runtime takes it on one
// thread while the others run on. They can see a neighbour's end first, and would report
// it as a failure of the run.
package interrupt

import "time"

// delivery is far longer than a busy machine keeps a thread waiting.
const delivery = time.Second

// Await returns only if no such signal came.
func Await() { time.Sleep(delivery) }
