// Package tree owns the type tree, which makes a directory hold what a folder,
// an archive or a commit does, and the recursion of the type directory.
//
// A [survey] of the host and the source's manifest give a list of items, the
// names that differ. One [update] carries out the whole list, and a revert is
// the same list the other way round.
package tree

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Kind is the type tree.
var Kind = kind.Kind{
	Name:    "tree",
	New:     func(string) kind.Spec { return &spec{} },
	NewUndo: func() change.Undo { return &undo{} },
}

type spec struct {
	Path kind.Path `field:"path,required,identifier" doc:"The absolute path of the directory on the target."`
	kind.Presence
	Source   source.Ref      `field:"source,source" doc:"A folder or an archive on the controller, relative to the recipe; or {url, sha256} for an archive; or {git, ref}."`
	Strip    int             `field:"strip_components,identifier" range:"0,255" doc:"How many leading elements to take off each name in the source."`
	Exclude  source.Patterns `field:"exclude,identifier" doc:"Patterns, from the top of the tree, for what is neither sent nor purged."`
	Purge    bool            `field:"purge,public" doc:"Remove what the source lacks, unless it is excluded or another resource names it."`
	Parents  bool            `field:"parents,public" doc:"Create missing parent directories, with mode 0755."`
	Owner    kind.Account    `field:"owner,public" doc:"The user that owns all of it, by name or number."`
	Group    kind.Account    `field:"group,public" doc:"The group that owns all of it, by name or number."`
	FileMode *kind.Mode      `field:"file_mode,public" doc:"The mode of every file. The default is 0755 if its source is executable, else 0644."`
	DirMode  *kind.Mode      `field:"dir_mode,public" doc:"The mode of every directory. Without it a new one has 0755."`
}

func (t *spec) access() Access { return Access{t.Owner, t.Group, t.FileMode, t.DirMode} }

// Check implements [kind.Spec].
func (t *spec) Check(with value.Value) error {
	state, _ := with.Get("state")
	from, _ := with.Get("source")
	switch {
	case t.Path == "/" && (t.Purge || t.Absent()):
		return diag.Errorf(with.At, "the root directory cannot be removed or purged: check the path")
	case from.Kind == value.Null && state.Kind != value.Unknown && !t.Absent():
		return kind.Needs(with, "a tree", "source")
	}
	return errors.Join(source.CheckTree(from), t.checkExclude(with))
}

// checkExclude refuses the patterns that look as if they kept something from a purge, and would match nothing.
func (t *spec) checkExclude(with value.Value) error {
	exclude, _ := with.Get("exclude")
	for _, pattern := range exclude.Items {
		switch at := cmp.Or(pattern.At, with.At); {
		case t.Path != "" && strings.HasPrefix(pattern.Text, string(t.Path)+"/"):
			return diag.Errorf(at, "a pattern in exclude starts at the top of the tree: leave out the tree's own path, and the leading /")
		case strings.HasPrefix(pattern.Text, "!"):
			return diag.Errorf(at, `exclude has no negation: list what is to be left out, or write \! for a name that starts so`)
		}
	}
	return nil
}

// Claims implements [kind.Spec].
func (t *spec) Claims() []kind.Claim {
	claim := kind.PathClaim(string(t.Path), host.Directory)
	claim.Hold = kind.OwnedSubtree
	return []kind.Claim{claim}
}

// Observe implements [kind.Spec]. The questions that need the source are those of the bound tree.
func (t *spec) Observe(q *host.Query) {
	observe(q, string(t.Path))
	t.access().observe(q)
}

func observe(q *host.Query, path string) {
	q.Entry(path)
	q.Mounts()
	for _, name := range slices.Concat(readingTools, writingTools) {
		tools.Ask(q, name)
	}
}

// Selection implements [kind.TreeSourced].
func (t *spec) Selection() source.Selection {
	return source.Selection{Strip: t.Strip, Exclude: t.Exclude}
}

// Bind implements [kind.Spec].
func (t *spec) Bind(in kind.Inputs) (kind.Resource, error) {
	b := &tree{path: string(t.Path), files: &source.Tree{}, access: t.access(), exclude: t.Exclude, parents: t.Parents, purge: t.Purge, absent: t.Absent()}
	if t.Source.IsZero() {
		b.purge = true
	} else {
		var err error
		if b.files, err = in.Tree(t.Source, t.Selection()); err != nil {
			return nil, err
		}
	}
	b.sensitive = in.Sensitive()
	// A download may be sensitive for no more than the password in its address.
	b.private = b.sensitive && t.Source.Path != ""
	var skipped []string
	for _, p := range t.Exclude {
		if literal := strings.TrimSuffix(string(p), "/**"); !strings.ContainsAny(literal, `*?[{\`) {
			skipped = append(skipped, literal)
		}
	}
	for claim := range in.OtherClaims() {
		name, inside := nameIn(b.path, claim.Name)
		switch {
		case claim.Class != host.PathClass || !inside || name == top:
		case !b.holds(name):
			skipped = append(skipped, name)
		case claim.Writes() && !b.absent:
			err := fmt.Errorf("cannot manage %s: the tree's source has it, and another resource manages it too (add %q to the tree's exclude)", claim.Name, name)
			return nil, kind.SourceError{Err: host.Public(err)}
		}
	}
	b.prepare(skipped)
	return b, nil
}
