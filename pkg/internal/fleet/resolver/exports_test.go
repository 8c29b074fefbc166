package resolver

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/sinter/sinter/pkg/internal/usage"
	"github.com/sinter/sinter/pkg/stream"
)

// peers reads a whole group in each place from which resolve could fill it in: a field, a computed var, a use, a handler and env.
const peers = `version: 1
targets: {groups: [web]}
exports: [weight]
env: {no_proxy: "{{ inventory.hosts | join(',') }}"}
computed: {names: "{{ inventory.groups.web | map(attribute='name') | list }}", joined: "{{ vars.names | join(',') }}"}
resources:
  - {id: field, type: file, with: {path: "/srv/{{ vars.names[0] }}", content: "{{ inventory.hosts | join(',') }} {{ vars.joined }}"}}
  - {id: use, use: list.yaml, with: {peers: "{{ vars.names }}"}}
handlers:
  - {id: h, service: a, action: reload, check: {program: /bin/echo, args: ["{{ vars.joined }}"]}}
`

const peerList = `version: 1
inputs: {peers: {type: list}}
resources: [{id: list, type: file, with: {path: /srv/list, content: "{{ vars.peers | join(',') }} {{ inventory.host.vars.weight }}"}}]
`

func resolvePeers(t *testing.T, hosts int) string {
	t.Helper()
	var entries, names []string
	for i := range hosts {
		names = append(names, fmt.Sprintf("web%03d", i))
		entries = append(entries, fmt.Sprintf("%s: {vars: {weight: %d}}", names[i], 100+i))
	}
	inventory := "hosts: {" + strings.Join(entries, ", ") + "}\ngroups: {web: {hosts: [" + strings.Join(names, ", ") + "]}}"
	for name, text := range map[string]string{"peers.yaml": peers, "list.yaml": peerList, "hosts.yaml": inventory} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var out bytes.Buffer
	request := Request{Target: usage.Target{Inventory: "hosts.yaml", NoSSHConfig: true}, Operands: []string{"peers.yaml"}, Unsaved: true}
	if err := Resolve(context.Background(), request, stream.NewWriter(&out).Write); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTheStreamGrowsWithTheFleetAndNotWithItsSquare(t *testing.T) {
	t.Chdir(t.TempDir())
	small, large := resolvePeers(t, 10), resolvePeers(t, 100)
	if len(large) > 10*len(small) {
		t.Errorf("10 hosts take %d bytes, and 100 take %d", len(small), len(large))
	}
	if !strings.Contains(large, `"path":"/srv/web000"`) || !strings.Contains(large, ` 199"`) {
		t.Error("identifiers and a host's own data are not filled in")
	}
}

func TestASkippedLoopOverAGroupNamesItsPathsOnlyForAPurgeInTheBundle(t *testing.T) {
	t.Chdir(t.TempDir())
	const head = "version: 1\ntargets: {groups: [web]}\nresources:\n"
	for field, want := range map[string]bool{"purge": true, "parents": false} {
		for name, text := range map[string]string{
			"hosts.yaml":  "hosts: {web1: {}, web2: {}}\ngroups: {web: {hosts: [web1, web2]}}",
			"bundle.yaml": "version: 1\nrecipes: [loop.yaml, other.yaml]",
			"loop.yaml":   head + `- {id: a, type: file, when: "'lb' in inventory.host.groups", loop: "{{ inventory.groups.web }}", with: {path: "/srv/{{ item.name }}"}}`,
			"other.yaml":  head + "- {id: a, use: part.yaml}",
			"part.yaml":   "version: 1\nresources: [{id: a, type: directory, with: {path: /srv, " + field + ": true}}]",
		} {
			if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		var out bytes.Buffer
		request := Request{Target: usage.Target{Inventory: "hosts.yaml", NoSSHConfig: true}, Operands: []string{"bundle.yaml"}, Unsaved: true}
		if err := Resolve(context.Background(), request, stream.NewWriter(&out).Write); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(out.String(), `"/srv/web2"`) != want {
			t.Errorf("beside %s, the stream is:\n%s", field, &out)
		}
	}
}
