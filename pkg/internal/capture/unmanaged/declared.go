package unmanaged

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/pattern"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// Declared is what all the recipes of a run say of one host.
type Declared struct {
	// things has true for a path that is declared with all below it.
	things map[host.Thing]bool
	// unlisted counts, for each user, the resources about its keys that have not said which. With any, every key may be declared.
	unlisted map[host.Thing]int
	ignored  pattern.List
}

// New returns a Declared that holds nothing.
func New() *Declared {
	return &Declared{things: map[host.Thing]bool{}, unlisted: map[host.Thing]int{}}
}

// Expect takes in a recipe, with its resources that are skipped or left out.
func (d *Declared) Expect(program *model.Program) {
	d.ignored = append(d.ignored, program.Ignore...)
	d.add(program.LeftOut)
	for _, n := range program.Nodes {
		claims := n.Spec.Claims()
		if len(claims) > 0 && claims[0].Class == kind.KeysClass {
			claims = claims[:1] // the file holds other keys too
		}
		d.add(claims)
	}
}

func (d *Declared) add(claims []kind.Claim) {
	for _, c := range claims {
		d.things[c.Thing] = d.things[c.Thing] || c.Hold == kind.OwnedSubtree
		switch c.Class {
		case kind.KeysClass:
			d.unlisted[c.Thing]++
		case "package":
			d.things[host.Thing{Class: c.Class, Name: withoutArchitecture(c.Name)}] = false
		}
	}
}

// withoutArchitecture makes libc6 of libc6:amd64, and glibc of glibc.x86_64.
func withoutArchitecture(name string) string {
	if slices.Contains([]string{".noarch", ".x86_64", ".i686", ".aarch64", ".ppc64le", ".s390x"}, path.Ext(name)) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	name, _, _ = strings.Cut(name, ":")
	return name
}

// Examined takes in a resource whose values are known.
func (d *Declared) Examined(r kind.Resource) {
	if holder, hasKeys := r.(kind.KeyHolder); hasKeys {
		user, fingerprints := holder.Keys()
		d.unlisted[host.Thing{Class: kind.KeysClass, Name: user}]--
		for _, fingerprint := range fingerprints {
			d.things[host.Thing{Class: kind.KeysClass, Name: user + " " + fingerprint}] = false
		}
	}
}

// followLinks adds where the declared paths really lie, as far as the audit has seen.
func (d *Declared) followLinks(state *host.State) {
	for thing, subtree := range maps.Clone(d.things) {
		if thing.Class != host.PathClass {
			continue
		}
		if place, err := state.Locate(thing.Name); err == nil {
			thing.Name = place.Path
			d.things[thing] = d.things[thing] || subtree
		}
	}
}

func (d *Declared) has(class, name string) bool {
	_, declared := d.things[host.Thing{Class: class, Name: name}]
	return declared
}

func (d *Declared) hasPath(file string) bool {
	for dir := path.Dir(file); len(dir) > 1; dir = path.Dir(dir) {
		if d.things[host.Thing{Class: host.PathClass, Name: dir}] {
			return true
		}
	}
	return d.has(host.PathClass, file)
}
