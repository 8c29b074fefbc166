// Package template owns rendering templates on the controller, with the
// default engine or with Jinja.
//
// A template is sensitive if it names anything sensitive, and unknown if it
// names anything unknown, whichever branches it then takes.
package template

import (
	"sync"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Render returns a String, or Unknown after checking all that can be checked.
// Root is the folder whose files a Jinja template may include.
func Render(t Template, root string, s expr.Scope) (value.Value, error) {
	c, err := compile(t, root)
	if err != nil {
		return value.Value{}, err
	}
	if t.Vars.Kind != value.Null {
		s.Template = t.Vars
	}
	return c.render(s)
}

// References lists what a template, and all that it includes, may refer to.
func References(t Template, root string) ([]expr.Reference, error) {
	c, err := compile(t, root)
	if err != nil {
		return nil, err
	}
	return c.references(), nil
}

// compiled is a parsed template. Nothing changes it, so hosts may share it.
type compiled interface {
	render(expr.Scope) (value.Value, error)
	references() []expr.Reference
}

type cacheKey struct{ source, text, engine, root string }

// cache also makes every host of a run see the same text, should the file change meanwhile.
var cache sync.Map // cacheKey → func() (compiled, error)

func compile(t Template, root string) (compiled, error) {
	key := cacheKey{t.Source, t.Text, t.Engine, root}
	once, ok := cache.Load(key)
	if !ok {
		once, _ = cache.LoadOrStore(key, sync.OnceValues(key.compile))
	}
	return once.(func() (compiled, error))()
}

func (k cacheKey) compile() (c compiled, err error) {
	digests := map[string]string{}
	if k.source != "" {
		if k.text, err = read(k.source, digests); err != nil {
			return nil, err
		}
	}
	if k.engine == "jinja" {
		c, err = compileJinja(k.source, k.text, k.root, digests)
	} else {
		c, err = compileSimple(k.source, k.text)
	}
	return withFiles{c, digests}, err
}

// Template is a text to render on the controller.
type Template struct {
	// Source is its file. Without one, Text is the template.
	Source, Text, Engine string
	Vars                 value.Value
}
