package expr

import (
	"fmt"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/eval"
	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// MaxOutput is the most bytes that one text, or all those in one value, may render to.
const MaxOutput = object.MaxText

func tooLong(offset int) error {
	return &parse.Error{Offset: offset, Message: fmt.Sprintf("the text grows past the limit of %d MiB", MaxOutput>>20)}
}

// Text is text with {{ }} in it, parsed.
type Text struct {
	source string
	parts  []parse.Node
}

// ParseText splits text into what is literal and what is to be computed. An error is a [parse.Error].
func ParseText(text string) (Text, error) {
	parts, err := parse.Interpolation(text)
	return Text{text, parts}, err
}

// References lists, once each, what the text refers to.
func (t Text) References() []Reference {
	var found eval.References
	t.collect(&found)
	return found.List
}

func (t Text) collect(found *eval.References) {
	for _, part := range t.parts {
		if computed, ok := part.(*parse.Print); ok {
			found.Collect(computed.X)
		}
	}
}

// Render returns a String, or Unknown if any part is. An error is a [parse.Error].
func (t Text) Render(s Scope) (value.Value, error) { return t.render(eval.NewRun(s)) }

func (t Text) render(run *eval.Run) (value.Value, error) {
	result := value.Text("")
	var out strings.Builder
	for _, part := range t.parts {
		v, err := t.compute(run, part, out.Len())
		if result.Sensitive = result.Sensitive || v.Sensitive; err != nil {
			return value.Value{Sensitive: result.Sensitive}, err
		}
		if v.Kind == value.Unknown {
			result.Kind = value.Unknown
		}
		out.WriteString(v.Text)
	}
	if result.Kind == value.String {
		result.Text = out.String()
	}
	return result, nil
}

// whole returns the expression if t is exactly one, and so keeps its type.
func (t Text) whole() (parse.Node, bool) {
	if len(t.parts) != 1 {
		return nil, false
	}
	computed, ok := t.parts[0].(*parse.Print)
	if !ok {
		return nil, false
	}
	return computed.X, true
}

// compute returns the text of a part that is to follow so many bytes.
func (t Text) compute(run *eval.Run, part parse.Node, written int) (value.Value, error) {
	computed, ok := part.(*parse.Print)
	if !ok {
		return value.Text(part.(*parse.Text).Text), nil
	}
	v, err := run.Text(t.source, computed.X)
	if err == nil && written+len(v.Text) > MaxOutput {
		err = tooLong(computed.X.Where().Start)
	}
	return v, err
}
