package transport

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/sinter/sinter/pkg/stream"
)

// eachTransport holds both transports to one behaviour.
func eachTransport(t *testing.T, test func(t *testing.T, conn Conn, cancel func())) {
	for name, settings := range map[string]*stream.SSH{"local": nil, "ssh": &startServer(t).settings} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			conn, err := Dial(ctx, settings)
			if err != nil {
				t.Fatal(err)
			}
			defer conn.Close()
			test(t, conn, cancel)
		})
	}
}

func TestBytesComeBackUnchanged(t *testing.T) {
	sent := make([]byte, 5<<20) // more than a pipe or an SSH window holds
	rand.NewChaCha8([32]byte{}).Read(sent)
	eachTransport(t, func(t *testing.T, conn Conn, _ func()) {
		p := must(conn.Start("cat"))
		go func() {
			p.Stdin.Write(sent)
			p.Stdin.Close()
		}()
		if got, err := io.ReadAll(p.Stdout); err != nil || !bytes.Equal(got, sent) {
			t.Errorf("got %d bytes of %d, error %v", len(got), len(sent), err)
		}
		if err := p.Wait(); err != nil {
			t.Error(err)
		}
	})
}

func TestOutputOutlastsAFailedCommand(t *testing.T) {
	eachTransport(t, func(t *testing.T, conn Conn, _ func()) {
		p := must(conn.Start("echo out; echo err >&2; exit 3"))
		if err := p.Wait(); err == nil || err.Error() != "exit status 3" {
			t.Errorf("Wait: %v", err)
		}
		if out, complaint := string(must(io.ReadAll(p.Stdout))), string(must(io.ReadAll(p.Stderr))); out != "out\n" || complaint != "err\n" {
			t.Errorf("stdout %q, stderr %q", out, complaint)
		}
	})
}

func TestClosingLetsTheCommandFinishItsStep(t *testing.T) {
	eachTransport(t, func(t *testing.T, conn Conn, _ func()) {
		fifo := filepath.Join(t.TempDir(), "fifo")
		if err := syscall.Mkfifo(fifo, 0o600); err != nil {
			t.Fatal(err)
		}
		p := must(conn.Start("echo; cat; echo finished >'" + fifo + "'"))
		must(p.Stdout.Read(make([]byte, 1)))
		conn.Close()
		conn.Close()
		if got := string(must(os.ReadFile(fifo))); got != "finished\n" {
			t.Errorf("the command wrote %q", got)
		}
		if _, err := conn.Start("true"); err == nil {
			t.Error("a closed connection started a command")
		}
	})
}

func TestCancellingEndsBlockedReadsAndWrites(t *testing.T) {
	eachTransport(t, func(t *testing.T, conn Conn, cancel func()) {
		p := must(conn.Start("exec cat")) // it stalls, since nothing reads its output
		wrote := make(chan error)
		go func() {
			_, err := p.Stdin.Write(make([]byte, 16<<20))
			wrote <- err
		}()
		must(p.Stdout.Read(make([]byte, 1)))
		cancel()
		if err := <-wrote; err == nil {
			t.Error("the write succeeded")
		}
		if _, err := io.ReadAll(p.Stdout); err == nil {
			t.Error("the read ended as if the output were whole")
		}
	})
}

func TestALocalCommandIsOutOfReachOfCtrlC(t *testing.T) {
	conn := must(Dial(t.Context(), nil))
	defer conn.Close()
	if err := must(conn.Start("kill -0 -$$")).Wait(); err != nil {
		t.Errorf("the shell leads no process group of its own: %v", err)
	}
}
