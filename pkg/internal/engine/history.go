package engine

import (
	"fmt"

	"github.com/sinter/sinter/pkg/internal/engine/redact"
	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/model"
)

// History is what the recipes of a run know of each other on one host. The zero value is empty.
type History struct {
	// sensitive holds the paths that sensitive resources write to.
	sensitive []kind.Claim
	// declared holds what each of the recipes declares, which no purge of another may remove.
	declared []*model.Declared
	// expected says that [Expect] has seen the host's programs.
	expected bool
	// reviewing says that the plans are made to check a saved one.
	reviewing bool
	// owners holds the last resource to own each path, by the path with its links resolved.
	owners   map[string]pathOwner
	forecast forecast
}

type pathOwner struct {
	recipe, label, path string
	differed            bool
}

// Clear frees the memory of a History, if there is one, whose host has no recipe left.
func (h *History) Clear() {
	if h != nil {
		*h = History{}
	}
}

// Expect takes in what a program holds of sensitive values and paths. Given each program
// before any runs, it keeps a later recipe's secrets out of an earlier one's report.
func Expect(program *model.Program, sources model.Sources, secrets *redact.Secrets, history *History) {
	history.expected = true
	for _, value := range program.SensitiveTexts(sources) {
		secrets.Learn(value)
	}
	history.sensitive = append(history.sensitive, program.SensitiveClaims()...)
}

// Declare takes in what one of the host's recipes declares. It must be given all of them before any runs.
func (h *History) Declare(d *model.Declared) { h.declared = append(h.declared, d) }

// noteRivals records the paths that a node owns, and notes an earlier owner that wants one otherwise.
// Where the earlier one has not been put right, a difference of its own says so too.
func (w *walk) noteRivals(v *visit, earlierPutRight bool) {
	if w.History.owners == nil {
		w.History.owners = map[string]pathOwner{}
	}
	for _, c := range v.node.Spec.Claims() {
		if !c.Writes() || !c.Owns() {
			continue
		}
		place, err := w.state.Locate(c.Name)
		if err != nil {
			continue
		}
		self := pathOwner{w.Target.Recipe, v.node.Label(), c.Name, len(v.Differences) > 0}
		earlier, owned := w.History.owners[place.Path]
		if owned && earlier.recipe == self.recipe && earlier.label == self.label {
			continue
		}
		if owned && (self.differed || earlier.differed && !earlierPutRight) {
			v.Notes = append(v.Notes, earlier.note(self))
		}
		w.History.owners[place.Path] = self
	}
}

func (earlier pathOwner) note(later pathOwner) string {
	who, where := earlier.label, ""
	if earlier.recipe != later.recipe {
		who += " of the recipe " + earlier.recipe
	}
	if earlier.path != later.path {
		where = " as " + earlier.path
	}
	return fmt.Sprintf("%s also manages %s%s, and wants it otherwise: each apply will change it twice", who, later.path, where)
}
