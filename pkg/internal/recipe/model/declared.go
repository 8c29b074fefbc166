package model

import (
	"context"
	"reflect"
	"sync"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Declared is what a program declares that the purges of other recipes must leave. It keeps no program in memory.
type Declared struct {
	recipe        string
	paths, keysOf []string
	trees         []declaredTree
}

type declaredTree struct {
	path string
	// treeSource has no ref if that is not known before connecting, or the tree was left out.
	treeSource
}

// Declared describes the program, which is that of the named recipe.
func (p *Program) Declared(recipe string) *Declared {
	d := &Declared{recipe: recipe, paths: p.Named, keysOf: p.KeysOf()}
	for _, n := range p.Nodes {
		if n.tree != nil {
			d.trees = append(d.trees, declaredTree{n.Spec.Claims()[0].Name, treeSource{p.withPinnedCommit(n, n.tree.ref), n.tree.pick}})
		}
	}
	for _, c := range p.LeftOut {
		if c.Hold == kind.OwnedSubtree {
			d.trees = append(d.trees, declaredTree{path: c.Name})
		}
	}
	return d
}

// KeysOf lists the users whose authorized keys the recipe manages, whether or not that is part of the run.
func (p *Program) KeysOf() (users []string) {
	add := func(claims []kind.Claim) {
		for _, c := range claims {
			if c.Class == kind.KeysClass {
				users = append(users, c.Name)
			}
		}
	}
	add(p.LeftOut)
	for _, n := range p.Nodes {
		add(n.Spec.Claims())
	}
	return users
}

// Equal reports whether one can stand for the other.
func (d *Declared) Equal(other *Declared) bool { return reflect.DeepEqual(d, other) }

// Spared gathers what the program's purges must leave, given the host's recipes. Its own is passed over among them.
// A tree's source is opened only once a purge asks about something in it.
func (p *Program) Spared(ctx context.Context, own string, all []*Declared) host.Declarations {
	spared := host.Declarations{KeysOf: p.KeysOf()}
	for _, d := range all {
		if d.recipe == own {
			continue
		}
		spared.Paths, spared.KeysOf = append(spared.Paths, d.paths...), append(spared.KeysOf, d.keysOf...)
		for _, t := range d.trees {
			spared.Trees = append(spared.Trees, host.DeclaredTree{Recipe: d.recipe, Path: t.path, Holds: t.holds(ctx, &p.store.Sources)})
		}
	}
	return spared
}

func (t treeSource) holds(ctx context.Context, store *source.Store) func(name string) (held, known bool) {
	open := sync.OnceValues(func() (*source.Tree, error) { return store.Tree(ctx, t.ref, t.pick, nil) })
	return func(name string) (held, known bool) {
		if excluded := t.pick.Exclude.Match(name); excluded || t.ref.IsZero() {
			return false, excluded
		}
		tree, err := open()
		if err == nil {
			_, held = tree.Find(name)
		}
		return held, err == nil
	}
}
