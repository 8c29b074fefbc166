package progress

import (
	"strings"
	"testing"
	"time"

	"github.com/sinter/sinter/pkg/stream"
)

func TestHeartbeatsDoubleUntilALineShowsProgress(t *testing.T) {
	onBench(t, log(""), func(b *bench) {
		b.start(web01)
		b.send(at(web01, "connect", "start", 0, 0, ""))
		time.Sleep(31 * time.Second)
		b.send(at(web01, "connect", "done", 0, 0, ""), at(web01, "apply", "start", 0, 42, ""))
		time.Sleep(7 * time.Second)
		b.send(at(web01, "apply", "item", 5, 42, "package:nginx"))
		time.Sleep(85 * time.Second)
		b.send(at(web01, "apply", "item", 6, 42, "file:größe\n"))
		time.Sleep(1000 * time.Second)
		b.send(at(web01, "apply", "item", 9, 42, "file:"+strings.Repeat("x", 65)))
		time.Sleep(31 * time.Second)
		b.send(at(web01, "apply", "failed", 10, 42, ""), ended(web01, stream.StatusApplyFailed))
		time.Sleep(time.Hour)
		b.wantLog(`
| run: apply started
| connect: start
| connect: 30s since last progress
| connect: done (31s)
| apply: start 0/42
| apply: 5/42 (7s)
| apply: 5/42 on package:nginx, 30s since last progress
| apply: 6/42 on file:gr??e?, 5s since last progress
| apply: 6/42 on file:gr??e?, 2m05s since last progress
| apply: 6/42 on file:gr??e?, 6m05s since last progress
| apply: 6/42 on file:gr??e?, 11m05s since last progress
| apply: 6/42 on file:gr??e?, 16m05s since last progress
| apply: 9/42 (18m12s)
| apply: 9/42 on file:` + strings.Repeat("x", 61) + `..., 30s since last progress
| apply: failed 10/42 (18m43s)
| run: apply failed (19m14s)
`)
	})
}

func TestTheNumberOfLinesDoesNotFollowTheResources(t *testing.T) {
	onBench(t, log(""), func(b *bench) {
		b.start(web01)
		for i := range 1000 {
			b.send(at(web01, "apply", "item", i, 1000, "file:f"))
		}
		// The run is interrupted, so no line may close it.
		b.display.Close(false)
		if log := b.screen.String(); strings.Count(log, "\n") != 11 || !strings.HasSuffix(log, "apply: 900/1000 (0s)\n") {
			b.Error(log)
		}
	})
}

func resolve(b *bench, takes time.Duration, end stream.ProgressState) {
	b.send(at(stream.Execution{}, "resolve", "start", 0, 1, ""))
	time.Sleep(takes)
	b.send(at(stream.Execution{}, "resolve", end, 1, 1, ""))
}

func TestASingleTargetResolvesAndRunsInOneScope(t *testing.T) {
	onBench(t, log(""), func(b *bench) {
		resolve(b, time.Second, "done")
		b.start(web01)
		b.send(ended(web01, stream.StatusIndeterminate))
		b.wantLog(`
| run: apply started
| resolve: start 0/1
| resolve: done 1/1 (1s)
| run: apply indeterminate (1s)
`)
	})
}

func TestSlowResolutionDoesNotKeepTheLogQuiet(t *testing.T) {
	onBench(t, log(""), func(b *bench) {
		resolve(b, 40*time.Second, "failed")
		b.send(stream.Error{})
		b.wantLog(`
| run: resolve started
| resolve: start 0/1
| resolve: 0/1, 30s since last progress
| resolve: failed 1/1 (40s)
| run: resolve failed (40s)
`)
	})
}

func TestSlowResolutionStaysInTheScopeOfAKnownCommand(t *testing.T) {
	onBench(t, log("apply"), func(b *bench) {
		resolve(b, 5*time.Second, "done")
		b.start(web01)
		b.send(ended(web01, stream.StatusSuccess))
		b.wantLog(`
| run: apply started
| resolve: start 0/1
| resolve: done 1/1 (5s)
| run: apply completed (5s)
`)
	})
}

func TestEachExecutionWithoutSecretsHasAScopeBetweenItsHeaderAndReport(t *testing.T) {
	onBench(t, log(""), func(b *bench) {
		b.marks = true
		resolve(b, 0, "done")
		b.send(stream.Target{Execution: web01}, stream.Target{Execution: web02, Secrets: true}, stream.Run{Mode: stream.ModeAudit})
		for _, e := range []stream.Execution{web01, web02} {
			b.send(stream.Start{Execution: e}, at(e, "connect", "start", 0, 0, ""), ended(e, stream.StatusDrift))
		}
		b.wantLog(`
| run: audit started
| resolve: start 0/1
| resolve: done 1/1 (0s)
| run: audit completed (0s)
<run>
<start>
| run: audit started
| connect: start
| run: audit completed (0s)
<outcome>
<start>
<outcome>
`)
	})
}

func TestAParallelLogCountsHosts(t *testing.T) {
	onBench(t, log(""), func(b *bench) {
		b.send(stream.Target{Execution: web01}, stream.Target{Execution: web02}, stream.Run{Mode: stream.ModeApply, Parallel: 2},
			stream.Start{Execution: web01}, stream.Start{Execution: web02}, at(web01, "connect", "start", 0, 0, ""),
			ended(web02, stream.StatusApplyFailed), ended(web01, stream.StatusSuccess))
		b.wantLog(`
| run: apply started
| hosts: start 0/2
| hosts: 1/2 done, 1 running, 1 failed (0s)
| hosts: failed 2/2 (0s)
| run: apply failed (0s)
`)
	})
}
