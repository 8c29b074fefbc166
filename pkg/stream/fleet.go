package stream

// The kinds of shares, rolling applies and ad hoc commands.
const (
	KindShard   Kind = "shard"
	KindBatch   Kind = "batch"
	KindCommand Kind = "command"
	KindOutput  Kind = "output"
)

// ModeRun is the mode of an apply stage that is given a [Command].
const ModeRun Mode = "run"

// Shard says that a stream holds one share of a run's hosts. It comes before the first target.
type Shard struct {
	// Index counts from 1 to Count.
	Index int `json:"index"`
	Count int `json:"count"`
	// Digest is the same for all shares of one request. It covers nothing that a stream may not hold.
	Digest string `json:"digest"`
}

// Batch says that a rolling apply turns to its next hosts. It comes before their --before-batch.
type Batch struct {
	// Number counts from 1 to Count.
	Number int      `json:"number"`
	Count  int      `json:"count"`
	Hosts  []string `json:"hosts"`
}

// Command is one program to run on every target, in place of resources.
type Command struct {
	// Argv is the program and its arguments. They are never interpolated.
	Argv           []string `json:"argv"`
	TimeoutSeconds int      `json:"timeout_seconds"`
}

// Output is what a [Command] left on one host.
type Output struct {
	Execution
	// ExitCode is null if the command was killed at its time limit.
	ExitCode *int    `json:"exit_code"`
	Stdout   Printed `json:"stdout"`
	Stderr   Printed `json:"stderr"`
}

// Printed is one stream of a program's output.
type Printed struct {
	// Text is empty if the output is not UTF-8. Base64 then holds its bytes.
	Text   string `json:"text"`
	Base64 string `json:"base64,omitempty"`
	// Truncated says that there was more than is kept.
	Truncated bool `json:"truncated,omitempty"`
}

func (Shard) Kind() Kind   { return KindShard }
func (Batch) Kind() Kind   { return KindBatch }
func (Command) Kind() Kind { return KindCommand }
func (Output) Kind() Kind  { return KindOutput }
