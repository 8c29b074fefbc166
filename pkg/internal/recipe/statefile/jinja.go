package statefile

import (
	"errors"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

const noJinja = `Jinja is not supported in a state file itself: move it into a file with template: jinja, or write \{{ or \{% for those characters`

// jinja matches what Salt would have rendered, but neither Docker's {{.State}} nor Apache's %{%Y}t.
var (
	jinja    = lazy.Regexp(`(?s)(^|[^\\])\{\{-?\s*[\pL\d_"'(\[].*\}\}|(^|[^\\%])\{%[-+]?\s*[a-z]+[\s(%+-](.*%)?\}`)
	unescape = strings.NewReplacer(`\{{`, "{{", `\{%`, "{%")
)

// literal refuses Jinja in the text of v, which would otherwise reach a host unrendered, and removes escapes.
func (l *loader) literal(v value.Value) value.Value {
	if strings.Contains(v.Text, "{") {
		if jinja().MatchString(v.Text) {
			l.report(diag.Errorf(v.At, "%s", noJinja))
		}
		v.Text = unescape.Replace(v.Text)
	}
	v.Items, v.Fields = slices.Clone(v.Items), slices.Clone(v.Fields)
	for i, item := range v.Items {
		v.Items[i] = l.literal(item)
	}
	for i, f := range v.Fields {
		v.Fields[i].Name, v.Fields[i].Value = l.literal(text(f.Name, f.At)).Text, l.literal(f.Value)
	}
	return v
}

// explainJinja replaces the advice to quote {{ }}, which would not help here.
func explainJinja(err error) error {
	var all []error
	for _, p := range diag.Problems(err) {
		if p.Message == document.UnquotedBraces {
			p.Message = noJinja
		}
		all = append(all, &p)
	}
	return errors.Join(all...)
}
