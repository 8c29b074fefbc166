package expr

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sinter/sinter/pkg/internal/lang/eval"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Interpolate computes each {{ }} in the strings of v. Keys are left alone.
// With an error it still returns v, unknown where it failed.
func Interpolate(v value.Value, s Scope) (value.Value, error) {
	return rewriteText(v, s, func(run *eval.Run, t Text, at diag.Position) (value.Value, error) {
		if n, ok := t.whole(); ok {
			return run.Value(t.source, n, at)
		}
		return t.render(run)
	})
}

// Fill computes each {{ }} in v whose value is known and public, and keeps the
// others. Interpolating the result gives what interpolating v does.
func Fill(v value.Value, s Scope) (value.Value, error) {
	return rewriteText(v, s, func(run *eval.Run, t Text, at diag.Position) (value.Value, error) {
		n, ok := t.whole()
		if !ok {
			return t.fill(run)
		}
		v, err := run.Value(t.source, n, at)
		if err != nil || v.HasUnknown() || v.HasSensitive() {
			return value.Text(t.source), err
		}
		return Literal(v), err
	})
}

// Literal escapes v, so that interpolating it gives v back.
func Literal(v value.Value) value.Value {
	escaped, _ := rewrite(v, false, func(v value.Value) value.Value {
		v.Text = escape(v.Text)
		return v
	})
	return escaped
}

func escape(text string) string { return strings.ReplaceAll(text, parse.Opening, parse.EscapedOpening) }

func (t Text) fill(run *eval.Run) (value.Value, error) {
	var out, known strings.Builder
	var kept string
	for _, part := range t.parts {
		v, err := t.compute(run, part, out.Len()+known.Len())
		if err != nil {
			return value.Value{}, err
		}
		if v.Kind != value.Unknown && !v.Sensitive {
			known.WriteString(v.Text)
			continue
		}
		// A backslash or a brace would run into the {{ that follows it.
		safe := strings.TrimRight(known.String(), `\{`)
		out.WriteString(escape(safe))
		if tail := known.String()[len(safe):]; tail != "" {
			out.WriteString(quote(tail))
		}
		kept = t.source[part.Where().Start:part.Where().End]
		out.WriteString(kept)
		known.Reset()
	}
	out.WriteString(escape(known.String()))
	if kept != "" && out.Len() == len(kept) {
		out.WriteString(quote("")) // on its own it would keep its type, and this is text
	}
	return value.Text(out.String()), nil
}

func quote(text string) string {
	return parse.Opening + " " + strconv.Quote(text) + " " + parse.Closing
}

// rewriteText replaces each string in v that holds a {{ by what compute makes of it.
func rewriteText(v value.Value, s Scope, compute func(*eval.Run, Text, diag.Position) (value.Value, error)) (value.Value, error) {
	var problems []error
	var run *eval.Run
	written := 0
	v, _ = rewrite(v, false, func(v value.Value) value.Value {
		if written > MaxOutput {
			return value.Value{Kind: value.Unknown, At: v.At}
		}
		if run == nil {
			run = spareRuns.Get().(*eval.Run)
			*run = *eval.NewRun(s)
		}
		var result value.Value
		t, err := ParseText(v.Text)
		if err == nil {
			result, err = compute(run, t, v.At)
		}
		if written += len(result.Text); written > MaxOutput {
			err = tooLong(0)
		}
		if err != nil {
			problems = append(problems, place(v, err))
			result = value.Value{Kind: value.Unknown, Sensitive: result.Sensitive}
		}
		result.At, result.Sensitive = v.At, result.Sensitive || v.Sensitive
		return result
	})
	if run != nil {
		spareRuns.Put(run)
	}
	return v, errors.Join(problems...)
}

// spareRuns holds finished runs, to which no result refers. One is large, and each field of each resource needs several.
var spareRuns = sync.Pool{New: func() any { return new(eval.Run) }}

// rewrite maps the strings in v that hold a {{, and copies only the lists and maps that lead to one.
func rewrite(v value.Value, sensitive bool, change func(value.Value) value.Value) (_ value.Value, changed bool) {
	sensitive = sensitive || v.Sensitive
	if v.Kind == value.String && strings.Contains(v.Text, parse.Opening) {
		v.Sensitive = sensitive
		return change(v), true
	}
	for i, item := range v.Items {
		if item, ok := rewrite(item, sensitive, change); ok {
			if !changed {
				v.Items, changed = slices.Clone(v.Items), true
			}
			v.Items[i] = item
		}
	}
	for i, f := range v.Fields {
		if entry, ok := rewrite(f.Value, sensitive, change); ok {
			if !changed {
				v.Fields, changed = slices.Clone(v.Fields), true
			}
			v.Fields[i].Value = entry
		}
	}
	return v, changed
}
