// Package template owns template files: reading them and those they include, once for all hosts, and rendering them with one of three engines.
package template

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"sync"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Template is a text to render on the controller.
type Template struct {
	// Source is its file. Without one, Text is the template.
	Source, Text, Engine string
	Vars                 value.Value
}

// Render returns a String, or Unknown after checking all that can be checked.
// Root is the folder whose files the template may include.
func Render(t Template, root string, s expr.Scope) (value.Value, error) {
	c, err := compile(t, root)
	if err != nil {
		return value.Value{}, err
	}
	return c.render(t.within(s))
}

func (t Template) within(s expr.Scope) expr.Scope {
	if t.Vars.Kind != value.Null {
		s.Template = t.Vars
	}
	return s
}

// References lists what a template, and all that it includes, may refer to.
func References(t Template, root string) ([]expr.Reference, error) {
	c, err := compile(t, root)
	if err != nil {
		return nil, err
	}
	return c.references(t.Vars), nil
}

// Files returns the digests of a template's source and of all that it includes, as they were parsed.
func Files(t Template, root string) (map[string]string, error) {
	c, err := compile(t, root)
	return c.digests, err
}

// Warnings lists what renders, but most likely not as its author meant.
func Warnings(t Template, root string, s expr.Scope) []diag.Problem {
	c, _ := compile(t, root) // Render reports the error
	if j, ok := c.engine.(*jinja); ok {
		return j.warnings(t.within(s))
	}
	return nil
}

// engine is a parsed template. Nothing changes it, so hosts may share it.
type engine interface {
	render(expr.Scope) (value.Value, error)
	references(own value.Value) []expr.Reference
}

type compiled struct {
	engine
	digests digests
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

var dialects = map[string]object.Dialect{"jinja": object.Jinja, "ansible": object.Ansible}

func (k cacheKey) compile() (c compiled, err error) {
	c.digests = digests{}
	if k.source != "" {
		if k.text, err = c.digests.read(k.source); err != nil {
			return c, err
		}
	}
	if dialect, ok := dialects[k.engine]; ok {
		c.engine, err = compileJinja(dialect, k.source, k.text, k.root, c.digests)
	} else {
		c.engine, err = compileSimple(k.source, k.text)
	}
	return c, err
}

// digests has the SHA-256 of each file that has been read.
type digests map[string]string

func (d digests) read(path string) (string, error) {
	data, err := document.Read(path)
	if err == nil {
		d[path] = fmt.Sprintf("%x", sha256.Sum256(data))
		data, err = io.ReadAll(text.Decode(bytes.NewReader(data)))
	}
	return string(data), err
}
