package file

import (
	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Template is the type template.
var Template = kind.Kind{Name: "template", Functions: []string{"file.managed"}, New: newTemplate}

func newTemplate(function string) kind.Spec {
	if function != "" {
		return &inlineTemplate{}
	}
	return &templateSpec{}
}

type templateSpec struct {
	fileFields
	parentage
	Source string      `field:"source,source" doc:"The template, relative to the recipe."`
	Vars   value.Value `field:"vars,secret" doc:"Values that the template sees as template.NAME."`
	Engine string      `field:"engine,public" enum:"default,jinja,ansible" doc:"The template language. The default has {{ }} only, and ansible renders a role's template unedited."`
}

// inlineTemplate is file.managed, which may hold its template itself.
type inlineTemplate struct {
	templateSpec
	Content string `field:"content,secret" doc:"The text of the template."`
}

// Check implements [kind.Spec].
func (t *templateSpec) Check(with value.Value) error {
	if vars, _ := with.Get("vars"); vars.Kind != value.Null && vars.Kind != value.Map && vars.Kind != value.Unknown {
		return diag.Errorf(vars.At, "vars must be a map, not %s", vars.Describe())
	}
	if !with.Has("content") {
		return t.Needs(with, "a template", "source")
	}
	return kind.Exclusive(with, "content", "source")
}

// Observe implements [kind.Spec].
func (t *templateSpec) Observe(q *host.Query) { t.observe(q, true) }

// Template implements [kind.Templated].
func (t *templateSpec) Template() kind.Template {
	return kind.Template{Source: t.Source, Engine: t.Engine, Vars: t.Vars}
}

// Template implements [kind.Templated].
func (t *inlineTemplate) Template() kind.Template {
	return kind.Template{Source: t.Source, Text: t.Content, Engine: t.Engine, Vars: t.Vars}
}

// Bind implements [kind.Spec].
func (t *templateSpec) Bind(in kind.Inputs) (kind.Resource, error) {
	return t.render(in, t.Template())
}

// Bind implements [kind.Spec].
func (t *inlineTemplate) Bind(in kind.Inputs) (kind.Resource, error) {
	return t.render(in, t.Template())
}

func (t *templateSpec) render(in kind.Inputs, template kind.Template) (kind.Resource, error) {
	r := regular{fileFields: t.fileFields, parents: t.Parents}
	if t.Absent() {
		return r, nil
	}
	text, err := in.Render(template)
	r.content, r.sensitive = new(change.Bytes([]byte(text))), in.Sensitive()
	return r, err
}
