package model_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
)

func TestASelectionBringsWhatItDependsOn(t *testing.T) {
	f := newFolder(t)
	f.component("site.yaml", site)
	f.write("r.yaml", `version: 1
resources:
- {id: pkg, type: command, with: {program: /a, register: r}, tags: [slow]}
- {id: shop, use: site.yaml, with: {domain: shop}, depends_on: [pkg], tags: [web]}
- {id: extra, use: site.yaml, loop: [a, b], with: {domain: "{{ item }}"}, tags: [web, "site-{{ item }}"]}
- {id: warm, type: command, with: {program: /a}, on_change: [shop], tags: [cache]}
- {id: reader, type: command, with: {program: /a, args: ["{{ registers.r.stdout }}"]}, depends_on: [pkg]}
- {id: none, type: command, with: {program: /a}, loop: [], tags: [rare]}`)
	run := func(options string) (*model.Program, error) {
		words := map[string][]string{}
		for option := range strings.FieldsSeq(options) {
			name, list, _ := strings.Cut(option, "=")
			words[name] = append(words[name], list)
		}
		r, err := recipe.Load(new(document.Files), "r.yaml")
		f.must(err)
		if r.Selection, err = model.NewSelection(words["tags"], words["skip"], words["only"]); err != nil {
			return nil, err
		}
		x, err := model.Expand(r, nil)
		if err = cmp.Or(err, r.Selection.Check()); err != nil {
			return nil, err
		}
		return f.compile(x.Records(execution)), nil
	}
	for options, want := range map[string]string{
		"tags=cache":             "pkg shop/www shop/conf warm",
		"tags=cache skip=web":    "warm",
		"tags=site-b,rare":       "extra[1]/www extra[1]/conf",
		"only=shop/* skip=slow":  "shop/www shop/conf",
		"only=extra[1]":          "extra[1]/www extra[1]/conf",
		"only=extra/www":         "extra[0]/www extra[1]/www",
		"only=*/www tags=site-a": "extra[0]/www",
		"skip=slow":              `--skip-tags leaves out "pkg", but "reader" needs its register "r"`,
		"tags=wbe":               `--tags: no resource has the tag "wbe" (did you mean "web"?)`,
		"only=shpo/*":            `(did you mean "shop"?)`,
		"tags=web,":              "empty name",
		"tags=cache only=reader": "leave no resource",
	} {
		p, err := run(options)
		if err != nil {
			f.contains(err.Error(), want)
			continue
		}
		f.equal(labels(p), want)
		f.equal(strings.Join(p.Named, " "), "/srv /srv/a /srv/b /srv/shop")
	}
	p, err := run("tags=cache skip=web")
	if f.must(err); !p.Nodes[0].OnChange || len(p.Handlers) > 0 {
		t.Error("with nothing to wait for, warm must not run, nor any handler")
	}
	p, err = run("only=shop")
	f.must(err)
	f.equal(strings.Join(node(p, "shop/conf").Owes, " "), "warm")
}
