package e2e

import (
	"strings"
	"testing"

	"github.com/sinter/sinter/e2e/harness"
)

// completionDrivers print what each shell offers at the end of $LINE.
var completionDrivers = map[string]string{
	"bash": `source ./script; read -ra COMP_WORDS <<<"$LINE"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _sinter; echo "${COMPREPLY[@]}"`,
	"fish": `source ./script; complete -C "$LINE"`,
	// Zsh completes only on a terminal. Each line has one completion, which is then echoed.
	"zsh": `zmodload zsh/zpty; zpty z zsh -f -i
		zpty -w z 'autoload compinit; compinit -u -D; source ./script'
		zpty -w z "$LINE"$'\t\C-a'"echo >offered "; zpty -w z exit
		while zpty -r z >/dev/null; do :; done; cat offered`,
}

func TestShellsCompleteCommandsOptionsAndFiles(t *testing.T) {
	t.Parallel()
	for shell, driver := range completionDrivers {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			harness.Need(t, shell)
			w := harness.New(t)
			w.Write("script", w.Sinter("completion", shell).Want(0).Stdout)
			w.Write("hosts.yaml", "")
			for line, want := range map[string]string{
				"sinter val":                 "validate",
				"sinter secrets enc":         "encrypt",
				"sinter apply --revert-":     "--revert-on-failure",
				"sinter plan --inventory ho": "hosts.yaml",
				"sinter-observe --mode au":   "audit",
			} {
				cmd := w.Command(shell, "-c", driver)
				cmd.Env = append(cmd.Env, "LINE="+line)
				if r := w.Run(cmd); !strings.Contains(r.Stdout, want) {
					t.Errorf("%q does not lead to %q:\n%v", line, want, r)
				}
			}
		})
	}
}

func TestEveryCommandHasAnExampleAndAManualEntry(t *testing.T) {
	t.Parallel()
	w := harness.New(t)
	w.Sinter("manual", "man").Want(0)
	for _, command := range []string{
		"sinter validate", "sinter plan", "sinter apply", "sinter audit", "sinter revert", "sinter schema", "sinter init", "sinter mcp",
		"sinter secrets encrypt", "sinter secrets decrypt", "sinter secrets list", "sinter-resolve", "sinter-observe", "sinter-apply", "sinter-render",
	} {
		_, example, _ := strings.Cut(w.Sh(command+" --help").Want(0).Stdout, "\nExample:\n")
		if !strings.Contains(example, command) {
			t.Errorf("the example of %s is %q", command, example)
		}
		if page := w.Read("man/" + strings.Fields(command)[0] + ".1"); !strings.Contains(page, strings.ReplaceAll(command, "-", `\-`)) {
			t.Errorf("the manual lacks %s", command)
		}
	}
}
