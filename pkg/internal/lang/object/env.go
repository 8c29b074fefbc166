package object

import (
	"errors"
	"fmt"
	"strings"
)

// Dialect is one of the three readings of the language.
type Dialect uint8

// Strict is the dialect of conditions, fields and the default template engine.
const (
	Strict Dialect = iota
	Jinja
	Ansible
)

// The limits on one evaluation.
const (
	// MaxText bounds any one text, in bytes.
	MaxText = 64 << 20
	// MaxItems bounds a list or a map that an expression makes.
	MaxItems = 1_000_000
	// maxHeld bounds the bytes of such a list or map, with all that is in it.
	maxHeld  = 2 * MaxText
	maxSteps = 20_000_000
	// maxDepth counts blocks, calls and the levels of a value within each other.
	maxDepth = 500

	itemsPerStep, scannedPerStep, copiedPerStep = 8, 16, 256
)

// Env is the state of one evaluation.
type Env struct {
	Dialect Dialect
	// Sensitive says that a sensitive value has been read. All that follows may depend on it, so it is never cleared.
	Sensitive bool
	// Escaping is on inside an autoescape tag.
	Escaping bool
	// EmptyGenerator, if set, is the truth of an empty result of a filter such as select.
	EmptyGenerator *bool
	steps, depth   int
}

// Spend counts work, and fails when there has been too much.
func (e *Env) Spend(steps int) {
	if e.steps += steps; e.steps > maxSteps {
		tooManySteps()
	}
}

func tooManySteps() { Fail("this takes more than the limit of %d steps", maxSteps) }

// Scan pays for looking through so many bytes.
func (e *Env) Scan(bytes int) { e.Spend(bytes / scannedPerStep) }

// Copy pays for making a text of so many bytes, which must be within the limit.
func (e *Env) Copy(bytes int) {
	CheckText(bytes)
	e.Spend(bytes / copiedPerStep)
}

// Enter goes one level deeper, until the matching [Env.Leave].
func (e *Env) Enter() {
	if e.depth++; e.depth > maxDepth {
		Fail("macros, blocks or values are nested deeper than the limit of %d levels", maxDepth)
	}
	e.Spend(1)
}

// Leave ends an [Env.Enter].
func (e *Env) Leave() { e.depth-- }

// CheckText fails if a text may not have so many bytes.
func CheckText(bytes int) {
	if bytes > MaxText {
		Fail("the text grows past the limit of %d MiB", MaxText>>20)
	}
}

// CheckItems fails if a list may not have so many items.
func CheckItems(n int) {
	if n > MaxItems {
		Fail("a list grows past the limit of %d items", MaxItems)
	}
}

// Repeat is [strings.Repeat] within the limit. A negative count gives nothing.
func Repeat(s string, count int) string {
	count = min(max(count, 0), MaxText+1)
	CheckText(len(s) * count)
	return strings.Repeat(s, count)
}

// Buffer collects text within the limit.
type Buffer struct{ text strings.Builder }

// Add appends to the text.
func (b *Buffer) Add(s string) {
	CheckText(b.text.Len() + len(s))
	if b.text.Cap()-b.text.Len() < len(s) {
		b.text.Grow(len(s)) // this doubles, where appending would grow a large text by a quarter
	}
	b.text.WriteString(s)
}

// Len returns the bytes so far.
func (b *Buffer) Len() int { return b.text.Len() }

func (b *Buffer) String() string { return b.text.String() }

// ErrUnknown ends an evaluation that has read a value which is not known yet.
var ErrUnknown = errors.New("the value is not known yet")

type unwinding struct{ cause error }

// Fail ends the evaluation. A value may enter the message only through [Env.Show].
func Fail(format string, args ...any) { panic(unwinding{fmt.Errorf(format, args...)}) }

// Try returns the error with which f fails, or [ErrUnknown].
func (e *Env) Try(f func()) (err error) {
	depth := e.depth
	defer func() {
		switch p := recover().(type) {
		case nil:
		case unwinding:
			err, e.depth = p.cause, depth
		default:
			panic(p)
		}
	}()
	f()
	return nil
}

// Show quotes computed text for a message, unless it may be sensitive.
func (e *Env) Show(text string) string {
	if e.Sensitive {
		return "(withheld, as it may be sensitive)"
	}
	return fmt.Sprintf("%.80q", text)
}
