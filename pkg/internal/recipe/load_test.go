package recipe_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
)

// load writes files into a new working directory, where "same" is a link to it, and loads r.yaml.
func load(t *testing.T, files map[string]string) (*model.Recipe, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.Symlink(".", "same"); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	r, err := recipe.Load(new(document.Files), "r.yaml")
	if err != nil {
		return nil, err
	}
	return r, r.Problems
}

func part(id, includes string) string {
	return fmt.Sprintf("version: 1\ninclude: [%s]\nbackup: {paths: [/%s]}\nresources: [{id: %[2]s, type: file, with: {path: /%[2]s}}]\n", includes, id)
}

func TestIncludesComeFirstDepthFirstAndOnce(t *testing.T) {
	r, err := load(t, map[string]string{
		"r.yaml":     part("r", "sub/a.yaml, b.toml, same/c.yaml"),
		"sub/a.yaml": part("a", "../c.yaml"),
		"b.toml":     "version = 1\n[[resources]]\nid = 'b'\ntype = 'file'\nwith = {path = '/b'}\n",
		"c.yaml":     part("c", ""),
	})
	if err != nil {
		t.Fatal(err)
	}
	var got string
	for _, declared := range r.Resources {
		got += declared.ID.Text
	}
	for _, path := range r.Backup {
		got += path.Text
	}
	if got != "cabr/c/a/r" || r.Name != "r" {
		t.Errorf("%s holds %s", r.Name, got)
	}
}

func TestAnIncludeThatLeavesALinkedFolderFindsWhatAShellWould(t *testing.T) {
	if _, err := load(t, map[string]string{"real/app/a.yaml": part("a", "../c.yaml"), "real/c.yaml": part("c", ""), "r.yaml": part("r", "")}); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("real/app", "app"); err != nil {
		t.Fatal(err)
	}
	r, err := recipe.Load(new(document.Files), "app/a.yaml")
	if err != nil || r.Problems != nil || len(r.Resources) != 2 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestVarsHaveAShortAndALongForm(t *testing.T) {
	r, err := load(t, map[string]string{"r.yaml": "version: 1\ntargets: null\nvars: {a: 1, m: {k: v}, x/y: {value: 2, sensitive: yes}, s: {secret: s.age}}"})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, v := range r.Vars {
		got = append(got, fmt.Sprint(v.Pointer, " ", v.Value.Kind, " ", v.Sensitive, v.Secret.Text))
	}
	if want := "/vars/a a number false|/vars/m a map false|/vars/x~1y/value a number true|/vars/s/value null falses.age"; strings.Join(got, "|") != want || r.Targets != nil {
		t.Errorf("got %q and targets %v", got, r.Targets)
	}
}

func TestFaultsOfStructure(t *testing.T) {
	deep := map[string]string{"r.yaml": part("r", "0.yaml")}
	for i := range 70 {
		deep[fmt.Sprint(i, ".yaml")] = part("x", fmt.Sprint(i+1, ".yaml"))
	}
	for want, files := range map[string]map[string]string{
		"the file is empty":                           {"r.yaml": "# nothing\n"},
		"Ansible playbook":                            {"r.yaml": "- hosts: all\n  tasks: []\n"},
		"must be a map":                               {"r.yaml": "hello"},
		`needs the field "version"`:                   {"r.yaml": "resources: []"},
		"reads only version 1":                        {"r.yaml": "version: 2"},
		`did you mean "resources"`:                    {"r.yaml": "version: 1\nresource: []"},
		"resources must be a list":                    {"r.yaml": "version: 1\nresources: {a: b}"},
		"a resource must be a map":                    {"r.yaml": "version: 1\nresources: [a]"},
		`did you mean "groups"`:                       {"r.yaml": "version: 1\ntargets: {group: [a]}"},
		"sensitive: true but no value":                {"r.yaml": "version: 1\nvars: {a: {vaule: x, sensitive: true}}"},
		"r.yaml:2:11: cannot read a.yaml":             {"r.yaml": part("r", "a.yaml")},
		"this is a bundle":                            {"r.yaml": part("r", "a.yaml"), "a.yaml": "version: 1\nrecipes: []"},
		"an included file cannot have targets":        {"r.yaml": part("r", "a.yaml"), "a.yaml": "version: 1\ntargets: {}"},
		"include cycle: r.yaml -> a.yaml -> same/r.y": {"r.yaml": part("r", "a.yaml"), "a.yaml": part("a", "same/r.yaml")},
		"nested more than 64 deep":                    deep,
	} {
		t.Run(want, func(t *testing.T) {
			if _, err := load(t, files); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}
