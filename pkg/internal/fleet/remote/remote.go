// Package remote owns the ad hoc command of sinter run: one program on one host, with no recipe and no lock.
package remote

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/process/exit"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/shell"
	"github.com/sinter/sinter/pkg/internal/target/transport"
	"github.com/sinter/sinter/pkg/stream"
)

// grace is how long after its time limit a host may take to report on a command.
// It covers the start of the shell and the transfer of the output.
var grace = 30 * time.Second

// Run runs a command. The output is nil if none came back.
func Run(ctx context.Context, target stream.Target, command stream.Command, sudoPassword []byte) (*stream.Output, stream.Outcome) {
	conn, err := transport.Dial(ctx, target.SSH)
	if err != nil {
		return nil, failure(stream.ClassConnect, err)
	}
	// The host enforces the limit. This is for one that has stopped doing anything.
	limit := time.Duration(command.TimeoutSeconds) * time.Second
	deadline := time.AfterFunc(limit+grace, func() { conn.Close() })
	out, err := change.RunAlone(conn, shell.Options{Sudo: target.Sudo, Password: sudoPassword}, change.Command{Argv: command.Argv, Timeout: limit})
	overdue := !deadline.Stop()

	output := &stream.Output{Execution: target.Execution, Stdout: printed(out.Stdout), Stderr: printed(out.Stderr)}
	switch {
	case err == nil && out.Code == 0:
		output.ExitCode = &out.Code
		return output, stream.Outcome{Status: stream.StatusSuccess}
	case err == nil:
		output.ExitCode = &out.Code
		return output, stream.Outcome{Status: stream.StatusApplyFailed}
	case errors.Is(err, change.ErrTimeout):
		return output, stream.Outcome{Status: stream.StatusIndeterminate, Reason: fmt.Sprintf("killed after %v", limit)}
	case overdue:
		return nil, failure(stream.ClassIndeterminate, fmt.Errorf("the host gave no result within %v of the time limit, so the command may still be running", grace))
	case change.IsUntouched(err):
		return nil, failure(stream.ClassConnect, err)
	}
	return nil, failure(stream.ClassIndeterminate, errors.New("lost the host before it gave a result, so the command may have run, or may still be running"))
}

func failure(class stream.Class, err error) stream.Outcome {
	return stream.Outcome{Status: stream.StatusError, Error: new(exit.Failure(err, class))}
}

func printed(s change.Stream) stream.Printed {
	text := s.Text
	// The cut may have fallen inside a character.
	for n := 1; s.Cut && n < utf8.UTFMax && n <= len(text); n++ {
		if start := len(text) - n; utf8.RuneStart(text[start]) && !utf8.FullRuneInString(text[start:]) {
			text = text[:start]
			break
		}
	}
	if utf8.ValidString(text) {
		return stream.Printed{Text: text, Truncated: s.Cut}
	}
	return stream.Printed{Base64: base64.StdEncoding.EncodeToString([]byte(s.Text)), Truncated: s.Cut}
}
