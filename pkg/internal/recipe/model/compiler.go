package model

import (
	"fmt"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/recipe/pin"
	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/syntax/address"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// The limits on one recipe, after its loops and components are expanded.
const (
	MaxResources = 100_000
	MaxEdges     = 2_000_000
	MaxUses      = 50_000
	// MaxDepth is how deep components may be nested.
	MaxDepth = 32
	maxVars  = 10_000
	maxBytes = 64 << 20
)

// ErrTooDeep refuses components that are nested deeper than [MaxDepth].
var ErrTooDeep = fmt.Errorf("components are nested more than %d deep: use the inner ones from higher up", MaxDepth)

var errTooManyUses = fmt.Errorf("components are used more than %d times once loops and nested uses are expanded: look for one that multiplies itself", MaxUses)

// compiler holds the rules that a recipe and a stream share.
type compiler struct {
	findings
	program *Program
	static  environment
	// confined forbids the controller's files. secretsUnopened leaves age files unopened.
	confined, secretsUnopened bool
	// incomplete says that an input or the inventory has no value, so that only what does not depend on it can be checked.
	incomplete   bool
	inventoryUse inventoryUse
	// postpones leaves the vars that draw on other hosts' data for the host stage to compute, since each may take
	// time for every host. needsPostponed says that the records depend on one, so that the attempt is void.
	postpones, needsPostponed bool
	// hasAnsibleTemplate is set once the records are being made.
	hasAnsibleTemplate bool
	// top is the folder that a secret's path may not leave.
	top string

	root     *scope
	scopes   map[address.Scope]*scope
	handlers map[string]*Handler
	// commands holds the command of each handler that has one.
	commands map[*Handler]*draft
	// skippedHandlers holds those of uses that are off, to be checked and no more.
	skippedHandlers []*Handler
	drafts          []*draft
	// emptyLoops holds a stand-in for each loop that has no items, to be checked and no more. empty holds their ids.
	emptyLoops []*draft
	empty      map[string]bool
	// named holds the drafts that each id, and each "id[N]", stands for. groups holds the same for uses.
	named     map[string][]*draft
	groups    map[string]*group
	registers map[string]*Node
	backups   map[kind.Path]backup
	// opened holds the verdict on each controller file.
	opened     map[opening]error
	secretUses []SecretUse
	references references

	edges, bytes int
	// uses counts the uses of components, those that are only being tried too.
	uses *int
}

// draft is a node until it has been checked.
type draft struct {
	*Node
	// declared is nil in a stream.
	declared *Resource
	typeAt   diag.Position
	// folder is where relative paths start. In a stream there is none.
	folder string
	// readable becomes the node's root if it has a template.
	readable string
	links    []Link
	notify   []value.Value
	tags     []string
	readings []reading
	// templateNames lists what its template refers to.
	templateNames []expr.Reference
	// off says that its condition is false on every host, and fullyKnown that its Spec is the same on all.
	off, fullyKnown bool
	// isUse marks the stand-in for a use whose loop has no items. leftOut marks what a [Selection] does not choose.
	isUse, leftOut bool
	// isHandler marks a handler's command, which runs if it is notified, and so under no condition.
	isHandler bool
	// repository is a git source whose commit resolve must find.
	repository *source.Ref
}

func newCompiler() *compiler {
	root := newScope(address.Root, nil)
	return &compiler{
		findings: findings{reported: map[diag.Problem]bool{}, placed: map[diag.Position]int{}, dangling: map[diag.Position]bool{}},
		program:  &Program{scopes: []*scope{root}, store: new(pin.Store)},
		static:   beforeConnecting(),
		root:     root, scopes: map[address.Scope]*scope{address.Root: root},
		handlers: map[string]*Handler{}, commands: map[*Handler]*draft{}, empty: map[string]bool{}, named: map[string][]*draft{}, groups: map[string]*group{},
		registers: map[string]*Node{}, backups: map[kind.Path]backup{}, opened: map[opening]error{}, references: references{}, uses: new(int),
	}
}

// finish links, orders and checks all that has been declared.
func (c *compiler) finish() {
	for _, d := range c.drafts {
		if !c.stopped {
			c.link(d)
		}
	}
	if c.stopped {
		return
	}
	// In execution order, a register is known before those that read it.
	repeats := map[diag.Position]int{}
	for i, d := range c.order() {
		d.Index = i
		c.program.Nodes = append(c.program.Nodes, d.Node)
		if c.stopped || repeats[d.at] == maxRepeats {
			continue
		}
		if before := len(c.problems); !c.reportFor(d, c.check(d)) && len(c.problems) == before {
			repeats[d.at]++
		}
	}
	for _, d := range c.emptyLoops {
		if twin := c.holderOf(d.ID); twin != nil && c.empty[d.ID] {
			c.reportIn(d.scope, usedTwice(d.Node, twin))
		}
		if c.link(d); !c.stopped && !d.isUse {
			c.reportFor(d, c.check(d))
		}
	}
	c.checkCommands()
	c.checkClaims()
	c.program.Named = append(c.program.Named, namedBy(c.drafts)...)
	slices.Sort(c.program.Named)
	c.program.Named = slices.Compact(c.program.Named)
}

// countBytes counts v against the limit on a recipe's size.
func (c *compiler) countBytes(at diag.Position, v value.Value) {
	v.Any(func(part value.Value) bool {
		const punctuation = 16
		c.bytes += len(part.Text) + punctuation
		return c.bytes > maxBytes
	})
	if c.bytes > maxBytes {
		c.stop(at, "the resources hold more than %d MiB once loops and vars are expanded: put large content in a source file", maxBytes>>20)
	}
}

// backup says where a path to back up is listed.
type backup struct {
	scope *scope
	at    diag.Position
}

func (c *compiler) declareBackup(s *scope, paths []value.Value) {
	for _, v := range paths {
		var path kind.Path
		if !c.reportIn(s, field.Decode("a backup path", v, &path)) {
			continue
		}
		// Components may well ask for the same one.
		switch first, twice := c.backups[path]; {
		case path == "/":
			c.reportIn(s, diag.Errorf(v.At, "a backup path cannot be /: list the files and directories that matter"))
		case twice && first.scope == s:
			c.reportIn(s, diag.Errorf(v.At, "the backup path %q is listed twice%s: remove one", path, also(first.at)))
		case !twice:
			c.countBytes(v.At, v)
			c.backups[path] = backup{s, v.At}
			c.program.Backup = append(c.program.Backup, string(path))
		}
	}
}
