package document

import (
	"bytes"
	"iter"
)

// Members yields the keys, as they are written between their quotes, and the values of a valid JSON
// object, or with no keys the items of an array. It decodes nothing, so it costs little on every line of a stream.
func Members(data []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		var key []byte
		depth, start := 0, 0
		for i := 0; i < len(data); i++ {
			switch c := data[i]; {
			case c == '"':
				for i++; i < len(data) && data[i] != '"'; i++ {
					if data[i] == '\\' {
						i++
					}
				}
			case c == '{' || c == '[':
				if depth++; depth == 1 {
					start = i + 1
				}
			case c == ':' && depth == 1:
				key, start = bytes.TrimSpace(data[start:i]), i+1
				key = bytes.TrimSuffix(bytes.TrimPrefix(key, []byte{'"'}), []byte{'"'})
			case c == ',' || c == '}' || c == ']':
				if depth == 1 {
					if value := bytes.TrimSpace(data[start:i]); len(value) > 0 && !yield(key, value) {
						return
					}
					start = i + 1
				}
				if c != ',' {
					depth--
				}
			}
		}
	}
}
