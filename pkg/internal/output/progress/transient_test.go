package progress

import (
	"strings"
	"testing"
	"time"

	"github.com/sinter/sinter/pkg/stream"
)

func TestTheLineShowsTheWaitAndIsGoneAtTheEnd(t *testing.T) {
	onBench(t, terminal(80), func(b *bench) {
		defer b.display.Close(false)
		b.start(web01)
		b.send(at(web01, "connect", "start", 0, 0, ""))
		b.wantLine("connect")
		b.send(at(web01, "apply", "start", 0, 42, ""), at(web01, "apply", "item", 17, 42, "package:nginx"))
		b.wantLine("apply 0/42")
		time.Sleep(redrawEvery)
		b.wantLine("apply 17/42 package:nginx")
		time.Sleep(8 * time.Second)
		b.wantLine("apply 17/42 package:nginx 8s")
		time.Sleep(62 * time.Minute)
		b.wantLine("apply 17/42 package:nginx 1h02m")
		b.send(at(web01, "apply", "item", 18, 42, "file:motd"))
		b.wantLine("apply 18/42 file:motd")
		b.send(at(web01, "apply", "failed", 42, 42, "file:motd"))
		b.wantLine("apply 42/42 failed")
		b.send(ended(web01, stream.StatusApplyFailed))
		b.wantLine("")
	})
}

func TestANarrowTerminalShortensTheItemFirst(t *testing.T) {
	for width, want := range map[int]string{
		0:  "apply 1/2 file:" + strings.Repeat("x", 38) + "... 5s",
		24: "apply 1/2 file:xx... 5s",
		15: "apply 1/2 5s",
		6:  "apply",
	} {
		onBench(t, terminal(width), func(b *bench) {
			defer b.display.Close(false)
			b.start(web01)
			b.send(at(web01, "apply", "item", 1, 2, "file:"+strings.Repeat("x", 60)))
			time.Sleep(5 * time.Second)
			b.wantLine(want)
		})
	}
}

func TestNoLineShowsWhileAHostStageMayPrompt(t *testing.T) {
	onBench(t, terminal(80), func(b *bench) {
		defer b.display.Close(false)
		resolve(b, time.Second, "done")
		time.Sleep(time.Minute)
		b.wantLine("")
	})
}

func TestAParallelLineCountsHosts(t *testing.T) {
	onBench(t, terminal(80), func(b *bench) {
		defer b.display.Close(false)
		b.send(stream.Target{Execution: web01}, stream.Target{Execution: web02}, stream.Run{Mode: stream.ModeApply, Parallel: 2},
			stream.Start{Execution: web01}, stream.Start{Execution: web02})
		b.wantLine("hosts 0/2 done, 2 running, 0 failed")
		b.send(ended(web02, stream.StatusApplyFailed))
		b.wantLine("hosts 1/2 done, 1 running, 1 failed")
	})
}
