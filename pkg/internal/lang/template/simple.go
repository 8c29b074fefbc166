package template

import (
	"errors"
	"regexp"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/eval"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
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

func compileSimple(file, source string) (engine, error) {
	if strings.Contains(source, "{%") {
		if tag := jinjaTag.FindStringSubmatchIndex(source); tag != nil {
			return nil, diag.Errorf(eval.Position(file, source, tag[2]), "the default engine has no {%% %%} tags: set engine: jinja, or engine: ansible for a role's template")
		}
	}
	text, err := expr.ParseText(source)
	if err != nil {
		return nil, place(file, source, err)
	}
	return &simple{file, source, text, text.References()}, nil
}

func (t *simple) references(value.Value) []expr.Reference { return t.refs }

func (t *simple) render(s expr.Scope) (value.Value, error) {
	v, err := t.text.Render(s)
	return v, place(t.file, t.source, err)
}

// place gives an error at an offset its file, line and column.
func place(file, source string, err error) error {
	if fault, ok := errors.AsType[*parse.Error](err); ok {
		return diag.Errorf(eval.Position(file, source, fault.Offset), "%s", fault.Message)
	}
	return err
}
