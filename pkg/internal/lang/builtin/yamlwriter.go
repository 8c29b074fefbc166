package builtin

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sinter/sinter/pkg/internal/lang/object"
)

// yamlWriter lays YAML out as libyaml does for Ansible. Go's libraries indent lists, fold
// lines and choose quotes in other ways, and cannot be set to its.
type yamlWriter struct {
	*call
	out         object.Buffer
	step, width int
	sortKeys    bool
	// flowsLeaves puts a list or a map of scalars in brackets, and flowsAll every one.
	flowsLeaves, flowsAll bool
	column                int
	// spaced says that what comes next needs no space before it, and fresh that the line has only indentation and dashes.
	spaced, fresh bool
	seen          map[any]bool
}

// yamlPlace is where a value goes.
type yamlPlace struct {
	// indent is that of the list or map around it, or -1 at the top.
	indent               int
	inFlow, inMap, isKey bool
}

func newYAMLWriter(c *call, step int) *yamlWriter {
	w := &yamlWriter{call: c, step: c.intArg(0, step), width: c.optionalInt(1, 80), sortKeys: c.flag(2, true), spaced: true, fresh: true, seen: map[any]bool{}}
	if w.step < 2 || w.step > 9 {
		w.step = 2
	}
	if w.width < 0 {
		w.width = math.MaxInt
	} else if w.width <= 2*w.step {
		w.width = 80
	}
	return w
}

func (w *yamlWriter) dump() string {
	if w.flag(3, false) {
		w.word("---")
	}
	w.value(w.in, yamlPlace{indent: -1})
	w.lineAt(0)
	return w.out.String()
}

func (w *yamlWriter) write(text string) {
	w.out.Add(text)
	w.column, w.spaced, w.fresh = w.column+utf8.RuneCountInString(text), false, false
}

// word writes text with a space before it, if it needs one.
func (w *yamlWriter) word(text string) {
	if !w.spaced {
		w.write(" ")
	}
	w.write(text)
}

func (w *yamlWriter) endLine() {
	w.out.Add("\n")
	w.column, w.fresh = 0, true
}

// lineAt goes to a column, on a new line unless this one is still fresh.
func (w *yamlWriter) lineAt(indent int) {
	if !w.fresh || w.column > indent || w.column == indent && w.column > 0 && !w.spaced {
		w.endLine()
	}
	w.write(object.Repeat(" ", indent-w.column))
	w.spaced, w.fresh = true, true
}

func (w *yamlWriter) value(v object.Value, at yamlPlace) {
	w.Enter()
	defer w.Leave()
	if v.Kind != object.List && v.Kind != object.Map {
		at.indent = max(at.indent, 0) + w.step
		w.leaf(v, at)
		return
	}
	members := w.members(v, w.sortKeys)
	var identity any
	values, brackets := members, "[]"
	if v.Kind == object.Map {
		identity, values, brackets = v.Entries(), v.Entries().Values(), "{}"
	} else if v.Hashable() && len(members) > 0 {
		identity = w.Hash(v) // Python may keep equal tuples in one place
	} else {
		identity = v.Items()
	}
	if w.seen[identity] || at.isKey || v.Kind == object.List && v.Items().Flavor == object.Group {
		w.fail("cannot write a list or a map that is there twice, is a key, or comes from groupby (add | to_json | from_json)")
	}
	w.seen[identity] = true
	isLeaf := !slices.ContainsFunc(values, func(v object.Value) bool { return v.Kind >= object.List })
	inner := yamlPlace{indent: at.indent + w.step, inMap: v.Kind == object.Map, inFlow: at.inFlow || w.flowsAll || len(members) == 0 || w.flowsLeaves && isLeaf}
	switch {
	case inner.inFlow:
		inner.indent = max(at.indent, 0) + w.step
		w.word(brackets[:1])
		w.spaced = true
	case at.indent < 0:
		inner.indent = 0
	case at.inMap && !inner.inMap:
		inner.indent = at.indent
	}
	for i, member := range members {
		w.member(v, member, inner, i == 0)
	}
	if inner.inFlow {
		w.write(brackets[1:])
	}
}

func (w *yamlWriter) member(of, member object.Value, at yamlPlace, first bool) {
	if at.inFlow && !first {
		w.write(",")
	}
	if !at.inFlow || w.column > w.width {
		w.lineAt(at.indent)
	}
	switch {
	case at.inMap:
		key := at
		key.isKey = true
		w.value(member, key)
		w.write(":")
		member = of.Entries().Get(member)
	case !at.inFlow:
		w.word("-")
		w.fresh = true
	}
	w.value(member, at)
}

func (w *yamlWriter) leaf(v object.Value, at yamlPlace) {
	if v.Kind != object.String {
		text := w.scalar(v)
		if v.Kind == object.Float && !strings.Contains(text, ".") {
			text = strings.Replace(text, "e", ".0e", 1)
		}
		w.word(text)
		return
	}
	const longestKey = 128
	w.Spend(len(v.Text))
	if !utf8.ValidString(v.Text) || v.Mark == object.Safe || strings.ContainsAny(v.Text, "\u0085\u2028\u2029") ||
		at.isKey && (len(v.Text) > longestKey || strings.ContainsAny(v.Text, "\r\n")) {
		w.fail("cannot write text that is not plain UTF-8, or a key that is long or has lines (use to_json)")
	}
	w.yamlText(v.Text, at)
}
