package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

// A block of the manual is a file when its first line is a comment that names one.
var (
	docsBlock    = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")
	docsFileName = regexp.MustCompile(`\A# ([\w./-]+\.\w+)\s`)
	docsRecipe   = regexp.MustCompile(`(?m)^(resources:|\[\[resources\]\])`)
	docsHosts    = regexp.MustCompile(`(?m)^hosts:`)
	docsSource   = regexp.MustCompile(`\bsource(?::| =) "?([\w./-]+)["\s,}]`)
	docsPacking  = regexp.MustCompile(`(?m)^\$ (echo .* && tar czf .*)$`)
	docsInclude  = regexp.MustCompile(`(?m)^include: \[([\w./-]+\.yaml)\]`)
	docsKey      = regexp.MustCompile(`\bkey: ([\w./-]+\.asc)\b`)
	docsSecret   = regexp.MustCompile(`\bsecret(?::| =) "?([\w./-]+)["\s,}]`)
)

func TestEveryRecipeInTheManualValidates(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob(filepath.Join(harness.Checkout(), "docs/*.md"))
	guides, _ := filepath.Glob(filepath.Join(harness.Checkout(), "docs/guides/*.md"))
	for _, page := range slices.Concat(pages, guides, []string{filepath.Join(harness.Checkout(), "README.md")}) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			docsValidate(t, string(text))
		})
	}
}

func docsValidate(t *testing.T, page string) {
	type file struct{ name, text string }
	var files []file
	w := harness.New(t)
	for _, block := range docsBlock.FindAllStringSubmatch(page, -1) {
		language, text := block[1], block[2]
		if name := docsFileName.FindStringSubmatch(text); name != nil {
			files = append(files, file{name[1], text})
			// All are written first, since a recipe may include one that the page shows later.
			w.Write(name[1], text)
		} else if language == "yaml" && strings.Contains(text, "version: 1") && docsRecipe.MatchString(text) {
			files = append(files, file{"unnamed.yaml", text})
		}
	}
	if files != nil {
		for _, packing := range docsPacking.FindAllStringSubmatch(page, -1) {
			w.Sh(packing[1]).Want(0)
		}
	}
	for _, f := range files {
		// A page may show one file at several stages.
		w.Write(f.name, f.text)
		switch ending := filepath.Ext(f.name); {
		case docsHosts.MatchString(f.text):
			// Resolving reads an inventory and contacts no host. Its first host is as good as any.
			first := regexp.MustCompile(`(?m)^hosts:.*\n\s+([\w.-]+):`).FindStringSubmatch(f.text)
			if first == nil {
				t.Fatalf("cannot find a host in %s", f.name)
			}
			probe := w.Write("probe.yaml", "version: 1\ntargets: {hosts: ["+first[1]+"]}\n")
			w.Run(w.Command("sinter-resolve", probe, "--inventory", f.name)).Want(0)
		case ending == ".yaml" || ending == ".sls" || ending == ".toml":
			docsSupply(t, w, f.name, f.text)
			w.Sinter("validate", f.name).Want(0)
		}
	}
}

// docsSupply makes the sources, includes, keys and secrets that a recipe names and its page does not show.
func docsSupply(t *testing.T, w *harness.Workspace, name, recipe string) {
	missing := func(pattern *regexp.Regexp) (paths []string) {
		for _, use := range pattern.FindAllStringSubmatch(recipe, -1) {
			path := w.Path(filepath.Join(filepath.Dir(name), use[1]))
			if _, err := os.Stat(path); err != nil {
				paths = append(paths, w.Write(path, "text\n"))
			}
		}
		return paths
	}
	missing(docsSource)
	for _, path := range missing(docsInclude) {
		w.Write(path, "version: 1\n")
	}
	for _, path := range missing(docsKey) {
		w.Write(path, w.Read(filepath.Join(harness.Checkout(), "e2e/testdata/repository-key.asc")))
	}
	for _, path := range missing(docsSecret) {
		harness.Need(t, "age")
		w.Run(w.Command("sh", "-c", `echo text | age -r "$(age-keygen | age-keygen -y)" >"$0"`, path)).Want(0)
	}
}
