package schema

import (
	"encoding/json"
	"os"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/sinter/sinter/pkg/internal/fleet/inventory"
	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/bundle"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
)

// agree checks that the schema and Sinter's own loader both give each file its expected verdict.
func agree(t *testing.T, name string, load func(path string) error, files map[string]bool) {
	t.Chdir(t.TempDir())
	check := checker(t, name)
	for text, valid := range files {
		var doc any
		if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
			t.Fatal(err)
		}
		asJSON, err := json.Marshal(doc)
		if err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile("f.yaml", []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if bySchema, byLoader := check(asJSON), load("f.yaml"); (bySchema == nil) != valid || (byLoader == nil) != valid {
			t.Errorf("%s\nschema: %v\nloader: %v", text, bySchema, byLoader)
		}
	}
}

func decodeInto[T any](path string) error {
	doc, err := document.Load(path)
	if err != nil {
		return err
	}
	return field.Decode("the file", doc, new(T))
}

func TestRecipeSchemaAgreesWithTheLoader(t *testing.T) {
	load := func(path string) error {
		var files document.Files
		r, err := recipe.Load(&files, path)
		if err == nil {
			_, err = model.Expand(r, nil)
		}
		return err
	}
	one := func(resource string) string {
		return "{version: 1, vars: {state: absent, n: 5, all: [a]}, resources: [{id: r, " + resource + "}]}"
	}
	agree(t, "recipe", load, map[string]bool{
		`{version: 1, vars: {a: {value: 1, sensitive: yes}, b: {any: map}}, resources: null}`:                   true,
		`{version: 1, targets: {groups: [web]}, backup: {paths: [/etc]}}`:                                       true,
		`{version: 1, handlers: [{id: h, service: nginx, action: reload, check: {program: /bin/true}}]}`:        true,
		one(`type: file, when: true, with: {path: /a, content: 5, mode: 644, owner: 0, parents: "true"}`):       true,
		one(`type: file, with: {path: /a, content: x, validate: {program: /bin/true, args: ["{{ staged }}"]}}`): true,
		one(`type: directory, with: {path: /a, state: "{{ vars.state }}", owner: null}`):                        true,
		one(`type: link, with: {path: /a, target: b, force: true}`):                                             true,
		one(`type: command, with: {program: /bin/true, args: [1], env: {A: b}, success_codes: [0, "1"]}`):       true,
		one(`type: command, with: {program: /bin/true, timeout_seconds: "{{ vars.n }}", changed_when: false}`):  true,
		one(`type: package, loop: "{{ vars.all }}", with: {name: "x{{ item }}", state: present}`):               true,
		one(`type: service, with: {name: nginx, enabled: on}`):                                                  true,
		one(`type: user, with: {name: app, uid: 900, groups: [adm]}`):                                           true,
		one(`type: group, with: {name: app, system: true}`):                                                     true,

		`{resources: []}`:                           false,
		`{version: 2}`:                              false,
		`{version: 1, resorces: []}`:                false,
		`{version: 1, vars: {a: null}}`:             false,
		`{version: 1, vars: {a: {value: 1, b: 2}}}`: false,
		`{version: 1, handlers: [{id: h, service: nginx, action: stop}]}`:    false,
		one(`type: fiel, with: {path: /a}`):                                  false,
		one(`type: file, with: {content: x}`):                                false,
		one(`type: file, with: {path: /a, state: gone}`):                     false,
		one(`type: file, with: {path: /a, parents: maybe}`):                  false,
		one(`type: link, with: {path: /a, target: b, mode: 644}`):            false,
		one(`type: package, with: {name: hello}`):                            false,
		one(`type: command, with: {program: /bin/true, timeout_seconds: 0}`): false,
		one(`type: command, with: {program: /bin/true, args: x}`):            false,
	})
}

func TestInventorySchemaAgreesWithTheLoader(t *testing.T) {
	agree(t, "inventory", decodeInto[inventory.File], map[string]bool{
		`{hosts: {a: null, b: {port: "22", vars: {x: [1]}}}, groups: {g: {hosts: [a]}}}`: true,

		`{groups: {}}`:                false,
		`{hosts: {a: {port: 70000}}}`: false,
		`{hosts: {a: {adress: x}}}`:   false,
	})
}

func TestBundleSchemaAgreesWithTheLoader(t *testing.T) {
	agree(t, "bundle", decodeInto[bundle.File], map[string]bool{
		`{version: 1, name: all, recipes: [a.yaml]}`: true,
		`{version: 2, recipes: [a.yaml]}`:            false,
		`{version: 1, recipes: a.yaml}`:              false,
	})
}
