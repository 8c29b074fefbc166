package template

import (
	"fmt"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/eval"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// jinja is a template of the engine jinja or ansible, with all the files that it includes.
type jinja struct {
	*eval.Template
	dialect object.Dialect
	file    string
	// newlines is how many the output must end with at least. Ansible adds those that a trimmed last tag took.
	newlines  int
	newline   string
	hasHeader bool
}

func compileJinja(dialect object.Dialect, file, text, root string, read digests) (engine, error) {
	t := &jinja{dialect: dialect, file: file, hasHeader: strings.HasPrefix(text, parse.Header)}
	l := &loader{Settings: *parse.Defaults(dialect), main: file, root: root, digests: read, sources: map[string]*eval.Source{}}
	start := 0
	if dialect == object.Ansible {
		var err error
		if start, err = l.ReadHeader(text); err != nil {
			return nil, place(file, text, err)
		}
		t.newlines, t.newline = trailingNewlines(text), l.Newline
	}
	main, err := l.parse(file, text, start)
	if err != nil {
		return nil, err
	}
	t.Template = eval.NewTemplate(dialect, main, l.included)
	return t, nil
}

func trailingNewlines(text string) int { return len(text) - len(strings.TrimRight(text, "\n")) }

func (t *jinja) references(own value.Value) []expr.Reference { return t.References(own) }

func (t *jinja) render(s expr.Scope) (value.Value, error) {
	v, err := t.Render(s)
	if missing := t.newlines - trailingNewlines(v.Text); v.Kind == value.String && missing > 0 {
		v.Text += strings.Repeat(t.newline, missing)
	}
	return v, err
}

func (t *jinja) warnings(s expr.Scope) []diag.Problem {
	all := t.Slips(s)
	if t.dialect == object.Jinja && t.hasHeader {
		all = append(all, diag.Problem{
			At:      diag.Position{File: t.file, Line: 1, Column: 1},
			Message: "engine: jinja copies the " + parse.Header + " line into the file (set engine: ansible to have it obeyed)",
		})
	}
	if t.dialect != object.Ansible {
		return all
	}
	for _, r := range t.References(s.Template) {
		v, _ := s.Vars.Get(r.Name)
		if r.Root == "vars" && !v.HasSensitive() && v.Any(func(v value.Value) bool { return strings.Contains(v.Text, "{{") }) {
			all = append(all, diag.Problem{
				At:      diag.Position{File: t.file},
				Message: fmt.Sprintf("the var %s holds {{ }}, which Ansible would evaluate and Sinter copies as text (to compute it, move it to computed)", r.Name),
			})
		}
	}
	return all
}
