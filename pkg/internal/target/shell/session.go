// Package shell owns the conversation with one long-lived sh on a target:
// starting it, quoting requests, and framing replies. What the requests mean
// belongs to the packages that supply its functions.
package shell

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sinter/sinter/pkg/internal/process/crash"
	"github.com/sinter/sinter/pkg/internal/target/transport"
)

const (
	defaultReplyLimit = 8 << 20
	// maxUnanswered only sizes a queue. Callers keep far tighter bounds of their own.
	maxUnanswered = 1 << 12
	// keepaliveInterval is well inside the silence after which a target's watchdog gives up.
	keepaliveInterval = 15 * time.Second
)

// ErrLost is in the chain of every error that ends a session.
var ErrLost = errors.New("lost the target")

// Request calls one shell function.
type Request struct {
	Function string
	Args     []string
	// Payload supplies Size bytes after the request, for the function to read by count.
	// Without one, the function has no input, so nothing that it starts can read other requests.
	Payload io.Reader
	Size    int64
	// Sink, if set, is written the section "sink" as it arrives, with a newline after it, so that a large reply is never held.
	// It must keep its own errors.
	Sink io.Writer
	// Limit bounds the reply in bytes. Zero means 8 MiB.
	Limit int
	// Patience is how long the work may take, beyond the five minutes that any
	// request has. After that the session is lost. The time starts when the
	// request before it is answered, and again while data flows.
	Patience time.Duration
}

// Call is a request that has been sent.
type Call struct {
	function string
	patience time.Duration
	limit    int
	sink     io.Writer
	done     chan struct{}
	reply    Reply
	err      error
	sent     bool
}

// Wait returns the reply, or an error if there will be none.
func (c *Call) Wait() (Reply, error) {
	<-c.done
	return c.reply, c.err
}

// Sent reports whether any of the request may have reached the target.
func (c *Call) Sent() bool { return c.sent }

// Session is a running shell. Requests are answered in the order in which they are sent.
type Session struct {
	conn    transport.Conn
	process *transport.Process
	mark    string
	calls   chan *Call
	// defined holds the scripts that [Session.Define] has sent.
	defined sync.Map

	meter func() func(done, total int64)

	patience time.Duration
	awaited  atomic.Pointer[Call] // the oldest call without a reply
	moved    atomic.Int64         // bytes of payloads and replies so far
	refused  atomic.Bool          // sudo asked for the password again

	writing sync.Mutex
	sent    int // requests so far, under writing

	lost    chan struct{}
	loseOne sync.Once
	cause   error
}

// Send writes a request and returns without waiting for its reply.
func (s *Session) Send(r Request) *Call {
	call := &Call{function: r.Function, patience: s.patience + r.Patience, limit: r.Limit, sink: r.Sink, done: make(chan struct{})}
	if call.limit == 0 {
		call.limit = defaultReplyLimit
	}
	line := []byte(r.Function)
	for _, arg := range r.Args {
		if strings.Contains(arg, "\x00") {
			call.err = errors.New("a value holds a NUL byte, which no program can be given")
		}
		line = append(append(line, ' '), quote(arg)...)
	}
	if r.Payload == nil {
		line = append(line, " </dev/null"...)
	}
	if call.err == nil {
		call.err = s.Err()
	}
	if call.err != nil {
		close(call.done)
		return call
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	call.sent = true
	s.calls <- call
	line = fmt.Appendf(nil, "%s %d %s\n", s.mark, s.sent, line)
	s.sent++
	if err := s.write(line, r); err != nil {
		s.lose(err)
	}
	return call
}

func (s *Session) write(line []byte, r Request) error {
	if r.Payload == nil {
		_, err := s.process.Stdin.Write(line)
		return err
	}
	// A source that fails or shrinks is padded out: the count keeps the shell
	// in step, and the digest then refuses the content.
	out := bufio.NewWriterSize(s.process.Stdin, len(line)+int(min(r.Size, 256<<10))+1)
	out.Write(line)
	if s.meter != nil {
		r.Payload = &metered{Reader: r.Payload, total: r.Size, report: s.meter()}
	}
	if _, err := io.CopyN(out, counted{padded{r.Payload}, &s.moved}, r.Size); err != nil {
		return err
	}
	out.WriteByte('\n')
	return out.Flush()
}

type metered struct {
	io.Reader
	done, total int64
	report      func(done, total int64)
}

func (m *metered) Read(b []byte) (int, error) {
	n, err := m.Reader.Read(b)
	m.done += int64(n)
	m.report(m.done, m.total)
	return n, err
}

type padded struct{ io.Reader }

func (p padded) Read(b []byte) (int, error) {
	if n, _ := p.Reader.Read(b); n > 0 {
		return n, nil
	}
	clear(b)
	return len(b), nil
}

// Err returns why the session ended, or nil while it lasts.
func (s *Session) Err() error {
	select {
	case <-s.lost:
		return s.cause
	default:
		return nil
	}
}

// Close ends the shell and the connection.
func (s *Session) Close() {
	s.process.Stdin.Close()
	s.lose(errors.New("the session is closed"))
	close(s.calls)
}

func (s *Session) lose(cause error) {
	s.loseOne.Do(func() {
		if errors.Is(cause, io.EOF) {
			cause = errors.New("its shell ended or the connection closed")
		}
		s.cause = fmt.Errorf("%w: %w", ErrLost, cause)
		close(s.lost)
		s.conn.Close()
	})
}

// receive runs beside the sender, so that neither side blocks on a full pipe.
func (s *Session) receive(in *bufio.Reader) {
	var broken error
	for call := range s.calls {
		if broken == nil {
			s.awaited.Store(call)
			// A sink parses as the reply arrives, where no execution could catch its panic.
			broken = crash.Contain(func() (err error) {
				call.reply, err = readReply(in, s.mark, call.limit, call.sink)
				return err
			})
			s.awaited.Store(nil)
		}
		if broken != nil {
			s.lose(broken)
			call.err = s.cause
		}
		close(call.done)
	}
}

// keepAlive tells the shell that its controller is still there, and how many requests it should have seen.
func (s *Session) keepAlive() {
	ticker := time.NewTicker(keepaliveInterval)
	defer ticker.Stop()
	for {
		select {
		case <-s.lost:
			return
		case <-ticker.C:
			s.writing.Lock()
			_, err := fmt.Fprintf(s.process.Stdin, "%s %d\n", s.mark, s.sent)
			s.writing.Unlock()
			if err != nil {
				s.lose(err)
			}
		}
	}
}
