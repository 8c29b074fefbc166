package document

import (
	"encoding/json"
	"reflect"
	"testing"
)

func FuzzMembersAreThoseThatTheStandardLibraryFinds(f *testing.F) {
	f.Add([]byte(` {"a": [1, {"b": "}\""}], "c:,": null , "d":{}} `))
	f.Add([]byte(`[[], "\\", 2]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		object, list := map[string]json.RawMessage{}, []json.RawMessage{}
		for key, member := range Members(data) {
			var name string
			json.Unmarshal([]byte(`"`+string(key)+`"`), &name)
			object[name], list = member, append(list, member)
		}
		var wantObject map[string]json.RawMessage
		var wantList []json.RawMessage
		if json.Unmarshal(data, &wantObject) == nil && wantObject != nil && !reflect.DeepEqual(object, wantObject) ||
			json.Unmarshal(data, &wantList) == nil && wantList != nil && !reflect.DeepEqual(list, wantList) {
			t.Errorf("the members are %q", list)
		}
	})
}
