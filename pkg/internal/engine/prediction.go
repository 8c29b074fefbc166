package engine

import (
	"errors"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
)

// wouldChange says whether a node that has not been reached would change the host as it is now.
func (w *walk) wouldChange(n *model.Node) (answer, error) {
	return prediction{w, map[*model.Node]answer{}}.of(n)
}

// prediction judges nodes ahead of the walk, each once.
type prediction struct {
	*walk
	judged map[*model.Node]answer
}

func (f prediction) of(n *model.Node) (about answer, err error) {
	if f.fates[n.Index] != unvisited {
		return f.anyChanged([]*model.Node{n}), nil
	}
	about, known := f.judged[n]
	if !known {
		about, err = f.judge(n)
		f.judged[n] = about
	}
	return about, err
}

func (f prediction) ofAny(nodes []*model.Node) (about answer, err error) {
	for _, n := range nodes {
		one, err := f.of(n)
		if err != nil {
			return no, err
		}
		about = max(about, one)
	}
	return about, nil
}

func (f prediction) judge(n *model.Node) (about answer, err error) {
	triggered := yes
	if n.OnChange && !f.onChangeOwed(n) {
		triggered, err = f.ofAny(ends(n, model.OnChange))
	}
	if has(n, model.OnFail) && !slices.ContainsFunc(ends(n, model.OnFail), func(end *model.Node) bool { return f.fates[end.Index] == failed }) {
		triggered = no
	}
	if err != nil || triggered == no {
		return no, err
	}
	_, restarts := restartable(n)
	switch a, err := f.assess(n); {
	case errors.Is(err, kind.ErrUnknown), err == nil && a.Unverifiable:
		about = maybe
	case err != nil:
		return no, err
	case a.wantsChange():
		about = yes
	case restarts:
		if about, err = f.ofAny(watched(n)); err != nil {
			return no, err
		}
	}
	if hasGuards(n) {
		about = min(about, maybe)
	}
	return min(about, triggered), nil
}
