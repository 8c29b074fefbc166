package model

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
	"github.com/sinter/sinter/pkg/stream"
)

var (
	unknown = value.Value{Kind: value.Unknown}
	decimal = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
)

// declareVar adds a var to the program. A secret has a file and no value.
func (c *compiler) declareVar(at diag.Position, name string, v value.Value, secret string) {
	if first, taken := c.varsAt[name]; taken {
		c.report(diag.Errorf(at, "the var %q is declared twice%s: remove one", name, also(first)))
		return
	}
	if len(c.varsAt) == maxVars {
		c.stop(at, "there are more than %d vars: put those that belong together in a list, and loop over it", maxVars)
		return
	}
	c.varsAt[name] = at
	if secret != "" {
		c.program.secrets[name] = secret
		v = value.Value{Kind: value.Unknown, Sensitive: true}
	}
	c.sensitiveVars[name] = v.HasSensitive()
	c.program.vars.Fields = append(c.program.vars.Fields, value.Field{Name: name, Value: v})
}

// expandVars declares the recipe's vars with their overrides.
func (e *expander) expandVars(overrides []Override) {
	latest := map[string]Override{}
	for _, o := range overrides {
		latest[o.Name] = o
	}
	e.records.Vars = &stream.Vars{Vars: []stream.Var{}}
	for _, declared := range e.recipe.Vars {
		record, v, err := e.expandVar(declared, latest)
		if !e.report(diag.Place(declared.At, err)) {
			// Its uses are not faults of their own.
			v, record.Secret = unknown, ""
		}
		e.declareVar(declared.At, declared.Name, v, record.Secret)
		e.records.Vars.Vars = append(e.records.Vars.Vars, record)
	}
}

func (e *expander) expandVar(v Var, overrides map[string]Override) (record stream.Var, _ value.Value, err error) {
	isSecret := v.Secret.Kind != value.Null
	record = stream.Var{Name: v.Name, Sensitive: v.Sensitive || isSecret, From: "recipe"}
	switch {
	case isSecret && v.Value.Kind != value.Null:
		return record, unknown, diag.Errorf(v.Secret.At, "the var %q has both value and secret: remove one", v.Name)
	case !isSecret && v.Value.Kind == value.Null:
		return record, unknown, diag.Errorf(v.At, `the var %q has no value: give it one, or "" for empty text`, v.Name)
	}
	place, written, as := v.Place, v.Value, ""
	if o, ok := overrides[v.Name]; ok {
		record.From, place, written = o.From, Place{File: o.File, Pointer: o.Pointer}, o.Value
		if v, err = override(v, record.Sensitive, o); err != nil {
			return record, unknown, err
		}
		for name, kind := range scalarKinds {
			if kind == v.Value.Kind && kind != o.Value.Kind {
				as = name
			}
		}
	}
	switch {
	case v.Secret.Kind != value.Null:
		if record.Secret, err = e.secretPath(filepath.Dir(v.File), v.Secret); err == nil {
			err = e.useSecret(record.Secret, "vars."+v.Name, v.Secret.At)
		}
	case record.Sensitive:
		hidden := e.refer(&place, "", written)
		hidden.As = as
		record.Value, v.Value.Sensitive = hidden.encode(), true
	default:
		record.Value = encode(v.Value)
	}
	return record, v.Value, err
}

// override gives v another value of the same type, or another secret.
func override(v Var, sensitive bool, o Override) (Var, error) {
	given, kind := o.Value, cmp.Or(v.Value.Kind, value.String)
	what := "the var " + strconv.Quote(v.Name) + " from " + o.From
	given.Sensitive = sensitive
	switch {
	case o.From == FromFlag && sensitive:
		return v, diag.Errorf(v.At, "--var cannot set %q, which is sensitive: a command line is not private (set it in the inventory)", v.Name)
	case o.From == FromFlag:
		what = "--var " + v.Name
		if kind == value.List || kind == value.Map {
			parsed, err := document.Parse("--var.yaml", []byte(given.Text))
			if err != nil {
				return v, diag.Errorf(v.At, "%s must be %s in YAML or JSON: %s", what, kind, diag.Problems(err)[0].Message)
			}
			given = parsed
		}
		given = placed(given, v.At)
	case kind == value.String && len(given.Fields) == 1 && given.Has("secret"):
		if !sensitive {
			return v, diag.Errorf(given.At, "%s is a secret, but the recipe does not declare it sensitive: add sensitive: true there", what)
		}
		v.File, v.Value, v.Secret = o.File, value.Value{}, given.Fields[0].Value
		return v, nil
	}
	converted, err := convert(what, given, kind)
	v.Value, v.Secret = converted, value.Value{}
	return v, err
}

// convert reads v as the given kind, forgiving what decoding a field would.
func convert(what string, v value.Value, kind value.Kind) (value.Value, error) {
	b, isBool := field.ParseBool(v.Text)
	_, rangeErr := strconv.ParseFloat(v.Text, 64)
	switch {
	case v.Kind == kind:
	case kind == value.Bool && isBool:
		v.Text = strconv.FormatBool(b)
	case kind == value.Number && decimal.MatchString(v.Text) && rangeErr == nil:
	case kind == value.String && v.IsScalar():
	default:
		return v, diag.Errorf(v.At, "%s must be %s, as it is in the recipe, not %s", what, kind, v.Describe())
	}
	v.Kind = kind
	return v, nil
}

// placed returns v with all its parts at one position.
func placed(v value.Value, at diag.Position) value.Value {
	moved := value.Value{Kind: v.Kind, Sensitive: v.Sensitive, Text: v.Text, At: at}
	for _, item := range v.Items {
		moved.Items = append(moved.Items, placed(item, at))
	}
	for _, f := range v.Fields {
		moved.Fields = append(moved.Fields, value.Field{Name: f.Name, At: at, Value: placed(f.Value, at)})
	}
	return moved
}
