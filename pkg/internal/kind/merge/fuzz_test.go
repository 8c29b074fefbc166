package merge

import (
	"bytes"
	"testing"

	"github.com/sinter/sinter/pkg/internal/syntax/field"
	"github.com/sinter/sinter/pkg/internal/syntax/value"
)

func FuzzMergingTwiceChangesNothingMore(f *testing.F) {
	f.Add("a = 1\r\n# b\nb=2", uint8(2), "b", "3", true)
	f.Add("x\n# BEGIN m\nold\n# END m\n", uint8(1), "m", "new\n", true)
	f.Add("", uint8(1), "m", "\x00", true)
	f.Add("0", uint8(0), "0", "", true)
	f.Add("one\ntwo\n", uint8(0), "^t", "three", false)
	f.Fuzz(func(t *testing.T, old string, sort uint8, find, wanted string, present bool) {
		names := [][3]string{{"line", "match", "line"}, {"block", "marker", "content"}, {"key_value", "key", "value"}}[sort%3]
		with := value.MapOf(value.Field{Name: "merge", Value: value.Text(names[0])}, value.Field{Name: names[2], Value: value.Text(wanted)})
		if find != "" || names[0] != "line" {
			with.Fields = append(with.Fields, value.Field{Name: names[1], Value: value.Text(find)})
		}
		var part Part
		if field.Decode("with", with, &part) != nil || Check(with) != nil {
			return
		}
		once, err := part.Into([]byte(old), present)
		if err != nil {
			return
		}
		if twice, err := part.Into(once, present); err != nil || !bytes.Equal(once, twice) {
			t.Errorf("%q became %q, and then %q, %v", old, once, twice, err)
		}
	})
}
