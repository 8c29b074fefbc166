package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

// limitsSeries fills format with 0 to n-1.
func limitsSeries(n int, format string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

func TestInputPastALimitIsRefusedInBoundedMemory(t *testing.T) {
	t.Parallel()
	repeat := strings.Repeat
	recipe := func(resources string) string {
		return "version: 1\nvars: {list: [" + limitsSeries(2000, "%d,") + "], big: " + repeat("x", 1<<20) + "}\nresources:\n" + resources
	}
	command := func(id, args, more string) string {
		return recipe(`- {id: "` + id + `", type: command, with: {program: /a, args: [` + args + "]}, " + more + "}\n")
	}
	const loop = `loop: "{{ vars.list }}"`
	aliases := "a0: &a0 [x]\n"
	for i := range 30 {
		aliases += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range []struct{ name, text, want string }{
		{"size.yaml", repeat("#", 17<<20), "limit of 16 MiB"},
		{"nesting.yaml", repeat("[", 400_000), "limit of 100 levels"},
		{"nesting.json", repeat("[", 200) + repeat("]", 200), "limit of 100 levels"},
		{"keys.toml", repeat("a.", 7<<20) + "a = 1", "limit of 500000 entries"},
		{"aliases.yaml", aliases, "aliases expand"},
		{"include.yaml", "version: 1\ninclude: [0.yaml]", "more than 64 deep"},
		{"vars.yaml", "version: 1\nvars:\n" + limitsSeries(10_001, "  v%d: x\n"), "more than 10000 vars"},
		{"loops.yaml", recipe(limitsSeries(999, "- {id: c%d, type: command, with: {program: /a}, "+loop+"}\n")), "more than 100000 resources"},
		{"edges.yaml", command("a", "", loop+", depends_on: [a]"), "more than 2000000 dependencies"},
		{"values.yaml", command("a", `"-{{ vars.big }}"`, loop), "more than 64 MiB"},
		{"ids.yaml", command("-{{ vars.big }}", "", loop), "more than 64 MiB"},
		{"args.yaml", command("a", repeat(`"-{{ vars.big }}",`, 2000), loop), "limit of 64 MiB"},
		{"problems.yaml", "version: 1\n" + limitsSeries(2000, "k%d: 1\n"), "stopped after 1000 problems"},
		{"expression.yaml", command("a", "", "when: "+repeat("(", 1<<20)), "limit of 100 levels"},
		{"output.yaml", recipe("- {id: a, type: template, with: {path: /a, source: default}}"), "limit of 64 MiB"},
		{"jinja.yaml", recipe("- {id: a, type: template, with: {path: /a, source: jinja, engine: jinja}}"), "limit of 64 MiB"},
		{"names.sls", "a: {cmd.run: [names: [" + limitsSeries(100_001, "%d,") + "]]}", "more than 100000 states"},
		{"requisites.sls", "b: cmd.run\na: {cmd.run: [names: [" + limitsSeries(5000, "%d,") + "], require: [" + repeat("b,", 5000) + "]]}", "more than 2000000 requisites"},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := harness.New(t)
			w.Write(c.name, c.text)
			w.Write("default", repeat("{{ vars.big }}", 2000))
			w.Write("jinja", "{% for i in vars.list %}{{ vars.big }}{% endfor %}")
			for i := 0; c.name == "include.yaml" && i < 70; i++ {
				w.Write(fmt.Sprint(i, ".yaml"), fmt.Sprintf("version: 1\ninclude: [%d.yaml]", i+1))
			}
			cmd := w.Command("sinter", "validate", c.name)
			w.Run(cmd).Want(2).Says(c.want)
			if peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss; peak > 512<<10 {
				t.Errorf("it took %d MiB", peak>>10)
			}
		})
	}
}
