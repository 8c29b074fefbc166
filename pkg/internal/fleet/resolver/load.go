package resolver

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sinter/sinter/pkg/internal/fleet/inventory"
	"github.com/sinter/sinter/pkg/internal/recipe"
	"github.com/sinter/sinter/pkg/internal/recipe/bundle"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/recipe/pin"
	"github.com/sinter/sinter/pkg/internal/recipe/statefile"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

// work is the valid recipes of an invocation, in order.
type work struct {
	bundle *stream.Bundle
	parts  []*part
}

// part is one recipe of the work.
type part struct {
	recipe *model.Recipe
	// declared is the recipe with its own vars. It is nil for a [Request.Job].
	declared *model.Expansion
	// recent holds expansions by the origins of their overrides.
	recent map[string]*model.Expansion
	warned map[diag.Problem]bool
	// inventory is nil until the recipe names it. checkedEntries counts the hosts' entries that its expansions have seen.
	inventory      *model.Inventory
	checkedEntries int
}

func (p *part) hasSecrets() bool { return p.declared != nil && len(p.declared.Secrets()) > 0 }

// loader reads the files of one invocation.
type loader struct {
	files *document.Files
	root  statefile.Root
	// bundle is the path of the one that is being read, if any.
	bundle string
	// store is nil where nothing will run.
	store     *pin.Store
	selection *model.Selection
}

func (r *Request) load(files *document.Files, store *pin.Store) (*work, error) {
	if r.Job != "" {
		return single(&part{recipe: &model.Recipe{Name: r.Job}}, nil)
	}
	l := loader{files: files, store: store, selection: r.selection, root: statefile.Root(r.StateRoot)}
	if err := l.root.Check(); err != nil {
		return nil, err
	}
	first, rest := r.Operands[0], r.Operands[1:]
	switch {
	case r.Match == "":
		return l.load(first)
	case first == statefile.ApplyFile && len(rest) == 1:
		path, err := l.root.Find(rest[0])
		if err != nil {
			return nil, err
		}
		return l.load(path)
	case first == statefile.ApplyFile:
		return nil, errors.New("state.apply takes one FILE and no key=value (--test plans, and --var sets a var)")
	}
	loaded, err := statefile.AdHoc(first, rest, l.root)
	if err != nil {
		return nil, err
	}
	return single(l.newPart(loaded))
}

func (l loader) load(path string) (*work, error) {
	// A file that does not parse goes to a loader all the same, which can say more about why.
	doc, unparsed := l.files.Load(path)
	if unparsed != nil && isStream(path) {
		return nil, fmt.Errorf("%s is a saved plan or a journal, not a recipe: give it to apply with --plan, or to revert with --journal", path)
	}
	if !isBundle(path, doc) {
		return single(l.loadPart(path, doc, ""))
	}
	listed, err := bundle.Decode(path, doc)
	if listed == nil {
		return nil, err
	}
	w := &work{bundle: &stream.Bundle{Name: listed.Name, Path: path}}
	problems := []error{err}
	l.bundle = path
	for _, entry := range listed.Entries {
		doc, _ := l.files.Load(entry.Path)
		if isBundle(entry.Path, doc) {
			problems = append(problems, diag.Errorf(entry.At, "%s is a bundle, and bundles do not nest: list its recipes here", entry.Path))
			continue
		}
		p, err := l.loadPart(entry.Path, doc, entry.Name)
		w.parts, problems = append(w.parts, p), append(problems, diag.Place(entry.At, err))
	}
	if err := errors.Join(problems...); err != nil {
		return w, err
	}
	w.notePurges()
	return w, nil
}

// notePurges tells each recipe whether another must know all the paths that it names.
func (w *work) notePurges() {
	purging := slices.DeleteFunc(slices.Clone(w.parts), func(p *part) bool { return !p.recipe.SparesNamed() })
	for _, p := range w.parts {
		p.recipe.BesidePurge = len(purging) > 1 || len(purging) == 1 && purging[0] != p
	}
}

// isStream reports whether a file starts as the stages' output does.
func isStream(path string) bool {
	data, _ := document.Read(path)
	return bytes.HasPrefix(data, []byte(`{"record":"begin"`))
}

// isBundle lets a file that is a state file by its ending have a state called recipes.
func isBundle(path string, doc value.Value) bool { return bundle.Is(doc) && !statefile.Is(path, doc) }

func single(p *part, err error) (*work, error) { return &work{parts: []*part{p}}, err }

// loadPart loads a recipe or a state file. An empty name leaves it its own.
func (l loader) loadPart(path string, doc value.Value, name string) (*part, error) {
	if inventory.Is(doc) {
		return nil, fmt.Errorf("%s is an inventory, not a recipe: give it with --inventory", path)
	}
	var loaded *model.Recipe
	var err error
	if statefile.Is(path, doc) {
		loaded, err = statefile.Load(l.files, path, l.root)
	} else {
		loaded, err = recipe.Load(l.files, path)
	}
	if err != nil {
		return nil, err
	}
	l.files.Forget(path)
	if name != "" {
		loaded.Name = name
	}
	return l.newPart(loaded)
}

func (l loader) newPart(loaded *model.Recipe) (*part, error) {
	loaded.Store, loaded.Selection, loaded.Bundle = l.store, l.selection, l.bundle
	declared, err := model.Expand(loaded, nil)
	return &part{recipe: loaded, declared: declared, recent: map[string]*model.Expansion{}, warned: map[diag.Problem]bool{}}, err
}

// write emits the records of one execution.
func (p *part) write(target stream.Target, vars *overrides, emit Emit) error {
	if p.declared == nil {
		return emit(target)
	}
	expansion, err := vars.expand(p, target.Host)
	if err != nil {
		return err
	}
	target.Secrets = len(expansion.Secrets()) > 0
	if err = p.warn(slices.Concat(expansion.Warnings(), vars.ignored(p.recipe, target.Host)), emit); err == nil {
		err = emit(target)
	}
	for record := range expansion.Records(target.Execution).All() {
		if err == nil {
			err = emit(record)
		}
	}
	return err
}

func absolute(path string) (string, error) {
	full, err := filepath.Abs(path)
	if err != nil {
		return "", fmt.Errorf("cannot locate %s: %w", path, err)
	}
	return full, nil
}
