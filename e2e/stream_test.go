package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

func TestTheExamplePolicyStopsAPackageRemoval(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	h := w.Host()
	build := exec.Command("go", "build", "-o", w.Path("policy"), "./examples/policy")
	build.Dir = harness.Checkout()
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	apply := func(unwanted string) harness.Result {
		w.Write("r.yaml", `version: 1
resources:
  - {id: mark, type: file, with: {path: /etc/reached, content: ""}}
  - {id: unwanted, type: package, with: {name: `+unwanted+`, state: absent}}
`)
		return w.Sh("sinter-resolve r.yaml --host lab1 --sudo | sinter-observe | ./policy | sinter-apply | sinter-render")
	}
	apply("less").Want(4).Says("unwanted may remove a package from lab1")
	h.Run("command -v less; test ! -e /etc/reached")
	apply("hello").Want(0)
	h.Run("test -e /etc/reached")
}

func TestTheManualsJqStepsChangeAPlan(t *testing.T) {
	t.Parallel()
	harness.Need(t, "jq")
	w := harness.New(t)
	w.Write("r.yaml", `version: 1
resources:
  - {id: motd, type: file, with: {path: "`+w.Write("motd", "")+`", mode: "0640", content: ""}}
  - {id: run, type: command, with: {program: /bin/true}}
`)
	page := w.Read(filepath.Join(harness.Checkout(), "docs/stream.md"))
	_, page, _ = strings.Cut(page, "### With jq")
	steps := regexp.MustCompile("(?s)```sh\n(.*?)\n```").FindAllStringSubmatch(page, -1)
	if len(steps) != 4 {
		t.Fatalf("the page has %d steps", len(steps))
	}
	plan := func(i int) harness.Result { return w.Sinter("plan", "r.yaml", "--through", steps[i][1]) }
	if r := plan(0).Want(0); strings.Contains(r.Stdout, "motd") {
		t.Errorf("the resource was not dropped: %v", r)
	}
	plan(1).Want(0).Says("0600")
	plan(2).Want(0).Says("stamp")
	plan(3).Want(2).Says("run: commands are not allowed")
}

// The stored files were written by the first release, which managed /tmp/sinter-v1.
func TestVersion1FilesStillWork(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	for _, name := range []string{"request", "plan", "journal"} {
		text := w.Read(filepath.Join(harness.Checkout(), "pkg/stream/testdata/v1", name+".ndjson"))
		w.Write(name, strings.ReplaceAll(text, "/tmp/sinter-v1", w.Path("v1")))
	}
	w.Sh("sinter-observe <request | sinter-render").Want(0).Says("CHANGED")
	w.Sh("sinter-render <plan").Want(0).Says("CHANGED")
	w.Sinter("apply", "--plan", "plan", "--journal", "fresh").Want(0)
	if got := w.Read("v1/greeting"); got != "hello\n" {
		t.Errorf("the file holds %q", got)
	}
	// The stored journal must name the run that was just made.
	runID := regexp.MustCompile(`\d{8}T\d{6}Z-[0-9a-f]{8}`)
	w.Write("journal", runID.ReplaceAllString(w.Read("journal"), runID.FindString(w.Read("fresh"))))
	w.Sinter("revert", "--journal", "journal").Want(0)
	if _, err := os.Lstat(w.Path("v1")); err == nil {
		t.Error("the revert left the directory")
	}
}
