package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/sinter/sinter/e2e/harness"
)

// The names are few, so that recipes and starting trees often meet.
var (
	propertyDirs   = []string{"a", "a/b", "c d"}
	propertyLeaves = []string{"x", "a/x", "a/-y", "a/b/x", "c d/x", "c d/$(y)"}
	propertyTexts  = []string{"", "one\n", "k=1\r\nother\r\n", "no newline"}
)

func init() {
	// The command line can still override these.
	flag.Set("rapid.seed", "1")
	flag.Set("rapid.checks", "60")
	flag.Set("rapid.nofailfile", "true")
}

// propertyTree makes a starting tree, now and then with a wrong type at a path.
func propertyTree(t *rapid.T, root string) {
	script := func(err error) {
		if err != nil && !os.IsNotExist(err) && !strings.Contains(err.Error(), "not a directory") {
			t.Fatal(err)
		}
	}
	script(os.RemoveAll(root))
	script(os.MkdirAll(filepath.Join(root, "elsewhere"), 0o755))
	for _, name := range slices.Concat(propertyDirs, propertyLeaves, []string{"a/stray", "c d/stray"}) {
		path := filepath.Join(root, name)
		usual := []string{"", "", "", "file", "file", "file", "file", "file", "link", "directory"}
		if slices.Contains(propertyDirs, name) {
			usual = []string{"directory", "directory", "directory", "directory", "directory", "", "", "file"}
		}
		if name == "c d" {
			usual = append(usual, "link")
		}
		switch rapid.SampledFrom(usual).Draw(t, name) {
		case "file":
			script(os.WriteFile(path, []byte(rapid.SampledFrom(propertyTexts).Draw(t, "text")), 0o600))
			script(os.Chmod(path, rapid.SampledFrom([]os.FileMode{0o644, 0o600, 0o755 | os.ModeSetuid}).Draw(t, "mode")))
		case "directory":
			script(os.Mkdir(path, rapid.SampledFrom([]os.FileMode{0o755, 0o700}).Draw(t, "mode")))
		case "link":
			script(os.Symlink("elsewhere", path))
		default:
			continue
		}
		if os.Geteuid() == 0 && !slices.Contains(propertyDirs, name) && rapid.Bool().Draw(t, "foreign") {
			script(os.Lchown(path, 1234, 4321))
		}
	}
}

// propertyRecipe draws resources that do not contradict each other, in any order, and puts the given ones last.
func propertyRecipe(t *rapid.T, root string, last ...string) string {
	var resources, present []string
	add := func(kind, name, with string) {
		resources = append(resources, fmt.Sprintf("{id: r%d, type: %s, with: {path: %q, %s}}", len(resources), kind, filepath.Join(root, name), with))
		if !strings.Contains(with, "state: absent") {
			present = append(present, name)
		}
	}
	access := func() string {
		return rapid.SampledFrom([]string{"", `mode: "0750", `, `mode: "2755", `, fmt.Sprintf("owner: %d, group: %d, ", os.Geteuid(), os.Getegid())}).Draw(t, "access")
	}
	for _, name := range propertyLeaves {
		text := rapid.SampledFrom(propertyTexts).Draw(t, "text")
		switch rapid.SampledFrom([]string{"", "", "content", "content", "bare", "absent", "link", "merge"}).Draw(t, name) {
		case "content":
			add("file", name, access()+fmt.Sprintf("content: %q, parents: true", text))
		case "bare":
			add("file", name, access()+"state: present")
		case "absent":
			add("file", name, "state: absent")
		case "link":
			add("link", name, "target: ../nowhere")
		case "merge":
			add("file_merge", name, access()+"create: true, merge: key_value, key: k, value: 2")
			add("file_merge", name, fmt.Sprintf("create: true, merge: block, marker: m, content: %q", strings.ReplaceAll(text, "k=", "j=")))
		}
	}
	for _, name := range slices.Backward(propertyDirs) {
		needed := slices.ContainsFunc(present, func(p string) bool { return strings.HasPrefix(p, name+"/") })
		switch want := rapid.SampledFrom([]string{"", "present", "purge", "absent"}).Draw(t, name); {
		case want == "absent" && !needed:
			add("directory", name, "state: absent")
		case want != "":
			add("directory", name, access()+fmt.Sprintf("parents: true, purge: %t", want == "purge"))
		}
	}
	if slices.Reverse(resources); rapid.Bool().Draw(t, "shuffled") {
		resources = rapid.Permutation(resources).Draw(t, "order")
	}
	return recipeOf(append(resources, last...)...)
}

func TestAPlanForetellsItsApplyAndASecondApplyChangesNothing(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	root, converged := w.Path("tree"), 0
	rapid.Check(t, func(t *rapid.T) {
		propertyTree(t, root)
		w.Write("r.yaml", propertyRecipe(t, root))
		before := treeOf(t, root)
		plan := w.Sinter("plan", "r.yaml", "--format", "json")
		if treeOf(t, root) != before {
			t.Fatal("the plan changed the tree")
		}
		apply := w.Sinter("apply", "r.yaml", "--format", "json")
		codes := [2]int{plan.Code, apply.Code}
		if codes != [2]int{0, 0} && codes != [2]int{4, 5} || !slices.Equal(reportOf(plan).changed(), reportOf(apply).changed()) {
			t.Fatalf("plan and apply disagree:\n%s\n%s\n%s\n%s", before, w.Read("r.yaml"), plan, apply)
		}
		after := treeOf(t, root)
		if (after != before) != (reportOf(apply).changed() != nil) || strings.Contains(after, ".sinter") {
			t.Fatalf("the report does not fit the tree:\n%s\n\n%s\n%s", before, after, apply)
		}
		if apply.Code != 0 {
			return
		}
		converged++
		if again := w.Sinter("apply", "r.yaml", "--format", "json"); again.Code != 0 || reportOf(again).changed() != nil || treeOf(t, root) != after {
			t.Fatalf("a second apply is not idle:\n%s\n%s\n%s", before, w.Read("r.yaml"), again)
		}
	})
	if converged < 10 {
		t.Errorf("only %d recipes could be applied, which shows too little", converged)
	}
}

func TestRevertGivesBackTheStartingTreeEvenAfterAKill(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	root, killed := w.Path("tree"), 0
	rapid.Check(t, func(t *rapid.T) {
		propertyTree(t, root)
		records := rapid.IntRange(1, 8).Draw(t, "records before the kill")
		w.Write("r.yaml", propertyRecipe(t, root, propertyGate(w, root, records)))
		os.Remove(w.Path("journal"))
		before := treeOf(t, root)
		if propertyApply(t, w, records) {
			killed++
		}
		if r := w.Sinter("revert", "r.yaml"); r.Code != 0 {
			t.Fatal(r)
		}
		revert := w.Sinter("revert", "--journal", "journal")
		if after := treeOf(t, root); revert.Code != 0 || after != before {
			t.Fatalf("the tree was\n%s\nand is\n%s\n%s\n%s", before, after, w.Read("r.yaml"), revert)
		}
		if left, _ := filepath.Glob(filepath.Join(w.Home, ".sinter/undo/*")); left != nil {
			t.Fatalf("undo data is left: %v", left)
		}
	})
	if killed < 5 {
		t.Errorf("only %d applies were killed, which shows too little", killed)
	}
}

// propertyRecords matches the undo records in a home.
const propertyRecords = ".sinter/undo/*/*[0-9]"

// propertyGate is a last resource, at which an apply with so many undo records waits for its kill, however late that comes.
// It goes on when the file hold is gone.
func propertyGate(w *harness.Workspace, root string, records int) string {
	script := fmt.Sprintf(`cd "$0"; set -- "$HOME"/%s; [ -e "$1" ] && [ $# -ge %d ] || exit 0; while [ -e hold ]; do sleep 0.05; done`, propertyRecords, records)
	return fmt.Sprintf("{id: gate, type: file, with: {path: %q, content: x, validate: {program: /bin/sh, args: [-c, %q, %q]}}}", root+"/gate", script, w.Dir)
}

// propertyApply kills a journalled apply if it gets as far as so many undo records. Its shell, in a session of its own, is left to end by itself.
func propertyApply(t *rapid.T, w *harness.Workspace, records int) (killed bool) {
	w.Write("hold", "")
	defer os.Remove(w.Path("hold"))
	apply := w.Command("sinter", "apply", "r.yaml", "--journal", "journal")
	if err := apply.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- apply.Wait() }()
	for {
		select {
		case <-ended:
			return killed
		case <-time.After(time.Millisecond):
		}
		if kept, _ := filepath.Glob(filepath.Join(w.Home, propertyRecords)); len(kept) >= records {
			for members := sessionMembers(apply.Process.Pid); len(members) > 0; members = sessionMembers(apply.Process.Pid) {
				for pid := range members {
					killed = syscall.Kill(pid, syscall.SIGKILL) == nil || killed
				}
			}
		}
	}
}
