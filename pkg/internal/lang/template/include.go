package template

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/nikolalohinski/gonja/v2/exec"
	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/parser"
	"github.com/nikolalohinski/gonja/v2/tokens"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
)

// linker parses the tags that name other files. Gonja's own read them while
// rendering, which is too late to know what a template refers to.
type linker struct {
	*compiler
	file string
}

// link is such a tag.
type link struct {
	*tokens.Token
	// target is nil where there is nothing to do.
	target *exec.Template
	// bind is nil for an include.
	bind func(here, there *exec.Context) error
}

func (l link) Position() *tokens.Token { return l.Token }

func (l link) Execute(r *exec.Renderer, _ *nodes.ControlStructureBlock) error {
	if l.target == nil {
		return nil
	}
	sub := r.Inherit()
	if l.bind != nil {
		sub.Output = io.Discard
	}
	if err := exec.NewRenderer(sub.Environment, sub.Output, r.Config, r.Loader, l.target).Execute(); err != nil || l.bind == nil {
		return err
	}
	return l.bind(r.Environment.Context, sub.Environment.Context)
}

func (l linker) open(args *parser.Parser) (link, error) {
	name := args.Match(tokens.String)
	if name == nil || !args.End() && args.Current(tokens.Name) == nil {
		return link{}, errors.New("the file must be named by one quoted string (choose between files with if)")
	}
	target, err := l.load(l.file, name.Val)
	if _, placed := errors.AsType[*diag.Problem](err); err == nil || placed {
		return link{Token: name, target: target}, err
	}
	if args.MatchName("ignore") != nil && args.MatchName("missing") != nil && errors.Is(err, fs.ErrNotExist) {
		return link{Token: name}, nil
	}
	return link{}, fmt.Errorf("cannot load %q: %v", name.Val, err)
}

func finish(tag link, args *parser.Parser) (nodes.ControlStructure, error) {
	if args.MatchName("with") != nil && args.MatchName("context") == nil || !args.End() {
		return nil, errors.New("expected the end of the tag")
	}
	return tag, nil
}

func (l linker) include(_, args *parser.Parser) (nodes.ControlStructure, error) {
	tag, err := l.open(args)
	if err != nil {
		return nil, err
	}
	if args.MatchName("ignore") != nil && args.MatchName("missing") == nil {
		return nil, errors.New("expected ignore missing")
	}
	return finish(tag, args)
}

func (l linker) extends(p, args *parser.Parser) (nodes.ControlStructure, error) {
	tag, err := l.open(args)
	if err != nil {
		return nil, err
	}
	if tag.target == nil || p.Template.Parent != nil {
		return nil, errors.New("a template extends exactly one other")
	}
	p.Template.Parent, tag.target = tag.target.Root(), nil
	return finish(tag, args)
}

// module offers what an imported file has defined.
type module struct{ context *exec.Context }

func (m module) GetAttribute(name string) (*exec.Value, bool) {
	defined, ok := m.context.Get(name)
	return exec.ToValue(defined), ok
}

func (l linker) importAs(_, args *parser.Parser) (nodes.ControlStructure, error) {
	tag, err := l.open(args)
	if err != nil {
		return nil, err
	}
	as, alias := args.MatchName("as"), args.Match(tokens.Name)
	if as == nil || alias == nil {
		return nil, errors.New("expected as and a name")
	}
	tag.bind = func(here, there *exec.Context) error {
		here.Set(alias.Val, module{there})
		return nil
	}
	return finish(tag, args)
}

func (l linker) importFrom(_, args *parser.Parser) (nodes.ControlStructure, error) {
	tag, err := l.open(args)
	if err != nil {
		return nil, err
	}
	var aliases [][2]string
	for more := args.MatchName("import") != nil; more || aliases == nil; more = args.Match(tokens.Comma) != nil {
		name := args.Match(tokens.Name)
		alias := name
		if args.MatchName("as") != nil {
			alias = args.Match(tokens.Name)
		}
		if !more || name == nil || alias == nil {
			return nil, errors.New("expected import and names")
		}
		aliases = append(aliases, [2]string{name.Val, alias.Val})
	}
	tag.bind = func(here, there *exec.Context) error {
		for _, pair := range aliases {
			defined, ok := there.Get(pair[0])
			if !ok {
				return fault(fmt.Sprintf("%s does not define %s", tag.Val, pair[0]))
			}
			here.Set(pair[1], defined)
		}
		return nil
	}
	return finish(tag, args)
}
