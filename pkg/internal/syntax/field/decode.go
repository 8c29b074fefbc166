package field

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/diag"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// Decode fills what into points to from v, and returns every problem that it
// finds. The name says what v is, for messages. Null means unset, and an
// unknown value is accepted and leaves its place as it was.
func Decode(name string, v value.Value, into any) error {
	return decode(Member{Name: name}, v, reflect.ValueOf(into).Elem())
}

// DecodePrivate is [Decode] for a map that holds something sensitive. A comma may have
// split that, so an unknown key is named only if it is nearly a known one.
func DecodePrivate(name string, v value.Value, into any) error {
	return decode(Member{Name: name, private: true}, v, reflect.ValueOf(into).Elem())
}

// DecodeMember fills one member of the record that into points to, if it has that member. Messages call it alias.
func DecodeMember(name, alias string, v value.Value, into any) error {
	m, ok := ShapeOf(into).Member(name)
	if !ok {
		return nil
	}
	m.Name = alias
	return decode(m, v, reflect.ValueOf(into).Elem().FieldByIndex(m.index))
}

// ParseBool reads the ways in which people write a boolean.
func ParseBool(text string) (b, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

func decode(m Member, v value.Value, into reflect.Value) error {
	if v.Kind == value.Unknown {
		return nil
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	shape := shapeOf(into.Type())
	switch {
	case shape.Form == Free:
		into.Set(reflect.ValueOf(v))
		return nil
	case shape.Form == Text, shape.OrText && v.Kind != value.Map:
		return decodeText(m, v, into)
	case shape.Form == Boolean:
		b, ok := ParseBool(v.Text)
		if !ok {
			return mismatch(m, v, "true or false")
		}
		into.SetBool(b)
		return nil
	case shape.Form == Integer:
		return decodeInteger(m, v, into)
	case shape.Form == List:
		return decodeList(m, v, into)
	case v.Kind != value.Map && len(shape.Members) == 1 && shape.Members[0].Name == "secret":
		return diag.Errorf(v.At, "%s must be {secret: PATH}: put the value in an age file", m.Name) // what stands here is the secret itself
	case v.Kind != value.Map:
		return mismatch(m, v, "a map")
	case shape.Form == Table:
		return decodeTable(m, v, into)
	}
	return decodeRecord(m, shape, v, into)
}

func mismatch(m Member, v value.Value, want string) error {
	return diag.Errorf(v.At, "%s must be %s, not %s", m.Name, want, v.Describe())
}

func decodeText(m Member, v value.Value, into reflect.Value) error {
	if !v.IsScalar() {
		return mismatch(m, v, "text")
	}
	if m.Enum != nil && !slices.Contains(m.Enum, v.Text) {
		typed := v.Text
		if v.Sensitive {
			typed = ""
		}
		return diag.Errorf(v.At, "%s cannot be %s%s", m.Name, v.Describe(), diag.Hint(typed, m.Enum))
	}
	parser, ok := into.Addr().Interface().(Parser)
	if !ok {
		into.SetString(v.Text)
		return nil
	}
	if err := parser.ParseField(v.Text); err != nil {
		return diag.Errorf(v.At, "%s is %s, but %v", m.Name, v.Describe(), err)
	}
	return nil
}

func decodeInteger(m Member, v value.Value, into reflect.Value) error {
	n, err := strconv.Atoi(v.Text)
	switch {
	case err != nil:
		return mismatch(m, v, "a whole number")
	case m.Range != nil && (n < m.Range[0] || n > m.Range[1]):
		return mismatch(m, v, "from "+strconv.Itoa(m.Range[0])+" to "+strconv.Itoa(m.Range[1]))
	}
	into.SetInt(int64(n))
	return nil
}

func decodeList(m Member, v value.Value, into reflect.Value) error {
	if v.Kind != value.List {
		return mismatch(m, v, "a list, such as [a, b]")
	}
	into.Set(reflect.MakeSlice(into.Type(), len(v.Items), len(v.Items)))
	m.Name = "an item of " + m.Name
	var problems []error
	for i, item := range v.Items {
		problems = append(problems, decode(m, within(v, item), into.Index(i)))
	}
	return errors.Join(problems...)
}

func decodeTable(m Member, v value.Value, into reflect.Value) error {
	into.Set(reflect.MakeMapWithSize(into.Type(), len(v.Fields)))
	var problems []error
	for _, f := range v.Fields {
		if f.Value.Kind == value.Null && shapeOf(into.Type()).Elem.Form == Record {
			f.Value.Kind = value.Map // a bare key is an entry with nothing set
		}
		entry, member := reflect.New(into.Type().Elem()).Elem(), m
		if !v.Sensitive {
			member.Name += "." + f.Name
		}
		problems = append(problems, decode(member, within(v, f.Value), entry))
		into.SetMapIndex(reflect.ValueOf(f.Name).Convert(into.Type().Key()), entry)
	}
	return errors.Join(problems...)
}

func decodeRecord(m Member, shape *Shape, v value.Value, into reflect.Value) error {
	var problems []error
	var misspelled []string
	for _, f := range v.Fields {
		if len(misspelled) == diag.MaxProblems {
			break
		}
		member, known := shape.Member(f.Name)
		switch {
		case !known && v.Sensitive:
			problems = append(problems, diag.Errorf(v.At, "unknown field in %s%s", m.Name, diag.Hint("", shape.Names())))
		case !known:
			// A key with no value may be the tail of a password, as in {value: ab,cd}.
			meant, near := diag.Nearest(f.Name, shape.Names())
			misspelled = append(misspelled, meant)
			switch {
			case f.Value.Kind == value.Null:
				problems = append(problems, diag.Errorf(f.At, "unknown field with no value in %s: %s", m.Name, diag.CommaAdvice))
			case m.private && !near:
				problems = append(problems, diag.Errorf(f.At, "unknown field in %s%s", m.Name, diag.Hint("", shape.Names())))
			default:
				problems = append(problems, diag.Errorf(f.At, "unknown field %q in %s%s", f.Name, m.Name, diag.Hint(f.Name, shape.Names())))
			}
		case f.Value.Kind != value.Null:
			problems = append(problems, decode(member, within(v, f.Value), into.FieldByIndex(member.index)))
		}
	}
	for _, member := range shape.Members {
		if member.Required && !v.Has(member.Name) && !slices.Contains(misspelled, member.Name) {
			problems = append(problems, diag.Errorf(v.At, "%s needs the field %q: add it", m.Name, member.Name))
		}
	}
	return errors.Join(problems...)
}

// within gives part of a value the sensitivity of the whole, and its position if it has none.
func within(whole, part value.Value) value.Value {
	part.Sensitive = part.Sensitive || whole.Sensitive
	if part.At.File == "" {
		part.At = whole.At
	}
	return part
}
