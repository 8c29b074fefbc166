package template

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// jinjaTag matches a closed {% %}, but not the %{%Y}t of a log format.
var jinjaTag = regexp.MustCompile(`(?s)(?:^|[^%])(\{%[-+]?\s*[a-z]+[\s(%+-](?:.*?%)?\})`)

// simple is a template of the default engine, which has {{ }} only.
type simple struct {
	file, source string
	text         expr.Text
	refs         []expr.Reference
}

func compileSimple(file, source string) (compiled, error) {
	t := &simple{file: file, source: source}
	if tag := jinjaTag.FindStringSubmatchIndex(source); tag != nil {
		return nil, diag.Errorf(t.at(tag[2]), "the default engine has no {%% %%} tags: set engine: jinja")
	}
	text, err := expr.ParseText(source)
	if err != nil {
		return nil, t.place(err)
	}
	t.text, t.refs = text, text.References()
	return t, nil
}

func (t *simple) references() []expr.Reference { return t.refs }

func (t *simple) render(s expr.Scope) (value.Value, error) {
	v, err := t.text.Render(s)
	return v, t.place(err)
}

func (t *simple) place(err error) error {
	if fault, ok := errors.AsType[*expr.Error](err); ok {
		return diag.Errorf(t.at(fault.Offset), "%s", fault.Message)
	}
	return err
}

func (t *simple) at(offset int) diag.Position {
	before := t.source[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return diag.Position{File: t.file, Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(line) + 1}
}
