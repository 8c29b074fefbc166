package document

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// show writes a value on one line, with quotes around strings only.
func show(v value.Value) string {
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, show(item))
	}
	for _, f := range v.Fields {
		parts = append(parts, f.Name+":"+show(f.Value))
	}
	switch v.Kind {
	case value.Null:
		return "null"
	case value.String:
		return fmt.Sprintf("%q", v.Text)
	case value.List:
		return "[" + strings.Join(parts, " ") + "]"
	case value.Map:
		return "{" + strings.Join(parts, " ") + "}"
	}
	return v.Text
}

var samples = map[string]string{
	"a.yaml": "z: 1.10\nlist:\n  - {é: true}\n  - text: |\n      a\n      b\n",
	"a.json": "{\"z\": 1.10,\n\t\"list\": [\n {\"é\": true}, {\"text\": \"a\\nb\\n\"}]}\n",
	"a.toml": "z = 1.10\n[[list]]\n\"é\" = true\n[[list]]\ntext = \"\"\"\na\nb\n\"\"\"\n",
}

func TestEveryFormatHoweverSavedGivesOneTree(t *testing.T) {
	const want = `{z:1.10 list:[{é:true} {text:"a\nb\n"}]}`
	for name, text := range samples {
		windows := strings.ReplaceAll(text, "\n", "\r\n")
		little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
		big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
		for _, saved := range []string{text, windows, strings.ReplaceAll(text, "\n", "\r"), "\ufeff" + text, little, big} {
			got, err := Parse(strings.ToUpper(name), []byte(saved))
			if err != nil || show(got) != want {
				t.Errorf("%s saved as %q: got %s, %v", name, saved, show(got), err)
			}
		}
	}
}

func TestValuesKnowTheirPosition(t *testing.T) {
	for name, want := range map[string]string{"a.yaml": "a.yaml:3:9", "a.json": "a.json:3:8", "a.toml": "a.toml:3:7"} {
		var files Files
		files.Hold(name, []byte(samples[name]))
		if got, err := files.Lookup(name, "/list/0/é"); err != nil || got.At.String() != want {
			t.Errorf("got %s, %v; want %s", got.At, err, want)
		}
	}
}

func TestValuesAreReadAsTyped(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.yaml", "[no, on, 007, 0644, 0o644, 0x1F, 2001-02-03, 1:30, .inf, True, ~, '1']", `["no" "on" 007 0644 "0o644" "0x1F" "2001-02-03" "1:30" ".inf" True null "1"]`},
		{"a.yaml", "---\na: 1\n---\n", "{a:1}"},
		{"a.yaml", "# nothing\n", "null"},
		{"a.yaml", "[!!binary /wA=, !!str 1, wow ! such]", `["\xff\x00" "1" "wow ! such"]`},
		{"a.yaml", "a: |\n  ! test -f x\nb: '! x'", `{a:"! test -f x\n" b:"! x"}`},
		{"a.yaml", "- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {<<: [*a, *b], x: 3}", "[{x:1 y:1} {y:2 z:2} {x:3 y:1 z:2}]"},
		{"a.json", `["\ud83d\ude00\/", null, -1e3, {}]`, `["😀/" null -1e3 {}]`},
		{"a.toml", "a.b = 1_000\nm = 0o644\nd = 2001-02-03\n[t.u]\nv = [[1], {w = 'x'}]", `{a:{b:1000} m:"0o644" d:"2001-02-03" t:{u:{v:[[1] {w:"x"}]}}}`},
		{"a.toml", "[[r]]\n[r.with]\na = 1\n[[r]]\n[r.with]\na = 2", "{r:[{with:{a:1}} {with:{a:2}}]}"},
	} {
		if got, err := Parse(c.name, []byte(c.text)); err != nil || show(got) != c.want {
			t.Errorf("%q: got %s, %v; want %s", c.text, show(got), err, c.want)
		}
	}
}

func TestMistakesAreNamedAndPlacedWithoutTheirValue(t *testing.T) {
	for _, c := range []struct{ text, at, cause string }{
		{"a:\n\tb: hunter2", "a.yaml:2:1", "tab"},
		{"a:\n  b: 1\n\tc: hunter2", "a.yaml:3:1", "tab"},
		{"a: 1\nb: 2\na: hunter2", "a.yaml:3:1", `duplicate key "a": it is already set on line 1`},
		{"a: 1\n---\nb: hunter2", "a.yaml:2:1", "second YAML document"},
		{"a: {{ hunter2 }}", "a.yaml:1:4", "quote it"},
		{"x: 1\na: {{ hunter2 }}/b", "a.yaml:2:", "quote it"},
		{"{% if hunter2 %}\na: 1", "a.yaml:1:", "Jinja"},
		{"x: 1\na: *hunter2", "a.yaml:2:4", "alias"},
		{"a: !hunter2", "a.yaml:1:4", "quotes"},
		{"when: ! vars.hunter2", "a.yaml:1:7", "quotes"},
		{"a: &x [*x]", "a.yaml:1:8", "inside"},
		{"a: {<<: hunter2}", "a.yaml:1:5", "merges a map"},
		{"a: 1\nb: \"hunter2\nc: 1", "a.yaml:2:4", "never closed"},
		{"a:\n  - b: 1\n  - c: 1\n   d: hunter2", "a.yaml:4:4", "indentation"},
		{"a: 1\nb: hunter2\x1b", "a.yaml:2:11", "control character"},
		{"a: 1\nb: hunter2\xe9", "a.yaml:2:11", "UTF-8"},
		{"a\x00:\x00", "a.yaml:1:2", "UTF-8"},
		{"{\"a\": 1,\n \"a\": \"hunter2\"}", "a.json:2:2", "duplicate"},
		{"{\"a\": \"hunter2\",\n}", "a.json:2:1", "trailing commas"},
		{"{} \"hunter2\"", "a.json:1:4", "invalid JSON"},
		{"a = 1\na = 'hunter2'", "a.toml:2:1", "duplicate"},
		{"a\u00a0= 'hunter2'", "a.toml:1:2", "no-break space"},
		{"{“a”: “hunter2”}", "a.json:1:", "curly quotes"},
		{"```yaml\na: hunter2\n```", "a.yaml:1:1", "Markdown fence"},
		{"a = 1\nb = hunter2", "a.toml:2:5", "invalid TOML"},
		{"[a]\nb = 1\n[a]\nc = 'hunter2'", "a.toml:3:", "already"},
	} {
		name, _, _ := strings.Cut(c.at, ":")
		_, err := Parse(name, []byte(c.text))
		if got := fmt.Sprint(err); !strings.HasPrefix(got, c.at) || !strings.Contains(got, c.cause) || strings.Contains(got, "hunter2") {
			t.Errorf("%q: got %v; want %s and %s", c.text, err, c.at, c.cause)
		}
	}
}

func TestInputPastALimitIsRefused(t *testing.T) {
	laughs := "l0: &l0 [a]\n"
	for i := range 30 {
		laughs += fmt.Sprintf("l%d: &l%d [*l%d, *l%[3]d]\n", i+1, i+1, i)
	}
	nested := func(n int) string { return strings.Repeat("[", n) + "1" + strings.Repeat("]", n) }
	for _, c := range []struct{ name, text, cause string }{
		{"a.yaml", laughs, "aliases expand"},
		{"a.yaml", "- &a " + strings.Repeat("x", 1<<20) + strings.Repeat("\n- *a", 64), "aliases expand"},
		{"a.yaml", nested(maxDepth + 1), "nested deeper"},
		{"a.yaml", nested(20_000), "nested deeper"},
		{"a.json", nested(maxDepth + 1), "nested deeper"},
		{"a.json", nested(20_000), "nested deeper"},
		{"a.toml", "a = " + nested(maxDepth), "nested deeper"},
		{"a.toml", strings.Repeat("a.", maxDepth) + "a = 1", "nested deeper"},
		{"a.yaml", "[" + strings.Repeat("a,", maxEntries) + "]", "entries"},
		{"a.yaml", strings.Repeat("x", maxBytes+1), "16 MiB"},
	} {
		if _, err := Parse(c.name, []byte(c.text)); !strings.Contains(fmt.Sprint(err), c.cause) {
			t.Errorf("%s %.30q: got %v, want %s", c.name, c.text, err, c.cause)
		}
	}
	for _, name := range []string{"a.yaml", "a.json"} {
		if _, err := Parse(name, []byte(nested(maxDepth))); err != nil {
			t.Errorf("at the limit: %v", err)
		}
	}
}

func TestOnlyRegularFilesAreRead(t *testing.T) {
	dir := t.TempDir()
	if err := syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, cause := range map[string]string{"": "directory", "pipe": "not a regular file", "gone": "no such file"} {
		if _, err := Load(filepath.Join(dir, name)); !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("%q: got %v", name, err)
		}
	}
}

func TestLookupFollowsPointersIntoTheFileAsFirstRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.yaml")
	if err := os.WriteFile(path, []byte("a/b~: [x, y]"), 0o600); err != nil {
		t.Fatal(err)
	}
	var files Files
	for range 2 {
		if got, err := files.Lookup(path, "/a~1b~0/1"); err != nil || got.Text != "y" {
			t.Errorf("got %s, %v", show(got), err)
		}
		os.Remove(path)
	}
	for _, pointer := range []string{"a", "/b", "/a~1b~0/2", "/a~1b~0/-1", "/a~1b~0/0/x"} {
		if _, err := files.Lookup(path, pointer); err == nil {
			t.Errorf("%s was found", pointer)
		}
	}
}

func FuzzTOMLIsValidWhenTheLibrarysDecoderSaysSo(f *testing.F) {
	lines := []string{"[a]", "[[a]]", "[a.b]", "[[a.b]]", "a = 1", "a = {b = 1}", "a = [{}]", "a.b = 1", "b.c = 1", "b = 2001-13-01", "b = 01", "b = 1__0"}
	for _, first := range lines {
		for _, second := range lines {
			f.Add(first + "\n" + second)
			f.Add("[a]\n" + first + "\n" + second)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, err := Parse("a.toml", []byte(text))
		want := toml.Unmarshal([]byte(text), new(map[string]any))
		// Sinter also takes a byte order mark and numbers of any size, and has limits of its own.
		if len(text) < 40 && !strings.ContainsAny(text, "\ufeff\ufffd\r") && !strings.Contains(fmt.Sprint(want), "range") && (err == nil) != (want == nil) {
			t.Errorf("%q: got %v, want %v", text, err, want)
		}
	})
}

func FuzzParse(f *testing.F) {
	for name, text := range samples {
		f.Add(name, text)
	}
	f.Add("a.yaml", "a: &a {b: *a, <<: [1]}\n? [x]\n: ! y")
	f.Add("a.toml", "a = 1\n[[a]]\n[a.b]\nc = {d.e = [1]}")
	f.Fuzz(func(t *testing.T, name, text string) {
		v, err := Parse("f"+name, []byte(text))
		if err == nil && v.Any(func(v value.Value) bool { return v.At.File == "" }) {
			t.Errorf("a value of %s has no position", show(v))
		}
	})
}
