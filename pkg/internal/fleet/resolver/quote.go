package resolver

import (
	"io"
	"os"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

var (
	// A template is as sensitive as its resource, which another file declares. So only
	// what has the ending and the keys of a recipe, bundle or state file is quoted.
	documentName = lazy.Regexp(`(?i)\.(ya?ml|json|toml|sls|zy)$`)
	recipeKey    = lazy.Regexp(`\b(resources|handlers|recipes|(file|service|pkg|cmd|user|group)\.[a-z]+)["'\]]*\s*[:=\n]`)
	// Failing those, a likely key will do, unless the file may be an inventory in a recipe's place.
	likelyKey    = lazy.Regexp(`(?m)^\W*(version|vars|include|hosts)\b`)
	inventoryKey = lazy.Regexp(`(?m)^[\s{"'\[]*(hosts|groups)\b|"hosts"\s*:\s*\{`)
	// mark also finds the ways to misspell "sensitive". hint finds names that usually lead a secret.
	mark   = lazy.Regexp(`(?i)\bs[ens]{2,3}[aeit]{1,4}v`)
	hint   = lazy.Regexp(`(?i)passw|token|secret`)
	anchor = lazy.Regexp(`[\s\[{,]&[^\s&]`)
	// YAML counts these as line ends, so after one its numbers name other lines than ours do.
	oddBreak = lazy.Regexp(`\r[^\n]|[\x{85}\x{2028}\x{2029}]`)
)

// allowQuotes marks the problems whose source line a report may show. It shows none
// of the inventory, which does not say which of its vars a recipe declares sensitive.
func allowQuotes(problems []stream.Problem, inventory string) {
	judges := map[string]func(line int) bool{}
	for i, p := range problems {
		if p.Line == 0 || sameFile(p.File, inventory) {
			continue
		}
		if judges[p.File] == nil {
			judges[p.File] = publicLines(p.File)
		}
		problems[i].Quotable = judges[p.File](p.Line)
	}
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

// publicLines returns a test for the lines of a file that hold nothing sensitive.
func publicLines(path string) func(line int) bool {
	none := func(int) bool { return false }
	text := readDocument(path)
	switch {
	case oddBreak().MatchString(text), !recipeKey().MatchString(text) && (!likelyKey().MatchString(text) || inventoryKey().MatchString(text)):
		return none
	case !mark().MatchString(text) && !hint().MatchString(text) && !usesSensitive(path, text):
		return func(int) bool { return true }
	}
	// Where a sensitive value ends is anyone's guess in a file that does not
	// parse, and an alias can bring it from anywhere.
	doc, err := document.Parse(path, []byte(text))
	if err != nil || anchor().MatchString(text) {
		return none
	}
	l := layout{path: path, inputs: map[string]map[string]bool{}, first: map[int]int{}, private: map[int]bool{}}
	l.walk(doc, false)
	lines := strings.Split(text, "\n")
	return func(line int) bool {
		column := l.first[line]
		if column == 0 || l.private[line] || line > len(lines) {
			return false
		}
		// Anything else before the line's first value is the tail of an earlier one.
		text := lines[line-1]
		return strings.Trim(text[:min(column-1, len(text))], " \t-{[") == ""
	}
}

func readDocument(path string) string {
	const largest = 4 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largest || !documentName().MatchString(path) {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, err := io.ReadAll(text.Decode(file))
	if err != nil {
		return ""
	}
	return string(text)
}

// layout says, by line, in which column its first key or value starts, and whether a private one does.
type layout struct {
	path string
	// inputs keeps [publicInputs] for each component.
	inputs  map[string]map[string]bool
	first   map[int]int
	private map[int]bool
}

func (l layout) walk(v value.Value, private bool) {
	for _, f := range v.Fields {
		private = private || mark().MatchString(f.Name) && (f.Value.Kind != value.Bool || f.Value.IsTrue())
	}
	l.note(v.At.Line, v.At.Column, private)
	for _, item := range v.Items {
		l.walk(item, private)
	}
	for _, f := range v.Fields {
		l.note(f.At.Line, f.At.Column, private)
		l.walk(f.Value, private || hint().MatchString(f.Name) || (f.Name == "with" || f.Name == "loop") && l.feedsSensitive(v, f))
	}
}

func (l layout) note(line, column int, private bool) {
	if first := l.first[line]; first == 0 || column < first {
		l.first[line] = column
	}
	l.private[line] = l.private[line] || private
}
