package merge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// pointer is the names on the way to a value, after RFC 6901.
type pointer struct{ names []string }

var pointerPattern = lazy.Regexp(`^(/([^~/]|~[01])*)+$`)

// ParseField implements [field.Parser].
func (p *pointer) ParseField(text string) error {
	if !pointerPattern().MatchString(text) {
		return errors.New("it must be a JSON pointer such as /server/port, with ~1 for a / and ~0 for a ~ in a name")
	}
	p.names = nil
	for _, name := range strings.Split(text, "/")[1:] {
		p.names = append(p.names, strings.NewReplacer("~1", "/", "~0", "~").Replace(name))
	}
	return nil
}

// member is an entry of an object or an item of a list, by where it lies in the text.
type member struct {
	name string
	// start is that of its name, or of its value if it has none.
	start, valueStart, end int
}

// members lists what is in the object or list that starts at an offset of a valid text.
func members(text []byte, at int) (all []member) {
	d := json.NewDecoder(bytes.NewReader(text[at:]))
	skip := func() int {
		from := at + int(d.InputOffset())
		return len(text) - len(bytes.TrimLeft(text[from:], " \t\r\n,:"))
	}
	for d.Token(); d.More(); {
		m := member{name: strconv.Itoa(len(all)), start: skip()}
		if text[at] == '{' {
			name, _ := d.Token()
			m.name = name.(string)
		}
		m.valueStart = skip()
		d.Decode(new(json.RawMessage))
		m.end = at + int(d.InputOffset())
		all = append(all, m)
	}
	return all
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}

// json sets or removes one value, and leaves the rest of the text.
func (p Part) json(text []byte, present bool) ([]byte, error) {
	at := len(text) - len(bytes.TrimLeft(bytes.TrimPrefix(text, []byte(byteOrderMark)), " \t\r\n"))
	if at == len(text) && !present {
		return text, nil
	} else if at == len(text) {
		text = append(slices.Clone(text), "{}\n"...)
	}
	if fault, is := errors.AsType[*json.SyntaxError](json.Unmarshal(text[at:], new(json.RawMessage))); is {
		return nil, fmt.Errorf("line %d is not JSON (mend it by hand; comments and a last comma are not JSON)", lineAt(text, at+int(fault.Offset)-1))
	}
	for depth, name := range p.Pointer.names {
		if text[at] != '{' && text[at] != '[' {
			if !present {
				return text, nil
			}
			return nil, fmt.Errorf("the value on line %d is no object or list, so the pointer cannot go into it", lineAt(text, at))
		}
		all := members(text, at)
		i := slices.IndexFunc(all, func(m member) bool { return m.name == name })
		if j := slices.IndexFunc(all[i+1:], func(m member) bool { return m.name == name }); i >= 0 && j >= 0 {
			return nil, ambiguous([]int{lineAt(text, all[i].start) - 1, lineAt(text, all[i+1+j].start) - 1}, "have that name")
		}
		switch rest := p.Pointer.names[depth+1:]; {
		case i < 0 && !present:
			return text, nil
		case i < 0:
			return addMember(text, at, all, name, nested(rest, encodeJSON(p.Value)))
		case len(rest) > 0:
			at = all[i].valueStart
		case !present:
			return removeMember(text, at, all, i)
		case !sameJSON(text[all[i].valueStart:all[i].end], encodeJSON(p.Value)):
			return slices.Concat(text[:all[i].valueStart], encodeJSON(p.Value), text[all[i].end:]), nil
		}
	}
	return text, nil
}

// addMember spaces a new member as the last one is.
func addMember(text []byte, at int, all []member, name string, encoded []byte) ([]byte, error) {
	if text[at] == '[' && name != strconv.Itoa(len(all)) {
		return nil, fmt.Errorf("the list on line %d has %d items, so the pointer can add only the index %[2]d", lineAt(text, at), len(all))
	}
	end, before, colon := at+1, []byte(nil), []byte(": ")
	if len(all) > 0 {
		last := all[len(all)-1]
		end, before = last.end, append([]byte(","), text[len(bytes.TrimRight(text[:last.start], " \t\r\n")):last.start]...)
		colon = text[bytes.LastIndexByte(text[:last.valueStart], '"')+1 : last.valueStart]
	}
	if text[at] == '{' {
		encoded = slices.Concat(encodeJSON(value.Text(name)), colon, encoded)
	}
	return slices.Concat(text[:end], before, encoded, text[end:]), nil
}

func removeMember(text []byte, at int, all []member, i int) ([]byte, error) {
	switch last := i == len(all)-1; {
	case !last && text[at] == '[':
		return nil, fmt.Errorf("removing an item from the middle of the list on line %d would never converge (set the whole list instead)", lineAt(text, at))
	case !last:
		return slices.Concat(text[:all[i].start], text[all[i+1].start:]), nil
	case i > 0:
		return slices.Concat(text[:all[i-1].end], text[all[i].end:]), nil
	}
	return slices.Concat(text[:at+1], text[all[i].end:]), nil
}

// nested puts a value inside an object for each name.
func nested(names []string, encoded []byte) []byte {
	for _, name := range slices.Backward(names) {
		encoded = fmt.Appendf(nil, "{%s: %s}", encodeJSON(value.Text(name)), encoded)
	}
	return encoded
}

// encodeJSON keeps the order of a map, and a number as it was typed where JSON allows that.
func encodeJSON(v value.Value) []byte {
	var parts [][]byte
	switch v.Kind {
	case value.Null:
		return []byte("null")
	case value.Bool:
		return strconv.AppendBool(nil, v.IsTrue())
	case value.List:
		for _, item := range v.Items {
			parts = append(parts, encodeJSON(item))
		}
		return fmt.Appendf(nil, "[%s]", bytes.Join(parts, []byte(", ")))
	case value.Map:
		for _, f := range v.Fields {
			parts = append(parts, slices.Concat(encodeJSON(value.Text(f.Name)), []byte(": "), encodeJSON(f.Value)))
		}
		return fmt.Appendf(nil, "{%s}", bytes.Join(parts, []byte(", ")))
	case value.Number:
		if json.Valid([]byte(v.Text)) {
			return []byte(v.Text)
		}
	}
	var out bytes.Buffer
	e := json.NewEncoder(&out)
	e.SetEscapeHTML(false)
	e.Encode(v.Text)
	return bytes.TrimSpace(out.Bytes())
}

// sameJSON compares two valid texts by what they mean. Numbers keep all their digits.
func sameJSON(a, b []byte) bool { return reflect.DeepEqual(meaning(a), meaning(b)) }

func meaning(text []byte) (decoded any) {
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	if d.Decode(&decoded); text[0] == '-' || text[0] >= '0' && text[0] <= '9' {
		if number, _, err := big.ParseFloat(string(text), 10, 512, big.ToNearestEven); err == nil {
			return json.Number(number.Text('p', 0))
		}
	}
	return decoded
}
