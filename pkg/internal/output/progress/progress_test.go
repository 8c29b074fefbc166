package progress

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/stream"
)

var (
	web01 = stream.Execution{Recipe: "site", Host: "web01"}
	web02 = stream.Execution{Recipe: "site", Host: "web02"}
)

// bench feeds a Display on a fake clock. Its screen gets the progress, and "<kind>" wherever a report could print.
type bench struct {
	*testing.T
	run     report.Run
	display *Display
	lock    sync.Mutex
	screen  strings.Builder
	marks   bool
}

func (b *bench) Write(p []byte) (int, error) {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.screen.Write(p)
}

func onBench(t *testing.T, open func(io.Writer) *Display, test func(*bench)) {
	synctest.Test(t, func(t *testing.T) {
		b := &bench{T: t}
		b.display = open(b)
		test(b)
	})
}

func log(command string) func(io.Writer) *Display {
	return func(w io.Writer) *Display { return Plain(w, command) }
}

func terminal(width int) func(io.Writer) *Display {
	return func(w io.Writer) *Display { return Transient(w, func() int { return width }) }
}

func (b *bench) send(records ...stream.Record) {
	for _, record := range records {
		var text bytes.Buffer
		w := stream.NewWriter(&text)
		b.must(w.Write(stream.Begin{Version: stream.Version}))
		b.must(w.Write(record))
		reader := stream.NewReader(&text)
		_, err := reader.Next()
		b.must(err)
		line, err := reader.Next()
		b.must(err)
		b.must(b.run.Add(line))
		b.must(b.display.Follow(&b.run, line, func() error {
			if b.marks {
				fmt.Fprintf(b, "<%s>\n", line.Kind)
			}
			return nil
		}))
	}
}

func (b *bench) must(err error) {
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) start(e stream.Execution) {
	b.send(stream.Target{Execution: e}, stream.Run{Mode: stream.ModeApply}, stream.Start{Execution: e})
}

func (b *bench) wantLog(want string) {
	b.Helper()
	b.display.Close(len(b.run.Errors) > 0)
	if got := strings.ReplaceAll(b.screen.String(), "progress: ", "| "); got != want[1:] {
		b.Errorf("got\n%s\nwant%s", got, want)
	}
}

func (b *bench) wantLine(want string) {
	b.Helper()
	synctest.Wait()
	b.lock.Lock()
	defer b.lock.Unlock()
	if drawn := strings.Split(b.screen.String(), erase); drawn[len(drawn)-1] != want {
		b.Errorf("the line is %q, want %q", drawn[len(drawn)-1], want)
	}
}

func at(e stream.Execution, stage string, state stream.ProgressState, done, total int, item string) stream.Progress {
	p := stream.Progress{Execution: e, Stage: stage, State: state, Done: done, Item: item}
	if total > 0 {
		p.Total = &total
	}
	return p
}

func ended(e stream.Execution, status stream.Status) stream.Outcome {
	return stream.Outcome{Execution: e, Status: status}
}

func TestAStalledTerminalCostsHalfASecondAScope(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, stalled := io.Pipe()
		defer reader.Close()
		b, began := &bench{T: t, display: Plain(stalled, "")}, time.Now()
		b.start(web01)
		for i := range 1000 {
			b.send(at(web01, fmt.Sprint("stage", i), "start", 0, 0, ""))
		}
		b.send(ended(web01, stream.StatusSuccess))
		b.display.Close(false)
		if waited := time.Since(began); waited != flushLimit {
			t.Errorf("waited %v", waited)
		}
	})
}

func TestAStalledTerminalIsNotWaitedForAtEachResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, stalled := io.Pipe()
		defer reader.Close()
		b, began := &bench{T: t, display: Plain(stalled, "")}, time.Now()
		b.start(web01)
		for i := range 10 {
			b.send(at(web01, "apply", "item", i, 10, "file:a"))
			b.display.Around(func() {})
		}
		b.send(ended(web01, stream.StatusSuccess))
		b.display.Close(false)
		if waited := time.Since(began); waited != flushLimit {
			t.Errorf("waited %v", waited)
		}
	})
}

func TestTheLineMakesWayForAResultAndComesBack(t *testing.T) {
	onBench(t, terminal(80), func(b *bench) {
		b.start(web01)
		b.send(at(web01, "apply", "item", 0, 2, "file:a"))
		b.display.Around(func() { b.wantLine("") })
		time.Sleep(redrawEvery)
		b.wantLine("apply 0/2 file:a")
		b.display.Close(false)
	})
}
