package contract

import (
	"bufio"

	"github.com/sinter/sinter/pkg/internal/output/report"
	"github.com/sinter/sinter/pkg/stream"
)

// CommandDocument is the report of `sinter run`. It has one form for one host and for many.
type CommandDocument struct {
	Command  string           `json:"command" enum:"run"`
	Argv     []string         `json:"argv"`
	ExitCode int              `json:"exit_code"`
	Shard    *stream.Shard    `json:"shard,omitempty"`
	Warnings []stream.Warning `json:"warnings,omitempty"`
	Hosts    []hostOutput     `json:"hosts"`
}

// hostOutput has the command's own exit code, which is null unless it came to its end.
type hostOutput struct {
	Name     string `json:"name"`
	Status   string `json:"status" enum:"ok,failed,timed_out,error"`
	ExitCode *int   `json:"exit_code"`
	// Each stream is empty if it is not UTF-8, and its bytes are then in base64.
	Stdout          string          `json:"stdout"`
	StdoutBase64    string          `json:"stdout_base64,omitempty"`
	StdoutTruncated bool            `json:"stdout_truncated,omitempty"`
	Stderr          string          `json:"stderr"`
	StderrBase64    string          `json:"stderr_base64,omitempty"`
	StderrTruncated bool            `json:"stderr_truncated,omitempty"`
	Error           *stream.Failure `json:"error,omitempty"`
}

var commandStatuses = map[stream.Status]string{
	stream.StatusSuccess: "ok", stream.StatusApplyFailed: "failed", stream.StatusIndeterminate: "timed_out",
	stream.StatusError: "error", stream.StatusNotRun: "error",
}

// Command is the [report.Format] that writes a [CommandDocument].
type Command struct{ JSON }

// Take implements [report.Format].
func (c *Command) Take(e *report.Execution) {
	host := hostOutput{Name: e.Target.Host, Status: commandStatuses[e.Outcome.Status], Error: e.Outcome.Error}
	if o := e.Output; o != nil {
		host.ExitCode = o.ExitCode
		host.Stdout, host.StdoutBase64, host.StdoutTruncated = o.Stdout.Text, o.Stdout.Base64, o.Stdout.Truncated
		host.Stderr, host.StderrBase64, host.StderrTruncated = o.Stderr.Text, o.Stderr.Base64, o.Stderr.Truncated
	}
	c.keep(e, encode(host, executionIndent))
}

// Finish implements [report.Format].
func (c *Command) Finish() error {
	r := c.Run
	// As with the other commands, a single target that gives no report gives no document.
	if !r.Ran() || r.TargetFailure() != nil {
		return nil
	}
	doc := CommandDocument{Command: "run", Argv: []string{}, ExitCode: r.Code(), Shard: r.Shard, Warnings: warningsOf(r), Hosts: []hostOutput{}}
	if r.AdHoc != nil {
		doc.Argv = list(r.AdHoc.Argv)
	}
	out := bufio.NewWriterSize(c.Out, 64<<10)
	if err := c.writeFilled(out, encode(doc, ""), "hosts"); err != nil {
		return err
	}
	return endDocument(out)
}
