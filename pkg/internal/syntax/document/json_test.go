package document

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzJSONIsValidWhenTheStandardLibrarySaysSo(f *testing.F) {
	for _, seed := range []string{`{"a": [1, -2e3, true, null], "b\"": "\u00e9\\"}`, `[[],{}]`, `""`, ` 0 `, `{"a"`, `[{"a":1,"a":2},3]`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := RawJSON(data)
		if read := err == nil || strings.Contains(err.Error(), "twice"); read != json.Valid(data) {
			t.Fatalf("%q gives %+v, %v", data, v, err)
		}
	})
}
