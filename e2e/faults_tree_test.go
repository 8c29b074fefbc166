package e2e

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// faultTreeBytes is a little less than an apply sends for its two trees.
const faultTreeBytes = 200_000

// faultTree returns the files of a release. Each has new content, a directory is new, and one name changes its type.
func faultTree(release int) map[string]string {
	files := map[string]string{fmt.Sprintf("only%d/f", release): "only\n", []string{"turn", "turn/f"}[release%2]: "turn\n"}
	for i := range 40 {
		files[fmt.Sprintf("d%d/f%d", i%10, i)] = strings.Repeat(fmt.Sprintf("tree %d, release %d\n", i, release), 100)
	}
	return files
}

// declareTrees returns a tree that each apply updates, and one that it makes anew.
func (r *faultRig) declareTrees() (resources []string) {
	os.RemoveAll(r.w.Path("tree"))
	for name, content := range faultTree(r.release) {
		r.w.Write("tree/"+name, content)
	}
	for _, id := range []string{"updated", "fresh"} {
		resources = append(resources, fmt.Sprintf(`{id: %s, type: tree, with: {path: /srv/%[1]s, source: tree, purge: true, owner: lab, file_mode: "0640"}, notify: [app]}`, id))
	}
	return resources
}

func (r *faultRig) treeOnHost(dir string) map[string]string {
	files, top := map[string]string{}, os.DirFS(r.h.Root()+dir)
	fs.WalkDir(top, ".", func(name string, e fs.DirEntry, err error) error {
		if err == nil && strings.HasPrefix(e.Name(), ".sinter-") {
			return fs.SkipDir
		} else if err == nil && !e.IsDir() {
			files[name] = r.onHost(filepath.Join(dir, name))
		}
		return nil
	})
	return files
}

// checkTrees holds the trees to their promises and to the report, and says whether both are as they should be.
func (r *faultRig) checkTrees(what, said string) (done bool) {
	before, after := faultTree(max(r.release-1, 0)), faultTree(r.release)
	updated, fresh := r.treeOnHost("/srv/updated"), r.treeOnHost("/srv/fresh")
	for _, files := range []map[string]string{updated, before} {
		for name := range files {
			_, was := before[name]
			_, is := after[name]
			if content, there := updated[name]; (there || was && is) && (content == "" || content != before[name] && content != after[name]) {
				r.t.Errorf("%s: %s in the tree is neither old nor new", what, name)
			}
		}
	}
	if _, err := os.Stat(r.h.Root() + "/srv/fresh"); err == nil && !maps.Equal(fresh, after) {
		r.t.Errorf("%s: a part of the new tree has appeared", what)
	}
	for _, tree := range []struct {
		id             string
		isNew, touched bool
	}{{"updated", maps.Equal(updated, after), !maps.Equal(updated, before)}, {"fresh", maps.Equal(fresh, after), len(fresh) > 0}} {
		status := regexp.MustCompile(`(?m)^(\S+) +` + tree.id + ` \[tree\]`).FindStringSubmatch(said)
		if status != nil && (status[1] == "ok" || status[1] == "CHANGED" && !tree.isNew || status[1] == "blocked" && tree.touched) {
			r.t.Errorf("%s: %s is reported %s, which is false:\n%s", what, tree.id, status[1], said)
		}
	}
	return maps.Equal(updated, after) && maps.Equal(fresh, after)
}
