package model

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sinter/sinter/pkg/internal/syntax/document"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

func anyValue(depth int) *rapid.Generator[value.Value] {
	return rapid.Custom(func(t *rapid.T) value.Value {
		v := value.Value{Kind: value.Kind(rapid.IntRange(int(value.Null), int(value.String)+2*min(depth, 1)).Draw(t, "kind"))}
		switch v.Kind {
		case value.Bool:
			v.Text = rapid.SampledFrom([]string{"true", "false", "True", "FALSE"}).Draw(t, "boolean")
		case value.Number:
			v.Text = rapid.StringMatching(`[-+]?\d{1,20}(\.\d{1,3})?(e\d)?`).Draw(t, "number")
		case value.String:
			v.Text = rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) })).Draw(t, "text")
		case value.List:
			v.Items = rapid.SliceOfN(anyValue(depth-1), 0, 3).Draw(t, "items")
		case value.Map:
			for _, name := range rapid.SliceOfNDistinct(rapid.OneOf(rapid.SampledFrom(tags), rapid.String()), 0, 2, rapid.ID).Draw(t, "names") {
				v.Fields = append(v.Fields, value.Field{Name: name, Value: anyValue(depth-1).Draw(t, "value")})
			}
		}
		return v
	})
}

func same(a, b value.Value) bool {
	return a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, same) &&
		slices.EqualFunc(a.Fields, b.Fields, func(a, b value.Field) bool { return a.Name == b.Name && same(a.Value, b.Value) })
}

func TestAnyValueSurvivesTheStream(t *testing.T) {
	values := anyValue(3)
	for seed := range 2000 {
		v := values.Example(seed)
		var spaced bytes.Buffer
		if err := json.Indent(&spaced, encoder{}.appendValue(nil, v), " ", "\t"); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for _, raw := range [][]byte{encode(v), spaced.Bytes()} {
			if got, err := new(decoder).decode(raw); err != nil || !same(got, v) {
				t.Fatalf("seed %d: %s gives %+v, %v", seed, raw, got, err)
			}
		}
	}
}

func TestWhatHasNoQuotesSurvivesTheStreamOnlyForAnAnsibleTemplate(t *testing.T) {
	v, err := document.Parse("r.yaml", []byte(`[yes, "yes", 0x1F, 512M, {80: on, "443": a}, {map: no}, {number: {text: a}}]`))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := string(encode(v)), `["yes","yes","0x1F","512M",{"80":"on","443":"a"},{"map":{"map":"no"}},{"map":{"number":{"text":"a"}}}]`; got != want {
		t.Errorf("with no such template it is %s", got)
	}
	exact := encoder{keepsUnquoted: true}
	back, err := new(decoder).decode(exact.encode(v))
	if err != nil || !same(back, v) || !bytes.Equal(exact.encode(back), exact.encode(v)) || bytes.Count(exact.encode(v), []byte(`{"text":"`)) != 6 {
		t.Errorf("%s comes back as %s, %v", exact.encode(v), exact.encode(back), err)
	}
	for _, bad := range []string{`{"map": [1]}`, `{"map": [[1, 2]]}`, `{"map": [["a", 1], ["a", 2]]}`, `{"boolean": {"text": 1}}`} {
		if _, err := new(decoder).decode([]byte(bad)); err == nil {
			t.Errorf("%s is accepted", bad)
		}
	}
}
