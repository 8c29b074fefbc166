package tree

import (
	"os"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/source"
	"github.com/sinter/sinter/pkg/internal/target/host"
)

// The fixture is what hosts keep, so it is never edited.
func TestAListOfChangesOfVersion1Opens(t *testing.T) {
	list, err := os.ReadFile("testdata/changes-v1")
	if err != nil {
		t.Fatal(err)
	}
	items, err := decodeItems(list)
	want := []item{
		{top, &entry{Type: host.Directory, Metadata: host.Metadata{Mode: 0o700}}, &entry{Type: host.Directory, Metadata: host.Metadata{Mode: 0o755, UID: 33, GID: 4}}},
		{"caf\xe9", nil, &entry{Type: host.File, Metadata: host.Metadata{Mode: 0o644}, Size: 3, Digest: source.Digest{0xab, 31: 0xcd}}},
		{"d/link", &entry{Type: host.Link, Metadata: host.Metadata{Mode: 0o777}, Target: "../a"}, nil},
	}
	if err != nil || len(items) != len(want) {
		t.Fatalf("got %v, %v", items, err)
	}
	for i, it := range items {
		if it.name != want[i].name || !it.old.equals(want[i].old) || !it.new.equals(want[i].new) {
			t.Errorf("got %q: %+v to %+v", it.name, it.old, it.new)
		}
	}
	var written strings.Builder
	if encodeItems(&written, want); written.String() != string(list) {
		t.Errorf("the format has changed, and needs a new version:\n%s", &written)
	}
	for _, damaged := range []string{strings.Replace(string(list), `"version":1`, `"version":2`, 1), string(list[:len(list)-9]), `{"version":1}{"name":"Li4veA=="}`} {
		if _, err := decodeItems([]byte(damaged)); err == nil {
			t.Errorf("%q opens", damaged)
		}
	}
}
