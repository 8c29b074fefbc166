package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/recipe/pin"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/lazy"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// ref stands in the stream for a value that must not be shown.
type ref struct {
	File    string `json:"file" field:"file,required"`
	Pointer string `json:"pointer" field:"pointer,required"`
	// ID is the id, as it is written, of the resource or handler that Pointer leads into.
	// It outranks the position in Pointer.
	ID string `json:"id,omitempty" field:"id"`
	// Index picks an item of the list that the value interpolates to.
	Index *int `json:"index,omitempty" field:"index"`
	// As converts an override to the type of its var.
	As string `json:"as,omitempty" field:"as" enum:"text,number,boolean"`
	// Seal and Modified are a [pin.Hidden].
	Seal     string `json:"seal,omitempty" field:"seal"`
	Modified string `json:"modified,omitempty" field:"modified"`
}

var scalarKinds = map[string]value.Kind{"text": value.String, "number": value.Number, "boolean": value.Bool}

func (r ref) encode() json.RawMessage {
	data, _ := json.Marshal(map[string]ref{tagRef: r}) // strings and numbers always encode
	return data
}

// entryPointer matches a pointer into one resource or handler: its list, its position, and the rest.
var entryPointer = lazy.Regexp(`^(/resources|/handlers)/(\d+)(/.*)$`)

// name says where the value is, by no position.
func (r ref) name() string {
	if parts := entryPointer().FindStringSubmatch(r.Pointer); parts != nil {
		return parts[1] + "/" + r.ID + parts[3]
	}
	return r.Pointer
}

// refer returns a pinned ref to a part of what is written at a place. The value is that part.
func (e *expander) refer(place *Place, part string, written value.Value) ref {
	at := [2]string{place.File, place.Pointer + part}
	r, known := e.refs[at]
	if known {
		return r
	}
	r = ref{File: at[0], Pointer: at[1], ID: place.Entry}
	if store := e.recipe.Store; store != nil {
		key, err := store.Key()
		e.report(err)
		r.Seal, r.Modified = key.Seal(r.name(), encode(written)), pin.Stamp(store.Documents.Modified(r.File))
	}
	e.refs[at] = r
	return r
}

// conceal returns a part of what is written at a place, or if that is sensitive a ref to it.
func (e *expander) conceal(place *Place, part string, v value.Value) json.RawMessage {
	if v.Sensitive && v.Kind != value.Null && place.Pointer != "" {
		return e.refer(place, part, v).encode()
	}
	return e.encodeData(v)
}

// find returns the value that a ref was made for, and fails if that cannot be vouched for.
func (d *decoder) find(r ref) (value.Value, error) {
	r.Index, r.As = nil, ""
	if v, done := d.found[r]; done {
		return v, nil
	}
	if _, err := d.files.Load(r.File); err != nil {
		return value.Value{}, err
	}
	key, err := d.key()
	if err != nil {
		return value.Value{}, err
	}
	what := "its sensitive value in " + r.File
	err = fmt.Errorf("%s is no longer there", what)
	for _, pointer := range d.candidates(r) {
		v, missing := d.files.Lookup(r.File, pointer)
		if missing != nil {
			continue
		}
		if err = (pin.Hidden{Seal: r.Seal, Modified: r.Modified}).Check(key, r.name(), encode(v), d.files.Modified(r.File), what); err == nil {
			d.found[r] = v
			return v, nil
		}
	}
	return value.Value{}, d.noteChange(err)
}

// candidates lists the pointers that a ref may mean today. Several entries can have an id such as "{{ item }}".
func (d *decoder) candidates(r ref) []string {
	parts := entryPointer().FindStringSubmatch(r.Pointer)
	if parts == nil || r.ID == "" {
		return []string{r.Pointer}
	}
	list := [2]string{r.File, parts[1]}
	if d.entries[list] == nil {
		d.entries[list] = map[string][]string{}
		entries, _ := d.files.Lookup(r.File, parts[1])
		for i, entry := range entries.Items {
			id, _ := entry.Get("id")
			d.entries[list][id.Text] = append(d.entries[list][id.Text], parts[1]+"/"+strconv.Itoa(i))
		}
	}
	var pointers []string
	for _, entry := range d.entries[list][r.ID] {
		pointers = append(pointers, entry+parts[3])
	}
	if i := slices.Index(pointers, r.Pointer); i > 0 {
		pointers[0], pointers[i] = pointers[i], pointers[0]
	}
	return pointers
}

// checkPositions vouches, as far as it can, for the refs just read that go by position alone, as those of the first release do.
// The entry that each leads into must still have the record's id, type and identifiers.
func (d *decoder) checkPositions(id string) error {
	n := d.user
	for _, r := range d.positional {
		parts := entryPointer().FindStringSubmatch(r.Pointer)
		entry, _ := d.files.Lookup(r.File, parts[1]+"/"+parts[2])
		scope := d.static.of(n)
		says := func(holder value.Value, name, want string) bool {
			written, _ := holder.Get(name)
			v, err := expr.Interpolate(written, scope)
			return err == nil && v.Text == want
		}
		same := says(entry, "id", id) && says(entry, "type", n.Type)
		with, _ := entry.Get("with")
		for name, text := range n.identifiers(scope) {
			same = same && says(with, name, text)
		}
		if !same {
			return d.noteChange(fmt.Errorf("the stream finds its sensitive values by their position in %s, and something else is there now", r.File))
		}
	}
	return nil
}

// identifiers returns the identifiers of a node that has not been checked yet.
func (n *Node) identifiers(scope expr.Scope) map[string]string {
	spec, known := n.newSpec()
	if !known {
		return nil
	}
	all := map[string]string{}
	for _, f := range n.with.Fields {
		if m, _ := field.ShapeOf(spec).Member(f.Name); m.Identifier {
			if v, err := expr.Interpolate(f.Value, scope); err == nil {
				all[f.Name] = v.Text
			}
		}
	}
	return all
}

// noteChange keeps the first sign that the stream is out of date, which explains whatever else is wrong.
func (d *decoder) noteChange(cause error) error {
	if d.changed == nil {
		d.changed = &pin.Changed{User: cmp.Or(d.title, d.user.Label()), Cause: cause.Error()}
	}
	return cause
}
