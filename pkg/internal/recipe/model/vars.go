package model

import (
	"cmp"
	"path/filepath"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

var unknown = value.Value{Kind: value.Unknown}

// setting is a value for a var, and where it is written.
type setting struct {
	Place
	// from is as in a [stream.Var].
	from    string
	written value.Value
	// known is the value as the var's type, if it is a literal. as is set if that took a conversion.
	known value.Value
	as    string
	// secret is the path of an age file as it is written, or null.
	secret value.Value
}

// expandVars declares the vars of a recipe or a component, with what overrides them or a use gives them.
func (e *expander) expandVars(u *unit, overrides []Override) {
	latest := map[string]Override{}
	for _, o := range overrides {
		latest[o.Name] = o
	}
	var all []*variable
	var settings []setting
	add := func(declared Var, set setting, v *variable, err error) {
		v.name, v.at, v.scope = declared.Name, cmp.Or(v.at, declared.At), u.scope
		v.sensitive = declared.Sensitive || declared.Secret.Kind != value.Null
		if declared.Input != nil {
			u.kinds[v.name] = InputTypes[declared.Input.Type]
		}
		writer := u.scope
		if set.from == fromUse {
			writer = u.caller()
		}
		if err == nil && set.secret.Kind != value.Null {
			if v.secret, err = e.secretPath(filepath.Dir(set.File), set.secret); err == nil {
				err = e.useSecret(v.secret, v.fullName(), set.secret.At)
			}
		}
		if !e.reportIn(writer, diag.Place(v.at, err)) {
			// Its uses are not faults of their own.
			set.known, v.secret, v.expression = unknown, "", value.Value{}
		}
		e.declareVar(v, set.known)
		all, settings = append(all, v), append(settings, set)
	}
	for _, declared := range u.recipe.Vars {
		v := new(variable)
		set, err := ownSetting(declared)
		given, isGiven := u.given[declared.Name]
		o, overridden := latest[declared.Name]
		switch {
		case err != nil:
		case isGiven:
			set, err = u.give(declared, given, v)
		case overridden:
			set, err = override(declared, o)
		case declared.Required():
			set.known, e.incomplete = unknown, true
			if u.use == nil {
				e.missing = append(e.missing, declared)
			}
		}
		add(declared, set, v, err)
	}
	for _, declared := range u.recipe.Computed {
		var err error
		if declared.Value.Kind == value.Null {
			err = errNoValue(declared)
		}
		add(declared, setting{Place: declared.Place, from: fromComputed, written: declared.Value}, &variable{expression: declared.Value, user: &Node{scope: u.scope}}, err)
	}
	e.settleVars(u.scope)
	u.record.Vars = make([]stream.Var, 0, len(all))
	for i, v := range all {
		if len(e.problems) == 0 {
			u.record.Vars = append(u.record.Vars, e.varRecord(v, settings[i], u.sensitive))
		}
	}
}

// The origins of a var's value, besides those of an [Override].
const (
	fromRecipe   = "recipe"
	fromUse      = "use"
	fromComputed = "computed"
)

func errNoValue(v Var) error {
	return diag.Errorf(v.At, `the var %q has no value: give it one, or "" for empty text`, v.Name)
}

// ownSetting returns what the recipe itself says of a var.
func ownSetting(v Var) (setting, error) {
	set := setting{Place: v.Place, from: fromRecipe, written: v.Value, known: v.Value, secret: v.Secret}
	switch isSecret := v.Secret.Kind != value.Null; {
	case v.Input != nil:
		if err := v.Input.checkChoices(); err != nil || v.Required() {
			return set, err
		}
		return set.admitted(v, "the default of "+v.Name, v.Value)
	case isSecret && v.Value.Kind != value.Null:
		return set, diag.Errorf(v.Secret.At, "the var %q has both value and secret: remove one", v.Name)
	case !isSecret && v.Value.Kind == value.Null:
		return set, errNoValue(v)
	}
	return set, nil
}

// isSecret reports whether a value for v is written {secret: PATH}.
func isSecret(v Var, given value.Value) bool {
	return typeOf(v).Type == "string" && len(given.Fields) == 1 && given.Has("secret")
}

// admitted returns the setting with a literal of the var's type, or with a secret.
func (set setting) admitted(v Var, what string, given value.Value) (_ setting, err error) {
	given.Sensitive = v.Sensitive || v.Secret.Kind != value.Null
	if isSecret(v, given) {
		if !given.Sensitive {
			return set, diag.Errorf(given.At, "%s is a secret, but the recipe does not declare it sensitive: add sensitive: true there", what)
		}
		set.secret = given.Fields[0].Value
		return set, nil
	}
	set.known, err = typeOf(v).admit(what, given)
	set.known.Unquoted = set.known.Kind == value.String && staysUnquoted(v, given, set.from)
	for name, kind := range scalarKinds {
		if kind == set.known.Kind && kind != given.Kind {
			set.as = name
		}
	}
	return set, err
}

// override gives v another value of the same type, or another secret.
func override(v Var, o Override) (setting, error) {
	set := setting{Place: Place{File: o.File, Pointer: o.Pointer}, from: o.From, written: o.Value}
	if o.From != FromFlag {
		return set.admitted(v, "the var "+strconv.Quote(v.Name)+" from "+o.From, o.Value)
	}
	if v.Sensitive || v.Secret.Kind != value.Null {
		return set, diag.Errorf(v.At, "--var cannot set %q, which is sensitive: a command line is not private (set it in the inventory)", v.Name)
	}
	given, what := o.Value, "--var "+v.Name
	if kind := InputTypes[typeOf(v).Type]; kind == value.List || kind == value.Map {
		parsed, err := document.Parse("--var.yaml", []byte(given.Text))
		if err != nil {
			return set, diag.Errorf(v.At, "%s must be %s in YAML or JSON: %s", what, kind, diag.Problems(err)[0].Message)
		}
		given = parsed
	}
	return set.admitted(v, what, placed(given, v.At))
}

// varRecord describes a var for the stream. Hidden says that nothing of its scope may be shown.
func (e *expander) varRecord(v *variable, set setting, hidden bool) stream.Var {
	record := stream.Var{Name: v.name, Secret: v.secret, Sensitive: v.sensitive || hidden, From: set.from}
	computes := v.expression.Kind != value.Null
	switch {
	case v.secret != "":
	case computes && (record.Sensitive || v.late() || v.ofOtherHosts || v.value().HasUnknown()):
		written := v.expression
		written.Sensitive = record.Sensitive
		record.Expression = e.conceal(&set.Place, "", written)
		if v.input != nil {
			record.Type = v.input.Type
		}
		// What is known has been held to the choices already.
		if v.input != nil && v.input.Choices != nil && v.late() && !record.Sensitive {
			record.Choices = encode(value.ListOf(v.input.Choices...))
		}
	case record.Sensitive:
		r := e.refer(&set.Place, "", set.written)
		r.As = set.as
		record.Value = r.encode()
	default:
		record.Value = encode(v.value())
	}
	return record
}

// placed returns v with all its parts at one position.
func placed(v value.Value, at diag.Position) value.Value {
	moved := value.Value{Kind: v.Kind, Sensitive: v.Sensitive, Unquoted: v.Unquoted, Text: v.Text, At: at}
	for _, item := range v.Items {
		moved.Items = append(moved.Items, placed(item, at))
	}
	for _, f := range v.Fields {
		moved.Fields = append(moved.Fields, value.Field{Name: f.Name, Unquoted: f.Unquoted, At: at, Value: placed(f.Value, at)})
	}
	return moved
}
