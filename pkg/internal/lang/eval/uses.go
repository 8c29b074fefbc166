package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/builtin"
	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
)

// path is a name as far as it is spelled out: vars.db[key] has the path vars.db.
type path struct {
	source *Source
	words  []string
	// nodes has the expression that ends with each word.
	nodes []parse.Node
	use
}

// use says what becomes of an expression that is undefined.
type use struct {
	// certain says that this is an error whatever the values, and asked that a default or a test is there for it.
	certain, asked bool
}

// comparison compares a fact or a var with something else.
type comparison struct {
	source *Source
	left   parse.Node
	parse.Operation
}

// uses is what can be told from a tree without running it.
type uses struct {
	dialect     object.Dialect
	source      *Source
	paths       []path
	comparisons []comparison
	filters     []*parse.Filter
	// tested holds the first one and two words of the names whose existence is asked about anywhere.
	tested map[[2]string]bool
	// assigned holds the names that any of the files sets.
	assigned map[string]bool
}

func findUses(source *Source, dialect object.Dialect, n parse.Node) *uses {
	u := &uses{dialect: dialect, source: source, tested: map[[2]string]bool{}, assigned: map[string]bool{}}
	maps.Copy(u.assigned, source.Assigned)
	// Nothing is sure to be printed by a template that extends another.
	extends := false
	parse.Walk(n, func(n parse.Node) bool {
		load, ok := n.(*parse.Load)
		extends = extends || ok && load.Tag == "extends"
		return dialect != object.Strict
	})
	u.visit(n, use{certain: !extends})
	return u
}

func (u *uses) include(source *Source) {
	u.source = source
	maps.Copy(u.assigned, source.Assigned)
	u.visit(source.Body, use{})
}

// dropRepeats keeps the first of the paths that are alike, since each rendering goes through them all.
func (u *uses) dropRepeats() {
	type likeness struct {
		words string
		use
	}
	seen := map[likeness]bool{}
	u.paths = slices.DeleteFunc(u.paths, func(p path) (repeated bool) {
		key := likeness{strings.Join(p.words, "\x00"), p.use}
		repeated, seen[key] = seen[key], true
		return repeated
	})
	u.paths = slices.Clone(u.paths)
}

// step returns the word that n adds to the expression before it, or no expression if it spells none.
func step(n parse.Node) (before parse.Node, word string) {
	switch n := n.(type) {
	case *parse.Attribute:
		return n.X, n.Name
	case *parse.Index:
		if key, ok := n.Key.(*parse.Literal); ok && key.Value.Kind == object.String {
			return n.X, key.Value.Text
		}
	}
	return nil, ""
}

// pathOf returns the words of a.b["c"]. Where they follow anything but a name from the scope, that is start.
func pathOf(n parse.Node) (p path, start parse.Node) {
	for before, word := step(n); before != nil; before, word = step(n) {
		p.words, p.nodes, n = append(p.words, word), append(p.nodes, n), before
	}
	if name, ok := n.(*parse.Name); ok && !name.Local {
		p.words, p.nodes, n = append(p.words, name.Name), append(p.nodes, n), nil
	}
	slices.Reverse(p.words)
	slices.Reverse(p.nodes)
	return p, n
}

func (p path) head() (head [2]string) {
	copy(head[:], p.words)
	return head
}

func (u *uses) isOptional(p path) bool {
	return p.asked || !p.certain && (u.tested[p.head()] || u.tested[[2]string{p.words[0]}])
}

func (u *uses) visit(n parse.Node, how use) {
	p, start := pathOf(n)
	if p.source, p.use = u.source, how; len(p.words) > 0 && start == nil {
		u.paths, u.tested[p.head()] = append(u.paths, p), u.tested[p.head()] || how.asked
	}
	for i, word := range p.words {
		// As in hostvars[inventory_hostname].ansible_fqdn, this may be a fact that has to be gathered.
		if u.dialect == object.Ansible && strings.HasPrefix(word, factPrefix) {
			u.paths = append(u.paths, path{source: u.source, words: p.words[i:], use: use{asked: true}})
		}
	}
	// So may a text, as in vars['ansible_' ~ device] and map('extract', hostvars, 'ansible_fqdn').
	if text, ok := start.(*parse.Literal); ok && u.dialect == object.Ansible && strings.HasPrefix(text.Value.Text, factPrefix) {
		u.paths = append(u.paths, path{source: u.source, words: []string{text.Value.Text}, use: use{asked: true}})
	}
	if start != nil {
		u.visitChildren(start, how)
	}
}

// forgiving lists the filters that take an undefined value without being meant for one.
var forgiving = []string{"items", "attr", "from_yaml"}

// visitChildren passes certainty on to the children that cannot be avoided, and whose being undefined is an error.
func (u *uses) visitChildren(n parse.Node, how use) {
	children, needed := parse.Children(n), use{certain: how.certain}
	var first, rest use
	switch n := n.(type) {
	case *parse.Body, *parse.Print, *parse.Binary, *parse.Concat, *parse.Unary:
		first, rest = needed, needed
	case *parse.If, *parse.For, *parse.Logic:
		first = needed
	case *parse.Index, *parse.Slice:
		first = how
	case *parse.Choice:
		children[0], children[1], first = n.Test, n.Then, needed
	case *parse.Call:
		if method, ok := n.X.(*parse.Attribute); ok {
			children[0] = method.X // items in vars.items() is not a var
		}
		first = needed
	case *parse.Compare:
		if u.noteComparison(n); len(n.Rest) == 1 && !strings.HasSuffix(n.Rest[0].Operator, "in") {
			first, rest = needed, needed
		}
	case *parse.Filter:
		if u.dialect == object.Strict { // a template's have been checked when it was loaded
			u.filters = append(u.filters, n)
		}
		if builtin.AsksIfDefined(n.Name) {
			first.asked = true
		} else if u.dialect == object.Strict || !n.IsTest && !slices.Contains(forgiving, n.Name) {
			first = needed
		}
	}
	for i, child := range children {
		if i == 0 {
			u.visit(child, first)
		} else {
			u.visit(child, rest)
		}
	}
}

func (u *uses) noteComparison(n *parse.Compare) {
	left := n.Left
	for _, operation := range n.Rest {
		if mayBeTyped(left) || mayBeTyped(operation.Right) {
			u.comparisons = append(u.comparisons, comparison{u.source, left, operation})
		}
		// "x" in vars asks what vars.x is defined asks.
		if key, ok := left.(*parse.Literal); ok && strings.HasSuffix(operation.Operator, "in") {
			if p, start := pathOf(operation.Right); start == nil && len(p.words) == 1 {
				u.tested[[2]string{p.words[0], key.Value.Text}] = true
			}
		}
		left = operation.Right
	}
}
