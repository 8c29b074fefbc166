package template

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/nikolalohinski/gonja/v2/builtins"
	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/exec"
	"github.com/nikolalohinski/gonja/v2/loaders"
	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/parser"
	"github.com/nikolalohinski/gonja/v2/tokens"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
)

// compiler parses a Jinja template and the files that it includes.
type compiler struct {
	root    string
	digests map[string]string
	// files holds nil for a file that is still being parsed.
	files   map[string]*exec.Template
	uses    []use
	nesting int
}

func compileJinja(file, text, root string, digests map[string]string) (compiled, error) {
	c := &compiler{root: root, digests: digests, files: map[string]*exec.Template{}}
	main, err := c.parse(file, text)
	if err != nil {
		return nil, err
	}
	return &jinja{main: main, uses: c.uses}, nil
}

func settings(newline string) *config.Config {
	c := config.New()
	c.StrictUndefined, c.KeepTrailingNewline, c.NewlineSequence = true, true, newline
	return c
}

func (c *compiler) parse(file, text string) (t *exec.Template, err error) {
	whole := diag.Position{File: file}
	defer func() {
		if recover() != nil { // gonja's parser panics on some malformed tags
			err = diag.Errorf(whole, "invalid Jinja: a tag is malformed")
		}
	}()
	if len(text) > maxJinjaBytes {
		return nil, diag.Errorf(whole, "a Jinja template may have at most %d MiB (split it)", maxJinjaBytes>>20)
	}
	conf := settings("\n")
	if line, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(line, "\r") {
		conf = settings("\r\n")
	}
	if err := checkTokens(whole.File, tokens.LexAll(text, conf)); err != nil {
		return nil, err
	}
	t, err = exec.NewTemplate(file, conf, textLoader(text), &exec.Environment{ControlStructures: c.tags(file, whole.File)})
	if err != nil {
		return nil, syntaxProblem(whole, err)
	}
	g := guarding{file: whole.File, crlf: conf.NewlineSequence != "\n"}
	c.uses = append(c.uses, findUses(whole.File, t.Root(), c.nesting == 0)...)
	return t, g.apply(t.Root())
}

func position(file string, t *tokens.Token) diag.Position {
	if t == nil {
		return diag.Position{File: file}
	}
	return diag.Position{File: file, Line: t.Line, Column: t.Col}
}

// checkTokens bounds the parser's recursion. It also reports the lexer's
// errors, which the parser can take for the end of the file.
func checkTokens(file string, stream *tokens.Stream) error {
	depth, length := 0, 0
	at := diag.Position{File: file}
	for !stream.End() {
		switch t := stream.Next(); t.Type {
		case tokens.Data:
			length = 0
		case tokens.VariableBegin, tokens.BlockBegin, tokens.CommentBegin:
			at, depth, length = position(file, t), 0, 0
		case tokens.LeftParenthesis, tokens.LeftBracket, tokens.LeftBrace:
			depth++
		case tokens.RightParenthesis, tokens.RightBracket, tokens.RightBrace:
			depth--
		}
		if length++; depth > maxNesting || length > maxTagTokens {
			return diag.Errorf(at, "this tag is past the limit of %d nested brackets or %d tokens", maxNesting, maxTagTokens)
		}
	}
	if stream.IsError() {
		return diag.Errorf(at, "invalid Jinja: a tag, comment, bracket or string is not closed (put text such as ${#list} between {%% raw %%} and {%% endraw %%})")
	}
	return nil
}

// syntaxProblem leaves out what gonja wraps around an error, which includes the whole template.
func syntaxProblem(at diag.Position, err error) error {
	if problem, ok := errors.AsType[*diag.Problem](err); ok {
		return problem
	}
	if syntax, ok := errors.AsType[*parser.SyntaxError](err); ok {
		if syntax.Line > 0 {
			at.Line, at.Column = syntax.Line, syntax.Column
		}
		return diag.Errorf(at, "invalid Jinja: %s", strings.ReplaceAll(syntax.Message, "ControlStructure", "tag"))
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return diag.Errorf(at, "invalid Jinja: %v", err)
}

// tags returns the parsers of the tags that a file may use.
func (c *compiler) tags(file, label string) *exec.ControlStructureSet {
	own := linker{c, file}
	parsers := map[string]parser.ControlStructureParser{
		"include": own.include, "import": own.importAs, "from": own.importFrom, "extends": own.extends,
	}
	for _, name := range strings.Fields("autoescape block break call continue do filter for if macro raw set with") {
		parsers[name], _ = builtins.ControlStructures.Get(name)
	}
	for name, parse := range parsers {
		parsers[name] = func(p, args *parser.Parser) (nodes.ControlStructure, error) {
			at := position(label, args.Current())
			defer func() { c.nesting-- }()
			if c.nesting++; c.nesting > maxNesting {
				return nil, diag.Errorf(at, "tags and includes are nested deeper than the limit of %d levels", maxNesting)
			}
			tag, err := parse(p, args)
			if err != nil {
				return nil, syntaxProblem(at, err)
			}
			return tag, nil
		}
	}
	return exec.NewControlStructureSet(parsers)
}

// load parses the file that another names, looking beside that one and then in the root.
func (c *compiler) load(from, name string) (*exec.Template, error) {
	path, err := c.locate(filepath.Dir(from), name)
	if errors.Is(err, fs.ErrNotExist) {
		path, err = c.locate(c.root, name)
	}
	if err != nil {
		return nil, err
	}
	if t, seen := c.files[path]; seen {
		if t == nil {
			return nil, errors.New("it includes itself")
		}
		return t, nil
	}
	text, err := read(path, c.digests)
	if err != nil {
		return nil, err
	}
	c.files[path] = nil
	c.files[path], err = c.parse(path, text)
	return c.files[path], err
}

func (c *compiler) locate(folder, name string) (string, error) {
	if c.root == "" {
		return "", errors.New("this template may read no file")
	}
	if folder == "." {
		folder = c.root
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(folder, name)
	}
	root, rootErr := filepath.EvalSymlinks(c.root)
	path, err := filepath.EvalSymlinks(name)
	if err := cmp.Or(rootErr, err); err != nil {
		return "", err
	}
	if inside, err := filepath.Rel(root, path); err != nil || !filepath.IsLocal(inside) {
		return "", fmt.Errorf("it is outside the recipe's folder, %s", c.root)
	}
	return path, nil
}

// textLoader hands gonja one text, and no way to the file system.
type textLoader string

func (t textLoader) Read(string) (io.Reader, error)         { return strings.NewReader(string(t)), nil }
func (t textLoader) Resolve(name string) (string, error)    { return name, nil }
func (t textLoader) Inherit(string) (loaders.Loader, error) { return t, nil }
