package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/lang/template"
	"github.com/sinter/sinter/pkg/internal/recipe/pin"
	"github.com/sinter/sinter/pkg/internal/secret"
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/stream"
)

// reading is a file of the controller that a resource needs.
type reading struct {
	path string
	role role
	user *Node
	// digest is that of the bytes from which a template was parsed, and includes lists the files that it reads.
	digest   string
	includes []string
	// includer is the template that reads this file, if one with a file of its own does.
	includer string
	// tree is set for a folder or an archive, whose path then also says what is selected from it.
	tree *treeSource
}

type role uint8

const (
	roleSource role = iota
	roleTemplate
	roleSecret
	roleTree
)

// noteTemplate notes the files that a template is made of.
func (c *compiler) noteTemplate(d *draft, t kind.Template) error {
	digests, err := template.Files(t, d.root)
	includes := slices.DeleteFunc(slices.Sorted(maps.Keys(digests)), func(path string) bool { return path == t.Source })
	if t.Source != "" {
		d.readings = append(d.readings, reading{path: t.Source, role: roleTemplate, user: d.Node, digest: digests[t.Source], includes: includes})
	}
	for _, path := range includes {
		d.readings = append(d.readings, reading{path: path, role: roleTemplate, user: d.Node, digest: digests[path], includer: t.Source})
	}
	return err
}

// readingsOf lists, once each, the files that some resources may need. A file's user is a sensitive one if it has any.
func readingsOf(drafts []*draft) []reading {
	type use struct {
		path string
		role role
	}
	var all []reading
	seen := map[use]int{}
	for _, d := range drafts {
		if d.off {
			continue
		}
		own := d.readings
		for _, path := range d.Secrets {
			own = append(own, reading{path: path, role: roleSecret, user: d.Node})
		}
		for _, r := range own {
			i, again := seen[use{r.path, r.role}]
			if !again {
				seen[use{r.path, r.role}], all = len(all), append(all, r)
			} else if d.Sensitive {
				all[i].user = d.Node
			}
		}
	}
	return all
}

// filesRecord pins what the given resources read, and lists what the whole recipe names.
func (e *expander) filesRecord(drafts []*draft) *stream.Files {
	record := &stream.Files{Commits: e.pinCommits(drafts)}
	e.encodeNamed(record)
	if store := e.recipe.Store; store != nil {
		readings := readingsOf(drafts)
		// One file may be both a source and a template.
		sensitive := map[string]bool{}
		for _, r := range readings {
			sensitive[r.path] = sensitive[r.path] || r.user.Sensitive
		}
		for _, r := range readings {
			pinned, err := r.pin(store, sensitive[r.path])
			e.reportIn(r.user.scope, diag.Place(r.user.at, err))
			record.Read = append(record.Read, pinned)
		}
	}
	if record.Named == nil && record.Hidden == nil && record.Read == nil {
		return nil
	}
	return record
}

func (r reading) pin(store *pin.Store, sensitive bool) (stream.File, error) {
	switch r.role {
	case roleSource:
		return store.PinSource(r.path, sensitive)
	case roleTree:
		return r.tree.pin(store, r.path, sensitive)
	case roleSecret:
		// Without the key, the digest of an encrypted file says nothing of what is in it.
		digest, err := secret.Fingerprint(r.path)
		return stream.File{Path: r.path, SHA256: digest}, err
	}
	pinned, err := store.Pin(r.path, r.digest, sensitive)
	pinned.Includes = r.includes
	return pinned, err
}

func (c *compiler) readPaths(d *decoder, what string, encoded []json.RawMessage) (paths []string) {
	d.begin(&Node{scope: c.root})
	for _, raw := range encoded {
		var path kind.Path
		v, err := d.decode(raw)
		if err == nil {
			err = field.Decode(what, v, &path)
		}
		c.report(err)
		paths = append(paths, string(path))
	}
	return paths
}

func (c *compiler) readFiles(d *decoder, record *stream.Files) {
	if record == nil {
		return
	}
	c.readNamed(d, record)
	c.program.commits = map[string]stream.Commit{}
	for _, pinned := range record.Commits {
		if c.program.commits[pinned.Resource] = pinned; !source.IsCommit(pinned.ID) {
			c.report(fmt.Errorf("the commit of %q must be a full id", pinned.Resource))
		}
	}
	c.program.pins = map[string]stream.File{}
	for _, pinned := range record.Read {
		if earlier := c.program.pins[pinned.Path]; earlier.Includes == nil {
			c.program.pins[pinned.Path] = pinned
		}
	}
}

// Hold makes the program's runs read the controller's files through a store, so that all hosts get the same bytes.
// It fails with a [pin.Changed] if a file is not as resolve read it. A file that resolve did not read is taken as it is now.
func (p *Program) Hold(store *pin.Store) error {
	p.store = store
	for _, r := range p.readings {
		if err := p.checkReading(r); err != nil {
			return &pin.Changed{User: r.user.Label(), Cause: err.Error()}
		}
	}
	return nil
}

func (p *Program) checkReading(r reading) error {
	pinned, isPinned := p.pins[r.path]
	_, includerIsPinned := p.pins[r.includer]
	pinned.Path = r.path
	switch {
	case r.role == roleSource:
		return p.store.CheckSource(pinned)
	case r.role == roleTree:
		return r.tree.hold(p.store, pinned)
	case !isPinned && includerIsPinned:
		return fmt.Errorf("%s now includes %s, which it did not when it was resolved", r.includer, r.path)
	case !isPinned:
		return nil
	case r.role == roleSecret:
		digest, err := secret.Fingerprint(r.path)
		return cmp.Or(err, p.store.Check(pinned, digest))
	}
	for _, path := range pinned.Includes {
		if !slices.Contains(r.includes, path) {
			return fmt.Errorf("%s no longer includes %s, as it did when it was resolved", r.path, path)
		}
	}
	return p.store.Check(pinned, r.digest)
}
