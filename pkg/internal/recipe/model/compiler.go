package model

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/recipe/pin"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/internal/target/facts"
)

// The limits on one recipe, after its loops are expanded.
const (
	MaxResources = 100_000
	MaxEdges     = 2_000_000
	maxVars      = 10_000
	maxBytes     = 64 << 20
	// A hint searches all names, so only the first problems get one.
	maxHints = 50
	// A loop is checked no further once this many of its items have only repeated a problem.
	maxRepeats = 3
)

// compiler holds the rules that a recipe and a stream share.
type compiler struct {
	program *Program
	facts   value.Value
	// confined forbids the controller's files. trusting leaves age files unopened.
	confined, trusting bool

	varsAt        map[string]diag.Position
	sensitiveVars map[string]bool
	handlers      map[string]*Handler
	drafts        []*draft
	// hollow holds a stand-in for each loop that has no items, to be checked and no more.
	hollow []*draft
	// named holds the drafts that each id, and each "id[N]", stands for.
	named     map[string][]*draft
	registers map[string]*Node
	// opened holds the verdict on each controller file.
	opened map[opening]error
	uses   []SecretUse

	edges, bytes, hints int
	problems            []error
	reported            map[diag.Problem]bool
	// stopped says that a limit has been reached.
	stopped bool
}

// draft is a node until it has been checked.
type draft struct {
	*Node
	typeAt diag.Position
	// folder is where relative paths start. In a stream there is none.
	folder string
	// readable becomes the node's root if it has a template.
	readable string
	links    []Link
	notify   []value.Value
	// off says that its condition is false on every host.
	off      bool
	readings []reading
}

func newCompiler() *compiler {
	return &compiler{
		program: &Program{vars: value.MapOf(), secrets: map[string]string{}, store: new(pin.Store)},
		facts:   facts.Unknown(),
		varsAt:  map[string]diag.Position{}, sensitiveVars: map[string]bool{},
		handlers: map[string]*Handler{}, named: map[string][]*draft{}, registers: map[string]*Node{},
		opened: map[opening]error{}, reported: map[diag.Problem]bool{},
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
		if before := len(c.problems); !c.blame(d, c.check(d)) && len(c.problems) == before {
			repeats[d.at]++
		}
	}
	for _, d := range c.hollow {
		if twins := c.named[d.ID]; len(twins) > 0 {
			c.report(usedTwice(d, twins[0]))
		}
		if c.link(d); !c.stopped {
			c.blame(d, c.check(d))
		}
	}
	c.checkClaims()
	c.program.Named = append(c.program.Named, namedBy(c.drafts)...)
	slices.Sort(c.program.Named)
	c.program.Named = slices.Compact(c.program.Named)
}

// report keeps each problem in err once, since all items of a loop tend to
// have the same. It says whether there was none.
func (c *compiler) report(err error) bool {
	for _, p := range diag.Problems(err) {
		if c.reported[p] || c.stopped {
			continue
		}
		c.reported[p] = true
		c.problems = append(c.problems, &p)
		if len(c.problems) == diag.MaxProblems {
			c.stop(diag.Position{File: p.At.File}, "stopped after %d problems", diag.MaxProblems)
		}
	}
	return err == nil
}

// blame reports the problems of a resource, by position or else by name.
func (c *compiler) blame(d *draft, err error) bool {
	if err == nil {
		return true
	}
	return c.report(about(d.at, fmt.Sprintf("resource %q", d.Label()), err))
}

// about places problems, and names their subject where it has no position, as in a stream.
func about(at diag.Position, subject string, err error) error {
	if at.File != "" {
		return diag.Place(at, err)
	}
	var named []error
	for _, p := range diag.Problems(err) {
		named = append(named, diag.Errorf(p.At, "%s: %s", subject, p.Message))
	}
	return errors.Join(named...)
}

// stop refuses the recipe for being past a limit.
func (c *compiler) stop(at diag.Position, format string, args ...any) {
	if !c.stopped {
		c.problems, c.stopped = append(c.problems, diag.Errorf(at, format, args...)), true
	}
}

// spend counts v against the limit on a recipe's size.
func (c *compiler) spend(at diag.Position, v value.Value) {
	v.Any(func(part value.Value) bool {
		const punctuation = 16
		c.bytes += len(part.Text) + punctuation
		return c.bytes > maxBytes
	})
	if c.bytes > maxBytes {
		c.stop(at, "the resources hold more than %d MiB once loops and vars are expanded: put large content in a source file", maxBytes>>20)
	}
}

// hint suggests the nearest of a map's keys.
func hint[V any](c *compiler, name string, valid map[string]V) string {
	if c.hints == maxHints {
		return ""
	}
	c.hints++
	return diag.Hint(name, slices.Sorted(maps.Keys(valid)))
}

// also says where the other of two declarations is, if that is known.
func also(at diag.Position) string {
	if at.File == "" {
		return ""
	}
	return " (also at " + at.String() + ")"
}

func (c *compiler) declareBackup(paths []value.Value) {
	seen := map[kind.Path]diag.Position{}
	for _, v := range paths {
		var path kind.Path
		if !c.report(field.Decode("a backup path", v, &path)) {
			continue
		}
		switch first, twice := seen[path]; {
		case path == "/":
			c.report(diag.Errorf(v.At, "a backup path cannot be /: list the files and directories that matter"))
		case twice:
			c.report(diag.Errorf(v.At, "the backup path %q is listed twice%s: remove one", path, also(first)))
		default:
			seen[path] = v.At
			c.program.Backup = append(c.program.Backup, string(path))
		}
	}
}
