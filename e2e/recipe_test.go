package e2e

import (
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/sinter/sinter/e2e/harness"
)

const recipeAsYAML = `version: 1
vars:
  words: [no, on, 1.10, 007, 2024-01-02]
resources:
  - id: text
    type: file
    with: &private
      path: OUT/text
      mode: 640
      parents: yes
      content: |
        grüß
        dich
  - id: word
    type: file
    loop: "{{ vars.words }}"
    with:
      <<: *private
      path: "OUT/{{ item }}"
      content: "{{ item }}"
  - {id: run, type: command, with: {program: /bin/true, timeout_seconds: "22"}, sensitive: "False"}
`

const recipeAsJSON = `{"version": 1, "vars": {"words": ["no", "on", 1.10, "007", "2024-01-02"]}, "resources": [
	{"id": "text", "type": "file", "with": {"path": "OUT/text", "mode": 640, "parents": true, "content": "grüß\ndich\n"}},
	{"id": "word", "type": "file", "loop": "{{ vars.words }}", "with": {"path": "OUT/{{ item }}", "mode": "0640", "content": "{{ item }}"}}
]}
`

const recipeAsTOML = `version = 1
vars.words = ["no", "on", 1.10, "007", 2024-01-02]

[[resources]]
id = "text"
type = "file"
[resources.with]
path = "OUT/text"
mode = 0o640
parents = true
content = """
grüß
dich
"""

[[resources]]
id = "word"
type = "file"
loop = "{{ vars.words }}"
with = {path = "OUT/{{ item }}", mode = 640, content = "{{ item }}"}
`

func recipeInUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestARecipeMeansTheSameHoweverItIsSaved(t *testing.T) {
	t.Parallel()
	windows := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	savings := map[string]func(string) string{
		"clean":    func(text string) string { return text },
		"crlf-bom": func(text string) string { return "\uFEFF" + windows(strings.TrimSuffix(text, "\n")) },
		"utf16le":  func(text string) string { return recipeInUTF16(binary.LittleEndian, windows(text)) },
		"utf16be":  func(text string) string { return recipeInUTF16(binary.BigEndian, text) },
	}
	formats := map[string]string{"r.yaml": recipeAsYAML, "R.YML": "---\n" + recipeAsYAML, "r.json": recipeAsJSON, "r.TOML": recipeAsTOML}
	for name, text := range formats {
		for saving, save := range savings {
			t.Run(fmt.Sprint(name, " ", saving), func(t *testing.T) {
				w := harness.New(t)
				w.Write(name, save(strings.ReplaceAll(text, "OUT", w.Path("out"))))
				w.Sinter("apply", name).Want(0)
				for file, want := range map[string]string{"text": "grüß\ndich\n", "no": "no", "on": "on", "1.10": "1.10", "007": "007", "2024-01-02": "2024-01-02"} {
					if got := w.Read("out/" + file); got != want {
						t.Errorf("%s holds %q", file, got)
					}
					if info, err := os.Stat(w.Path("out/" + file)); err != nil || info.Mode().Perm() != 0o640 {
						t.Errorf("%s: %v, %v", file, info, err)
					}
				}
			})
		}
	}
}
