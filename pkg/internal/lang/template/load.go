package template

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/builtin"
	"github.com/sinter/sinter/pkg/internal/lang/eval"
	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
)

const (
	maxJinjaBytes = 1 << 20
	// maxIncludes counts files within each other.
	maxIncludes = 100
)

var errNoFile = errors.New("there is no such file beside the template or in the recipe's folder")

// loader parses a template and the files that it names. That is done before any rendering, to know all that it may refer to.
type loader struct {
	parse.Settings
	main, root string
	digests    digests
	// sources holds nil for a file that is still being parsed.
	sources  map[string]*eval.Source
	included []*eval.Source
	depth    int
}

func (l *loader) parse(file, text string, start int) (*eval.Source, error) {
	if len(text) > maxJinjaBytes {
		return nil, diag.Errorf(diag.Position{File: file}, "a Jinja template may have at most %d MiB (split it)", maxJinjaBytes>>20)
	}
	settings := l.Settings
	if line, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(line, "\r") && l.Dialect == object.Jinja {
		settings.Newline = "\r\n"
	}
	tree, err := parse.Template(text, start, &settings)
	if err != nil {
		return nil, place(file, tree.Source, err)
	}
	source := &eval.Source{Name: file, File: tree, Links: map[string]*eval.Source{}}
	parse.Walk(tree.Body, func(n parse.Node) bool {
		if err != nil {
			return false
		}
		switch n := n.(type) {
		case *parse.Load:
			err = l.link(source, n.X, n.IgnoreMissing)
		case *parse.Filter:
			// A role may use one of Ansible's other filters in a branch that is never taken.
			family := builtin.Family(n.IsTest)
			if fault := family.Check(n.Name, !n.IsEmpty()); fault != "" && (l.Dialect != object.Ansible || !family.Lacks(n.Name) && !family.Has(n.Name)) {
				err = source.Errorf(n.NameAt, "%s", fault)
			}
		}
		return true
	})
	return source, err
}

// link loads each file that an expression may name.
func (l *loader) link(from *eval.Source, n parse.Node, optional bool) (err error) {
	switch n := n.(type) {
	case *parse.Choice:
		if n.Else != nil {
			return cmp.Or(l.link(from, n.Then, optional), l.link(from, n.Else, optional))
		}
	case *parse.List:
		for _, item := range n.Items {
			err = cmp.Or(err, l.link(from, item, true))
		}
		return err
	case *parse.Literal:
		if n.Value.Kind != object.String {
			break
		}
		from.Links[n.Value.Text], err = l.load(from.Name, n.Value.Text)
		if _, placed := errors.AsType[*diag.Problem](err); err == nil || placed {
			return err
		} else if optional && errors.Is(err, errNoFile) {
			return nil
		}
		return from.Errorf(n.Start, "cannot load %q: %v", n.Value.Text, err)
	}
	if l.Dialect == object.Ansible {
		return nil // a role may have such a tag in a branch that is never taken
	}
	return from.Errorf(n.Where().Start, eval.ComputedFile)
}

// folders lists where to look for a file that another names.
func (l *loader) folders(from string) []string {
	beside := func(file string) string { return cmp.Or(strings.TrimSuffix(file, filepath.Base(file)), l.root) }
	if l.Dialect == object.Jinja {
		return []string{beside(from), l.root, beside(l.main)}
	}
	// Ansible tries the role, the playbook's folder and the template's own, each with templates/ first.
	places := []string{l.root, beside(l.main)}
	if i := strings.LastIndex(l.main, "/templates/"); i > len(l.root) {
		places = append([]string{l.main[:i]}, places...)
	}
	var folders []string
	for _, folder := range places {
		folders = append(folders, filepath.Join(folder, "templates"), folder)
	}
	return folders
}

func (l *loader) load(from, name string) (*eval.Source, error) {
	path, err := l.locate(from, name)
	if err != nil {
		return nil, err
	}
	if source, seen := l.sources[path]; seen {
		if source == nil {
			return nil, errors.New("it includes itself")
		}
		return source, nil
	}
	defer func() { l.depth-- }()
	if l.depth++; l.depth > maxIncludes {
		return nil, fmt.Errorf("files are nested deeper than the limit of %d levels", maxIncludes)
	}
	text, err := l.digests.read(path)
	if err != nil {
		return nil, err
	}
	l.sources[path] = nil
	source, err := l.parse(path, text, 0)
	l.sources[path], l.included = source, append(l.included, source)
	return source, err
}

// locate returns the real path of a file, which must be within the root.
func (l *loader) locate(from, name string) (path string, err error) {
	if l.root == "" {
		return "", errors.New("this template may read no file")
	}
	root, err := filepath.EvalSymlinks(l.root)
	if err != nil {
		return "", err
	}
	for _, folder := range l.folders(from) {
		if path = name; !filepath.IsAbs(name) {
			path = filepath.Join(folder, name)
		}
		if path, err = filepath.EvalSymlinks(path); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", errNoFile
	} else if err != nil {
		return "", err
	}
	if inside, err := filepath.Rel(root, path); err != nil || !filepath.IsLocal(inside) {
		return "", fmt.Errorf("it is outside the recipe's folder, %s", l.root)
	}
	return path, nil
}
