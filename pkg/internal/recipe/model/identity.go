package model

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/kind"
	"github.com/sinter/sinter/pkg/internal/kind/systemd"
	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/syntax/address"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// keys are two forms of an address that have a digest in place of each loop's index. The exact one has that of
// the whole item, and tells all items apart. The loose one has that of a map's first field, and outlasts edits to the rest.
type keys struct{ exact, loose string }

func (k keys) list() []string { return slices.Compact([]string{k.exact, k.loose}) }

func (n *Node) keys() keys {
	if n.scope.use != nil && n.scope.keys == (keys{}) {
		n.scope.keys = n.scope.use.keys()
	}
	name := n.address().Name
	k := keys{address.Scope(n.scope.keys.exact).ID(name), address.Scope(n.scope.keys.loose).ID(name)}
	if n.LoopIndex == nil {
		return k
	}
	item := n.distinction()
	if item.Kind == value.Null {
		return keys{address.New(k.exact, n.LoopIndex).String(), address.New(k.loose, n.LoopIndex).String()}
	}
	leading := item
	if len(item.Fields) > 0 {
		leading = item.Fields[0].Value
	}
	return keys{k.exact + "[" + digest(canonical(item)) + "]", k.loose + "[" + digest(canonical(leading)) + "]"}
}

// identifyDebtors gives their Keys and their Work to the nodes and handlers that can owe or be owed.
func (c *compiler) identifyDebtors() {
	causes := map[*Node]bool{}
	for _, d := range c.drafts {
		for _, e := range d.Edges {
			if e.Kind == OnChange {
				causes[e.To] = true
			}
		}
	}
	for _, d := range c.drafts {
		notifiesCommand := slices.ContainsFunc(d.Notify, func(h *Handler) bool { return h.Action == commandType })
		if !d.OnChange && !causes[d.Node] && !notifiesCommand && d.Owes == nil {
			continue
		}
		d.Keys = d.keys().list()
		if _, imperative := d.Spec.(kind.Imperative); !d.Sensitive && (imperative || d.OnChange) {
			d.Work = digest(c.stateIdentity(d), c.envIdentity(d.scope))
		}
	}
	for _, h := range c.program.Handlers {
		if h.Action == commandType && !h.Sensitive {
			h.Work = c.handlerIdentity(h)
		}
	}
}

// distinction returns what tells a node from the others of its loop. The states that one state's `names` make have no item.
func (n *Node) distinction() value.Value {
	if n.State == nil || n.shape == nil {
		return n.item.get()
	}
	with, _ := expr.Interpolate(n.fields(), expr.Scope{})
	identifiers := slices.DeleteFunc(slices.Clone(with.Fields), func(f value.Field) bool {
		m, _ := n.shape.Member(f.Name)
		return !m.Identifier
	})
	// A command's identifiers are only its guards.
	if len(identifiers) > 0 && n.Spec != nil && slices.ContainsFunc(n.Spec.Claims(), kind.Claim.Owns) {
		with.Fields = identifiers
	}
	return with
}

// canonical spells a value so that neither the order of keys nor the type of a scalar matters.
func canonical(v value.Value) string {
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, canonical(item))
	}
	for _, f := range v.Fields {
		if f.Value.Kind != value.Null {
			parts = append(parts, strconv.Quote(f.Name)+":"+canonical(f.Value))
		}
	}
	switch v.Kind {
	case value.List:
		return "[" + strings.Join(parts, ",") + "]"
	case value.Map:
		slices.Sort(parts)
		return "{" + strings.Join(parts, ",") + "}"
	case value.Null, value.Unknown:
		return v.Kind.String()
	}
	return strconv.Quote(v.Text)
}

func digest(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:16])
}

// identityOf returns a text that two written values share only if they are the same on every host.
func (c *compiler) identityOf(user *Node, written value.Value) string {
	scope := c.static.of(user)
	scope.Staged = value.Text(kind.Staged)
	if v, err := expr.Interpolate(written, scope); err == nil && !v.HasUnknown() {
		return canonical(v)
	}
	if name := soleVar().FindStringSubmatch(written.Text); name != nil && user.scope.variables[name[1]] != nil {
		return c.varIdentity(user.scope.variables[name[1]])
	}
	return digest(canonical(written), c.namesIdentity(user, expr.References(written, false)))
}

var soleVar = lazy.Regexp(`^\{\{\s*vars\.([\w-]+)\s*\}\}$`)

// namesIdentity does the same for what some names lead to. Facts are the same for all.
func (c *compiler) namesIdentity(user *Node, references []expr.Reference) string {
	var parts []string
	for _, r := range references {
		for _, v := range user.scope.named(r) {
			parts = append(parts, v.name, c.varIdentity(v))
		}
		switch r.Root {
		case "item":
			item, has := user.item.get().Get(r.Name)
			if !has {
				item = user.item.get()
			}
			parts = append(parts, string(encode(item)))
		case "registers":
			parts = append(parts, string(user.scope.address))
		}
	}
	return digest(parts...)
}

func (c *compiler) varIdentity(v *variable) string {
	c.needsPostponed = c.needsPostponed || v.postponed
	switch {
	case v.identity != "":
	case v.secret != "":
		v.identity = digest("secret", v.secret)
	case v.late():
		v.identity = "cycle" // stands only if the var names itself, which has been reported
		v.identity = c.identityOf(v.user, v.expression)
	default:
		// An expression can tell types and the order of keys.
		v.identity = digest(string(encode(v.value())))
	}
	return v.identity
}

// handlerIdentity returns a text that two handlers share only if they do the same.
func (c *compiler) handlerIdentity(h *Handler) string {
	parts := []string{
		systemd.UnitName(h.Service).Full(), h.Action, strconv.FormatBool(h.Sensitive), fmt.Sprint(h.user.Retry),
		c.identityOf(h.user, h.check), c.identityOf(h.user, h.verify), c.identityOf(h.user, h.user.with),
	}
	if h.Action == commandType {
		parts = append(parts, c.envIdentity(h.user.scope))
	}
	return digest(parts...)
}

// envIdentity does the same for the environment that a scope's commands inherit.
func (c *compiler) envIdentity(inner *scope) string {
	var parts []string
	for s := range inner.outward {
		if s.env.Kind != value.Null {
			parts = append(parts, c.identityOf(&Node{scope: s}, s.env))
		}
	}
	return digest(parts...)
}

// stateIdentity returns a text that two resources share only if they declare the same state.
func (c *compiler) stateIdentity(d *draft) string {
	var fields []string
	for _, f := range d.with.Fields {
		identity := c.identityOf(d.Node, f.Value)
		if f.Value.Kind != value.Null && (f.Name != "state" || identity != `"present"`) {
			fields = append(fields, f.Name+"="+identity)
		}
	}
	slices.Sort(fields)
	return digest(c.mannerIdentity(d), digest(fields...))
}

// mannerIdentity covers what a resource's state depends on besides its fields.
func (c *compiler) mannerIdentity(d *draft) string {
	var function string
	if d.State != nil {
		function = d.State.Function
	}
	// A new file that is sensitive has another mode.
	return digest(d.Type, function, strconv.FormatBool(d.Sensitive), c.namesIdentity(d.Node, d.templateNames))
}

// sameState reports whether two resources ask for exactly the same, and notes that for [Run.Conflicts].
func (c *compiler) sameState(a, b *draft) bool {
	for _, d := range []*draft{a, b} {
		if d.state == "" {
			d.state = c.stateIdentity(d)
		}
	}
	// Decoded, two spellings such as 644 and "0644" are one.
	if a.state != b.state && a.fullyKnown && b.fullyKnown && c.mannerIdentity(a) == c.mannerIdentity(b) && reflect.DeepEqual(a.Spec, b.Spec) {
		b.state = a.state
	}
	return a.state == b.state
}
