package resolver

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

// shardSite is a bundle on six hosts, whose first recipe runs once.
var shardSite = map[string]string{
	"hosts.yaml": "hosts: {a: {}, b: {}, c: {}, d: {port: 22}, e: {}, f: {vars: {size: 1}}}\ngroups: {web: {hosts: [a, b, c, d, e, f]}}\n",
	"site.yaml":  "version: 1\nrecipes: [once.yaml, all.yaml]\n",
	"once.yaml":  "version: 1\ntargets: {groups: [web], once: true}\n",
	"all.yaml": `version: 1
targets: {groups: [web]}
vars: {size: 0, token: {value: swordfish, sensitive: true}}
resources:
  - {id: copy, type: file, with: {path: /etc/copy, source: copy}}
  - {id: page, type: template, with: {path: /etc/page, source: page, engine: jinja}}
  - {id: note, type: file, with: {path: /etc/note, content: "{{ vars.size }} {{ vars.token }}"}}
  - {id: shop, type: repository, with: {name: shop, url: "file:/srv/shop", key: copy}}
  - {id: app, type: tree, with: {path: /srv/app, source: {git: app.git, ref: ee10d24cfdd09a7921ef3d9c414bbf597ec1fd50}}}
`,
	"copy": "copied\n",
	"page": "{{ vars.size }} pages\n",
}

// resolveShare resolves a copy of the site in a new folder, with one word replaced in its files.
func resolveShare(t *testing.T, share, old, new string) (digest string, executions []string) {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Chdir(t.TempDir())
	for name, text := range shardSite {
		if err := os.WriteFile(name, []byte(strings.ReplaceAll(text, old, new)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	request := Request{Target: usage.Target{Inventory: "hosts.yaml", NoSSHConfig: true, User: "me", Shard: share}, Operands: []string{"site.yaml"}}
	err := Resolve(t.Context(), request, func(r stream.Record) error {
		switch r := r.(type) {
		case *stream.Shard:
			digest = r.Digest
		case stream.Target:
			executions = append(executions, r.Recipe+"@"+r.Host)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return digest, executions
}

func TestTheSharesTogetherAreTheWholeRun(t *testing.T) {
	_, whole := resolveShare(t, "", "", "")
	var joined, digests []string
	for i := range 4 {
		digest, executions := resolveShare(t, fmt.Sprintf("%d/4", i+1), "", "")
		joined, digests = append(joined, executions...), append(digests, digest)
	}
	if !slices.Equal(slices.Sorted(slices.Values(joined)), slices.Sorted(slices.Values(whole))) || len(whole) != 7 || len(slices.Compact(digests)) != 1 {
		t.Errorf("the shares have %v and the digests %v, and the whole has %v", joined, digests, whole)
	}
}

func TestAHostsShareNeverChanges(t *testing.T) {
	// The SHA-256 of "abc" starts with ba7816bf8f01cfea, which is 13436514500253700074.
	if got := shareOf("abc", 1000); got != 75 {
		t.Errorf("it is in share %d", got)
	}
}

func TestTheDigestFollowsAllThatIsPublic(t *testing.T) {
	same, _ := resolveShare(t, "1/100", "", "")
	for _, edit := range [][2]string{{"size: 1", "size: 2"}, {"port: 22", "port: 23"}, {"/etc/note", "/etc/other"}, {", e, f]", ", f]"}, {"copied", "edited"}, {"pages", "leaves"}} {
		if digest, _ := resolveShare(t, "1/100", edit[0], edit[1]); digest == same {
			t.Errorf("the edit %q goes unnoticed", edit)
		}
	}
	if digest, _ := resolveShare(t, "1/100", "swordfish", "sesame"); digest != same {
		t.Error("the digest depends on a sensitive value")
	}
}
