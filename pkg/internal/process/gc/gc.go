// Package gc owns how much garbage a stage lets pile up.
package gc

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// headroom is the garbage that is always allowed, in bytes.
const headroom = 8 << 20

// Pace keeps the heap within a quarter, or the headroom, of what is live.
// Go's default lets it double, which a large recipe pays for in memory, and any
// fixed smaller share has a small one collect all the time. GOGC overrides it.
func Pace() {
	if os.Getenv("GOGC") == "" {
		afterNextCollection()
	}
}

func afterNextCollection() {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(int(min(max(100*headroom/(live[0].Value.Uint64()+1), 25), 200)))
		afterNextCollection()
	}, struct{}{})
}
