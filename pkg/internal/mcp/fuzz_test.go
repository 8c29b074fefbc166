package mcp

import (
	"bytes"
	"encoding/json"
	"testing"
)

func FuzzALineIsAMessageOrGetsAnAnswer(f *testing.F) {
	f.Add([]byte(`{"jsonrpc":"2.0","id":1,"method":"ping"}`))
	f.Add([]byte(`[{"id":{}}]`))
	f.Fuzz(func(t *testing.T, line []byte) {
		var out bytes.Buffer
		message := (&wire{out: &out}).decode(line)
		if message == nil && len(bytes.TrimSpace(line)) > 0 && !json.Valid(out.Bytes()) {
			t.Errorf("the answer is %q", &out)
		}
	})
}

func FuzzTargetsAreReadOrExplained(f *testing.F) {
	f.Add([]byte("[targets.web]\nhost = \"a\"\nport = 22\nuser = \"u\"\nknown_hosts = \"k\"\nidentity_files = [\"i\"]\nsudo = true\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := parseTargets(data, "/nowhere"); err != nil && err.Error() == "" {
			t.Error("the error says nothing")
		}
	})
}
