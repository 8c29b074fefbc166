// Package eval owns the one evaluator, which runs the trees of all three dialects.
//
// An evaluation that has read a sensitive value gives a sensitive result, and one that
// reads an unknown value ends there with an unknown result. No error repeats a sensitive value.
package eval

import (
	"cmp"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Scope holds what names refer to. A null member is not available.
type Scope struct {
	Vars, Item, Facts, Registers, Result, Template, Staged value.Value
	// Inventory has the members host, groups and hosts. It may be large, and is never walked as a whole.
	Inventory value.Value
	// Exports names the vars that the hosts of Inventory offer.
	Exports []string
	// VarKinds holds the declared types of vars, so that comparing one that is unknown can still be checked.
	VarKinds map[string]value.Kind
}

// Source is a parsed text.
type Source struct {
	// Name is its file.
	Name string
	*parse.File
	// Links holds the files that its tags name. One that does not exist is nil.
	Links map[string]*Source
}

// Position returns the place of a byte of a text.
func Position(file, text string, offset int) diag.Position {
	before := text[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return diag.Position{File: file, Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(line) + 1}
}

// Errorf returns an error at a byte of the source.
func (s *Source) Errorf(offset int, format string, args ...any) error {
	return diag.Errorf(Position(s.Name, s.Source, offset), format, args...)
}

func (s *Source) text(n parse.Node) string { return s.Source[n.Where().Start:n.Where().End] }

// Run is one evaluation: of a template, or of all the expressions in a field. They share its limits.
type Run struct {
	object.Env
	scope Scope
	// source and at say where the work is, for an error.
	source *Source
	at     int
	// nesting counts the expressions that are being computed within each other.
	nesting int
	// skipped says that an operand has been left out, so its names have not been looked at.
	skipped bool
	// spelling says that names are only being checked, not used.
	spelling bool
	// metEmptyGenerator says that the last error was [object.ErrEmptyGenerator].
	metEmptyGenerator bool

	out        *object.Buffer
	globals    map[string]object.Value
	changeable map[string]bool
	modules    map[*Source]*module
}

// NewRun starts an evaluation in the strict dialect.
func NewRun(s Scope) *Run { return &Run{scope: s} }

func (r *Run) mark(f *frame, offset int) { r.source, r.at = f.source, offset }

// try is [object.Env.Try], with the place of an error.
func (r *Run) try(f func()) error {
	nesting := r.nesting
	err := r.Try(f)
	if r.nesting = nesting; err == nil || errors.Is(err, object.ErrUnknown) {
		return err
	}
	r.metEmptyGenerator = errors.Is(err, object.ErrEmptyGenerator)
	return &parse.Error{Offset: r.at, Message: err.Error()}
}

// Value computes an expression that was parsed from text. What it makes is placed at at. An error is a [parse.Error].
func (r *Run) Value(text string, n parse.Node, at diag.Position) (value.Value, error) {
	return r.strict(text, n, func(v object.Value) value.Value { return r.Export(v, at) })
}

// Text is [Run.Value] for an expression that is a part of a longer text.
func (r *Run) Text(text string, n parse.Node) (value.Value, error) {
	return r.strict(text, n, func(v object.Value) value.Value { return value.Text(r.Str(v)) })
}

func (r *Run) strict(text string, n parse.Node, convert func(object.Value) value.Value) (result value.Value, err error) {
	f := &frame{source: &Source{File: &parse.File{Source: text}}}
	r.Sensitive, r.skipped = false, false
	err = r.try(func() {
		v := r.eval(f, n)
		// Null means unset, and a field must not go unmanaged because a guard held.
		if r.mark(f, n.Where().Start); v.Kind == object.Null && v.Text != "" {
			object.Fail("cannot use %s: its command did not run (test executed in a when)", v.Text)
		}
		result = convert(v)
	})
	if unknown := errors.Is(err, object.ErrUnknown); unknown || err == nil && r.skipped {
		uses := findUses(f.source, r.Dialect, n)
		if err = r.check(uses, unknown); unknown {
			err = cmp.Or(err, r.checkSpelling(uses, n))
			result, r.Sensitive = value.Value{Kind: value.Unknown}, r.Sensitive || r.namesSensitive(uses)
		}
	}
	if err != nil {
		result = value.Value{}
	}
	result.Sensitive = result.Sensitive || r.Sensitive
	return result, err
}

// Template is a template of the Jinja or the Ansible dialect, with every file that it may reach.
// Nothing changes it, so hosts may share it.
type Template struct {
	dialect object.Dialect
	main    *Source
	// sources holds main and the others.
	sources []*Source
	uses    *uses
	// changeable holds the vars that the template gets a copy of, which it may change.
	changeable map[string]bool
}

// NewTemplate returns the template of the first source, which may reach the others.
func NewTemplate(dialect object.Dialect, main *Source, others []*Source) *Template {
	t := &Template{dialect: dialect, main: main, sources: append([]*Source{main}, others...), uses: findUses(main, dialect, main.Body)}
	for _, other := range others {
		t.uses.include(other)
	}
	t.uses.dropRepeats()
	t.changeable = t.changeableNames()
	return t
}

// Render returns a String, or Unknown after checking all that can be checked. Either is sensitive if the
// template names anything sensitive, whichever branches it takes, and so is the value beside an error.
func (t *Template) Render(s Scope) (value.Value, error) {
	r := t.newRun(s)
	result, err := t.render(r)
	if !r.metEmptyGenerator {
		return result, err
	}
	// Jinja takes an empty select for true, and its author for false. Often the file is the same either way.
	var both [2]value.Value
	for i := range both {
		r = t.newRun(s)
		r.EmptyGenerator = new(i == 0)
		both[i], _ = t.render(r)
	}
	result.Sensitive = result.Sensitive || both[0].Sensitive || both[1].Sensitive
	switch {
	case both[0].Kind == value.Unknown || both[1].Kind == value.Unknown:
		result.Kind, err = value.Unknown, nil
	case both[0].Kind == value.String && both[1].Kind == value.String && both[0].Text == both[1].Text:
		result.Kind, result.Text, err = value.String, both[0].Text, nil
	}
	return result, err
}

func (t *Template) newRun(s Scope) *Run {
	r := &Run{scope: s, out: &object.Buffer{}, globals: map[string]object.Value{}, modules: map[*Source]*module{}, changeable: t.changeable}
	r.Dialect = t.dialect
	r.Sensitive = r.namesSensitive(t.uses)
	return r
}

func (t *Template) render(r *Run) (result value.Value, err error) {
	err = r.try(func() { r.render(t.main, &context{}) })
	unknown := errors.Is(err, object.ErrUnknown)
	if err == nil || unknown {
		err = r.check(t.uses, unknown)
	}
	if fault, ok := errors.AsType[*parse.Error](err); ok {
		return value.Value{Sensitive: r.Sensitive}, r.source.Errorf(fault.Offset, "%s", fault.Message)
	}
	if result = value.Text(r.out.String()); unknown {
		result = value.Value{Kind: value.Unknown}
	}
	result.Sensitive = r.Sensitive
	return result, nil
}
