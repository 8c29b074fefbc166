package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/target/change"
)

// iou is the debt that a change owes to a resource with on_change, or to a handler's command. Its fields are digests.
//
// Recipes in different folders may share a name and their ids, so the creditor does not say whose debt it is.
// Nor does any one other thing: a folder differs between controllers, and after a failure people edit
// both the cause and the work. So it has three marks, and any one that is still the same will do.
type iou struct {
	// creditor stands for the recipe's name and the id of what is owed.
	creditor string
	// cause stands for what the changed resource manages or runs, file for the recipe's place
	// on the controller, and work for all that the creditor does.
	cause, file, work string
}

const iouVersion = "v2"

// name is that of its file on the target.
func (d iou) name() string {
	return strings.Join([]string{iouVersion, d.creditor, d.cause, d.file, d.work}, "-")
}

func parseIOU(name string) (iou, bool) {
	parts := strings.Split(name, "-")
	if len(parts) != 5 || parts[0] != iouVersion {
		return iou{}, false
	}
	return iou{parts[1], parts[2], parts[3], parts[4]}, true
}

func mark(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:8])
}

// iouOf returns what a change to cause owes to the creditor with a key. Work is empty if that is not known.
// Within narrows the marks that outlast an edit, for creditors that share a key.
func (w *walk) iouOf(key, work string, cause *model.Node, within string) iou {
	var managed, named []string
	for _, c := range cause.Spec.Claims() {
		if c.Hold == kind.Named {
			named = append(named, c.Name)
		} else {
			managed = append(managed, c.Class, c.Name)
		}
	}
	looseKey := cause.Keys[len(cause.Keys)-1]
	d := iou{creditor: mark(w.Target.Recipe, key), cause: mark(managed...)}
	if managed == nil && cause.Work != "" {
		d.cause = mark(cause.Work)
	} else if managed == nil {
		d.cause = mark(append(named, looseKey)...)
	}
	// Without a file or known work, those marks say no more than the cause's.
	d.file, d.work = d.cause, d.cause
	if file, err := filepath.Abs(w.Target.Path); err == nil && w.Target.Path != "" {
		d.file = mark(file, within)
	}
	if work != "" {
		d.work = mark(append(managed, looseKey, work, within)...)
	}
	return d
}

// claimant is one way in which a creditor can come to be owed.
type claimant struct {
	iou
	label string
	from  *model.Node
	// names is the creditor's list of the names under which it can be owed.
	names *[]string
	// skipped says that the creditor's condition is false. It incurs nothing, and keeps what it is owed.
	skipped bool
}

// resourceClaimants lists those of a node with on_change.
func (w *walk) resourceClaimants(n *model.Node) (all []claimant) {
	for _, cause := range ends(n, model.OnChange) {
		for _, key := range n.Keys {
			all = append(all, claimant{w.iouOf(key, n.Work, cause, ""), n.Label(), cause, w.debts.onChange[n], !w.applies(n)})
		}
	}
	return all
}

// handlerClaimants lists those of a handler's command. Whichever item of a looped use that comes from, the cause tells it apart.
func (w *walk) handlerClaimants(h *handler, work string, cause *model.Node) (all []claimant) {
	for _, key := range cause.Keys {
		all = append(all, claimant{w.iouOf("handler "+path.Base(h.id), work, cause, key), h.id, cause, &h.debts, false})
	}
	return all
}

// version1Debt is the name under which the first release owed a node with on_change.
func (w *walk) version1Debt(n *model.Node) string {
	return change.DebtName("resource", w.Target.Recipe, n.Label())
}

// adopt gives each debt on the host to the claimants with its cause or, if that has been edited, to those with another of its marks.
func (d debts) adopt(owed []string, claimants []claimant) {
	byCreditor := map[string][]claimant{}
	for _, c := range claimants {
		byCreditor[c.creditor] = append(byCreditor[c.creditor], c)
	}
	for _, name := range owed {
		found, is := parseIOU(name)
		if !is {
			continue
		}
		candidates := byCreditor[found.creditor]
		edited := !slices.ContainsFunc(candidates, func(c claimant) bool { return c.cause == found.cause })
		for _, c := range candidates {
			if !c.skipped && c.iou != found && (c.cause == found.cause || edited && (c.file == found.file || c.work == found.work)) {
				*c.names = append(*c.names, name)
				d.causedBy[c.from] = append(d.causedBy[c.from], debt{name: name, creditor: c.label, former: true})
			}
		}
	}
}

// onChangeDebts lists the names under which a node can be owed for its on_change.
func (w *walk) onChangeDebts(n *model.Node) []string {
	if !n.OnChange {
		return nil
	}
	return slices.Clone(*w.debts.onChange[n])
}

// onChangeOwed reports whether an earlier run has left the node owed.
func (w *walk) onChangeOwed(n *model.Node) bool {
	return slices.ContainsFunc(w.onChangeDebts(n), func(name string) bool { return w.debts.owed[name] })
}
