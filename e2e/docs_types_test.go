package e2e

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

// docsTypePages share one host. Packages come last, since their example removes the editor that a setting's replaces.
var docsTypePages = []string{"files.md", "trees.md", "commands.md", "services.md", "accounts.md", "settings.md", "packages.md"}

// docsEntry is what the manual has under the heading of one type.
type docsEntry struct{ page, name, text string }

func docsEntries(w *harness.Workspace, types []string) (entries []docsEntry) {
	for _, page := range docsTypePages {
		for _, section := range strings.Split(w.Read(filepath.Join(harness.Checkout(), "docs", page)), "\n## ") {
			if name, text, _ := strings.Cut(section, "\n"); slices.Contains(types, name) {
				entries = append(entries, docsEntry{page, name, text})
			}
		}
	}
	return entries
}

// docsTypes asks the built program which types there are.
func docsTypes(w *harness.Workspace) []string {
	var schema struct {
		Properties struct {
			Resources struct {
				Items struct {
					Properties struct{ Type struct{ Enum []string } }
				}
			}
		}
	}
	w.Sinter("schema", "recipe").Want(0).Decode(&schema)
	return schema.Properties.Resources.Items.Properties.Type.Enum
}

func TestEveryTypeHasAnEntryThatOpensWithAnExample(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	types := docsTypes(w)
	entries := docsEntries(w, types)
	if len(entries) != len(types) || len(types) == 0 {
		t.Errorf("there are %d entries for the types %v", len(entries), types)
	}
	index := w.Read(filepath.Join(harness.Checkout(), "docs/types.md"))
	for _, e := range entries {
		// One line may introduce the example.
		if !regexp.MustCompile("\\A\n(.+\n\n)?```yaml\n# .+\\.yaml\n[^`]*type: " + e.name + `\b`).MatchString(e.text) {
			t.Errorf("in %s, %s does not open with a recipe of that type", e.page, e.name)
		}
		if link := "(" + e.page + "#" + e.name + ")"; !strings.Contains(index, link) {
			t.Errorf("types.md lacks the link %s", link)
		}
	}
}

func TestTheExampleOfEveryTypeConverges(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	w.Host()
	for _, e := range docsEntries(w, docsTypes(w)) {
		if e.name == "repository" {
			continue // TestAptInstallsFromASignedRepositoryInTheRunThatAddsIt runs it, with a server
		}
		var files []string
		for _, block := range docsBlock.FindAllStringSubmatch(e.text, -1) {
			if name := docsFileName.FindStringSubmatch(block[2]); name != nil {
				files = append(files, w.Write(name[1], block[2]))
			}
		}
		if files == nil {
			t.Fatalf("%s has no example", e.name)
		}
		applied := w.Sinter("apply", files[0], "--host", "lab1", "--sudo").Want(0).Stdout
		if !regexp.MustCompile(`(?m)^CHANGED .*\[` + e.name + `\]`).MatchString(applied) {
			t.Errorf("the example of %s changes nothing of that type:\n%s", e.name, applied)
		}
		w.Sinter("audit", files[0], "--host", "lab1", "--sudo", "--run-checks").Want(0).Says("not_auditable=0")
	}
}
