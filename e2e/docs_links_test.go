package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sinter/sinter/e2e/harness"
)

var (
	docsCode    = regexp.MustCompile("`[^`\n]*`")
	docsLink    = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	docsHeading = regexp.MustCompile(`(?m)^#+ (.+)$`)
	docsDropped = regexp.MustCompile(`[^\pL\pN _-]`)
	// Outside Markdown, a comment names a page by its path from the top of the checkout.
	docsMention = regexp.MustCompile(`\bdocs/[\w/-]+\.md(#[\w-]+)?`)
)

func TestEveryLinkInTheManualAndTheExamplesResolves(t *testing.T) {
	t.Parallel()
	for _, problem := range docsBrokenLinks(t, os.DirFS(harness.Checkout()), "README.md", "e2e/README.md", "docs", "examples") {
		t.Error(problem)
	}
}

func TestABrokenLinkIsFound(t *testing.T) {
	t.Parallel()
	got := docsBrokenLinks(t, fstest.MapFS{
		"docs/a.md":   {Data: []byte("# `Two` words\n```\n# code\n[x](code.md)\n```\n[a](#two-words) [b](#code) [c](../docs/b.md) [d](https://example.org) `[e](e.md)`")},
		"docs/a.yaml": {Data: []byte("# See docs/a.md and docs/c.md.")},
	}, "docs")
	if want := []string{"docs/a.md: #code", "docs/a.md: ../docs/b.md", "docs/a.yaml: docs/c.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// docsBrokenLinks lists the relative links, in the files below the roots, that lead to no file or no heading.
func docsBrokenLinks(t *testing.T, tree fs.FS, roots ...string) (broken []string) {
	visit := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(tree, name)
		folder, links := ".", []string(nil)
		if path.Ext(name) == ".md" {
			folder = path.Dir(name)
			for _, link := range docsLink.FindAllSubmatch(docsCode.ReplaceAll(docsBlock.ReplaceAll(text, nil), nil), -1) {
				links = append(links, string(link[1]))
			}
		} else {
			links = docsMention.FindAllString(string(text), -1)
		}
		for _, link := range links {
			file, anchor, _ := strings.Cut(link, "#")
			target := name
			if file != "" {
				target = path.Join(folder, file)
			}
			if !strings.Contains(file, ":") && !docsHas(tree, target, anchor) {
				broken = append(broken, fmt.Sprintf("%s: %s", name, link))
			}
		}
		return err
	}
	for _, root := range roots {
		if err := fs.WalkDir(tree, root, visit); err != nil {
			t.Fatal(err)
		}
	}
	return broken
}

// docsHas reports whether a file exists and, given an anchor, has a heading to which GitHub gives that anchor.
func docsHas(tree fs.FS, name, anchor string) bool {
	if anchor == "" {
		_, err := fs.Stat(tree, name)
		return err == nil
	}
	text, _ := fs.ReadFile(tree, name)
	return slices.ContainsFunc(docsHeading.FindAllSubmatch(docsBlock.ReplaceAll(text, nil), -1), func(heading [][]byte) bool {
		return strings.ReplaceAll(docsDropped.ReplaceAllString(strings.ToLower(string(heading[1])), ""), " ", "-") == anchor
	})
}
