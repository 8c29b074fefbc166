package eval

import (
	"slices"
	"strings"

	"github.com/sinter/sinter/pkg/internal/lang/builtin"
	"github.com/sinter/sinter/pkg/internal/lang/object"
	"github.com/sinter/sinter/pkg/internal/lang/parse"
	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// roots are the names under which an expression sees its scope.
var roots = []string{"vars", "item", "facts", "registers", "result", "template", "staged", "inventory"}

// availability says where each root may be used.
var availability = map[string]string{
	"vars":      "no vars are declared",
	"item":      "it needs a loop",
	"facts":     "this must be known before connecting, so it may use only vars and item",
	"registers": "it needs a command with register in depends_on, and cannot be part of an id, a path or a name",
	"result":    "it belongs in changed_when",
	"template":  "it belongs in a template that has vars",
	"staged":    "it belongs in the args of validate",
	"inventory": "it needs --inventory",
}

// root returns the member of the scope that a name stands for, or nil if there is none here.
func (s *Scope) root(name string) (v *value.Value) {
	switch name {
	case "vars":
		v = &s.Vars
	case "item":
		v = &s.Item
	case "facts":
		v = &s.Facts
	case "registers":
		v = &s.Registers
	case "result":
		v = &s.Result
	case "template":
		v = &s.Template
	case "staged":
		v = &s.Staged
	case "inventory":
		v = &s.Inventory
	}
	if v == nil || v.Kind == value.Null {
		return nil
	}
	return v
}

// global returns what a name means where the template has not set it, or Missing.
func (r *Run) global(name string) (v object.Value) {
	if v, ok := r.globals[name]; ok {
		return v
	}
	switch {
	case r.Dialect == object.Ansible:
		if v = r.ansibleName(name); r.changeable[name] && r.isVar(name) {
			v = r.deepCopy(v)
		}
	case r.Dialect == object.Jinja && (r.scope.root(name) == nil || hidesInventory(name, r.scope.Template)):
		v = r.entry(&r.scope.Template, name) // Salt's templates name their context with no prefix
	default:
		v = r.readRoot(name)
	}
	if v.Kind == object.Missing {
		v = r.function(name)
	}
	// The strict dialect keeps nothing, since each of its expressions is sensitive or not on its own.
	if r.globals != nil {
		r.globals[name] = v
	}
	return v
}

// hidesInventory reports whether name is inventory, and means one of a template's own vars, as it did before there was such a root.
func hidesInventory(name string, own value.Value) bool {
	_, isOwn := own.Get(name)
	return name == "inventory" && isOwn
}

func (r *Run) function(name string) object.Value {
	if builtin.IsFunction(name) {
		return builtin.Function(&r.Env, name)
	}
	return object.Value{}
}

// entry returns an entry of a map that may be null, or Missing.
func (r *Run) entry(m *value.Value, name string) object.Value {
	if m.Kind != value.Map && m.Kind != value.Unknown {
		return object.Value{}
	}
	return r.View(m, nil).Entries().Get(object.Text(name))
}

func (r *Run) readRoot(name string) object.Value {
	switch v := r.scope.root(name); {
	case v == nil:
		// A default must not hide that a name is used where it can never have a value.
		if r.Dialect == object.Strict && slices.Contains([]string{"facts", "registers", "result", "staged"}, name) {
			r.undefined(name, false).Defined()
		}
		return object.Value{}
	case name == "facts":
		return r.View(v, r.readFact)
	case name == "result":
		return r.readResult(v, name)
	case name == "registers":
		return r.View(v, func(f *value.Field) object.Value { return r.readResult(&f.Value, "registers."+f.Name) })
	default:
		return r.Read(v)
	}
}

func (r *Run) readFact(f *value.Field) object.Value {
	if f.Name == "os" {
		return r.View(&f.Value, r.readFact)
	}
	v := r.Read(&f.Value)
	if f.Name == "version_major" && v.Kind == object.String {
		v.Mark = object.Numeral
	}
	return v
}

// readResult reads what a command did. A null in it has its own name as Text, for a message.
func (r *Run) readResult(result *value.Value, name string) object.Value {
	return r.View(result, func(f *value.Field) object.Value {
		v := r.Read(&f.Value)
		if complete, _ := result.Get(f.Name + "_complete"); v.Kind == object.String && complete.Kind == value.Bool && !complete.IsTrue() && !r.spelling {
			object.Fail("cannot use %s.%s: it was cut at 1 MiB (make the command print less)", name, f.Name)
		}
		if v.Kind == object.Null && r.Dialect == object.Strict {
			v.Text = name + "." + f.Name
		}
		return v
	})
}

// undefined returns the value of a name that means nothing.
func (r *Run) undefined(name string, isolated bool) object.Value {
	return object.Absent(func() string {
		if why, ok := availability[name]; ok && r.scope.root(name) == nil {
			return "cannot use " + name + " here: " + why
		}
		if isolated {
			return "undefined name " + name + " (to let a file see vars, import it with context)"
		}
		if advice := builtin.InsteadOfFunction(name); advice != "" {
			return "there is no function " + name + ": " + advice
		}
		return "undefined name " + name + r.nameHint(name)
	})
}

func (r *Run) nameHint(name string) string {
	for _, holder := range []string{"template", "vars", "facts"} {
		if v := r.scope.root(holder); v != nil && !v.Sensitive && v.Has(name) {
			return " (did you mean " + holder + "." + name + "?)"
		}
	}
	known := roots
	if r.Dialect == object.Ansible {
		known = r.scope.Vars.Names()
	}
	if meant, ok := diag.Nearest(name, known); ok {
		return ` (did you mean "` + meant + `"?)`
	}
	if r.Dialect == object.Strict {
		return ` (start a name with vars, item, facts or registers; quote a string; write \{{ for a literal {{)`
	}
	return " (define it, or use the default filter or is defined)"
}

// lacking returns the value of n, which asks x, the value of holder, for a key that it lacks.
func (r *Run) lacking(source *Source, n, holder parse.Node, x, key object.Value) object.Value {
	return object.Absent(func() string {
		message, held := "undefined name "+source.text(n), source.text(holder)
		_, isSpelled := n.(*parse.Attribute)
		switch {
		case (x.Kind == object.List || x.Kind == object.String) && key.IsWhole():
			return message + ": " + held + " is too short"
		case x.Kind == object.Other:
			return message
		case x.Kind != object.Map:
			return message + ": " + held + " is " + x.Describe() + ", not a map"
		case r.Sensitive || key.Kind != object.String:
			return message
		case held == "registers":
			message += ": list the command that registers it in depends_on"
		case !isSpelled:
			message += ": there is no key " + r.Show(key.Text)
		}
		if before, _, dashed := strings.Cut(key.Text, "-"); dashed && isSpelled && x.Entries().Has(object.Text(before)) {
			return message + " (to subtract, put spaces around the -)"
		}
		return message + diag.Hint(key.Text, x.Entries().Names())
	})
}
