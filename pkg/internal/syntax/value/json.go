package value

import (
	"bytes"
	"encoding/json"
	"slices"
)

// JSON returns v on one line, for people and their scripts, with maps in their own order.
// A number that JSON cannot spell as it was typed, such as 007, becomes text. Sensitivity is not heeded.
func (v Value) JSON() json.RawMessage {
	var entries [][]byte
	switch {
	case v.Kind == Bool && v.IsTrue():
		return []byte("true")
	case v.Kind == Bool:
		return []byte("false")
	case v.Kind == Number && json.Valid([]byte(v.Text)):
		return []byte(v.Text)
	case v.IsScalar():
		var quoted bytes.Buffer
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		encoder.Encode(v.Text) // a string always encodes
		return bytes.TrimSpace(quoted.Bytes())
	case v.Kind == List:
		for _, item := range v.Items {
			entries = append(entries, item.JSON())
		}
		return enclose("[", entries, "]")
	case v.Kind == Map:
		for _, f := range v.Fields {
			entries = append(entries, slices.Concat(Text(f.Name).JSON(), []byte(": "), f.Value.JSON()))
		}
		return enclose("{", entries, "}")
	}
	return []byte("null")
}

func enclose(opening string, entries [][]byte, closing string) []byte {
	return slices.Concat([]byte(opening), bytes.Join(entries, []byte(", ")), []byte(closing))
}
