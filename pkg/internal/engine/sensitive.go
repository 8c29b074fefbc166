package engine

import (
	"errors"
	"path"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// keyError is a secret that could not be decrypted.
type keyError struct{ error }

func isKeyError(err error) bool {
	_, is := errors.AsType[keyError](err)
	return is
}

// decrypt puts its failure in the remark, because the reason of a resource with a secret is redacted.
func (w *walk) decrypt(path string) ([]byte, error) {
	plaintext, err := w.Sources.Secret(path)
	if err != nil {
		w.remark = err.Error()
		return nil, keyError{err}
	}
	return plaintext, nil
}

// learnSensitive evaluates the sensitive nodes before any other, since an earlier
// node may print what they wrote in an earlier run. Each fails in its own turn.
func (w *walk) learnSensitive() {
	remark := w.remark
	for _, n := range w.applicable {
		if n.Sensitive {
			w.run.Bind(n)
		}
	}
	w.remark = remark
}

// firstKeyless finds out before the first change whether every secret that will be needed can be read.
func (w *walk) firstKeyless() (*model.Node, error) {
	for _, n := range w.applicable {
		for _, file := range n.Secrets {
			if _, err := w.decrypt(file); err != nil {
				// A state that depends on facts may have turned out absent.
				if b := w.bind(n); isKeyError(b.err) || errors.Is(b.err, kind.ErrUnknown) {
					return n, err
				}
				w.remark = ""
			}
		}
	}
	return nil, nil
}

func (w *walk) sensitive(n *model.Node) bool { return n.Sensitive || w.bindings[n].Sensitive }

// hidesContent reports whether the content of a node's files must stay out of every record. That
// includes the public part of a file in which any recipe of the run puts a sensitive one, by any path.
func (w *walk) hidesContent(n *model.Node, contents []kind.ContentChange) (hidden bool, err error) {
	if len(contents) == 0 || w.HideContent || w.sensitive(n) {
		return len(contents) > 0, nil
	}
	for _, c := range w.History.sensitive {
		// Only a directory on the way can be a link, so a file keeps its name.
		candidates := slices.DeleteFunc(slices.Clone(contents), func(content kind.ContentChange) bool {
			return c.Hold != kind.OwnedSubtree && content.Old.Name() != path.Base(c.Name)
		})
		if len(candidates) == 0 {
			continue
		}
		place, err := w.state.Locate(c.Name)
		if errors.Is(err, host.ErrUnobserved) {
			return false, err
		}
		// A way that cannot be followed may lead anywhere.
		if err != nil || slices.ContainsFunc(candidates, func(content kind.ContentChange) bool { return host.Within(content.Old.Path, place.Path) }) {
			return true, nil
		}
	}
	return false, nil
}
