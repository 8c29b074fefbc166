package parse

import (
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

// Settings says how a template is written.
type Settings struct {
	Dialect                   object.Dialect
	PrintOpen, PrintClose     string
	BlockOpen, BlockClose     string
	CommentOpen, CommentClose string
	TrimBlocks, LstripBlocks  bool
	// KeepsLastNewline is off where the newline that ends a file is no part of it.
	KeepsLastNewline bool
	// Newline ends each line of the template's own text.
	Newline string
}

var strict = Settings{Dialect: object.Strict}

// Header starts the first line of an Ansible template that has settings of its own.
const Header = "#jinja2:"

// Defaults returns the settings that a dialect starts with.
func Defaults(dialect object.Dialect) *Settings {
	return &Settings{
		Dialect: dialect, TrimBlocks: dialect == object.Ansible, KeepsLastNewline: dialect != object.Ansible, Newline: "\n",
		PrintOpen: "{{", PrintClose: "}}", BlockOpen: "{%", BlockClose: "%}", CommentOpen: "{#", CommentClose: "#}",
	}
}

func (s *Settings) invalid() string {
	if s.Dialect == object.Strict {
		return "invalid expression"
	}
	return "invalid Jinja"
}

// ReadHeader applies a [Header] line, if there is one, and returns where the rest of the source starts.
func (s *Settings) ReadHeader(source string) (start int, err error) {
	defer catch(&err)
	if !strings.HasPrefix(source, Header) {
		return 0, nil
	}
	line, _, ended := strings.Cut(source, "\n")
	if !ended {
		fail(0, "the %s line must end with a newline", Header)
	}
	offset := len(Header)
	for pair := range strings.SplitSeq(line[offset:], ",") {
		name, written, _ := strings.Cut(pair, ":")
		p := parser{lexer: lexer{Settings: &strict, source: line[:offset+len(pair)], offset: offset + len(pair) - len(written), inside: true}}
		p.advance()
		// Python reads the value, so true is not one.
		literal, ok := p.primary().(*Literal)
		if word := strings.TrimSpace(written); !ok || p.token.kind != tokenEnd || word == "true" || word == "false" {
			fail(offset, "a setting is written as in %s trim_blocks: False, variable_start_string: '[['", Header)
		}
		s.set(strings.TrimSpace(name), literal.Value, offset)
		offset += len(pair) + 1
	}
	if s.PrintOpen == s.BlockOpen || s.PrintOpen == s.CommentOpen || s.BlockOpen == s.CommentOpen {
		fail(0, "variables, blocks and comments must each start differently")
	}
	return len(line) + 1, nil
}

func (s *Settings) set(name string, v object.Value, offset int) {
	switches := map[string]*bool{"trim_blocks": &s.TrimBlocks, "lstrip_blocks": &s.LstripBlocks, "keep_trailing_newline": &s.KeepsLastNewline}
	delimiters := map[string]*string{
		"variable_start_string": &s.PrintOpen, "variable_end_string": &s.PrintClose,
		"block_start_string": &s.BlockOpen, "block_end_string": &s.BlockClose,
		"comment_start_string": &s.CommentOpen, "comment_end_string": &s.CommentClose,
	}
	switch {
	case switches[name] != nil:
		*switches[name] = new(object.Env).Truth(v) // so the text "False" is true, as it is in Ansible
	case name == "newline_sequence" && (v.Text == "\n" || v.Text == "\r\n" || v.Text == "\r"):
		s.Newline = v.Text
	case delimiters[name] == nil:
		fail(offset, "the %s line can set only trim_blocks, lstrip_blocks, keep_trailing_newline, newline_sequence, and the start and end strings of variables, blocks and comments", Header)
	case v.Kind != object.String || v.Text == "" || strings.ContainsFunc(v.Text, object.IsSpace):
		fail(offset, "%s must be quoted text with no spaces", name)
	default:
		*delimiters[name] = v.Text
	}
}
