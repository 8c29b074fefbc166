package redact

import (
	"reflect"
	"slices"

	"github.com/sinter/sinter/pkg/stream"
)

// Gate stands between an execution and its output. The engine holds no other way there, and a kind holds none.
type Gate struct {
	secrets *Secrets
	emit    func(stream.Record) error
}

// NewGate returns a Gate before emit.
func NewGate(secrets *Secrets, emit func(stream.Record) error) Gate { return Gate{secrets, emit} }

// Emit passes a record on.
func (g Gate) Emit(record stream.Record) error {
	switch r := record.(type) {
	case stream.Result:
		record = result(r)
	case stream.Reverted:
		record = stream.Reverted{Result: result(r.Result)}
	case stream.Finding:
		record = finding(r)
	case stream.Reload:
		r.Reason = reason(r.Reason, r.Sensitive)
		record = r
	case Handler:
		if r.Reason = reason(r.Reason, r.Sensitive); r.Sensitive {
			r.Output = ""
		}
		record = r.HandlerResult
	}
	return g.emit(masked(g.secrets, record))
}

// Outcome returns an outcome as it may be shown.
func (g Gate) Outcome(o stream.Outcome) stream.Outcome { return masked(g.secrets, o) }

// Handler is a handler's result, which has no field of its own to say that it is sensitive.
type Handler struct {
	stream.HandlerResult
	Sensitive bool
}

// Difference keeps only the dimension.
func Difference(d stream.Difference) stream.Difference {
	return stream.Difference{Dimension: d.Dimension, Observed: Value, Desired: Value}
}

func result(r stream.Result) stream.Result {
	if r.Sensitive {
		r.Reason, r.Notes, r.Diff, r.Output = reason(r.Reason, true), notes(r.Notes), diff(r.Diff), ""
	}
	return r
}

func finding(f stream.Finding) stream.Finding {
	if !f.Sensitive {
		return f
	}
	f.Details = slices.Clone(f.Details)
	for i, d := range f.Details {
		f.Details[i] = Difference(d)
	}
	f.Details, f.Reason, f.Notes, f.Diff, f.Output = slices.Compact(f.Details), reason(f.Reason, true), notes(f.Notes), diff(f.Diff), ""
	return f
}

func reason(given *string, sensitive bool) *string {
	if given != nil && sensitive {
		return new(Text)
	}
	return given
}

func notes(given []string) []string { return slices.Repeat([]string{Text}, len(given)) }

func diff(given *stream.Diff) *stream.Diff {
	if given == nil {
		return nil
	}
	return &stream.Diff{Type: stream.DiffRedacted}
}

// identifiers names the fields of records that hold the recipe's identifiers, or
// words of the JSON contract. Every other text is masked, so a new field is too.
var identifiers = map[string]bool{
	"Recipe": true, "Host": true, "ID": true, "Type": true, "Origin": true, "Name": true, "Item": true, "Stage": true,
	"Dimension": true, "Phase": true, "Trigger": true, "Causes": true, "Consumer": true, "Service": true, "Action": true,
	"Manager": true, "State": true, "Status": true, "Kind": true, "HandlersPending": true, "RunID": true,
	"Path": true, "Directory": true, "Destination": true,
	"Hostname": true, "OSName": true, "OSFamily": true, "OSVersion": true, "Arch": true,
}

// masked returns a copy of a record, with every known value masked.
func masked[R stream.Record](secrets *Secrets, record R) R {
	if secrets.empty() {
		return record
	}
	return mask(secrets, reflect.ValueOf(record)).Interface().(R)
}

func mask(secrets *Secrets, v reflect.Value) reflect.Value {
	out := reflect.New(v.Type()).Elem()
	switch out.Set(v); {
	case v.Type() == reflect.TypeFor[string]() && v.String() != Text:
		// A string type with a name of its own is a closed set of words.
		out.SetString(secrets.Mask(v.String()))
	case v.Kind() == reflect.Pointer && !v.IsNil():
		out.Set(mask(secrets, v.Elem()).Addr())
	case v.Kind() == reflect.Slice && v.Len() > 0:
		out.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		for i := range v.Len() {
			out.Index(i).Set(mask(secrets, v.Index(i)))
		}
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if f := v.Type().Field(i); f.Name == "Unified" {
				out.Field(i).Set(reflect.ValueOf(maskUnified(secrets, v.Field(i).Interface().([]string))))
			} else if f.IsExported() && !identifiers[f.Name] {
				out.Field(i).Set(mask(secrets, v.Field(i)))
			}
		}
	}
	return out
}

// maskUnified leaves what is the diff's own: the header of each hunk, and the sign that starts every other line.
func maskUnified(secrets *Secrets, lines []string) []string {
	lines = slices.Clone(lines)
	for i, line := range lines {
		if line != "" && line[0] != '@' {
			lines[i] = line[:1] + secrets.Mask(line[1:])
		}
	}
	return lines
}
