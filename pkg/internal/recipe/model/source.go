package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/process/crash"
	"github.com/sinter/sinter/pkg/internal/recipe/pin"
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// asWritten returns the rules for a field, given what is written in it. A source that is written as a map
// names no file of the controller. Its address may use facts and secrets, and may be sensitive.
func asWritten(m field.Member, written value.Value) field.Member {
	if m.Source && m.Shape.OrText && written.Kind == value.Map {
		m.Source, m.Public, m.Secret = false, false, true
	}
	return m
}

// addressOf returns the url or the repository in a source.
func addressOf(from value.Value) value.Value {
	if address, has := from.Get("git"); has {
		return address
	}
	address, _ := from.Get("url")
	return address
}

// checkSourceField checks the evaluated source in the field at index i, and makes a path in it absolute.
func (c *compiler) checkSourceField(d *draft, i int, m field.Member, spec kind.Spec, v value.Value) (value.Value, error) {
	written := d.with.Fields[i].Value
	if asWritten(m, written).Source {
		if err := c.checkPublic(d.scope, m.Name, v); err != nil || v.HasUnknown() {
			return v, err
		}
	}
	if v.Kind != value.Map || !m.Shape.OrText {
		_, isTree := spec.(kind.TreeSourced)
		path, err := c.sourcePath(d.scope.folderOf(written, d.folder), m.Name, v, isTree)
		if err == nil {
			d.set(i, expr.Literal(value.Text(path)))
		}
		return value.Text(path), err
	}
	d.Fetches = true
	address, hidden := addressOf(v), false
	eachReference(written, false, func(r expr.Reference, _ diag.Position) { hidden = hidden || d.drawsOnSensitive(r) })
	switch password := source.Password(address.Text); {
	case password != "" && !hidden && !strings.Contains(addressOf(written).Text, password):
		return v, diag.Errorf(written.At, "the password in %s comes from a value that reports show: keep it in a var with sensitive: true, or in a secret", m.Name)
	case !v.Has("git") || !address.IsScalar() || !source.IsLocalRepository(address.Text) || filepath.IsAbs(address.Text):
		return v, nil
	case d.folder == "" || d.Sensitive || v.HasUnknown():
		return v, diag.Errorf(written.At, "git must be a URL or an absolute path here")
	}
	v.Fields = slices.Clone(v.Fields)
	v.Fields[slices.Index(v.Names(), "git")].Value = value.Text(Locate(d.folder, address.Text))
	d.set(i, expr.Literal(v))
	return v, nil
}

// folderOf returns the folder at which a path starts, given that of the file in which it is written.
// A path that is nothing but a var which a use gives was really written at that use.
func (s *scope) folderOf(written value.Value, folder string) string {
	found := namedVar().FindStringSubmatch(written.Text)
	if found == nil || found[0] != written.Text || found[0][0] == '\\' {
		return folder
	}
	if v := s.variables[found[1]]; v != nil && v.folder != "" {
		return v.user.scope.folderOf(v.expression, v.folder)
	}
	return folder
}

// noteTree notes what resolve must pin of a tree's source. A download needs no pin but its digest.
// Tolerated says that values may be unknown, because nothing will run.
func (d *draft) noteTree(from value.Value, pick source.Selection, tolerated bool) error {
	var ref source.Ref
	if err := field.Decode("source", from, &ref); err != nil {
		return err
	}
	if !d.off && from.HasUnknown() {
		d.tree = &treeSource{pick: pick}
	} else if !d.off {
		d.tree = &treeSource{ref, pick}
	}
	switch {
	case ref.Path != "":
		name := ref.Path
		if pick.Strip > 0 || len(pick.Exclude) > 0 {
			name += fmt.Sprintf(" (strip_components: %d, exclude: %s)", pick.Strip, pick.Exclude)
		}
		d.readings = append(d.readings, reading{path: name, role: roleTree, user: d.Node, tree: &treeSource{ref, pick}})
	case !from.Has("git") || source.IsCommit(ref.Ref):
	case from.HasUnknown() && tolerated:
	case from.HasUnknown():
		return diag.Errorf(from.At, "a git source that uses facts, registers or a secret cannot be looked up before connecting: give a full commit id as ref, or use vars and git's own credentials")
	default:
		d.repository = &ref
	}
	return nil
}

// treeSource is the source of a tree, as one resource sees it.
type treeSource struct {
	ref  source.Ref
	pick source.Selection
}

func (t *treeSource) open(store *pin.Store) (*source.Tree, error) {
	return store.Sources.Tree(context.Background(), t.ref, t.pick, nil)
}

// pin describes the tree for a stream that may be saved. Any other goes straight to a host
// stage, whose first reading stands for the whole run, so the files need not be read here too.
func (t *treeSource) pin(store *pin.Store, name string, sensitive bool) (stream.File, error) {
	if !store.MakeKey {
		return stream.File{Path: name}, store.Sources.Check(context.Background(), t.ref, t.pick)
	}
	tree, err := t.open(store)
	if err != nil {
		return stream.File{}, err
	}
	return store.PinTree(name, tree, sensitive)
}

// hold fails unless the tree is as pinned. Without a pin it is read during the login, and binding reports a fault.
func (t *treeSource) hold(store *pin.Store, pinned stream.File) error {
	if pinned.SHA256 == "" && pinned.Modified == "" {
		go crash.Contain(func() error { _, err := t.open(store); return err })
		return nil
	}
	tree, err := t.open(store)
	if err != nil {
		return err
	}
	return store.CheckTree(pinned, tree)
}

// pinCommits finds the commit of each git source. Where nothing will run it fetches nothing, and only checks the local trees.
func (e *expander) pinCommits(drafts []*draft) (commits []stream.Commit) {
	store := e.recipe.Store
	for _, r := range readingsOf(drafts) {
		if store == nil && r.role == roleTree {
			err := e.program.store.Sources.Check(context.Background(), r.tree.ref, r.tree.pick)
			e.reportIn(r.user.scope, diag.Place(r.user.at, err))
		}
	}
	for _, d := range drafts {
		if store == nil || d.off || d.repository == nil {
			continue
		}
		id, err := store.Sources.Commit(context.Background(), *d.repository)
		pinned := stream.Commit{Resource: d.Label(), ID: id}
		if !d.Sensitive {
			pinned.Ref = cmp.Or(d.repository.Ref, "HEAD")
		} else if err != nil {
			err = errors.New("cannot find the commit of a sensitive git source: try its address and ref with git ls-remote")
		}
		e.reportIn(d.scope, diag.Place(d.at, err))
		commits = append(commits, pinned)
	}
	return commits
}

func (in *inputs) Fetch(ref source.Ref) (change.Content, error) {
	path, err := in.run.program.store.Sources.File(in.run.context(), ref, in.run.meter())
	if err != nil {
		return change.Content{}, in.sourceError(err)
	}
	content, err := in.Source(path)
	if err == nil && ref.URL != "" && content.Digest != string(ref.SHA256) {
		err = in.sourceError(fmt.Errorf("the download in %s has been changed (run again)", path))
	}
	return content, err
}

func (in *inputs) Tree(ref source.Ref, pick source.Selection) (*source.Tree, error) {
	p := in.run.program
	tree, err := p.store.Sources.Tree(in.run.context(), p.withPinnedCommit(in.node, ref), pick, in.run.meter())
	if err != nil {
		return nil, in.sourceError(err)
	}
	return tree, nil
}

// withPinnedCommit puts the commit that resolve found in place of a branch or a tag.
func (p *Program) withPinnedCommit(n *Node, ref source.Ref) source.Ref {
	// A step of the pipeline may have named another ref since.
	if pinned, has := p.commits[n.Label()]; has && (pinned.Ref == "" || pinned.Ref == cmp.Or(ref.Ref, "HEAD")) && ref.Git != "" {
		ref.Ref = pinned.ID
	}
	return ref
}

func (in *inputs) sourceError(err error) error {
	if in.sensitive {
		err = host.Public(errors.New(source.Summary(err)))
	}
	return kind.SourceError{Err: err}
}

func (in *inputs) OtherClaims() iter.Seq[kind.Claim] {
	return func(yield func(kind.Claim) bool) {
		for _, n := range in.run.program.Nodes {
			if holds, err := in.run.Condition(n); n == in.node || err == nil && holds.Kind == value.Bool && !holds.IsTrue() {
				continue
			}
			for _, claim := range n.Spec.Claims() {
				if !yield(claim) {
					return
				}
			}
		}
	}
}

func (r *Run) context() context.Context { return cmp.Or(r.sources.Context, context.Background()) }

func (r *Run) meter() source.Progress {
	if r.sources.Meter == nil {
		return nil
	}
	return r.sources.Meter()
}
