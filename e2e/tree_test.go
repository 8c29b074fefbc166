package e2e

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

var treeNames = []string{"a", "a.b", "a b", "-rf", "new\nline\n", "caf\xe9", `*\[$x'"`, ".hidden", strings.Repeat("n", 200)}

// growTree fills a new directory at random. Trees from the same names differ in every way: in type, content, mode and presence.
func growTree(t *testing.T, random *rand.Rand, dir string, depth int) {
	err := os.Mkdir(dir, 0o755)
	for _, name := range treeNames {
		p := filepath.Join(dir, name)
		switch pick := random.IntN(7); {
		case err != nil:
			t.Fatal(err)
		case pick < 2 && depth > 0:
			growTree(t, random, p, depth-1)
		case pick < 4:
			err = os.WriteFile(p, []byte(strings.Repeat("x", random.IntN(3))), 0o644)
		case pick == 4:
			err = os.WriteFile(p, []byte("x"), 0o755)
		case pick == 5:
			err = os.Symlink([]string{"..", "a", "/etc", "caf\xe9"}[random.IntN(4)], p)
		}
	}
}

// treeListing describes a directory of this machine, and follows no link.
func treeListing(t *testing.T, dir string) string {
	var listing strings.Builder
	err := filepath.Walk(dir, func(p string, info fs.FileInfo, err error) error {
		if err == nil {
			target, _ := os.Readlink(p)
			if info.Mode().IsRegular() {
				content, _ := os.ReadFile(p)
				target = string(content)
			}
			fmt.Fprintf(&listing, "%q %v %q\n", strings.TrimPrefix(p, dir), info.Mode(), target)
		}
		return err
	})
	if err != nil && !os.IsNotExist(err) {
		t.Fatal(err)
	}
	return listing.String()
}

func TestRandomTreesAreAppliedAndReverted(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	h := w.Host()
	h.Run("install -d -o lab /srv/plain")
	for seed, c := range []struct{ path, with, sudo string }{
		{"/srv/root", "", "--sudo"},
		{"/srv/owned", ", owner: lab", "--sudo"},
		{"/srv/plain/tree", "", "--verbose"},
	} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		run := func(args ...string) reportDocument {
			return reportOf(w.Sinter(append(args, "r.yaml", "--host", "lab1", c.sudo, "--format", "json")...).Want(0))
		}
		holds := func(when, want string) {
			t.Helper()
			if got := treeListing(t, h.Root()+c.path); got != want {
				t.Fatalf("%s %s, the host has\n%s\nand not\n%s", c.path, when, got, want)
			}
		}
		states := []string{""}
		for i := range 3 {
			source := w.Path(fmt.Sprint("source", seed, "-", i))
			growTree(t, random, source, 2)
			w.Write("r.yaml", recipeOf(fmt.Sprintf("{id: t, type: tree, with: {path: %s, source: %s, purge: true%s}}", c.path, source, c.with)))
			run("apply", "--journal", source+".journal")
			states = append(states, treeListing(t, source))
			holds("after an apply", states[i+1])
		}
		if changed := run("plan").changed(); changed != nil {
			t.Errorf("a plan would still change %v", changed)
		}
		for i := 2; i >= 0; i-- {
			w.Sinter("revert", "--journal", fmt.Sprint("source", seed, "-", i, ".journal")).Want(0)
			holds("after a revert", states[i])
		}
	}
}

// So many names are digested in two halves, and take several runs of each tool.
func TestATreeOfThousandsOfFiles(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	h := w.Host()
	for i := range 2000 {
		w.Write(fmt.Sprintf("source/d%d/%0100d", i%2, i), fmt.Sprint(i))
	}
	w.Write("r.yaml", recipeOf("{id: t, type: tree, with: {path: /srv/t, source: source, purge: true}}"))
	w.Sinter("apply", "r.yaml", "--host", "lab1", "--sudo").Want(0).Says("add: and 1982 more")
	h.Run("cd /srv/t; for f in d0/*; do echo x >$f; done; echo x >d1/$(printf %0100d 1); chmod 600 d1/*; cp -r d1 d2")
	w.Sinter("apply", "r.yaml", "--host", "lab1", "--sudo").Want(0).Says("change: and 1980 more", "remove: and 981 more")
	if treeListing(t, h.Root()+"/srv/t") != treeListing(t, w.Path("source")) {
		t.Error("the host differs from the source")
	}
}

func TestTheDeployGuideRunsAsWritten(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	h := w.Host()
	runPage(t, w, "docs/guides/deploy.md")
	h.Run(`[ "$(ls -A /opt/shop/releases) $(readlink /opt/shop/current)" = '1.0 releases/1.0' ]`)
}

func TestATreesDiffsNameTheirFilesAndShowOneThatHasGrown(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	out := w.Path("out")
	w.Write("r.yaml", recipeOf("{id: t, type: tree, with: {path: "+out+", source: src, purge: true}}"))
	w.Sh("mkdir src; echo one >src/a; echo two >src/b; sinter apply r.yaml; echo by hand >>out/a; echo TWO >out/b; touch out/c").Want(0)
	diff := fmt.Sprintf("    in %s/a:\n    - by hand\n    in %[1]s/b:\n    - TWO\n    + two\n", out)
	for _, r := range []harness.Result{w.Sinter("plan", "r.yaml").Want(0), w.Sinter("audit", "r.yaml", "--diff").Want(7)} {
		r.Says(diff, "change: "+out+"/a (content)\n", "remove: "+out+"/c\n")
	}
	w.Sinter("plan", "r.yaml", "--format", "markdown").Want(0).Says("(+1 -2)")
}
