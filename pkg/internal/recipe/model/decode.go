package model

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sinter/sinter/pkg/internal/lang/expr"
	"github.com/sinter/sinter/pkg/internal/recipe/pin"
	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

// decoder reads the values of the stream. Whatever a ref leads to is sensitive.
type decoder struct {
	files  *document.Files
	static environment
	// loops keeps the list of each indexed ref, which all its items refer to.
	loops map[loop]value.Value
	// found keeps what each ref led to, and entries the pointers of each id in a file's list.
	found   map[ref]value.Value
	entries map[[2]string]map[string][]string
	key     func() (*pin.Key, error)

	// user is what is being read, and title names it if it is no resource. positional holds its refs that have no id.
	user       *Node
	title      string
	positional []ref
	changed    *pin.Changed
}

// loop is a list as one scope computes it.
type loop struct {
	ref
	scope *scope
}

func newDecoder(files *document.Files, static environment) *decoder {
	return &decoder{
		files: files, static: static, loops: map[loop]value.Value{}, found: map[ref]value.Value{}, entries: map[[2]string]map[string][]string{},
		key: sync.OnceValues(func() (*pin.Key, error) { return pin.FindKey(false) }),
	}
}

// begin starts on the values of one record.
func (d *decoder) begin(user *Node) { d.user, d.title, d.positional = user, "", nil }

func (d *decoder) decode(raw json.RawMessage) (value.Value, error) {
	if len(raw) == 0 {
		return value.Value{}, nil
	}
	v, err := document.RawJSON(raw)
	if err != nil {
		return v, err
	}
	err = d.untag(&v)
	return v, err
}

// untag replaces, in place, each tagged object by what it stands for.
func (d *decoder) untag(v *value.Value) (err error) {
	if len(v.Fields) == 1 && slices.Contains(tags, v.Fields[0].Name) {
		tag, inner := v.Fields[0].Name, v.Fields[0].Value
		if tag != tagMap || inner.Kind != value.Map {
			*v, err = d.tagged(tag, inner)
			return err
		}
		*v = inner
	}
	for i := range v.Items {
		if err := d.untag(&v.Items[i]); err != nil {
			return err
		}
	}
	for i := range v.Fields {
		if err := d.untag(&v.Fields[i].Value); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) tagged(tag string, inner value.Value) (value.Value, error) {
	switch text, isUnquoted := unquotedIn(tag, inner); {
	case isUnquoted:
		return text, nil
	case tag == tagMap && inner.Kind == value.List:
		return d.mapOfPairs(inner)
	case tag == tagRef && d.files == nil:
		return value.Value{}, errors.New("it is public, so it cannot hold a ref")
	case tag == tagRef:
		return d.follow(inner)
	case inner.Kind != value.String:
	case tag == tagBytes:
		if data, err := base64.StdEncoding.DecodeString(inner.Text); err == nil {
			return value.Text(string(data)), nil
		}
	case tag == tagNumber:
		if _, err := strconv.ParseFloat(inner.Text, 64); err == nil {
			return value.Value{Kind: value.Number, Text: inner.Text}, nil
		}
	case tag == tagBoolean:
		if strings.EqualFold(inner.Text, "true") || strings.EqualFold(inner.Text, "false") {
			return value.Value{Kind: value.Bool, Text: inner.Text}, nil
		}
	}
	return value.Value{}, fmt.Errorf(`{%q: …} does not hold what that tag stands for (if it is a plain map, wrap it in {"map": …})`, tag)
}

func (d *decoder) follow(written value.Value) (value.Value, error) {
	var r ref
	if err := field.Decode("a ref", written, &r); err != nil {
		return value.Value{}, err
	}
	if r.ID == "" && entryPointer().MatchString(r.Pointer) {
		d.positional = append(d.positional, r)
	}
	v, err := d.find(r)
	if err != nil {
		return v, err
	}
	v.Sensitive = true
	switch {
	case r.Index != nil:
		return d.pick(r, v)
	case r.As != "":
		return convert(r.Pointer, v, scalarKinds[r.As])
	}
	return v, nil
}

// pick returns the item of a loop, escaped, since it has been interpolated once already.
func (d *decoder) pick(r ref, written value.Value) (value.Value, error) {
	key := loop{r, d.user.scope}
	key.Index = nil
	list, ok := d.loops[key]
	if !ok {
		// Marking the whole would hide which parts of an item come from sensitive vars, and which may name things.
		written.Sensitive = false
		var err error
		if list, err = expr.Interpolate(written, d.static.of(&Node{scope: d.user.scope})); err != nil {
			return list, d.noteChange(fmt.Errorf("its loop in %s is no longer valid", r.File))
		}
		d.loops[key] = list
	}
	if *r.Index < 0 || *r.Index >= len(list.Items) {
		return list, d.noteChange(fmt.Errorf("its loop in %s has no item %d", r.File, *r.Index))
	}
	return expr.Literal(itemOf(list, *r.Index)), nil
}
