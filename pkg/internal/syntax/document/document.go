// Package document owns reading YAML, JSON and TOML into one tree of values,
// each with its position and with its text as it was typed.
//
// A file may hold passwords, so no error repeats a value.
package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Load reads and parses a file.
func Load(path string) (value.Value, error) {
	data, err := Read(path)
	if err != nil {
		return value.Value{}, err
	}
	return Parse(path, data)
}

// Read returns the bytes of a regular file that is within the size limit.
func Read(path string) ([]byte, error) {
	data, err := read(path)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return data, nil
}

func read(path string) ([]byte, error) {
	// Opening a pipe could hang, and a later stage could not read it again.
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a directory (name a file)")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file (save it to one first)")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if len(data) > maxBytes {
		return nil, errTooLarge
	}
	return data, err
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Parse reads data as JSON or TOML if name ends so, and otherwise as YAML.
// An empty document is null.
func Parse(name string, data []byte) (value.Value, error) {
	return parseAs(strings.ToLower(filepath.Ext(name)), name, data)
}

func parseAs(ending, name string, data []byte) (value.Value, error) {
	whole := diag.Position{File: name}
	if len(data) > maxBytes {
		return value.Value{}, diag.Place(whole, errTooLarge)
	}
	data, err := io.ReadAll(text.Decode(bytes.NewReader(data)))
	if err != nil {
		return value.Value{}, diag.Place(whole, err)
	}
	src := &source{name: name, text: []byte(lineEnds.Replace(string(data)))}
	parse, punctuation := parseYAML, []string{",", ":", "[", "{", "?", "- ", "-\t", "-\n"}
	switch ending {
	case ".json":
		parse, punctuation = parseJSON, []string{",", "[", "{"}
	case ".toml":
		parse, punctuation = parseTOML, []string{",", "[", "{", "=", "."}
	}
	if err := errors.Join(src.checkText(), src.checkDensity(punctuation...)); err != nil {
		return value.Value{}, err
	}
	return parse(src)
}

// source is the text of a document, with a cursor that turns offsets into positions.
type source struct {
	name string
	text []byte

	offset, line, column int
}

// at is cheap as long as offsets do not go backwards.
func (s *source) at(offset int) diag.Position {
	offset = min(max(offset, 0), len(s.text))
	if offset < s.offset {
		s.offset, s.line, s.column = 0, 0, 0
	}
	passed := s.text[s.offset:offset]
	if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
		s.line += bytes.Count(passed, []byte("\n"))
		s.column, passed = 0, passed[last+1:]
	}
	s.offset, s.column = offset, s.column+utf8.RuneCount(passed)
	return diag.Position{File: s.name, Line: s.line + 1, Column: s.column + 1}
}

// lineText returns a line, counted from 1.
func (s *source) lineText(number int) string {
	for line := range bytes.Lines(s.text) {
		if number--; number == 0 {
			return string(line)
		}
	}
	return ""
}

// invalid reports a syntax error, and what a word processor may have done to cause it.
func (s *source) invalid(at diag.Position, format, problem string) error {
	switch line := s.lineText(at.Line); {
	case strings.HasPrefix(line, "```"):
		problem = "this line is a Markdown fence: remove it"
	case strings.Contains(line, "\u00a0"):
		problem += "; this line has a no-break space: replace it with a plain one"
	case strings.ContainsAny(line, "“”‘’"):
		problem += "; this line has curly quotes: replace them with straight ones"
	}
	return diag.Errorf(at, "invalid %s: %s", format, problem)
}

func (s *source) checkText() error {
	for offset := 0; offset < len(s.text); {
		r, size := utf8.DecodeRune(s.text[offset:])
		if r == 0 || r == utf8.RuneError && size == 1 {
			return diag.Errorf(s.at(offset), "this is not UTF-8 text: save the file as UTF-8")
		}
		offset += size
	}
	return nil
}

// Duplicate is the error for a key that is set twice.
func Duplicate(name string, at, first diag.Position) error {
	if first.Line == 0 {
		return diag.Errorf(at, "the key %q is there twice", name)
	}
	return diag.Errorf(at, "duplicate key %q: it is already set on line %d (remove one)", name, first.Line)
}

// number returns a Number if text is decimal. 0x1F and 0o644 stay text, as typed.
func number(text string, at diag.Position) value.Value {
	v := value.Value{Kind: value.String, Text: text, At: at}
	if _, err := strconv.ParseFloat(text, 64); err == nil && strings.Trim(text, "0123456789+-.eE") == "" {
		v.Kind = value.Number
	}
	return v
}
