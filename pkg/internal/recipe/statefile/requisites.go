package statefile

import (
	"maps"
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/recipe/model"
	"github.com/sinter/sinter/pkg/internal/syntax/address"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

var requisites = map[string]model.EdgeKind{
	"require": model.Require, "watch": model.Watch, "onchanges": model.OnChange,
	"onfail": model.OnFail, "prereq": model.Prereq, "listen": model.Listen,
}

// reversed ends the form of a requisite that declares it from the other side.
const reversed = "_in"

var requisiteNames = func() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(requisites)) {
		names = append(names, name, name+reversed)
	}
	return names
}()

// reference is an ID or a name within a scope: a module.function, a module, or "" for all states.
type reference struct{ scope, name string }

// match is a state, or some of its names, that a reference stands for.
type match struct {
	state   *state
	members []*member
	label   string
}

type index map[reference][]match

func (l *loader) index() index {
	all := index{}
	for _, s := range l.states {
		scopes := []string{s.function, moduleOf(s.function), ""}
		for _, scope := range scopes {
			ref := reference{scope, s.id}
			all[ref] = append(all[ref], match{s, s.members, s.identity()})
		}
		for _, m := range s.members {
			label := address.New(s.identity(), m.LoopIndex).String()
			for _, scope := range scopes[:2] {
				if ref := (reference{scope, m.name.Text}); ref.name != s.id {
					all[ref] = append(all[ref], match{s, []*member{m}, label})
				}
			}
		}
	}
	return all
}

// pendingLink is a link that several members get, once all are known to be within the limit.
type pendingLink struct {
	members []*member
	link    model.Link
}

// link resolves every requisite, once all states are known.
func (l *loader) link() {
	all, edges := l.index(), 0
	var pending []pendingLink
	for _, s := range l.states {
		for _, p := range s.parameters.Fields {
			name, isReversed := strings.CutSuffix(p.Name, reversed)
			kind, ok := requisites[name]
			if !ok {
				continue
			}
			if p.Value.Kind == value.List && len(p.Value.Items) == 0 && slices.Contains([]string{"onchanges", "onfail", "prereq"}, p.Name) {
				l.report(diag.Errorf(p.Value.At, "%s is empty, so the state could never run: name a state, or remove it", name))
			}
			for _, written := range oneOrMore(p.Value) {
				for _, other := range l.resolve(all, s, p.Name, written) {
					from, to := match{s, s.members, s.identity()}, other
					if isReversed {
						from, to = to, from
					}
					if edges += len(from.members) * len(to.members); edges > model.MaxEdges {
						l.stop(written.At, model.MaxEdges, "requisites")
						return
					}
					if len(to.members) > 0 { // or else its own fault has been reported
						pending = append(pending, pendingLink{from.members, model.Link{Kind: kind, To: text(to.label, written.At)}})
					}
				}
			}
		}
	}
	for _, t := range pending {
		for _, m := range t.members {
			m.Links = append(m.Links, t.link)
		}
	}
}

func (l *loader) resolve(all index, from *state, requisite string, written value.Value) []match {
	ref, ok := parseReference(written)
	if !ok {
		l.report(diag.Errorf(written.At, `an item of %s must be "module.function:ID", {module: ID or name}, or an ID`, requisite))
		return nil
	}
	// An ID often covers several states, the one that refers to it among them.
	matches := slices.DeleteFunc(slices.Clone(all[ref]), func(m match) bool { return m.state == from })
	switch {
	case len(matches) > 0 || l.broken[ref.name]:
	case len(all[ref]) > 0:
		l.report(diag.Errorf(written.At, "%s of %s refers to that state itself: name another", requisite, from.identity()))
	default:
		l.report(diag.Errorf(written.At, "%s of %s refers to %q, which matches no state%s", requisite, from.identity(), ref, l.hint(all, ref)))
	}
	return matches
}

func parseReference(v value.Value) (reference, bool) {
	if len(v.Fields) == 1 {
		return reference{v.Fields[0].Name, v.Fields[0].Value.Text}, v.Fields[0].Value.IsScalar()
	}
	function, id, found := strings.Cut(v.Text, ":")
	if _, known := functions[function]; found && known {
		return reference{function, id}, true
	}
	return reference{"", v.Text}, v.IsScalar()
}

func (r reference) String() string {
	if r.scope == "" {
		return r.name
	}
	return r.scope + ":" + r.name
}

// hint names the state that ref most likely means.
func (l *loader) hint(all index, ref reference) string {
	const enough = 50 // each hint looks at every state
	if len(l.problems) > enough {
		return ""
	}
	_, afterColon, _ := strings.Cut(ref.name, ":")
	var ids []string
	for _, s := range l.states {
		ids = append(ids, s.id)
	}
	for _, typed := range []string{ref.name, afterColon} {
		id, ok := diag.Nearest(typed, ids)
		if !ok {
			continue
		}
		var candidates []string
		for _, m := range all[reference{"", id}] {
			candidates = append(candidates, m.label)
		}
		if inScope := all[reference{ref.scope, id}]; ref.scope != "" && len(inScope) > 0 {
			candidates = []string{inScope[0].label}
		}
		return " (did you mean \"" + strings.Join(candidates, `" or "`) + "\"?)"
	}
	return ""
}
