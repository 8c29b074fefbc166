package template

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/lang/builtin"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

var (
	generated = flag.Int("generated", 600, "how many templates to generate for each engine")
	firstSeed = flag.Int("seed", 0, "the seed of the first")
)

// trial is a template to render both here and with the reference.
type trial struct {
	Engine string `json:"engine"`
	Text   string `json:"text"`
	// want is the outcome that a table asks for. A generated trial has none.
	want outcome
}

type outcome string

const (
	same      outcome = "same"
	bothFail  outcome = "error"
	refused   outcome = "refused"
	different outcome = "different"
)

type rendering struct {
	Bytes []byte
	Error string
}

const files = "testdata/files"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// askReference renders all trials in one process of Debian's Python, which is the one that has the packages.
func askReference(t *testing.T, trials []trial, data []byte) (results []rendering) {
	const python = "/usr/bin/python3"
	if _, err := os.Stat("/usr/lib/python3/dist-packages/ansible"); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs Debian's python3-jinja2 and ansible-core: run make deps")
	}
	var complaints bytes.Buffer
	cmd := exec.CommandContext(t.Context(), python, "testdata/reference.py")
	cmd.Env, cmd.Stderr = append(os.Environ(), "HOME="+t.TempDir(), "LC_ALL=C.UTF-8"), &complaints
	cmd.Stdin = bytes.NewReader(must(json.Marshal(map[string]any{"folder": files, "data": string(data), "cases": trials})))
	out, err := cmd.Output()
	if err != nil || json.Unmarshal(out, &results) != nil || len(results) != len(trials) {
		t.Fatalf("the reference failed: %v\n%s\n%.500s", err, &complaints, out)
	}
	return results
}

// compare fails on any difference, and returns the count of each outcome.
func compare(t *testing.T, trials []trial) map[outcome]int {
	return compareWith(t, trials, must(os.ReadFile("testdata/data.json")))
}

func compareWith(t *testing.T, trials []trial, data []byte) map[outcome]int {
	vars, counts := must(document.Parse("data.yaml", data)), map[outcome]int{}
	for i, want := range askReference(t, trials, data) {
		trial, own := trials[i], value.Value{}
		if trial.Engine == "jinja" {
			own = vars
		}
		got, err := Render(Template{Text: trial.Text, Engine: trial.Engine, Vars: own}, must(filepath.Abs(files)), expr.Scope{Vars: vars})
		result := different
		switch {
		case err != nil && want.Error != "":
			result = bothFail
		case err != nil:
			result = refused
		case want.Error == "" && got.Text == string(want.Bytes):
			result = same
		}
		if counts[result]++; result == different || trial.want != "" && result != trial.want {
			t.Errorf("%s: %s %q\n got %q %v\nwant %q %s", result, trial.Engine, trial.Text, got.Text, err, want.Bytes, want.Error)
		}
		if err != nil && diag.Problems(err)[0].At.Column == 0 {
			t.Errorf("%q: the error has no line and column: %v", trial.Text, err)
		}
		if result == refused && trial.want == "" {
			t.Logf("refused: %s %q: %v", trial.Engine, trial.Text, err)
		}
	}
	t.Logf("of %d: %d same, %d an error in both, %d refused, %d different", len(trials), counts[same], counts[bothFail], counts[refused], counts[different])
	return counts
}

// tables returns the trials of testdata/cases. Each line is a template, with ␤ for \n and ␍ for \r. It must give the
// reference's bytes, or fail in both after "error: ", or only here after "refused: ". A file that is named
// after an engine is for that one, and the others are for both.
func tables() (trials []trial) {
	for _, file := range must(filepath.Glob("testdata/cases/*.txt")) {
		engines := []string{"jinja", "ansible"}
		if name := strings.TrimSuffix(filepath.Base(file), ".txt"); dialects[name] != 0 {
			engines = []string{name}
		}
		for line := range strings.Lines(string(must(os.ReadFile(file)))) {
			text, want := strings.NewReplacer("\n", "", "␤", "\n", "␍", "\r").Replace(line), same
			for _, marked := range []outcome{bothFail, refused} {
				if rest, ok := strings.CutPrefix(text, string(marked)+": "); ok {
					text, want = rest, marked
				}
			}
			for _, engine := range engines {
				if !strings.HasPrefix(line, "# ") {
					trials = append(trials, trial{engine, text, want})
				}
			}
		}
	}
	return trials
}

func TestTheTablesGiveTheReferencesBytes(t *testing.T) {
	t.Parallel()
	compare(t, tables())
}

func TestValuesWithNoQuotesGiveTheReferencesBytes(t *testing.T) {
	t.Parallel()
	data := `{values: [yes, "yes", no, 'no', On, OFF, y, yEs, !!str on, 0x1F, "0x1F", 1_000, 0644, 0o17, 1.10, 1e3, .5, .inf, 10.0.0.1, 512M, -v, 18446744073709551615],
  ports: {443: https, 80: http}, quoted: {"80": http}, words: {on: 1, false: 2, 1.5: 3, 2fa: 4}, day: 2024-01-02, pair: 22:22}`
	trials := []trial{{"ansible", "{{ day }}", refused}, {"ansible", "{{ pair }}", refused}, {"ansible", "{% for n in [1] %}{% do ports.update(a=1) %}{% endfor %}", refused}}
	for _, text := range []string{
		"{{ values }}", "{% for v in values %}{{ v }} {{ 1 if v else 0 }} {{ v == 'no' }} {{ v is sameas true }} {{ v | bool }} {{ v | type_debug }}\n{% endfor %}",
		"{{ values[:12] | to_json }} {{ values[:12] | to_nice_yaml }}", "{{ ports }} {{ ports[80] }} {{ '80' in ports }} {{ ports | dictsort }} {{ ports | to_nice_yaml }}",
		"{{ quoted }} {{ 80 in quoted }} {{ quoted.get(80, '-') }} {{ quoted | to_yaml }}", "{{ words }} {{ words.on is defined }} {{ words | to_json }}",
	} {
		trials = append(trials, trial{"ansible", text, same})
	}
	compareWith(t, trials, []byte(data))
}

func TestTheTablesUseEveryFilterAndTest(t *testing.T) {
	words := map[string]bool{}
	for _, trial := range tables() {
		for word := range strings.FieldsFuncSeq(trial.Text, func(r rune) bool { return strings.ContainsRune(" ()',|", r) }) {
			words[word] = words[word] || trial.want == same
		}
	}
	for _, name := range append(builtin.Filters.Names(), builtin.Tests.Names()...) {
		if !words[name] {
			t.Errorf("no case uses %s", name)
		}
	}
}

func TestGeneratedTemplatesGiveTheReferencesBytes(t *testing.T) {
	t.Parallel()
	var trials []trial
	for seed := range *generated {
		for _, engine := range []string{"jinja", "ansible"} {
			trials = append(trials, trial{Engine: engine, Text: newGenerator(*firstSeed+seed, engine).template()})
		}
	}
	// Refusing everything would also give no difference.
	if counts := compare(t, trials); counts[same] < len(trials)/2 || counts[refused] > len(trials)/20 {
		t.Errorf("too few are the same, or too many refused: %v", counts)
	}
}

func TestMisuseGivesTheReferencesBytesOrAnError(t *testing.T) {
	t.Parallel()
	var trials []trial
	for seed := range 2 * *generated {
		trials = append(trials, trial{Engine: "ansible", Text: newGenerator(*firstSeed+seed, "ansible").misuse()})
	}
	compare(t, trials)
}
