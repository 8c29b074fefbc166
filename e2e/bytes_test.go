package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

func TestAnyBytesArriveUnderAnyName(t *testing.T) {
	t.Parallel()
	names := []string{"a b", `'q' "q"`, "$(touch pwned)`id`", "*", "new\nline", `back\slash`, "-rf", "é€", "\x1b[2J", "end\n", " lead", strings.Repeat("n", 255)}
	contents := []string{"", "no newline", "a\r\nb\r\n", "nul\x00nul", "\xff\xfe\xc3", "\n\n", "exit\nrm -rf /srv\n", strings.Repeat("0123456789", 300_000)}
	w := harness.New(t)
	h := w.Host()
	path := func(i int) string { return "/srv/" + names[i] + "/" + names[i] }
	var resources []string
	for i, name := range names {
		w.Write(fmt.Sprint("source", i), contents[i%len(contents)])
		resources = append(resources,
			fmt.Sprintf("{id: d%d, type: directory, with: {path: %q, purge: true}}", i, "/srv/"+name),
			fmt.Sprintf("{id: f%d, type: file, with: {path: %q, source: source%[1]d, validate: {program: /usr/bin/test, args: [-f]}}}", i, path(i)),
			fmt.Sprintf("{id: l%d, type: link, with: {path: %q, target: %q}}", i, "/srv/"+name+"/link", name),
		)
	}
	w.Write("r.yaml", recipeOf(resources...))
	before := h.Run("find /srv")
	w.Sinter("apply", "r.yaml", "--host", "lab1", "--sudo", "--journal", "journal").Want(0)
	for i, name := range names {
		if got, err := os.ReadFile(h.Root() + "/srv/" + name + "/link"); err != nil || string(got) != contents[i%len(contents)] {
			t.Errorf("%q holds %.40q, %v", path(i), got, err)
		}
	}
	if again := reportOf(w.Sinter("apply", "r.yaml", "--host", "lab1", "--sudo", "--format", "json").Want(0)); again.changed() != nil {
		t.Errorf("a second apply changes %v", again.changed())
	}
	w.Sinter("revert", "--journal", "journal").Want(0)
	if after := h.Run("find /srv; find / -maxdepth 2 -name pwned"); after != before {
		t.Errorf("a revert leaves:\n%s", after)
	}
}
