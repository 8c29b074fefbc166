package schema

import (
	"cmp"
	"os"
	"testing"

	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
)

func TestRecipeSchemaKnowsComponentsInputsAndTags(t *testing.T) {
	load := func(path string) error {
		var files document.Files
		err := os.WriteFile("c.yaml", []byte("{version: 1, inputs: {x: {type: list, default: []}}}"), 0o600)
		r, loadErr := recipe.Load(&files, path)
		if err = cmp.Or(err, loadErr); err == nil {
			_, err = model.Expand(r, nil)
		}
		return err
	}
	agree(t, "recipe", load, map[string]bool{
		"{version: 1, inputs: {a: {type: number, default: 1, choices: [1, 2], description: x, sensitive: no}}}": true,
		"{version: 1, computed: {a: '{{ 1 + 1 }}', b: [1]}}":                                                    true,
		"{version: 1, resources: [{id: u, use: c.yaml}]}":                                                       true,
		"{version: 1, resources: [{id: u, use: c.yaml, with: {x: [1]}, loop: [1], when: true, tags: [t]}]}":     true,
		"{version: 1, resources: [{id: r, type: file, with: {path: /a}, tags: [t]}]}":                           true,

		"{version: 1, inputs: {a: {default: 1}}}":                                       false,
		"{version: 1, inputs: {a: {type: integer}}}":                                    false,
		"{version: 1, inputs: {a: }}":                                                   false,
		"{version: 1, computed: {a: }}":                                                 false,
		"{version: 1, resources: [{id: u}]}":                                            false,
		"{version: 1, resources: [{id: u, use: c.yaml, with: [x]}]}":                    false,
		"{version: 1, resources: [{id: u, use: c.yaml, type: file, with: {path: /a}}]}": false,
		"{version: 1, resources: [{id: r, type: file, with: {path: /a}, tags: t}]}":     false,
	})
}
