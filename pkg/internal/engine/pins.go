package engine

import (
	"github.com/sinter/sinter/pkg/internal/engine/redact"
	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/secret"
	"github.com/sinter/sinter/pkg/internal/syntax/text"
	"github.com/sinter/sinter/pkg/internal/target/change"
	"github.com/sinter/sinter/pkg/internal/target/host"
	"github.com/sinter/sinter/pkg/stream"
)

// The dimensions that only a saved plan has.
const (
	pathDimension = "path"
	// destroysDimension identifies, by its inode and the time of its last change, what a step removes or
	// overwrites unseen. A digest would let a reader test a guess at its content.
	destroysDimension = "destroys"
)

// pins is what a later apply is held to. Bytes count by their digest, a secret by
// that of its encrypted file, and other sensitive values by dimension alone.
type pins struct {
	before, after []stream.Difference
	contents      []kind.ContentChange
	// destroyed holds the entries that the steps remove or overwrite.
	destroyed []host.Entry
	// trees waits for a digest of all that is below a directory among them.
	trees map[string]func() string
	// held is not zero if something is being waited for.
	held int64
}

func pin(dimension, observed, desired string, hidden bool) stream.Difference {
	// Escaping keeps bytes that JSON would lose.
	d := stream.Difference{Dimension: dimension, Observed: text.Escape(observed), Desired: text.Escape(desired)}
	if hidden {
		return redact.Difference(d)
	}
	return d
}

func (w *walk) pins(v *visit) pins {
	p := pins{contents: v.Contents, trees: map[string]func() string{}}
	for _, d := range v.Differences {
		if d.Dimension != kind.ContentDimension {
			p.before = append(p.before, pin(d.Dimension, d.Observed, d.Desired, w.sensitive(v.node)))
		}
	}
	for _, step := range v.steps {
		e, edits := step.(*change.Edit)
		if !edits {
			continue
		}
		// A link on the way may since have been pointed elsewhere, or a parent removed.
		p.after = append(p.after, pin(pathDimension, "", e.Old.Path, false))
		// An entry without a stamp is one that the plan itself makes.
		if e.Old.Stamp != "" && !e.MetadataOnly() && (e.Tree || e.Old.Type == host.File || e.Old.Type == host.Link && !e.New.Exists()) {
			p.destroyed = append(p.destroyed, e.Old)
		}
		if e.Old.Stamp != "" && e.Tree {
			p.trees[e.Old.Path], p.held = w.session.Footprint(e.Old), 1
		}
	}
	for _, file := range v.node.Secrets {
		// The file has just been decrypted. If it has gone since, the empty fingerprint matches no later one.
		fingerprint, _ := secret.Fingerprint(file)
		p.after = append(p.after, pin("secret", "", fingerprint, false))
	}
	for _, d := range v.Pins {
		p.after = append(p.after, pin(d.Dimension, d.Observed, d.Desired, false))
	}
	return p
}

// list returns the pins, given whether the content of the files has turned out to hold something sensitive.
// A review, which shows none of them, gets the content pinned in both ways, since the saved plan may have either.
func (p pins) list(hidden, reviewing bool) []stream.Difference {
	changes := p.before
	digested := map[string]bool{}
	for _, c := range p.contents {
		changes, digested[c.Old.Path] = append(changes, pin(kind.ContentDimension, c.Old.Digest, c.New.Digest, hidden && !reviewing)), !hidden && !reviewing && c.Old.Digest != ""
	}
	changes = append(changes, p.after...)
	for _, e := range p.destroyed {
		if footprint := p.trees[e.Path]; footprint != nil {
			changes = append(changes, pin(destroysDimension, footprint(), e.Path, false))
		} else if !digested[e.Path] {
			changes = append(changes, pin(destroysDimension, e.Version, e.Path, false))
		}
	}
	return changes
}
