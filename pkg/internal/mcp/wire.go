package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sinter/sinter/pkg/internal/syntax/text"
)

const (
	// maxMessage holds the largest recipe even if JSON escapes every byte of it.
	maxMessage = 7 * maxManifest
	// grace is how long calls may go on after the input has ended, as it does at once in a shell pipeline.
	grace = 10 * time.Second
)

// wire carries one message a line. The SDK's own stdio transport ends the
// session at the first line that it cannot parse; this one answers and reads on.
type wire struct {
	in       io.Reader
	incoming chan jsonrpc.Message
	closed   context.Context
	close    context.CancelFunc

	writing sync.Mutex
	out     io.Writer

	// pending holds the ID of each call that has no answer yet, and unanswered counts them.
	pending    sync.Map
	unanswered sync.WaitGroup
}

// newWire returns a transport that is closed when ctx ends, which cancels the calls in flight.
func newWire(ctx context.Context, in io.Reader, out io.Writer) *wire {
	w := &wire{in: in, out: out, incoming: make(chan jsonrpc.Message)}
	w.closed, w.close = context.WithCancel(ctx)
	return w
}

func (w *wire) Connect(context.Context) (sdk.Connection, error) {
	go w.receive()
	return w, nil
}

func (w *wire) receive() {
	defer w.close()
	lines := bufio.NewReader(text.Decode(w.in))
	for more := true; more; {
		var line []byte
		line, more = readLine(lines)
		if message := w.decode(line); message != nil {
			if call, ok := message.(*jsonrpc.Request); ok && call.IsCall() {
				if _, repeated := w.pending.LoadOrStore(call.ID, true); !repeated {
					w.unanswered.Add(1)
				}
			}
			select {
			case w.incoming <- message:
			case <-w.closed.Done():
				return
			}
		}
	}
	defer time.AfterFunc(grace, w.close).Stop()
	w.unanswered.Wait()
}

// readLine keeps only enough of an overlong line to show that it is one.
func readLine(r *bufio.Reader) (line []byte, more bool) {
	for {
		part, err := r.ReadSlice('\n')
		if len(line) <= maxMessage {
			line = append(line, part...)
		}
		if err != bufio.ErrBufferFull {
			return line, err == nil
		}
	}
}

// decode returns nil for a line that is no message, having said so to the client.
func (w *wire) decode(line []byte) jsonrpc.Message {
	switch {
	case len(line) > maxMessage:
		w.refuse(nil, jsonrpc.CodeInvalidRequest, "the message is too long: recipe text may have 4 MiB")
	case len(bytes.TrimSpace(line)) == 0:
	case !json.Valid(line):
		w.refuse(nil, jsonrpc.CodeParseError, "the line is not JSON: send one message a line")
	default:
		message, err := jsonrpc.DecodeMessage(line)
		if response, ok := message.(*jsonrpc.Response); err == nil && (!ok || response.Result != nil || response.Error != nil) {
			return message
		}
		w.refuse(idOf(line), jsonrpc.CodeInvalidRequest, `the line is not one JSON-RPC request: send an object with "jsonrpc": "2.0" and a method`)
	}
	return nil
}

// idOf returns the ID of a faulty request, if it has one that an answer can carry.
func idOf(line []byte) json.RawMessage {
	var request struct{ ID json.RawMessage }
	if json.Unmarshal(line, &request) != nil || len(request.ID) == 0 || !bytes.ContainsAny(request.ID[:1], `"-0123456789`) {
		return nil
	}
	return request.ID
}

func (w *wire) refuse(id json.RawMessage, code int64, why string) {
	answer, err := json.Marshal(struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", id, jsonrpc.Error{Code: code, Message: why}})
	if err != nil || w.send(answer) != nil {
		w.close()
	}
}

func (w *wire) send(line []byte) error {
	w.writing.Lock()
	defer w.writing.Unlock()
	_, err := w.out.Write(append(line, '\n'))
	return err
}

func (w *wire) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-w.incoming:
		return message, nil
	case <-w.closed.Done():
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (w *wire) Write(_ context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		if _, pending := w.pending.LoadAndDelete(response.ID); pending {
			defer w.unanswered.Done()
		}
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return w.send(line)
}

func (w *wire) Close() error {
	w.close()
	return nil
}

func (w *wire) SessionID() string { return "" }
